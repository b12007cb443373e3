//! The circle through a point about an axis, shared by circle moves, orbits and lock-on.

use rapier3d::prelude::{Real, Vector};

use super::{flatten, rotate_about, short_way, sin_cos, unit_signed_angle};

/// Offsets from a centre, as an angle, a radius and a height along the axis.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Circle {
    pub axis: Vector,
    /// The unit vector from the axis to the point at angle zero.
    pub outward: Vector,
    pub radius: Real,
    pub height: Real,
}

impl Circle {
    /// The circle about the unit `axis` that has `offset` at angle zero, unless `offset` is on the axis.
    pub fn through(offset: Vector, axis: Vector) -> Option<Self> {
        let (flat, height) = (flatten(offset, axis), offset.dot(axis));
        let radius = flat.length();
        (radius > 1.0e-5 * (1.0 + height.abs())).then(|| Self { axis, outward: flat / radius, radius, height })
    }

    /// The offset at `angle`, counter-clockwise, and at `radius` from the axis.
    #[inline]
    pub fn offset_at(&self, angle: Real, radius: Real) -> Vector {
        rotate_about(self.outward, self.axis, sin_cos(angle)) * radius + self.axis * self.height
    }

    pub fn is_sane(&self) -> bool {
        self.axis.is_normalized() && self.outward.is_normalized() && self.radius.is_finite() && self.height.is_finite()
    }

    /// The counter-clockwise direction of travel at angle zero.
    pub fn tangent(&self) -> Vector {
        self.axis.cross(self.outward)
    }

    /// The angle from zero to `direction`, the short way.
    pub fn angle_to(&self, direction: Vector) -> Real {
        short_way(unit_signed_angle(self.outward, flatten(direction, self.axis), self.axis))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::PI;

    #[test]
    fn a_quarter_turn_about_y_takes_x_to_minus_z_at_the_same_height() {
        let circle = Circle::through(Vector::new(2.0, 5.0, 0.0), Vector::Y).unwrap();
        assert!(circle.offset_at(PI / 2.0, circle.radius).distance(Vector::new(0.0, 5.0, -2.0)) < 1.0e-6);
        assert!((circle.angle_to(-Vector::Z) - PI / 2.0).abs() < 1.0e-6);
    }

    #[test]
    fn no_circle_passes_through_the_axis() {
        assert_eq!(Circle::through(Vector::Y * 3.0, Vector::Y), None);
    }
}
