//! Cross the river, take the lift and fetch the prize, while an enemy tries to shove you off.
//!
//! W A S D move, Space jumps, C dives, and a drag of the mouse turns the camera.

mod level;
mod looks;
mod rules;

use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;
use bevy_footwork::prelude::*;
use level::Player;

/// In radians for each pixel.
const MOUSE_TURN: f32 = 0.005;

fn main() {
    App::new().add_plugins((DefaultPlugins, rules::plugin, looks::plugin)).add_systems(Update, steer).run();
}

fn steer(
    (keys, buttons, mouse): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>, Res<AccumulatedMouseMotion>),
    mut player: Single<&mut Controlled<Walker>, With<Player>>,
    mut camera: Single<&mut WalkerCamera>,
) {
    if buttons.get_pressed().next().is_some() {
        camera.orbit(-mouse.delta.x * MOUSE_TURN, -mouse.delta.y * MOUSE_TURN);
    }
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let stick = Stick::new(axis(KeyCode::KeyA, KeyCode::KeyD), axis(KeyCode::KeyS, KeyCode::KeyW));
    player.walk(stick.direction(camera.forward(), Vec3::Y));
    player.set_jump(keys.pressed(KeyCode::Space));
    player.set_crouch(keys.pressed(KeyCode::KeyC));
}
