//! Counting ticks.

use bevy::prelude::*;

use crate::physics::FootworkPhysics;

/// The number of the tick that is under way, or else of the next. Paused ticks are not counted.
///
/// A client sets it from the server's, to run a little over the one-way delay ahead.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Deref, DerefMut, Reflect)]
#[reflect(Resource, Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_footwork"]
pub struct FootworkTick(pub u64);

pub(crate) fn count(mut tick: ResMut<FootworkTick>, physics: FootworkPhysics) {
    if physics.is_any_running() {
        tick.0 = tick.0.wrapping_add(1);
    }
}
