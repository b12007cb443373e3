//! A character that walks, jumps, crouches and dashes. Start reading at [`chain`], which runs a tick.

mod ability;
mod build;
mod chain;
mod character;
mod commands;
mod config;
mod hits;
mod intent;
mod lock_on;
mod motor;
mod moves;
mod orders;
mod parts;
mod prediction;
mod queries;
mod report;
mod sense;
mod setup;
mod snapshot;
mod state;
mod steer;
#[cfg(feature = "serde")]
mod stored;
mod support;
mod tick;
mod travel;
mod weight;

pub use ability::{Ability, Movement, Neighbour, SensedPoint, SensedVolume, Senses};
pub use character::Character;
pub use config::{
    BodyConfig, CrouchConfig, DashConfig, GroundConfig, JumpConfig, StrideConfig, TurnConfig, WalkerConfig,
};
pub use parts::Walker;
pub use snapshot::WalkerSnapshot;
pub use state::{CancelReason, WalkerEvent, WalkerHit, WalkerState};
pub use support::Ground;
