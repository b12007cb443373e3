//! Choosing, from a fan of headings, the one that gets furthest before it meets someone.
//!
//! The measure is that of Moussaïd, Helbing and Theraulaz (2011). Unlike velocity obstacles, it sees the gaps in a row.

use arrayvec::ArrayVec;
use rapier3d::glamx::{Vec2, Vec4};
use rapier3d::prelude::Real;

use super::crowd::{Crowd, MOST_NEIGHBOURS};
use crate::math::sin_cos;

/// The fan has this many headings to either side, this many radians apart.
const EACH_SIDE: usize = 6;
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

/// Four neighbours, one in each lane. A lane of zeros is in nobody's way.
#[derive(Clone, Copy, Default)]
struct FourOthers {
    offset: [Vec4; 2],
    velocity: [Vec4; 2],
    /// The square of its distance, less the square of the distance at which the two would meet.
    outside: Vec4,
}

impl FourOthers {
    /// How far it could go along the unit vector `way` before it met each.
    #[inline]
    fn free_along(&self, way: Vec2, speed: Real) -> Vec4 {
        let Self { offset: [x, y], velocity, outside } = *self;
        let (closing_x, closing_y) = (way.x * speed - velocity[0], way.y * speed - velocity[1]);
        let approach = closing_x * x + closing_y * y;
        let overlap = approach * approach - (closing_x * closing_x + closing_y * closing_y) * outside;
        // Those behind it are left to avoid it.
        let meets = approach.min(overlap).min(x * way.x + y * way.y).cmpgt(Vec4::ZERO);
        Vec4::select(meets, speed * outside / (approach + overlap.sqrt()), Vec4::MAX)
    }
}

/// The velocity to aim for in place of `preferred`, which is not zero, with `distance` left to go.
///
/// If it `nudges`, it takes gaps that are too narrow between those who stand still.
pub(super) fn best_heading(crowd: &Crowd<'_>, preferred: Vec2, distance: Real, nudges: bool) -> Vec2 {
    let radius = crowd.terrain.senses.walker().config().body.radius;
    let (straight, speed) = preferred.normalize_and_length();
    let horizon = (HORIZON * speed).max(LEAST_HORIZON * radius).min(distance.max(radius));
    let mut others = [FourOthers::default(); MOST_NEIGHBOURS.div_ceil(4)];
    for (index, disc) in crowd.discs.iter().enumerate() {
        let lacking = if disc.is_still { 0.0 } else { (speed - disc.velocity.length()).max(0.0) };
        let intent = if disc.facing.dot(straight) > 0.5 { INTENT } else { 0.0 };
        let width = if nudges && disc.is_still {
            SQUEEZING * disc.radius
        } else {
            disc.radius + PASSING_SHARE * crowd.clearance
        };
        let (velocity, four) = (disc.velocity + disc.facing * (intent * lacking), &mut others[index / 4]);
        for axis in 0..2 {
            (four.offset[axis][index % 4], four.velocity[axis][index % 4]) = (disc.offset[axis], velocity[axis]);
        }
        four.outside[index % 4] = (disc.offset.length_squared() - width * width).max(0.0);
    }
    let others = &others[..crowd.discs.len().div_ceil(4)];
    let free_along = |way: Vec2| {
        others.iter().map(|four| four.free_along(way, speed)).fold(Vec4::splat(horizon), Vec4::min).min_element()
    };
    let free_ahead = free_along(straight);
    if free_ahead >= horizon {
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
    let mut fan: ArrayVec<_, { 2 * EACH_SIDE + 1 }> = ArrayVec::new();
    fan.push(heading(straight, free_ahead, true));
    let ((sin, cos), mut ways) = (sin_cos(SPACING), [straight; 2]);
    for _ in 0..EACH_SIDE {
        ways = [Vec2::new(cos, -sin).rotate(ways[0]), Vec2::new(cos, sin).rotate(ways[1])];
        ways.into_iter().for_each(|way| fan.push(heading(way, free_along(way), false)));
    }
    // Asking the terrain is dear, so it is asked only about the best so far.
    while let Some(best) = fan.iter_mut().min_by(|a, b| a.cost.total_cmp(&b.cost)) {
        if best.is_checked {
            return best.way * (best.free / MEETING_TIME).clamp(LEAST_PACE * speed, speed);
        }
        *best = heading(best.way, crowd.terrain.room_along(crowd.level.to_world(best.way), best.free), true);
    }
    preferred
}
