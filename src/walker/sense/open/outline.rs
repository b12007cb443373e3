//! Triangles seen from above.

use rapier3d::glamx::{Vec2, Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles};
use rapier3d::prelude::*;

/// A point seen from above.
#[inline]
pub fn plan_view(point: Vec3A, up: Vector) -> Vec2 {
    if up == Vector::Y {
        return Vec2::new(point.x, point.z);
    }
    let (x, y) = Vec3A::from(up).any_orthonormal_pair();
    Vec2::new(point.dot(x), point.dot(y))
}

pub struct Outline {
    /// Its corners, one in each lane and counter-clockwise.
    x: Vec3A,
    y: Vec3A,
    /// Its lowest corner, and its highest one negated. They are drawn in by the slack, so that neighbours which only
    /// touch do not overlap.
    bounds: Vec4,
    slack: Real,
}

impl Outline {
    #[inline]
    pub fn new([a, b, c]: [Vec2; 3], slack: Real) -> Self {
        let (b, c) = if (b - a).perp_dot(c - a) < 0.0 { (c, b) } else { (b, c) };
        let bounds = Vec4::from((a.min(b).min(c), -a.max(b).max(c))) + slack;
        Self { x: Vec3A::new(a.x, b.x, c.x), y: Vec3A::new(a.y, b.y, c.y), bounds, slack }
    }

    #[inline]
    pub fn is_apart_from(&self, other: &Self) -> bool {
        let boxes_overlap = self.bounds.cmplt(-other.bounds.zwxy()).all();
        !boxes_overlap || self.has_edge_against(other) || other.has_edge_against(self)
    }

    /// Whether all of `other` lies outside one of this triangle's edges.
    #[inline]
    fn has_edge_against(&self, other: &Self) -> bool {
        let along_x = self.x.yzx() - self.x;
        let along_y = self.y.yzx() - self.y;
        let depth_of = |corner: usize| along_x * (other.y[corner] - self.y) - along_y * (other.x[corner] - self.x);
        depth_of(0).max(depth_of(1)).max(depth_of(2)).cmple(along_x.abs().max(along_y.abs()) * self.slack).any()
    }
}
