//! Turning what is asked of a walker into a velocity. Nothing here changes the walker or the world.

mod course;
mod driven;
mod lock_on;

pub use course::{Course, Grip, Handling, angle_to, way_of};
pub use driven::{Driven, driven_on};
pub use lock_on::Lock;
