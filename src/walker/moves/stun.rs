//! Being knocked back, and out of control for a time.

use rapier3d::prelude::{Real, Vector};

use crate::check::is_sane;

const LONGEST_STUN: Real = 1.0e6;

/// A blow's seconds when there is no blow. An `Option` would take four more bytes in each walker.
const NO_BLOW: Real = -1.0;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Stun {
    /// The velocity and the seconds of a blow that has yet to land.
    blow: (Vector, Real),
    time_left: Real,
}

impl Default for Stun {
    fn default() -> Self {
        Self { blow: (Vector::ZERO, NO_BLOW), time_left: 0.0 }
    }
}

impl Stun {
    pub fn accepts(velocity: Vector, seconds: Real) -> bool {
        is_sane(velocity) && (0.0..=LONGEST_STUN).contains(&seconds)
    }

    /// Blows in one tick add up.
    pub fn strike(&mut self, velocity: Vector, seconds: Real) {
        let (earlier, at_least) = self.blow;
        self.blow = (earlier + velocity, seconds.max(at_least));
    }

    pub fn dodge(&mut self) {
        self.blow = (Vector::ZERO, NO_BLOW);
    }

    #[inline]
    pub fn is_active(&self) -> bool {
        self.time_left > 0.0
    }

    /// Whether a blow will land in this tick.
    #[inline]
    pub fn is_struck(&self) -> bool {
        self.blow.1 != NO_BLOW
    }

    /// Whether it is neither stunned nor about to be.
    #[inline]
    pub fn is_idle(&self) -> bool {
        !self.is_active() && !self.is_struck()
    }

    /// Runs the timer, and returns the velocity of a blow that lands in this tick.
    #[inline]
    pub fn pass_time(&mut self, dt: Real) -> Option<Vector> {
        if !self.is_struck() {
            self.time_left = (self.time_left - dt).max(0.0);
            return None;
        }
        let (velocity, seconds) = self.blow;
        self.dodge();
        self.time_left = self.time_left.max(seconds);
        Some(velocity)
    }

    pub fn recover(&mut self) {
        self.time_left = 0.0;
    }
}

#[cfg(feature = "serde")]
impl Stun {
    pub(in crate::walker) fn pack(&mut self, packer: &mut crate::walker::snapshot::Packer) {
        packer.vector(&mut self.blow.0);
        packer.number_near(&mut self.blow.1, NO_BLOW);
        packer.number(&mut self.time_left);
    }

    pub fn restored(blow: Option<(Vector, Real)>, time_left: Real) -> Self {
        Self { blow: blow.unwrap_or(Self::default().blow), time_left }
    }

    pub fn is_sane(&self) -> bool {
        let (velocity, seconds) = self.blow;
        self.time_left.is_finite() && is_sane(velocity) && seconds.is_finite()
    }
}
