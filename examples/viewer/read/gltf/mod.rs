//! glTF and GLB.
//!
//! The gltf crate checks a whole file before it gives any of it, and refuses some that the specification allows. So the
//! JSON is read here, and only the parts that are needed are looked at.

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

pub(super) use character::parse as parse_character;
pub(super) use level::parse as parse_level;
