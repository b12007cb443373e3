//! Settings for the shape of a flight.

use rapier3d::prelude::Real;

use crate::{Error, check};

const LEAST_FACTOR: Real = 0.01;
const LARGEST_FACTOR: Real = 100.0;

/// How a walker flies between a take-off and a landing. A jump reaches its height whatever the factors are.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct AirConfig {
    /// How quickly it sheds level speed when the stick asks for less, in m/s². Zero keeps its momentum. With `None` it
    /// is [`StrideConfig::air_acceleration`](crate::StrideConfig::air_acceleration). Default: `None`.
    #[cfg_attr(feature = "serde", serde(with = "crate::stored::or_off"))]
    pub braking: Option<Real>,
    /// Multiplies gravity on the way up. Default: 1.
    pub rise_gravity_factor: Real,
    /// Multiplies gravity on the way down. Default: 1.
    pub fall_gravity_factor: Real,
    /// Multiplies gravity in their place at the top of a jump, while the button is held. Default: 1.
    pub apex_gravity_factor: Real,
    /// A jump is at its top while it rises or falls slower than this, in m/s. Default: 0.
    pub apex_speed: Real,
    /// The share of its rise up a slope that a jump keeps, from 0 to 1. Default: 0.
    pub slope_rise_share: Real,
    /// Whether crouching in the air draws its feet up, so that it reaches higher ledges. Default: off.
    pub tucks_feet: bool,
}

impl Default for AirConfig {
    fn default() -> Self {
        Self {
            braking: None,
            rise_gravity_factor: 1.0,
            fall_gravity_factor: 1.0,
            apex_gravity_factor: 1.0,
            apex_speed: 0.0,
            slope_rise_share: 0.0,
            tucks_feet: false,
        }
    }
}

impl AirConfig {
    pub(super) fn validate(&self) -> Result<(), Error> {
        check::not_negative("air.braking", self.braking.unwrap_or(0.0))?;
        check::between("air.rise_gravity_factor", self.rise_gravity_factor, LEAST_FACTOR, LARGEST_FACTOR)?;
        check::between("air.fall_gravity_factor", self.fall_gravity_factor, LEAST_FACTOR, LARGEST_FACTOR)?;
        check::between("air.apex_gravity_factor", self.apex_gravity_factor, LEAST_FACTOR, LARGEST_FACTOR)?;
        check::between("air.apex_speed", self.apex_speed, 0.0, 1.0e6)?;
        check::between("air.slope_rise_share", self.slope_rise_share, 0.0, 1.0)
    }

    /// The seconds until a walker that rises at `speed` has come down to `drop` below where it is, or else has reached
    /// its top. `pull` is gravity, in m/s². Any time gained at the apex is left out.
    pub fn time_in_air(&self, pull: Real, speed: Real, drop: Real) -> Real {
        let pull = pull.max(Real::EPSILON);
        let (rising, sinking) = (speed.max(0.0), (-speed).max(0.0));
        let rise_time = rising / (pull * self.rise_gravity_factor);
        let fall_pull = pull * self.fall_gravity_factor;
        let fall = drop + 0.5 * rising * rise_time;
        rise_time + ((sinking * sinking + 2.0 * fall_pull * fall).max(0.0).sqrt() - sinking) / fall_pull
    }

    /// How far it has risen, `seconds` after it set off upwards at `speed`. Any hang at the apex is left out.
    #[cfg(feature = "navigation")]
    pub(crate) fn height_after(&self, pull: Real, speed: Real, seconds: Real) -> Real {
        let rising = seconds.min(speed / (pull * self.rise_gravity_factor));
        let falling = seconds - rising;
        (speed - 0.5 * pull * self.rise_gravity_factor * rising) * rising
            - 0.5 * pull * self.fall_gravity_factor * falling * falling
    }

    /// The upward speed that reaches `height` against `pull`.
    pub(crate) fn speed_to_reach(&self, height: Real, pull: Real) -> Real {
        let apex_height = (self.apex_speed * self.apex_speed / (2.0 * pull * self.apex_gravity_factor)).min(height);
        (2.0 * pull * (self.apex_gravity_factor * apex_height + self.rise_gravity_factor * (height - apex_height)))
            .sqrt()
    }
}
