//! Taking away the cells that are too near to a wall or a drop.
//!
//! Counting cells takes up to two too many on either side, which would close a narrow door. So there the shapes decide.

use rapier3d::prelude::{Real, Vector};
use rerecast::{AreaType, CompactHeightfield};

use super::field::{Cell, each_cell, floor_of, neighbour};
use crate::nav::mesh::grid::CELLS_IN_RADIUS;

/// A place is narrow if a line across it has no more than this many cells, not counting those at the very edge.
const NARROW: usize = 8;
/// The cells up to this many steps from a narrow place are tried too, to join it to the open.
const STEPS_TO_OPEN: usize = 4;
/// Lines along x, z and the diagonals, as the turns that rerecast's directions take along them.
const LINES: [&[u8]; 4] = [&[0], &[1], &[0, 1], &[0, 3]];

/// `skin` is the most by which a collider is larger than it was drawn. `fits` says whether the walker does at a place.
pub(super) fn keep_clear_of_edges(field: &mut CompactHeightfield, skin: Real, fits: impl Fn(Vector) -> bool) {
    let whole = field.areas.clone();
    field.erode_walkable_area(CELLS_IN_RADIUS + (skin / field.cell_size).ceil().min(100.0) as u16);

    let is_inland = |cell: Cell, is_ground: &dyn Fn(Cell) -> bool| {
        is_ground(cell) && (0..4).all(|way| neighbour(field, cell, way).is_some_and(is_ground))
    };
    let mut off_edge: Vec<bool> = field.areas.iter().map(AreaType::is_walkable).collect();
    let mut doubtful: Vec<Cell> = Vec::new();
    each_cell(field, |cell @ (place, index)| {
        if !off_edge[index] && is_inland(cell, &|(_, index)| whole[index].is_walkable()) {
            off_edge[index] = true;
            // The field's own rim is no edge, and what is near it is not kept.
            let inside = CELLS_IN_RADIUS..field.width - CELLS_IN_RADIUS;
            doubtful.extend(place.iter().all(|at| inside.contains(at)).then_some(cell));
        }
    });
    let cells_along = |start: Cell, line: &[u8], turn: u8| {
        let next = |cell: &Cell| line.iter().try_fold(*cell, |cell, way| neighbour(field, cell, (way + turn) % 4));
        std::iter::successors(Some(start), next).take(NARROW + 1).take_while(|(_, index)| off_edge[*index]).count()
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
        let feet = floor_of(field, **cell);
        // Where the cells soon end, that must be at a wall and not at a drop.
        let is_drop = |way: u8| {
            let first = neighbour(field, **cell, way);
            let beyond = first.map(|first| (floor_of(field, first) - feet).with_y(0.0) * 2.0);
            first.and_then(|first| neighbour(field, first, way)).is_none()
                && beyond.is_none_or(|beyond| fits(feet + beyond))
        };
        is_tried[cell.1] && fits(feet) && (is_inland(**cell, &|(_, index)| off_edge[index]) || !(0..4).any(is_drop))
    };
    for (_, index) in doubtful.iter().filter(is_kept).collect::<Vec<_>>() {
        field.areas[*index] = whole[*index];
    }
}
