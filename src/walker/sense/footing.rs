//! Where the feet can rest at the end of a tick.

use arrayvec::ArrayVec;
use rapier3d::prelude::*;

use super::loads::{has_loads, loads_meet_roof};
use super::query::{Footing, GroundQuery};
use super::stance::Stance;
use super::surroundings::{Source, Surroundings};
use crate::geometry::piece::Piece;
use crate::walker::config::tolerances::GENTLE_SPEED;

/// How often the capsule is lowered onto a piece. A face takes one go, and an edge a few.
const LOWERINGS: usize = 4;
/// The capsule slips past a contact whose normal leans up by less than this share of the steepest ground's.
const LEAST_BEARING: Real = 0.6;
/// An edge that is nearer to the centre than this share of the foot's radius is well into the foot.
const SHOVED_IN: Real = 0.5;

/// A limit that the ground sets: the walker may go against the level `normal` no faster than `allowance`.
#[derive(Clone, Copy)]
pub struct Barrier {
    pub normal: Vector,
    pub allowance: Real,
    /// The ground that it may not go onto, and the point on that, relative to the feet.
    pub collider: ColliderHandle,
    pub point: Vector,
}

impl Barrier {
    fn at(footing: &Footing, normal: Vector, allowance: Real) -> Self {
        Self { normal, allowance, collider: footing.collider, point: footing.contact }
    }
}

/// The answer to a [`GroundQuery`].
#[derive(Default)]
pub struct GroundAnswer {
    pub footing: Option<Footing>,
    /// Ground under the centre that is too steep to stand on.
    pub steep: Option<Footing>,
    /// What keeps a grounded walker from going that far.
    pub barrier: Option<Barrier>,
}

/// The answer to `query` for a walker that has just been put where it is.
pub fn footing_on_arrival(stance: &Stance, query: &GroundQuery) -> Option<Footing> {
    Surroundings::within(stance, &query.region(stance)).find_footing(query).footing
}

impl Surroundings<'_> {
    pub fn find_footing(&self, query: &GroundQuery) -> GroundAnswer {
        let stance = self.stance;
        let centre = self.under_centre(query);
        let walkable = centre.filter(|centre| stance.is_walkable(centre.normal));
        let steep = centre.filter(|_| walkable.is_none());
        let mut barrier = steep.and_then(|face| self.barrier_of(query, &face));

        let mut edges = ArrayVec::new();
        self.find_edges(query, walkable.as_ref(), &mut edges);
        let on_edge = edges.iter().find(|edge| {
            // A shove by the solver meets no barrier, so feet that are well into a step with no headroom come back out.
            let is_shoved_in = query.on_ground && edge.distance < SHOVED_IN * stance.foot_radius();
            let can_stand = self.can_stand_on(query, edge);
            if !can_stand && !is_shoved_in {
                return false;
            }
            let fits = self.has_headroom(query, &edge.footing, edge.outward);
            if !fits {
                let overshoot = (stance.foot_radius() - edge.distance) * stance.inv_dt;
                let out_speed = if is_shoved_in { GENTLE_SPEED * stance.unit } else { 0.0 };
                let allowance = (query.velocity.dot(edge.outward) - overshoot).max(-out_speed);
                barrier = Some(Barrier::at(&edge.footing, -edge.outward, allowance));
            }
            can_stand && fits
        });
        let on_edge = on_edge.map(|edge| edge.footing);
        let mut footing = on_edge.or(walkable.filter(|centre| query.reaches(stance, centre)));
        // The flank of something loose would be a treadmill, so the feet ignore it.
        let immovable_face = steep.filter(|face| !stance.mover(face.body).is_some_and(|body| stance.can_move(body)));
        if let Some(face) =
            immovable_face.filter(|face| footing.is_none_or(|footing| face.height > footing.height + stance.skin()))
        {
            // What is under a steep face cannot be stood on, but the face itself may be short enough to.
            let is_buried = footing.is_some_and(|footing| face.height > footing.height + stance.tolerance());
            // Feet that went down into it would be pushed out again in the next tick.
            let lowest = if query.on_ground { face.height.min(query.ground_height) } else { Real::MIN };
            let beside =
                footing.filter(|_| !is_buried).map(|footing| Footing { height: footing.height.max(lowest), ..footing });
            footing = self.on_short_face(query, &face, footing.is_some()).or(beside);
        }
        let resting = self.under_capsule(query, footing.is_some()).filter(|rest| query.reaches(stance, rest));
        footing = resting.filter(|rest| footing.is_none_or(|footing| rest.height > footing.height)).or(footing);

        // One that is in such ground already stands on it, and ducks.
        if query.on_ground
            && query.stride > stance.rounding()
            && on_edge.is_none()
            && let Some(roofed) = footing.filter(|footing| !self.has_headroom(query, footing, Vector::ZERO))
        {
            let dead_stop = Barrier::at(&roofed, -query.velocity.normalize_or_zero(), 0.0);
            return GroundAnswer { footing: None, steep, barrier: barrier.or(Some(dead_stop)) };
        }
        GroundAnswer { footing, steep, barrier }
    }

    /// A walker takes a steep face as it would a step, if it rises or falls by no more than one.
    fn on_short_face(&self, query: &GroundQuery, face: &Footing, has_ground_below: bool) -> Option<Footing> {
        let stance = self.stance;
        if !query.on_ground || query.is_placing {
            return None;
        }
        let rise = face.height - query.ground_height;
        let footing = Footing { normal: stance.up, ..*face };
        let can_climb = || !self.is_tall(face.contact, face.normal, query.ground_height.min(face.height));
        let can_descend = || query.reaches(stance, &footing) && self.ends_below(face);
        let is_short = ((has_ground_below || rise >= -stance.height_rounding() - 0.1 * stance.rounding())
            && can_climb())
            || (rise <= 0.1 * stance.rounding() && !has_ground_below && can_descend());
        is_short.then_some(footing)
    }

    /// Whether there is walkable ground within a step of `face`, down its slope.
    fn ends_below(&self, face: &Footing) -> bool {
        let stance = self.stance;
        let uphill = stance.gradient(face.normal);
        let origin = face.contact - uphill * (stance.step / uphill.length_squared());
        self.first_below(origin, stance.step + stance.skin()).is_some_and(|footing| stance.is_walkable(footing.normal))
    }

    fn under_centre(&self, query: &GroundQuery) -> Option<Footing> {
        let (origin, length) = query.ray(self.stance);
        self.first_below(origin, length)
    }

    /// The first thing that could be ground, within `length` below `origin` or, should that be on a crack,
    /// just beside it.
    pub fn first_about(&self, origin: Vector, length: Real) -> Option<Footing> {
        let (ahead, left) = self.stance.up.any_orthonormal_pair();
        let aside = (0.6 * ahead + 0.8 * left) * self.stance.skin();
        self.first_below(origin, length).or_else(|| self.first_below(origin + aside, length))
    }

    fn first_below(&self, origin: Vector, length: Real) -> Option<Footing> {
        let stance = self.stance;
        // At a seam the flatter surface wins, or rounding would decide whether the foot of a wall is ground.
        let rank = |footing: &Footing| footing.height + 0.5 * stance.rounding() * footing.normal.dot(stance.up);
        let mut highest: Option<Footing> = None;
        self.each_hit(origin, -stance.up, length, |hit, source| {
            let footing = Footing::under(stance, origin, hit, source.handle, source.collider);
            if !hit.began_inside() && highest.is_none_or(|best| rank(&footing) > rank(&best)) {
                highest = Some(footing);
            }
        });
        highest
    }

    /// With a low step or a high slope limit, the capsule meets a walkable slope or its crest before the feet do.
    fn under_capsule(&self, query: &GroundQuery, has_ground_below: bool) -> Option<Footing> {
        let stance = self.stance;
        if !stance.capsule_meets_slopes() {
            return None;
        }
        let base = query.velocity * stance.dt;
        let clearance = stance.radius + stance.skin();
        let above = query.ground_height.max(0.0) + (query.stride * stance.slope_tan).min(stance.radius);
        let below = query.ground_height - query.drop.max(0.0);
        let mut highest: Option<Footing> = None;
        self.each_piece(&stance.column(base, clearance, below, above + stance.knee), |piece, source| {
            let resting = self.rest_capsule_on(piece, source, base, above).and_then(|resting| {
                if stance.is_walkable(resting.normal) {
                    return Some(resting);
                }
                // Pulled down onto something steep as it leaves that, it would be squeezed forward.
                let is_leaving = resting.normal.dot(query.velocity) > 0.0 && resting.height <= query.ground_height;
                (query.on_ground && has_ground_below && is_leaving).then_some(Footing { normal: stance.up, ..resting })
            });
            highest = resting.filter(|resting| highest.is_none_or(|best| resting.height > best.height)).or(highest);
        });
        highest
    }

    /// Lowers feet that are `height` above `base`, until the capsule rests on `piece`.
    fn rest_capsule_on(&self, piece: &Piece, source: &Source, base: Vector, mut height: Real) -> Option<Footing> {
        let stance = self.stance;
        let clearance = stance.radius + stance.skin() + source.skin + self.own_skin;
        let mut footing = None;
        for _ in 0..LOWERINGS {
            let knee = base + stance.up * (height + stance.knee);
            let contact = piece.nearest(knee).filter(|_| source.is_ground())?;
            let (normal, distance) = (knee - contact).normalize_and_length();
            if normal.dot(stance.up) < LEAST_BEARING * stance.slope_cos {
                return None;
            }
            let drop = (distance - clearance) / normal.dot(stance.up);
            height -= drop;
            footing =
                Some(Footing { collider: source.handle, body: source.collider.parent(), height, normal, contact });
            if drop.abs() < 0.1 * stance.rounding() {
                break;
            }
        }
        footing
    }

    /// Whether the walker would fit on `footing`, if it steps up to that or lands on it.
    fn has_headroom(&self, query: &GroundQuery, footing: &Footing, outward: Vector) -> bool {
        let stance = self.stance;
        let new_climb = stance.gradient(footing.normal).dot(query.velocity);
        let along_slope = new_climb.max(query.gradient.dot(query.velocity)).max(0.0) * stance.dt;
        if query.is_placing
            || (query.on_ground && footing.height - query.ground_height <= along_slope + stance.tolerance())
        {
            return true;
        }
        let rise = footing.height - stance.tolerance();
        if rise > 0.0 && has_loads(stance) && loads_meet_roof(stance, query.velocity * stance.dt, rise) {
            return false;
        }
        let origin = footing.contact + outward * stance.tolerance() + stance.up * stance.knee;
        !self.blocks(origin, stance.up, stance.height - stance.knee - stance.skin())
            && (footing.height <= 0.0
                || !self.has_roof_within(
                    query.velocity * stance.dt + stance.up * (footing.height + stance.neck()),
                    stance.tolerance(),
                ))
    }

    /// Whether something above it would cut into a head that is centred on `head`, by more than `slack`.
    pub fn has_roof_within(&self, head: Vector, slack: Real) -> bool {
        let stance = self.stance;
        let mut is_roofed = false;
        self.each_piece(&stance.column(head, stance.radius, 0.0, stance.radius), |piece, source| {
            let cuts_in = |point: Vector| {
                point.distance(head) - source.skin - self.own_skin < stance.radius - slack
                    && (point - head).dot(stance.up) > stance.tolerance()
            };
            is_roofed |= !source.is_dynamic && piece.nearest(head).is_some_and(cuts_in);
        });
        is_roofed
    }

    /// Keeps a grounded walker out of a steep face that is too tall to step over.
    fn barrier_of(&self, query: &GroundQuery, face: &Footing) -> Option<Barrier> {
        let stance = self.stance;
        let rise = face.height - query.ground_height;
        if !(query.on_ground && rise > stance.skin() && self.is_tall(face.contact, face.normal, query.ground_height)) {
            return None;
        }
        let uphill = stance.gradient(face.normal);
        let normal = -uphill.normalize_or_zero();
        // Feet that have been shoved into it come back out.
        let out_speed = if rise > stance.tolerance() { GENTLE_SPEED * stance.unit } else { 0.0 };
        let overshoot = rise / uphill.length() * stance.inv_dt;
        Some(Barrier::at(face, normal, (-query.velocity.dot(normal) - overshoot).max(-out_speed)))
    }
}
