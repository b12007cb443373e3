//! Platforms that are solid only from above.

use rapier3d::prelude::*;

use super::changes::coming_pose;
use super::walker_marks::{Marks, is_capsule_of_walker, is_walker};

/// Whether `body` is a walker's that passes through the [one-way](crate::Surface::with_one_way) `platform` as they now are.
///
/// It does until its capsule, which is a step above its feet, is wholly over the platform's top, and while it
/// [drops through](crate::Walker::drop_through). For a load, ask about the body of the walker that carries it.
pub fn passes_one_way(
    body: RigidBodyHandle,
    platform: &Collider,
    bodies: &RigidBodySet,
    colliders: &ColliderSet,
) -> bool {
    let Some(body) = bodies.get(body) else { return false };
    let mut parts = body.colliders().iter().filter_map(|handle| colliders.get(*handle));
    let capsule = parts.find(|part| is_capsule_of_walker(part) && is_walker(part, bodies));
    capsule.is_some_and(|capsule| Marks::of(capsule).is_dropping || clearance_over(platform, capsule, body) < 0.0)
}

/// How far the `capsule` of `body` is above the top of a one-way `platform`.
pub fn clearance_over(platform: &Collider, capsule: &Collider, body: &RigidBody) -> Real {
    let pose = platform.position().inv_mul(&coming_pose(capsule, Some(body)));
    capsule.shape().compute_aabb(&pose).mins.y - platform.shape().compute_local_aabb().maxs.y
}

/// Likewise for a `point`.
pub fn height_over(platform: &Collider, point: Vector) -> Real {
    platform.position().inverse_transform_point(point).y - platform.shape().compute_local_aabb().maxs.y
}
