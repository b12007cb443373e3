//! The second stage: turning what is asked of the walker into a velocity.

use super::FullTick;
use crate::walker::intent::Steering;
use crate::walker::lock_on::Lock;
use crate::walker::moves::ExactMove;
use crate::walker::orders::JumpOrder;
use crate::walker::parts::Walker;
use crate::walker::state::WalkerEvent;
use crate::walker::steer::{Course, Grip, Plane};
use crate::walker::support::{Support, Touching};

pub(super) struct Steered {
    pub course: Course,
    /// Root motion, which takes the place of the course's velocity.
    pub exact: Option<ExactMove>,
}

impl FullTick<'_> {
    #[inline]
    pub(super) fn steer(&mut self) -> Steered {
        let plane = Plane::new(self.tick.facing, self.tick.up);
        let course = self.choose_course(&plane);
        let is_in_control = !self.walker.stun.is_active() && self.orders.free_velocity.is_none();
        let has_jumped = self.jump(is_in_control);
        // A press that comes with a jump waits a tick, so that the dash begins in the air.
        let wants_to_dash = !has_jumped && self.walker.dash.take_press();
        self.dash(wants_to_dash && is_in_control, &course, &plane);
        self.accelerate(&course, &plane);
        Steered { course, exact: self.take_root_motion() }
    }

    #[inline]
    fn choose_course(&mut self, plane: &Plane) -> Course {
        if self.walker.stun.is_active() {
            return Course::default();
        }
        let Steering::LockOn { target, stick, range } = *self.walker.steering(self.orders) else {
            return self.walker.course(self.tick.view, self.orders, plane, &self.handling());
        };
        let mut lock = Lock { target, stick, range };
        let course =
            lock.course(&self.tick, &self.walker.motor, &self.handling(), self.horizontal_share(&self.drive()));
        self.walker.intent.hold_range(lock.range);
        self.or_default(course)
    }

    /// Returns whether it jumped.
    #[inline]
    fn jump(&mut self, is_in_control: bool) -> bool {
        let config = self.tick.config.jump;
        let is_grounded = self.walker.support.is_firm();
        let jump = &mut self.walker.jump;
        if self.orders.jump == Some(JumpOrder::Taken) {
            jump.drop_press();
        }
        let is_full = self.orders.jump == Some(JumpOrder::Full);
        let jumps = is_in_control && (is_full || jump.is_wanted()) && jump.start(&config, is_grounded, is_full);
        if !jumps {
            jump.pass_time(&config, is_grounded, self.tick.dt);
            return false;
        }
        self.end_dash();
        self.take_off(config.speed(self.tick.pull(), self.tick.unit), &self.drive());
        self.walker.report.announce(WalkerEvent::Jumped);
        true
    }

    #[inline]
    fn dash(&mut self, is_wanted: bool, course: &Course, plane: &Plane) {
        let config = &self.tick.config.dash;
        // On ice it cannot stop dead.
        let least_exit_speed = if self.surface.traction().is_some() { self.handling().top_speed } else { 0.0 };
        let Walker { dash, jump, motor, support, report, .. } = self.walker;
        if support.is_firm() {
            dash.refund_air_dashes();
        }
        if !is_wanted && dash.is_idle() {
            return;
        }
        let exit_speed = course.velocity.length().max(least_exit_speed);
        if dash.is_spent(self.tick.dt) {
            dash.end(config, exit_speed, motor);
        }
        if is_wanted && dash.is_possible(config, support.is_firm()) {
            let direction = plane.to_world(course.heading).normalize_or(self.tick.facing);
            dash.start(config, support.is_firm(), direction, motor);
            jump.interrupt();
            report.announce(WalkerEvent::Dashed);
        }
        dash.pass_time(self.tick.dt, exit_speed, motor);
    }

    /// Brings its own velocity towards the course's.
    #[inline]
    fn accelerate(&mut self, course: &Course, plane: &Plane) {
        let is_grounded = self.walker.support.is_firm();
        if self.walker.dash.is_active() || (self.walker.stun.is_active() && !is_grounded) {
            return;
        }
        let own = course.accelerate(plane.project(self.walker.motor.own()), self.grip(plane), &self.handling());
        self.walker.motor.set_own(plane.to_world(own));
    }

    #[inline]
    fn grip(&self, plane: &Plane) -> Grip {
        match (self.walker.support, self.surface.traction()) {
            (Support::Ground(ground), Some(traction)) => {
                let along_slope = self.tick.gravity.reject_from_normalized(ground.normal);
                Grip::Slippery {
                    traction,
                    slope_pull: plane.project(along_slope).normalize_or_zero() * along_slope.length(),
                }
            }
            (Support::Ground(_) | Support::Wedged(_), _) => Grip::Firm,
            (Support::Airborne { touching: Touching::Face(slope) | Touching::Edge(slope), .. }, _) => {
                Grip::Steep { downhill: plane.project(slope.normal).normalize_or_zero() }
            }
            _ => Grip::in_air(self.walker.motor.is_coasting()),
        }
    }

    #[inline]
    fn take_root_motion(&mut self) -> Option<ExactMove> {
        let is_on_ground = self.walker.support.walkable().is_some();
        let falling_at = (!is_on_ground).then(|| self.walker.motor.vertical());
        let mut exact = self.walker.root_motion.take(self.tick.up, falling_at, self.tick.dt)?;
        if self.walker.stun.is_active() {
            return None;
        }
        self.end_dash();
        exact.horizontal = self.within_speed_cap(exact.horizontal);
        if let Some(rise) = exact.vertical {
            let rise = self.within_speed_cap(self.tick.up * rise).dot(self.tick.up);
            self.throw_up(rise);
        }
        self.walker.motor.set_own(exact.horizontal);
        Some(exact)
    }
}
