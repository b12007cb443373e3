//! Settings for crouching.

use rapier3d::prelude::Real;

use crate::{Error, check};

/// How a walker crouches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct CrouchConfig {
    /// Its height while crouched, as a share of its full height. It never gets lower than two radii. Lower than a
    /// step's height plus that, it is narrower and takes only lower steps. Default: 0.6.
    pub height_factor: Real,
    /// Its speed while crouched, as a share of its full speed. Default: 0.5.
    pub speed_factor: Real,
}

impl Default for CrouchConfig {
    fn default() -> Self {
        Self { height_factor: 0.6, speed_factor: 0.5 }
    }
}

impl CrouchConfig {
    pub(super) fn validate(&self) -> Result<(), Error> {
        check::between("crouch.height_factor", self.height_factor, 0.0, 1.0)?;
        check::between("crouch.speed_factor", self.speed_factor, 0.0, 1.0)
    }
}
