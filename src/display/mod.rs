//! What a game draws a walker with. Nothing here changes a walker or the world.

mod eye;

pub use eye::Eye;
