//! What to bake a mesh for, and the grid that follows from that.

use rapier3d::glamx::{Vec2, Vec3Swizzles};
use rapier3d::prelude::{Aabb, InteractionGroups, Real, Rotation, Vector};

use super::coverage::Rectangle;
use crate::math::{rotation_by, sin_cos, turn_onto};
use crate::{Error, SwimConfig, WalkerConfig, check};

/// The walker's radius is this many cells.
pub(super) const CELLS_IN_RADIUS: u16 = 3;
const CELLS_IN_TILE: u16 = 96;
/// A tile is baked with this many more cells all round, so that its neighbours' walls are seen.
pub(super) const BORDER_CELLS: u16 = CELLS_IN_RADIUS + 3;
/// That makes a square field of this many cells each way.
pub(super) const FIELD_CELLS: u16 = CELLS_IN_TILE + 2 * BORDER_CELLS;
/// Rerecast counts the room over a cell in one byte, which must hold the walker's height and a climb.
const CELLS_IN_ROOM: Real = 250.0;
/// How far from the origin a mesh can reach, in tiles. Beyond that, `f32` cannot tell one cell from the next.
pub(super) const FURTHEST_TILE: i32 = 5000;
/// With a default walker, that is a square of 4.9 km.
pub(super) const MOST_TILES: usize = 512 * 512;

/// A tile's place in the grid, along x and z.
pub(in crate::nav) type TileKey = [i32; 2];

/// The mesh has a frame of its own, whose +Y is the walker's up.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::nav) struct Grid {
    pub walker: WalkerConfig,
    pub groups: InteractionGroups,
}

impl Grid {
    /// From the mesh's frame to the one that it was baked in.
    pub fn rotation(&self) -> Rotation {
        let (axis, angle) = turn_onto(Vector::Y, self.walker.up.normalize(), Vector::X);
        rotation_by(axis * angle)
    }

    pub fn radius(&self) -> Real {
        self.walker.body.radius
    }

    pub fn height(&self) -> Real {
        self.walker.body.height
    }

    pub fn step(&self) -> Real {
        self.walker.ground.step_height
    }

    /// How far under the surface a swimmer's feet are.
    pub fn floating_depth(&self) -> Real {
        SwimConfig::default().float_share * self.height()
    }

    pub fn cell_size(&self) -> Real {
        self.radius() / Real::from(CELLS_IN_RADIUS)
    }

    /// The greatest rise from a cell to the next but one: a step, or else the steepest slope's.
    pub fn climb(&self) -> Real {
        let (sin, cos) = sin_cos(self.walker.ground.slope_limit);
        self.step().max((2.0 * self.cell_size() * sin / cos).min(self.height()))
    }

    /// As fine as can be, with a whole number of them in a climb.
    pub fn cell_height(&self) -> Real {
        let finest = (self.height() + self.climb()) / CELLS_IN_ROOM;
        if self.climb() > finest { self.climb() / (self.climb() / finest).floor() } else { finest }
    }

    pub fn tile_size(&self) -> Real {
        self.cell_size() * Real::from(CELLS_IN_TILE)
    }

    pub fn border(&self) -> Real {
        self.cell_size() * Real::from(BORDER_CELLS)
    }

    #[inline]
    pub fn key_at(&self, point: Vector) -> TileKey {
        self.key_under(point.xz())
    }

    #[inline]
    fn key_under(&self, place: Vec2) -> TileKey {
        // Plain x86-64 has no instruction for `floor`.
        let floor = |at: Real| (at as i32).saturating_sub(i32::from(at < at as i32 as Real));
        [floor(place.x / self.tile_size()), floor(place.y / self.tile_size())]
    }

    /// The keys of the lowest and the highest tile that `rectangle` is in.
    pub(super) fn keys_under(&self, rectangle: &Rectangle) -> [TileKey; 2] {
        [rectangle.low, rectangle.high].map(|corner| self.key_under(corner))
    }

    /// How far from its origin a mesh may have tiles, in metres.
    pub(super) fn furthest(&self) -> Real {
        FURTHEST_TILE as Real * self.tile_size()
    }

    /// Checks that tiles can be made under all of `rectangle`, which is of the `field` that the game gave.
    pub(super) fn check_reach(&self, field: &'static str, rectangle: &Rectangle) -> Result<(), Error> {
        let furthest = self.furthest();
        let extent = rectangle.low.abs().max(rectangle.high.abs()).max_element();
        let allowed = format_args!("within {furthest} m of where the origin was when the mesh was made");
        check::require(extent < furthest, field, format_args!("at least {extent} m out"), allowed)?;
        let [low, high] = self.keys_under(rectangle);
        self.check_count(field, (high[0] - low[0] + 1) as usize * (high[1] - low[1] + 1) as usize)
    }

    pub(super) fn check_count(&self, field: &'static str, tiles: usize) -> Result<(), Error> {
        let size = self.tile_size();
        let allowed = format_args!("within {MOST_TILES} tiles, each {size} m square: bake one region at a time");
        check::require(tiles <= MOST_TILES, field, "spread too wide", allowed)
    }

    pub(super) fn rectangle_of(&self, key: TileKey) -> Rectangle {
        let corner = |more: i32| Vec2::from(key.map(|at| (at + more) as Real * self.tile_size()));
        Rectangle { low: corner(0), high: corner(1) }
    }

    /// A tile with its border, from `low` to `high`.
    pub fn padded_tile(&self, key: TileKey, bottom: Real, top: Real) -> Aabb {
        let Rectangle { low, high } = self.rectangle_of(key).grown(self.border());
        Aabb::new(Vector::new(low.x, bottom, low.y), Vector::new(high.x, top, high.y))
    }
}

pub(super) fn keys_between([low, high]: [TileKey; 2]) -> impl Iterator<Item = TileKey> {
    (low[0]..=high[0]).flat_map(move |x| (low[1]..=high[1]).map(move |z| [x, z]))
}

/// A tile and the eight round it.
pub(super) fn keys_near([x, z]: TileKey) -> impl Iterator<Item = TileKey> {
    keys_between([[x - 1, z - 1], [x + 1, z + 1]])
}

pub(super) fn are_near(first: TileKey, second: TileKey) -> bool {
    first[0].abs_diff(second[0]) <= 1 && first[1].abs_diff(second[1]) <= 1
}

/// One step of a hash that is the same on every machine.
pub(super) fn mix(hash: u64, word: u64) -> u64 {
    let spread = hash.rotate_left(23).wrapping_add(word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (spread ^ spread >> 32).wrapping_add(1)
}

pub(super) fn mix_points(hash: u64, points: impl IntoIterator<Item = Vector>) -> u64 {
    points.into_iter().flat_map(|point| point.to_array()).fold(hash, |hash, number| mix(hash, number.to_bits().into()))
}
