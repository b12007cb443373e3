//! Paper planes, and the trails they leave.

use crate::art::palette::{Colour, WHITE};
use crate::art::{Sketch, props};
use crate::settings::leisurely_flight;
use crate::stage::Stage;
use footwork::{Controller, Error, Homing, PathMove, PathMoveConfig, Repeat, Sequence, Step, Target};
use rapier3d::prelude::*;
use std::collections::VecDeque;

const TRAIL_TICKS: usize = 80;

/// A plane with no collider that starts at `start` and flies to each of the `stops` in turn, for ever.
pub fn circuit(world: &mut PhysicsWorld, start: Vector, stops: &[Target]) -> Result<Sequence, Error> {
    let body = world.insert_body(RigidBodyBuilder::kinematic_velocity_based().translation(start));
    let flights = stops.iter().map(|&stop| Homing::new(body, stop, leisurely_flight()).map(Step::from));
    Ok(Sequence::new(body, flights.collect::<Result<Vec<_>, _>>()?)?.with_repeat(Repeat::Forever))
}

/// Where a plane has lately been, newest last.
#[derive(Clone, Default)]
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
#[derive(Clone, Default)]
pub struct Squadron {
    planes: Vec<(Sequence, Trail)>,
}

impl Squadron {
    pub fn add(&mut self, stage: &mut Stage, start: Vector, stops: &[Target], colour: Colour) -> Result<(), Error> {
        let plane = circuit(&mut stage.world, start, stops)?;
        stage.show(props::paper_plane(), [(plane.body(), colour)]);
        self.planes.push((plane, Trail::default()));
        Ok(())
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

/// A plane that goes round and round a curve through some points.
#[derive(Clone)]
pub struct Lapper {
    body: RigidBodyHandle,
    points: &'static [[f32; 3]],
    seconds: f32,
    /// There is none until it has been given its settings.
    laps: Option<(PathMoveConfig, Sequence)>,
    trail: Trail,
}

impl Lapper {
    pub fn new(stage: &mut Stage, points: &'static [[f32; 3]], seconds: f32, colour: Colour) -> Self {
        let body = stage.world.insert_body(RigidBodyBuilder::kinematic_velocity_based());
        stage.show(props::paper_plane(), [(body, colour)]);
        Self { body, points, seconds, laps: None, trail: Trail::default() }
    }

    /// With new settings it starts again from its first point.
    pub fn tune(&mut self, stage: &mut Stage, config: PathMoveConfig) -> Result<(), Error> {
        if self.laps.as_ref().is_none_or(|(old, _)| *old != config) {
            let onward = self.points[1..].iter().copied().map(Vector::from);
            let lap = PathMove::through(self.body, onward, self.seconds)?.with_config(config)?;
            let laps =
                Sequence::new(self.body, [lap.into()])?.with_ping_pong(!config.is_loop).with_repeat(Repeat::Forever);
            stage.teleport(self.body, Pose::from_translation(self.points[0].into()));
            (self.laps, self.trail) = (Some((config, laps)), Trail::default());
        }
        Ok(())
    }

    pub fn update(&mut self, stage: &mut Stage) {
        self.trail.extend(stage.world.bodies[self.body].translation());
        stage.drive(self.laps.iter_mut().map(|(_, laps)| laps));
    }

    pub fn sketch(&self, sketch: &mut Sketch) {
        self.trail.sketch(sketch, WHITE);
    }
}
