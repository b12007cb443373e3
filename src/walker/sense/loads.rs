//! What is fixed to a walker: its body's other solid colliders, and those of the bodies that it carries.

use rapier3d::prelude::*;

use super::stance::{LoadLift, Stance};
use super::surroundings::Surroundings;
use crate::geometry::piece::{Piece, each_piece};

/// The ground under a load is tried at no more than this many places on the way to each corner.
const MOST_STRIDES: Real = 16.0;

#[inline]
pub fn has_loads(stance: &Stance) -> bool {
    (stance.body.colliders().len() > 1
        || stance.view.has_impulse_joint(stance.handle)
        || stance.view.picked_up.is_some())
        && loads(stance).next().is_some()
}

/// The capsule, and then the loads.
pub fn solid_parts(stance: &Stance) -> impl Iterator<Item = ColliderHandle> {
    let loads = has_loads(stance).then(|| loads(stance).map(|(handle, ..)| handle));
    [stance.collider].into_iter().chain(loads.into_iter().flatten())
}

/// Each with its pose relative to the feet.
fn loads<'a>(stance: &Stance<'a>) -> impl Iterator<Item = (ColliderHandle, &'a Collider, Pose)> {
    let own = stance.body.position().append_translation(-stance.feet);
    let carried = stance.view.carried_by(stance.handle).map(move |load| (load.body, own * load.offset));
    let picked_up = stance.view.picked_up.and_then(|load| stance.view.bodies.get(load));
    let picked_up = picked_up.map(|load| (load, load.position().append_translation(-stance.feet)));
    [(stance.body, own)].into_iter().chain(carried).chain(picked_up).flat_map(move |(body, pose)| {
        let others = body.colliders().iter().filter(|handle| **handle != stance.collider);
        others.filter_map(move |&handle| {
            let collider = stance.view.colliders.get(handle).filter(|it| it.is_enabled() && !it.is_sensor())?;
            Some((handle, collider, pose * collider.position_wrt_parent()?))
        })
    })
}

/// Calls `visit` with each convex piece of each load, relative to the feet.
pub fn each_load_piece<'a>(stance: &Stance<'a>, mut visit: impl FnMut(&'a Collider, &Piece<'a>)) {
    for (_, collider, pose) in loads(stance) {
        each_piece(collider.shape(), &pose, &collider.shape().compute_aabb(&pose), |piece| visit(collider, piece));
    }
}

/// Whether rapier would stop `load` at `other`, hooks aside.
pub fn meets(load: &Collider, other: &Collider) -> bool {
    load.collision_groups().test(other.collision_groups()) && load.solver_groups().test(other.solver_groups())
}

/// The corners of the level rectangle that holds `piece` with this `margin`, relative to the feet.
fn footprint(stance: &Stance, piece: &Piece, margin: Real) -> [Vector; 4] {
    let side = |way: Vector| way * (piece.reach_along(way) + margin);
    let left = stance.up.cross(stance.facing);
    let [front, back, left, right] = [stance.facing, -stance.facing, left, -left].map(side);
    [front + left, front + right, back + left, back + right]
}

/// How far from the walker's axis its loads may reach.
pub fn reach_of_loads(stance: &Stance) -> Real {
    let mut reach: Real = 0.0;
    each_load_piece(stance, |_, piece| reach = reach.max(reach_of(stance, piece, 0.0)));
    reach
}

pub fn reach_of(stance: &Stance, piece: &Piece, margin: Real) -> Real {
    footprint(stance, piece, margin).iter().map(|corner| corner.length()).fold(0.0, Real::max)
}

/// Whether a roof would stop a load, if the walker went a `stride` further and then rose by `rise`.
#[cold]
pub fn loads_meet_roof(stance: &Stance, stride: Vector, rise: Real) -> bool {
    let mut is_stopped = false;
    each_load_piece(stance, |_, piece| {
        let (top, corners) = (piece.reach_along(stance.up), footprint(stance, piece, 0.0));
        let middle = corners[0].midpoint(corners[3]);
        let near = Surroundings::within(stance, &stance.column(stride, reach_of(stance, piece, 0.0), top, top + rise));
        // The very corners may be outside a round load, and inside a wall.
        let mut places = corners.into_iter().map(|corner| middle.lerp(corner, 0.7) + stride + stance.up * top);
        is_stopped |= places.any(|place| near.blocks(place, stance.up, rise));
    });
    is_stopped
}

/// How far above its ground the walker must stand for its loads to clear the stairs and slopes under them.
///
/// `ground_height` is that of its ground, unless it is in the air.
pub fn lift_for_loads(stance: &Stance, ground_height: Option<Real>) -> LoadLift {
    // The lift must begin a moment before the load gets there.
    let margin = stance.foot_radius() + stance.flatten(stance.body.linvel()).length() * stance.dt;
    let clearance = stance.view.parameters.prediction_distance() + stance.skin();
    let in_hands = stance.view.picked_up.or_else(|| stance.view.grip_of(stance.handle).map(|(_, body)| body));
    let mut lift = LoadLift { extra: 0.0, least_rise: Real::MIN };
    each_load_piece(stance, |load, piece| {
        let bottom = -piece.reach_along(-stance.up);
        let corners = footprint(stance, piece, margin);
        let reach = reach_of(stance, piece, margin);
        let most_rise = (reach * stance.slope_tan + stance.step).min(stance.height + reach);
        // What it is still picking up rises by itself.
        let is_being_lifted = bottom < stance.knee && load.parent() == in_hands;
        if bottom > most_rise || is_being_lifted {
            return;
        }
        let near = Surroundings::within(
            stance,
            &stance.column(Vector::ZERO, reach, -most_rise - stance.step, most_rise + stance.knee),
        );
        let under_feet =
            || near.first_about(stance.up * stance.knee, stance.knee + most_rise).map(|ground| ground.height);
        let Some(start) = ground_height.or_else(under_feet) else { return };
        let highest =
            corners.into_iter().map(|corner| highest_on_way(&near, load, start, corner)).fold(Real::MIN, Real::max);
        lift.least_rise = lift.least_rise.max(highest + clearance - bottom);
        lift.extra = lift.extra.max(lift.least_rise - start);
    });
    lift
}

/// The highest ground for `load` that could be walked to on the straight way to `end`, from ground at `height`.
fn highest_on_way(near: &Surroundings, load: &Collider, mut height: Real, end: Vector) -> Real {
    let stance = near.stance;
    let strides = (end.length() / stance.foot_radius()).ceil().min(MOST_STRIDES);
    let rise = stance.step.max(end.length() / strides * stance.slope_tan) + stance.skin();
    let mut highest = Real::MIN;
    for stride in 1..=strides as u32 {
        let origin = end * (stride as Real / strides) + stance.up * (height + rise);
        let Some(ground) = near.first_about(origin, 2.0 * rise).filter(|ground| stance.is_walkable(ground.normal))
        else {
            break;
        };
        height = ground.height;
        if meets(load, &stance.view.colliders[ground.collider]) {
            highest = highest.max(height);
        }
    }
    highest
}
