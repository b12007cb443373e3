//! Taking away the cells that are too near to a wall or a drop.
//!
//! Counting cells takes up to two too many on either side, which would close a narrow door. So there the shapes decide.

use rapier3d::prelude::{Real, Vector};
use rerecast::{AreaType, CompactHeightfield};

use super::field::floor_of;
use super::floors::Floors;
use crate::nav::mesh::grid::CELLS_IN_RADIUS;

/// A place is narrow if a line across it has no more than this many cells, not counting those at the very edge.
const NARROW: usize = 8;
/// The cells up to this many steps from a narrow place are tried too, to join it to the open.
const STEPS_TO_OPEN: usize = 4;
/// Lines along x, z and the diagonals, as the turns that rerecast's directions take along them.
const LINES: [&[u8]; 4] = [&[0], &[1], &[0, 1], &[0, 3]];

/// `skin` is the most by which a collider is larger than it was drawn. `fits` says whether the walker does at a place.
pub(super) fn keep_clear_of_edges(
    field: &mut CompactHeightfield,
    floors: &Floors,
    skin: Real,
    fits: impl Fn(Vector) -> bool,
) {
    let whole = field.areas.clone();
    let is_ground = |floor: usize| whole[floor].is_walkable();
    let distances = floors.distances(|floor| !(is_ground(floor) && floors.is_surrounded(floor, is_ground)));
    let margin = 2 * (CELLS_IN_RADIUS + (skin / field.cell_size).ceil().min(100.0) as u16);
    let is_off_edge = |floor: usize| distances[floor] > 0;
    // The field's own rim is no edge, and what is near it is not kept.
    let inside = CELLS_IN_RADIUS..field.width - CELLS_IN_RADIUS;
    let is_in_margin = |floor: &usize| (1..margin).contains(&distances[*floor]);
    let is_inside = |floor: &usize| floors.cell(*floor).0.iter().all(|at| inside.contains(at));
    let doubtful: Vec<_> = (0..floors.count()).filter(is_in_margin).filter(is_inside).collect();
    for (area, distance) in field.areas.iter_mut().zip(&distances) {
        *area = if *distance < margin { AreaType::NOT_WALKABLE } else { *area };
    }

    let cells_along = |start: usize, line: usize, turn: u8, most: usize| {
        let mut floor = start;
        let mut goes_on = || {
            floor = LINES[line].iter().fold(floor, |at, way| floors.sides[at][usize::from((way + turn) % 4)] as usize);
            distances.get(floor).is_some_and(|distance| *distance > 0)
        };
        1 + (1..most).take_while(|_| goes_on()).count()
    };
    // A line across the corner of a room is short too, but there the other diagonal is cut off as well.
    let is_narrow = |floor: usize| {
        (0..4).any(|line| {
            let goes_on = |turn: u8| cells_along(floor, line ^ 1, turn, 4) == 4;
            let to_end = |turn: u8| cells_along(floor, line, turn, NARROW + 1);
            goes_on(0) && goes_on(2) && to_end(0) + to_end(2) <= NARROW + 1
        })
    };
    let mut is_tried = vec![false; field.areas.len()];
    let mut reached: Vec<_> = doubtful.iter().copied().filter(|it| skin > 0.0 || is_narrow(*it)).collect();
    for _ in 0..=STEPS_TO_OPEN {
        reached.retain(|floor| !std::mem::replace(&mut is_tried[*floor], true));
        let beside = reached.iter().flat_map(|floor| (0..4).filter_map(|way| floors.beside(*floor, way)));
        reached = beside.filter(is_in_margin).collect();
    }
    let is_kept = |floor: &usize| {
        let feet = floor_of(field, floors.cell(*floor));
        // Where the cells soon end, that must be at a wall and not at a drop.
        let is_drop = |way: u8| {
            let first = floors.beside(*floor, way);
            let beyond = first.map(|first| (floor_of(field, floors.cell(first)) - feet).with_y(0.0) * 2.0);
            first.and_then(|first| floors.beside(first, way)).is_none()
                && beyond.is_none_or(|beyond| fits(feet + beyond))
        };
        fits(feet) && (floors.is_surrounded(*floor, is_off_edge) || !(0..4).any(is_drop))
    };
    for floor in doubtful.into_iter().filter(|floor| is_tried[*floor]).filter(is_kept).collect::<Vec<_>>() {
        field.areas[floor] = whole[floor];
    }
}
