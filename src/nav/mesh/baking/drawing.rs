//! Drawing triangles into columns of solid spans, and taking the floors on those as rerecast's field.

use rapier3d::glamx::Vec3A;
use rapier3d::prelude::{Aabb, Real, Vector};
use rerecast::{Aabb3d, AreaType, CompactCell, CompactHeightfield, CompactSpan};

use super::clipping::each_cell_under;
use super::floors::Floors;
use crate::nav::mesh::grid::{FIELD_CELLS, Grid};

const WIDTH: usize = FIELD_CELLS as usize;
/// Rerecast can join no more floors than this in one column. A slice is too low to hold more.
const MOST_FLOORS: usize = 62;
/// The index of no span.
const END: u32 = u32::MAX;
/// A floor's bits when it is joined to no other, and has no room.
const UNJOINED: u32 = 0x00ff_ffff;

/// In cell heights.
#[derive(Clone, Copy)]
struct Span {
    bottom: u16,
    top: u16,
    area: AreaType,
    /// The index of the next one up in its column.
    above: u32,
}

pub(super) struct Drawing {
    region: Aabb,
    cell: Vector,
    /// The greatest rise between floors that are joined, and the least room over a floor, in cell heights.
    climb: u16,
    headroom: u16,
    /// The lowest span of each column, row by row.
    lowest: Vec<u32>,
    spans: Vec<Span>,
}

impl Drawing {
    /// `region` is a tile with its border.
    pub fn new(grid: &Grid, region: Aabb) -> Self {
        let cell_height = grid.cell_height();
        Self {
            region,
            cell: Vector::new(grid.cell_size(), cell_height, grid.cell_size()),
            climb: (grid.climb() / cell_height).round() as u16,
            // Floors are rounded up, and roofs down.
            headroom: (grid.height() / cell_height).ceil() as u16 - 2,
            lowest: vec![END; WIDTH * WIDTH],
            spans: Vec::with_capacity(2 * WIDTH * WIDTH),
        }
    }

    pub fn draw(&mut self, corners: [Vector; 3], area: AreaType) {
        // It works from the tile's own corner, where there are digits to spare.
        let in_cells = |point: Vector| Vec3A::from((point - self.region.mins) / self.cell);
        let ceiling = in_cells(self.region.maxs).y.min(Real::from(u16::MAX - 2));
        each_cell_under(corners.map(in_cells), |[x, z], [low, high]| {
            if high >= 0.0 && low <= ceiling {
                let (bottom, high) = (low as u16, high.min(ceiling));
                let top = high as u16 + u16::from(Real::from(high as u16) < high);
                self.add(x + z * WIDTH, Span { bottom, top: top.max(bottom + 1), area, above: END });
            }
        });
    }

    /// Spans that meet become one. Its top is walkable if the top of either is, within a climb.
    #[inline]
    fn add(&mut self, column: usize, mut new: Span) {
        let (mut below, mut reused) = (END, END);
        new.above = self.lowest[column];
        while let Some(old) = self.spans.get(new.above as usize).filter(|old| old.bottom <= new.top) {
            if old.top < new.bottom {
                below = new.above;
            } else {
                (new.bottom, new.top, reused) = (new.bottom.min(old.bottom), new.top.max(old.top), new.above);
                if new.top - old.top <= self.climb {
                    new.area = AreaType(new.area.0.max(old.area.0));
                }
            }
            new.above = old.above;
        }
        match self.spans.get_mut(reused as usize) {
            Some(span) => *span = new,
            None => {
                reused = self.spans.len() as u32;
                self.spans.push(new);
            }
        }
        *self.spans.get_mut(below as usize).map_or(&mut self.lowest[column], |span| &mut span.above) = reused;
    }

    /// The floors that have room over them.
    pub fn into_field(self) -> (CompactHeightfield, Floors) {
        let mut field = CompactHeightfield {
            width: FIELD_CELLS,
            height: FIELD_CELLS,
            walkable_height: self.headroom,
            walkable_climb: self.climb,
            aabb: Aabb3d {
                min: self.region.mins,
                max: self.region.maxs + Vector::Y * self.cell.y * Real::from(self.headroom),
            },
            cell_size: self.cell.x,
            cell_height: self.cell.y,
            cells: vec![CompactCell::default(); WIDTH * WIDTH],
            spans: Vec::with_capacity(self.spans.len()),
            areas: Vec::with_capacity(self.spans.len()),
            ..CompactHeightfield::default()
        };
        let mut places = Vec::with_capacity(self.spans.len());
        for column in (0..WIDTH * WIDTH).filter(|column| self.lowest[*column] != END) {
            self.add_floors(column, &mut field);
            places.resize(field.spans.len(), [(column % WIDTH) as u16, (column / WIDTH) as u16]);
        }
        let floors = Floors::joined(&mut field, places);
        (field, floors)
    }

    #[inline]
    fn add_floors(&self, column: usize, field: &mut CompactHeightfield) {
        let (first, mut below) = (field.spans.len(), None::<&Span>);
        let mut next = self.spans.get(self.lowest[column] as usize);
        while let Some(span) = next.filter(|_| field.spans.len() - first < MOST_FLOORS) {
            next = self.spans.get(span.above as usize);
            // Something low, such as a kerb, is walked over as the floor under it is.
            let under =
                below.replace(span).filter(|under| !span.area.is_walkable() && span.top - under.top <= self.climb);
            let (area, room) = (under.unwrap_or(span).area, next.map_or(u16::MAX, |roof| roof.bottom) - span.top);
            if area.is_walkable() && room >= self.headroom {
                let mut floor = CompactSpan { y: span.top, data: UNJOINED, ..CompactSpan::default() };
                floor.set_height(room.min(u8::MAX.into()) as u8);
                field.spans.push(floor);
                field.areas.push(area);
            }
        }
        field.cells[column].set_index(first as u32);
        field.cells[column].set_count((field.spans.len() - first) as u8);
    }
}
