//! Shifts of the world's origin.

use bevy::prelude::*;
use footwork::{Ability, Controller};

use crate::{Controlled, Targeting, Uses};

/// Trigger it in the system that adds this offset to every root `Transform`, to shift the world's origin.
///
/// Every controller, ability and [`Targeting::Point`] then moves by it too, in every rapier context. A navigation mesh
/// does not, and nor do the points in a [`StartMotion`](crate::StartMotion) that is still waiting for its body. An
/// offset that is not finite is ignored.
#[derive(Event, Clone, Copy, Debug)]
pub struct OriginShifted(pub Vec3);

pub(crate) fn shift_controllers<C: Controller + Sync + 'static>(
    shift: On<OriginShifted>,
    mut controllers: Query<&mut Controlled<C>>,
) {
    controllers.iter_mut().for_each(|mut controller| controller.shift_origin(shift.0));
}

pub(crate) fn shift_abilities<A: Ability + Sync + 'static>(
    shift: On<OriginShifted>,
    mut abilities: Query<&mut Uses<A>>,
) {
    if shift.0.is_finite() {
        abilities.iter_mut().for_each(|mut ability| ability.shift_origin(shift.0));
    }
}

/// A point is passed on again in every tick, which would undo its controller's shift.
pub(crate) fn shift_targets(shift: On<OriginShifted>, mut targetings: Query<&mut Targeting>) {
    for mut targeting in targetings.iter_mut().filter(|_| shift.0.is_finite()) {
        if let Targeting::Point(point) = *targeting {
            *targeting = Targeting::Point(point + shift.0);
        }
    }
}
