//! The length of rapier's coming step, and whether that keeps up with Bevy's clock.

use bevy::prelude::*;
use bevy_rapier3d::prelude::{RapierConfiguration, SimulationMode, TimestepMode};
use footwork::Error;

use crate::fault::Faults;

/// A step may differ from the time that it stands for by this share. A display's frames wander by about as much.
const FRAME_LEEWAY: f32 = 0.05;
const FIXED_LEEWAY: f32 = 0.001;
/// So many frames in a row must be off, as a few long ones are only a hitch.
const FRAMES_OF_MISMATCH: u32 = 20;

/// Whether rapier steps in one of Bevy's fixed schedules.
#[derive(Resource, Clone, Copy)]
pub(crate) struct IsInFixedLoop(pub bool);

pub(crate) fn is_running(settings: &RapierConfiguration) -> bool {
    settings.physics_pipeline_active && settings.simulation_mode == SimulationMode::Full
}

/// The length of the one step that rapier is about to take, or else why there is no such thing.
pub(crate) fn coming_step(mode: &TimestepMode, time: &Time) -> Result<f32, &'static str> {
    match *mode {
        TimestepMode::Fixed { dt, substeps: 1 } => Ok(dt),
        TimestepMode::Variable { max_dt, time_scale, substeps: 1 } => Ok((time.delta_secs() * time_scale).min(max_dt)),
        TimestepMode::Interpolated { .. } => Err(
            "footwork's controllers are paused, as `TimestepMode::Interpolated` takes any number of steps between their updates: \
             use `TimestepMode::Fixed` with `RapierPhysicsPlugin::in_fixed_schedule`",
        ),
        _ => Err(
            "footwork's controllers are paused, as they must be updated before each step: set the `substeps` of `TimestepMode` \
             to 1, and shorten the step or raise `num_solver_iterations` instead",
        ),
    }
}

pub(crate) fn check(
    (mode, time): (Res<TimestepMode>, Res<Time>),
    is_in_fixed_loop: Res<IsInFixedLoop>,
    mut mismatches: Local<u32>,
    mut faults: Faults,
) {
    let step = match coming_step(&mode, &time) {
        Ok(step) => step,
        Err(message) => return faults.report(None, Error::other(message)),
    };
    let time_scale = if let TimestepMode::Variable { time_scale, .. } = *mode { time_scale } else { 1.0 };
    let passed = time.delta_secs() * time_scale;
    let (leeway, patience) = if is_in_fixed_loop.0 { (FIXED_LEEWAY, 1) } else { (FRAME_LEEWAY, FRAMES_OF_MISMATCH) };
    let is_off = passed > 0.0 && (step - passed).abs() > leeway * passed;
    *mismatches = if is_off { mismatches.saturating_add(1) } else { 0 };
    if *mismatches >= patience {
        let percent = 100.0 * step / passed;
        let message = format!(
            "everything moves at {percent:.0}% of its speed, as rapier steps by {step:.4} s every {passed:.4} s: use \
             `RapierPhysicsPlugin::in_fixed_schedule`, and give `TimestepMode::Fixed` and `Time<Fixed>` the same step"
        );
        faults.report(None, Error::other(message));
    }
}
