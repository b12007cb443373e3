//! Triangles seen from above.

use rapier3d::glamx::{Vec2, Vec3A};
use rapier3d::prelude::*;

/// A point seen from above.
#[inline(always)]
pub fn plan_view(point: Vec3A, up: Vector) -> Vec2 {
    if up == Vector::Y {
        return Vec2::new(point.x, point.z);
    }
    let (x, y) = Vec3A::from(up).any_orthonormal_pair();
    Vec2::new(point.dot(x), point.dot(y))
}

pub struct Outline {
    /// Counter-clockwise.
    pub corners: [Vec2; 3],
    /// Its bounds, drawn in by the slack so that neighbours which only touch do not overlap.
    pub low: Vec2,
    pub high: Vec2,
    slack: Real,
}

impl Outline {
    #[inline]
    pub fn new([a, b, c]: [Vec2; 3], slack: Real) -> Self {
        let corners = if (b - a).perp_dot(c - a) < 0.0 { [a, c, b] } else { [a, b, c] };
        Self { corners, low: a.min(b).min(c) + slack, high: a.max(b).max(c) - slack, slack }
    }

    #[inline]
    pub fn is_apart_from(&self, other: &Self) -> bool {
        let boxes_overlap = (self.low.cmplt(other.high) & other.low.cmplt(self.high)).all();
        !boxes_overlap || self.has_edge_against(other) || other.has_edge_against(self)
    }

    /// Whether all of `other` lies outside one of this triangle's edges.
    fn has_edge_against(&self, other: &Self) -> bool {
        (0..3).any(|index| {
            let from = self.corners[index];
            let edge = self.corners[(index + 1) % 3] - from;
            let slack = self.slack * edge.abs().max_element();
            other.corners.iter().all(|corner| edge.perp_dot(*corner - from) <= slack)
        })
    }
}
