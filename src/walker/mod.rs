//! A character that walks, jumps, crouches and dashes. Start reading at [`chain`], which runs a tick.

mod ability;
mod body;
mod build;
mod builders;
mod chain;
mod character;
mod column;
mod commands;
mod config;
mod eye;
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
pub use body::BodyConfig;
pub use character::Character;
pub use config::WalkerConfig;
pub use eye::Eye;
pub use moves::{CrouchConfig, DashConfig, JumpConfig};
pub use parts::Walker;
#[cfg(feature = "navigation")]
pub(crate) use sense::{Piece, each_piece};
pub use snapshot::WalkerSnapshot;
pub use state::{CancelReason, WalkerEvent, WalkerHit, WalkerState};
pub use steer::{StrideConfig, TurnConfig};
pub use support::{Ground, GroundConfig};
