//! The moves that every walker has. Each owns its settings, its input and its timers.

mod crouch;
mod dash;
mod jump;
mod root_motion;
mod stun;

pub(super) use crouch::Crouch;
pub(super) use dash::Dash;
pub(super) use jump::Jump;
pub(super) use root_motion::{ExactMove, RootMotion};
pub(super) use stun::Stun;
