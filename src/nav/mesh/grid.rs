//! What to bake a mesh for, and the grid that follows from that.

use rapier3d::prelude::{Aabb, InteractionGroups, Real, Rotation, Vector};

use crate::math::{rotation_by, turn_onto};
use crate::{Error, WalkerConfig, check};

/// The walker's radius is this many cells. With fewer, a narrow door would be lost.
pub(super) const CELLS_IN_RADIUS: u16 = 3;
pub(super) const CELLS_IN_TILE: u16 = 96;
/// A tile is baked with this many more cells all round, so that its neighbours' walls are seen.
pub(super) const BORDER_CELLS: u16 = CELLS_IN_RADIUS + 3;
const CELLS_IN_HEIGHT: Real = 45.0;
/// How far from the origin a mesh can reach, in tiles. Beyond that, `f32` cannot tell one cell from the next.
const FURTHEST_TILE: Real = 5000.0;

/// A tile's place in the grid, along x and z.
pub(super) type TileKey = [i32; 2];

/// The mesh has a frame of its own, whose +Y is the walker's up.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::nav) struct Grid {
    pub walker: WalkerConfig,
    pub groups: InteractionGroups,
}

impl Grid {
    /// From the mesh's frame to the world's.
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

    pub fn cell_size(&self) -> Real {
        self.radius() / Real::from(CELLS_IN_RADIUS)
    }

    pub fn cell_height(&self) -> Real {
        self.height() / CELLS_IN_HEIGHT
    }

    pub fn tile_size(&self) -> Real {
        self.cell_size() * Real::from(CELLS_IN_TILE)
    }

    pub fn key_at(&self, point: Vector) -> TileKey {
        [point.x, point.z].map(|at| (at / self.tile_size()).floor() as i32)
    }

    /// The keys of the lowest and the highest tile that can see anything in `bounds`.
    pub fn keys_round(&self, bounds: &Aabb) -> Result<[TileKey; 2], Error> {
        let furthest = FURTHEST_TILE * self.tile_size();
        let extent = bounds.mins.abs().max(bounds.maxs.abs());
        let allowed = format_args!("finite and within {furthest} m of the origin");
        check::require(
            extent.is_finite() && extent.max_element() <= furthest,
            "colliders",
            format_args!("at {extent}"),
            allowed,
        )?;
        let border = self.cell_size() * Real::from(BORDER_CELLS);
        Ok([self.key_at(bounds.mins - border), self.key_at(bounds.maxs + border)])
    }

    /// A tile with its border, from `low` to `high`.
    pub fn padded_tile(&self, [x, z]: TileKey, low: Real, high: Real) -> Aabb {
        let border = self.cell_size() * Real::from(BORDER_CELLS);
        let edge = |key: i32| key as Real * self.tile_size();
        Aabb::new(
            Vector::new(edge(x) - border, low, edge(z) - border),
            Vector::new(edge(x + 1) + border, high, edge(z + 1) + border),
        )
    }
}

pub(super) fn keys_between([low, high]: [TileKey; 2]) -> impl Iterator<Item = TileKey> {
    (low[0]..=high[0]).flat_map(move |x| (low[1]..=high[1]).map(move |z| [x, z]))
}

/// A tile and the eight round it.
pub(super) fn keys_near([x, z]: TileKey) -> impl Iterator<Item = TileKey> {
    keys_between([[x - 1, z - 1], [x + 1, z + 1]])
}
