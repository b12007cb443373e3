//! Settings for jumping.

use rapier3d::prelude::Real;

use crate::{Error, check};

/// How a walker jumps.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct JumpConfig {
    /// How far the feet rise while the button is held, in metres. Zero turns jumping off. Default: 1.2.
    pub height: Real,
    /// How many times harder gravity pulls on the way up once the button is let go. The lightest tap reaches
    /// `height` divided by this, so 1 makes every jump the same. Default: 6.
    pub release_gravity_factor: Real,
    /// How long after walking off a ledge a jump still works, in seconds. Default: 0.15.
    pub coyote_time: Real,
    /// How long before landing a press still counts, in seconds. Default: 0.15.
    pub buffer_time: Real,
    /// How many more jumps it has between landings. More than 255 is as many as it likes. Default: 0.
    pub air_jumps: u32,
}

impl Default for JumpConfig {
    fn default() -> Self {
        Self { height: 1.2, release_gravity_factor: 6.0, coyote_time: 0.15, buffer_time: 0.15, air_jumps: 0 }
    }
}

impl JumpConfig {
    pub(super) fn validate(&self) -> Result<(), Error> {
        check::between("jump.height", self.height, 0.0, 1.0e6)?;
        check::between("jump.release_gravity_factor", self.release_gravity_factor, 1.0, 1.0e3)?;
        check::not_negative("jump.coyote_time", self.coyote_time)?;
        check::not_negative("jump.buffer_time", self.buffer_time)
    }
}
