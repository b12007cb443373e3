//! Whether a walker can go straight from one place on the mesh to another.

use rapier3d::glamx::Vec3Swizzles;
use rapier3d::prelude::{Real, Vector};

use crate::nav::mesh::{Graph, Portal};

/// A line may pass this many cells outside the mesh.
/// Paths touch its corners, so with none they would all be out of sight.
const GRAZE: Real = 0.3;
/// No line is followed across more polygons than this.
const MOST_POLYGONS: usize = 48;

impl Graph {
    /// The highest cost on the straight way from `from`, which is on `node`, to `to`.
    /// It is `None` if there is no such way.
    pub fn cost_in_sight(&self, mut node: u32, from: Vector, to: Vector) -> Option<Real> {
        let graze = GRAZE * self.grid.cell_size();
        let way = (to - from).xz().normalize_or_zero();
        let mut highest: Real = 1.0;
        for _ in 0..MOST_POLYGONS {
            let here = self.nodes.get(node as usize)?;
            highest = highest.max(here.polygon.cost);
            let nearest = here.polygon.nearest_in_plan(to.xz());
            if nearest.distance(to.xz()) <= graze && self.is_standing_on(to, here.polygon.surface_at(nearest)) {
                return Some(highest);
            }
            // How well inside the portal the line passes.
            let margin = |portal: &Portal| {
                way.perp_dot((portal.left - from).xz()).min(-way.perp_dot((portal.right - from).xz()))
            };
            let leads_on = |portal: &&Portal| {
                let across = (portal.left - portal.right).xz();
                portal.link.is_none() && across.perp_dot(way) < 0.0 && across.perp_dot((to - portal.right).xz()) < 0.0
            };
            let exit = here.portals.iter().filter(leads_on).max_by(|a, b| margin(a).total_cmp(&margin(b)));
            node = exit.filter(|exit| margin(exit) >= -graze)?.to;
        }
        None
    }
}
