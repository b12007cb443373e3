//! glTF and GLB.
//!
//! The gltf crate opens the container, and gives the types of nodes and accessors. Its `Document` is not used: that refuses a
//! whole file for a fault in a part that is not needed, refuses some files that the specification allows, and its readers
//! know nothing of quantised, meshopt or Draco data.

mod accessor;
mod animation;
mod buffers;
mod character;
mod document;
mod draco;
mod level;
mod material;
mod nodes;
mod primitive;

pub(super) use animation::{names_of_clips, parse as parse_clips};
pub(super) use character::parse as parse_character;
pub(super) use level::parse as parse_level;
