//! What avoidance starts from.

use rapier3d::prelude::{Real, RigidBodyHandle, Vector};

use super::crowd::KeptOff;

/// What a navigator would do with nobody about.
#[derive(Clone, Copy)]
pub(super) struct Preference {
    /// Level, and relative to its ground.
    pub velocity: Vector,
    /// The velocity that it would go at, if it is waiting for its turn.
    pub awaited: Option<Vector>,
    /// How far it has left to go. What is beyond that is not in its way.
    pub distance: Real,
    /// How far it is to the start of a link, if that is near.
    pub to_link: Option<Real>,
    pub clearance: Real,
    pub priority: u8,
    /// How long it has gone slower than it means to, in seconds.
    pub held_up_for: Real,
    /// Whether those who stand in its way have no better claim to be there.
    pub may_nudge: bool,
    /// Whether it steps out of the line of those who have right of way.
    pub gives_way: bool,
    pub target_body: Option<RigidBodyHandle>,
    pub kept_off: Option<KeptOff>,
}
