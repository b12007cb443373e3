//! Finding the parts of a tree or a grid that are in a box.

use rapier3d::glamx::Vec3A;
use rapier3d::parry::partitioning::{Bvh, TraversalAction};
use rapier3d::prelude::*;

/// The share of a cell by which a box is widened. Without it, rounding on a grid line can miss both cells.
const GRID_ROUNDING: Real = 1.0e-3;

/// Whether `holds` for all the leaves of `tree` that overlap `region`. It stops at the first for which it does not.
///
/// Rapier's own test is not inlined, which doubles the cost.
#[inline]
pub fn all_leaves_in(tree: &Bvh, region: &Aabb, holds: &mut dyn FnMut(u32) -> bool) -> bool {
    let mins = Vec3A::from(region.mins);
    let maxs = Vec3A::from(region.maxs);
    let mut all_hold = true;
    tree.traverse(
        #[inline(always)]
        |node| {
            if !(Vec3A::from(node.mins()).cmple(maxs) & Vec3A::from(node.maxs()).cmpge(mins)).all() {
                return TraversalAction::Prune;
            }
            if node.leaf_data().is_none_or(&mut *holds) {
                return TraversalAction::Continue;
            }
            all_hold = false;
            TraversalAction::EarlyExit
        },
    );
    all_hold
}

/// Calls `visit` with each leaf of `tree` that overlaps `region`.
#[inline]
pub fn each_leaf_in(tree: &Bvh, region: &Aabb, mut visit: impl FnMut(u32)) {
    all_leaves_in(tree, region, &mut |leaf| {
        visit(leaf);
        true
    });
}

/// Calls `visit` with each triangle of `field` that may overlap `region`.
#[inline]
pub fn each_triangle(field: &HeightField, region: &Aabb, mut visit: impl FnMut(Triangle)) {
    let span = |from: Real, to: Real, scale: Real, cells: usize| {
        let [from, to] = [from, to].map(|at| (at / scale + 0.5) * cells as Real);
        let first = (from.min(to) - GRID_ROUNDING) as usize;
        let end = (from.max(to) + (1.0 + GRID_ROUNDING)) as usize;
        first..end.min(cells)
    };
    for column in span(region.mins.x, region.maxs.x, field.scale().x, field.ncols()) {
        for row in span(region.mins.z, region.maxs.z, field.scale().z, field.nrows()) {
            let (left, right) = field.triangles_at(row, column);
            for triangle in [left, right].into_iter().flatten() {
                let Triangle { a, b, c } = triangle;
                if a.y.min(b.y).min(c.y) <= region.maxs.y && a.y.max(b.y).max(c.y) >= region.mins.y {
                    visit(triangle);
                }
            }
        }
    }
}
