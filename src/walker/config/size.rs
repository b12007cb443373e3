//! The size that a walker's body has at one moment.

use rapier3d::prelude::Real;

use crate::packed::packed;

/// A press squashes a walker to no less than this, in units. It is then flat, and things pass through it.
const LEAST_HEIGHT: Real = 0.1;

/// In metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub height: Real,
    pub radius: Real,
    /// The gap between the feet and the capsule.
    pub step: Real,
    /// A metre, for a walker of the default size. Every tolerance is a multiple of it, so that they scale.
    pub unit: Real,
}

packed!(struct Size { height, radius, step, unit } if |size| {
    size.radius.min(size.unit) >= crate::check::SMALLEST && size.height > size.radius && size.step >= 0.0
});

impl Size {
    /// The height of the centre of the capsule's lower cap.
    #[inline]
    pub fn knee(&self) -> Real {
        self.step + self.radius
    }

    /// The height of the centre of the capsule's upper cap.
    #[inline]
    pub fn neck(&self) -> Real {
        (self.height - self.radius).max(self.knee())
    }

    #[inline]
    pub fn is_flat(&self) -> bool {
        self.height <= LEAST_HEIGHT * self.unit
    }

    /// Made `height` tall. The capsule shortens to a ball, then comes down towards the feet, and last of all shrinks.
    pub fn squashed_to(self, height: Real) -> Self {
        let height = height.max(LEAST_HEIGHT * self.unit).min(self.height);
        let least_step = self.step.min(0.25 * height);
        let radius = self.radius.min(0.5 * (height - least_step));
        Self { height, radius, step: self.step.min(height - 2.0 * radius), ..self }
    }
}
