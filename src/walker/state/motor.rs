//! A walker's velocity, in its parts: `platform + drift + own + up × vertical`.

use rapier3d::glamx::Vec3A;
use rapier3d::prelude::{Real, RigidBody, Rotation, Vector};

use crate::math::{flatten, is_zero, rotate_about, sin_cos};
use crate::packed::packed;
use crate::walker::config::tolerances::{GENTLE_SPEED, NOISE_SPEED};
use crate::world::integrator::Integrator;

/// What a moving body passes on to a walker in one tick.
#[derive(Clone, Copy, Default)]
pub struct PlatformMotion {
    pub velocity: Vector,
    /// The angle that it turns the walker by.
    pub yaw: Real,
    /// The impulse that the platform takes at the feet, for bringing the walker along.
    pub reaction: Option<Vector>,
    /// The part of `velocity` that only keeps the feet in place for this tick, and is not momentum.
    pub catch_up: Vector,
    /// Whether the change is so sudden that the platform may have been sent somewhere else.
    pub is_leap: bool,
    /// Whether the game has already given a position-based platform its move.
    pub is_queued: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motor {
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
    /// What its time scale added to the last plan's velocity. All the rest are in its own time.
    retimed: Vector,
    /// The time scale of the last step, unless that was 1.
    step_scale: Option<Real>,
}

packed!(struct Motor {
    own, vertical, platform, drift, planned, expected, is_blown, is_coasting, platform_is_commanded_early, platform_leapt,
    retimed since 4 or Vector::ZERO, step_scale since 4 or None
});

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

    #[inline]
    pub fn is_coasting(&self) -> bool {
        self.is_coasting
    }

    /// What the solver and the game have done to the body's velocity since the last plan.
    #[inline]
    pub fn push_on(&self, body: &RigidBody) -> Vector {
        if body.is_sleeping() { Vector::ZERO } else { body.linvel() - self.expected }
    }

    /// How it moved through the world in the last step.
    pub fn world_velocity(&self, body: &RigidBody) -> Vector {
        self.platform + self.planned + self.retimed + self.push_on(body)
    }

    /// Takes in the level part of `push`, and returns the level velocity that the walker really had over its ground.
    #[inline]
    pub fn absorb(&mut self, push: Vector, up: Vector, unit: Real) -> Vector {
        let level = |vector: Vector| Vec3A::from(vector).reject_from_normalized(up.into());
        let push = level(push);
        let real = level(self.planned) - Vec3A::from(self.drift) + push;
        // A shove acts on what it was really doing. Otherwise one that leans on a wall would shrug off a blow.
        let is_shove = push.length_squared() > (GENTLE_SPEED * unit) * (GENTLE_SPEED * unit);
        self.own = if is_shove { real } else { Vec3A::from(self.own) + push }.into();
        real.into()
    }

    #[inline]
    pub fn set_own(&mut self, velocity: Vector) {
        self.own = velocity;
    }

    #[inline]
    pub fn set_vertical(&mut self, speed: Real) {
        self.vertical = speed;
    }

    #[inline]
    pub fn set_coasting(&mut self, is_coasting: bool) {
        self.is_coasting = is_coasting;
    }

    /// Whether nothing has carried it lately, so that still ground has nothing to change.
    #[inline]
    pub fn is_uncarried(&self) -> bool {
        is_zero(self.platform)
            && is_zero(self.drift)
            && !(self.is_blown | self.platform_is_commanded_early | self.platform_leapt)
    }

    /// Goes along with the platform underfoot, as far as the feet have grip on it. Returns the motion that it believed.
    #[inline]
    pub fn ride(&mut self, motion: PlatformMotion, has_grip: bool, up: Vector) -> PlatformMotion {
        // A body that is always commanded by now will not be commanded later.
        let has_stopped =
            std::mem::replace(&mut self.platform_is_commanded_early, motion.is_queued) && !motion.is_queued;
        let motion = if has_stopped { PlatformMotion::default() } else { self.believed(motion) };
        if !has_grip {
            self.slip_to(motion.velocity, up);
            return motion;
        }
        self.platform = motion.velocity;
        if motion.yaw != 0.0 {
            self.own = rotate_about(self.own, up, sin_cos(motion.yaw));
        }
        motion
    }

    /// Moves in the frame of a body that an ability holds it to. Returns the motion that it believed.
    pub fn hold_to(&mut self, motion: PlatformMotion, up: Vector) -> PlatformMotion {
        let motion = self.believed(motion);
        self.set_belt(Vector::ZERO);
        self.slip_to(motion.velocity, up);
        motion
    }

    /// It goes along with a leap only if the next tick bears that out.
    #[inline]
    fn believed(&mut self, motion: PlatformMotion) -> PlatformMotion {
        let is_doubted = !std::mem::replace(&mut self.platform_leapt, motion.is_leap) && motion.is_leap;
        if is_doubted { PlatformMotion { velocity: self.platform, ..PlatformMotion::default() } } else { motion }
    }

    /// Takes another frame to move in, and keeps its velocity through the world.
    fn slip_to(&mut self, platform: Vector, up: Vector) {
        self.own += flatten(self.platform - platform, up);
        self.vertical += (self.platform - platform).dot(up);
        self.platform = platform;
    }

    /// Steps onto another body, which moves at `platform`.
    pub fn board(&mut self, platform: Vector, up: Vector) {
        self.slip_to(platform, up);
        self.platform_is_commanded_early = false;
    }

    /// Gives back the part of its platform's velocity that was only for one tick.
    pub fn end_catch_up(&mut self, motion: &PlatformMotion) {
        self.platform -= motion.catch_up;
        self.planned += motion.catch_up;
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
    #[inline]
    pub fn commit(&mut self, integrator: &Integrator<'_>, velocity: Vector, swing: Vector) -> Vector {
        let linvel = integrator.linvel_for(velocity + swing);
        self.planned = velocity - self.platform;
        (self.retimed, self.step_scale) = (Vector::ZERO, None);
        self.expected = integrator.linvel_after(linvel);
        linvel
    }

    /// Like [`commit`](Self::commit), for a `velocity` in the world's time that takes the place of one in its own.
    pub fn recommit(&mut self, integrator: &Integrator<'_>, velocity: Vector, swing: Vector, scale: Real) -> Vector {
        let in_own_time = self.planned;
        let linvel = self.commit(integrator, velocity, swing);
        self.step_scale = Some(scale);
        self.retimed = std::mem::replace(&mut self.planned, in_own_time) - in_own_time;
        linvel
    }

    /// Makes the push on `body` seem greater by `extra`.
    pub fn add_push(&mut self, extra: Vector) {
        self.expected -= extra;
    }

    #[inline]
    pub fn step_scale(&self) -> Option<Real> {
        self.step_scale
    }

    /// Keeps a `push` for the next tick, which does not move it in this one.
    pub fn put_off(&mut self, push: Vector) {
        self.add_push(push);
        self.retimed -= push;
    }

    /// The part of its drift that is a belt's.
    pub fn belt(&self) -> Vector {
        if self.is_blown { Vector::ZERO } else { self.drift }
    }

    /// Notes that the body will sleep through the step, and so gain no speed.
    pub fn expect_sleep(&mut self) {
        self.expected = Vector::ZERO;
    }

    /// Less what the velocity of `body` tells, which keeps a snapshot small. Only a push is left, in `expected`.
    pub fn portable(self, body: &RigidBody, unit: Real) -> Self {
        let push = Some(self.push_on(body)).filter(|push| push.length() > NOISE_SPEED * unit);
        Self { planned: Vector::ZERO, expected: push.unwrap_or_default(), ..self }
    }

    /// The same motion, on ground that has made this `turn`.
    pub fn turned_by(self, turn: Rotation) -> Self {
        let [own, platform, drift, planned, expected, retimed] =
            [self.own, self.platform, self.drift, self.planned, self.expected, self.retimed].map(|it| turn * it);
        Self { own, platform, drift, planned, expected, retimed, ..self }
    }

    /// Undoes [`portable`](Self::portable), for a `body` that has its velocity back.
    pub fn placed(self, body: &RigidBody, integrator: &Integrator<'_>) -> Self {
        let expected = body.linvel() - self.expected;
        // A body that was asleep or newly placed had not been planned for.
        let velocity = if expected == Vector::ZERO { expected } else { integrator.mean_before(expected) };
        Self { planned: velocity - self.platform - self.retimed, expected, ..self }
    }
}
