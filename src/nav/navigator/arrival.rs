//! Deciding that a navigator is there.

use rapier3d::prelude::{Real, Vector};

use super::task::Goal;
use crate::Senses;
use crate::math::flatten;

/// It has arrived within this distance and under this speed, in metres and m/s for a default walker.
pub(super) const NEAR_ENOUGH: Real = 0.05;
const SLOW_ENOUGH: Real = 0.8;
/// It slides along what is in the way of its goal for this many seconds before it settles there.
const SETTLING_TIME: Real = 0.4;
/// A stop on a patrol is passed within this many radii.
const WAYPOINT_REACH: Real = 1.0;
/// A target or a walker that moves slower than this, in m/s for a default walker, is standing.
const STANDING: Real = 0.05;
/// A follower that has stopped sets off again once its target is this many radii further away.
const FOLLOWING_SLACK: Real = 1.0;
/// One that has stopped at a point goes back once it has been moved this many radii further away.
const JOSTLING_SLACK: Real = 8.0;
/// A goal is taken if another walker's side is within this many of this walker's radii of it.
const TAKEN: Real = 1.0;
/// It is vacant again once none is within this many.
const VACANT: Real = 2.0;
/// A crowd whose discs, with their clearance, cover this share of the ground round the goal leaves no way in.
const PACKED: Real = 0.5;
/// It has broken up once they cover less than this share.
const THINNED: Real = 0.2;
/// No crowd that it settles behind is wider than this many radii.
const WIDEST_CROWD: Real = 80.0;

/// How much further the walker has to go in a straight line, on the level. It is negative if it is too near.
pub(super) fn gap_to(senses: &Senses<'_>, goal: &Goal) -> Real {
    flatten(goal.point - senses.feet(), senses.up()).length() - goal.distance
}

/// Whether the goal is on the walker's own storey. It may be given at the feet or at the head.
pub(super) fn is_level_with(senses: &Senses<'_>, goal: &Goal) -> bool {
    let config = senses.walker().config();
    let height = (goal.point - senses.feet()).dot(senses.up());
    (-config.body.height - goal.distance..=config.body.height + goal.distance).contains(&height)
}

/// Whether it may stop, `gap` short of where it is going.
pub(super) fn is_there(senses: &Senses<'_>, goal: &Goal, gap: Real) -> bool {
    if goal.is_waypoint {
        return gap <= WAYPOINT_REACH * senses.walker().config().body.radius;
    }
    let is_slow = |velocity: Vector, speed: Real| flatten(velocity, senses.up()).length() <= speed * senses.scale();
    gap <= NEAR_ENOUGH * senses.scale()
        && is_slow(senses.relative_velocity(), SLOW_ENOUGH)
        && is_slow(goal.velocity, STANDING)
}

/// Whether its side is at the goal, and something that it has run into keeps its middle from there.
pub(super) fn is_up_against(senses: &Senses<'_>, gap: Real, stalled_for: Real) -> bool {
    let walker = senses.walker();
    stalled_for > SETTLING_TIME
        && gap <= walker.config().body.radius + NEAR_ENOUGH * senses.scale()
        && !walker.hits().is_empty()
}

/// Whether it is now too far from a goal that it stopped `gap` short of.
pub(super) fn has_been_left(senses: &Senses<'_>, goal: &Goal, gap: Real) -> bool {
    let is_leaving =
        goal.velocity.dot(goal.point - senses.feet()) > 0.0 && goal.velocity.length() > 2.0 * STANDING * senses.scale();
    let radii = match goal.body {
        Some(_) if is_leaving => 0.0,
        Some(_) => FOLLOWING_SLACK,
        None => JOSTLING_SLACK,
    };
    gap_to(senses, goal) > gap + radii * senses.walker().config().body.radius + NEAR_ENOUGH * senses.scale()
}

/// Whether other walkers have the goal, and stand packed all the way out to this one.
///
/// Those who are on the move do not count, or it would stop in a doorway for the stream that comes the other way.
pub(super) fn is_crowded_out(senses: &Senses<'_>, goal: &Goal, clearance: Real) -> bool {
    crowd_before(senses, goal, clearance)
        .is_some_and(|crowd| crowd.has_the_goal && crowd.standing >= PACKED * crowd.ground)
}

/// Whether the crowd that it stopped behind has broken up, as a jam does, though someone may be left by the goal.
pub(super) fn has_thinned(senses: &Senses<'_>, goal: &Goal, clearance: Real) -> bool {
    crowd_before(senses, goal, clearance).is_some_and(|crowd| crowd.standing + crowd.moving < THINNED * crowd.ground)
}

/// The walkers that are nearer to the goal.
struct Crowd {
    has_the_goal: bool,
    /// The area between the goal and this walker, and how much of it each kind covers, in units of π.
    ground: Real,
    standing: Real,
    moving: Real,
}

fn crowd_before(senses: &Senses<'_>, goal: &Goal, clearance: Real) -> Option<Crowd> {
    let radius = senses.walker().config().body.radius;
    let to_goal = flatten(goal.point - senses.feet(), senses.up());
    let distance = to_goal.length();
    if distance > WIDEST_CROWD * radius || goal.velocity.length() > STANDING * senses.scale() {
        return None;
    }
    let mut crowd = Crowd {
        has_the_goal: goal.distance > 0.0,
        ground: (distance - 2.0 * radius).max(0.0).powi(2),
        standing: goal.distance * goal.distance,
        moving: 0.0,
    };
    senses.each_neighbour(2.0 * distance + radius, |other| {
        let from_goal = other.offset.distance(to_goal);
        if !other.is_walker || from_goal >= distance + radius {
            return;
        }
        let velocity = flatten(other.rigid_body.linvel() - senses.walker().ground_velocity(), senses.up());
        let is_standing = velocity.length() < STANDING * senses.scale();
        crowd.has_the_goal |= is_standing && from_goal < other.radius + TAKEN * radius + clearance;
        // The near half stands for the whole, as a crowd that has all come from one side is lopsided.
        if (other.offset - to_goal).dot(to_goal) < other.radius * distance {
            let covered = if is_standing { &mut crowd.standing } else { &mut crowd.moving };
            *covered += 2.0 * (other.radius + 0.5 * clearance).powi(2);
        }
    });
    Some(crowd)
}

/// Whether no other walker is anywhere by the goal.
pub(super) fn is_vacant(senses: &Senses<'_>, goal: &Goal) -> bool {
    let to_goal = flatten(goal.point - senses.feet(), senses.up());
    let reach = goal.distance + VACANT * senses.walker().config().body.radius;
    let mut is_vacant = true;
    senses.each_neighbour(to_goal.length() + reach, |other| {
        is_vacant &=
            !other.is_walker || Some(other.body) == goal.body || other.offset.distance(to_goal) > reach + other.radius;
    });
    is_vacant
}
