//! Ladders, ledges, walls, water and flight.
//! They know the walker only through [`Ability`](crate::Ability), as a game's do.

mod fly;
mod hold;
mod ladder;
mod ledge;
mod mantle;
mod rails;
mod rebound;
mod stick;
mod swim;
mod traversal;
mod wall;
mod water;

pub use fly::{Fly, FlyConfig};
pub use hold::{HeldPlace, Hold};
pub use ladder::{LadderClimb, LadderConfig};
pub use ledge::{LedgeConfig, LedgeGrab};
pub use swim::{Swim, SwimConfig};
pub use traversal::Traversal;
pub use wall::{WallConfig, WallSlide};

/// Gives an ability with a `config` field the methods that set and read it.
macro_rules! settings_methods {
    ($ability:ident, $config:ident) => {
        impl $ability {
            /// The ability, with these settings.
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

/// Checks the state of an ability that is being loaded.
pub(crate) fn check_state(is_sane: bool) -> Result<(), crate::Error> {
    crate::check::require(is_sane, "state", "out of range", "as the ability stored it")
}
