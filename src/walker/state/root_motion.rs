//! Moving by an exact displacement, as an animation dictates.

use rapier3d::prelude::{Real, Vector};

use crate::math::flatten;
use crate::packed::packed;

/// An upward part smaller than this share of a displacement is rounding, which must not lift the feet.
const LEVEL_ROUNDING: Real = 1.0e-4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RootMotion {
    /// For the coming tick.
    displacement: Option<Vector>,
    /// Whether an unbroken run of displacements is holding the walker in the air, so that a level one does not drop it.
    is_aloft: bool,
}

packed!(struct RootMotion { displacement, is_aloft });

/// The velocity that makes one tick's displacement.
#[derive(Clone, Copy)]
pub struct ExactMove {
    pub horizontal: Vector,
    /// `None` leaves the height to the ground or to gravity.
    pub vertical: Option<Real>,
}

impl RootMotion {
    /// Displacements in one tick add up.
    pub fn add(&mut self, displacement: Vector) {
        *self.displacement.get_or_insert_default() += displacement;
    }

    #[inline]
    pub fn is_idle(&self) -> bool {
        self.displacement.is_none()
    }

    /// `vertical_speed` is the walker's, if it is off the ground.
    #[inline]
    pub fn take(&mut self, up: Vector, vertical_speed: Option<Real>, dt: Real) -> Option<ExactMove> {
        let was_aloft = std::mem::take(&mut self.is_aloft);
        let velocity = self.displacement.take()? / dt;
        let vertical = velocity.dot(up);
        let rounding = LEVEL_ROUNDING * velocity.length();
        self.is_aloft = vertical > rounding || (was_aloft && vertical_speed.is_some());
        // A downward part can hasten a fall, but must not slow one.
        let dives = vertical_speed.is_some_and(|speed| vertical < speed.min(-rounding));
        Some(ExactMove { horizontal: flatten(velocity, up), vertical: (self.is_aloft || dives).then_some(vertical) })
    }
}
