//! Flights, arcs, paths, orbits and sequences of them.
//!
//! Each is a [`guide::Guide`], which works out where the body should be after a tick as a tween would, and a
//! [`playback::Playback`], which takes a real body there.

mod arc;
mod circle_move;
mod circle_move_config;
mod clock;
mod easing;
mod facing;
mod flight;
mod follower;
mod guide;
mod homing;
mod homing_config;
mod orbit;
mod orbit_config;
mod path;
mod path_move;
mod path_move_config;
mod playback;
mod revolution;
mod sequence;
mod status;
mod step;
mod tracker;

pub use circle_move::CircleMove;
pub use circle_move_config::CircleMoveConfig;
pub use easing::{Curve, Easing};
pub use homing::Homing;
pub use homing_config::{FlourishConfig, HomingConfig};
pub use orbit::Orbit;
pub use orbit_config::{OrbitConfig, OrbitDirection};
pub use path_move::PathMove;
pub use path_move_config::PathMoveConfig;
pub use sequence::{Repeat, Sequence};
pub use status::{MotionEvent, Status};
pub use step::Step;
