//! Finding the parts of a tree or a grid that are in a box.

use std::ops::Range;

use arrayvec::ArrayVec;
use rapier3d::glamx::Vec3A;
use rapier3d::parry::partitioning::{Bvh, TraversalAction};
use rapier3d::prelude::*;

use super::bounds::Bounds;
use crate::packed::packed;

/// The share of a cell by which a box is widened. Without it, rounding on a grid line can miss both cells.
const GRID_ROUNDING: Real = 1.0e-3;
const MOST_LISTED: usize = 64;

/// Whether `holds` for all the leaves of `tree` that overlap `region`. It stops at the first for which it does not.
///
/// Rapier's own test is not inlined, which doubles the cost.
#[inline]
pub fn all_leaves_in(tree: &Bvh, region: &Aabb, holds: &mut dyn FnMut(u32) -> bool) -> bool {
    let region = Bounds::from(region);
    let mut all_hold = true;
    tree.traverse(
        #[inline(always)]
        |node| {
            if !Bounds::from(&node.aabb()).overlaps(&region) {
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
///
/// They are listed first and visited after, so that the processor can fetch several at once.
#[inline]
pub fn each_leaf_in(tree: &Bvh, region: &Aabb, mut visit: impl FnMut(u32)) {
    let mut leaves = ArrayVec::new();
    list_leaves_in(tree, region, &mut leaves, &mut visit);
    for leaf in &leaves {
        visit(*leaf);
    }
}

/// Whenever the list is full, it is emptied into `visit`.
#[inline(never)]
fn list_leaves_in(tree: &Bvh, region: &Aabb, leaves: &mut ArrayVec<u32, MOST_LISTED>, visit: &mut dyn FnMut(u32)) {
    all_leaves_in(tree, region, &mut |leaf| {
        if leaves.is_full() {
            leaves.drain(..).for_each(&mut *visit);
        }
        leaves.push(leaf);
        true
    });
}

#[inline]
pub fn corners_of(mesh: &TriMesh, index: u32) -> [Vec3A; 3] {
    let [a, b, c] = mesh.indices()[index as usize];
    let vertex = |index: u32| Vec3A::from(mesh.vertices()[index as usize]);
    [vertex(a), vertex(b), vertex(c)]
}

/// One triangle of a mesh, to be looked at in tick after tick.
///
/// It keeps its vertices' numbers, so that the processor can fetch those without waiting for the triangle's own entry.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KeptTriangle {
    pub index: u32,
    vertices: [u32; 3],
}

packed!(struct KeptTriangle { index, vertices });

impl KeptTriangle {
    #[inline]
    pub fn of(mesh: &TriMesh, index: u32) -> Option<Self> {
        Some(Self { index, vertices: *mesh.indices().get(index as usize)? })
    }

    /// `None` if the mesh no longer has it.
    #[inline]
    pub fn corners(&self, mesh: &TriMesh) -> Option<[Vec3A; 3]> {
        let corner = |which: usize| mesh.vertices().get(self.vertices[which] as usize).copied().map(Vec3A::from);
        let corners = [corner(0)?, corner(1)?, corner(2)?];
        (mesh.indices().get(self.index as usize) == Some(&self.vertices)).then_some(corners)
    }
}

/// The columns and the rows of the cells of `field` that `region` is over or under.
#[inline]
pub fn cells_under(field: &HeightField, region: &Aabb) -> (Range<usize>, Range<usize>) {
    let span = |from: Real, to: Real, scale: Real, cells: usize| {
        let [from, to] = [from, to].map(|at| (at / scale + 0.5) * cells as Real);
        let first = (from.min(to) - GRID_ROUNDING) as usize;
        let end = (from.max(to) + (1.0 + GRID_ROUNDING)) as usize;
        first..end.min(cells)
    };
    let columns = span(region.mins.x, region.maxs.x, field.scale().x, field.ncols());
    (columns, span(region.mins.z, region.maxs.z, field.scale().z, field.nrows()))
}

/// Calls `visit` with each triangle of `field` that may overlap `region`.
#[inline]
pub fn each_triangle(field: &HeightField, region: &Aabb, mut visit: impl FnMut([Vec3A; 3])) {
    let (columns, rows) = cells_under(field, region);
    for column in columns {
        for row in rows.clone() {
            let (left, right) = field.triangles_at(row, column);
            for triangle in [left, right].into_iter().flatten() {
                let Triangle { a, b, c } = triangle;
                if a.y.min(b.y).min(c.y) <= region.maxs.y && a.y.max(b.y).max(c.y) >= region.mins.y {
                    visit([a.into(), b.into(), c.into()]);
                }
            }
        }
    }
}
