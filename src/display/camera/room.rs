//! How far a camera can go before it comes too near to something.

use rapier3d::parry::query::ShapeCastOptions;
use rapier3d::prelude::*;

use crate::geometry::piece::distance_to;

/// It looks past no more thin things than this.
const MOST_THIN_THINGS: usize = 6;
/// A cast that starts where the last one stopped has a ball of this share of the size, or it would start in contact.
const SHRINKING: Real = 0.9;
/// A place that has too little room is moved back by the clearance, up to this many times.
const MOST_RETREATS: u32 = 32;

pub struct Room<'a> {
    pub scenery: &'a QueryPipeline<'a>,
    pub up: Vector,
    pub clearance: Real,
    pub thin_width: Real,
}

impl Room<'_> {
    /// The point nearest to `to` that it can get to straight from `from`, with a little room to spare.
    pub fn towards(&self, from: Vector, to: Vector) -> Vector {
        let (way, length) = (to - from).normalize_and_length();
        let cast = self.first_contact(from, way, length, self.clearance / SHRINKING);
        from + way * self.drawn_back(from, way, cast.unwrap_or(length))
    }

    /// How far it can be from `pivot` along the unit vector `way`, up to `wanted`. Thin things may be in between.
    pub fn along(&self, pivot: Vector, way: Vector, wanted: Real) -> Real {
        self.drawn_back(pivot, way, self.cast_past_thin_things(pivot, way, wanted))
    }

    /// `cast`, or less if there is no room so far along `way`. Rapier's casts can end too deep, in voxels and heightfields above all.
    fn drawn_back(&self, from: Vector, way: Vector, cast: Real) -> Real {
        let retreats = (0..MOST_RETREATS).map(|count| cast - count as Real * self.clearance);
        let mut distances = retreats.take_while(|distance| *distance > 0.0);
        distances.find(|distance| self.is_clear(from + way * *distance, SHRINKING * self.clearance)).unwrap_or(0.0)
    }

    fn is_clear(&self, point: Vector, radius: Real) -> bool {
        let region = Aabb::from_half_extents(point, Vector::splat(radius));
        let mut near = self.scenery.intersect_aabb_conservative(region);
        near.all(|(_, it)| distance_to(it.shape(), it.position(), point, radius).is_none())
    }

    fn cast_past_thin_things(&self, pivot: Vector, way: Vector, wanted: Real) -> Real {
        let mut start = 0.0;
        for _ in 0..MOST_THIN_THINGS {
            let Some(gap) = self.first_contact(pivot + way * start, way, wanted - start, self.clearance) else {
                return wanted;
            };
            let contact = start + gap;
            let beyond = (contact + 1.5 * self.thin_width + 2.5 * self.clearance).min(wanted);
            if !self.can_pass_round(pivot + way * contact, pivot + way * beyond, way) {
                return contact;
            }
            start = beyond;
        }
        start
    }

    fn first_contact(&self, from: Vector, way: Vector, length: Real, radius: Real) -> Option<Real> {
        let options =
            ShapeCastOptions { stop_at_penetration: false, ..ShapeCastOptions::with_max_time_of_impact(length) };
        let cast = || self.scenery.cast_shape(&Pose::from_translation(from), way, &Ball::new(radius), options);
        (length > 0.0).then(cast).flatten().map(|(_, hit)| hit.time_of_impact)
    }

    /// Whether there is room at `after`, and a way to it from `before` on both sides of what is between them.
    fn can_pass_round(&self, before: Vector, after: Vector, way: Vector) -> bool {
        let is_open = |from: Vector, to: Vector| self.scenery.cast_ray(&Ray::new(from, to - from), 1.0, true).is_none();
        let has_detour = |side: Vector| {
            is_open(before, before + side) && is_open(before + side, after + side) && is_open(after + side, after)
        };
        let (across, width) =
            (way.cross(self.up).normalize_or(self.up.any_orthonormal_vector()), self.thin_width + self.clearance);
        self.thin_width > 0.0
            && [across, across.cross(way)].into_iter().any(|side| has_detour(side * width) && has_detour(side * -width))
            && self.is_clear(after, self.clearance)
    }
}
