//! The colliders that a mesh is baked from, sorted into tiles. Poses and boxes are in the mesh's frame.

use std::collections::{BTreeMap, BTreeSet};

use rapier3d::glamx::Vec3A;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::intersection_test;
use rapier3d::prelude::*;

use super::cylinder::meets_upright_cylinder;
use super::parts::SharedParts;
use crate::geometry::column::Column;
use crate::geometry::piece::{Piece, each_piece};
use crate::geometry::ray::Hit;
use crate::nav::mesh::grid::{Grid, TileKey, mix};

/// The share of the walker's radius that room is tried with, so that a wall which it would only brush does not count.
const SLIMMED: Real = 0.9;
/// To pass between two walls it needs this many radii to either side, as it keeps a little way off each.
const WITH_CLEARANCE: Real = 1.08;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Solid,
    Ladder,
    Water,
}

pub(super) struct FixedShape {
    pub shape: SharedShape,
    pub pose: Pose,
    /// It takes in the skin.
    pub bounds: Aabb,
    /// How far outside its shape things rest on it.
    pub skin: Real,
    pub role: Role,
    /// The cosine of the steepest slope of it that the walker can go up. Ice has less than its own limit.
    pub least_level: Real,
    /// What a metre of it costs, which is more than 1 if it slows the walker.
    pub cost: Real,
    pub parts: SharedParts,
}

impl FixedShape {
    /// A hash of all but its form.
    pub fn stamp_of_material(&self) -> u64 {
        let cost = u64::from(self.cost.to_bits() ^ Real::to_bits(1.0)) << 32;
        mix(self.role as u64 | cost, u64::from(self.skin.to_bits()) | u64::from(self.least_level.to_bits()) << 32)
    }

    pub fn each_piece<'a>(&'a self, region: &Aabb, visit: impl FnMut(&Piece<'a>)) {
        if self.bounds.intersects(region) {
            each_piece(&*self.shape, &self.pose, region, visit);
        }
    }

    /// The first of it along a ray with a unit `direction`.
    pub fn cast_ray(&self, origin: Vector, direction: Vector, length: Real) -> Option<Hit> {
        let mut first = None::<Hit>;
        self.each_piece(&Aabb::from_points([origin, origin + direction * length]), |piece| {
            first = piece.cast(origin, direction, first.map_or(length, |hit| hit.distance)).or(first);
        });
        first
    }

    fn touches(&self, pose: &Pose, probe: &dyn Shape) -> bool {
        let mut touches = false;
        self.each_piece(&probe.compute_aabb(pose), |piece| touches = touches || overlap(piece, pose, probe));
        touches
    }

    fn touches_column(&self, column: &Column) -> bool {
        let Column { base, radius, low, high, .. } = *column;
        let (middle, half_height) = (base + Vector::Y * low.midpoint(high), 0.5 * (high - low));
        let mut touches = false;
        self.each_piece(&column.aabb(), |piece| {
            touches = touches
                || match piece {
                    Piece::Triangle(facet) => {
                        meets_upright_cylinder(facet.corners.map(|it| it - Vec3A::from(middle)), half_height, radius)
                    }
                    _ => overlap(piece, &Pose::from_translation(middle), &Cylinder::new(half_height, radius)),
                };
        });
        touches
    }
}

fn overlap(piece: &Piece<'_>, pose: &Pose, probe: &dyn Shape) -> bool {
    piece.as_shape(|its_pose, shape| intersection_test(pose, probe, its_pose, shape)).is_ok_and(|it| it.intersecting)
}

pub(super) struct Scenery {
    shapes: Vec<FixedShape>,
    tiles: BTreeMap<TileKey, Vec<usize>>,
}

impl Scenery {
    /// Each shape comes with the first and the last tile that can see it. Only the `wanted` tiles can be asked about.
    pub fn new(shapes: Vec<(FixedShape, [TileKey; 2])>, wanted: &BTreeSet<TileKey>) -> Self {
        let mut scenery = Self { shapes: Vec::new(), tiles: BTreeMap::new() };
        let (Some(first), Some(last)) = (wanted.first(), wanted.last()) else { return scenery };
        for (fixed, [low, high]) in shapes {
            let columns = low[0].max(first[0])..=high[0].min(last[0]);
            let mut keys = columns.flat_map(|x| wanted.range([x, low[1]]..=[x, high[1]])).peekable();
            if keys.peek().is_some() {
                keys.for_each(|key| scenery.tiles.entry(*key).or_default().push(scenery.shapes.len()));
                scenery.shapes.push(fixed);
            }
        }
        scenery
    }

    /// What is in a tile or its border.
    pub fn shapes_in(&self, key: TileKey) -> impl Iterator<Item = &FixedShape> + Clone {
        self.tiles.get(&key).into_iter().flatten().map(|index| &self.shapes[*index])
    }

    pub fn with_role(&self, key: TileKey, role: Role) -> impl Iterator<Item = &FixedShape> + Clone {
        self.shapes_in(key).filter(move |fixed| fixed.role == role)
    }

    /// The first solid thing along a ray with a unit `direction`.
    pub fn cast_ray(&self, grid: &Grid, origin: Vector, direction: Vector, length: Real) -> Option<Hit> {
        let hits =
            self.with_role(grid.key_at(origin), Role::Solid).filter_map(|it| it.cast_ray(origin, direction, length));
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// Whether a capsule that is a little thinner than the walker's fits with its feet at `feet`.
    pub fn has_room(&self, grid: &Grid, feet: Vector) -> bool {
        let [knee, neck] =
            [grid.step() + grid.radius(), grid.height() - grid.radius()].map(|height| Vector::Y * height);
        self.with_role(grid.key_at(feet), Role::Solid).all(|fixed| {
            !fixed
                .touches(&Pose::from_translation(feet), &Capsule::new(knee, neck, SLIMMED * grid.radius() + fixed.skin))
        })
    }

    /// Whether nothing that is too high to step onto comes within a radius of the axis of a walker at `feet`, in a tile.
    pub fn has_full_width(&self, grid: &Grid, key: TileKey, feet: Vector) -> bool {
        let (low, high) = (grid.step() + 2.0 * grid.cell_height(), grid.height() - 2.0 * grid.cell_height());
        self.is_clear(key, feet, WITH_CLEARANCE * grid.radius(), [low, high.max(low + grid.cell_height())])
    }

    /// Whether nothing solid in a tile comes within `radius` of the line between two heights over `feet`.
    pub fn is_clear(&self, key: TileKey, feet: Vector, radius: Real, [low, high]: [Real; 2]) -> bool {
        self.with_role(key, Role::Solid).all(|fixed| {
            !fixed.touches_column(&Column {
                up: Vector::Y,
                base: feet,
                radius: radius + fixed.skin,
                low,
                high: high + fixed.skin,
            })
        })
    }
}
