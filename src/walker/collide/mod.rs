//! Taking a velocity through the world. A mover reads the world and returns a [`Travel`]. It writes only to the cache.
//!
//! There are three: on the [`ground`], through the [`air`], and [`free`]. Outside open space each makes one [`slide`]:
//! it finds the [`contacts`], turns them into one list of [`constraints`], and has the [`solver`] slide along those.

mod air;
mod classify;
mod constraints;
mod contacts;
mod crease;
mod feet;
mod free;
mod ground;
mod loads;
mod resting;
mod roofs;
mod shove;
mod slide;
mod solver;
mod touch;
mod travel;

pub use air::{Fall, move_airborne};
pub use feet::horizontal_share;
pub use free::move_freely;
pub use ground::{OnGround, move_on_ground, move_on_open_ground};
pub use loads::nearest_to_loads;
pub use touch::add_walls_pressed;
pub use travel::{Drive, Travel};
