//! Walkers that find their own way.

mod answers;
mod arriving;
mod avoiding;
mod baking;
mod changes;
mod fidelity;
mod finding;
mod game_links;
mod kinds;
mod ladders;
mod links;
mod origin_shifts;
mod party;
#[cfg(feature = "serde")]
mod storing;
mod streaming;
mod water;
