//! Bevy's `Disabled` hides an entity from rapier's systems, but leaves its body in the simulation. This takes a controlled one out.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use crate::bodies::{Body, BodyItem};
use crate::controlled::WasControlled;

/// A body that would be enabled if its entity were.
#[derive(Component)]
pub(crate) struct SetAside;

/// Returns whether that was a change.
fn set_enabled(body: &BodyItem<'_, '_>, contexts: &mut Query<&mut RapierRigidBodySet>, is_enabled: bool) -> bool {
    let Ok(mut context) = contexts.get_mut(body.context.0) else { return false };
    let differs = context.bodies.get(body.handle.0).is_some_and(|body| body.is_enabled() != is_enabled);
    if differs {
        context.bodies[body.handle.0].set_enabled(is_enabled);
    }
    differs
}

/// It follows rapier's sync, which enables a body whose `RigidBodyDisabled` has gone.
pub(crate) fn disable_bodies(
    entities: Query<(Entity, Body), (With<WasControlled>, With<Disabled>)>,
    mut contexts: Query<&mut RapierRigidBodySet>,
    mut commands: Commands,
) {
    for (entity, body) in &entities {
        if set_enabled(&body, &mut contexts, false) {
            commands.entity(entity).try_insert(SetAside);
        }
    }
}

pub(crate) fn enable_bodies(
    mut entities: Query<(Entity, Body, &mut Transform, Has<RigidBodyDisabled>), With<SetAside>>,
    mut contexts: Query<&mut RapierRigidBodySet>,
    mut commands: Commands,
) {
    for (entity, body, mut transform, stays_disabled) in &mut entities {
        commands.entity(entity).try_remove::<SetAside>();
        // Rapier has not seen what was changed while the entity was hidden.
        transform.set_changed();
        set_enabled(&body, &mut contexts, !stays_disabled);
    }
}
