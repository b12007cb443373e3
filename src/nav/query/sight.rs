//! Following a straight line over the mesh.

use std::hint::select_unpredictable;

use rapier3d::glamx::{Vec2, Vec3Swizzles};
use rapier3d::prelude::{Real, Vector};

use crate::math::lesser;
use crate::nav::mesh::{Graph, GroundKind, Place, Polygon, Portal};

/// A line may pass this many cells outside the mesh.
/// Paths touch its corners, so with none they would all be out of sight.
const GRAZE: Real = 0.3;

/// The polygon in which a straight walk ends. Places are as seen from above.
pub(in crate::nav) struct WalkEnd<'a> {
    polygon: &'a Polygon,
    from: Vec2,
    to: Vec2,
    pub has_arrived: bool,
}

impl WalkEnd<'_> {
    pub fn point(&self) -> Vector {
        self.polygon.surface_at(self.stop().map_or(self.to, |(place, _)| place))
    }

    /// Where it leaves the mesh, and the unit vector out of that, unless it has arrived.
    #[inline]
    pub fn stop(&self) -> Option<(Vec2, Vec2)> {
        let Self { polygon, from, to, .. } = *Some(self).filter(|end| !end.has_arrived)?;
        let way = (to - from).normalize_or_zero();
        let distance_to = |[start, end]: [Vector; 2]| {
            let (along, closing) = ((end - start).xz(), -(end - start).xz().perp_dot(way));
            (closing > 0.0).then(|| (along.perp_dot(from - start.xz()) / closing, -along.perp()))
        };
        let first =
            polygon.edges().filter_map(distance_to).reduce(|first, next| if next.0 < first.0 { next } else { first });
        let (distance, outward) = first.unwrap_or((0.0, way));
        Some((
            polygon.nearest_in_plan(from + way * distance.min(from.distance(to)).max(0.0)),
            outward.normalize_or(way),
        ))
    }
}

impl Graph {
    /// Walks from `start` straight towards `to`, as seen from above, over at most so many polygons and only from one ground
    /// to another that it `may_enter`.
    #[inline]
    pub fn walk_straight(
        &self,
        (mut id, from): Place,
        to: Vector,
        most_polygons: usize,
        mut may_enter: impl FnMut(GroundKind, GroundKind) -> bool,
    ) -> WalkEnd<'_> {
        let (graze, from, to) = (GRAZE * self.grid.cell_size(), from.xz(), to.xz());
        let way = (to - from).normalize_or_zero();
        for _ in 0..most_polygons {
            let (polygon, node) = self.polygon(id);
            // The portal that the line passes most well inside.
            let (mut exit, mut best_margin) = (None::<&Portal>, -graze);
            for portal in &node.portals {
                let (right, left) = (portal.right.xz(), portal.left.xz());
                let margin = lesser(way.perp_dot(left - from), -way.perp_dot(right - from));
                let (across, beyond) = (left - right, (right - left).perp_dot(to - right));
                let is_best =
                    (margin >= best_margin) & (beyond > 0.0) & (across.perp_dot(way) < 0.0) & portal.link.is_none();
                (exit, best_margin) = select_unpredictable(is_best, (Some(portal), margin), (exit, best_margin));
            }
            let is_end_near = exit.is_none_or(|exit| {
                let across = (exit.right - exit.left).xz();
                across.perp_dot(to - exit.right.xz()).abs() <= graze * across.length()
            });
            let nearest = is_end_near.then(|| polygon.nearest_in_plan(to));
            if let Some(place) = nearest.filter(|nearest| nearest.distance_squared(to) <= graze * graze) {
                return WalkEnd { polygon, from, to: place, has_arrived: true };
            }
            match exit.filter(|exit| may_enter(node.ground, exit.beyond)) {
                Some(exit) => id = exit.to,
                None => break,
            }
        }
        WalkEnd { polygon: self.polygon(id).0, from, to, has_arrived: false }
    }
}
