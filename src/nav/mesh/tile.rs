//! What a baked tile holds, in the mesh's frame.

use rapier3d::glamx::{Vec2, Vec3Swizzles};
use rapier3d::prelude::{Real, Vector};

use super::grid::{Grid, TileKey};
use crate::LinkKind;
use crate::check::is_sane;

pub(super) const MOST_CORNERS: usize = 6;

/// A one-way move between two places on a [`NavMesh`](crate::NavMesh) that are not joined by walking.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct NavLink {
    /// Where the feet start.
    pub from: Vector,
    /// Where they end.
    pub to: Vector,
    /// How they get there.
    pub kind: LinkKind,
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Tile {
    pub key: TileKey,
    /// A hash of all that it was baked from.
    #[cfg_attr(feature = "serde", serde(with = "crate::stored::exact"))]
    pub stamp: u64,
    pub polygons: Vec<Polygon>,
    /// The links that start in this tile.
    pub links: Vec<NavLink>,
}

/// A convex piece of ground that the walker's centre may be anywhere on.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::nav) struct Polygon {
    /// Counter-clockwise in x and z.
    pub corners: Vec<Vector>,
    /// Triangles that follow the ground's rise and fall.
    pub surface: Vec<[Vector; 3]>,
    /// What a metre of it costs.
    pub cost: Real,
}

impl Polygon {
    pub fn edges(&self) -> impl Iterator<Item = [Vector; 2]> + '_ {
        let next = self.corners.iter().skip(1).chain(self.corners.first());
        self.corners.iter().zip(next).map(|(from, to)| [*from, *to])
    }

    /// Its nearest point to `point`, as seen from above.
    pub fn nearest_in_plan(&self, point: Vec2) -> Vec2 {
        let mut nearest: Option<Vec2> = None;
        for [from, to] in self.edges().map(|edge| edge.map(Vec3Swizzles::xz)) {
            if (to - from).perp_dot(point - from) < 0.0 {
                let on_edge = from.lerp(to, share_nearest(from, to, point));
                nearest = nearest
                    .filter(|best| best.distance_squared(point) <= on_edge.distance_squared(point))
                    .or(Some(on_edge));
            }
        }
        nearest.unwrap_or(point)
    }

    /// The point of its surface at `place`, which is in it or nearly so.
    pub fn surface_at(&self, place: Vec2) -> Vector {
        let mut best = (Real::MIN, self.corners[0].y);
        for [a, b, c] in &self.surface {
            let area = (b - a).xz().perp_dot((c - a).xz());
            let weights = Vector::from(
                [[b, c], [c, a], [a, b]].map(|[from, to]| (to - from).xz().perp_dot(place - from.xz()) / area),
            );
            if weights.is_finite() && weights.min_element() > best.0 {
                let within = weights.max(Vector::ZERO);
                best = (weights.min_element(), within.dot(Vector::new(a.y, b.y, c.y)) / within.element_sum());
            }
        }
        Vector::new(place.x, best.1, place.y)
    }

    pub fn nearest(&self, point: Vector) -> Vector {
        self.surface_at(self.nearest_in_plan(point.xz()))
    }

    fn is_sane(&self) -> bool {
        let mut points = self.corners.iter().chain(self.surface.as_flattened());
        (3..=MOST_CORNERS).contains(&self.corners.len())
            && points.all(|point| is_sane(*point))
            && self.cost >= 1.0
            && is_sane(Vector::X * self.cost)
    }
}

impl NavLink {
    pub(super) fn is_sane(&self) -> bool {
        is_sane(self.from) && is_sane(self.to)
    }
}

impl Tile {
    pub fn is_sane(&self, grid: &Grid) -> bool {
        let is_inside =
            |corner: &Vector| grid.padded_tile(self.key, Real::MIN, Real::MAX).contains_local_point(*corner);
        self.key.iter().all(|key| key.checked_abs().is_some_and(|key| key < i32::MAX / 2))
            && self.polygons.iter().all(|polygon| polygon.is_sane() && polygon.corners.iter().all(is_inside))
            && self.links.iter().all(NavLink::is_sane)
    }
}

/// The share of the way from `from` to `to` that is nearest to `point`.
pub(super) fn share_nearest(from: Vec2, to: Vec2, point: Vec2) -> Real {
    ((point - from).dot(to - from) / from.distance_squared(to).max(Real::MIN_POSITIVE)).clamp(0.0, 1.0)
}
