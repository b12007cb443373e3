//! Where each floor of a field is, and which others it is joined to. Rerecast holds that too, but is slow to look it up.

use rerecast::CompactHeightfield;

use super::field::Cell;

/// Floors are named by their indices in the field, and sides by rerecast's ways: −x, +z, +x and −z.
pub(super) struct Floors {
    /// Each one's column, along x and z.
    places: Vec<[u16; 2]>,
    /// A side that leads nowhere names one more floor, which is joined only to itself. That spares the loops a test.
    pub sides: Vec<[u32; 4]>,
}

impl Floors {
    /// Joins each floor of `field` to those beside it that are within a climb, and have room to get to.
    pub fn joined(field: &mut CompactHeightfield, places: Vec<[u16; 2]>) -> Self {
        let mut floors = Self { sides: vec![[places.len() as u32; 4]; places.len() + 1], places };
        let (width, climb, headroom) = (field.width, i32::from(field.walkable_climb), i32::from(field.walkable_height));
        let heights = |field: &CompactHeightfield, floor: usize| {
            let span = &field.spans[floor];
            (i32::from(span.y), i32::from(span.y) + i32::from(span.height()))
        };
        for (floor, [x, z]) in floors.places.iter().copied().enumerate() {
            let ((here, roof), layer) = (heights(field, floor), (floor - field.cell_at(x, z).index() as usize) as u8);
            for (way, x, z) in [(1, x, z + 1), (2, x + 1, z)].into_iter().filter(|(_, x, z)| *x < width && *z < width) {
                for (other_layer, other) in (0..).zip(field.cell_at(x, z).index_range()) {
                    let (there, other_roof) = heights(field, other);
                    if (here - there).abs() <= climb && roof.min(other_roof) - here.max(there) >= headroom {
                        for (from, to, layer, way) in [(floor, other, other_layer, way), (other, floor, layer, way ^ 2)]
                        {
                            field.spans[from].set_con(way, layer);
                            floors.sides[from][usize::from(way)] = to as u32;
                        }
                    }
                }
            }
        }
        floors
    }

    /// Parts `floor` from the one beside it.
    pub fn part(&mut self, field: &mut CompactHeightfield, floor: usize, way: u8) {
        for (floor, way) in self.beside(floor, way).into_iter().flat_map(|other| [(floor, way), (other, way ^ 2)]) {
            field.spans[floor].set_con(way, None);
            self.sides[floor][usize::from(way)] = self.count() as u32;
        }
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.places.len()
    }

    #[inline]
    pub fn cell(&self, floor: usize) -> Cell {
        (self.places[floor], floor)
    }

    #[inline]
    pub fn beside(&self, floor: usize, way: u8) -> Option<usize> {
        Some(self.sides[floor][usize::from(way % 4)] as usize).filter(|other| *other < self.count())
    }

    /// Whether `floor` has one on each side, and it `counts` all four.
    #[inline]
    pub fn is_surrounded(&self, floor: usize, counts: impl Fn(usize) -> bool) -> bool {
        (0..4).all(|way| self.beside(floor, way).is_some_and(&counts))
    }
}
