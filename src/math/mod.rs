//! Geometry as functions of vectors, with no bodies.

mod angle;
mod circle;
mod half_plane;
mod level;
mod outline;
mod pursuit;
mod spline;
mod trig;

pub use angle::signed_angle;
pub(crate) use angle::{
    renormalised, rotate_about, rotation_by, short_way, turn_between, turn_onto, unit_signed_angle,
};
pub(crate) use circle::Circle;
pub(crate) use half_plane::{HalfPlane, nearest_within};
pub(crate) use level::{LevelAxes, level_share_on_slope, speed_along_slope};
pub(crate) use outline::Outline;
pub(crate) use pursuit::{depth_in_turn, intercept, turning_radius};
use rapier3d::glamx::Vec3A;
use rapier3d::prelude::{Real, Rotation, Vector};
pub(crate) use spline::Cubic;
pub(crate) use trig::*;

/// A zero to put after the last vector of a `repr(C)` struct.
///
/// The compiler loads a vector along with the four bytes after it. If those are a flag or a tag they read as a denormal
/// number, which takes an Intel processor over a hundred cycles to multiply.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct SpareLane(u32);

/// The part of `vector` at right angles to the unit vector `axis`.
#[inline]
pub(crate) fn flatten(vector: Vector, axis: Vector) -> Vector {
    vector - axis * vector.dot(axis)
}

/// `vector`, turned by `rotation`. Glam's own product is not inlined, and the call costs as much as the sums.
#[inline(always)]
pub(crate) fn turned(rotation: Rotation, vector: Vec3A) -> Vec3A {
    let axis = Vec3A::from_vec4(rotation.into());
    let twice_across = 2.0 * axis.cross(vector);
    vector + twice_across * rotation.w + axis.cross(twice_across)
}

/// `value`, kept within `limit` of zero. Unlike `clamp` it cannot panic.
#[inline]
pub(crate) fn within(value: Real, limit: Real) -> Real {
    let value = if value > limit { limit } else { value };
    if value < -limit { -limit } else { value }
}

/// The greater of two numbers that are not NaN. `max` takes five instructions to allow for that, and this takes one.
#[inline(always)]
pub(crate) fn greater(a: Real, b: Real) -> Real {
    if a > b { a } else { b }
}

/// Likewise the lesser.
#[inline(always)]
pub(crate) fn lesser(a: Real, b: Real) -> Real {
    if a < b { a } else { b }
}

/// Takes `dt` off a timer that stops at zero.
#[inline(always)]
pub(crate) fn count_down(timer: &mut Real, dt: Real) {
    *timer = greater(*timer - dt, 0.0);
}

/// `vector`, shortened to `limit` if it is longer.
#[inline]
pub(crate) fn capped(vector: Vector, limit: Real) -> Vector {
    let squared = vector.length_squared();
    if squared > limit * limit { vector * (limit / squared.sqrt()) } else { vector }
}

/// The share of a gap that closes in `seconds`, when it shrinks at `rate` times its size a second.
#[inline]
pub(crate) fn closed_share(rate: Real, seconds: Real) -> Real {
    1.0 - exp(-rate * seconds)
}

/// `velocity`, speeded up along `flow` by no more than `limit` until it keeps up with it. It is never slowed.
pub(crate) fn drawn_along(velocity: Vector, flow: Vector, limit: Option<Real>) -> Vector {
    let (direction, speed) = flow.normalize_and_length();
    if speed == 0.0 {
        return velocity;
    }
    let shortfall = (speed - velocity.dot(direction)).max(0.0);
    velocity + direction * limit.map_or(shortfall, |limit| shortfall.min(limit))
}

/// `vector == Vector::ZERO`, in a third of the instructions.
#[inline(always)]
pub(crate) fn is_zero(vector: Vector) -> bool {
    const SIGN: u32 = 1 << 31;
    (vector.x.to_bits() | vector.y.to_bits() | vector.z.to_bits()) & !SIGN == 0
}
