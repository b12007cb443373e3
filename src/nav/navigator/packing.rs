//! Telling whether a crowd has a place, and stands packed all the way out to a navigator.
//!
//! It asks about a few points on the line between, so it costs the same in a crowd of any size.

use rapier3d::prelude::{Real, Vector};

use crate::Senses;
use crate::math::flatten;

/// A walker that is slower than this many m/s, for a default walker, is standing.
const SHUFFLING: Real = 0.5;
/// The points are at least this many radii apart, and there are at most this many.
const SPACING: Real = 4.0;
const MOST_POINTS: Real = 4.0;
/// Another walker's middle is on the place within this many radii, and keeps a navigator from it within this many.
const ON_PLACE: Real = 0.7;
const OVER_PLACE: Real = 1.55;
/// A point on the way is packed if one is within this many radii. The crowd has thinned once none is within the second.
const PACKED: Real = 3.0;
const THINNED: Real = 4.6;
const CLEAR_OF_PLACE: Real = 2.0;

/// If the crowd must be `right_on` the place, one who is only over it is taken to be passing.
///
/// Those who are on the move do not count, or it would stop in a doorway for the stream that comes the other way.
pub(super) fn is_packed(senses: &Senses<'_>, place: Vector, right_on: bool) -> bool {
    is_occupied_to(senses, place, [if right_on { ON_PLACE } else { OVER_PLACE }, PACKED], SHUFFLING * senses.scale())
}

/// Whether the crowd that it stopped behind has gone, or has broken up.
pub(super) fn has_thinned(senses: &Senses<'_>, place: Vector) -> bool {
    !is_occupied_to(senses, place, [CLEAR_OF_PLACE, THINNED], Real::MAX)
}

fn is_occupied_to(senses: &Senses<'_>, place: Vector, [at_place, on_way]: [Real; 2], fastest: Real) -> bool {
    let body = senses.walker().config().body;
    let is_occupied = |point: Vector, radii: Real| {
        let (reach, mut is_occupied) = (radii * body.radius, false);
        senses.each_movable(point - senses.up() * (0.5 * body.height), reach, 1.5 * body.height, |movable| {
            let Some(other) = senses.as_neighbour(movable).filter(|other| other.is_walker) else { return };
            let speed = flatten(other.rigid_body.linvel() - senses.walker().ground_velocity(), senses.up()).length();
            is_occupied |= speed < fastest
                && other.offset.distance(flatten(point - senses.feet(), senses.up()))
                    < other.radius - body.radius + reach;
        });
        is_occupied
    };
    let parts = (place.distance(senses.feet()) / (SPACING * body.radius)).min(MOST_POINTS + 1.0).floor();
    is_occupied(place, at_place)
        && (1..parts as u8).all(|part| is_occupied(place.lerp(senses.feet(), Real::from(part) / parts), on_way))
}
