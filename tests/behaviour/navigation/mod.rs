//! Walkers that find their own way.

mod arriving;
mod avoiding;
#[cfg(feature = "navigation")]
mod baking;
#[cfg(feature = "navigation")]
mod changes;
#[cfg(feature = "navigation")]
mod finding;
#[cfg(feature = "navigation")]
mod links;
mod party;
#[cfg(all(feature = "navigation", feature = "serde"))]
mod storing;
