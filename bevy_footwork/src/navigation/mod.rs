//! Navigation meshes that keep up with the level.

mod components;
mod kept_mesh;
mod scenery;
pub(crate) mod upkeep;

pub use components::{LevelNavMesh, NavBaking, OwnNavMesh};
