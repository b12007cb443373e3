//! Whether there is room for the capsule.

use rapier3d::prelude::*;

use super::surroundings::{Scope, Surroundings};
use crate::walker::tick::Tick;

/// The space is tried with a stack of balls, this many radii apart. Further apart, a shelf could hide between two.
const BALL_SPACING: Real = 0.5;
const MOST_BALLS: Real = 32.0;
/// What is more than this many radii above the centre of the head is over it, not beside it.
const OVERHEAD: Real = 0.5;

pub(in crate::walker) fn has_room_to_stand(tick: &Tick) -> bool {
    is_clear(tick, tick.height - tick.radius, tick.config.body.height - tick.radius, 1)
}

/// Whether the whole capsule fits.
pub(in crate::walker) fn has_room(tick: &Tick) -> bool {
    is_clear(tick, tick.knee, tick.neck(), 0)
}

/// Tries the balls whose centres are from `low` to `high` above the feet, less the lowest `skipped` of them.
fn is_clear(tick: &Tick, low: Real, high: Real, skipped: u32) -> bool {
    let region = tick.column(Vector::ZERO, tick.radius, low - tick.radius, high + tick.radius);
    let balls = ((high - low) / (BALL_SPACING * tick.radius)).ceil().clamp(1.0, MOST_BALLS) as u32;
    let mut is_clear = true;
    let mut near = Surroundings::new(tick, Scope::default());
    near.gather(&region);
    near.each_piece(&region, |piece, source| {
        let clears = |ball: u32| {
            let centre = tick.up * (low + (high - low) * ball as Real / balls as Real);
            let Some(point) = piece.nearest(centre) else { return false };
            let is_overhead = ball == balls && (point - centre).dot(tick.up) > OVERHEAD * tick.radius;
            // Walls that it already touches must not count.
            point.distance(centre) - source.skin - near.own_skin
                >= if is_overhead { tick.radius } else { tick.radius - tick.tolerance() }
        };
        is_clear &= source.is_loose || (skipped..=balls).all(clears);
    });
    is_clear
}

/// Whether `point`, which is relative to the feet, is inside something that could be ground.
pub(super) fn is_in_solid(tick: &Tick, point: Vector) -> bool {
    let region = tick.column(point, 0.0, 0.0, 0.0);
    let mut is_inside = false;
    let mut near = Surroundings::new(tick, Scope::default());
    near.gather(&region);
    near.each_piece(&region, |piece, source| is_inside |= source.is_ground() && piece.nearest(point).is_none());
    is_inside
}
