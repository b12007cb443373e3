//! The cells of one tile that the walker's centre can be over, found with rerecast.

use std::error::Error;
use std::ops::Range;

use rapier3d::glamx::{Vec3A, Vec3Swizzles};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;
use rerecast::{Aabb3d, AreaType, CompactHeightfield, HeightfieldBuilder};

use super::margins::{floor_of, keep_clear_of_edges};
use super::scenery::{FixedShape, Role, Scenery};
use super::triangles::Face;
use crate::math::sin_cos;
use crate::nav::mesh::grid::{Grid, TileKey};

/// Where a swimmer's feet are. It is less than plain ground's id, so that ground wins where the two meet.
pub(super) const WATER: AreaType = AreaType(254);
/// Rounding must not make a slope at the limit too steep.
const SLOPE_ROUNDING: Real = 1.0e-4;
/// A bed that is this share of a height deeper than a swimmer's feet cannot be waded.
const WADING_MARGIN: Real = 0.05;

pub(super) struct TileInput<'a> {
    pub grid: &'a Grid,
    pub scenery: &'a Scenery,
    pub key: TileKey,
    pub faces: &'a [Face<'a>],
}

impl TileInput<'_> {
    /// The cells whose floors are at `heights`, unless there are none.
    pub fn walkable_cells(&self, heights: Range<Real>) -> Result<Option<CompactHeightfield>, Box<dyn Error>> {
        let grid = self.grid;
        // Neighbours must round heights alike, and ground on a round number must not be on the boundary.
        let (cell_height, margin) = (grid.cell_height(), 2.0 * grid.height());
        let low = (((heights.start - margin) / cell_height).floor() - 0.9) * cell_height;
        let region = grid.padded_tile(self.key, low, heights.end + margin);

        // Rerecast works from the tile's own corner, where there are digits to spare.
        let aabb = Aabb3d { min: Vector::ZERO, max: region.extents() };
        let mut field = HeightfieldBuilder { aabb, cell_size: grid.cell_size(), cell_height }.build()?;
        let climb = (grid.climb() / cell_height).round() as u16;
        let headroom = (grid.height() / cell_height).ceil() as u16 - 1;
        let (_, slope_cos) = sin_cos(grid.walker.ground.slope_limit);
        for Face { corners: [a, b, c], of } in self.faces {
            let is_walkable = (b - a).cross(c - a).normalize_or_zero().y.abs() >= slope_cos - SLOPE_ROUNDING;
            let mut draw = |rise: Real, area: AreaType| {
                let corners = [a, b, c].map(|corner| Vec3A::from(corner + Vector::Y * rise - region.mins));
                field.rasterize_triangle(corners, area, climb)
            };
            let area = if is_walkable { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
            match of.role {
                Role::Solid if of.skin > 0.0 => draw(of.skin, area).and_then(|()| draw(-of.skin, area))?,
                Role::Solid => draw(0.0, area)?,
                Role::Water if self.is_deep(of) && a.y.min(b.y).min(c.y) >= of.bounds.maxs.y - grid.step() => {
                    draw(-grid.floating_depth(), WATER)?
                }
                Role::Water | Role::Ladder => {}
            }
        }
        field.filter_low_hanging_walkable_obstacles(climb);
        field.filter_walkable_low_height_spans(headroom);
        let mut field = field.into_compact(headroom, climb)?;
        field.aabb = Aabb3d { min: region.mins, max: region.mins + field.aabb.max };

        self.sort_out_water(&mut field);
        self.scenery.with_role(self.key, Role::Solid).for_each(|fixed| self.clear_inside(&mut field, fixed));
        let skin = self.scenery.shapes_in(self.key).map(|fixed| fixed.skin).fold(0.0, Real::max);
        keep_clear_of_edges(&mut field, skin, |feet| self.scenery.has_full_width(grid, self.key, feet));
        change_cells(
            &mut field,
            &region,
            |area, floor| if heights.contains(&floor.y) { area } else { AreaType::NOT_WALKABLE },
        );
        Ok(field.areas.iter().any(AreaType::is_walkable).then_some(field))
    }

    fn is_deep(&self, water: &FixedShape) -> bool {
        water.bounds.extents().y > self.grid.floating_depth()
    }

    /// Leaves, under deep water, only the cells that a swimmer's feet are at.
    fn sort_out_water(&self, field: &mut CompactHeightfield) {
        let grid = self.grid;
        let waters = || self.scenery.with_role(self.key, Role::Water);
        let all = waters().fold(Aabb::new_invalid(), |all, water| all.merged(&water.bounds));
        if all.mins.y > all.maxs.y {
            return;
        }
        let (floating, rounding) = (grid.floating_depth(), 2.0 * grid.cell_height());
        change_cells(field, &all.loosened(grid.cell_size()), |area, floor| {
            // The box of a pond need not reach down to its bed.
            let is_over = |water: &&FixedShape| {
                let top = floor.with_y(water.bounds.maxs.y - rounding);
                water.bounds.mins.y < floor.y + 0.5 * grid.height() && water.shape.contains_point(&water.pose, top)
            };
            match waters().filter(is_over).map(|water| water.bounds.maxs.y - floor.y).reduce(Real::max) {
                Some(depth) if depth > floating + WADING_MARGIN * grid.height() => AreaType::NOT_WALKABLE,
                Some(depth) if depth > floating - rounding => WATER,
                Some(_) if area == WATER => AreaType::DEFAULT_WALKABLE,
                None if area == WATER => AreaType::NOT_WALKABLE,
                _ => area,
            }
        });
    }

    /// Only surfaces are drawn into the cells, so the floor inside a big solid would seem to be a room.
    fn clear_inside(&self, field: &mut CompactHeightfield, fixed: &FixedShape) {
        let height = self.grid.height();
        if matches!(fixed.shape.shape_type(), ShapeType::TriMesh | ShapeType::HeightField)
            || fixed.bounds.extents().y < height
        {
            return;
        }
        change_cells(field, &fixed.bounds, |area, floor| {
            let waist = floor + Vector::Y * (0.5 * height);
            let mut is_buried = false;
            fixed.each_piece(&Aabb::new(waist, waist), |piece| is_buried |= piece.nearest(waist).is_none());
            if is_buried { AreaType::NOT_WALKABLE } else { area }
        });
    }
}

/// Gives each walkable cell under `bounds` the area that `change` makes of its own and of its floor.
pub(super) fn change_cells(
    field: &mut CompactHeightfield,
    bounds: &Aabb,
    mut change: impl FnMut(AreaType, Vector) -> AreaType,
) {
    let cell_at = |point: Vector| ((point - field.aabb.min).xz() / field.cell_size).to_array().map(|at| at as u16);
    let ([low_x, low_z], [high_x, high_z]) = (cell_at(bounds.mins), cell_at(bounds.maxs));
    for z in low_z..=high_z.min(field.height - 1) {
        for x in low_x..=high_x.min(field.width - 1) {
            for index in field.cell_at(x, z).index_range() {
                if field.areas[index].is_walkable() {
                    field.areas[index] = change(field.areas[index], floor_of(field, [x, z], index));
                }
            }
        }
    }
}
