//! Steps and ledges that hold the feet although the centre is not over them.

use arrayvec::ArrayVec;
use rapier3d::prelude::*;

use super::footing::Footing;
use super::piece::Piece;
use super::search::Search;
use super::surroundings::{Source, Surroundings};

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
    /// Edges that are higher than the ground under the centre can explain.
    pub(super) fn edges(&self, search: &Search, centre: Option<&Footing>) -> ArrayVec<Edge, 8> {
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
    pub(super) fn can_stand_on(&self, search: &Search, edge: &Edge) -> bool {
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
}
