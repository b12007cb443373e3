//! A circle move's settings.

use rapier3d::prelude::Vector;

use super::Easing;
use crate::stored::stored;
use crate::{Error, check};

/// A [`CircleMove`](super::CircleMove)'s settings.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CircleMoveConfig {
    /// The axis through the centre. Positive angles are counter-clockwise, seen from its tip. Default: +Y.
    pub axis: Vector,
    /// The direction of bearing zero. Default: −Z, or +Y if the axis lies along Z.
    pub bearing_zero: Option<Vector>,
    /// How it speeds up and slows down. Default: linear.
    pub easing: Easing,
    /// Whether the body turns with the arc, as if on a turntable. If not, its spin is left alone. Default: on.
    pub turns_body: bool,
}

stored!(settings CircleMoveConfig, format 2 {
    axis: Vector,
    #[serde(with = "crate::stored::or_off")]
    bearing_zero: Option<Vector>,
    easing: Easing,
    turns_body: bool,
});

impl Default for CircleMoveConfig {
    fn default() -> Self {
        Self { axis: Vector::Y, bearing_zero: None, easing: Easing::Linear, turns_body: true }
    }
}

impl CircleMoveConfig {
    /// Sets [`axis`](Self::axis).
    #[must_use]
    pub fn with_axis(self, axis: impl Into<Vector>) -> Self {
        Self { axis: axis.into(), ..self }
    }

    /// Sets [`easing`](Self::easing).
    #[must_use]
    pub fn with_easing(self, easing: Easing) -> Self {
        Self { easing, ..self }
    }

    /// Sets [`turns_body`](Self::turns_body).
    #[must_use]
    pub fn with_turns_body(self, turns_body: bool) -> Self {
        Self { turns_body, ..self }
    }

    /// Checks every setting, as a move does when it is given them.
    ///
    /// # Errors
    /// [`Error::InvalidSetting`], for the first setting that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check::direction("axis", self.axis)?;
        self.bearing_zero.map_or(Ok(()), |zero| check::across("bearing_zero", zero, "axis", self.axis))
    }
}
