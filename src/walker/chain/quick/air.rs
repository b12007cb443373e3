//! Steering through open air.

use rapier3d::glamx::Vec3A;
use rapier3d::prelude::*;

use crate::View;
use crate::walker::intent::Steering;
use crate::walker::orders::Orders;
use crate::walker::parts::Walker;
use crate::walker::report::Activity;
use crate::walker::sense::contacts;
use crate::walker::steer::Grip;
use crate::walker::support::Support;
use crate::walker::travel::apply_gravity;
use crate::world::integrator::Integrator;
use crate::world::plan::Velocities;

impl Walker {
    #[inline(never)]
    pub(super) fn fall_quickly(&mut self, view: &View<'_>, body: &RigidBody, orders: &Orders) -> Option<Velocities> {
        let config = self.build.config();
        let up = Vec3A::from(config.up);

        // Sense.
        let feet = self.build.feet_of(body).into();
        let push = self.motor.push_on(body);
        let is_undisturbed = self.is_alone_aloft(view)
            && !self.cache.is_hindered(None, feet)
            && orders.leave_fall_alone()
            && !contacts::is_felt(push.length_squared(), config.unit())
            && !self.report.is_scrambling()
            && !matches!(self.steering(orders), Steering::LockOn { .. })
            && self.weight.is_lifted();
        if !(is_undisturbed && self.stands_plainly(view, body)) {
            return None;
        }
        let (mut motor, real) = self.motor.after_push(push, up, config.unit());
        motor.set_wind(None, config.up);

        // Steer.
        let plane = self.upright_plane(body);
        let handling = self.handling(orders, 1.0, view.dt);
        let course = self.course(view, orders, &plane, &handling);
        let own = course.accelerate(plane.project(motor.own()), Grip::in_air(motor.is_coasting()), &handling);
        motor.set_own(plane.to_world(own));

        // Move.
        let gravity = self.intent.gravity(view, body);
        let rise = apply_gravity(gravity, config.up, self.jump.gravity_factor(&config.jump), view.dt, &mut motor);
        let velocity = Vec3A::from(motor.platform()) + Vec3A::from(motor.own()) + up * rise;
        // A look round may have found company.
        if !(self.is_way_clear(view, body, None, feet, velocity) && self.is_alone_aloft(view)) {
            return None;
        }
        let config = self.build.config();
        let integrator = Integrator::against_gravity(view, body);
        let linvel = motor.commit(&integrator, velocity.into(), Vector::ZERO);
        self.jump.pass_time(&config.jump, false, view.dt);
        self.jump.note_vertical_speed(self.motor.vertical());
        self.motor = motor;
        self.support = Support::AIR;
        self.cache.pass_time(view, body, config);

        // Report.
        self.report.set_ground_speed(real.length());
        self.report.set_clear();
        let activity = Activity::Airborne { vertical_speed: motor.vertical(), is_jump: self.jump.is_rising() };
        self.report.end_tick(activity, config, view.dt);
        Some(Velocities::waking(self.build.body(), linvel, Some(integrator.angvel_for((up * course.yaw).into()))))
    }

    /// Whether it is known that there is no walker to land on, and no sensor that could be a wind.
    #[inline(always)]
    fn is_alone_aloft(&self, view: &View<'_>) -> bool {
        self.cache.is_aloft_clear_of_walkers() && (!view.has_surfaces() || self.cache.is_clear_of_sensors())
    }
}
