//! Predicting one walker in a networked game.

mod prediction;
mod snapshot;
#[cfg(feature = "serde")]
mod stored;

pub use snapshot::WalkerSnapshot;
