//! The moment after leaving a hold, in which a stick that still points at it must not bring the walker back.

use rapier3d::prelude::{Real, RigidBodyHandle, Vector};

use super::hold::{HeldPlace, is_knocked_off};
use crate::check::is_sane;
use crate::math::count_down;
use crate::packed::packed;
use crate::{CancelReason, Movement, Senses, WalkerEvent};

/// How long it cannot take hold again, in seconds.
const REGRAB_TIME: Real = 0.5;
/// For this many of those seconds after a jump, steering towards the wall is ignored.
const PUSH_OFF_TIME: Real = 0.25;
/// A jump from a hold starts upwards at this share of an ordinary jump's speed. With all of it, it would beat climbing.
const HOP_SHARE: Real = 0.7;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Rebound {
    time_left: Real,
    /// The way that it jumped, for as long as that steers it. It is zero if it only let go.
    away: Vector,
}

packed!(struct Rebound { time_left, away });

impl Rebound {
    pub const LET_GO: Self = Self { time_left: REGRAB_TIME, away: Vector::ZERO };
    /// At the foot of a ladder, which a stick that turns with the walker would otherwise take and leave in every tick.
    pub const STEPPED_OFF: Self = Self { time_left: 0.5 * REGRAB_TIME, away: Vector::ZERO };

    /// Jumps from `wall`, at `speed` away from it and `rise` upwards.
    pub fn jump(senses: &Senses<'_>, movement: &mut Movement<'_>, wall: &HeldPlace, speed: Real, rise: Real) -> Self {
        Self::jump_at(movement, wall.body, wall.normal * speed + senses.up() * rise, wall.normal)
    }

    /// Jumps from a `wall` that it holds by the hands, at `speed` away from that.
    pub fn hop(senses: &Senses<'_>, movement: &mut Movement<'_>, wall: &HeldPlace, speed: Real) -> Self {
        Self::jump(senses, movement, wall, speed, HOP_SHARE * senses.jump_speed())
    }

    /// Jumps at a `velocity` that is relative to `body`. `away` is out of its wall.
    pub fn jump_at(movement: &mut Movement<'_>, body: Option<RigidBodyHandle>, velocity: Vector, away: Vector) -> Self {
        jump_off(movement, body, velocity);
        let rebound = Self { time_left: REGRAB_TIME, away };
        rebound.steer(movement);
        rebound
    }

    /// How a climber whose feet belong at `place` comes off in this tick, if it does: by a blow, by a press of crouch,
    /// or by a jump at `speed`.
    pub fn of_climber(
        senses: &Senses<'_>,
        movement: &mut Movement<'_>,
        place: &HeldPlace,
        was_crouch_held: bool,
        speed: Real,
    ) -> Option<Self> {
        if is_knocked_off(senses, place.point) {
            return Some(Self::LET_GO);
        }
        if movement.is_crouch_held() && !was_crouch_held {
            return Some(Self::let_go(senses, movement));
        }
        movement.wants_jump().then(|| Self::hop(senses, movement, place, speed))
    }

    /// A climber's speed must not turn into a hop.
    pub fn let_go(senses: &Senses<'_>, movement: &mut Movement<'_>) -> Self {
        if senses.relative_velocity().dot(senses.up()) > 0.0 {
            movement.launch(Vector::ZERO);
        }
        Self::LET_GO
    }

    /// Runs the timer, and returns whether it is too soon to take hold again.
    #[inline]
    pub fn pass_time(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) -> bool {
        if self.time_left <= 0.0 {
            return false;
        }
        count_down(&mut self.time_left, senses.dt());
        if self.time_left <= REGRAB_TIME - PUSH_OFF_TIME {
            self.away = Vector::ZERO;
        } else if !senses.walker().is_grounded() {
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
            CancelReason::KnockBack | CancelReason::Launch => self,
            _ => Self::default(),
        }
    }

    pub fn is_sane(&self) -> bool {
        (0.0..=REGRAB_TIME).contains(&self.time_left) && is_sane(self.away)
    }
}

/// Uses a press of jump to leave `body` at a `velocity` that is relative to that.
pub(super) fn jump_off(movement: &mut Movement<'_>, body: Option<RigidBodyHandle>, velocity: Vector) {
    movement.take_jump();
    movement.hold_to(body);
    movement.launch(velocity);
    movement.announce(WalkerEvent::JumpedOff);
}
