//! Smooth drawing between ticks.

use rapier3d::prelude::{Pose, Real, Vector};

use crate::check::is_sane;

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

    /// Moves both poses by `offset`, as [`Controller::shift_origin`](crate::Controller::shift_origin) does.
    pub fn shift_origin(&mut self, offset: Vector) {
        if is_sane(offset) {
            self.previous.translation += offset;
            self.current.translation += offset;
        }
    }

    /// The pose to draw at [`FixedClock::fraction`](super::FixedClock::fraction).
    pub fn at(&self, fraction: Real) -> Pose {
        self.previous.lerp(&self.current, if fraction.is_nan() { 1.0 } else { fraction.clamp(0.0, 1.0) })
    }
}
