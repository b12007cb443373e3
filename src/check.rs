//! Range checks for settings and arguments.

use std::fmt::Display;

use rapier3d::prelude::{Real, Vector};

use crate::Error;

/// The bounds on a magnitude. Products of a few such numbers still fit an `f32`.
pub(crate) const SMALLEST: Real = 1.0e-6;
pub(crate) const LARGEST: Real = 1.0e9;

pub(crate) fn require(
    holds: bool,
    field: &'static str,
    value: impl Display,
    allowed: impl Display,
) -> Result<(), Error> {
    if holds {
        return Ok(());
    }
    Err(Error::InvalidSetting { field, value: value.to_string(), allowed: allowed.to_string() })
}

pub(crate) fn between(field: &'static str, value: Real, min: Real, max: Real) -> Result<(), Error> {
    require((min..=max).contains(&value), field, value, format_args!("from {min} to {max}"))
}

/// From zero to `max`. The commonest mistake is to give degrees.
pub(crate) fn angle(field: &'static str, value: Real, max: Real) -> Result<(), Error> {
    require((0.0..=max).contains(&value), field, value, format_args!("in radians, from 0 to {max}"))
}

pub(crate) fn signed_angle(field: &'static str, value: Real) -> Result<(), Error> {
    require(value.abs() <= LARGEST, field, value, format_args!("in radians, from -{LARGEST} to {LARGEST}"))
}

pub(crate) fn turn_rate(field: &'static str, value: Real, min: Real) -> Result<(), Error> {
    let allowed = format_args!("in radians a second, from {min} to {LARGEST}");
    require((min..=LARGEST).contains(&value), field, value, allowed)
}

pub(crate) fn positive(field: &'static str, value: Real) -> Result<(), Error> {
    between(field, value, SMALLEST, LARGEST)
}

pub(crate) fn positive_if_set(field: &'static str, value: Option<Real>) -> Result<(), Error> {
    value.map_or(Ok(()), |value| positive(field, value))
}

pub(crate) fn not_negative(field: &'static str, value: Real) -> Result<(), Error> {
    between(field, value, 0.0, LARGEST)
}

/// Whether a vector is finite, and small enough for its products to stay so.
#[inline]
pub(crate) fn is_sane(value: Vector) -> bool {
    value.length_squared() <= LARGEST * LARGEST
}

pub(crate) fn vector(field: &'static str, value: Vector) -> Result<(), Error> {
    require(is_sane(value), field, value, format_args!("finite and no longer than {LARGEST}"))
}

/// The unit vector along `value`, if it has a direction.
pub(crate) fn as_direction(value: Vector) -> Option<Vector> {
    (is_sane(value) && value.length() >= SMALLEST).then(|| value.normalize())
}

pub(crate) fn direction(field: &'static str, value: Vector) -> Result<(), Error> {
    require(as_direction(value).is_some(), field, value, "finite and not zero")
}

/// Requires a direction that is clearly apart from the direction `other`.
pub(crate) fn across(field: &'static str, value: Vector, other_field: &str, other: Vector) -> Result<(), Error> {
    direction(field, value)?;
    let apart = value.normalize().cross(other.normalize()).length() > 0.01;
    require(apart, field, value, format_args!("not parallel to `{other_field}`"))
}
