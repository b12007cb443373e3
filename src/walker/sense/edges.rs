//! Steps and ledges that hold the feet although the centre is not over them.

use arrayvec::ArrayVec;
use rapier3d::prelude::*;

use super::query::{Footing, GroundQuery, STEEPEST_GRADIENT};
use super::surroundings::{Source, Surroundings};
use crate::geometry::facet::Facet;
use crate::geometry::piece::Piece;

const MOST_EDGES: usize = 8;
/// The share of its stride that must be towards a step for the walker to take it. With less, it would hop onto kerbs
/// that it runs along.
const LEAST_APPROACH: Real = 0.05;
/// How far above an edge the check for room on it starts, in steps. Lower, and a rough tread would fail it.
const ROOM_CHECK_HEIGHT: Real = 0.25;
/// How deep an edge that it comes down onto must be, in radii. One that it climbs must be a whole radius deep.
const LEAST_LEDGE_DEPTH: Real = 0.5;
/// How often the search for the start of a solid's top is halved. With fewer, the feet would wander as it varies.
const BISECTIONS: usize = 8;

/// The nearest point of a surface that is within the foot, but not under its centre.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub footing: Footing,
    /// The level unit vector from the centre towards it, and how far it is.
    pub outward: Vector,
    pub distance: Real,
    /// The slope of the surface that it bounds.
    gradient: Vector,
}

impl Surroundings<'_> {
    /// Finds the `edges` that are higher than the ground under the centre can explain, highest first.
    pub(super) fn find_edges(
        &self,
        query: &GroundQuery,
        centre: Option<&Footing>,
        edges: &mut ArrayVec<Edge, MOST_EDGES>,
    ) {
        let stance = self.stance;
        let base = query.velocity * stance.dt;
        let under_centre = centre.map_or(Real::MIN, |centre| centre.height);
        let highest = under_centre.max(query.ground_height) + stance.step + stance.rounding();
        let lowest = under_centre.max(query.ground_height - query.drop.max(0.0) - stance.radius);
        self.each_piece(&stance.column(base, stance.foot_radius(), lowest, highest), |piece, source| {
            if matches!(piece, Piece::Triangle(facet) if !self.may_be_step(facet, base, under_centre - source.skin)) {
                return;
            }
            let Some(edge) = self.edge_of(piece, source, base + stance.up * query.ground_height, highest, lowest)
            else {
                return;
            };
            let is_step = centre.is_none_or(|centre| {
                let is_over =
                    |slope: Real| edge.footing.height - centre.height > edge.distance * slope + stance.tolerance();
                is_over(stance.gradient(centre.normal).length().max(edge.gradient.length()))
                    && (is_over(stance.slope_tan)
                        || is_over(self.steepest_between(centre.contact, edge.footing.contact)))
            });
            if !(is_step && query.reaches(stance, &edge.footing)) {
                return;
            }
            // Of two that are level the nearer wins, or the order of the search would decide which surface is underfoot.
            let rank = |edge: &Edge| edge.footing.height - stance.rounding() * edge.distance / stance.radius;
            let place = edges.partition_point(|known| rank(known) >= rank(&edge));
            if place < MOST_EDGES {
                edges.truncate(MOST_EDGES - 1);
                edges.insert(place, edge);
            }
        });
    }

    /// The rise over run of the steepest walkable triangle between two points, which may lead smoothly from one to the other.
    fn steepest_between(&self, start: Vector, end: Vector) -> Real {
        let stance = self.stance;
        let (middle, reach) = (start.midpoint(end), 0.5 * start.distance(end));
        let mut steepest: Real = 0.0;
        self.each_piece(&stance.column(middle, reach, -reach, reach), |piece, source| {
            if let Some(normal) =
                piece.triangle_normal(stance.up).filter(|it| source.is_ground() && stance.is_walkable(*it))
                && piece.nearest(middle).is_some_and(|point| point.distance(middle) < reach)
            {
                steepest = steepest.max(stance.gradient(normal).length());
            }
        });
        steepest
    }

    /// Whether `facet` is walkable, and its plane passes over the ground that is at `height` above `base`.
    #[inline]
    fn may_be_step(&self, facet: &Facet, base: Vector, height: Real) -> bool {
        let stance = self.stance;
        facet.lean(stance.up).abs() >= stance.slope_cos
            && facet.height_over(base, stance.up) > height + stance.tolerance()
    }

    fn edge_of(&self, piece: &Piece, source: &Source, foot: Vector, highest: Real, lowest: Real) -> Option<Edge> {
        let stance = self.stance;
        let flat_normal = piece.triangle_normal(stance.up);
        if !source.is_ground() {
            return None;
        }
        let point = piece.nearest(foot + stance.up * stance.skin()).unwrap_or(foot);
        let offset = stance.flatten(point - foot);
        let distance = offset.length();
        if distance > stance.foot_radius() {
            return None;
        }
        let outward = offset.normalize_or_zero();
        let (contact, normal) = match flat_normal {
            Some(normal) => (point, normal),
            None => self.nearest_top_of(piece, foot, point, highest + stance.skin(), lowest - source.skin)?,
        };
        let (outward, distance) = match stance.flatten(contact - foot).normalize_and_length() {
            (way, further) if further > distance + 2.0 * stance.skin() => (way, further),
            _ => (outward, distance),
        };
        let height = contact.dot(stance.up) + source.skin;
        if !stance.is_walkable(normal) || height > highest {
            return None;
        }
        let footing =
            Footing { collider: source.handle, body: source.collider.parent(), height, normal: stance.up, contact };
        Some(Edge { footing, outward, distance, gradient: stance.gradient(normal) })
    }

    /// The point and normal where a solid's walkable top begins, within the foot and between two heights.
    fn nearest_top_of(
        &self,
        solid: &Piece,
        foot: Vector,
        nearest: Vector,
        high: Real,
        low: Real,
    ) -> Option<(Vector, Vector)> {
        let stance = self.stance;
        let top_at = |place: Vector| {
            let origin = stance.flatten(place) + stance.up * high;
            let hit = solid.cast(origin, -stance.up, high - low)?;
            Some((origin - stance.up * hit.distance, hit.normal))
        };
        // Just inside the edge, a ray finds the top face.
        let mut steep = nearest + stance.flatten(nearest - foot).normalize_or_zero() * stance.skin();
        let (point, normal) = top_at(steep)?;
        if stance.is_walkable(normal) || normal == Vector::ZERO {
            return Some((point, normal));
        }

        // That is a flank. The top may begin further up it.
        let uphill = stance.gradient(normal).normalize_or_zero();
        let offset = stance.flatten(steep - foot);
        let to_rim =
            (stance.foot_radius().powi(2) - offset.reject_from_normalized(uphill).length_squared()).max(0.0).sqrt();
        let walkable_at = |place: Vector| top_at(place).filter(|(_, normal)| stance.is_walkable(*normal));
        let reach = uphill * (to_rim - offset.dot(uphill)).max(0.0);
        let mut top = walkable_at(steep + reach).or_else(|| walkable_at(steep + reach / 2.0))?;
        for _ in 0..BISECTIONS {
            let middle = steep.midpoint(top.0);
            match walkable_at(middle) {
                Some(nearer) => top = nearer,
                None => steep = middle,
            }
        }
        Some(top)
    }

    /// An edge that already holds the walker always serves. A new one must be ahead, and have room beyond it.
    pub(super) fn can_stand_on(&self, query: &GroundQuery, edge: &Edge) -> bool {
        let stance = self.stance;
        let rise = edge.footing.height - query.ground_height;
        let follows_slope = rise <= stance.tolerance() + edge.gradient.dot(query.velocity).max(0.0) * stance.dt;
        if query.on_ground && follows_slope {
            return true;
        }
        let is_higher = rise > stance.tolerance();
        let approach = query.velocity.dot(edge.outward) * stance.dt;
        let is_ahead = if query.on_ground { approach > LEAST_APPROACH * query.stride } else { approach >= 0.0 };
        // One that is barely within the foot would be lost again in the next tick.
        let is_grazed = query.on_ground && edge.distance > stance.foot_radius() - stance.tolerance();
        if is_higher && (is_grazed || (!is_ahead && edge.distance > stance.skin())) {
            return false;
        }
        // Ground that goes on rising faster than the slope limit is a cliff with ledges, not a stair.
        let depth = stance.radius * if is_higher { 1.0 } else { LEAST_LEDGE_DEPTH };
        let slope = (edge.outward + stance.up * stance.slope_tan.min(STEEPEST_GRADIENT)) * depth;
        let origin = edge.footing.contact + stance.up * (ROOM_CHECK_HEIGHT * stance.step + stance.skin());
        slope == Vector::ZERO || !self.blocks(origin, slope.normalize(), slope.length())
    }
}
