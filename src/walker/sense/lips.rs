//! The lips of ledges, which hands can hold. Here the stance's `feet` are the point that the search starts from.

use rapier3d::prelude::*;

use super::stance::Stance;
use super::surroundings::{Source, Surroundings};
use crate::geometry::piece::Piece;

/// A lip is closed in on from above, at a rise over run and in so many steps. Flatter than the first, the point would slip down
/// a wall that leans back. But that climbs the steep top of a roof, whose eaves take the second.
const APPROACHES: [(Real, usize); 2] = [(1.4, REFINEMENTS), (0.3, 2 * REFINEMENTS)];
const REFINEMENTS: usize = 4;
/// A triangle whose normal is within this cosine of up needs only the first.
const GENTLE_TOP: Real = 0.95;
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
pub fn find_lip(stance: &Stance, direction: Vector, reach: Real, depth: Real) -> Option<Lip> {
    let hand = HAND_HEIGHT * stance.unit;
    let near = Surroundings::within(stance, &stance.column(Vector::ZERO, reach + hand, -depth - hand, hand));
    let mut best: Option<(Lip, Real)> = None;
    near.each_piece(&stance.column(Vector::ZERO, reach, -depth, 0.0), |piece, source| {
        let is_in_reach = |lip: &Lip| {
            let distance = stance.flatten(lip.point).length();
            distance <= reach
                && best.is_none_or(|(_, nearest)| distance < nearest)
                && (-depth..=0.0).contains(&lip.point.dot(stance.up))
                && -lip.normal.dot(direction) >= WIDEST_REACH
        };
        let Some(nearest) = nearest_if_holdable(stance, piece, source) else { return };
        let away = stance.flatten(nearest).normalize_or_zero();
        if -piece.reach_along(-away) > best.map_or(reach, |(_, distance)| distance)
            || piece.reach_along(direction) < 0.0
        {
            return;
        }
        let is_gentle = piece.triangle_normal(stance.up).is_some_and(|normal| normal.dot(stance.up) > GENTLE_TOP);
        let approaches = APPROACHES.into_iter().take(if is_gentle { 1 } else { APPROACHES.len() });
        let mut lips = approaches.filter_map(|approach| top_edge_of(stance, piece, source, nearest, approach));
        if let Some(lip) = lips.find(|lip| is_in_reach(lip) && can_be_held(&near, lip)) {
            best = Some((lip, stance.flatten(lip.point).length()));
        }
    });
    best.map(|(lip, _)| lip)
}

/// The nearest point of `piece`, unless that is a wall or too light to hang from.
fn nearest_if_holdable(stance: &Stance, piece: &Piece, source: &Source) -> Option<Vector> {
    let is_too_light = source.is_dynamic && source.mover.is_some_and(|body| body.mass() < stance.body.mass());
    let is_wall = piece.triangle_normal(stance.up).is_some_and(|normal| !stance.is_walkable(normal));
    (source.is_ground() && !is_too_light && !is_wall).then(|| piece.nearest(Vector::ZERO))?
}

/// Where the top of `piece` would begin, if it has one below the start. The search sets out from its nearest `point`.
fn top_edge_of(
    stance: &Stance,
    piece: &Piece,
    source: &Source,
    mut point: Vector,
    (slope, steps): (Real, usize),
) -> Option<Lip> {
    let level_with = |point: Vector| stance.up * point.dot(stance.up);
    for _ in 0..steps {
        point = piece.nearest(level_with(point) + stance.up * (slope * stance.flatten(point).length()))?;
    }
    // Along a lip that slants, that is some way uphill. Coming level with it brings it back.
    let mut abreast = point;
    for _ in 0..REFINEMENTS {
        abreast = piece.nearest(level_with(abreast))?;
    }
    let (normal, distance) = stance.flatten(-abreast).normalize_and_length();
    // Down a wall that leans back, it has only slipped.
    if (abreast - point).dot(stance.up.cross(normal)).abs() > (abreast - point).dot(stance.up).abs() {
        point = abreast;
    }
    (distance > stance.skin()).then_some(Lip { collider: source.handle, point, normal })
}

/// Whether there is walkable ground just beyond `lip`, room over that for the hands, and a drop before it.
fn can_be_held(near: &Surroundings, lip: &Lip) -> bool {
    let stance = near.stance;
    let hand = stance.up * (HAND_HEIGHT * stance.unit);
    let inward = lip.normal * (-HAND_DEPTH * stance.unit);
    let ground_near = |point: Vector| near.first_about(point + hand, 2.0 * hand.length());
    let is_walkable_near = |point: Vector| ground_near(point).is_some_and(|top| stance.is_walkable(top.normal));
    let (way, length) = stance.flatten(lip.point + inward).normalize_and_length();
    is_walkable_near(lip.point + 0.5 * inward)
        && !is_walkable_near(lip.point - 0.5 * inward)
        && !near.blocks(stance.up * lip.point.dot(stance.up) + hand, way, length)
}
