//! Bodies in orbit, each with its circle drawn.

use super::island::bearing;
use crate::art::Sketch;
use crate::art::palette::Colour;
use crate::stage::{Solid, Stage};
use footwork::{Controller, Error, Orbit, OrbitConfig, Target, View};
use rapier3d::prelude::*;

#[derive(Clone, Default)]
pub struct Orrery {
    orbits: Vec<Orbit>,
}

/// An orbit's size and tilt, and the time that a round takes.
#[derive(Clone, Copy)]
pub struct Ring {
    pub radius: f32,
    /// A rotation vector that tips the ring from level.
    pub tilt: Vector,
    pub period: f32,
}

impl Orrery {
    /// Puts a kinematic body in orbit round `parent`, with its −Z towards it.
    pub fn add(&mut self, stage: &mut Stage, solid: Solid, parent: Target, ring: Ring) -> Result<Target, Error> {
        let tilt = Rotation::from_scaled_axis(ring.tilt);
        let centre = parent.position(&View::from(&stage.world)).unwrap_or_default();
        // Each starts at another bearing, so that they do not set out in a line.
        let place = centre + tilt * bearing(0.38 * self.orbits.len() as f32) * ring.radius;
        let body = stage.spawn(solid, RigidBodyBuilder::kinematic_velocity_based(), place);
        let config = OrbitConfig::default().with_period(ring.period).with_axis(tilt * Vector::Y);
        self.orbits.push(Orbit::new(body, parent, config.with_facing(Vector::NEG_Z))?);
        Ok(Target::Body(body))
    }

    pub fn update(&mut self, stage: &mut Stage) {
        stage.drive(&mut self.orbits);
    }

    pub fn sketch(&self, world: &PhysicsWorld, sketch: &mut Sketch, colour: Colour) {
        for orbit in &self.orbits {
            if let Some(centre) = orbit.target().position(&View::from(world)) {
                sketch.circle(centre, orbit.config().axis, world.bodies[orbit.body()].translation(), colour, 1.0);
            }
        }
    }
}
