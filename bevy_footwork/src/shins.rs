//! A walker's shins, which are a sensor with no entity of its own.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::geometry::{Collider as RawCollider, ColliderHandle};
use footwork::{Controller, Walker};

use crate::controlled::Controlled;

/// The sensor that shares the capsule's entity, if the walker's body is in this context.
pub(crate) fn shins_of(
    (entity, walker): (Entity, &Walker),
    bodies: &RapierRigidBodySet,
    colliders: &RapierContextColliders,
) -> Option<ColliderHandle> {
    let mut others = bodies.bodies.get(walker.body())?.colliders().iter().filter(|it| **it != walker.collider());
    others.find(|handle| colliders.collider_entity(**handle) == Some(entity)).copied()
}

/// Rapier's sync gives the entity's groups, events and hooks to the capsule alone.
pub(crate) fn match_capsules(
    walkers: Query<(Entity, &Controlled<Walker>, &RapierContextEntityLink)>,
    mut contexts: Query<(&RapierRigidBodySet, &mut RapierContextColliders)>,
) {
    let rules =
        |it: &RawCollider| (it.collision_groups(), it.active_events(), it.active_hooks(), it.active_collision_types());
    for (entity, walker, context) in walkers.iter().filter(|(_, walker, _)| walker.config().body.shins) {
        let Ok((bodies, mut colliders)) = contexts.get_mut(context.0) else { continue };
        let Some(shins) = shins_of((entity, walker), bodies, &colliders) else { continue };
        let Some(wanted) = colliders.colliders.get(walker.collider()).map(rules) else { continue };
        if rules(&colliders.colliders[shins]) != wanted {
            let shins = &mut colliders.colliders[shins];
            shins.set_collision_groups(wanted.0);
            shins.set_active_events(wanted.1);
            shins.set_active_hooks(wanted.2);
            shins.set_active_collision_types(wanted.3);
        }
    }
}

/// Bevy would leave the sensor in the world.
pub(crate) fn remove(
    event: On<Remove<Controlled<Walker>>>,
    walkers: Query<&Controlled<Walker>, Allow<Disabled>>,
    mut contexts: Query<(&mut RapierRigidBodySet, &mut RapierContextColliders, &mut RapierContextSimulation)>,
) {
    let Ok(walker) = walkers.get(event.entity) else { return };
    for (bodies, mut colliders, mut simulation) in &mut contexts {
        let is_own = bodies.rigid_body_entity(walker.body()) == Some(event.entity);
        // A controller that came from another world may take the real capsule for shins.
        let is_capsule_own = colliders.entity2collider().get(&event.entity).is_none_or(|it| *it == walker.collider());
        if let Some(shins) = shins_of((event.entity, walker), &bodies, &colliders).filter(|_| is_own && is_capsule_own)
        {
            let RapierRigidBodySet { bodies, soft_bodies, .. } = bodies.into_inner();
            colliders.colliders.remove(shins, &mut simulation.islands, bodies, soft_bodies, false);
        }
    }
}
