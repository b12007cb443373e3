//! Angles and rotations. A *turn* is an axis scaled by an angle.

use rapier3d::glamx::Vec3A;
use rapier3d::prelude::{Real, Rotation, Vector};

use super::{PI, atan2, flatten, sin_cos};

/// Rounding can put an angle this many radians to either side of a half turn.
const HALF_TURN_ROUNDING: Real = 1.0e-4;
/// A length under this, or a squared length, has no direction.
const VANISHING: Real = 1.0e-12;
/// What is left of a preferred axis will do if its squared length is over this.
const USABLE_SQUARED: Real = 1.0e-6;
/// The series below are exact to rounding under these squares of an angle, and of the sine of half an angle.
const SMALL_ANGLE_SQUARED: Real = 0.09;
const SMALL_SINE_SQUARED: Real = 0.02;

/// The angle in radians that turns `from` onto `to` about `axis`, in (−π, π].
///
/// It is positive counter-clockwise, seen from the tip of `axis`. Lengths do not matter, nor do the parts of `from`
/// and `to` that lie along `axis`. It is zero where there is no angle to measure.
///
/// ```
/// use footwork::signed_angle;
/// use rapier3d::prelude::Vector;
///
/// let left = signed_angle(-Vector::Z, -Vector::X, Vector::Y);
/// assert!((left.to_degrees() - 90.0).abs() < 1e-4);
/// ```
pub fn signed_angle(from: impl Into<Vector>, to: impl Into<Vector>, axis: impl Into<Vector>) -> Real {
    let Some(axis) = unit(axis.into()) else { return 0.0 };
    let flat = |vector: Vector| Some(flatten(unit(vector)?, axis)).filter(|flat| flat.length_squared() > VANISHING);
    match (flat(from.into()), flat(to.into())) {
        (Some(from), Some(to)) => unit_signed_angle(from, to, axis),
        _ => 0.0,
    }
}

/// Normalises vectors whose squared length would overflow or vanish too.
fn unit(vector: Vector) -> Option<Vector> {
    (vector / vector.abs().max_element()).try_normalize()
}

/// [`signed_angle`], for a unit `axis` and two vectors at right angles to it.
#[inline]
pub(crate) fn unit_signed_angle(from: Vector, to: Vector, axis: Vector) -> Real {
    let angle = atan2(from.cross(to).dot(axis), from.dot(to));
    if angle <= -PI { PI } else { angle }
}

/// Makes a half turn go the same way every time, whichever side rounding has put it on.
#[inline]
pub(crate) fn short_way(angle: Real) -> Real {
    if angle < -PI + HALF_TURN_ROUNDING { angle + 2.0 * PI } else { angle }
}

/// Rotates a vector that is at right angles to the unit `axis`.
#[inline]
pub(crate) fn rotate_about(vector: Vector, axis: Vector, (sin, cos): (Real, Real)) -> Vector {
    vector * cos + axis.cross(vector) * sin
}

#[inline]
pub(crate) fn rotation_by(turn: Vector) -> Rotation {
    let squared = turn.length_squared();
    // A tick's turn is nearly always this small.
    if squared < SMALL_ANGLE_SQUARED {
        let axis = turn * (0.5 - squared * (1.0 / 48.0 - squared * (1.0 / 3840.0)));
        return Rotation::from_xyzw(axis.x, axis.y, axis.z, 1.0 - squared * (1.0 / 8.0 - squared * (1.0 / 384.0)));
    }
    let angle = squared.sqrt();
    let (sin, cos) = sin_cos(angle / 2.0);
    let axis = turn * (sin / angle);
    Rotation::from_xyzw(axis.x, axis.y, axis.z, cos)
}

/// Takes the rounding out of a product of unit rotations.
#[inline]
pub(crate) fn renormalised(rotation: Rotation) -> Rotation {
    rotation * (1.5 - 0.5 * rotation.length_squared())
}

/// The shortest turn from one orientation to another.
#[inline]
pub(crate) fn turn_between(from: Rotation, to: Rotation) -> Vector {
    let delta = to * from.conjugate();
    let squared = delta.xyz().length_squared();
    // As in `rotation_by`, for twice the arcsine.
    if squared < SMALL_SINE_SQUARED {
        return delta.xyz()
            * (2.0 + squared * (1.0 / 3.0 + squared * (3.0 / 20.0 + squared * (5.0 / 56.0)))).copysign(delta.w);
    }
    let sin = squared.sqrt();
    delta.xyz() * ((2.0 * atan2(sin, delta.w.abs()) / sin).copysign(delta.w))
}

/// The unit axis and the angle of the shortest turn from the unit vector `from` towards `to`.
///
/// Where the two are in line any axis would do, and it is the one nearest to `prefer`.
#[inline]
pub(crate) fn turn_onto(from: Vector, to: Vector, prefer: Vector) -> (Vector, Real) {
    let cross = Vec3A::from(from).cross(to.into());
    let cos = Vec3A::from(from).dot(to.into());
    let sin = cross.length();
    let angle = atan2(sin, cos);
    if sin > HALF_TURN_ROUNDING * -cos && sin > VANISHING {
        return ((cross / sin).into(), angle);
    }
    let axis = flatten(prefer, from);
    (if axis.length_squared() > USABLE_SQUARED { axis.normalize() } else { from.any_orthonormal_vector() }, angle)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_signed_angle_recovers_any_rotation_about_any_axis() {
        let axis = Vector::new(1.0, 2.0, -2.0);
        let from = Vector::new(3.0, 0.5, 1.0);
        for degrees in -179..180 {
            let angle = (degrees as Real).to_radians();
            let to = Rotation::from_axis_angle(axis / 3.0, angle) * from * 7.0 + axis;
            assert!((signed_angle(from, to, axis) - angle).abs() < 1.0e-5, "{degrees}");
        }
    }

    #[test]
    fn opposite_directions_are_plus_pi_apart() {
        for from in [Vector::X, -Vector::X, Vector::Z, -Vector::Z] {
            assert_eq!(signed_angle(from, -from, Vector::Y), PI);
            assert_eq!(signed_angle(from, -from, -Vector::Y), PI);
        }
    }

    #[test]
    fn vectors_with_no_direction_have_no_angle() {
        for bad in [Vector::ZERO, Vector::NAN, Vector::INFINITY] {
            assert_eq!(signed_angle(bad, Vector::X, Vector::Y), 0.0);
            assert_eq!(signed_angle(Vector::Z, Vector::X, bad), 0.0);
        }
        assert_eq!(signed_angle(Vector::Y, Vector::X, Vector::Y), 0.0);
    }

    #[test]
    fn a_turn_between_orientations_takes_the_short_way() {
        let turn = turn_between(Rotation::from_rotation_y(3.0), Rotation::from_rotation_y(-3.0));
        assert!(turn.distance(Vector::Y * (2.0 * PI - 6.0)) < 1.0e-5);
    }
}
