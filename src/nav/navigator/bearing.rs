//! Where to head in one tick.

use rapier3d::prelude::{Real, Vector};

use super::arrival::gap_to;
use super::pace::speed_for;
use super::task::Goal;
use crate::Senses;
use crate::math::flatten;

/// A follower closes the gap to its place at this rate, in 1/s. Faster, it would copy every twitch of its target.
const FOLLOWING_RATE: Real = 3.0;

#[derive(Clone, Copy)]
pub(super) struct Bearing {
    /// Level, and before the walker's top speed limits it.
    pub velocity: Vector,
    /// How far it is to where it will stop, if it is on the last segment.
    pub gap: Option<Real>,
    /// Whether that is the goal, or only as near to it as the mesh goes.
    pub reaches_goal: bool,
    /// Whether it is known to lead over no drop.
    pub is_safe: bool,
}

impl Bearing {
    pub fn straight_to(senses: &Senses<'_>, goal: &Goal) -> Self {
        let way = flatten(goal.point - senses.feet(), senses.up()).normalize_or_zero();
        let gap = gap_to(senses, goal);
        let receding = goal.velocity.dot(way);
        let speed = match gap {
            _ if goal.is_waypoint => speed_for(senses, gap.max(0.0), senses.walker().config().stride.speed),
            _ if goal.body.is_some() => receding + (gap * FOLLOWING_RATE).min(speed_for(senses, gap.max(0.0), 0.0)),
            _ => speed_for(senses, gap.max(0.0), 0.0),
        };
        // To stay right on a place that moves, it must go sideways with that too.
        let sideways = if goal.distance == 0.0 { goal.velocity - way * receding } else { Vector::ZERO };
        let speed = if goal.distance == 0.0 { speed } else { speed.max(0.0) };
        Self { velocity: way * speed + sideways, gap: Some(gap), reaches_goal: true, is_safe: false }
    }
}
