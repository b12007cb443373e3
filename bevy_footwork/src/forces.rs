//! Walkers' weight on a body that has an `ExternalForce`.

use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use footwork::Walker;

use crate::Controlled;

/// Setting an `ExternalForce` wipes the body's other forces. Walkers cannot always tell when that has happened now and
/// then, so under them it is made to happen every tick, and once more after they leave.
pub(crate) fn renew_under_walkers(
    walkers: Query<(&Controlled<Walker>, &RapierContextEntityLink)>,
    contexts: Query<(&RapierContextColliders, &RapierRigidBodySet)>,
    mut forces: Query<&mut ExternalForce>,
    mut ridden: Local<EntityHashSet>,
) {
    if forces.is_empty() {
        return;
    }
    let body_under = |(walker, context): (&Controlled<Walker>, &RapierContextEntityLink)| {
        let (colliders, bodies) = contexts.get(context.0).ok()?;
        let ground = colliders.colliders.get(walker.ground()?.collider)?;
        bodies.rigid_body_entity(ground.parent()?)
    };
    let ridden_before = std::mem::replace(&mut *ridden, walkers.iter().filter_map(body_under).collect());
    for &entity in ridden.union(&ridden_before) {
        if let Ok(mut force) = forces.get_mut(entity) {
            force.set_changed();
        }
    }
}
