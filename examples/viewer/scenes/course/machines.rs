//! The parts of the course that move, by themselves or when pushed.

use super::terrain::{DECK_HEIGHT, ROW, TERRACE_HEIGHT};
use crate::art::Finish::{Matt, Tiled};
use crate::art::Mesh;
use crate::art::palette::*;
use crate::scenes::island::bearing;
use crate::stage::{Solid, Stage};
use footwork::{Curve, Easing, Error, PathMove, Repeat, Sequence, Step};
use rapier3d::prelude::*;
use std::f32::consts::TAU;

/// How long the lift and the moving platform wait at each end, in seconds.
const STOP_TIME: f32 = 0.8;

#[derive(Clone)]
pub struct Machines {
    shuttles: [Sequence; 2],
}

impl Machines {
    pub fn build(stage: &mut Stage) -> Result<Self, Error> {
        turntable(stage);
        seesaw(stage);
        crates(stage);
        Ok(Self { shuttles: [lift(stage)?, ferry(stage)?] })
    }

    /// Call this before updating the walkers, so that they see the coming move.
    pub fn drive(&mut self, stage: &mut Stage) {
        stage.drive(&mut self.shuttles);
    }
}

/// A kinematic platform that goes to and fro, taking `seconds` each way.
pub fn shuttle(stage: &mut Stage, solid: Solid, [from, to]: [Vector; 2], seconds: f32) -> Result<Sequence, Error> {
    let body = stage.spawn(solid, RigidBodyBuilder::kinematic_velocity_based(), from);
    let trip = PathMove::line(body, to, seconds)?.with_easing(Easing::InOut(Curve::Sine));
    let steps = [Step::wait(STOP_TIME / 2.0), trip.into(), Step::wait(STOP_TIME / 2.0)];
    Ok(Sequence::new(body, steps)?.with_ping_pong(true).with_repeat(Repeat::Forever))
}

/// A piston that sinks into the ground, so nothing can be caught under it.
fn lift(stage: &mut Stage) -> Result<Sequence, Error> {
    let piston = Solid::block([2.9, DECK_HEIGHT, 2.9], Tiled.of(GOLD));
    stage.label("Lift", [8.5, DECK_HEIGHT + 0.6, ROW]);
    shuttle(stage, piston, [0.1, DECK_HEIGHT].map(|top| Vector::new(8.5, top - DECK_HEIGHT / 2.0, ROW)), 3.2)
}

/// Runs behind the row, from the terrace to the tower.
fn ferry(stage: &mut Stage) -> Result<Sequence, Error> {
    let (height, z) = (TERRACE_HEIGHT - 0.15, ROW - 3.6);
    stage.label("Moving platform", [-0.25, height + 2.0, z]);
    let raft = Solid::block([3.0, 0.3, 3.0], Tiled.of(PINK));
    shuttle(stage, raft, [-5.0, 5.0].map(|x| Vector::new(x, height, z)), 3.7)
}

fn turntable(stage: &mut Stage) {
    let mut disc = Solid::drum(2.6, 0.3, Matt.of(CREAM)).with_trim(Mesh::drum(2.66, 0.2, 0.04), Matt.of(TEAL));
    for index in 0..6 {
        let spot = Mesh::drum(0.55, 0.32, 0.01).at(bearing(index as f32 / 6.0) * 1.7);
        disc = disc.with_trim(spot, Matt.of(bright(index)));
    }
    stage.spawn(disc, RigidBodyBuilder::kinematic_velocity_based().angvel(Vector::Y), [8.0, 0.1, 2.0]);
    stage.label("Turntable", [8.0, 1.0, 1.0]);
}

fn seesaw(stage: &mut Stage) {
    let pivot = Vector::new(5.0, 0.7, -4.5);
    let mut plank = Solid::block([6.0, 0.14, 1.5], Matt.of(WOOD)).with_mass(60.0);
    for end in [-2.7, 2.7] {
        plank = plank.with_trim(Mesh::rounded_box([0.64, 0.17, 1.54], 0.04).at(Vector::X * end), Matt.of(CORAL));
    }
    // It starts with one end down, to be walked onto.
    let plank = stage.spawn(plank, RigidBodyBuilder::dynamic().rotation(Vector::Z * 0.21).angular_damping(1.5), pivot);
    let axle = stage.world.insert_body(RigidBodyBuilder::fixed().translation(pivot));
    stage.world.insert_impulse_joint(axle, plank, RevoluteJointBuilder::new(Vector::Z));
    let roller = Pose::new(pivot.with_y(0.25), Vector::X * TAU / 4.0);
    stage.fix_posed(Solid::drum(0.34, 1.7, Matt.of(SLATE)), roller);
    stage.label("Seesaw", pivot + Vector::Y * 0.8);
}

fn crates(stage: &mut Stage) {
    for centre in [[-6.9, 0.5, 0.6], [-5.8, 0.5, 0.4], [-6.3, 1.5, 0.5]] {
        stage.spawn(Solid::wooden_crate(1.0, WOOD).with_mass(10.0), RigidBodyBuilder::dynamic(), centre);
    }
    stage.spawn(Solid::wooden_crate(0.5, GOLD).with_mass(5.0), RigidBodyBuilder::dynamic(), [-0.5, 0.25, 9.5]);
    stage.label("To pick up", [-0.5, 0.9, 9.5]);
    stage.label("10 kg", [-6.3, 2.4, 0.5]);
    stage.spawn(Solid::wooden_crate(1.1, SLATE).with_mass(2000.0), RigidBodyBuilder::dynamic(), [-9.0, 0.55, 1.8]);
    stage.label("2,000 kg", [-9.0, 1.5, 1.8]);
}
