//! Ladders, ledges, walls, water, flight and parkour.
//! They know the walker only through [`Ability`](crate::Ability), as a game's do.

mod carry;
mod crouch_slide;
mod fly;
mod free_climb;
mod hold;
mod ladder;
mod ledge;
mod line;
mod mantle;
mod parkour;
mod rails;
mod rebound;
mod rope;
mod shimmy;
mod stick;
mod swim;
mod traversal;
mod vault;
mod wall;
mod wall_run;
mod wall_stick;
mod water;
mod zip_line;

pub use carry::{Carry, CarryConfig, CarryRefusal};
pub use crouch_slide::{CrouchSlide, SlideConfig};
pub use fly::{Fly, FlyConfig};
pub use free_climb::{ClimbConfig, FreeClimb};
pub use hold::{HeldPlace, Hold};
pub use ladder::{LadderClimb, LadderConfig};
pub use ledge::{LedgeConfig, LedgeGrab};
pub use parkour::Parkour;
pub use rope::{RopeConfig, RopeSwing};
pub use swim::{Swim, SwimConfig};
pub use traversal::Traversal;
pub use vault::{Vault, VaultConfig};
pub use wall::{WallConfig, WallSlide};
pub use wall_run::{WallRun, WallRunConfig};
pub use zip_line::{ZipLine, ZipLineConfig};

/// Gives a type with a `config` field the methods that set and read it.
macro_rules! settings_methods {
    ($ability:ident, $config:ident) => {
        impl $ability {
            /// One with these settings.
            ///
            /// # Errors
            /// If a setting is out of range.
            pub fn new(config: $config) -> Result<Self, $crate::Error> {
                let mut ability = Self::default();
                ability.set_config(config).map(|()| ability)
            }

            /// The settings in force.
            pub fn config(&self) -> &$config {
                &self.config
            }

            /// Changes the settings.
            ///
            /// # Errors
            /// If a setting is out of range. The old settings then stay.
            pub fn set_config(&mut self, config: $config) -> Result<(), $crate::Error> {
                config.validate().map(|()| self.config = config)
            }
        }
    };
}

pub(crate) use settings_methods;

/// Gives an ability that has a `validate` method the two methods that put these fields in a snapshot. With `parts`, the
/// fields are abilities themselves. `unless` names the test of a walker for which its next act would start afresh anyway.
macro_rules! state_methods {
    (parts $($part:ident),+) => {
        fn save_state(&self, walker: &$crate::Walker, state: &mut $crate::StateWriter<'_>) {
            $(self.$part.save_state(walker, state);)+
        }

        fn restore_state(&mut self, state: &mut $crate::StateReader<'_>) -> Option<()> {
            $(self.$part.restore_state(state)?;)+
            Some(())
        }
    };
    ($($field:ident),+ $(; unless $is_over:path)?) => {
        #[allow(unused_variables, reason = "only some ask the walker")]
        fn save_state(&self, walker: &$crate::Walker, state: &mut $crate::StateWriter<'_>) {
            let fresh = (false $(|| $is_over(walker))?).then(Self::default);
            // With no `..`, a new field cannot be left out.
            let Self { config: _, $($field),+ } = fresh.as_ref().unwrap_or(self);
            $(state.put($field);)+
        }

        fn restore_state(&mut self, state: &mut $crate::StateReader<'_>) -> Option<()> {
            let restored = Self { config: self.config, $($field: state.take()?),+ };
            restored.validate().ok().map(|()| *self = restored)
        }
    };
}

use state_methods;

/// Checks the state of an ability that is being loaded.
pub(crate) fn check_state(is_sane: bool) -> Result<(), crate::Error> {
    crate::check::require(is_sane, "state", "out of range", "as the ability stored it")
}
