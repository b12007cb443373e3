//! Where the feet can rest at the end of a tick.

use rapier3d::prelude::*;

use super::ray::Hit;
use super::search::{Footing, Search};
use super::surroundings::{Source, Surroundings};
use crate::math::VelocityConstraint;

/// At a seam a flat surface wins over a steep one that is up to this much higher, in skins. Otherwise rounding would
/// decide whether the foot of a wall is ground.
const SEAM_BIAS: Real = 0.1;

/// The answer to a [`Search`].
pub struct Found {
    pub footing: Option<Footing>,
    /// Ground under the centre that is too steep to stand on.
    pub steep: Option<Footing>,
    /// What keeps a grounded walker from going that far.
    pub barrier: Option<VelocityConstraint>,
}

impl Surroundings<'_> {
    pub fn find_footing(&self, search: &Search) -> Found {
        let tick = self.tick;
        let centre = self.under_centre(search);
        let walkable = centre.filter(|centre| tick.is_walkable(centre.normal));
        let steep = centre.filter(|_| walkable.is_none());
        let mut barrier = steep.and_then(|face| self.barrier_of(search, &face));

        for edge in self.edges(search, walkable.as_ref()).iter().filter(|edge| self.can_stand_on(search, edge)) {
            if self.has_headroom(search, &edge.footing, edge.outward) {
                return Found { footing: Some(edge.footing), steep, barrier };
            }
            let overshoot = (tick.foot_radius() - edge.distance) * tick.inv_dt;
            let allowance = (search.velocity.dot(edge.outward) - overshoot).max(0.0);
            barrier = Some(VelocityConstraint { normal: -edge.outward, allowance });
        }

        let resting =
            self.under_capsule(search).filter(|rest| walkable.is_none_or(|centre| rest.height > centre.height));
        let footing = resting.or(walkable).filter(|footing| search.reaches(tick, footing));
        if footing.is_some_and(|footing| !self.has_headroom(search, &footing, Vector::ZERO)) {
            let dead_stop = VelocityConstraint { normal: -search.velocity.normalize_or_zero(), allowance: 0.0 };
            return Found { footing: None, steep, barrier: barrier.or(Some(dead_stop)) };
        }
        Found { footing, steep, barrier }
    }

    fn under_centre(&self, search: &Search) -> Option<Footing> {
        let tick = self.tick;
        let (origin, length) = search.ray(tick);
        let rank = |hit: &Hit| hit.distance - SEAM_BIAS * tick.skin() * hit.normal.dot(tick.up);
        let mut nearest: Option<(Hit, Source)> = None;
        self.each_hit(origin, -tick.up, length, |hit, source| {
            if !hit.began_inside() && nearest.is_none_or(|(best, _)| rank(&hit) < rank(&best)) {
                nearest = Some((hit, *source));
            }
        });
        nearest.map(|(hit, source)| Footing::under(tick, origin, hit, source.handle, source.collider))
    }

    /// With a low step or a high slope limit, the capsule meets a walkable slope before the centre is over it.
    fn under_capsule(&self, search: &Search) -> Option<Footing> {
        let tick = self.tick;
        if !tick.capsule_meets_slopes() {
            return None;
        }
        let base = search.velocity * tick.dt;
        let clearance = tick.radius + tick.skin();
        let knee = base + tick.up * (tick.knee + search.stride.min(tick.radius));
        let mut highest: Option<Footing> = None;
        self.each_piece(&tick.column(base, clearance, 0.0, tick.knee), |piece, source| {
            let Some(contact) = piece.nearest(knee).filter(|_| source.is_ground()) else { return };
            let Some(normal) = piece.face_at(tick, knee, contact).filter(|normal| tick.is_walkable(*normal)) else {
                return;
            };
            let cos = normal.dot(tick.up);
            let height = (clearance + (contact - base).dot(normal)) / cos - tick.knee;
            if tick.knee * cos < clearance && highest.is_none_or(|best| height > best.height) {
                highest =
                    Some(Footing { collider: source.handle, body: source.collider.parent(), height, normal, contact });
            }
        });
        highest
    }

    /// Whether the walker would fit on a step up to `footing`.
    fn has_headroom(&self, search: &Search, footing: &Footing, outward: Vector) -> bool {
        let tick = self.tick;
        let new_climb = tick.gradient(footing.normal).dot(search.velocity);
        let along_slope = new_climb.max(search.gradient.dot(search.velocity)).max(0.0) * tick.dt;
        if !search.needs_headroom || footing.height - search.ground_height <= along_slope + tick.tolerance() {
            return true;
        }
        let origin = footing.contact + outward * tick.tolerance() + tick.up * tick.knee;
        !self.blocks(origin, tick.up, tick.height - tick.knee - tick.skin())
    }

    /// Keeps a grounded walker out of a steep face that is too tall to step over.
    fn barrier_of(&self, search: &Search, face: &Footing) -> Option<VelocityConstraint> {
        let tick = self.tick;
        let rise = face.height - search.ground_height;
        if !(search.on_ground && rise > tick.skin() && self.is_tall(face.contact, face.normal, search.ground_height)) {
            return None;
        }
        let uphill = tick.gradient(face.normal);
        let normal = -uphill.normalize_or_zero();
        let overshoot = rise / uphill.length() * tick.inv_dt;
        Some(VelocityConstraint { normal, allowance: (-search.velocity.dot(normal) - overshoot).max(0.0) })
    }
}
