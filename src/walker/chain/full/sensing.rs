//! The first stage: what the world has done to the walker, and what carries it.

use rapier3d::prelude::*;

use super::FullTick;
use crate::Error;
use crate::math::drawn_along;
use crate::walker::moves::RootMotion;
use crate::walker::parts::Walker;
use crate::walker::sense::contacts::{self, LAUNCH_SPEED};
use crate::walker::sense::{follow, has_room_to_stand, ride, wind};
use crate::walker::steer::speed_along_slope;
use crate::walker::support::{Ground, Support, Touching};

/// How hard a wind pushes a walker that does not steer against it, in m/s² for each m/s of its speed.
const WIND_PULL: Real = 3.0;

pub(super) struct Sensed {
    /// What the solver and the game did to the body's velocity.
    pub push: Vector,
    /// The angle that the platform will turn the walker by.
    pub platform_yaw: Real,
}

impl FullTick<'_> {
    #[inline]
    pub(super) fn sense(&mut self) -> Result<Sensed, Error> {
        self.walker.confirm_ground(&self.tick)?;
        let push = self.absorb_push();
        if let Some(speed) = self.orders.set_down.filter(|_| !self.walker.support.is_firm()) {
            self.walker.set_down(&self.tick, speed);
        }
        if self.walker.support.is_firm() {
            self.walker.motor.set_coasting(false);
        }
        let platform_yaw = match self.walker.support {
            _ if self.orders.free_velocity.is_some() => self.break_free(),
            Support::Ground(ground) => self.ride(&ground),
            _ => {
                self.take_hold();
                self.feel_wind();
                0.0
            }
        };
        self.take_throws();
        self.leave_shared_place();
        self.crouch_or_stand();
        Ok(Sensed { push, platform_yaw })
    }

    #[inline]
    fn absorb_push(&mut self) -> Vector {
        let tick = &self.tick;
        let Walker { motor, support, jump, report, .. } = self.walker;
        let push = contacts::push(tick, motor);
        let (pushed, real) = motor.after_push(push.into(), tick.up.into(), tick.unit);
        *motor = pushed;
        let climb = support.walkable().map_or(0.0, |ground| tick.gradient(ground.normal).dot(real.into()));
        report.set_ground_speed(speed_along_slope(real.length_squared(), climb));

        let lift = push.dot(tick.up);
        let is_launch = contacts::is_launch(tick, lift);
        if support.walkable().is_none() {
            let is_clear_below = matches!(support, Support::Airborne { touching: Touching::Nothing, .. });
            if !(is_clear_below && contacts::is_from_seam(tick, motor.vertical(), lift)) {
                motor.set_vertical(contacts::rise_after(tick, motor.vertical(), lift));
            }
            if is_launch {
                jump.interrupt();
            }
            return push;
        }
        let forces = tick.body.user_force() * tick.body.mass_properties().effective_inv_mass;
        let rise = motor.planned().dot(tick.up) + lift;
        if forces.dot(tick.up) > tick.pull() {
            self.throw_up(0.0);
        } else if is_launch && rise > LAUNCH_SPEED * tick.unit {
            self.throw_up(rise);
        }
        push
    }

    /// Hands the walker over to an ability that moves it freely, and returns the angle that its anchor turns it by.
    fn break_free(&mut self) -> Real {
        self.end_dash();
        self.throw_up(0.0);
        self.walker.support = Support::Ability;
        self.walker.jump.refund_air_jumps();
        self.walker.dash.refund_air_dashes();
        self.move_into_anchors_frame()
    }

    #[inline]
    fn take_hold(&mut self) {
        if self.orders.is_held {
            self.move_into_anchors_frame();
        }
    }

    fn move_into_anchors_frame(&mut self) -> Real {
        let tick = &self.tick;
        let motor = &mut self.walker.motor;
        let motion = follow(tick, tick.mover(self.orders.anchor), motor);
        self.carrier = self.orders.anchor.map(|body| (body, motion));
        motor.set_belt(Vector::ZERO);
        motor.slip_to(motion.velocity, tick.up);
        motion.yaw
    }

    /// Answers `knock_back` and `launch`.
    #[inline]
    fn take_throws(&mut self) {
        if let Some(velocity) = self.walker.stun.pass_time(self.tick.dt) {
            self.throw(velocity, false);
        }
        if let Some(velocity) = self.walker.intent.take_launch().or(self.orders.launch) {
            let velocity = self.within_speed_cap(velocity);
            self.throw(velocity, true);
        }
    }

    #[cold]
    fn throw(&mut self, velocity: Vector, coasts: bool) {
        self.end_dash();
        self.walker.root_motion = RootMotion::default();
        let rise = velocity.dot(self.tick.up);
        if rise > 0.0 || self.walker.support.walkable().is_none() {
            self.throw_up(rise);
        }
        self.walker.motor.set_own(self.tick.flatten(velocity));
        self.walker.motor.set_coasting(coasts);
    }

    /// Goes along with `ground` and its surface, and returns the angle that they will turn the walker by.
    #[inline]
    fn ride(&mut self, ground: &Ground) -> Real {
        let collider = &self.tick.view.colliders[ground.collider];
        let surface = self.tick.view.surface_of(ground.collider, collider);
        self.surface = self.or_default(surface);

        let tick = &self.tick;
        let motor = &mut self.walker.motor;
        let has_grip = self.surface.traction().is_none();
        let motion = ride(tick, tick.mover(collider.parent()), has_grip, motor);
        self.carrier = collider.parent().filter(|_| has_grip).map(|body| (body, motion));
        motor.set_belt(tick.flatten(self.surface.velocity()));
        motion.yaw
    }

    #[inline]
    fn feel_wind(&mut self) {
        let wind = self.or_default(wind(&self.tick));
        let tick = &self.tick;
        let motor = &mut self.walker.motor;
        motor.set_wind(wind, tick.up);
        let Some(wind) = wind else { return };

        // Steering takes care of the level part, unless the walker is coasting.
        let blown =
            |velocity: Vector, wind: Vector| drawn_along(velocity, wind, Some(WIND_PULL * wind.length() * tick.dt));
        let lift = motor.platform().dot(tick.up);
        let rise = blown(tick.up * (motor.vertical() + lift), wind.project_onto_normalized(tick.up));
        motor.set_vertical(rise.dot(tick.up) - lift);
        if motor.is_coasting() {
            let wind = tick.flatten(wind);
            motor.set_own(blown(motor.own() + wind, wind) - wind);
        }
    }

    /// The solver can part two walkers that are in one place only upwards, until one of them steps aside.
    #[inline]
    fn leave_shared_place(&mut self) {
        let tick = &self.tick;
        let is_settled =
            self.walker.support.walkable().is_some_and(|ground| tick.height_of(ground).abs() <= tick.skin());
        if !is_settled
            && !self.walker.cache.is_aloft_clear_of_walkers()
            && let Some(step_aside) = contacts::way_out_of_walker(tick)
        {
            self.walker.motor.set_own(step_aside);
        }
    }

    #[inline]
    fn crouch_or_stand(&mut self) {
        let wanted = self.walker.wants_to_crouch(self.orders);
        if self.walker.crouch.change_to(wanted, || has_room_to_stand(&self.tick)) {
            self.tick.height = self.walker.height();
            self.walker.build.request_reshaping();
            self.walker.cache.expire();
        }
    }
}
