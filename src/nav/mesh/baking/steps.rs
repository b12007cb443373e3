//! Parting the cells that have been joined across a rise which the walker cannot step up.
//!
//! Joining allows one rise for steps and slopes alike, and rounds heights. So where a rise is in doubt, the shapes decide.

use rapier3d::prelude::{Real, Vector};
use rerecast::{AreaType, CompactHeightfield};

use super::field::{Cell, WATER, floor_of};
use super::floors::Floors;
use super::scenery::Role;
use super::triangles::TileInput;

/// A rise may be this many cell heights over a step, for rounding.
const ROUNDING: Real = 0.05;
/// The ground is probed this many cells from the middle of one, along both axes. A shape that only touches a cell counts.
const CORNER: Real = 0.52;

impl TileInput<'_> {
    pub(super) fn part_at_high_steps(&self, field: &mut CompactHeightfield, floors: &mut Floors) {
        let step = ((self.grid.step() / field.cell_height + ROUNDING) as i32).max(1);
        let climb = i32::from(field.walkable_climb);
        let (mut too_high, mut too_short) = (Vec::new(), Vec::new());
        let is_dry = |floor: usize| field.areas[floor].is_walkable() && field.areas[floor] != WATER;
        let height = |floor: usize| i32::from(field.spans[floor].y);
        for floor in 0..floors.count() {
            for way in 0..4 {
                let is_higher = |high: &usize| height(*high) > height(floor) && is_dry(floor) && is_dry(*high);
                let Some(high) = floors.beside(floor, way).filter(is_higher) else { continue };
                if height(high) - height(floor) >= step && !self.can_step(field, floors.cell(floor), floors.cell(high))
                {
                    too_high.push((floor, way));
                }
                // A tread of one cell is too short to stand on, so its two risers are one.
                let low = floors.beside(floor, way + 2).filter(|low| is_dry(*low) && height(*low) < height(floor));
                too_short.extend(low.filter(|low| height(high) - height(*low) > climb).map(|_| floor));
            }
        }
        too_high.into_iter().for_each(|(floor, way)| floors.part(field, floor, way));
        too_short.into_iter().for_each(|index| field.areas[index] = AreaType::NOT_WALKABLE);
    }

    fn can_step(&self, field: &CompactHeightfield, low: Cell, high: Cell) -> bool {
        let [(low, _), (high, slope)] = [low, high].map(|cell| self.top_of(field, cell));
        high - low <= self.grid.step() + slope * field.cell_size + ROUNDING * field.cell_height
    }

    /// The exact height of a cell's highest corner, and the gradient there.
    pub(super) fn top_of(&self, field: &CompactHeightfield, cell: Cell) -> (Real, Real) {
        let floor = floor_of(field, cell);
        let (mut top, depth) = (None::<(Real, Real)>, 3.0 * field.cell_height);
        for fixed in self.scenery.with_role(self.key, Role::Solid) {
            for [x, z] in [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]] {
                let above = floor + Vector::new(x, 0.0, z) * (CORNER * field.cell_size) + Vector::Y * field.cell_height;
                let hit = fixed.cast_ray(above - Vector::Y * fixed.skin, Vector::NEG_Y, depth);
                let found = hit
                    .filter(|hit| hit.normal.y > 0.0)
                    .map(|hit| (above.y - hit.distance, hit.normal.with_y(0.0).length() / hit.normal.y));
                top = top.into_iter().chain(found).max_by(|a, b| a.0.total_cmp(&b.0));
            }
        }
        top.unwrap_or((floor.y, 0.0))
    }
}
