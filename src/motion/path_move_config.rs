//! A path move's settings.

use rapier3d::prelude::{Real, Vector};

use super::Easing;
use crate::math::PI;
use crate::stored::stored;
use crate::{Error, check};

/// A [`PathMove`](super::PathMove)'s settings.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PathMoveConfig {
    /// How it speeds up and slows down. Default: linear, which is an even pace.
    pub easing: Easing,
    /// Whether it curves on from the last point to where it started, within the same time. Default: off.
    pub is_loop: bool,
    /// The axis of the body that turns to point along the path. Default: none. A dynamic body is then kept from
    /// turning, and a kinematic one keeps any spin that the game gives it.
    pub facing: Option<Vector>,
    /// The furthest that a body which faces along the path rolls into a turn, in radians. Default: 0.
    pub bank_angle: Real,
    /// Which way is up in the world, for such a body. Default: +Y.
    pub up: Vector,
    /// The axis of that body which points up. If that is `facing` too, its +Z is used. Default: +Y.
    pub local_up: Vector,
}

stored!(settings PathMoveConfig, format 2 {
    easing: Easing,
    is_loop: bool,
    #[serde(with = "crate::stored::or_off")]
    facing: Option<Vector>,
    bank_angle: Real,
    up: Vector,
    local_up: Vector,
});

impl Default for PathMoveConfig {
    fn default() -> Self {
        Self {
            easing: Easing::Linear,
            is_loop: false,
            facing: None,
            bank_angle: 0.0,
            up: Vector::Y,
            local_up: Vector::Y,
        }
    }
}

impl PathMoveConfig {
    /// Sets [`easing`](Self::easing).
    #[must_use]
    pub fn with_easing(self, easing: Easing) -> Self {
        Self { easing, ..self }
    }

    /// Sets [`is_loop`](Self::is_loop).
    #[must_use]
    pub fn with_loop(self, is_loop: bool) -> Self {
        Self { is_loop, ..self }
    }

    /// Sets [`facing`](Self::facing).
    #[must_use]
    pub fn with_facing(self, local_axis: impl Into<Vector>) -> Self {
        Self { facing: Some(local_axis.into()), ..self }
    }

    /// Sets [`bank_angle`](Self::bank_angle).
    #[must_use]
    pub fn with_bank_angle(self, bank_angle: Real) -> Self {
        Self { bank_angle, ..self }
    }

    /// Checks every setting, as a move does when it is given them.
    ///
    /// # Errors
    /// [`Error::InvalidSetting`], for the first setting that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        self.facing.map_or(Ok(()), |facing| check::direction("facing", facing))?;
        check::angle("bank_angle", self.bank_angle, PI / 2.0)?;
        check::direction("up", self.up)?;
        check::direction("local_up", self.local_up)
    }
}
