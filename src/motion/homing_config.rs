//! A homing flight's settings.

use rapier3d::prelude::{Real, Vector};

use crate::math::{PI, TAU};
use crate::stored::stored;
use crate::{Error, check};

/// A [`Homing`](super::Homing) flight's settings, in metres, seconds and radians.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HomingConfig {
    /// The speed that all the factors multiply, in m/s. Default: 7.2.
    pub speed: Real,
    /// Its speed while it homes, as a share of `speed`. Default: 0.9.
    pub cruise_factor: Real,
    /// How quickly its speed changes, in m/s². `None` means at once. Default: 5.4.
    pub acceleration: Option<Real>,
    /// The fastest that the nose turns, in rad/s. Its tightest turn has a radius of its speed over this. Default: 2π.
    pub turn_rate: Real,
    /// How near the target counts as arriving, in metres. Default: 0.15.
    pub arrival_radius: Real,
    /// The loop that it flies before it homes.
    pub flourish: FlourishConfig,
    /// Whether it holds its height, and arrives when it is above or below the target. Default: off.
    pub planar: bool,
    /// How far it rolls into its tightest turn, in radians. Default: 0, which keeps the wings level.
    pub bank_angle: Real,
    /// Which way is up in the world. Default: +Y.
    pub up: Vector,
    /// The axis of the model that its nose points along. Default: −Z.
    pub local_forward: Vector,
    /// The axis of the model that points up. If that is its nose too, the model's +Z is used. Default: +Y.
    pub local_up: Vector,
}

/// The launch and the level loop with which a flight can begin. The factors multiply [`HomingConfig::speed`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct FlourishConfig {
    /// How far round it goes, towards the target's side, in radians. It cannot arrive meanwhile. Default: none, and
    /// the flight starts at cruising speed.
    #[cfg_attr(feature = "serde", serde(with = "crate::stored::or_off"))]
    pub angle: Option<Real>,
    /// The speed at which it is launched. Default: 0.2.
    pub launch_factor: Real,
    /// The speed at which the loop begins. Default: 0.3.
    pub turn_in_factor: Real,
    /// The speed that it accelerates towards until the loop ends. Default: 1.5.
    pub top_factor: Real,
}

stored!(settings HomingConfig, format 2 {
    speed: Real,
    cruise_factor: Real,
    #[serde(with = "crate::stored::or_off")]
    acceleration: Option<Real>,
    turn_rate: Real,
    arrival_radius: Real,
    flourish: FlourishConfig,
    planar: bool,
    bank_angle: Real,
    up: Vector,
    local_forward: Vector,
    local_up: Vector,
});

impl Default for HomingConfig {
    fn default() -> Self {
        Self {
            speed: 7.2,
            cruise_factor: 0.9,
            acceleration: Some(5.4),
            turn_rate: TAU,
            arrival_radius: 0.15,
            flourish: FlourishConfig::default(),
            planar: false,
            bank_angle: 0.0,
            up: Vector::Y,
            local_forward: Vector::NEG_Z,
            local_up: Vector::Y,
        }
    }
}

impl Default for FlourishConfig {
    fn default() -> Self {
        Self { angle: None, launch_factor: 0.2, turn_in_factor: 0.3, top_factor: 1.5 }
    }
}

impl HomingConfig {
    /// Sets [`speed`](Self::speed).
    #[must_use]
    pub fn with_speed(self, speed: Real) -> Self {
        Self { speed, ..self }
    }

    /// Sets [`turn_rate`](Self::turn_rate).
    #[must_use]
    pub fn with_turn_rate(self, turn_rate: Real) -> Self {
        Self { turn_rate, ..self }
    }

    /// Sets [`arrival_radius`](Self::arrival_radius).
    #[must_use]
    pub fn with_arrival_radius(self, arrival_radius: Real) -> Self {
        Self { arrival_radius, ..self }
    }

    /// Sets [`FlourishConfig::angle`].
    #[must_use]
    pub fn with_flourish(mut self, angle: impl Into<Option<Real>>) -> Self {
        self.flourish.angle = angle.into();
        self
    }

    /// Sets [`planar`](Self::planar).
    #[must_use]
    pub fn with_planar(self, planar: bool) -> Self {
        Self { planar, ..self }
    }

    /// Sets [`bank_angle`](Self::bank_angle).
    #[must_use]
    pub fn with_bank_angle(self, bank_angle: Real) -> Self {
        Self { bank_angle, ..self }
    }

    /// Sets [`local_forward`](Self::local_forward).
    #[must_use]
    pub fn with_local_forward(self, nose: impl Into<Vector>) -> Self {
        Self { local_forward: nose.into(), ..self }
    }

    /// Checks every setting, as a flight does when it is given them.
    ///
    /// # Errors
    /// [`Error::InvalidSetting`], for the first setting that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check::between("speed", self.speed, 1.0e-6, 1.0e6)?;
        check::between("cruise_factor", self.cruise_factor, 0.001, 100.0)?;
        check::positive_if_set("acceleration", self.acceleration)?;
        check::turn_rate("turn_rate", self.turn_rate, check::SMALLEST)?;
        check::positive("arrival_radius", self.arrival_radius)?;
        check::angle("flourish.angle", self.flourish.angle.unwrap_or(0.0), check::LARGEST)?;
        check::between("flourish.top_factor", self.flourish.top_factor, 0.001, 100.0)?;
        check::between("flourish.launch_factor", self.flourish.launch_factor, 0.0, 100.0)?;
        check::between("flourish.turn_in_factor", self.flourish.turn_in_factor, 0.0, self.flourish.top_factor)?;
        check::angle("bank_angle", self.bank_angle, PI / 2.0)?;
        check::direction("up", self.up)?;
        check::direction("local_forward", self.local_forward)?;
        check::direction("local_up", self.local_up)
    }
}
