//! The three ways through a tick: on the ground, through the air, and freely. None calls another.

mod air;
mod feet;
mod free;
mod ground;
mod outcome;
mod sweep;

pub(super) use air::{Fall, apply_gravity, move_airborne};
pub(super) use feet::{SLOWEST_CLIMB, horizontal_share};
pub(super) use free::move_freely;
pub(super) use ground::{OnGround, move_on_ground};
pub(super) use outcome::{Drive, Travel};
