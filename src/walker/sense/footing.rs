//! Where the feet can rest at the end of a tick.

use rapier3d::prelude::*;

use super::ray::Hit;
use super::search::Search;
use super::surroundings::{Source, Surroundings};
use crate::math::Fence;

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

/// The answer to a [`Search`].
#[derive(Default)]
pub struct Found {
    pub found: Option<Footing>,
    /// Ground under the centre that is too steep to stand on.
    pub steep: Option<Footing>,
    /// What keeps a grounded walker from going that far.
    pub barrier: Option<Fence>,
}

impl Surroundings<'_> {
    pub fn footing(&self, search: &Search) -> Found {
        let tick = self.tick;
        let centre = self.under_centre(search);
        let walkable = centre.filter(|centre| tick.is_walkable(centre.normal));
        let steep = centre.filter(|_| walkable.is_none());
        let mut barrier = steep.and_then(|face| self.barrier_of(search, &face));

        let mut edges = self.edges(search, walkable.as_ref());
        edges.sort_unstable_by(|a, b| b.footing.height.total_cmp(&a.footing.height));
        for edge in edges.iter().filter(|edge| self.can_stand_on(search, edge)) {
            if self.has_headroom(search, &edge.footing, edge.outward) {
                return Found { found: Some(edge.footing), steep, barrier };
            }
            let overshoot = (tick.foot_radius() - edge.distance) * tick.inv_dt;
            barrier = Some(Fence {
                normal: -edge.outward,
                allowance: (search.velocity.dot(edge.outward) - overshoot).max(0.0),
            });
        }
        let resting =
            self.under_capsule(search).filter(|rest| walkable.is_none_or(|centre| rest.height > centre.height));
        let found = resting.or(walkable).filter(|centre| self.meets(search, centre));
        if found.is_some_and(|centre| !self.has_headroom(search, &centre, Vector::ZERO)) {
            let barrier = barrier.or(Some(Fence { normal: -search.velocity.normalize_or_zero(), allowance: 0.0 }));
            return Found { found: None, steep, barrier };
        }
        Found { found, steep, barrier }
    }

    fn under_centre(&self, search: &Search) -> Option<Footing> {
        let (origin, length) = search.ray(self.tick);
        let mut nearest: Option<(Hit, Source)> = None;
        self.each_hit(origin, -self.tick.up, length, |hit, source| {
            // At a seam, the flatter surface wins.
            let rank = |hit: &Hit| hit.distance - 0.1 * self.tick.skin() * hit.normal.dot(self.tick.up);
            if !hit.began_inside() && nearest.is_none_or(|(best, _)| rank(&hit) < rank(&best)) {
                nearest = Some((hit, *source));
            }
        });
        nearest.map(|(hit, source)| search.footing_at(self.tick, origin, hit, source.handle, source.collider))
    }

    /// With a low step or a high slope limit, the capsule meets a walkable slope before the centre is over it.
    fn under_capsule(&self, search: &Search) -> Option<Footing> {
        let tick = self.tick;
        if !tick.capsule_meets_slopes() {
            return None;
        }
        let (base, clearance) = (search.velocity * tick.dt, tick.radius + tick.skin());
        let knee = base + tick.up * (tick.knee + search.stride.min(tick.radius));
        let mut highest: Option<Footing> = None;
        self.each_piece(&tick.column(base, clearance, 0.0, tick.knee), |piece, source| {
            let Some(point) = piece.nearest(knee).filter(|_| source.is_ground()) else { return };
            let Some(normal) = piece.face_at(tick, knee, point).filter(|normal| tick.is_walkable(*normal)) else {
                return;
            };
            let height = (clearance + (point - base).dot(normal)) / normal.dot(tick.up) - tick.knee;
            if tick.knee * normal.dot(tick.up) < clearance && highest.is_none_or(|best| height > best.height) {
                highest = Some(Footing {
                    collider: source.handle,
                    body: source.collider.parent(),
                    height,
                    normal,
                    contact: point,
                });
            }
        });
        highest
    }

    /// Whether the feet get as low as `footing` in this tick.
    pub(super) fn meets(&self, search: &Search, footing: &Footing) -> bool {
        let tick = self.tick;
        if search.on_ground {
            return search.holds_on_to(tick, footing);
        }
        let lift = self.lift_of(search, footing);
        let closing = (search.velocity * tick.dt - tick.up * (search.drop + lift)).dot(footing.normal) <= 0.0;
        closing && footing.height + lift >= -search.drop
    }

    /// How far `footing` will rise in this tick, as seen by the walker.
    fn lift_of(&self, search: &Search, footing: &Footing) -> Real {
        let (tick, point) = (self.tick, self.tick.feet + footing.contact);
        let mover = footing.body.and_then(|body| tick.view.bodies.get(body)).filter(|body| !body.is_fixed());
        let shift = mover.map_or(Vector::ZERO, |body| crate::integrator::coming_move(body, point, tick.dt).0);
        (shift - search.carry * tick.dt).dot(tick.up)
    }

    /// Whether the walker would fit on a step up to `footing`.
    fn has_headroom(&self, search: &Search, footing: &Footing, outward: Vector) -> bool {
        let tick = self.tick;
        let slope =
            tick.gradient(footing.normal).dot(search.velocity).max(search.gradient.dot(search.velocity)) * tick.dt;
        if !search.on_ground || footing.height - search.level <= slope.max(0.0) + tick.tolerance() {
            return true;
        }
        let origin = footing.contact + outward * tick.tolerance() + tick.up * tick.knee;
        search.height <= tick.knee || !self.blocks(origin, tick.up, search.height - tick.knee - tick.skin())
    }

    /// Keeps a grounded walker out of a steep face that is too tall to step over.
    fn barrier_of(&self, search: &Search, face: &Footing) -> Option<Fence> {
        let tick = self.tick;
        let (rise, uphill) = (face.height - search.level, tick.gradient(face.normal));
        let normal = -uphill.normalize_or_zero();
        let is_tall = search.on_ground && rise > tick.skin() && self.is_tall(face.contact, face.normal, search.level);
        is_tall.then(|| Fence {
            normal,
            allowance: (-search.velocity.dot(normal) - rise / uphill.length() * tick.inv_dt).max(0.0),
        })
    }

    /// Whether the steep face through `point` goes on to more than a step above `level`.
    pub fn is_tall(&self, point: Vector, normal: Vector, level: Real) -> bool {
        let tick = self.tick;
        let (uphill, below) = (tick.gradient(normal), level + tick.step + tick.skin() - point.dot(tick.up));
        let length = below / uphill.length().max(0.01) + 0.3 * tick.radius;
        below <= 0.0 || self.blocks(point + tick.up * below, uphill.normalize_or_zero(), length)
    }
}
