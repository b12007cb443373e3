//! Paper planes, and the trails they leave.

use crate::art::palette::{Colour, WHITE};
use crate::art::{Sketch, props};
use crate::stage::Stage;
use footwork::{Controller, Error, Homing, HomingConfig, PathMove, PathMoveConfig, Repeat, Sequence, Step, Target};
use rapier3d::prelude::*;
use std::collections::VecDeque;

const TRAIL_TICKS: usize = 80;

/// Slower and wider than the default flight, so that the eye can follow it.
pub fn leisurely_flight() -> HomingConfig {
    HomingConfig::default().with_speed(6.5).with_turn_rate(3.0).with_bank_angle(0.8).with_arrival_radius(0.5)
}

/// A plane with no collider that starts at `start` and flies to each of the `stops` in turn, for ever.
pub fn circuit(world: &mut PhysicsWorld, start: Vector, stops: &[Target]) -> Result<Sequence, Error> {
    let body = world.insert_body(RigidBodyBuilder::kinematic_velocity_based().translation(start));
    let flights = stops.iter().map(|&stop| Homing::new(body, stop, leisurely_flight()).map(Step::from));
    Ok(Sequence::new(body, flights.collect::<Result<Vec<_>, _>>()?)?.with_repeat(Repeat::Forever))
}

/// Where a plane has lately been, newest last.
#[derive(Default)]
pub struct Trail(VecDeque<Vector>);

impl Trail {
    pub fn extend(&mut self, to: Vector) {
        if self.0.len() == TRAIL_TICKS {
            self.0.pop_front();
        }
        self.0.push_back(to);
    }

    pub fn sketch(&self, sketch: &mut Sketch, colour: Colour) {
        for (index, (&from, &to)) in self.0.iter().zip(self.0.iter().skip(1)).enumerate() {
            sketch.line(from, to, colour, 3.0 * index as f32 / self.0.len() as f32);
        }
    }
}

/// Planes on circuits, with trails.
#[derive(Default)]
pub struct Squadron {
    planes: Vec<(Sequence, Trail)>,
}

impl Squadron {
    pub fn add(&mut self, stage: &mut Stage, start: Vector, stops: &[Target], colour: Colour) -> Result<(), Error> {
        let plane = circuit(&mut stage.world, start, stops)?;
        self.enlist(stage, plane, colour);
        Ok(())
    }

    /// Adds a plane that banks round a looped curve, from `start` through `points`, in `seconds` a lap.
    pub fn add_on_loop(
        &mut self,
        stage: &mut Stage,
        start: Vector,
        points: &[Vector],
        seconds: f32,
        colour: Colour,
    ) -> Result<(), Error> {
        let body = stage.world.insert_body(RigidBodyBuilder::kinematic_velocity_based().translation(start));
        let config = PathMoveConfig::default().with_loop(true).with_facing(Vector::NEG_Z).with_bank_angle(1.1);
        let lap = PathMove::through(body, points.iter().copied(), seconds)?.with_config(config)?;
        self.enlist(stage, Sequence::new(body, [lap.into()])?.with_repeat(Repeat::Forever), colour);
        Ok(())
    }

    fn enlist(&mut self, stage: &mut Stage, plane: Sequence, colour: Colour) {
        stage.show(props::paper_plane(), [(plane.body(), colour)]);
        self.planes.push((plane, Trail::default()));
    }

    pub fn update(&mut self, stage: &mut Stage) {
        for (plane, trail) in &mut self.planes {
            trail.extend(stage.world.bodies[plane.body()].translation());
            stage.drive([plane]);
        }
    }

    pub fn sketch(&self, sketch: &mut Sketch) {
        self.planes.iter().for_each(|(_, trail)| trail.sketch(sketch, WHITE));
    }
}
