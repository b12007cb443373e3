//! The lips of ledges, which hands can hold. Here the tick's `feet` are the point that the search starts from.

use rapier3d::prelude::*;

use super::surroundings::{Scope, Source, Surroundings};
use crate::geometry::piece::Piece;
use crate::walker::tick::Tick;

/// A lip is closed in on from above, at this rise over run. Flatter, the point would slip down a wall that leans back,
/// and steeper it would climb a top that slopes.
const APPROACH_SLOPE: Real = 1.4;
const REFINEMENTS: usize = 4;
/// The room that hands need on a ledge, in units: how far in they go, and how high they are.
const HAND_DEPTH: Real = 0.08;
const HAND_HEIGHT: Real = 0.12;
/// The cosine of the widest angle between the way that it reaches and the way to the lip.
const WIDEST_REACH: Real = 0.45;

#[derive(Clone, Copy)]
pub struct Lip {
    pub collider: ColliderHandle,
    /// Relative to where the search starts.
    pub point: Vector,
    /// The level unit vector out of the wall.
    pub normal: Vector,
}

/// The nearest lip within `reach` along the level unit vector `direction`, and no more than `depth` down.
pub(in crate::walker) fn find_lip(tick: &Tick, direction: Vector, reach: Real, depth: Real) -> Option<Lip> {
    let hand = HAND_HEIGHT * tick.unit;
    let mut near = Surroundings::new(tick, Scope::default());
    near.gather(&tick.column(Vector::ZERO, reach + hand, -depth - hand, hand));
    let mut best: Option<(Lip, Real)> = None;
    near.each_piece(&tick.column(Vector::ZERO, reach, -depth, 0.0), |piece, source| {
        let Some(lip) = top_edge_of(tick, piece, source) else { return };
        let distance = tick.flatten(lip.point).length();
        let is_in_reach = distance <= reach
            && (-depth..=0.0).contains(&lip.point.dot(tick.up))
            && -lip.normal.dot(direction) >= WIDEST_REACH;
        if is_in_reach && best.is_none_or(|(_, nearest)| distance < nearest) && can_be_held(&near, &lip) {
            best = Some((lip, distance));
        }
    });
    best.map(|(lip, _)| lip)
}

/// Where the top of `piece` would begin, if it has one below the start.
fn top_edge_of(tick: &Tick, piece: &Piece, source: &Source) -> Option<Lip> {
    let is_too_light = source.is_dynamic && source.mover.is_some_and(|body| body.mass() < tick.body.mass());
    let is_wall = piece.triangle_normal(tick.up).is_some_and(|normal| !tick.is_walkable(normal));
    if !source.is_ground() || is_too_light || is_wall {
        return None;
    }
    let level_with = |point: Vector| tick.up * point.dot(tick.up);
    let mut point = piece.nearest(Vector::ZERO)?;
    for _ in 0..REFINEMENTS {
        point = piece.nearest(level_with(point) + tick.up * (APPROACH_SLOPE * tick.flatten(point).length()))?;
    }
    // Along a lip that slants, that is some way uphill. Coming level with it brings it back.
    let mut abreast = point;
    for _ in 0..REFINEMENTS {
        abreast = piece.nearest(level_with(abreast))?;
    }
    let (normal, distance) = tick.flatten(-abreast).normalize_and_length();
    // Down a wall that leans back, it has only slipped.
    if (abreast - point).dot(tick.up.cross(normal)).abs() > (abreast - point).dot(tick.up).abs() {
        point = abreast;
    }
    (distance > tick.skin()).then_some(Lip { collider: source.handle, point, normal })
}

/// Whether there is walkable ground just beyond `lip`, room over that for the hands, and a drop before it.
fn can_be_held(near: &Surroundings, lip: &Lip) -> bool {
    let tick = near.tick;
    let hand = tick.up * (HAND_HEIGHT * tick.unit);
    let inward = lip.normal * (-HAND_DEPTH * tick.unit);
    let ground_near = |point: Vector| near.first_about(point + hand, 2.0 * hand.length());
    let is_walkable_near = |point: Vector| ground_near(point).is_some_and(|top| tick.is_walkable(top.normal));
    let (way, length) = tick.flatten(lip.point + inward).normalize_and_length();
    is_walkable_near(lip.point + 0.5 * inward)
        && !is_walkable_near(lip.point - 0.5 * inward)
        && !near.blocks(tick.up * lip.point.dot(tick.up) + hand, way, length)
}
