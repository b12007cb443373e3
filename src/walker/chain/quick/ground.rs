//! Steering over open ground, which is found from the cache.

use rapier3d::glamx::{Vec2, Vec3A};
use rapier3d::prelude::*;

use crate::View;
use crate::math::is_zero;
use crate::walker::hits::Hits;
use crate::walker::motor::{Motor, SHOVE_SPEED};
use crate::walker::orders::Orders;
use crate::walker::parts::Walker;
use crate::walker::report::Activity;
use crate::walker::sense::contacts::{self, LAUNCH_SPEED};
use crate::walker::sense::{Underfoot, ride};
use crate::walker::steer::{Grip, level_share_on_slope, speed_along_slope};
use crate::walker::support::{Ground, Support};
use crate::walker::travel::SLOWEST_CLIMB;
use crate::world::integrator::Integrator;
use crate::world::plan::Velocities;

/// Feet further from their ground than this, in units, are catching up with a step.
const SETTLED: Real = 0.01;
/// The capsule must clear a slope by this many radii, or the feet would have to hover.
const SLOPE_CLEARANCE: Real = 1.02;
/// A rise that differs from the slope's by more than this, in units a second, is a step.
const STEP_SPEED: Real = 0.5 * SLOWEST_CLIMB;
/// Ground is even if a ray finds it within this many units of the last plane, and this cosine of its normal.
const EVEN_HEIGHT: Real = 0.003;
const EVEN_LEAN: Real = 0.999;
/// How far it is then trusted to stay so, in radii. With more, the feet would cut through a bump.
const EVEN_REACH: Real = 0.8;

impl Walker {
    #[inline(always)]
    pub(super) fn walk_quickly(
        &mut self,
        view: &View<'_>,
        body: &RigidBody,
        orders: &Orders,
        ground: Ground,
    ) -> Option<Velocities> {
        let underfoot = Underfoot::new(view, ground.collider).filter(|_| self.cache.is_open())?;
        let collider = underfoot.collider;
        let config = self.build.config();
        let up = Vec3A::from(config.up);
        let unit = config.unit();

        // Sense.
        let feet = Vec3A::from(self.build.feet_of(body));
        if self.cache.is_hindered(Some(underfoot), feet) {
            return None;
        }
        let normal = Vec3A::from(ground.normal);
        let to_ground = Vec3A::from(ground.point) - feet;
        let push = self.motor.push_on(body);
        let is_settled = push.length_squared() <= (SHOVE_SPEED * unit) * (SHOVE_SPEED * unit)
            && push.dot(up) <= LAUNCH_SPEED * unit
            && to_ground.dot(normal).abs() <= SETTLED * unit
            && to_ground.length_squared() <= unit * unit;
        if !(is_settled && self.stands_plainly(view, body)) {
            return None;
        }
        let speed_factor = self.plain_speed_factor(view, &ground, collider)?;
        let (mut motor, real) = self.motor.after_push(push, up, unit);
        let platform_yaw = match underfoot.mover {
            Some(platform) => self.ride_steadily(view, body, platform, &mut motor)?,
            None => is_zero(motor.platform()).then_some(0.0)?,
        };
        let platform = Vec3A::from(motor.platform());

        // Steer.
        let plane = self.upright_plane(body);
        let handling = self.handling(orders, speed_factor, view.dt);
        let course = self.course(view, orders, &plane, &handling);
        // With no heading it may be falling asleep, or be locked on to a target.
        if course.heading == Vec2::ZERO {
            return None;
        }
        let own = course.accelerate(plane.project(motor.own()), Grip::Firm, &handling);
        motor.set_own(plane.to_world(own));

        // Move.
        let secant = 1.0 / normal.dot(up);
        let gradient = normal.reject_from_normalized(up) * -secant;
        let climb = gradient.dot(motor.own().into());
        let share = level_share_on_slope(own.length_squared(), climb);
        let horizontal = Vec3A::from(motor.own()) * share;
        let next = feet + horizontal * view.dt;
        let along_slope = horizontal + up * (climb * share);
        if !self.is_way_clear(view, body, Some(underfoot), feet, along_slope) {
            return None;
        }
        let along_plane = (to_ground.dot(normal) * secant + climb * share * view.dt, ground.normal);
        let (height, normal) = self.cached_ground_at(underfoot, next, along_plane)?;
        let rise = height / view.dt;
        if (rise - climb * share).abs() > STEP_SPEED * unit {
            return None;
        }
        let integrator = Integrator::against_gravity(view, body);
        let linvel = motor.commit(&integrator, (platform + horizontal + up * rise).into(), Vector::ZERO);
        self.motor = motor;
        let point = next + platform * view.dt + up * height;
        self.support = Support::Ground(Ground { point: point.into(), normal, ..ground });
        self.cache.pass_time(view, body, self.build.config());

        // Report.
        self.report.set_ground_speed(speed_along_slope(real.length_squared(), gradient.dot(real)));
        if contacts::is_felt(push.length_squared(), unit) {
            self.report_solver_hits(view, body);
        } else {
            self.report.set_clear();
        }
        self.report.end_tick(Activity::OnFoot, self.build.config(), view.dt);
        let angvel = integrator.angvel_for((up * self.yaw_with_platform(orders, &course, platform_yaw)).into());
        Some(Velocities::waking(self.build.body(), linvel, Some(angvel)))
    }

    /// The ground's speed factor, if it is still ground and has no other effect.
    #[inline(always)]
    fn plain_speed_factor(&self, view: &View<'_>, ground: &Ground, collider: &Collider) -> Option<Real> {
        if !(collider.is_enabled() && view.allows_ground(self.build.body(), ground.collider, collider)) {
            return None;
        }
        if !view.has_surfaces() {
            return Some(1.0);
        }
        let surface = view.surface_of(ground.collider, collider).ok()?;
        (surface.traction().is_none() && surface.velocity() == Vector::ZERO).then_some(surface.speed_factor())
    }

    /// Goes along with a platform that its weight cannot move, and returns the angle that this will turn it by.
    #[inline(never)]
    fn ride_steadily(
        &self,
        view: &View<'_>,
        body: &RigidBody,
        platform: &RigidBody,
        motor: &mut Motor,
    ) -> Option<Real> {
        let tick = self.tick(view, body);
        (!tick.can_move(platform)).then(|| ride(&tick, Some(platform), true, motor).yaw)
    }

    /// The ground's height above `next` and its normal, which are `along_plane` if the feet stay on the same plane.
    #[inline(always)]
    fn cached_ground_at(
        &mut self,
        ground: Underfoot<'_>,
        next: Vec3A,
        along_plane: (Real, Vector),
    ) -> Option<(Real, Vector)> {
        let config = self.build.config();
        if self.cache.is_same_plane(ground, next) {
            return Some(along_plane);
        }
        let knee = config.knee_height();
        let ray = Ray::new(config.up * knee, -config.up);
        let hit = self.cache.cast(ground, next.into(), ray, 2.0 * knee)?;
        let cos = hit.normal.dot(config.up);
        let is_plain = cos >= self.build.constants().slope_cos && knee * cos >= SLOPE_CLEARANCE * config.body.radius;
        let height = knee - hit.distance;
        let is_even =
            (height - along_plane.0).abs() < EVEN_HEIGHT * config.unit() && hit.normal.dot(along_plane.1) > EVEN_LEAN;
        let ahead =
            || self.motor.own().normalize_or(config.up.any_orthonormal_vector()) * (EVEN_REACH * config.body.radius);
        self.cache.note_evenness(ground, Ray::new(next.into(), ray.dir), is_even, ahead);
        is_plain.then_some((height, hit.normal))
    }

    #[inline(never)]
    fn report_solver_hits(&mut self, view: &View<'_>, body: &RigidBody) {
        if self.report.keeps_hits() {
            return;
        }
        let mut hits = Hits::new();
        contacts::add_hits(view, body, self.build.collider(), &self.report, &mut hits);
        self.report.set_contacts(view, &mut hits, false);
    }
}
