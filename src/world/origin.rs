//! Moving a whole world, to keep `f32` precise far from where a game began.

use rapier3d::prelude::*;

use super::changes::renew_contacts;
use crate::check;

/// Adds `offset` to the place of every rigid body and collider, between two ticks. One that is not finite is ignored.
///
/// Queries find everything in its new place at once. Tell each controller too, with
/// [`shift_origin`](crate::Controller::shift_origin).
pub fn shift_world(world: &mut PhysicsWorld, offset: impl Into<Vector>) {
    let offset = offset.into();
    if !check::is_sane(offset) {
        return;
    }
    for (_, body) in world.bodies.iter_mut() {
        body.set_translation(body.translation() + offset, false);
    }
    world.bodies.propagate_modified_body_positions_to_colliders(&mut world.colliders);
    for (handle, collider) in world.colliders.iter_mut() {
        if collider.parent().is_none() {
            collider.set_translation(collider.translation() + offset);
        }
        renew_contacts(collider);
        // `detect_collisions` would do this too, but it leaves new contacts out of rapier's islands.
        if collider.is_enabled() {
            world.broad_phase.set_aabb(&world.integration_parameters, handle, collider.compute_aabb());
        }
    }
}
