//! The cells of one tile that the walker's centre can be over.

use std::f32::consts::FRAC_1_SQRT_2;
use std::ops::Range;

use rapier3d::prelude::*;
use rerecast::{AreaType, CompactHeightfield};

use super::drawing::Drawing;
use super::field::{Cell, WATER, change_cells, floor_of};
use super::floors::Floors;
use super::margins::keep_clear_of_edges;
use super::scenery::{FixedShape, Role};
use super::triangles::{Face, TileInput};

/// A walker needs this many of its heights under a roof, as it keeps a little way off what it senses.
const HEADROOM: Real = 1.003;

impl TileInput<'_> {
    /// The cells whose floors are at `heights`, and how they are joined, unless there are none.
    pub fn walkable_cells(&self, heights: Range<Real>) -> Option<(CompactHeightfield, Floors)> {
        let grid = self.grid;
        // Neighbours must round heights alike, and ground on a round number must not be on the boundary.
        let (cell_height, margin) = (grid.cell_height(), 2.0 * grid.height());
        let low = (((heights.start - margin) / cell_height).floor() - 0.9) * cell_height;
        let region = grid.padded_tile(self.key, low, heights.end + margin);

        let mut drawing = Drawing::new(grid, region);
        // A bottom that is under every floor is in nobody's way.
        let walkable = self.faces.iter().filter(|face| face.is_walkable(grid));
        let depth_of = |face: &Face<'_>| if face.of.role == Role::Water { grid.floating_depth() } else { 0.0 };
        let lowest_floor =
            walkable.flat_map(|face| face.corners.map(|it| it.y - depth_of(face))).fold(Real::MAX, Real::min);
        for face @ Face { corners: [a, b, c], of, .. } in self.faces {
            if face.is_bottom && a.y.max(b.y).max(c.y) < lowest_floor {
                continue;
            }
            let is_walkable = face.is_walkable(grid);
            let mut draw = |rise: Real, area: AreaType| drawing.draw([a, b, c].map(|it| it + Vector::Y * rise), area);
            let area = if is_walkable { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
            match of.role {
                Role::Solid if of.skin > 0.0 => [of.skin, -of.skin].into_iter().for_each(|rise| draw(rise, area)),
                Role::Solid => draw(0.0, area),
                Role::Water if is_walkable && self.is_over_deep_water(face) => draw(-grid.floating_depth(), WATER),
                Role::Water | Role::Ladder => {}
            }
        }
        let (mut field, mut floors) = drawing.into_field();
        if field.spans.is_empty() {
            return None;
        }

        self.sort_out_water(&mut field);
        self.scenery.with_role(self.key, Role::Solid).for_each(|fixed| self.clear_inside(&mut field, fixed));
        self.clear_under_low_roofs(&mut field, &floors);
        self.part_at_high_steps(&mut field, &mut floors);
        let skin = self.scenery.shapes_in(self.key).map(|fixed| fixed.skin).fold(0.0, Real::max);
        keep_clear_of_edges(&mut field, &floors, skin, |feet| self.scenery.has_full_width(grid, self.key, feet));
        for floor in 0..floors.count() {
            if !heights.contains(&floor_of(&field, floors.cell(floor)).y) {
                field.areas[floor] = AreaType::NOT_WALKABLE;
            }
        }
        field.areas.iter().any(AreaType::is_walkable).then_some((field, floors))
    }

    /// Where rounding leaves the headroom in doubt, the shapes decide.
    fn clear_under_low_roofs(&self, field: &mut CompactHeightfield, floors: &Floors) {
        let grid = self.grid;
        let is_low = |cell: Cell| {
            let feet = floor_of(field, cell).with_y(self.top_of(field, cell).0);
            !self.scenery.is_clear(
                self.key,
                feet,
                FRAC_1_SQRT_2 * field.cell_size,
                [0.5, HEADROOM].map(|it| it * grid.height()),
            )
        };
        let is_in_doubt = |floor: &usize| {
            Real::from(field.spans[*floor].height()) * field.cell_height < HEADROOM * grid.height()
                && field.areas[*floor].is_walkable()
        };
        let too_low: Vec<_> = (0..floors.count()).filter(is_in_doubt).filter(|it| is_low(floors.cell(*it))).collect();
        too_low.into_iter().for_each(|index| field.areas[index] = AreaType::NOT_WALKABLE);
    }

    /// Only surfaces are drawn into the cells, so the floor inside a big solid would seem to be a room.
    fn clear_inside(&self, field: &mut CompactHeightfield, fixed: &FixedShape) {
        let height = self.grid.height();
        if matches!(fixed.shape.shape_type(), ShapeType::TriMesh | ShapeType::HeightField)
            || fixed.bounds.extents().y < height
        {
            return;
        }
        change_cells(field, &fixed.bounds, |area, floor| {
            let waist = floor + Vector::Y * (0.5 * height);
            let mut is_buried = false;
            fixed.each_piece(&Aabb::new(waist, waist), |piece| is_buried |= piece.nearest(waist).is_none());
            if is_buried { AreaType::NOT_WALKABLE } else { area }
        });
    }
}
