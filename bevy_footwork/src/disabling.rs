//! Bevy's `Disabled` hides an entity from rapier's systems, but leaves its body in the simulation. This takes a controlled one out.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use crate::controlled::WasControlled;

/// A body that was enabled until its entity was disabled.
#[derive(Component)]
pub(crate) struct SetAside;

type Body = (&'static RapierRigidBodyHandle, &'static RapierContextEntityLink);

pub(crate) fn disable_body(
    event: On<Add<Disabled>>,
    bodies: Query<Body, (With<WasControlled>, With<Disabled>)>,
    mut contexts: Query<&mut RapierRigidBodySet>,
    mut commands: Commands,
) {
    if let Ok((handle, context)) = bodies.get(event.entity)
        && let Ok(mut context) = contexts.get_mut(context.0)
        && let Some(body) = context.bodies.get_mut(handle.0).filter(|body| body.is_enabled())
    {
        body.set_enabled(false);
        commands.entity(event.entity).try_insert(SetAside);
    }
}

pub(crate) fn enable_bodies(
    mut bodies: Query<(Entity, Body, &mut Transform, Has<RigidBodyDisabled>), With<SetAside>>,
    mut contexts: Query<&mut RapierRigidBodySet>,
    mut commands: Commands,
) {
    for (entity, (handle, context), mut transform, stays_disabled) in &mut bodies {
        commands.entity(entity).try_remove::<SetAside>();
        // Rapier has not seen what was changed while the entity was hidden.
        transform.set_changed();
        if !stays_disabled
            && let Ok(mut context) = contexts.get_mut(context.0)
            && let Some(body) = context.bodies.get_mut(handle.0)
        {
            body.set_enabled(true);
        }
    }
}
