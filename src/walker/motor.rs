//! A walker's velocity, in its parts: `platform + drift + own + up × vertical`.

use rapier3d::glamx::Vec3A;
use rapier3d::prelude::{Real, RigidBody, Vector};

use super::sense::contacts::is_felt;
use crate::math::{capped, flatten, rotate_about, sin_cos};
use crate::world::integrator::Integrator;

/// A push of more than this, in units a second, acts on what the walker was really doing, not on what it was trying.
/// Otherwise one that leans on a wall would shrug off a blow from that side.
pub(super) const SHOVE_SPEED: Real = 1.0;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Motor {
    /// The level velocity that steering works on. On a slope its length is the speed along the surface. Walls do not
    /// shorten it while the feet have grip, so that it loses nothing by brushing them.
    own: Vector,
    /// The upward speed while it is off the ground.
    vertical: Real,
    /// The velocity of the body underfoot, or of the last one while in the air. The walker moves in this frame.
    platform: Vector,
    /// The level velocity of a belt or a wind, which carries the walker past the things in that frame.
    drift: Vector,
    /// The velocity relative to `platform` that the last plan asked for.
    planned: Vector,
    /// The body's velocity if the last step held no surprise.
    expected: Vector,
    /// Whether `drift` is a wind's, which ends with the wind. A belt's lasts through a jump.
    is_blown: bool,
    /// Whether it was launched, so that a released stick does not brake it in the air.
    is_coasting: bool,
    /// Whether the game commands the position-based body underfoot before it updates the walker.
    platform_is_commanded_early: bool,
    /// Whether the platform seemed to leap in the last tick.
    platform_leapt: bool,
}

impl Motor {
    /// At rest on something that moves at `platform`, with a body that moves at `expected`.
    pub fn starting(platform: Vector, expected: Vector) -> Self {
        Self { platform, expected, ..Self::default() }
    }

    #[inline]
    pub fn own(&self) -> Vector {
        self.own
    }

    #[inline]
    pub fn vertical(&self) -> Real {
        self.vertical
    }

    #[inline]
    pub fn platform(&self) -> Vector {
        self.platform
    }

    #[inline]
    pub fn drift(&self) -> Vector {
        self.drift
    }

    #[inline]
    pub fn planned(&self) -> Vector {
        self.planned
    }

    pub fn is_coasting(&self) -> bool {
        self.is_coasting
    }

    /// What the solver and the game have done to the body's velocity since the last plan.
    #[inline]
    pub fn push_on(&self, body: &RigidBody) -> Vec3A {
        if body.is_sleeping() { Vec3A::ZERO } else { Vec3A::from(body.linvel()) - Vec3A::from(self.expected) }
    }

    /// How it moved through the world in the last step.
    pub fn world_velocity(&self, body: &RigidBody) -> Vector {
        self.platform + self.planned + Vector::from(self.push_on(body))
    }

    /// Itself with the level part of a push taken in, and the level velocity that the walker really had over its
    /// ground.
    #[inline(always)]
    pub fn after_push(&self, push: Vec3A, up: Vec3A, unit: Real) -> (Self, Vec3A) {
        let push = push.reject_from_normalized(up);
        let real = Vec3A::from(self.planned).reject_from_normalized(up) - Vec3A::from(self.drift) + push;
        let is_shove = push.length_squared() > (SHOVE_SPEED * unit) * (SHOVE_SPEED * unit);
        let own = if is_shove { real } else { Vec3A::from(self.own) + push };
        (Self { own: own.into(), ..*self }, real)
    }

    #[inline]
    pub fn set_own(&mut self, velocity: Vector) {
        self.own = velocity;
    }

    pub fn limit_own(&mut self, speed: Real) {
        self.own = capped(self.own, speed);
    }

    #[inline]
    pub fn set_vertical(&mut self, speed: Real) {
        self.vertical = speed;
    }

    pub fn set_coasting(&mut self, is_coasting: bool) {
        self.is_coasting = is_coasting;
    }

    /// Goes along with its platform, which will turn by `yaw` in this tick.
    #[inline]
    pub fn ride(&mut self, platform: Vector, yaw: Real, up: Vector) {
        self.platform = platform;
        if yaw != 0.0 {
            self.own = rotate_about(self.own, up, sin_cos(yaw));
        }
    }

    /// Takes another frame to move in, and keeps its velocity through the world.
    pub fn slip_to(&mut self, platform: Vector, up: Vector) {
        self.own += flatten(self.platform - platform, up);
        self.vertical += (self.platform - platform).dot(up);
        self.platform = platform;
    }

    /// Steps onto another body.
    pub fn board(&mut self, platform: Vector, up: Vector) {
        self.slip_to(platform, up);
        self.platform_is_commanded_early = false;
    }

    /// Notes whether the platform has a move queued, and returns whether it has stopped: a body that is always
    /// commanded by now will not be commanded later.
    #[inline]
    pub fn note_platform_command(&mut self, is_queued: bool) -> bool {
        std::mem::replace(&mut self.platform_is_commanded_early, is_queued) && !is_queued
    }

    /// Notes whether the platform seems to leap, and returns whether this is the first tick of that.
    #[inline]
    pub fn doubts_leap(&mut self, is_leap: bool) -> bool {
        !std::mem::replace(&mut self.platform_leapt, is_leap) && is_leap
    }

    /// Steers relative to a belt from now on. Its velocity through the world stays as it is.
    #[inline]
    pub fn set_belt(&mut self, velocity: Vector) {
        self.own += self.drift - velocity;
        self.drift = velocity;
        self.is_blown = false;
    }

    /// Likewise for a wind, which is given in the world's frame, or for the lack of one.
    pub fn set_wind(&mut self, wind: Option<Vector>, up: Vector) {
        if wind.is_some() || self.is_blown {
            self.set_belt(wind.map_or(Vector::ZERO, |wind| flatten(wind - self.platform, up)));
            self.is_blown = wind.is_some();
        }
    }

    /// Carries its velocity over to a new up direction.
    pub fn tip(&mut self, from: Vector, to: Vector, stays_on_ground: bool) {
        self.own += self.drift.project_onto_normalized(to);
        self.drift = flatten(self.drift, to);
        if stays_on_ground {
            // A runner follows the curve of a planet without losing speed.
            self.own = flatten(self.own, to).normalize_or_zero() * self.own.length();
        } else {
            let velocity = self.own + from * self.vertical;
            self.own = flatten(velocity, to);
            self.vertical = velocity.dot(to);
        }
    }

    /// Settles on moving the feet at a mean of `velocity` through the world, while the centre of mass goes faster by
    /// `swing`. Returns the velocity to give the body.
    #[inline(always)]
    pub fn commit(&mut self, integrator: &Integrator<'_>, velocity: Vector, swing: Vector) -> Vector {
        let linvel = integrator.linvel_for(velocity + swing);
        self.planned = velocity - self.platform;
        self.expected = integrator.linvel_after(linvel);
        linvel
    }

    /// Notes that the body will sleep through the step, and so gain no speed.
    pub fn expect_sleep(&mut self) {
        self.expected = Vector::ZERO;
    }

    pub fn remember(&self, body: &RigidBody, unit: Real) -> MotorMemory {
        let push = Vector::from(self.push_on(body));
        let push = if is_felt(push.length_squared(), unit) { push } else { Vector::ZERO };
        MotorMemory { motor: Self { planned: Vector::ZERO, expected: Vector::ZERO, ..*self }, push }
    }

    /// For a `body` that has its remembered velocity again.
    pub fn recall(memory: &MotorMemory, body: &RigidBody, integrator: &Integrator<'_>) -> Self {
        let expected = body.linvel() - memory.push;
        // A body that was asleep or newly placed had not been planned for.
        let velocity = if expected == Vector::ZERO { expected } else { integrator.mean_before(expected) };
        Self { planned: velocity - memory.motor.platform, expected, ..memory.motor }
    }
}

/// A motor, less what the body's velocity tells: what it planned and what it expected.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct MotorMemory {
    motor: Motor,
    push: Vector,
}

#[cfg(feature = "serde")]
impl MotorMemory {
    pub fn pack(&mut self, packer: &mut super::snapshot::Packer) {
        let Self { motor, push } = self;
        [&mut motor.own, &mut motor.platform, &mut motor.drift, push]
            .into_iter()
            .for_each(|vector| packer.vector(vector));
        packer.number(&mut motor.vertical);
        let flags = [
            &mut motor.is_blown,
            &mut motor.is_coasting,
            &mut motor.platform_is_commanded_early,
            &mut motor.platform_leapt,
        ];
        flags.into_iter().for_each(|flag| packer.flag(flag));
    }
}

#[cfg(feature = "serde")]
impl Motor {
    pub fn restored([own, platform, planned, expected]: [Vector; 4], vertical: Real, commanded_early: bool) -> Self {
        Self {
            own,
            vertical,
            platform,
            planned,
            expected,
            platform_is_commanded_early: commanded_early,
            ..Self::default()
        }
    }

    pub fn is_sane(&self) -> bool {
        let parts = [self.own, self.platform, self.drift, self.planned, self.expected, Vector::Y * self.vertical];
        parts.into_iter().all(crate::check::is_sane)
    }
}
