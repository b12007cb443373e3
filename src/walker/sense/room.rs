//! Whether there is room for the capsule.

use rapier3d::prelude::*;

use super::stance::Stance;
use super::surroundings::{Scope, Surroundings};
use crate::geometry::piece::each_piece;
use crate::geometry::ray::Hit;
use crate::walker::config::Size;
use crate::walker::state::Ground;

/// The space is tried with a stack of balls, this many radii apart. Further apart, a shelf could hide between two.
const BALL_SPACING: Real = 0.5;
const MOST_BALLS: Real = 32.0;
/// What is more than this many radii above the centre of the head is over it, not beside it.
const OVERHEAD: Real = 0.5;

/// Whether there is room to change to `size`. One that gets wider may be eased off a wall to find it.
pub fn can_grow_to(stance: &Stance, size: Size) -> bool {
    if is_roofed_below(stance, size.knee()) {
        return false;
    }
    let grown = stance.with_size(size);
    let widening = size.radius - stance.radius;
    if widening <= 0.0 {
        return size.height <= stance.height
            || is_clear(&grown, stance.neck().max(grown.knee).min(grown.neck()), grown.neck(), 1);
    }
    // The solver can ease it off a wall, but not out of the middle of something, or out from under a roof.
    let near = Surroundings::within(
        &grown,
        &grown.column(Vector::ZERO, grown.radius, grown.neck(), grown.neck() + grown.radius),
    );
    if near.has_roof_within(grown.up * grown.neck(), grown.tolerance())
        || !has_room(&Stance { radius: stance.radius, ..grown })
    {
        return false;
    }
    let (ahead, left) = (stance.facing * widening, stance.up.cross(stance.facing) * widening);
    let mut shifts = [0.0, 1.0, -1.0].into_iter().flat_map(|x| [0.0, 1.0, -1.0].map(|y| ahead * x + left * y));
    shifts.any(|shift| has_room(&Stance { feet: stance.feet + shift, ..grown }))
}

/// Whether something is over its head, and lower than `height`. The room above that is of no use to it.
fn is_roofed_below(stance: &Stance, height: Real) -> bool {
    let (head, length) = (stance.up * stance.neck(), height - stance.neck());
    length > 0.0 && Surroundings::within(stance, &stance.column(head, 0.0, 0.0, length)).blocks(head, stance.up, length)
}

/// Whether the whole capsule fits.
pub fn has_room(stance: &Stance) -> bool {
    is_clear(stance, stance.knee, stance.neck(), 0)
}

/// Whether its knee is inside a closed mesh, other than `ground`. Such a mesh is hollow, but shows only its back from there.
#[cold]
pub fn is_in_mesh(stance: &Stance, ground: Option<ColliderHandle>) -> bool {
    is_under_mesh(stance, |handle, mesh| Some(handle) != ground && shows_back(stance, mesh, -stance.up))
}

/// Whether its knee is inside a wall of a mesh, with a side within `reach`. Such a wall often has no bottom.
#[cold]
pub fn is_in_mesh_wall(stance: &Stance, reach: Real) -> bool {
    let knee = stance.up * stance.knee;
    is_under_mesh(stance, |_, mesh| {
        let mut nearest = (reach, false);
        each_piece(mesh.shape(), &stance.pose_of(mesh), &stance.column(knee, reach, 0.0, 0.0).aabb(), |piece| {
            let is_side = piece.triangle_normal(stance.up).is_some_and(|normal| !stance.is_walkable(normal));
            let distance = piece.nearest(knee).filter(|_| is_side).map_or(reach, |point| point.distance(knee));
            if distance < nearest.0 {
                nearest = (distance, !piece.faces(knee));
            }
        });
        nearest.1
    })
}

/// Whether a mesh that `counts` shows its back above the knee.
fn is_under_mesh(stance: &Stance, counts: impl Fn(ColliderHandle, &Collider) -> bool) -> bool {
    let knee = stance.up * stance.knee;
    !stance.all_colliders_in(&Aabb::new(knee, knee).translated(stance.feet), |handle, collider| {
        let is_mesh = collider.shape().as_trimesh().is_some() && stance.senses(handle, collider);
        !(is_mesh && shows_back(stance, collider, stance.up) && counts(handle, collider))
    })
}

/// Whether the first triangle of `mesh` that is straight up or down from the knee faces away.
fn shows_back(stance: &Stance, mesh: &Collider, way: Vector) -> bool {
    let knee = stance.up * stance.knee;
    let mut nearest = (mesh.compute_aabb().extents().length(), false);
    let region = stance.column(knee, stance.rounding(), 0.0, nearest.0 * way.dot(stance.up)).aabb();
    each_piece(mesh.shape(), &stance.pose_of(mesh), &region, |piece| {
        nearest = piece.cast(knee, way, nearest.0).map_or(nearest, |hit| (hit.distance, !piece.faces(knee)));
    });
    nearest.1
}

/// Tries the balls whose centres are from `low` to `high` above the feet, less the lowest `skipped` of them.
fn is_clear(stance: &Stance, low: Real, high: Real, skipped: u32) -> bool {
    let region = stance.column(Vector::ZERO, stance.radius, low - stance.radius, high + stance.radius);
    let balls = ((high - low) / (BALL_SPACING * stance.radius)).ceil().clamp(1.0, MOST_BALLS) as u32;
    let mut is_clear = true;
    let near = Surroundings::within(stance, &region);
    near.each_piece(&region, |piece, source| {
        let clears = |ball: u32| {
            let centre = stance.up * (low + (high - low) * ball as Real / balls as Real);
            let Some(point) = piece.nearest(centre) else { return false };
            let is_overhead = ball == balls && (point - centre).dot(stance.up) > OVERHEAD * stance.radius;
            // Walls that it already touches must not count.
            point.distance(centre) - source.skin - near.own_skin
                >= if is_overhead { stance.radius } else { stance.radius - stance.tolerance() }
        };
        is_clear &= source.is_loose || (skipped..=balls).all(clears);
    });
    is_clear
}

/// Whether `point`, which is relative to the feet, is inside something that could be ground.
pub fn is_in_solid(stance: &Stance, point: Vector) -> bool {
    let region = stance.column(point, 0.0, 0.0, 0.0);
    let mut is_inside = false;
    let near = Surroundings::within(stance, &region);
    near.each_piece(&region, |piece, source| is_inside |= source.is_ground() && piece.nearest(point).is_none());
    is_inside
}

/// The first thing that cannot be pushed along a level ray, whose `origin` is relative to the feet.
pub fn first_wall_along(stance: &Stance, origin: Vector, way: Vector, length: Real) -> Option<Hit> {
    let near = Surroundings::within(stance, &stance.column(origin, length, -stance.tolerance(), stance.tolerance()));
    let mut first: Option<Hit> = None;
    near.each_hit(origin, way, length, |hit, source| {
        if !source.is_dynamic && first.is_none_or(|first| hit.distance < first.distance) {
            first = Some(hit);
        }
    });
    first
}

/// The collider that comes nearest to the knee, out of those that could be touching the legs.
pub fn nearest_to_legs(stance: &Stance, walkers: bool) -> Option<ColliderHandle> {
    let knee = stance.up * stance.knee;
    let region = stance.column(Vector::ZERO, stance.knee, -stance.tolerance(), stance.knee);
    let mut near = Surroundings::new(stance, Scope { walkers, ..Scope::default() });
    near.gather(&region);
    let mut nearest = (stance.knee + stance.tolerance(), None);
    near.each_piece(&region, |piece, source| {
        let distance = piece.nearest(knee).map_or(0.0, |point| point.distance(knee) - source.skin);
        if distance < nearest.0 {
            nearest = (distance, Some(source.handle));
        }
    });
    nearest.1
}

/// The collider that has an edge in the plane of `ground`, within a radius of its point. That is relative to the feet.
pub fn nearest_in_plane(stance: &Stance, ground: &Ground) -> Option<ColliderHandle> {
    let region = stance.column(ground.point, stance.radius, -stance.radius, stance.radius);
    let mut nearest = (stance.radius, None);
    // A solid has no nearest point to one that is on its face.
    let clear_of_it = ground.point + ground.normal * stance.skin();
    Surroundings::within(stance, &region).each_piece(&region, |piece, source| {
        let Some(offset) = piece.nearest(clear_of_it).map(|point| point - ground.point) else { return };
        if offset.length() < nearest.0 && offset.dot(ground.normal).abs() < stance.skin() + source.skin {
            nearest = (offset.length(), Some(source.handle));
        }
    });
    nearest.1
}
