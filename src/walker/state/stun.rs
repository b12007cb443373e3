//! Being knocked back, and out of control for a time.

use rapier3d::prelude::{Real, Vector};

use crate::check::is_sane;
use crate::math::count_down;
use crate::packed::packed;

const LONGEST_STUN: Real = 1.0e6;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stun {
    /// A blow that has yet to land.
    blow: Option<Blow>,
    time_left: Real,
}

packed!(struct Stun { blow, time_left });

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Blow {
    velocity: Vector,
    seconds: Real,
}

packed!(struct Blow { velocity, seconds });

impl Stun {
    pub fn accepts(velocity: Vector, seconds: Real) -> bool {
        is_sane(velocity) && (0.0..=LONGEST_STUN).contains(&seconds)
    }

    /// Blows in one tick add up.
    pub fn strike(&mut self, velocity: Vector, seconds: Real) {
        let earlier = self.blow.unwrap_or_default();
        self.blow = Some(Blow { velocity: earlier.velocity + velocity, seconds: seconds.max(earlier.seconds) });
    }

    #[inline]
    pub fn is_active(&self) -> bool {
        self.time_left > 0.0
    }

    /// Whether a blow will land in this tick.
    #[inline]
    pub fn is_struck(&self) -> bool {
        self.blow.is_some()
    }

    /// Whether it is neither stunned nor about to be.
    #[inline]
    pub fn is_idle(&self) -> bool {
        !self.is_active() && !self.is_struck()
    }

    /// Runs the timer, and returns the velocity of a blow that lands in this tick.
    #[inline]
    pub fn pass_time(&mut self, dt: Real) -> Option<Vector> {
        let Some(blow) = self.blow.take() else {
            count_down(&mut self.time_left, dt);
            return None;
        };
        self.time_left = self.time_left.max(blow.seconds);
        Some(blow.velocity)
    }

    pub fn recover(&mut self) {
        self.time_left = 0.0;
    }
}
