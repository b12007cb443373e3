//! Ground that is slow, and the boxes in which a game has given the ground a cost or an area.

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::{Aabb, Pose, Real, Vector};
use rerecast::{AreaType, CompactHeightfield};

use super::field::{WATER, change_cells};
use super::scenery::{FixedShape, Role};
use super::triangles::TileInput;
use crate::nav::area::check_cost;
use crate::nav::mesh::grid::{Grid, TileKey, mix, mix_points};
use crate::nav::mesh::tile::GroundKind;
use crate::{Error, check};

/// Rerecast names a cell's ground in one byte.
const MOST_GROUNDS: usize = 250;
const MOST_BOXES: usize = 4096;
/// Surfaces that are within this many cell heights of each other are flush.
const FLUSH: Real = 0.05;
/// Ground that is within this many radii of a cell may bear the feet.
const OVERHANG: Real = 0.9;

/// It is in the frame that the mesh was baked in.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::nav::mesh) struct MarkedBox {
    pub bounds: Aabb,
    /// It gives the `area` if it has one, and otherwise the `cost`.
    pub cost: Real,
    pub area: Option<u8>,
}

impl MarkedBox {
    pub fn check_all(boxes: &[Self]) -> Result<(), Error> {
        check::require(
            boxes.len() <= MOST_BOXES,
            "region",
            "one too many",
            format_args!("one of at most {MOST_BOXES}"),
        )?;
        boxes.iter().try_for_each(|it| {
            check_cost(it.cost)?;
            check::vector("region", it.bounds.mins)?;
            check::vector("region", it.bounds.maxs)
        })
    }

    pub fn bounds_in_mesh(&self, grid: &Grid) -> Aabb {
        self.bounds.transform_by(&Pose::from_rotation(grid.rotation().inverse()))
    }

    pub(super) fn touches(&self, grid: &Grid, key: TileKey) -> bool {
        self.bounds_in_mesh(grid).intersects(&grid.padded_tile(key, Real::MIN, Real::MAX))
    }

    pub(super) fn mix_into(&self, hash: u64) -> u64 {
        let area = self.area.map_or(0, |area| u64::from(area) + 1);
        mix_points(mix(mix(hash, self.cost.to_bits().into()), area), [self.bounds.mins, self.bounds.maxs])
    }
}

/// The kinds of ground in a tile, by the ids that its cells have.
#[derive(Default)]
pub(super) struct GroundKinds(Vec<GroundKind>);

impl GroundKinds {
    /// Marks the cells that are slow or are in `boxes`. It is `None` if those overlap in too many ways.
    pub fn marked(input: &TileInput<'_>, field: &mut CompactHeightfield, boxes: &[MarkedBox]) -> Option<Self> {
        let (mut grounds, grid, rotation) = (Self::default(), input.grid, input.grid.rotation());
        for slow in input.scenery.with_role(input.key, Role::Solid).filter(|fixed| fixed.cost > 1.0) {
            change_cells(field, &slow.bounds.loosened(grid.radius()), |id, floor| {
                let is_slow = id != WATER && grounds.of(id).cost < slow.cost && input.is_on_or_beside(slow, floor);
                if is_slow { grounds.id_of(GroundKind { cost: slow.cost, ..GroundKind::PLAIN }) } else { id }
            });
        }
        for marked in boxes {
            let bounds = marked.bounds.loosened(grid.cell_size() / 2.0);
            change_cells(field, &marked.bounds_in_mesh(grid).loosened(grid.cell_size()), |id, floor| {
                let old = grounds.of(id);
                let surface = if old.is_water { floor.y + grid.floating_depth() } else { floor.y };
                if ![floor, floor.with_y(surface)].iter().any(|point| bounds.contains_local_point(rotation * *point)) {
                    return id;
                }
                grounds.id_of(
                    marked
                        .area
                        .map_or(GroundKind { cost: marked.cost, ..old }, |area| GroundKind { area: Some(area), ..old }),
                )
            });
        }
        (grounds.0.len() <= MOST_GROUNDS).then_some(grounds)
    }

    pub fn of(&self, id: AreaType) -> GroundKind {
        let unmarked = GroundKind { is_water: id == WATER, ..GroundKind::PLAIN };
        self.0.get(usize::from(id.0).wrapping_sub(1)).copied().unwrap_or(unmarked)
    }

    fn id_of(&mut self, ground: GroundKind) -> AreaType {
        let place = self.0.iter().position(|known| *known == ground).unwrap_or(self.0.len().min(MOST_GROUNDS));
        if place == self.0.len() {
            self.0.push(ground);
        }
        AreaType(place as u8 + 1)
    }
}

impl TileInput<'_> {
    /// Whether feet at `floor` may bear on `ground`. They overhang, so a path round that must keep a little off it.
    fn is_on_or_beside(&self, ground: &FixedShape, floor: Vector) -> bool {
        let grid = self.grid;
        let is_on_top_at = |(x, z): (Real, Real)| {
            let above = floor + Vector::new(x, 0.0, z) * (OVERHANG * grid.radius()) + Vector::Y * grid.climb();
            let reach = grid.climb() + if (x, z) == (0.0, 0.0) { grid.climb() } else { 2.0 * grid.cell_height() };
            let depth_of =
                |it: &FixedShape| Some(it.cast_ray(above, Vector::NEG_Y, reach + it.skin)?.distance - it.skin);
            let mut others = self.scenery.with_role(self.key, Role::Solid).filter_map(depth_of);
            depth_of(ground).is_some_and(|depth| others.all(|other| other > depth - FLUSH * grid.cell_height()))
        };
        [0.0, -1.0, 1.0].into_iter().any(|x| [0.0, -1.0, 1.0].into_iter().any(|z| is_on_top_at((x, z))))
    }
}
