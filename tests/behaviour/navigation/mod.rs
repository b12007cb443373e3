//! Walkers that find their own way.

mod arriving;
mod avoiding;
mod baking;
mod changes;
mod finding;
mod links;
mod origin_shifts;
mod party;
#[cfg(feature = "serde")]
mod storing;
