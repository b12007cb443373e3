//! Bevy's `Disabled` hides an entity from rapier's systems, but leaves its body or its collider in the simulation. This takes that out.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

/// Its body or its collider would be enabled if the entity were.
#[derive(Component)]
pub(crate) struct SetAside;

/// An entity's body, or else its collider.
#[derive(QueryData)]
pub(crate) struct Part {
    context: &'static RapierContextEntityLink,
    body: Option<&'static RapierRigidBodyHandle>,
    collider: Option<&'static RapierColliderHandle>,
    is_body_disabled: Has<RigidBodyDisabled>,
    is_collider_disabled: Has<ColliderDisabled>,
}

#[derive(SystemParam)]
pub(crate) struct Parts<'w, 's>(Query<'w, 's, (&'static mut RapierRigidBodySet, &'static mut RapierContextColliders)>);

impl Parts<'_, '_> {
    /// Returns whether that was a change. What rapier's own components disable stays so.
    fn set_enabled(&mut self, part: &PartItem<'_, '_>, is_enabled: bool) -> bool {
        let Ok((mut bodies, mut colliders)) = self.0.get_mut(part.context.0) else { return false };
        match (part.body, part.collider) {
            (Some(&RapierRigidBodyHandle(body)), _) => {
                let wanted = is_enabled && !part.is_body_disabled;
                let differs = bodies.bodies.get(body).is_some_and(|body| body.is_enabled() != wanted);
                differs.then(|| bodies.bodies[body].set_enabled(wanted)).is_some()
            }
            (None, Some(&RapierColliderHandle(collider))) => {
                let wanted = is_enabled && !part.is_collider_disabled;
                let differs = colliders.colliders.get(collider).is_some_and(|it| it.is_enabled() != wanted);
                differs.then(|| colliders.colliders[collider].set_enabled(wanted)).is_some()
            }
            (None, None) => false,
        }
    }
}

/// It follows rapier's sync, which enables what has lost its `RigidBodyDisabled` or its `ColliderDisabled`.
pub(crate) fn take_out(entities: Query<(Entity, Part), With<Disabled>>, mut parts: Parts, mut commands: Commands) {
    for (entity, part) in &entities {
        if parts.set_enabled(&part, false) {
            commands.entity(entity).try_insert(SetAside);
        }
    }
}

pub(crate) fn put_back(
    mut entities: Query<(Entity, Part, Option<&mut Transform>), With<SetAside>>,
    mut parts: Parts,
    mut commands: Commands,
) {
    for (entity, part, transform) in &mut entities {
        commands.entity(entity).try_remove::<SetAside>();
        // Rapier has not seen what was changed while the entity was hidden.
        transform.into_iter().for_each(|mut transform| transform.set_changed());
        parts.set_enabled(&part, true);
    }
}
