//! Turning what is asked of a walker into a velocity. Nothing here changes the walker or the world.

mod course;
mod lock_on;

pub use course::{Course, Grip, Handling};
pub use lock_on::Lock;
