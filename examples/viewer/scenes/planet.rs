//! A small planet, where up and gravity depend on where you stand.

use super::{Scene, island};
use crate::art::Finish::{Glossy, Matt, Tiled};
use crate::art::palette::*;
use crate::art::{Mesh, Sky};
use crate::camera::Framing;
use crate::player::Player;
use crate::stage::{Solid, Stage};
use rapier3d::prelude::*;

const RADIUS: f32 = 12.0;
const GRAVITY: f32 = 9.81;

#[derive(Clone)]
pub struct Planet;

pub fn build(stage: &mut Stage) -> Planet {
    // A strong fill light keeps the night side fit to walk on.
    stage.sky = Sky { fill_strength: 1.9, visibility: 2000.0, ..Sky::NIGHT };
    stage.world.gravity = Vector::ZERO;
    stage.start.feet = Vector::Y * RADIUS;
    stage.framing = Framing { pitch: 0.62, distance: 13.0 };
    stage.lowest = f32::NEG_INFINITY;
    stage.fix(Solid::ball(RADIUS, Tiled.of(GRASS)), Vector::ZERO);
    landmarks(stage);

    let giant = Pose::new(Vector::new(-50.0, -8.0, -100.0), Vector::new(0.35, 0.0, -0.35));
    stage.scenery.add(Mesh::ball(14.0).posed(giant), Matt.of(CORAL));
    for (radius, colour) in [(20.0, SAND), (24.0, PINK)] {
        stage.scenery.add(Mesh::hoop(radius, 3.2).scaled([1.0, 0.05, 1.0]).posed(giant), Matt.of(colour));
    }
    stage.scenery.add(Mesh::ball(4.0).at([45.0, -26.0, -80.0]), Glossy.of(MIST));
    Planet
}

/// Trees and things to jump on, spread evenly on a golden-angle spiral that leaves the start clear.
fn landmarks(stage: &mut Stage) {
    const COUNT: usize = 90;
    let random = &mut fastrand::Rng::with_seed(2);
    for index in 3..COUNT {
        let height = 1.0 - 2.0 * (index as f32 + 0.5) / COUNT as f32;
        let up = (island::bearing(index as f32 * 0.381_966) * (1.0 - height * height).sqrt()).with_y(height);
        let landmark = match index % 4 {
            0 => Solid::drum(0.7, 1.6, Matt.of(bright(index / 4))),
            1 => Solid::block([1.6, 0.6, 1.6], Tiled.of(CREAM)),
            _ => island::tree(random, 0.6),
        };
        stage.fix_posed(landmark, Pose::from_parts(up * RADIUS, Rotation::from_rotation_arc(Vector::Y, up)));
    }
}

impl Scene for Planet {
    fn update(&mut self, _: &mut Stage, player: &mut Player) {
        let up = player.feet().normalize_or(Vector::Y);
        player.hero.walker.set_up(up);
        player.hero.walker.set_gravity(Some(-up * GRAVITY));
    }

    fn hint(&self) -> Option<[&'static str; 2]> {
        Some(["Keep going and you will walk right round"; 2])
    }
}
