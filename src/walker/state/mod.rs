//! What a walker keeps from one tick to the next. Each part has private fields and a few verbs.

mod build;
mod dash;
mod drop_through;
mod hits;
mod intent;
mod jump;
mod motor;
mod orders;
mod pace;
mod posture;
mod report;
mod reported;
mod root_motion;
mod steering;
mod stun;
mod support;

pub use build::Build;
use dash::Dash;
pub use drop_through::DropThrough;
pub use hits::{HitList, Hits, add_hit};
pub use intent::{Intent, SPEED_SCALES, is_speed_scale};
pub use jump::GravityFactors;
use jump::Jump;
pub use motor::{Motor, PlatformMotion};
pub use orders::{Frame, JumpOrder, Orders};
pub use pace::Pace;
use posture::Posture;
pub use report::Activity;
use report::Report;
pub use reported::{CancelReason, WalkerEvent, WalkerHit, WalkerState};
pub use root_motion::{ExactMove, RootMotion};
pub use steering::{Setter, Steering};
pub use stun::Stun;
pub use support::{Ground, HeldBy, Support, Touching};

use crate::packed::packed;

/// The parts that go into a snapshot as well as into a save.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Memory {
    pub intent: Intent,
    pub motor: Motor,
    pub support: Support,
    pub jump: Jump,
    pub dash: Dash,
    pub posture: Posture,
    pub stun: Stun,
    pub root_motion: RootMotion,
    pub report: Report,
    pub pace: Pace,
    pub drop_through: DropThrough,
}

packed!(struct Memory {
    intent, motor, support, jump, dash, posture, stun, root_motion, report,
    pace since 4 or Pace::default(), drop_through since 7 or DropThrough::default()
});

impl Memory {
    /// Whether no press is waiting, no timer is running and nothing is to be reported, so that a sleeper may skip a
    /// tick. `crouch` is an ability's order.
    #[inline]
    pub fn is_idle(&self, crouch: Option<bool>) -> bool {
        let Self { intent, motor: _, support, jump, dash, posture, stun, root_motion, report, pace: _, drop_through } =
            self;
        intent.is_idle()
            && support.is_steady()
            && !jump.is_wanted()
            && dash.is_idle()
            && posture.is_settled(crouch)
            && stun.is_idle()
            && root_motion.is_idle()
            && report.is_idle()
            && drop_through.is_idle()
    }
}
