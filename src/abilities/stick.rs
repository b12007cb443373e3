//! What the stick means at a wall, and in three dimensions.

use rapier3d::prelude::{Real, Vector};

use crate::math::{capped, flatten};
use crate::{Movement, Senses};

/// A stick that is tilted less than this is not pushing at anything.
const LEAST_TILT: Real = 0.05;
/// The cosines of the widest angles at which it pushes into a hold (60°, with room for rounding) and into a wall (70°).
pub(super) const AT_HOLD: Real = 0.49;
pub(super) const AT_WALL: Real = 0.34;

/// The level part of the steering, if the stick is tilted.
#[inline]
pub(super) fn push(senses: &Senses<'_>, movement: &Movement<'_>) -> Option<Vector> {
    Some(flatten(movement.direction(), senses.up())).filter(|push| push.length_squared() > LEAST_TILT * LEAST_TILT)
}

/// Whether `push` is along the level unit vector `way`, to within the angle whose cosine is `cone`.
pub(super) fn is_along(push: Option<Vector>, way: Vector, cone: Real) -> bool {
    push.is_some_and(|push| push.dot(way) >= cone * push.length())
}

/// The steering in three dimensions, with jump for up and crouch for down. It uses up those buttons.
pub(super) fn take_in_3d(senses: &Senses<'_>, movement: &mut Movement<'_>) -> Vector {
    let rise = Real::from(movement.is_jump_held()) - Real::from(movement.is_crouch_held());
    movement.take_jump();
    movement.set_crouch(false);
    capped(movement.direction() + senses.up() * rise, 1.0)
}
