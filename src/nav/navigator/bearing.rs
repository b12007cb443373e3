//! Where to head in one tick.

use rapier3d::prelude::{Real, Vector};

use super::arrival::TOO_NEAR;
use super::goal::{Goal, Purpose};
use super::pace::speed_for;
use crate::Senses;

/// A follower closes the gap to its place at this rate, in 1/s. Faster, it would copy every twitch of its target.
const FOLLOWING_RATE: Real = 3.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Bearing {
    /// Level, and before the walker's top speed limits it.
    pub velocity: Vector,
    /// The way that it means to go, if it is only waiting or standing back for now.
    pub awaited: Option<Vector>,
    /// How far it is to where it will stop, if it is on the last segment.
    pub gap: Option<Real>,
    /// Whether that is the goal, or only as near to it as the mesh goes.
    pub reaches_goal: bool,
    /// How far it is known to lead over no drop.
    pub safe_for: Real,
    /// How far it is until it must turn or stop.
    pub straight_for: Real,
    /// Whether a link starts there, so that no place beside it will do.
    pub leads_to_link: bool,
}

impl Bearing {
    pub fn straight_to(senses: &Senses<'_>, goal: &Goal) -> Self {
        let (way, gap) = (goal.way(senses), goal.gap(senses));
        let receding = goal.velocity.dot(way);
        let speed = match goal.purpose {
            Purpose::Pass => speed_for(senses, gap.max(0.0), senses.walker().config().stride.speed),
            Purpose::Follow => receding + (gap * FOLLOWING_RATE).min(speed_for(senses, gap.max(0.0), 0.0)),
            _ => receding + speed_for(senses, gap.max(0.0), 0.0),
        };
        // To stay right on a place that moves, it must go sideways with that too.
        let sideways = if goal.distance == 0.0 { goal.velocity - way * receding } else { Vector::ZERO };
        // It undoes its own overshoot, but lets its target walk up to it.
        let may_back_off = goal.distance == 0.0 || (gap < -0.5 * TOO_NEAR * goal.distance && receding >= 0.0);
        let speed = if may_back_off { speed } else { speed.max(0.0) };
        Self {
            velocity: way * speed + sideways,
            gap: Some(gap),
            straight_for: gap.max(0.0),
            reaches_goal: true,
            ..Self::default()
        }
    }
}
