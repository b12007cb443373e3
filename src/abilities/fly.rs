//! Flying.

use rapier3d::prelude::Real;

use super::stick::take_in_3d;
use super::{settings_methods, state_methods};
use crate::math::capped;
use crate::stored::stored;
use crate::{Ability, Error, Movement, Senses, WalkerState, check};

/// How a walker flies.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FlyConfig {
    /// Its speed at full throttle, up and down too, in m/s. Default: 6.
    pub speed: Real,
    /// How quickly it gains and sheds speed, in m/s². Default: 30.
    pub acceleration: Real,
}

stored!(settings FlyConfig, format 1 { speed: Real, acceleration: Real });

impl Default for FlyConfig {
    fn default() -> Self {
        Self { speed: 6.0, acceleration: 30.0 }
    }
}

impl FlyConfig {
    /// Multiplies its speed and acceleration by `factor`.
    #[must_use]
    pub fn scaled(self, factor: Real) -> Self {
        Self { speed: self.speed * factor, acceleration: self.acceleration * factor }
    }

    /// Checks every setting.
    ///
    /// # Errors
    /// [`Error::InvalidSetting`], for the first setting that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check::not_negative("flying.speed", self.speed)?;
        check::positive("flying.acceleration", self.acceleration)
    }
}

/// Flies while it is [turned on](Self::set_flying), in the state [`WalkerState::Flying`].
///
/// The walker goes along its direction in three dimensions, up on jump and down on crouch, and still collides.
/// Nothing but the game turns it off: it goes on through a teleport or a knock-back.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fly {
    config: FlyConfig,
    is_flying: bool,
}

stored!(Fly, format 1 { config: FlyConfig, is_flying: bool });
settings_methods!(Fly, FlyConfig);

impl Fly {
    /// Turns flying on or off. It is off at first.
    pub fn set_flying(&mut self, is_flying: bool) {
        self.is_flying = is_flying;
    }

    /// Whether it is turned on.
    pub fn is_flying(&self) -> bool {
        self.is_flying
    }

    fn validate(&self) -> Result<(), Error> {
        self.config.validate()
    }
}

impl Ability for Fly {
    state_methods!(is_flying);

    #[inline]
    fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        if !self.is_flying {
            return;
        }
        let wanted = take_in_3d(senses, movement) * (self.config.speed * movement.speed_scale());
        let velocity = senses.velocity();
        movement.move_freely(velocity + capped(wanted - velocity, self.config.acceleration * senses.dt()));
        movement.claim(WalkerState::Flying);
    }

    fn act_stunned(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        self.act(senses, movement);
    }
}
