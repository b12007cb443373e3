//! Where the feet can rest at the end of a tick.

use arrayvec::ArrayVec;
use rapier3d::prelude::*;

use super::clip::EASING_SPEED;
use super::search::{Footing, Search};
use super::surroundings::{Source, Surroundings};
use crate::geometry::piece::Piece;
use crate::math::VelocityConstraint;

/// At a seam a flat surface wins over a steep one that is up to this much higher, in skins. Otherwise rounding would
/// decide whether the foot of a wall is ground.
const SEAM_BIAS: Real = 0.1;

/// Heights that differ by less than this, in skins, are the same.
const LEVEL: Real = 0.02;
/// How often the capsule is lowered onto a piece. A face takes one go, and an edge a few.
const LOWERINGS: usize = 4;
/// The capsule slips past a contact whose normal leans up by less than this share of the steepest ground's.
const LEAST_BEARING: Real = 0.6;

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

        let mut edges = ArrayVec::new();
        self.find_edges(search, walkable.as_ref(), &mut edges);
        let on_edge = edges.iter().find(|edge| {
            if !self.can_stand_on(search, edge) {
                return false;
            }
            let fits = self.has_headroom(search, &edge.footing, edge.outward);
            if !fits {
                let overshoot = (tick.foot_radius() - edge.distance) * tick.inv_dt;
                let allowance = (search.velocity.dot(edge.outward) - overshoot).max(0.0);
                barrier = Some(VelocityConstraint { normal: -edge.outward, allowance });
            }
            fits
        });
        let on_edge = on_edge.map(|edge| edge.footing);
        let mut footing = on_edge.or(walkable.filter(|centre| search.reaches(tick, centre)));
        // The flank of something loose would be a treadmill, so the feet ignore it.
        let firm_face = steep.filter(|face| !tick.mover(face.body).is_some_and(|body| tick.can_move(body)));
        if let Some(face) =
            firm_face.filter(|face| footing.is_none_or(|footing| face.height > footing.height + tick.skin()))
        {
            // What is under a steep face cannot be stood on, but the face itself may be short enough to.
            let is_buried = footing.is_some_and(|footing| face.height > footing.height + tick.tolerance());
            // Feet that went down into it would be pushed out again in the next tick.
            let lowest = if search.on_ground { face.height.min(search.ground_height) } else { Real::MIN };
            let beside =
                footing.filter(|_| !is_buried).map(|footing| Footing { height: footing.height.max(lowest), ..footing });
            footing = self.on_short_face(search, &face, footing.is_some()).or(beside);
        }
        let resting = self.under_capsule(search, footing.is_some()).filter(|rest| search.reaches(tick, rest));
        footing = resting.filter(|rest| footing.is_none_or(|footing| rest.height > footing.height)).or(footing);

        if search.on_ground
            && on_edge.is_none()
            && footing.is_some_and(|footing| !self.has_headroom(search, &footing, Vector::ZERO))
        {
            let dead_stop = VelocityConstraint { normal: -search.velocity.normalize_or_zero(), allowance: 0.0 };
            return Found { footing: None, steep, barrier: barrier.or(Some(dead_stop)) };
        }
        Found { footing, steep, barrier }
    }

    /// A walker takes a steep face as it would a step, if it rises or falls by no more than one.
    fn on_short_face(&self, search: &Search, face: &Footing, has_ground_below: bool) -> Option<Footing> {
        let tick = self.tick;
        if !search.on_ground || search.is_placing {
            return None;
        }
        let rise = face.height - search.ground_height;
        let footing = Footing { normal: tick.up, ..*face };
        let can_climb = || !self.is_tall(face.contact, face.normal, search.ground_height.min(face.height));
        let can_descend = || search.reaches(tick, &footing) && self.ends_below(face);
        let is_short = ((has_ground_below || rise >= -tick.height_rounding() - LEVEL * tick.skin()) && can_climb())
            || (rise <= LEVEL * tick.skin() && !has_ground_below && can_descend());
        is_short.then_some(footing)
    }

    /// Whether there is walkable ground within a step of `face`, down its slope.
    fn ends_below(&self, face: &Footing) -> bool {
        let tick = self.tick;
        let uphill = tick.gradient(face.normal);
        let origin = face.contact - uphill * (tick.step / uphill.length_squared());
        self.first_below(origin, tick.step + tick.skin()).is_some_and(|footing| tick.is_walkable(footing.normal))
    }

    fn under_centre(&self, search: &Search) -> Option<Footing> {
        let (origin, length) = search.ray(self.tick);
        self.first_below(origin, length)
    }

    /// The first thing that could be ground, within `length` below `origin` or, should that be on a crack,
    /// just beside it.
    pub fn first_about(&self, origin: Vector, length: Real) -> Option<Footing> {
        let (ahead, left) = self.tick.up.any_orthonormal_pair();
        let aside = (0.6 * ahead + 0.8 * left) * self.tick.skin();
        self.first_below(origin, length).or_else(|| self.first_below(origin + aside, length))
    }

    fn first_below(&self, origin: Vector, length: Real) -> Option<Footing> {
        let tick = self.tick;
        let rank = |footing: &Footing| footing.height + SEAM_BIAS * tick.skin() * footing.normal.dot(tick.up);
        let mut highest: Option<Footing> = None;
        self.each_hit(origin, -tick.up, length, |hit, source| {
            let footing = Footing::under(tick, origin, hit, source.handle, source.collider);
            if !hit.began_inside() && highest.is_none_or(|best| rank(&footing) > rank(&best)) {
                highest = Some(footing);
            }
        });
        highest
    }

    /// With a low step or a high slope limit, the capsule meets a walkable slope or its crest before the feet do.
    fn under_capsule(&self, search: &Search, has_ground_below: bool) -> Option<Footing> {
        let tick = self.tick;
        if !tick.capsule_meets_slopes() {
            return None;
        }
        let base = search.velocity * tick.dt;
        let clearance = tick.radius + tick.skin();
        let above = search.ground_height.max(0.0) + (search.stride * tick.slope_tan).min(tick.radius);
        let below = search.ground_height - search.drop.max(0.0);
        let mut highest: Option<Footing> = None;
        self.each_piece(&tick.column(base, clearance, below, above + tick.knee), |piece, source| {
            let resting = self.rest_capsule_on(piece, source, base, above).and_then(|resting| {
                if tick.is_walkable(resting.normal) {
                    return Some(resting);
                }
                // Pulled down onto something steep as it leaves that, it would be squeezed forward.
                let is_leaving = resting.normal.dot(search.velocity) > 0.0 && resting.height <= search.ground_height;
                (search.on_ground && has_ground_below && is_leaving).then_some(Footing { normal: tick.up, ..resting })
            });
            highest = resting.filter(|resting| highest.is_none_or(|best| resting.height > best.height)).or(highest);
        });
        highest
    }

    /// Lowers feet that are `height` above `base`, until the capsule rests on `piece`.
    fn rest_capsule_on(&self, piece: &Piece, source: &Source, base: Vector, mut height: Real) -> Option<Footing> {
        let tick = self.tick;
        let clearance = tick.radius + tick.skin() + source.skin + self.own_skin;
        let mut footing = None;
        for _ in 0..LOWERINGS {
            let knee = base + tick.up * (height + tick.knee);
            let contact = piece.nearest(knee).filter(|_| source.is_ground())?;
            let (normal, distance) = (knee - contact).normalize_and_length();
            if normal.dot(tick.up) < LEAST_BEARING * tick.slope_cos {
                return None;
            }
            let drop = (distance - clearance) / normal.dot(tick.up);
            height -= drop;
            footing =
                Some(Footing { collider: source.handle, body: source.collider.parent(), height, normal, contact });
            if drop.abs() < LEVEL * tick.skin() {
                break;
            }
        }
        footing
    }

    /// Whether the walker would fit on `footing`, if it steps up to that or lands on it.
    fn has_headroom(&self, search: &Search, footing: &Footing, outward: Vector) -> bool {
        let tick = self.tick;
        let new_climb = tick.gradient(footing.normal).dot(search.velocity);
        let along_slope = new_climb.max(search.gradient.dot(search.velocity)).max(0.0) * tick.dt;
        if search.is_placing
            || (search.on_ground && footing.height - search.ground_height <= along_slope + tick.tolerance())
        {
            return true;
        }
        let origin = footing.contact + outward * tick.tolerance() + tick.up * tick.knee;
        !self.blocks(origin, tick.up, tick.height - tick.knee - tick.skin())
            && (footing.height <= 0.0
                || !self.has_roof_within(search.velocity * tick.dt + tick.up * (footing.height + tick.neck())))
    }

    /// Whether something above it would cut into a head that is centred on `head`.
    fn has_roof_within(&self, head: Vector) -> bool {
        let tick = self.tick;
        let mut is_roofed = false;
        self.each_piece(&tick.column(head, tick.radius, 0.0, tick.radius), |piece, source| {
            let cuts_in = |point: Vector| {
                point.distance(head) - source.skin - self.own_skin < tick.radius - tick.tolerance()
                    && (point - head).dot(tick.up) > tick.tolerance()
            };
            is_roofed |= !source.is_dynamic && piece.nearest(head).is_some_and(cuts_in);
        });
        is_roofed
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
        // Feet that have been shoved into it come back out.
        let out_speed = if rise > tick.tolerance() { EASING_SPEED * tick.unit } else { 0.0 };
        let overshoot = rise / uphill.length() * tick.inv_dt;
        Some(VelocityConstraint { normal, allowance: (-search.velocity.dot(normal) - overshoot).max(-out_speed) })
    }
}
