//! The moment after leaving a hold, in which a stick that still points at it must not bring the walker back.

use rapier3d::prelude::{Real, RigidBodyHandle, Vector};

use super::hold::HeldPlace;
use crate::check::is_sane;
use crate::math::count_down;
use crate::{CancelReason, Movement, Senses, WalkerEvent};

/// How long it cannot take hold again, in seconds.
const REGRAB_TIME: Real = 0.5;
/// For this many of those seconds after a jump, steering towards the wall is ignored.
const PUSH_OFF_TIME: Real = 0.25;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Rebound {
    time_left: Real,
    /// The way that it jumped, or zero if it only let go.
    away: Vector,
}

impl Rebound {
    pub const LET_GO: Self = Self { time_left: REGRAB_TIME, away: Vector::ZERO };
    /// At the foot of a ladder, which a stick that turns with the walker would otherwise take and leave in every tick.
    pub const STEPPED_OFF: Self = Self { time_left: 0.5 * REGRAB_TIME, away: Vector::ZERO };

    /// Jumps from `wall`, at `speed` away from it and `rise` upwards.
    pub fn jump(senses: &Senses<'_>, movement: &mut Movement<'_>, wall: &HeldPlace, speed: Real, rise: Real) -> Self {
        Self::jump_at(movement, wall.body, wall.normal * speed + senses.up() * rise, wall.normal)
    }

    /// Jumps at a `velocity` that is relative to `body`. `away` is out of its wall, or zero if it has none.
    pub fn jump_at(movement: &mut Movement<'_>, body: Option<RigidBodyHandle>, velocity: Vector, away: Vector) -> Self {
        movement.take_jump();
        movement.hold_to(body);
        movement.launch(velocity);
        movement.announce(WalkerEvent::JumpedOff);
        let rebound = Self { time_left: REGRAB_TIME, away };
        rebound.steer(movement);
        rebound
    }

    /// Runs the timer, and returns whether it is too soon to take hold again.
    #[inline]
    pub fn pass_time(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) -> bool {
        if self.time_left <= 0.0 {
            return false;
        }
        count_down(&mut self.time_left, senses.dt());
        if self.time_left > REGRAB_TIME - PUSH_OFF_TIME && !senses.walker().is_grounded() {
            self.steer(movement);
        }
        true
    }

    /// It strafes, as walking would take it along its facing, which is still towards the wall.
    fn steer(&self, movement: &mut Movement<'_>) {
        if self.away != Vector::ZERO {
            let direction = movement.direction() - self.away * movement.direction().dot(self.away).min(0.0);
            movement.steer(direction);
            movement.face(self.away + direction);
        }
    }

    /// What is left when an ability is cancelled. One that `was_holding` and is thrown must not take hold again at once.
    pub fn after(self, why: CancelReason, was_holding: bool) -> Self {
        match why {
            CancelReason::KnockBack | CancelReason::Launch if was_holding => Self::LET_GO,
            CancelReason::KnockBack => self,
            _ => Self::default(),
        }
    }

    pub fn is_sane(&self) -> bool {
        (0.0..=REGRAB_TIME).contains(&self.time_left) && is_sane(self.away)
    }
}
