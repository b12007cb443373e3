//! What a walker asks about the ground ahead.

use rapier3d::prelude::*;

use super::footing::Footing;
use super::ray::{Hit, cast_at_shape};
use crate::walker::Tick;

/// A question: what is underfoot after one tick at this velocity? Heights are above the feet as they are now.
#[derive(Clone, Copy)]
pub struct Search {
    /// Level, and relative to the ground.
    pub velocity: Vector,
    /// How far that goes in the tick.
    pub stride: Real,
    /// The slope of the ground that the walker is on.
    pub gradient: Vector,
    /// The height of that ground, which steps are measured from.
    pub level: Real,
    /// How far below `level` the new ground may be. It is negative for a walker that is rising through the air.
    pub drop: Real,
    /// The walker's own height.
    pub height: Real,
    pub on_ground: bool,
    /// Whether it follows ground that falls away faster than it could fall.
    pub snaps: bool,
    /// The velocity of the frame that the walker moves in.
    pub carry: Vector,
}

impl Search {
    pub fn standing(tick: &Tick) -> Self {
        Self { drop: tick.tolerance(), on_ground: true, ..Self::falling(tick, Vector::ZERO, Vector::ZERO, 0.0) }
    }

    pub fn falling(tick: &Tick, velocity: Vector, carry: Vector, height: Real) -> Self {
        let (level, drop) = (tick.flatten(velocity), -velocity.dot(tick.up) * tick.dt);
        let stride = level.length() * tick.dt;
        Self {
            velocity: level,
            stride,
            gradient: Vector::ZERO,
            level: 0.0,
            drop,
            height,
            on_ground: false,
            snaps: true,
            carry,
        }
    }

    /// The origin and length of the ray down through the centre. Whatever is above its origin is in the capsule's way.
    #[inline]
    pub fn ray(&self, tick: &Tick) -> (Vector, Real) {
        let climb = (self.stride * tick.slope_tan - tick.step).min(self.height - tick.knee - tick.radius).max(0.0);
        let top = self.level.max(0.0) + tick.knee + climb;
        // It goes further than the feet may, to tell a slope from a ledge and to meet ground that is rising.
        (self.velocity * tick.dt + tick.up * top, top - self.level + self.drop.max(0.0) + 2.0 * tick.radius)
    }

    /// The space that answering can touch, whatever walls do to the velocity.
    pub fn region(&self, tick: &Tick) -> Aabb {
        let (origin, length) = self.ray(tick);
        let top = origin.dot(tick.up);
        let width = self.stride + tick.foot_radius() + tick.radius + tick.tolerance();
        tick.column(Vector::ZERO, width, top - length, top.max(self.level + tick.step + self.height))
    }

    /// Whether a grounded walker can follow the ground down to `footing`.
    #[inline]
    pub fn holds_on_to(&self, tick: &Tick, footing: &Footing) -> bool {
        let rise = tick.gradient(footing.normal).dot(self.velocity);
        if self.snaps {
            return footing.height >= self.level - self.drop + (rise * tick.dt).min(0.0);
        }
        let falls_away = rise < self.gradient.dot(self.velocity) + 2.0 * tick.gravity.dot(tick.up) * tick.dt;
        footing.height >= self.level - self.drop && !falls_away
    }

    /// The answer on open ground, where one ray at the collider underfoot is enough.
    #[inline]
    pub fn on_open_ground(&self, tick: &Tick, ground: ColliderHandle) -> Option<Footing> {
        let (collider, (origin, length)) = (tick.view.colliders.get(ground)?, self.ray(tick));
        if !tick.senses(&tick.view.colliders[tick.collider], ground, collider) {
            return None;
        }
        let hit = cast_at_shape(collider.shape(), &tick.pose_of(collider), Ray::new(origin, -tick.up), length)?;
        let footing = self.footing_at(tick, origin, hit, ground, collider);
        let is_smooth = (footing.height - self.level).abs() <= self.stride * tick.slope_tan + tick.tolerance();
        (is_smooth && tick.is_walkable(footing.normal) && self.holds_on_to(tick, &footing)).then_some(footing)
    }

    /// The footing where the ray down through the centre met a surface.
    #[inline]
    pub(super) fn footing_at(
        &self,
        tick: &Tick,
        origin: Vector,
        hit: Hit,
        handle: ColliderHandle,
        collider: &Collider,
    ) -> Footing {
        let (contact, cos) = (origin - tick.up * hit.distance, hit.normal.dot(tick.up));
        // With a low step and a steep slope, the capsule would touch before the feet do.
        let clearance = tick.radius + tick.skin();
        let hover =
            if tick.knee * cos < clearance && cos >= tick.slope_cos { clearance / cos - tick.knee } else { 0.0 };
        Footing {
            collider: handle,
            body: collider.parent(),
            height: contact.dot(tick.up) + hover,
            normal: hit.normal,
            contact,
        }
    }
}
