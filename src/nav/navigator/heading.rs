//! Choosing, from a fan of headings, the one that gets furthest before it meets someone.
//!
//! The measure is that of Moussaïd, Helbing and Theraulaz (2011). Unlike velocity obstacles, it sees the gaps in a row.

use arrayvec::ArrayVec;
use rapier3d::glamx::Vec2;
use rapier3d::prelude::Real;

use super::crowd::{Crowd, MOST_NEIGHBOURS};
use crate::math::sin_cos;

/// The fan has this many headings to either side, this many radians apart.
const EACH_SIDE: i8 = 6;
const SPACING: Real = 0.24;
/// It looks ahead for this many seconds, and at least this many radii.
const HORIZON: Real = 0.85;
const LEAST_HORIZON: Real = 5.0;
/// It aims to pass others by this share of its clearance, besides what it keeps in any case.
const PASSING_SHARE: Real = 0.25;
/// It squeezes past one that stands still with this share of the room that it needs.
const SQUEEZING: Real = 0.7;
/// One that is held up is taken to go where it faces, at this share of the speed that it lacks.
const INTENT: Real = 0.35;
/// Between two headings that are as good, it takes the right-hand one, as the other walker will.
const KEEPING_RIGHT: Real = 0.05;
/// Even a heading that is square to its way is worth following for this share of the horizon.
const LEAST_WORTH: Real = 0.3;
/// It slows so as to meet nobody within this many seconds, but to no less than this share of its speed.
const MEETING_TIME: Real = 0.1;
const LEAST_PACE: Real = 0.2;

struct Heading {
    way: Vec2,
    /// How far it is free, and whether the terrain has had its say in that.
    free: Real,
    is_checked: bool,
    cost: Real,
}

/// The velocity to aim for in place of `preferred`, which is not zero, with `distance` left to go.
///
/// If it `nudges`, it takes gaps that are too narrow between those who stand still.
pub(super) fn best_heading(crowd: &Crowd<'_>, preferred: Vec2, distance: Real, nudges: bool) -> Vec2 {
    let radius = crowd.terrain.senses.walker().config().body.radius;
    let (straight, speed) = preferred.normalize_and_length();
    let horizon = (HORIZON * speed).max(LEAST_HORIZON * radius).min(distance.max(radius));
    let others: ArrayVec<_, MOST_NEIGHBOURS> = (crowd.discs.iter())
        .map(|disc| {
            let lacking = if disc.is_still { 0.0 } else { (speed - disc.velocity.length()).max(0.0) };
            let intent = if disc.facing.dot(straight) > 0.5 { INTENT } else { 0.0 };
            let width = if nudges && disc.is_still {
                SQUEEZING * disc.radius
            } else {
                disc.radius + PASSING_SHARE * crowd.clearance
            };
            let reach = width.min(disc.offset.length());
            (
                disc.offset,
                disc.velocity + disc.facing * (intent * lacking),
                disc.offset.length_squared() - reach * reach,
            )
        })
        .collect();
    let free_along = |way: Vec2| {
        let meeting = |(offset, velocity, outside): &(Vec2, Vec2, Real)| {
            let closing = way * speed - velocity;
            let approach = closing.dot(*offset);
            let overlap = approach * approach - closing.length_squared() * outside;
            // Those behind it are left to avoid it.
            (approach > 0.0 && overlap > 0.0 && offset.dot(way) > 0.0)
                .then(|| speed * outside / (approach + overlap.sqrt()))
        };
        others.iter().filter_map(meeting).fold(horizon, Real::min)
    };
    if free_along(straight) >= horizon {
        return preferred;
    }

    let heading = |way: Vec2, free: Real, is_checked: bool| {
        let useful = (free / horizon).min(way.dot(straight).max(LEAST_WORTH));
        Heading {
            way,
            free,
            is_checked,
            cost: straight.distance(way * useful) + KEEPING_RIGHT * straight.perp_dot(way),
        }
    };
    let mut fan: ArrayVec<_, { 2 * EACH_SIDE as usize + 1 }> = (-EACH_SIDE..=EACH_SIDE)
        .map(|place| {
            let (sin, cos) = sin_cos(Real::from(place) * SPACING);
            let way = Vec2::new(cos, sin).rotate(straight);
            heading(way, free_along(way), place == 0)
        })
        .collect();
    // Asking the terrain is dear, so it is asked only about the best so far.
    while let Some(best) = fan.iter_mut().min_by(|a, b| a.cost.total_cmp(&b.cost)) {
        if best.is_checked {
            return best.way * (best.free / MEETING_TIME).clamp(LEAST_PACE * speed, speed);
        }
        *best = heading(best.way, crowd.terrain.room_along(crowd.level.to_world(best.way), best.free), true);
    }
    preferred
}
