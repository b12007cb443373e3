//! Taking away the cells that are too near to a wall or a drop.
//!
//! Counting cells takes up to two too many on either side, which would close a narrow door. So there the shapes decide.

use rapier3d::prelude::{Real, Vector};
use rerecast::CompactHeightfield;

use crate::nav::mesh::grid::CELLS_IN_RADIUS;

/// A place is narrow if a line across it has no more than this many cells, not counting those at the very edge.
const NARROW: usize = 8;
/// The cells up to this many steps from a narrow place are tried too, to join it to the open.
const STEPS_TO_OPEN: usize = 4;
/// Lines along x, z and the diagonals, as the turns that rerecast's directions take along them.
const LINES: [&[u8]; 4] = [&[0], &[1], &[0, 1], &[0, 3]];

type Cell = ([u16; 2], usize);

fn neighbour(field: &CompactHeightfield, ([x, z], index): Cell, way: u8) -> Option<Cell> {
    let (x, z, index) = field.con_indices(x.into(), z.into(), way, field.spans[index].con(way)?);
    Some(([x as u16, z as u16], index))
}

pub(super) fn floor_of(field: &CompactHeightfield, [x, z]: [u16; 2], index: usize) -> Vector {
    let across = Vector::new(Real::from(x) + 0.5, 0.0, Real::from(z) + 0.5) * field.cell_size;
    field.aabb.min + across + Vector::Y * (Real::from(field.spans[index].y) * field.cell_height)
}

/// `skin` is the most by which a collider is larger than it was drawn. `fits` says whether the walker does at a place.
pub(super) fn keep_clear_of_edges(field: &mut CompactHeightfield, skin: Real, fits: impl Fn(Vector) -> bool) {
    let mut eroded_by = |cells: u16| {
        let whole = field.areas.clone();
        field.erode_walkable_area(cells);
        std::mem::replace(&mut field.areas, whole)
    };
    let [off_edge, off_drop] = [1, CELLS_IN_RADIUS - 1].map(&mut eroded_by);
    field.erode_walkable_area(CELLS_IN_RADIUS + (skin / field.cell_size).ceil().min(100.0) as u16);

    let mut doubtful: Vec<Cell> = Vec::new();
    for place in (0..field.height).flat_map(|z| (0..field.width).map(move |x| [x, z])) {
        let is_doubtful = |index: &usize| off_edge[*index].is_walkable() && !field.areas[*index].is_walkable();
        doubtful
            .extend(field.cell_at(place[0], place[1]).index_range().filter(is_doubtful).map(|index| (place, index)));
    }
    let cells_along = |start: Cell, line: &[u8], turn: u8| {
        let next = |cell: &Cell| line.iter().try_fold(*cell, |cell, way| neighbour(field, cell, (way + turn) % 4));
        std::iter::successors(Some(start), next)
            .take(NARROW + 1)
            .take_while(|(_, index)| off_edge[*index].is_walkable())
            .count()
    };
    // A line across the corner of a room is short too, but there the other diagonal is cut off as well.
    let is_narrow = |cell: Cell| {
        let ends = |line: usize| [0, 2].map(|turn| cells_along(cell, LINES[line], turn));
        (0..4)
            .any(|line| ends(line).iter().sum::<usize>() <= NARROW + 1 && ends(line ^ 1).iter().all(|cells| *cells > 3))
    };
    let mut is_tried = vec![false; field.areas.len()];
    doubtful.iter().for_each(|cell| is_tried[cell.1] = skin > 0.0 || is_narrow(*cell));
    for _ in 0..STEPS_TO_OPEN {
        let is_beside_tried =
            |cell: &&Cell| (0..4).filter_map(|way| neighbour(field, **cell, way)).any(|(_, other)| is_tried[other]);
        let reached: Vec<_> = doubtful.iter().filter(|(_, index)| !is_tried[*index]).filter(is_beside_tried).collect();
        reached.into_iter().for_each(|(_, index)| is_tried[*index] = true);
    }
    let is_kept = |cell: &&Cell| {
        let feet = floor_of(field, cell.0, cell.1);
        // Where the cells soon end, that must be at a wall and not at a drop.
        let is_drop = |way: u8| {
            let first = neighbour(field, **cell, way);
            let beyond = first.map(|(place, index)| (floor_of(field, place, index) - feet).with_y(0.0) * 2.0);
            first.and_then(|first| neighbour(field, first, way)).is_none()
                && beyond.is_none_or(|beyond| fits(feet + beyond))
        };
        is_tried[cell.1] && fits(feet) && (off_drop[cell.1].is_walkable() || !(0..4).any(is_drop))
    };
    for (_, index) in doubtful.iter().filter(is_kept).collect::<Vec<_>>() {
        field.areas[*index] = off_edge[*index];
    }
}
