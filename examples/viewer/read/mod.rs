//! Reads levels and characters from OBJ and glTF files. Nothing here draws, so other programs can include it.

mod character;
mod clip;
mod error;
mod features;
mod folder;
mod gltf;
mod level;
mod look;
mod names;
mod obj;
mod part;
mod pictures;
mod placing;
mod skeleton;
mod source;
#[cfg(test)]
pub mod tests;
mod text;

pub use character::{CharacterFile, clips_in, read_character};
pub use clip::Clip;
pub use error::warning_lines;
pub use features::{Feature, FeatureKind};
pub use level::{Wanted, read_level};
pub use look::{Alpha, Look, Map, Material, Wrap};
pub use names::words_of;
pub use part::Part;
pub use placing::Placing;
pub use skeleton::Transform;
#[cfg_attr(not(target_arch = "wasm32"), allow(unused_imports))]
pub use source::GivenFile;
pub use source::Source;
pub use text::read_text;

pub const MAX_MEGABYTES: usize = 128;
/// What compressed geometry may grow to.
const MAX_UNPACKED_MEGABYTES: usize = 1024;
const MAX_TRIANGLES: usize = 1_000_000;
const MAX_POLYGON_CORNERS: usize = 1_000;
/// In metres from the origin. Further out, an `f32` is too coarse to walk on.
const MAX_COORDINATE: f32 = 10_000.0;
/// In pixels.
const MAX_PICTURE_SIDE: u32 = 8192;
/// For all of a file's pictures together.
const MAX_MEGAPIXELS: u64 = 256;
