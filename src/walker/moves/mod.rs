//! The moves that every walker has. Each owns its settings, its input and its timers.

mod crouch;
mod dash;
mod jump;
mod root_motion;
mod stun;

pub(super) use crouch::Crouch;
pub use crouch::CrouchConfig;
pub(super) use dash::Dash;
pub use dash::DashConfig;
pub(super) use jump::Jump;
pub use jump::JumpConfig;
pub(super) use root_motion::{ExactMove, RootMotion};
pub(super) use stun::Stun;
