//! Showing that a capsule does not touch a triangle, by a plane between them.

use rapier3d::glamx::Vec3A;
use rapier3d::prelude::{Real, Vector};

use crate::geometry::bounds::Bounds;
use crate::geometry::facet::Facet;
use crate::math::lesser;

/// A plane counts only with some room to spare, so that rounding cannot make it disagree with rapier: this share of the
/// capsule's reach, and this share of the triangle's coordinates.
const SPARE_REACH: Real = 0.002;
const SPARE_COORDINATES: Real = 8.0 * Real::EPSILON;
/// One that is kept has this share of the reach more, as rapier can be that far out for a long, thin triangle.
const SPARE_WHEN_KEPT: Real = 0.04;
/// The nearest points of the two are looked for in this many rounds.
const ROUNDS: usize = 2;

/// All that is within `reach` of a line between two `ends`: a capsule, and the distance at which contacts are predicted.
pub(super) struct ContactZone {
    ends: [Vec3A; 2],
    pub reach: Real,
}

impl ContactZone {
    #[inline]
    pub fn new(ends: [Vector; 2], reach: Real) -> Self {
        Self { ends: ends.map(Vec3A::from), reach: reach * (1.0 + SPARE_REACH) }
    }

    #[inline]
    pub fn bounds(&self) -> Bounds {
        let [start, end] = self.ends;
        Bounds { low: start.min(end) - self.reach, high: start.max(end) + self.reach }
    }

    /// The point of its line that is nearest to `point`.
    #[inline]
    fn nearest(&self, point: Vec3A) -> Vec3A {
        let [start, end] = self.ends;
        let along = end - start;
        start + along * ((point - start).dot(along) / along.length_squared().max(Real::MIN_POSITIVE)).clamp(0.0, 1.0)
    }
}

/// A plane that has all of one triangle behind it.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    normal: Vector,
    offset: Real,
}

impl Plane {
    /// It has no zone in front of it.
    pub const NONE: Self = Self { normal: Vector::ZERO, offset: 0.0 };

    /// One that has `zone` in front of it, if one is soon found.
    #[inline]
    pub fn between(facet: &Facet, zone: &ContactZone) -> Option<Self> {
        let [a, b, c] = facet.corners;
        let spare = SPARE_COORDINATES * a.abs().max(b.abs()).max(c.abs()).max_element();
        let facing = |normal: Vector| Self { normal, offset: facet.reach_along(normal) + spare };
        let mut on_line = zone.ends[0].midpoint(zone.ends[1]);
        let own = facing(facet.normal_towards(on_line.into()));
        if own.has_in_front(zone) {
            return Some(own);
        }
        (0..ROUNDS).find_map(|_| {
            let on_facet = Vec3A::from(facet.nearest(on_line.into()));
            on_line = zone.nearest(on_facet);
            Some(facing((on_line - on_facet).try_normalize()?.into())).filter(|plane| plane.has_in_front(zone))
        })
    }

    /// The same, for later steps. A loaded world may not find it again, so it must rule out nothing that rapier could find.
    #[inline]
    pub fn to_keep(self, zone: &ContactZone) -> Self {
        Self { offset: self.offset + SPARE_WHEN_KEPT * zone.reach, ..self }
    }

    #[inline]
    pub fn has_in_front(&self, zone: &ContactZone) -> bool {
        let [start, end] = zone.ends.map(|end| end.dot(self.normal.into()));
        lesser(start, end) - self.offset > zone.reach
    }
}
