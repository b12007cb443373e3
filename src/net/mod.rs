//! Networked games: inputs, snapshots, predicting the local player and showing the others.

mod easing;
mod history;
mod input;
mod input_buffer;
mod names;
mod nearby;
mod player;
mod predictor;
mod remote;
mod replay;
mod restoring;
mod rewind;
mod snapshot;
#[cfg(feature = "serde")]
mod stored;
mod told;

pub use input::{GiveInput, PlayerInput, WalkerInput};
pub use input_buffer::InputBuffer;
pub use nearby::{BodySnapshot, Nearby};
pub use player::Predictable;
pub use predictor::{Correction, Predictor, PredictorConfig};
pub use remote::{RemoteConfig, RemotePlayer};
pub use snapshot::{CharacterSnapshot, WalkerSnapshot};
