//! Reading and marking rerecast's field of cells.

use rapier3d::glamx::Vec3Swizzles;
use rapier3d::prelude::{Aabb, Real, Vector};
use rerecast::{AreaType, CompactHeightfield};

/// Where a swimmer's feet are. It is less than plain ground's id, so that ground wins where the two meet.
pub(super) const WATER: AreaType = AreaType(254);

/// A column's place along x and z, and the index of one of its floors.
pub(super) type Cell = ([u16; 2], usize);

#[inline]
pub(super) fn floor_of(field: &CompactHeightfield, ([x, z], index): Cell) -> Vector {
    let across = Vector::new(Real::from(x) + 0.5, 0.0, Real::from(z) + 0.5) * field.cell_size;
    field.aabb.min + across + Vector::Y * (Real::from(field.spans[index].y) * field.cell_height)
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
                    field.areas[index] = change(field.areas[index], floor_of(field, ([x, z], index)));
                }
            }
        }
    }
}
