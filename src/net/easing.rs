//! Hiding a jump in a pose.

use rapier3d::prelude::*;

use crate::math::{rotation_by, turn_between};

/// How far from its true pose something is shown, which shrinks to nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Offset {
    shift: Vector,
    turn: Vector,
    seconds_left: Real,
}

impl Offset {
    /// For a true pose that has jumped `from` one `to` another. It is then shown where it was, and gets there in so many `seconds`.
    pub fn absorb(&mut self, from: Pose, to: Pose, seconds: Real) {
        let shown = self.applied_to(from);
        let (shift, turn) = (shown.translation - to.translation, turn_between(to.rotation, shown.rotation));
        *self = if seconds > 0.0 { Self { shift, turn, seconds_left: seconds } } else { Self::default() };
    }

    /// It is quickest at first, so that jumps which follow one another do not hold it back.
    pub fn pass_time(&mut self, dt: Real) {
        let seconds_left = (self.seconds_left - dt).max(0.0);
        let share = if seconds_left > 0.0 { (seconds_left / self.seconds_left).powi(2) } else { 0.0 };
        *self = Self { shift: self.shift * share, turn: self.turn * share, seconds_left };
    }

    pub fn applied_to(&self, pose: Pose) -> Pose {
        Pose::from_parts(pose.translation + self.shift, rotation_by(self.turn) * pose.rotation)
    }
}
