//! Deciding that a navigator is there.

use rapier3d::prelude::{Real, Vector};

use super::bodies::is_fixed;
use super::goal::{Goal, Purpose};
use crate::math::flatten;
use crate::{Senses, WalkerHit, WalkerState};

/// It has arrived within this distance and under this speed, in metres and m/s for a default walker.
pub(super) const NEAR_ENOUGH: Real = 0.05;
const SLOW_ENOUGH: Real = 0.8;
/// One that cannot get that near makes do with this distance, or with this in a current.
const NEAR_IF_HINDERED: Real = 0.09;
const NEAR_AFLOAT: Real = 0.17;
/// It slides along what is in the way of its goal for this many seconds before it settles there.
const SETTLING_TIME: Real = 0.4;
/// It has been stopped if it makes no more than this share of the speed that it wants.
const STOPPED: Real = 0.1;
/// A stop on a patrol is passed within this many radii.
const WAYPOINT_REACH: Real = 1.0;

/// A follower backs off if it has come nearer than its distance by this share.
pub(super) const TOO_NEAR: Real = 0.05;

/// Whether it may stop, `gap` short of where it is going.
pub(super) fn is_there(senses: &Senses<'_>, goal: &Goal, gap: Real, stalled_for: Real) -> bool {
    if goal.purpose == Purpose::Pass {
        return gap <= WAYPOINT_REACH * senses.walker().config().body.radius;
    }
    let is_standing = goal.is_standing(senses);
    let passing = senses.relative_velocity() - if is_standing { goal.velocity } else { Vector::ZERO };
    let is_followed_in = goal.purpose == Purpose::Follow && !is_standing && goal.velocity.dot(goal.way(senses)) < 0.0;
    let is_too_near = goal.purpose == Purpose::Follow && gap < -TOO_NEAR * goal.distance && stalled_for < SETTLING_TIME;
    let near = match senses.walker().state() {
        WalkerState::Swimming if stalled_for > SETTLING_TIME => NEAR_AFLOAT,
        _ if stalled_for > SETTLING_TIME => NEAR_IF_HINDERED,
        _ => NEAR_ENOUGH,
    };
    gap <= near * senses.scale()
        && flatten(passing, senses.up()).length() <= SLOW_ENOUGH * senses.scale()
        && ((is_standing && !is_too_near) || is_followed_in)
}

/// Whether its side is at the goal, and scenery that it has run into, or an edge, keeps its middle from there.
pub(super) fn is_up_against(senses: &Senses<'_>, gap: Real, stalled_for: Real, wanted: Vector) -> bool {
    let is_stopped = senses.relative_velocity().dot(wanted) <= STOPPED * wanted.length_squared();
    stalled_for > SETTLING_TIME
        && is_stopped
        && gap <= senses.walker().config().body.radius + NEAR_ENOUGH * senses.scale()
}

/// Whether it is short of a place that it is to stand on, and up against something that may yet move away.
pub(super) fn is_kept_off_by_mover(senses: &Senses<'_>, goal: &Goal) -> bool {
    let body_of = |hit: &WalkerHit| senses.view().colliders().get(hit.collider)?.parent();
    (goal.purpose == Purpose::Stop && goal.distance == 0.0)
        && goal.gap(senses) > NEAR_IF_HINDERED * senses.scale()
        && senses.walker().hits().iter().any(|hit| !is_fixed(senses, body_of(hit)))
}
