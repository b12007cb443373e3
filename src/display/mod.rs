//! What a game draws a walker with. Nothing here changes a walker or the world.

mod camera;
mod carriage;
mod eye;
mod gait;
mod limb;
mod sighting;
mod smoothing;

pub use camera::{FollowCamera, FollowCameraConfig};
pub use eye::{Eye, EyeConfig};
pub use gait::{Foot, Footstep, Gait, GaitConfig, GaitMotion};
pub use limb::Limb;
