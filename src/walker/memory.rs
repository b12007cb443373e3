//! What a walker carries from one tick to the next.

use rapier3d::prelude::{Real, Vector};

use super::dash::DashMemory;
use super::jump::JumpMemory;
use super::sense::Lookout;
use super::{Ground, WalkerState};
use crate::Load;
use crate::check::is_sane;

/// What holds the walker up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Support {
    /// Just spawned or teleported.
    #[default]
    Unknown,
    Ground,
    /// Sliding down a face.
    Steep,
    /// Slipping off an edge or another walker.
    Slipping,
    /// Held still by things that are each too steep to stand on.
    Wedged,
    Air,
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Memory {
    pub support: Support,
    pub ground: Option<Ground>,
    /// The level velocity relative to `carry`. On a slope its length is the speed along the surface. Walls that the
    /// walker senses do not shorten it, so that it loses nothing by brushing them.
    pub velocity: Vector,
    /// The upward speed in the air, relative to `carry`.
    pub rise: Real,
    /// The velocity of the ground, or of the last ground while in the air.
    pub carry: Vector,
    /// The velocity relative to `carry` that the last plan asked for.
    pub planned: Vector,
    /// The body's velocity if the last step held no surprise.
    pub expected: Vector,
    /// Whether the game commands the position-based body underfoot before it updates the walker.
    pub ground_commanded_early: bool,
    pub load: Option<Load>,
    pub lookout: Lookout,
    /// How long it has been unable to fall.
    pub stalled_for: Real,
    pub stunned_for: Real,
    pub landing_for: Real,
    pub jump: JumpMemory,
    pub dash: DashMemory,
    pub crouching: bool,
    pub needs_reshaping: bool,
    pub ground_speed: Real,
    pub state: WalkerState,
}

impl Memory {
    /// The walkable ground that it stands on.
    #[inline]
    pub fn footing(&self) -> Option<&Ground> {
        self.ground.as_ref().filter(|_| self.support == Support::Ground)
    }

    pub fn is_sane(&self) -> bool {
        let timers = Vector::new(self.stalled_for, self.stunned_for, self.landing_for);
        let speeds = Vector::new(self.rise, self.ground_speed, 0.0);
        [self.velocity, self.carry, self.planned, self.expected, timers, speeds].into_iter().all(is_sane)
            && self.ground.is_none_or(|ground| is_sane(ground.point) && ground.normal.is_normalized())
            && self.load.is_none_or(|load| load.is_finite())
            && self.lookout.is_sane()
            && self.jump.is_sane()
            && self.dash.is_sane()
    }
}
