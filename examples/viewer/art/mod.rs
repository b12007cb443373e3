//! What things look like, as plain data. Scenes are built from these, so they also run with no graphics adapter.

mod mesh;
mod model;
pub mod palette;
pub mod person;
pub mod props;
mod sketch;
mod sky;

pub use mesh::Mesh;
pub use model::{Finish, Model, Paint};
pub use sketch::Sketch;
pub use sky::Sky;
