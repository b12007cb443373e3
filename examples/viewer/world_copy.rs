//! Copying a physics world.

use rapier3d::prelude::PhysicsWorld;

/// Rapier's world is not `Clone`, as its pipelines are not. Those hold nothing that lasts.
pub fn copy_of(world: &PhysicsWorld) -> PhysicsWorld {
    PhysicsWorld {
        gravity: world.gravity,
        integration_parameters: world.integration_parameters,
        islands: world.islands.clone(),
        broad_phase: world.broad_phase.clone(),
        narrow_phase: world.narrow_phase.clone(),
        bodies: world.bodies.clone(),
        colliders: world.colliders.clone(),
        impulse_joints: world.impulse_joints.clone(),
        multibody_joints: world.multibody_joints.clone(),
        ..PhysicsWorld::default()
    }
}
