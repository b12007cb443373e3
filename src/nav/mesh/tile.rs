//! What a baked tile holds, in the mesh's frame.

use rapier3d::glamx::{Vec2, Vec3Swizzles};
use rapier3d::prelude::{Real, Vector};

use super::grid::TileKey;
use crate::nav::link::Link;

pub(super) const MOST_CORNERS: usize = 6;

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Tile {
    pub key: TileKey,
    /// A hash of all that it was baked from.
    #[cfg_attr(feature = "serde", serde(with = "crate::stored::exact"))]
    pub stamp: u64,
    pub polygons: Vec<Polygon>,
    /// The links that start in this tile.
    pub links: Vec<Link>,
    /// The heights at which a very tall tile was cut, to be baked in slices.
    #[cfg_attr(feature = "serde", serde(default))]
    pub cuts: Vec<Real>,
}

/// What a piece of the mesh is like to cross.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::nav) struct GroundKind {
    /// What a metre of it costs.
    pub cost: Real,
    pub area: Option<u8>,
    /// Whether it is too deep to wade. Its height is then that of a swimmer's feet.
    pub is_water: bool,
}

impl GroundKind {
    pub const PLAIN: Self = Self { cost: 1.0, area: None, is_water: false };
}

/// A convex piece of ground that the walker's centre may be anywhere on.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::nav) struct Polygon {
    /// Counter-clockwise in x and z.
    pub corners: Vec<Vector>,
    /// Triangles that follow the ground's rise and fall.
    pub surface: Vec<[Vector; 3]>,
    pub(super) cost: Real,
    pub(super) area: Option<u8>,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(super) is_water: bool,
}

impl Polygon {
    pub(super) fn new(corners: Vec<Vector>, surface: Vec<[Vector; 3]>, ground: GroundKind) -> Self {
        let GroundKind { cost, area, is_water } = ground;
        Self { corners, surface, cost, area, is_water }
    }

    pub fn ground(&self) -> GroundKind {
        GroundKind { cost: self.cost, area: self.area, is_water: self.is_water }
    }

    pub fn centre(&self) -> Vector {
        self.surface_at(self.corners.iter().sum::<Vector>().xz() / self.corners.len() as Real)
    }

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
}

/// The share of the way from `from` to `to` that is nearest to `point`.
pub(in crate::nav) fn share_nearest(from: Vec2, to: Vec2, point: Vec2) -> Real {
    ((point - from).dot(to - from) / from.distance_squared(to).max(Real::MIN_POSITIVE)).clamp(0.0, 1.0)
}
