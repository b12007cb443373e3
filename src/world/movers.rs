//! The colliders that are not fixed, in a flat grid. A crowd finds its neighbours in that several times as fast as in
//! rapier's tree, and it is made once for a batch.

use std::ops::Range;

use rapier3d::glamx::Vec3A;
use rapier3d::parry::partitioning::Bvh;
use rapier3d::prelude::*;

use super::walker_marks::is_walker;
use crate::geometry::bounds::Bounds;
use crate::math::turned;

/// A cell is this many times as wide as the middling one of this many movers.
const CELL_WIDTH: Real = 3.0;
const SAMPLES: usize = 15;
/// Each search tries every mover that is wider than a cell, so with more of those than this the tree is quicker.
const MOST_LARGE: usize = 48;
/// It repays a batch of this many controllers, in a world with no more than this many bodies for each.
const LEAST_CONTROLLERS: usize = 24;
const MOST_BODIES_EACH: usize = 8;

/// A collider of a body that is not fixed.
#[derive(Clone, Copy)]
pub(crate) struct Mover {
    pub collider: ColliderHandle,
    /// The centre and the radius of a walker's capsule.
    pub walker: Option<(Vector, Real)>,
}

impl Mover {
    #[inline]
    pub fn new(handle: ColliderHandle, collider: &Collider, bodies: &RigidBodySet) -> Self {
        Self { collider: handle, walker: capsule_of(collider).filter(|_| is_walker(collider, bodies)) }
    }
}

/// The centre and the radius of `collider`, if it is a capsule.
#[inline]
pub(crate) fn capsule_of(collider: &Collider) -> Option<(Vector, Real)> {
    let TypedShape::Capsule(capsule) = collider.shape().as_typed_shape() else { return None };
    let centre = turned(collider.position().rotation, capsule.center().into());
    Some((Vector::from(centre) + collider.translation(), capsule.radius))
}

/// Each mover has the box of its leaf in the tree, so the two give the same answers. The grid repeats itself along both
/// axes, so one mover that is far from the rest does not stretch it.
pub(crate) struct MoverGrid {
    /// The two that are most nearly level.
    axes: [usize; 2],
    cell_width: Real,
    /// The number of cells along each axis, which is a power of two.
    side: usize,
    /// Cell by cell, and then the large ones.
    movers: Vec<(Bounds, Mover)>,
    /// Where in those each cell begins, and then the large ones.
    starts: Vec<u32>,
}

impl MoverGrid {
    pub fn is_worth_making(bodies: &RigidBodySet, controllers: usize) -> bool {
        controllers >= LEAST_CONTROLLERS && bodies.len() <= controllers.saturating_mul(MOST_BODIES_EACH)
    }

    pub fn new(bodies: &RigidBodySet, colliders: &ColliderSet, tree: &Bvh, gravity: Vector) -> Option<Self> {
        let boxed = |handle: &ColliderHandle| {
            let mover = Mover::new(*handle, colliders.get(*handle)?, bodies);
            Some((Bounds::from(&tree.leaf_node(handle.into_raw_parts().0)?.aabb()), mover))
        };
        let mut found = Vec::with_capacity(bodies.len());
        for (_, body) in bodies.iter().filter(|(_, body)| !body.is_fixed()) {
            found.extend(body.colliders().iter().filter_map(boxed));
        }
        let upright = (gravity.abs() + Vector::Y * Real::MIN_POSITIVE).max_position();
        let axes = [(upright + 1) % 3, (upright + 2) % 3];
        let width_of = |bounds: &Bounds| (bounds.high - bounds.low)[axes[0]].max((bounds.high - bounds.low)[axes[1]]);
        let mut widths: Vec<_> =
            found.iter().step_by(found.len() / SAMPLES + 1).map(|(bounds, _)| width_of(bounds)).collect();
        let middle = widths.len().checked_sub(1)? / 2;
        let cell_width = CELL_WIDTH * *widths.select_nth_unstable_by(middle, Real::total_cmp).1;
        let side = found.len().isqrt().next_power_of_two();
        let mut grid = Self { axes, cell_width, side, movers: found.clone(), starts: vec![0; side * side + 2] };

        let cell_of = |bounds: &Bounds| {
            let [column, row] = grid.cell_at(bounds.low).map(|at| at as usize & (side - 1));
            if width_of(bounds) < cell_width { column + row * side } else { side * side }
        };
        let cells: Vec<_> = found.iter().map(|(bounds, _)| cell_of(bounds)).collect();
        cells.iter().for_each(|cell| grid.starts[*cell] += 1);
        let large = grid.starts[side * side] as usize;
        // Each entry becomes the end of its cell, and then counts down to the start.
        (1..grid.starts.len()).for_each(|cell| grid.starts[cell] += grid.starts[cell - 1]);
        for (cell, mover) in cells.into_iter().zip(found) {
            grid.starts[cell] -= 1;
            grid.movers[grid.starts[cell] as usize] = mover;
        }
        (large <= MOST_LARGE).then_some(grid)
    }

    /// It is counted from far below the origin, so that dropping the fraction rounds down.
    #[inline]
    fn cell_at(&self, point: Vec3A) -> [u32; 2] {
        const FIRST_CELL: f64 = -2_147_483_648.0;
        self.axes.map(|axis| (f64::from(point[axis] / self.cell_width) - FIRST_CELL) as u32)
    }

    /// Calls `visit` with each mover whose box overlaps `region`.
    #[inline]
    pub fn each_in(&self, region: &Aabb, mut visit: impl FnMut(&Mover)) {
        let (region, side) = (Bounds::from(region), self.side);
        let mut scan = |cells: Range<usize>| {
            let movers = &self.movers[self.starts[cells.start] as usize..self.starts[cells.end] as usize];
            region.all_overlapping(
                movers,
                |(bounds, _)| bounds,
                |_, (_, mover)| {
                    visit(mover);
                    true
                },
            );
        };
        // A mover is in the cell of its lowest corner, and may reach into the next.
        let (low, high) = (self.cell_at(region.low).map(|at| at.saturating_sub(1)), self.cell_at(region.high));
        let [columns, rows] = [0, 1].map(|axis| {
            let first = low[axis] as usize & (side - 1);
            first..first + (high[axis].saturating_sub(low[axis]) as usize).min(side - 1) + 1
        });
        for row in rows.map(|row| (row & (side - 1)) * side) {
            scan(row + columns.start..row + columns.end.min(side));
            if columns.end > side {
                scan(row..row + columns.end - side);
            }
        }
        scan(side * side..side * side + 1);
    }
}
