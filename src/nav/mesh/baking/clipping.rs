//! The cells that a triangle is over, and its heights in each. Places are in cells along x and z.

use std::ops::Range;

use rapier3d::glamx::Vec3A;
use rapier3d::prelude::Real;

use crate::math::{greater, lesser};
use crate::nav::mesh::grid::FIELD_CELLS;

/// A triangle that reaches less than this share of a cell into one is not in it. Levels are built on round numbers, and
/// rounding would otherwise widen a floor or a wall by a cell on one side.
const SLIVER: Real = 1.0 / 256.0;
const WIDTH: i32 = FIELD_CELLS as i32;

/// The lowest and the highest point of something.
pub(super) type Heights = [Real; 2];
const NO_HEIGHTS: Heights = [Real::MAX, Real::MIN];

/// Calls `visit` with the place of each of the field's cells that a triangle is over, and the triangle's heights there.
#[inline]
pub(super) fn each_cell_under(mut corners: [Vec3A; 3], mut visit: impl FnMut([usize; 2], Heights)) {
    let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
    corners.sort_unstable_by(|a, b| a.z.total_cmp(&b.z));
    let (low, high) = extent_of(&corners);
    let (columns, rows) = (cells_between(low.x, high.x, normal.x), cells_between(low.z, high.z, normal.z));
    // A place either side of the field takes what is outside it.
    let mut row_heights = [NO_HEIGHTS; FIELD_CELLS as usize + 2];
    for z in in_field(&rows) {
        let from = if z == rows.start { low.z } else { z as Real };
        let outline = between(corners, from, if z + 1 == rows.end { high.z } else { (z + 1) as Real });
        let (low, high) = extent_of(&outline);
        let cells = cells_between(low.x, high.x, normal.x);
        let cells = cells.start.clamp(columns.start, columns.end - 1)..cells.end.clamp(columns.start + 1, columns.end);
        if low.y == high.y || cells.len() == 1 {
            in_field(&cells).for_each(|x| visit([x as usize, z as usize], [low.y, high.y]));
        } else if !in_field(&cells).is_empty() {
            let cells_and_sides = cells.start.max(-1)..cells.end.min(WIDTH + 1);
            for (index, start) in outline.iter().enumerate() {
                trace([*start, outline[(index + 1) % outline.len()]], &cells_and_sides, &mut row_heights);
            }
            for x in in_field(&cells) {
                visit([x as usize, z as usize], std::mem::replace(&mut row_heights[x as usize + 1], NO_HEIGHTS));
            }
        }
    }
}

#[inline]
fn extent_of(points: &[Vec3A]) -> (Vec3A, Vec3A) {
    points.iter().fold((points[0], points[0]), |(low, high), point| (low.min(*point), high.max(*point)))
}

/// It is `floor`, without the call that plain x86-64 makes for that. Places far outside the field are brought nearer.
#[inline]
fn cell_at(place: Real) -> i32 {
    (lesser(greater(place, -4.0), (WIDTH + 4) as Real) + 4.0) as i32 - 4
}

/// A face that lies along the boundary of two cells is in the one behind it, as the sign of its `normal` tells.
#[inline]
fn cells_between(low: Real, high: Real, normal: Real) -> Range<i32> {
    let (first, last) = (cell_at(low + SLIVER), cell_at(high - SLIVER));
    let behind = if normal > 0.0 { last } else { first };
    if first <= last { first..last + 1 } else { behind..behind + 1 }
}

#[inline]
fn in_field(cells: &Range<i32>) -> Range<i32> {
    cells.start.max(0)..cells.end.min(WIDTH)
}

/// The outline of the part of a triangle between two places along z. Its corners are in order of z.
#[inline]
fn between([a, b, c]: [Vec3A; 3], from: Real, to: Real) -> [Vec3A; 5] {
    let along = |start: Vec3A, end: Vec3A, z: Real, if_level: Vec3A| match end.z > start.z {
        true => start + (end - start) * ((z - start.z) / (end.z - start.z)),
        false => if_level,
    };
    let first = if from < b.z { along(a, b, from, b) } else { along(b, c, from, b) };
    let last = if to <= b.z { along(a, b, to, b) } else { along(b, c, to, b) };
    let bend = if from < b.z && b.z < to { b } else { first };
    [along(a, c, from, a), first, bend, last, along(a, c, to, c)]
}

/// Widens the heights of each of `cells` that an edge is over, to take that in.
#[inline]
fn trace([first, second]: [Vec3A; 2], cells: &Range<i32>, row_heights: &mut [Heights]) {
    let (start, end) = if first.x <= second.x { (first, second) } else { (second, first) };
    let [first, last] = [start, end].map(|point| cell_at(point.x).clamp(cells.start, cells.end - 1));
    let slope = (end.y - start.y) / (end.x - start.x);
    let mut entry = start.y;
    for cell in first..=last {
        let exit = if cell == last { end.y } else { start.y + slope * ((cell + 1) as Real - start.x) };
        let [low, high] = &mut row_heights[(cell + 1) as usize];
        (*low, *high) = (lesser(*low, lesser(entry, exit)), greater(*high, greater(entry, exit)));
        entry = exit;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    fn cells_of(corners: [Vec3A; 3]) -> BTreeMap<[usize; 2], Heights> {
        let mut cells = BTreeMap::new();
        each_cell_under(corners, |place, heights| assert!(cells.insert(place, heights).is_none()));
        cells
    }

    #[test]
    fn each_point_of_a_triangle_is_within_the_heights_of_its_cell_and_those_are_on_its_plane() {
        let mut rng = fastrand::Rng::with_seed(1);
        for size in [0.5, 4.0, 30.0, 400.0].repeat(50) {
            let middle = Vec3A::new(rng.f32(), 0.0, rng.f32()) * WIDTH as Real;
            let [a, b, c] = [(); 3].map(|()| middle + (Vec3A::new(rng.f32(), rng.f32(), rng.f32()) - 0.5) * size);
            let (cells, normal) = (cells_of([a, b, c]), (b - a).cross(c - a));
            for point in (0..200).map(|_| a.lerp(b, rng.f32()).lerp(c, rng.f32())) {
                let is_inside = |at: Real| (0.0..WIDTH as Real).contains(&at) && (0.01..0.99).contains(&at.fract());
                if is_inside(point.x) && is_inside(point.z) {
                    let [low, high] = cells[&[point.x as usize, point.z as usize]];
                    assert!((low - 1.0e-2..high + 1.0e-2).contains(&point.y), "{point} is not in {low}..{high}");
                    assert!(high - low <= 1.02 * (normal.x.abs() + normal.z.abs()) / normal.y.abs() + 1.0e-2);
                }
            }
        }
    }

    #[test]
    fn a_wall_on_a_boundary_is_in_the_cells_behind_it_whatever_the_rounding() {
        for error in [-1.0e-4, 0.0, 1.0e-4] {
            let [a, b, c] = [[5.0, 0.0, 2.0], [5.0, 9.0, 2.0], [5.0, 0.0, 4.0]].map(|it| Vec3A::from(it) + error);
            assert_eq!(Vec::from_iter(cells_of([a, b, c]).into_keys()), [[4, 2], [4, 3]]);
            assert_eq!(Vec::from_iter(cells_of([a, c, b]).into_keys()), [[5, 2], [5, 3]]);
        }
    }
}
