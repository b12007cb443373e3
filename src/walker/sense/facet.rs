//! A triangle, in the form that the processor's vector instructions work on.

use rapier3d::glamx::{Mat3A, Vec3A, Vec3Swizzles};
use rapier3d::prelude::*;

use super::ray::{Hit, cast_at_triangle};
use crate::math::{greater, lesser};
use crate::walker::column::Span;

/// With twice its area less than this, the square of that has lost its precision.
const NO_AREA: Real = 1.0e-18;

#[derive(Clone, Copy)]
pub struct Facet {
    pub corners: [Vec3A; 3],
    /// The unit vector about which the corners go counter-clockwise, or zero if they are in a line.
    pub normal: Vec3A,
}

impl Facet {
    #[inline]
    pub fn new(corners: [Vec3A; 3]) -> Self {
        let [a, b, c] = corners;
        let across = (b - a).cross(c - a);
        let length = across.length();
        Self { corners, normal: if length > NO_AREA { across / length } else { Vec3A::ZERO } }
    }

    #[inline]
    pub fn has_area(&self) -> bool {
        self.normal != Vec3A::ZERO
    }

    #[inline]
    pub fn cast(&self, ray: &Ray, length: Real) -> Option<Hit> {
        cast_at_triangle(self.corners, ray, length)
    }

    /// Its point that is nearest to `point`.
    pub fn nearest(&self, point: Vector) -> Vector {
        let point = Vec3A::from(point);
        let [a, b, c] = self.corners;
        let mut nearest = point - self.normal * (point - a).dot(self.normal);
        let mut least_squared = Real::MAX;
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let edge = to - from;
            let offset = point - from;
            let is_inside_edge = edge.cross(offset).dot(self.normal) > 0.0;
            if is_inside_edge {
                continue;
            }
            let share = offset.dot(edge) / greater(edge.length_squared(), Real::MIN_POSITIVE);
            let on_edge = from + edge * lesser(greater(share, 0.0), 1.0);
            let squared = on_edge.distance_squared(point);
            if squared < least_squared {
                nearest = on_edge;
                least_squared = squared;
            }
        }
        nearest.into()
    }

    /// How near it comes to the upright line through the origin, and its heights. `axes` turn up into +Y, if it is not.
    ///
    /// Each lane of a vector holds one corner, or the edge that starts there.
    #[inline(always)]
    pub fn span(&self, axes: Option<&Mat3A>) -> Span {
        let [a, b, c] = self.corners;
        let corners = Mat3A::from_cols(a, b, c);
        let Mat3A { x_axis: x, y_axis: heights, z_axis: z } = axes.map_or(corners, |axes| *axes * corners).transpose();
        let along_x = x.yzx() - x;
        let along_z = z.yzx() - z;
        let lengths_squared = (along_x * along_x + along_z * along_z).max(Vec3A::splat(Real::MIN_POSITIVE));
        let shares = (-(x * along_x + z * along_z) / lengths_squared).max(Vec3A::ZERO).min(Vec3A::ONE);
        let nearest_x = x + along_x * shares;
        let nearest_z = z + along_z * shares;
        let to_edge = (nearest_x * nearest_x + nearest_z * nearest_z).min_element().sqrt();
        let sides = x * along_z - z * along_x;
        let is_round_line = sides.cmpgt(Vec3A::ZERO).all() | sides.cmplt(Vec3A::ZERO).all();
        Span {
            distance: if is_round_line { 0.0 } else { to_edge },
            low: heights.min_element(),
            high: heights.max_element(),
        }
    }

    /// How far `point` is in front of its plane.
    #[inline]
    pub fn distance_to(&self, point: Vector) -> Real {
        (Vec3A::from(point) - self.corners[0]).dot(self.normal)
    }

    /// The cosine of the angle between its normal and `up`.
    #[inline]
    pub fn lean(&self, up: Vector) -> Real {
        self.normal.dot(up.into())
    }

    /// Its normal, on the side that `point` is on.
    #[inline]
    pub fn normal_towards(&self, point: Vector) -> Vector {
        if self.distance_to(point) < 0.0 { -self.normal } else { self.normal }.into()
    }

    /// How far its plane is above `point`. It must not be upright.
    #[inline]
    pub fn height_over(&self, point: Vector, up: Vector) -> Real {
        -self.distance_to(point) / self.lean(up)
    }

    /// The furthest that it reaches along `direction`, from the origin.
    #[inline]
    pub fn reach_along(&self, direction: Vector) -> Real {
        let [a, b, c] = self.corners.map(|corner| corner.dot(direction.into()));
        greater(a, greater(b, c))
    }
}

#[cfg(test)]
mod tests {
    use rapier3d::parry::query::PointQuery;

    use super::*;

    #[test]
    fn its_nearest_point_is_as_near_as_rapiers() {
        let mut rng = fastrand::Rng::with_seed(14);
        let mut point = move || Vector::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0;
        for _ in 0..5000 {
            let [a, b, c, from] = [(); 4].map(|()| point());
            let ours = Facet::new([a, b, c].map(Vec3A::from)).nearest(from);
            let theirs = Triangle::new(a, b, c).project_local_point(from, true).point;
            assert!(ours.distance(theirs) < 1.0e-3, "{ours} is not {theirs}");
        }
    }

    #[test]
    fn one_with_no_area_is_a_line_or_a_point() {
        let from = Vector::new(1.5, 1.0, 0.0);
        assert_eq!(Facet::new([Vec3A::ZERO, Vec3A::X, Vec3A::X * 2.0]).nearest(from), Vector::X * 1.5);
        assert_eq!(Facet::new([Vec3A::Z; 3]).nearest(from), Vector::Z);
    }
}
