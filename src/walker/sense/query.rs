//! What a walker asks about the ground ahead.

use rapier3d::prelude::*;

use super::stance::Stance;
use super::underfoot::Foothold;
use crate::geometry::column::Column;
use crate::geometry::ray::Hit;
use crate::math::{greater, is_zero, lesser};
use crate::world::integrator::coming_move;

/// A slope limit near 90° is taken to be this rise over run, or searches would reach absurdly far.
pub(super) const STEEPEST_GRADIENT: Real = 2.0;
/// With snapping off, ground that falls away by less than this many ticks of gravity still holds the feet. With less,
/// rounding would make it hop along a plain slope.
const TICKS_OF_HOLD: Real = 2.0;
/// Feet that lag above their ground by more than this share of the snap distance reach that much less far. Otherwise
/// they would float down a cliff of ledges.
const MOST_LAG: Real = 1.0;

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
pub struct GroundQuery {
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

impl GroundQuery {
    /// For a walker that has just been put somewhere, up to `depth` above its ground.
    pub fn placing(stance: &Stance, depth: Real) -> Self {
        Self {
            drop: depth + stance.tolerance(),
            on_ground: true,
            is_placing: true,
            ..Self::falling(stance, Vector::ZERO, Vector::ZERO)
        }
    }

    /// For a walker that is off the ground, and moves at `velocity` in all three dimensions.
    pub fn falling(stance: &Stance, velocity: Vector, platform_velocity: Vector) -> Self {
        let horizontal = stance.flatten(velocity);
        Self {
            velocity: horizontal,
            stride: horizontal.length() * stance.dt,
            gradient: Vector::ZERO,
            ground_height: 0.0,
            drop: -velocity.dot(stance.up) * stance.dt,
            on_ground: false,
            is_placing: false,
            platform_velocity,
        }
    }

    /// For a walker that moves over `ground` at a level `velocity`.
    #[inline(always)]
    pub fn walking(stance: &Stance, ground: &Foothold, velocity: Vector, platform_velocity: Vector) -> Self {
        let Foothold { gradient, height: ground_height, .. } = *ground;
        let stride = velocity.length() * stance.dt;
        let along_slope = gradient.dot(velocity) * stance.dt;
        let drop = match stance.config.ground.snap_distance {
            // A stride longer than the foot can pass over a whole stair.
            Some(snap) if stride > stance.foot_radius() => snap + stride * stance.slope_tan.min(STEEPEST_GRADIENT),
            Some(snap) => snap - lesser(along_slope, 0.0),
            None => 0.5 * stance.pull() * stance.dt * stance.dt - along_slope,
        };
        let most_lag = MOST_LAG * stance.config.ground.snap_distance.unwrap_or(0.0) + stride;
        let drop = drop + lesser(ground_height + most_lag + stance.tolerance(), 0.0);
        // Ground that moves is never quite where it was expected.
        let slack = if is_zero(platform_velocity) { 2.0 * stance.rounding() } else { stance.tolerance() };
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
    pub(super) fn ray(&self, stance: &Stance) -> (Vector, Real) {
        let below_head = stance.height - stance.knee - stance.radius;
        let climb = greater(lesser(self.stride * stance.slope_tan - stance.step, below_head), 0.0);
        let top = greater(self.ground_height, 0.0) + stance.knee + climb;
        // It goes further than the feet may, to tell a slope from a ledge and to meet ground that is rising.
        let length = top - self.ground_height + greater(self.drop, 0.0) + 2.0 * stance.radius;
        (self.velocity * stance.dt + stance.up * top, length)
    }

    /// The space that answering can touch, whatever walls do to the velocity.
    pub fn region(&self, stance: &Stance) -> Column {
        let (origin, length) = self.ray(stance);
        let top = origin.dot(stance.up);
        let width = self.stride + stance.foot_radius() + stance.radius + stance.tolerance();
        stance.column(Vector::ZERO, width, top - length, top.max(self.ground_height + stance.step + stance.height))
    }

    /// The part of that which the ray and the foot touch. The rest is needed only to take a step.
    pub(super) fn usual_region(&self, stance: &Stance) -> Column {
        let (origin, length) = self.ray(stance);
        let top = origin.dot(stance.up);
        let margin = stance.tolerance();
        stance.column(Vector::ZERO, self.stride + stance.foot_radius() + margin, top - length - margin, top + margin)
    }

    /// Whether the feet get as low as `footing` in this tick.
    #[inline]
    pub fn reaches(&self, stance: &Stance, footing: &Footing) -> bool {
        if self.on_ground {
            return self.follows_down_to(stance, footing);
        }
        let shift =
            stance.mover(footing.body).map(|body| coming_move(stance.view, body, stance.feet + footing.contact).0);
        let lift = (shift.unwrap_or_default() - self.platform_velocity * stance.dt).dot(stance.up);
        let is_closing = (self.velocity * stance.dt - stance.up * (self.drop + lift)).dot(footing.normal) <= 0.0;
        // A flight that will not take the feet out of the ground might as well end here.
        let rise = -self.drop * stance.inv_dt;
        let falls_short = rise * rise < 2.0 * stance.pull() * (footing.height - stance.tolerance());
        (is_closing || falls_short) && footing.height + lift >= -self.drop
    }

    #[inline]
    fn follows_down_to(&self, stance: &Stance, footing: &Footing) -> bool {
        let rise = stance.gradient(footing.normal).dot(self.velocity);
        let lowest = self.ground_height - self.drop;
        if stance.config.ground.snap_distance.is_some() {
            return footing.height >= lowest + (rise * stance.dt).min(0.0);
        }
        let falls_away = rise < self.gradient.dot(self.velocity) - TICKS_OF_HOLD * stance.pull() * stance.dt;
        footing.height >= lowest && !falls_away
    }

    /// Whether the feet get to `footing` by plain walking, with no step or edge that a full search would find.
    #[inline]
    pub(super) fn is_smooth_to(&self, stance: &Stance, footing: &Footing) -> bool {
        let steepest = || greater(self.gradient.length(), stance.gradient(footing.normal).length());
        let rise = (footing.height - self.ground_height).abs() - stance.tolerance();
        let clears_capsule = stance.knee * footing.normal.dot(stance.up) >= stance.radius + stance.skin();
        (rise <= 0.0 || rise <= self.stride * steepest())
            && clears_capsule
            && stance.is_walkable(footing.normal)
            && self.follows_down_to(stance, footing)
    }
}

impl Footing {
    /// The footing where a ray straight down from `origin` met a surface.
    #[inline]
    pub(super) fn under(
        stance: &Stance,
        origin: Vector,
        hit: Hit,
        handle: ColliderHandle,
        collider: &Collider,
    ) -> Self {
        let skin = collider.contact_skin() / greater(hit.normal.dot(stance.up), stance.slope_cos);
        let contact = origin - stance.up * hit.distance;
        Self {
            collider: handle,
            body: collider.parent(),
            height: contact.dot(stance.up) + skin,
            normal: hit.normal,
            contact,
        }
    }
}
