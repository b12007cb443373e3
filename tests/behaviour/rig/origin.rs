//! Shifting the origin, as a game with a large world does.

use super::*;

/// Adds `offset` to the place of every body and collider. The controllers have yet to be told.
pub fn shift_world(world: &mut PhysicsWorld, offset: Vector) {
    for (_, body) in world.bodies.iter_mut() {
        body.set_translation(body.translation() + offset, false);
    }
    for (_, collider) in world.colliders.iter_mut().filter(|(_, collider)| collider.parent().is_none()) {
        collider.set_translation(collider.translation() + offset);
    }
    world.bodies.propagate_modified_body_positions_to_colliders(&mut world.colliders);
    // Queries would find everything in its old place until the next step.
    world.detect_collisions(&(), &());
}
