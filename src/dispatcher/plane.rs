//! Showing that a capsule does not touch a triangle, by a plane between them.

use rapier3d::glamx::Vec3A;
use rapier3d::prelude::{Real, Vector};

use crate::geometry::bounds::Bounds;
use crate::geometry::facet::{Facet, reach_of};
use crate::math::{greater, lesser};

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
    pub fn new(ends: [Vec3A; 2], reach: Real) -> Self {
        Self { ends, reach: reach * (1.0 + SPARE_REACH) }
    }

    #[inline]
    pub fn bounds(&self) -> Bounds {
        let [start, end] = self.ends;
        Bounds { low: start.min(end) - self.reach, high: start.max(end) + self.reach }
    }

    #[inline]
    pub fn middle(&self) -> Vec3A {
        self.ends[0].midpoint(self.ends[1])
    }

    /// The point of its line that is nearest to `point`.
    #[inline]
    fn nearest(&self, point: Vec3A) -> Vec3A {
        let [start, end] = self.ends;
        let along = end - start;
        start + along * ((point - start).dot(along) / along.length_squared().max(Real::MIN_POSITIVE)).clamp(0.0, 1.0)
    }
}

/// A plane that has some triangles wholly behind it. The default has no zone in front of it.
#[derive(Clone, Copy, Default)]
pub(super) struct Plane {
    normal: Vector,
    offset: Real,
}

impl Plane {
    /// The one with this `normal` that just has `corners` behind it.
    #[inline]
    fn over(corners: [Vec3A; 3], normal: Vector) -> Self {
        let [a, b, c] = corners;
        let spare = SPARE_COORDINATES * a.abs().max(b.abs()).max(c.abs()).max_element();
        Self { normal, offset: reach_of(corners, normal) + spare }
    }

    /// One that has `zone` in front of it, if one is soon found.
    #[inline]
    pub fn between(facet: &Facet, zone: &ContactZone) -> Option<Self> {
        let facing = |normal: Vector| Self::over(facet.corners, normal);
        let mut on_line = zone.middle();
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

/// Looks for one plane between a zone and many triangles: that of the first, moved out past the others.
pub(super) struct Cover<'a> {
    zone: &'a ContactZone,
    plane: Option<Plane>,
}

impl<'a> Cover<'a> {
    pub fn new(zone: &'a ContactZone) -> Self {
        Self { zone, plane: None }
    }

    /// Once the plane has reached the zone, it is given up, and no more `corners` are fetched.
    #[inline]
    pub fn take_in(&mut self, corners: impl FnOnce() -> [Vec3A; 3]) {
        match &mut self.plane {
            None => {
                let facet = Facet::new(corners());
                self.plane = Some(Plane::over(facet.corners, facet.normal_towards(self.zone.middle().into())));
            }
            Some(plane) if plane.has_in_front(self.zone) => {
                plane.offset = greater(plane.offset, Plane::over(corners(), plane.normal).offset);
            }
            Some(_) => {}
        }
    }

    pub fn plane(&self) -> Plane {
        self.plane.filter(|plane| plane.has_in_front(self.zone)).map_or_else(Plane::default, |it| it.to_keep(self.zone))
    }
}
