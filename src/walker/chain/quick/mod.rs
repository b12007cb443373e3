//! The tick that most walkers take most of the time: steering over open ground.
//!
//! It runs the steps of the full tick that have anything to do there, through the same functions, and finds the ground
//! from the cache. At anything else it gives up, having changed nothing but the cache.

#[cfg(test)]
mod tests;

use rapier3d::glamx::{Vec2, Vec3A};
use rapier3d::prelude::*;

use crate::View;
use crate::integrator::Integrator;
use crate::math::{is_zero, turned};
use crate::plan::Velocities;
use crate::walker::hits::Hits;
use crate::walker::motor::{Motor, SHOVE_SPEED};
use crate::walker::orders::Orders;
use crate::walker::parts::Walker;
use crate::walker::report::Activity;
use crate::walker::sense::contacts::{self, LAUNCH_SPEED};
use crate::walker::sense::{Underfoot, ride};
use crate::walker::steer::{Grip, Plane, level_share_on_slope, speed_along_slope};
use crate::walker::support::{Ground, Support};
use crate::walker::tick::UPRIGHT_SQUARED;
use crate::walker::travel::SLOWEST_CLIMB;

/// Feet further from their ground than this, in units, are catching up with a step.
const SETTLED: Real = 0.01;
/// A centre of mass further from the axis than the root of this share of its height swings out in a turn.
const BALANCED_SQUARED: Real = 1.0e-10;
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
    pub(super) fn plan_quickly(&mut self, view: &View<'_>, body: &RigidBody, orders: &Orders) -> Option<Velocities> {
        let Support::Ground(ground) = self.support else { return None };
        let underfoot = Underfoot::new(view, ground.collider).filter(|_| self.cache.is_open())?;
        let collider = underfoot.collider;
        let config = self.build.config();
        let up = Vec3A::from(config.up);
        let unit = config.unit();

        // Sense.
        let feet = Vec3A::from(self.build.feet_of(body));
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
        let mut motor = self.motor;
        let real = motor.absorb(push, up, unit);
        let platform_yaw = match underfoot.mover {
            Some(platform) => self.ride_steadily(view, body, platform, &mut motor)?,
            None => is_zero(motor.platform()).then_some(0.0)?,
        };
        let platform = Vec3A::from(motor.platform());

        // Steer.
        let plane = Plane::new(turned(*body.rotation(), config.body.local_forward.into()), up);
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
        let is_clear = self.cache.is_known_clear(underfoot, feet, feet + along_slope * view.dt);
        if !is_clear.unwrap_or_else(|| self.looks_ahead(view, body, underfoot, along_slope)) {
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

    /// Whether the body is upright, balanced over its feet, and pressed to the ground by gravity alone.
    ///
    /// Fast rotation is the cheapest sign that it is a walker's. The full path looks closer.
    #[inline(always)]
    fn stands_plainly(&self, view: &View<'_>, body: &RigidBody) -> bool {
        let config = self.build.config();
        let up = Vec3A::from(config.up);
        let local_up = Vec3A::from(config.body.local_up);
        let arm = Vec3A::from(body.local_center_of_mass()) - Vec3A::from(self.build.local_feet());
        turned(*body.rotation(), local_up).distance_squared(up) < UPRIGHT_SQUARED
            && arm.cross(local_up).length_squared() <= BALANCED_SQUARED * arm.length_squared()
            && Vec3A::from(self.intent.gravity(view, body)).dot(up) <= 0.0
            && is_zero(body.user_force())
            && body.is_fast_rotation_allowed()
            && is_zero(self.motor.drift())
            && config.ground.snap_distance.is_some()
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

    #[inline(never)]
    fn looks_ahead(&mut self, view: &View<'_>, body: &RigidBody, ground: Underfoot<'_>, velocity: Vec3A) -> bool {
        let tick = self.tick(view, body);
        view.colliders.contains(tick.collider) && self.cache.finds_clear(&tick, Some(ground), velocity.into())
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
