//! Dividing a tile's cells into regions that can have no holes.

use rerecast::{CompactHeightfield, RegionId};

use crate::nav::mesh::grid::BORDER_CELLS;

/// Rerecast's numbers for the directions −x and −z.
const WEST: u8 = 0;
const NORTH: u8 = 3;
/// The border takes the first four ids.
const FIRST_ID: u16 = 5;

/// A run of cells along a row.
#[derive(Clone, Copy, Default)]
struct Run {
    /// A region that it adjoins in the row before.
    above: Option<u16>,
    adjoins_several: bool,
}

/// Sweeps row by row. A run carries a region on only if each is the other's one neighbour, so every region has one run
/// in each of its rows. It is `None` if the ids run out.
pub(super) fn divide_into_strips(field: &mut CompactHeightfield) -> Option<()> {
    field.border_size = BORDER_CELLS;
    mark_border(field);
    let mut next_id = FIRST_ID;
    for z in BORDER_CELLS..field.height - BORDER_CELLS {
        let (runs, members) = runs_in_row(field, z);
        let mut ids = Vec::new();
        for run in &runs {
            let is_rival = |other: &&Run| other.above == run.above;
            let carries_on = !run.adjoins_several && runs.iter().filter(is_rival).count() == 1;
            ids.push(run.above.filter(|_| carries_on).unwrap_or_else(|| {
                next_id += 1;
                next_id
            }));
            (next_id < RegionId::BORDER_REGION.bits()).then_some(())?;
        }
        members.into_iter().for_each(|(cell, run)| field.spans[cell].region = ids[run].into());
    }
    field.max_region = (next_id + 1).into();
    Some(())
}

fn mark_border(field: &mut CompactHeightfield) {
    for z in 0..field.height {
        for x in 0..field.width {
            let sides =
                [z >= field.height - BORDER_CELLS, z < BORDER_CELLS, x >= field.width - BORDER_CELLS, x < BORDER_CELLS];
            let border = (1..)
                .zip(sides)
                .find(|(_, is_there)| *is_there)
                .map(|(id, _)| RegionId::from(id) | RegionId::BORDER_REGION);
            for cell in field.cell_at(x, z).index_range() {
                field.spans[cell].region = border.filter(|_| field.areas[cell].is_walkable()).unwrap_or(RegionId::NONE);
            }
        }
    }
}

/// The runs of a row, and each walkable cell with the index of its run.
fn runs_in_row(field: &CompactHeightfield, z: u16) -> (Vec<Run>, Vec<(usize, usize)>) {
    let mut runs: Vec<Run> = Vec::new();
    let mut members: Vec<(usize, usize)> = Vec::new();
    for x in BORDER_CELLS..field.width - BORDER_CELLS {
        for cell in field.cell_at(x, z).index_range().filter(|cell| field.areas[*cell].is_walkable()) {
            let neighbour = |way: u8| {
                let (_, _, other) = field.con_indices(x.into(), z.into(), way, field.spans[cell].con(way)?);
                (field.areas[other] == field.areas[cell]).then_some(other)
            };
            let joined = neighbour(WEST).and_then(|west| members.iter().rev().find(|(member, _)| *member == west));
            let index = joined.map_or(runs.len(), |(_, run)| *run);
            runs.resize(runs.len().max(index + 1), Run::default());
            members.push((cell, index));

            let region = neighbour(NORTH).map(|north| field.spans[north].region);
            if let Some(id) = region.filter(|id| *id != RegionId::NONE && !id.contains(RegionId::BORDER_REGION)) {
                let run = &mut runs[index];
                run.adjoins_several |= run.above.is_some_and(|above| above != id.bits());
                run.above = Some(id.bits());
            }
        }
    }
    (runs, members)
}
