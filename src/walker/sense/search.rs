//! What a walker asks about the ground ahead.

use rapier3d::prelude::*;

use super::cache::{OpenGroundCache, Underfoot};
use crate::geometry::column::Column;
use crate::geometry::ray::Hit;
use crate::walker::support::Ground;
use crate::walker::tick::Tick;
use crate::world::integrator::coming_move;

/// How much lower than expected fixed ground may be, as a share of the tolerance. It covers rounding alone.
const FIXED_GROUND_SLACK: Real = 0.1;
/// A slope limit near 90° is taken to be this rise over run, or searches would reach absurdly far.
pub(super) const STEEPEST_GRADIENT: Real = 2.0;
/// With snapping off, ground that falls away by less than this many ticks of gravity still holds the feet. With less,
/// rounding would make it hop along a plain slope.
const TICKS_OF_HOLD: Real = 2.0;
/// Feet that lag above their ground by more than this share of the snap distance reach that much less far. Otherwise
/// they would float down a cliff of ledges.
const MOST_LAG: Real = 0.5;

/// A surface under the feet.
#[derive(Clone, Copy)]
pub struct Footing {
    pub collider: ColliderHandle,
    pub body: Option<RigidBodyHandle>,
    /// Where the feet should be, above where they are now.
    pub height: Real,
    pub normal: Vector,
    /// The point that bears the weight, relative to the feet.
    pub contact: Vector,
}

/// A question: what is underfoot after one tick at this velocity? Heights are above the feet as they are now.
#[derive(Clone, Copy)]
pub struct Search {
    /// Level, and relative to the platform.
    pub velocity: Vector,
    /// How far that goes in the tick.
    pub stride: Real,
    /// The slope of the ground that the walker is on.
    pub gradient: Vector,
    /// The height of that ground, which steps are measured from.
    pub ground_height: Real,
    /// How far below that the new ground may be. It is negative for a walker that is rising through the air.
    pub drop: Real,
    pub on_ground: bool,
    /// Whether it has just been put there, so that any walkable ground will do.
    pub is_placing: bool,
    /// The velocity of the frame that the walker moves in.
    pub platform_velocity: Vector,
}

impl Search {
    /// For a walker that has just been put somewhere, up to `depth` above its ground.
    pub(in crate::walker) fn placing(tick: &Tick, depth: Real) -> Self {
        Self {
            drop: depth + tick.tolerance(),
            on_ground: true,
            is_placing: true,
            ..Self::falling(tick, Vector::ZERO, Vector::ZERO)
        }
    }

    /// For a walker that is off the ground, and moves at `velocity` in all three dimensions.
    pub(in crate::walker) fn falling(tick: &Tick, velocity: Vector, platform_velocity: Vector) -> Self {
        let horizontal = tick.flatten(velocity);
        Self {
            velocity: horizontal,
            stride: horizontal.length() * tick.dt,
            gradient: Vector::ZERO,
            ground_height: 0.0,
            drop: -velocity.dot(tick.up) * tick.dt,
            on_ground: false,
            is_placing: false,
            platform_velocity,
        }
    }

    /// For a walker that moves over `ground` at a level `velocity`.
    #[inline]
    pub(in crate::walker) fn walking(
        tick: &Tick,
        ground: &Ground,
        velocity: Vector,
        platform_velocity: Vector,
    ) -> Self {
        let gradient = tick.gradient(ground.normal);
        let stride = velocity.length() * tick.dt;
        let along_slope = gradient.dot(velocity) * tick.dt;
        let drop = match tick.config.ground.snap_distance {
            // A stride longer than the foot can pass over a whole stair.
            Some(snap) if stride > tick.foot_radius() => snap + stride * tick.slope_tan.min(STEEPEST_GRADIENT),
            Some(snap) => snap - along_slope.min(0.0),
            None => 0.5 * tick.pull() * tick.dt * tick.dt - along_slope,
        };
        let ground_height = tick.height_of(ground);
        let most_lag = MOST_LAG * tick.config.ground.snap_distance.unwrap_or(0.0) + stride;
        let drop = drop + (ground_height + most_lag + tick.tolerance()).min(0.0);
        // Ground that moves is never quite where it was expected.
        let slack = tick.tolerance() * if platform_velocity == Vector::ZERO { FIXED_GROUND_SLACK } else { 1.0 };
        Self {
            velocity,
            stride,
            gradient,
            ground_height,
            drop: drop + slack,
            on_ground: true,
            is_placing: false,
            platform_velocity,
        }
    }

    /// The origin and length of the ray down through the centre. Whatever is above its origin is in the capsule's way.
    #[inline]
    pub(super) fn ray(&self, tick: &Tick) -> (Vector, Real) {
        let below_head = tick.height - tick.knee - tick.radius;
        let climb = (self.stride * tick.slope_tan - tick.step).min(below_head).max(0.0);
        let top = self.ground_height.max(0.0) + tick.knee + climb;
        // It goes further than the feet may, to tell a slope from a ledge and to meet ground that is rising.
        let length = top - self.ground_height + self.drop.max(0.0) + 2.0 * tick.radius;
        (self.velocity * tick.dt + tick.up * top, length)
    }

    /// The space that answering can touch, whatever walls do to the velocity.
    pub(in crate::walker) fn region(&self, tick: &Tick) -> Column {
        let (origin, length) = self.ray(tick);
        let top = origin.dot(tick.up);
        let width = self.stride + tick.foot_radius() + tick.radius + tick.tolerance();
        tick.column(Vector::ZERO, width, top - length, top.max(self.ground_height + tick.step + tick.height))
    }

    /// The part of that which the ray and the foot touch. The rest is needed only to take a step.
    pub(super) fn usual_region(&self, tick: &Tick) -> Column {
        let (origin, length) = self.ray(tick);
        let top = origin.dot(tick.up);
        let margin = tick.tolerance();
        tick.column(Vector::ZERO, self.stride + tick.foot_radius() + margin, top - length - margin, top + margin)
    }

    /// Whether the feet get as low as `footing` in this tick.
    #[inline]
    pub(super) fn reaches(&self, tick: &Tick, footing: &Footing) -> bool {
        if self.on_ground {
            return self.follows_down_to(tick, footing);
        }
        let shift = tick.mover(footing.body).map(|body| coming_move(body, tick.feet + footing.contact, tick.dt).0);
        let lift = (shift.unwrap_or_default() - self.platform_velocity * tick.dt).dot(tick.up);
        let is_closing = (self.velocity * tick.dt - tick.up * (self.drop + lift)).dot(footing.normal) <= 0.0;
        // A jump that will not lift the feet out of the ground might as well end here.
        let rise = -self.drop * tick.inv_dt;
        let falls_short = rise * rise < 2.0 * tick.pull() * (footing.height - tick.tolerance());
        (is_closing || (falls_short && rise > 0.0)) && footing.height + lift >= -self.drop
    }

    #[inline]
    fn follows_down_to(&self, tick: &Tick, footing: &Footing) -> bool {
        let rise = tick.gradient(footing.normal).dot(self.velocity);
        let lowest = self.ground_height - self.drop;
        if tick.config.ground.snap_distance.is_some() {
            return footing.height >= lowest + (rise * tick.dt).min(0.0);
        }
        let falls_away = rise < self.gradient.dot(self.velocity) - TICKS_OF_HOLD * tick.pull() * tick.dt;
        footing.height >= lowest && !falls_away
    }

    /// The answer on open ground, where one ray at the collider underfoot is enough.
    #[inline]
    pub(in crate::walker) fn on_open_ground(
        &self,
        tick: &Tick,
        ground: Underfoot<'_>,
        cache: &mut OpenGroundCache,
    ) -> Option<Footing> {
        if !tick.senses(tick.own_collider(), ground.handle, ground.collider) {
            return None;
        }
        let (origin, length) = self.ray(tick);
        let hit = cache.cast(ground, tick.feet, Ray::new(origin, -tick.up), length)?;
        let footing = Footing::under(tick, origin, hit, ground.handle, ground.collider);
        // What neither slope explains is a step, whose edge would hold the foot.
        let steepest = self.gradient.length().max(tick.gradient(footing.normal).length());
        let is_smooth = (footing.height - self.ground_height).abs() <= self.stride * steepest + tick.tolerance();
        let clears_capsule = tick.knee * footing.normal.dot(tick.up) >= tick.radius + tick.skin();
        (is_smooth && clears_capsule && tick.is_walkable(footing.normal) && self.reaches(tick, &footing))
            .then_some(footing)
    }
}

impl Footing {
    /// The footing where a ray straight down from `origin` met a surface.
    #[inline]
    pub(super) fn under(tick: &Tick, origin: Vector, hit: Hit, handle: ColliderHandle, collider: &Collider) -> Self {
        let skin = collider.contact_skin() / hit.normal.dot(tick.up).max(tick.slope_cos);
        let contact = origin - tick.up * hit.distance;
        Self {
            collider: handle,
            body: collider.parent(),
            height: contact.dot(tick.up) + skin,
            normal: hit.normal,
            contact,
        }
    }
}
