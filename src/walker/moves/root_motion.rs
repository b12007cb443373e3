//! Moving by an exact displacement, as an animation dictates.

use rapier3d::prelude::{Real, Vector};

use crate::math::flatten;

/// An upward part smaller than this share of a displacement is rounding, which must not lift the feet.
const LEVEL_ROUNDING: Real = 1.0e-4;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct RootMotion {
    displacement: Vector,
    is_pending: bool,
    /// Whether an unbroken run of displacements is holding the walker in the air, so that a level one does not drop it.
    is_aloft: bool,
}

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
        self.displacement += displacement;
        self.is_pending = true;
    }

    #[inline]
    pub fn is_idle(&self) -> bool {
        !self.is_pending
    }

    /// `vertical_speed` is the walker's, if it is off the ground.
    #[inline]
    pub fn take(&mut self, up: Vector, vertical_speed: Option<Real>, dt: Real) -> Option<ExactMove> {
        let Self { displacement, is_pending, is_aloft: was_aloft } = std::mem::take(self);
        let velocity = is_pending.then(|| displacement / dt)?;
        let vertical = velocity.dot(up);
        let rounding = LEVEL_ROUNDING * velocity.length();
        self.is_aloft = vertical > rounding || (was_aloft && vertical_speed.is_some());
        // A downward part can hasten a fall, but must not slow one.
        let dives = vertical_speed.is_some_and(|speed| vertical < speed.min(-rounding));
        Some(ExactMove { horizontal: flatten(velocity, up), vertical: (self.is_aloft || dives).then_some(vertical) })
    }

    #[cfg(feature = "serde")]
    pub(in crate::walker) fn pack(&mut self, packer: &mut crate::walker::snapshot::Packer) {
        packer.vector(&mut self.displacement);
        packer.flag(&mut self.is_pending);
        packer.flag(&mut self.is_aloft);
    }

    #[cfg(feature = "serde")]
    pub fn is_sane(&self) -> bool {
        crate::check::is_sane(self.displacement)
    }
}
