//! Settings for dashing.

use rapier3d::prelude::Real;

use crate::{Error, check};

/// How a walker dashes. A dash holds its height in the air, and a jump ends it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct DashConfig {
    /// How far it goes, in metres. Default: 3.
    pub distance: Real,
    /// How long that takes, in seconds. Default: 0.2.
    pub duration: Real,
    /// The wait from the end of one dash to the next, in seconds. Default: 0.4.
    pub cooldown: Real,
    /// How many dashes it has between landings. More than 255 is as many as it likes. Default: 1.
    pub air_dashes: u32,
}

impl Default for DashConfig {
    fn default() -> Self {
        Self { distance: 3.0, duration: 0.2, cooldown: 0.4, air_dashes: 1 }
    }
}

impl DashConfig {
    pub(super) fn validate(&self) -> Result<(), Error> {
        check::between("dash.distance", self.distance, 0.0, 1.0e6)?;
        check::between("dash.duration", self.duration, 0.01, 1.0e6)?;
        check::not_negative("dash.cooldown", self.cooldown)
    }
}
