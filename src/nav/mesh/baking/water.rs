//! Where a swimmer floats, and which beds are too deep to wade.

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;
use rerecast::{AreaType, CompactHeightfield};

use super::field::{WATER, change_cells};
use super::scenery::Role;
use super::triangles::{Face, TileInput};

/// A bed that is this share of a height deeper than a swimmer's feet cannot be waded.
const WADING_MARGIN: Real = 0.05;
/// No more volumes than this are followed up through.
const MOST_LAYERS: usize = 16;

impl TileInput<'_> {
    /// Whether `face`, of a volume of water, is a top with room to float under it.
    pub(super) fn is_over_deep_water(&self, face: &Face<'_>) -> bool {
        let centre = face.corners.iter().sum::<Vector>() / 3.0;
        let feet = centre.y - self.grid.floating_depth();
        let is_as_deep = |water: &Aabb| (water.mins.y..water.maxs.y).contains(&feet);
        centre.y > face.of.bounds.center().y
            && self.scenery.with_role(self.key, Role::Water).any(|it| is_as_deep(&it.bounds))
    }

    /// Leaves, under deep water, only the cells that a swimmer's feet are at.
    pub(super) fn sort_out_water(&self, field: &mut CompactHeightfield) {
        let grid = self.grid;
        let waters = self.scenery.with_role(self.key, Role::Water);
        let Some(all) = waters.map(|water| water.bounds).reduce(|all, bounds| all.merged(&bounds)) else { return };
        let floating = grid.floating_depth();
        // On a river that slopes, a cell is as high as its upstream side.
        let rounding = 2.0 * grid.cell_height() + 0.1 * grid.cell_size();
        change_cells(field, &all.loosened(grid.cell_size()), |area, floor| {
            // The box of a pond need not reach down to its bed.
            match self.surface_over(floor + Vector::Y * (0.5 * grid.height())).map(|surface| surface - floor.y) {
                Some(depth) if depth > floating + WADING_MARGIN * grid.height() => AreaType::NOT_WALKABLE,
                Some(depth) if depth > floating - rounding => WATER,
                Some(_) if area == WATER => AreaType::DEFAULT_WALKABLE,
                None if area == WATER => AreaType::NOT_WALKABLE,
                _ => area,
            }
        });
    }

    /// The height of the surface, if `point` is in water. Volumes that touch are one.
    fn surface_over(&self, point: Vector) -> Option<Real> {
        let waters = || self.scenery.with_role(self.key, Role::Water);
        let top_over = |height: &Real| {
            let inside = point.with_y(height + self.grid.cell_height());
            let mut depth = None;
            waters().for_each(|water| {
                water.each_piece(&Aabb::new(inside, inside), |piece| {
                    depth = depth
                        .or_else(|| piece.nearest(inside).is_none().then(|| piece.depth_along(inside, Vector::Y))?);
                });
            });
            Some(inside.y + depth?)
        };
        std::iter::successors(top_over(&point.y), top_over).take(MOST_LAYERS).last()
    }
}
