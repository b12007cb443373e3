//! Following a straight line over the mesh.

use rapier3d::glamx::{Vec2, Vec3Swizzles};
use rapier3d::prelude::{Real, Vector};

use crate::nav::mesh::{Graph, GroundKind, Place, Portal};

/// A line may pass this many cells outside the mesh.
/// Paths touch its corners, so with none they would all be out of sight.
const GRAZE: Real = 0.3;

/// Where a straight walk leaves the mesh, and the unit vector out of that.
pub(in crate::nav) struct Stop {
    pub point: Vector,
    pub outward: Vec2,
}

impl Graph {
    /// Walks from `start` straight towards `to`, as seen from above, over at most so many polygons and only from one ground
    /// to another that it `may_enter`. Returns where it got to: `Ok` if that is over or under `to`.
    pub fn walk_straight(
        &self,
        (mut id, from): Place,
        to: Vector,
        most_polygons: usize,
        mut may_enter: impl FnMut(GroundKind, GroundKind) -> bool,
    ) -> Result<Vector, Stop> {
        let graze = GRAZE * self.grid.cell_size();
        let way = (to - from).xz().normalize_or_zero();
        // How well inside the portal the line passes.
        let margin =
            |portal: &Portal| way.perp_dot((portal.left - from).xz()).min(-way.perp_dot((portal.right - from).xz()));
        let leads_on = |portal: &&Portal| {
            let across = (portal.left - portal.right).xz();
            portal.link.is_none() && across.perp_dot(way) < 0.0 && across.perp_dot((to - portal.right).xz()) < 0.0
        };
        for _ in 0..most_polygons {
            let (polygon, node) = self.polygon(id);
            let nearest = polygon.nearest_in_plan(to.xz());
            if nearest.distance(to.xz()) <= graze {
                return Ok(polygon.surface_at(nearest));
            }
            let exit = node.portals.iter().filter(leads_on).max_by(|a, b| margin(a).total_cmp(&margin(b)));
            match exit.filter(|exit| margin(exit) >= -graze && may_enter(node.ground, exit.beyond)) {
                Some(exit) => id = exit.to,
                None => break,
            }
        }
        let (polygon, _) = self.polygon(id);
        let distance_to = |[start, end]: [Vector; 2]| {
            let (along, closing) = ((end - start).xz(), -(end - start).xz().perp_dot(way));
            (closing > 0.0).then(|| (along.perp_dot((from - start).xz()) / closing, -along.perp()))
        };
        let first = polygon.edges().filter_map(distance_to).min_by(|a, b| a.0.total_cmp(&b.0));
        let (distance, outward) = first.unwrap_or((0.0, way));
        let place = from.xz() + way * distance.min((to - from).xz().length()).max(0.0);
        Err(Stop { point: polygon.surface_at(polygon.nearest_in_plan(place)), outward: outward.normalize_or(way) })
    }
}
