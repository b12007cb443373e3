//! What a baked tile holds, in the mesh's frame.

use rapier3d::glamx::{Vec2, Vec3A, Vec3Swizzles};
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

    #[inline]
    pub fn edges(&self) -> impl Iterator<Item = [Vector; 2]> + '_ {
        let after = |index: usize| *self.corners.get(index + 1).unwrap_or(&self.corners[0]);
        self.corners.iter().enumerate().map(move |(index, from)| [*from, after(index)])
    }

    /// Its nearest point to `point`, as seen from above.
    #[inline]
    pub fn nearest_in_plan(&self, point: Vec2) -> Vec2 {
        let (mut nearest, mut least) = (point, Real::INFINITY);
        for [from, to] in self.edges() {
            let (from, to) = (from.xz(), to.xz());
            if (to - from).perp_dot(point - from) < 0.0 {
                let on_edge = from.lerp(to, share_nearest(from, to, point));
                if on_edge.distance_squared(point) <= least {
                    (nearest, least) = (on_edge, on_edge.distance_squared(point));
                }
            }
        }
        nearest
    }

    /// Whether `point` is further than `depth` inside it, as seen from above.
    #[inline]
    pub fn has_inside(&self, point: Vec2, depth: Real) -> bool {
        self.edges().fold(true, |is_inside, [from, to]| {
            let along = (to - from).xz();
            let side = along.perp_dot(point - from.xz());
            is_inside & (side * side.abs() > depth * depth * along.length_squared())
        })
    }

    /// The point of its surface at `place`, which is in it or nearly so.
    pub fn surface_at(&self, place: Vec2) -> Vector {
        let (mut most_inside, mut height) = (Real::MIN, self.corners[0].y);
        for [a, b, c] in &self.surface {
            let (x, z) = (Vec3A::new(a.x, b.x, c.x), Vec3A::new(a.z, b.z, c.z));
            // Each corner weighs as much as the triangle that the other two make with the place.
            let wedges = (x.zxy() - x.yzx()) * (place.y - z.yzx()) - (z.zxy() - z.yzx()) * (place.x - x.yzx());
            let weights = wedges / (b - a).xz().perp_dot((c - a).xz());
            if weights.is_finite() && weights.min_element() > most_inside {
                let within = weights.max(Vec3A::ZERO);
                most_inside = weights.min_element();
                height = a.y + within.dot(Vec3A::new(a.y, b.y, c.y) - a.y) / within.element_sum();
                if most_inside >= 0.0 {
                    break;
                }
            }
        }
        Vector::new(place.x, height, place.y)
    }

    pub fn nearest(&self, point: Vector) -> Vector {
        self.surface_at(self.nearest_in_plan(point.xz()))
    }
}

/// The share of the way from `from` to `to` that is nearest to `point`.
#[inline]
pub(in crate::nav) fn share_nearest(from: Vec2, to: Vec2, point: Vec2) -> Real {
    ((point - from).dot(to - from) / from.distance_squared(to).max(Real::MIN_POSITIVE)).clamp(0.0, 1.0)
}
