//! The planes and the orbit above the course.

use super::terrain::ROW;
use crate::art::Finish::{Glossy, Glowing};
use crate::art::Sketch;
use crate::art::palette::{BLUE, CORAL, GOLD, WHITE, bright};
use crate::scenes::flying::Squadron;
use crate::scenes::orrery::{Orrery, Ring};
use crate::stage::{Solid, Stage};
use footwork::{Error, Target};
use rapier3d::prelude::*;

/// The planes' course, which is higher than everything that they pass over.
const WAYPOINTS: [[f32; 3]; 3] = [[-9.0, 4.8, -5.0], [7.0, 5.4, -4.0], [1.0, 3.8, 3.0]];

#[derive(Clone, Default)]
pub struct AirShow {
    planes: Squadron,
    orbits: Orrery,
}

impl AirShow {
    pub fn build(stage: &mut Stage) -> Result<Self, Error> {
        let mut show = Self::default();
        let mut waypoints = WAYPOINTS.map(Vector::from);
        for index in 0..WAYPOINTS.len() {
            let start = waypoints[0];
            waypoints.rotate_left(1);
            show.planes.add(stage, start, &waypoints.map(Target::Point), bright(index))?;
        }

        let centre = Vector::new(-4.5, 6.2, ROW - 2.0);
        stage.fix(Solid::ball(0.65, Glowing.of(GOLD)), centre);
        let ring = Ring { radius: 2.4, tilt: Vector::new(0.35, 0.0, 0.15), period: 6.0 };
        let planet = show.orbits.add(stage, Solid::watcher(0.4, BLUE), Target::Point(centre), ring)?;
        show.orbits.add(
            stage,
            Solid::ball(0.16, Glossy.of(CORAL)),
            planet,
            Ring { radius: 0.85, period: 1.8, ..ring },
        )?;
        Ok(show)
    }

    pub fn update(&mut self, stage: &mut Stage) {
        self.planes.update(stage);
        self.orbits.update(stage);
    }

    pub fn sketch(&self, world: &PhysicsWorld, sketch: &mut Sketch) {
        self.planes.sketch(sketch);
        self.orbits.sketch(world, sketch, WHITE);
    }
}
