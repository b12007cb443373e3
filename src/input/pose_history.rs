//! Smooth drawing between ticks.

use rapier3d::prelude::{Pose, Real};

/// A body's poses after the last two ticks, so that it can be drawn between them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PoseHistory {
    previous: Pose,
    current: Pose,
}

impl PoseHistory {
    /// A body at rest at `pose`.
    pub fn new(pose: Pose) -> Self {
        Self { previous: pose, current: pose }
    }

    /// Records the pose after a step.
    pub fn push(&mut self, pose: Pose) {
        *self = Self { previous: self.current, current: pose };
    }

    /// Records a teleport, so that the body is not drawn along the way.
    pub fn reset(&mut self, pose: Pose) {
        *self = Self::new(pose);
    }

    /// The pose to draw at [`FixedClock::fraction`](super::FixedClock::fraction).
    pub fn at(&self, fraction: Real) -> Pose {
        self.previous.lerp(&self.current, if fraction.is_nan() { 1.0 } else { fraction.clamp(0.0, 1.0) })
    }
}
