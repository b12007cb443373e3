//! A character that walks, jumps, crouches and dashes. Start reading at [`tick`].
//!
//! Each of these uses only those before it: [`config`], [`state`], [`sense`], [`steer`], [`collide`], [`tick`].

mod ability;
mod character;
mod collide;
mod commands;
mod config;
mod parts;
mod portable;
mod queries;
mod reshaping;
mod sense;
mod setup;
mod state;
mod steer;
#[cfg(feature = "serde")]
mod stored;
mod suspension;
mod tick;
mod weight;

pub use ability::{Ability, Movable, Movement, Neighbour, SensedPoint, SensedVolume, Senses, Skills};
pub use character::Character;
pub use config::{
    AirConfig, BodyConfig, CrouchConfig, DashConfig, GroundConfig, JumpConfig, PaceConfig, PushConfig, StrideConfig,
    TurnConfig, WalkerConfig,
};
pub use parts::Walker;
pub(crate) use sense::ReplayedStep;
pub use state::{CancelReason, Ground, WalkerEvent, WalkerHit, WalkerState};
pub(crate) use state::{Memory, Steering};
#[cfg(feature = "serde")]
pub(crate) use stored::{NEWEST_FORMAT, snapshot_1};
