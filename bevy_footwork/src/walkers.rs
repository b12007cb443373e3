//! Making an entity a walker, and keeping its settings and its collider in line with that.

use std::sync::Arc;

use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use footwork::{Walker, WalkerConfig};

use crate::controlled::Controlled;
use crate::fault::Faults;
use crate::physics::FootworkPhysics;
use crate::reflection;
use crate::reports::{ReportedState, WalkerGround};

/// Makes an entity a walker, with its feet at its `Transform`. It is given a body, a collider and then a
/// [`Controlled<Walker>`].
///
/// Changes reach the walker at the next tick, and replace the `up` that `set_up` gave it.
/// The transform's scale is not applied: use `WalkerConfig::scaled`.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[require(RigidBody = RigidBody::Dynamic, Transform, WalkerGround, ReportedState)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), reflect(Serialize, Deserialize))]
#[type_path = "bevy_footwork"]
pub struct WalkerSettings(#[reflect(remote = reflection::WalkerConfig)] pub WalkerConfig);

pub(crate) fn give_collider(
    event: On<Add<WalkerSettings>>,
    settings: Query<&WalkerSettings, Allow<Disabled>>,
    mut commands: Commands,
) {
    let Ok(settings) = settings.get(event.entity) else { return };
    // Bad settings are reported when it is attached.
    let config = if settings.validate().is_ok() { settings.0 } else { WalkerConfig::default() };
    commands
        .entity(event.entity)
        .try_insert((Collider::from(config.collider_builder().shape), ColliderScale::Absolute(Vec3::ONE)));
}

pub(crate) fn take_controller(event: On<Remove<WalkerSettings>>, mut commands: Commands) {
    commands.entity(event.entity).try_remove::<(Controlled<Walker>, WalkerGround)>();
}

type Handles = (&'static RapierRigidBodyHandle, &'static RapierColliderHandle, &'static RapierContextEntityLink);
type Unattached = (Without<Controlled<Walker>>, Without<RigidBodyDisabled>);

pub(crate) fn attach(
    mut commands: Commands,
    newcomers: Query<(Entity, &WalkerSettings, Handles), Unattached>,
    mut physics: FootworkPhysics,
    mut faults: Faults,
) {
    for (entity, settings, (body, collider, context)) in &newcomers {
        // Only turning shins on afterwards inserts their sensor.
        let mut without_shins = settings.0;
        without_shins.body.shins = false;
        let walker = physics.try_for((entity, context.0), &mut faults, |physics| {
            let mut walker = Walker::attach_with_collider(physics, body.0, collider.0, without_shins)?;
            walker.set_config(settings.0).map(|()| walker)
        });
        if let Some(walker) = walker {
            commands.entity(entity).try_insert(Controlled(walker));
        }
    }
}

/// Settings that were `refused` are tried again, so that the fault is sent for as long as it lasts.
pub(crate) fn pass_on_settings(
    mut walkers: Query<(Entity, Ref<WalkerSettings>, &mut Controlled<Walker>)>,
    mut refused: Local<EntityHashSet>,
    mut faults: Faults,
) {
    let refused_before = std::mem::take(&mut *refused);
    for (entity, settings, mut walker) in &mut walkers {
        if (settings.is_changed() || refused_before.contains(&entity))
            && let Err(error) = walker.set_config(settings.0)
        {
            refused.insert(entity);
            faults.report(Some(entity), error);
        }
    }
}

/// Rapier takes the shape from the `Collider` whenever that is marked as changed, so it must be the walker's present one.
pub(crate) fn copy_shape_to_collider(
    mut walkers: Query<(&Controlled<Walker>, &RapierContextEntityLink, &mut Collider)>,
    contexts: Query<&RapierContextColliders>,
) {
    for (walker, context, mut collider) in &mut walkers {
        let capsule = contexts.get(context.0).ok().and_then(|context| context.colliders.get(walker.collider()));
        if let Some(shape) = capsule.map(|it| it.shared_shape()).filter(|it| !Arc::ptr_eq(&it.0, &collider.raw.0)) {
            *collider.bypass_change_detection() = Collider::from(shape.clone());
        }
    }
}
