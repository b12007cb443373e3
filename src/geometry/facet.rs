//! A triangle, in the form that the processor's vector instructions work on.

use rapier3d::glamx::{Mat3A, Vec3A, Vec3Swizzles};
use rapier3d::prelude::*;

use super::ray::{Hit, cast_at_triangle};
use crate::geometry::column::Span;

/// With twice its area less than this, the square of that has lost its precision.
const NO_AREA: Real = 1.0e-18;

#[derive(Clone, Copy)]
pub struct Facet {
    pub corners: [Vec3A; 3],
    /// The unit vector about which the corners go counter-clockwise, or zero if they are in a line.
    pub normal: Vec3A,
}

/// Three points, one in each lane, so that one sum serves for all the corners or all the edges.
#[derive(Clone, Copy)]
struct Trio {
    x: Vec3A,
    y: Vec3A,
    z: Vec3A,
}

impl Trio {
    #[inline(always)]
    fn new([a, b, c]: [Vec3A; 3]) -> Self {
        let Mat3A { x_axis: x, y_axis: y, z_axis: z } = Mat3A::from_cols(a, b, c).transpose();
        Self { x, y, z }
    }

    /// From each to the next.
    #[inline(always)]
    fn edges(&self) -> Self {
        Self { x: self.x.yzx() - self.x, y: self.y.yzx() - self.y, z: self.z.yzx() - self.z }
    }

    #[inline(always)]
    fn dot(&self, other: &Self) -> Vec3A {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    fn along(&self, direction: Vec3A) -> Vec3A {
        self.x * direction.x + self.y * direction.y + self.z * direction.z
    }

    #[inline(always)]
    fn cross(&self, other: &Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }
}

/// How far along each edge its nearest point to the origin is, given the edge's dot products with its start and itself.
#[inline(always)]
fn nearest_shares(with_start: Vec3A, with_itself: Vec3A) -> Vec3A {
    (-with_start / with_itself.max(Vec3A::splat(Real::MIN_POSITIVE))).max(Vec3A::ZERO).min(Vec3A::ONE)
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
    #[inline]
    pub fn nearest(&self, point: Vector) -> Vector {
        let point = Vec3A::from(point);
        let [a, b, c] = self.corners;
        let starts = Trio::new([a - point, b - point, c - point]);
        let edges = starts.edges();
        if starts.cross(&edges).along(self.normal).cmpgt(Vec3A::ZERO).all() {
            return (point + self.normal * (a - point).dot(self.normal)).into();
        }
        let shares = nearest_shares(starts.dot(&edges), edges.dot(&edges));
        let nearest =
            Trio { x: starts.x + edges.x * shares, y: starts.y + edges.y * shares, z: starts.z + edges.z * shares };
        let squares = nearest.dot(&nearest);
        let edge = squares.cmpeq(Vec3A::splat(squares.min_element())).bitmask().trailing_zeros().min(2) as usize;
        Vector::from(point) + Vector::new(nearest.x[edge], nearest.y[edge], nearest.z[edge])
    }

    /// How near it comes to the upright line through the origin, and its heights. `axes` turn up into +Y, if it is not.
    #[inline(always)]
    pub fn span(&self, axes: Option<&Mat3A>) -> Span {
        let [a, b, c] = self.corners;
        let starts = Trio::new(axes.map_or(self.corners, |axes| [*axes * a, *axes * b, *axes * c]));
        let Trio { x, y: heights, z } = starts;
        let edges = starts.edges();
        let shares = nearest_shares(x * edges.x + z * edges.z, edges.x * edges.x + edges.z * edges.z);
        let nearest_x = x + edges.x * shares;
        let nearest_z = z + edges.z * shares;
        let to_edge = (nearest_x * nearest_x + nearest_z * nearest_z).min_element().sqrt();
        let sides = starts.cross(&edges).y;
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
        reach_of(self.corners, direction)
    }
}

#[inline(always)]
pub fn reach_of(corners: [Vec3A; 3], direction: Vector) -> Real {
    Trio::new(corners).along(direction.into()).max_element()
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
