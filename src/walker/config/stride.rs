//! Settings for speed and turning.

use rapier3d::prelude::Real;

use crate::math::PI;
use crate::{Error, check};

/// How fast a walker moves, and how quickly it gets there. `None` means at once.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct StrideConfig {
    /// The speed along the ground at full throttle, in m/s. Default: 5.
    pub speed: Real,
    /// In m/s². Unless [`PushConfig::force`](crate::PushConfig::force) is set, it also decides how hard the walker pushes. Default: 40.
    #[cfg_attr(feature = "serde", serde(with = "crate::stored::or_off"))]
    pub acceleration: Option<Real>,
    /// How quickly it sheds speed, its own or a shove's, in m/s². Default: 40.
    #[cfg_attr(feature = "serde", serde(with = "crate::stored::or_off"))]
    pub braking: Option<Real>,
    /// Both of those while in the air, where it also limits turning, in m/s². Default: 15.
    #[cfg_attr(feature = "serde", serde(with = "crate::stored::or_off"))]
    pub air_acceleration: Option<Real>,
}

impl Default for StrideConfig {
    fn default() -> Self {
        Self { speed: 5.0, acceleration: Some(40.0), braking: Some(40.0), air_acceleration: Some(15.0) }
    }
}

impl StrideConfig {
    pub(super) fn validate(&self) -> Result<(), Error> {
        check::between("stride.speed", self.speed, 0.0, 1.0e6)?;
        check::positive_if_set("stride.acceleration", self.acceleration)?;
        check::positive_if_set("stride.braking", self.braking)?;
        check::not_negative("stride.air_acceleration", self.air_acceleration.unwrap_or(0.0))
    }
}

/// How a walker turns.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct TurnConfig {
    /// The turn rate for each radian still to turn, in 1/s. Low values give wide, heavy curves. Default: 10.
    pub gain: Real,
    /// The fastest that it may turn, in rad/s. Default: no limit.
    #[cfg_attr(feature = "serde", serde(with = "crate::stored::or_off"))]
    pub max_rate: Option<Real>,
    /// The turn rate at full tilt under [`Walker::tank`](crate::Walker::tank), in rad/s. Default: π.
    pub tank_rate: Real,
}

impl Default for TurnConfig {
    fn default() -> Self {
        Self { gain: 10.0, max_rate: None, tank_rate: PI }
    }
}

impl TurnConfig {
    pub(super) fn validate(&self) -> Result<(), Error> {
        check::not_negative("turn.gain", self.gain)?;
        if let Some(max_rate) = self.max_rate {
            check::turn_rate("turn.max_rate", max_rate, check::SMALLEST)?;
        }
        check::turn_rate("turn.tank_rate", self.tank_rate, 0.0)
    }
}
