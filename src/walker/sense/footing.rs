//! Where the feet can rest at the end of a tick.

use arrayvec::ArrayVec;
use rapier3d::prelude::*;

use super::piece::Piece;
use super::ray::{Hit, cast_at_shape};
use super::surroundings::{Source, Surroundings};
use crate::math::Fence;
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

/// The nearest point of a surface that is within the foot, but not under its centre.
#[derive(Clone, Copy)]
struct Edge {
    footing: Footing,
    /// The level unit vector from the centre towards it, and how far it is.
    outward: Vector,
    distance: Real,
    /// The slope of the surface that it bounds.
    gradient: Vector,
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
    fn footing_at(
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

impl<'a> Surroundings<'a> {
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
    fn meets(&self, search: &Search, footing: &Footing) -> bool {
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

    /// Edges that are higher than the ground under the centre can explain.
    fn edges(&self, search: &Search, centre: Option<&Footing>) -> ArrayVec<Edge, 8> {
        let tick = self.tick;
        let base = search.velocity * tick.dt;
        let highest =
            centre.map_or(search.level, |centre| centre.height.max(search.level)) + tick.step + 0.2 * tick.skin();
        let lowest =
            centre.map_or(Real::MIN, |centre| centre.height).max(search.level - search.drop.max(0.0) - tick.radius);
        let mut edges = ArrayVec::<Edge, 8>::new();
        self.each_piece(&tick.column(base, tick.foot_radius(), lowest, highest), |piece, source| {
            let Some(edge) = self.edge_of(piece, source, base + tick.up * search.level, highest, lowest) else {
                return;
            };
            let is_step = centre.is_none_or(|centre| {
                let slope = tick.gradient(centre.normal).length().max(edge.gradient.length());
                edge.footing.height - centre.height > edge.distance * slope + tick.tolerance()
            });

            if is_step && self.meets(search, &edge.footing) && edges.try_push(edge).is_err() {
                let lowest = edges.iter_mut().min_by(|a, b| a.footing.height.total_cmp(&b.footing.height));
                if let Some(lowest) = lowest.filter(|lowest| lowest.footing.height < edge.footing.height) {
                    *lowest = edge;
                }
            }
        });
        edges
    }

    fn edge_of(&self, piece: &Piece, source: &Source, foot: Vector, highest: Real, lowest: Real) -> Option<Edge> {
        let tick = self.tick;
        let flat_normal = piece.triangle_normal(tick.up);
        if !source.is_ground() || flat_normal.is_some_and(|normal| !tick.is_walkable(normal)) {
            return None;
        }
        let point = piece.nearest(foot + tick.up * tick.skin()).unwrap_or(foot);
        let offset = tick.flatten(point - foot);
        let (distance, outward) = (offset.length(), offset.normalize_or_zero());
        if distance > tick.foot_radius() {
            return None;
        }
        let (contact, normal) = match flat_normal {
            Some(normal) => (point, normal),
            None => {
                // Just inside the edge, a ray finds the top face.
                let origin = tick.flatten(point) + outward * tick.skin() + tick.up * (highest + tick.skin());
                let hit = piece.cast(origin, -tick.up, highest - lowest + tick.skin())?;
                (origin - tick.up * hit.distance, hit.normal)
            }
        };
        let height = contact.dot(tick.up);
        let footing =
            Footing { collider: source.handle, body: source.collider.parent(), height, normal: tick.up, contact };
        (tick.is_walkable(normal) && height <= highest).then(|| Edge {
            footing,
            outward,
            distance,
            gradient: tick.gradient(normal),
        })
    }

    /// An edge that already holds the walker always serves. A new one must be ahead, and have room beyond it.
    fn can_stand_on(&self, search: &Search, edge: &Edge) -> bool {
        let tick = self.tick;
        let rise = edge.footing.height - search.level;
        let approach = search.velocity.dot(edge.outward);
        let follows_slope = rise <= tick.tolerance() + edge.gradient.dot(search.velocity).max(0.0) * tick.dt;
        if search.on_ground && follows_slope {
            return true;
        }
        let is_higher = rise > tick.tolerance();
        let ahead = if search.on_ground { approach * tick.dt > 0.05 * search.stride } else { approach >= 0.0 };
        if is_higher && !ahead && edge.distance > tick.skin() {
            return false;
        }
        // Ground that goes on rising faster than the slope limit is a cliff with ledges, not a stair.
        let slope =
            (edge.outward + tick.up * tick.slope_tan.min(2.0)) * tick.radius * if is_higher { 1.0 } else { 0.5 };
        let origin = edge.footing.contact + tick.up * (0.25 * tick.step + tick.skin());
        slope == Vector::ZERO || !self.blocks(origin, slope.normalize(), slope.length())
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
