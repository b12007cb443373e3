//! What happens: the enemy shoves the player, and the prize scores a point. None of it needs a window.

use bevy::prelude::*;
use bevy_footwork::prelude::*;
use bevy_rapier3d::prelude::*;

use super::level::{self, Enemy, Player, Prize, START};

/// How near the enemy must come to shove, in metres, and how hard it does, in m/s.
const REACH: f32 = 1.2;
const SHOVE: f32 = 6.0;
/// A walker below this height has fallen off the level.
const LOWEST: f32 = -15.0;

#[derive(Resource, Default)]
pub struct Score(pub u32);

pub fn plugin(app: &mut App) {
    app.insert_resource(Time::<Fixed>::from_hz(60.0))
        .insert_resource(TimestepMode::Fixed { dt: 1.0 / 60.0, substeps: 1 })
        .add_plugins((RapierPhysicsPlugin::<NoUserData>::default().in_fixed_schedule(), FootworkPlugin::default()))
        .init_resource::<Score>()
        .add_systems(Startup, (level::spawn_scenery, level::spawn_cast))
        .add_systems(FixedUpdate, shove.in_set(FootworkSet::Steer))
        .add_systems(Update, (take_prize, respawn_the_fallen));
}

fn shove(player: Single<(&mut Controlled<Walker>, &Transform), With<Player>>, enemy: Single<&Transform, With<Enemy>>) {
    let (mut walker, transform) = player.into_inner();
    let away = transform.translation - enemy.translation;
    if away.length() < REACH && walker.state() != WalkerState::Stunned {
        walker.knock_back((away.with_y(0.0).normalize_or_zero() + 0.5 * Vec3::Y) * SHOVE, 0.7);
    }
}

fn take_prize(
    mut collisions: MessageReader<CollisionEvent>,
    player: Single<(Entity, &mut Transform), With<Player>>,
    prize: Single<Entity, With<Prize>>,
    mut score: ResMut<Score>,
) {
    let (player, mut transform) = player.into_inner();
    for collision in collisions.read() {
        if let CollisionEvent::Started(first, second, _) = *collision
            && [[player, *prize], [*prize, player]].contains(&[first, second])
        {
            score.0 += 1;
            transform.translation = START;
        }
    }
}

fn respawn_the_fallen(mut walkers: Query<&mut Transform, With<WalkerSettings>>) {
    for mut transform in walkers.iter_mut().filter(|transform| transform.translation.y < LOWEST) {
        transform.translation = START;
    }
}
