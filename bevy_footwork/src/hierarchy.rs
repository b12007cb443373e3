//! Where bevy_rapier's handling of parents and children would spoil a controller.

use bevy::prelude::*;
use bevy_rapier3d::prelude::{RapierColliderHandle, RapierRigidBodyHandle, RigidBody};
use footwork::{Error, Walker, WalkerState};

use crate::controlled::Controlled;
use crate::fault::Faults;

/// Rapier gives a collider to a body only as it makes the collider, so those of an entity that a `T` gives a body are made again.
pub(crate) fn remake_colliders<T: Component>(
    event: On<Add<T>>,
    children: Query<&Children>,
    (bodies, colliders): (Query<(), With<RapierRigidBodyHandle>>, Query<(), With<RapierColliderHandle>>),
    mut commands: Commands,
) {
    let mut open = vec![event.entity];
    while let Some(entity) = open.pop() {
        if !bodies.contains(entity) {
            open.extend(children.get(entity).into_iter().flatten());
            if colliders.contains(entity) {
                commands.entity(entity).try_remove::<RapierColliderHandle>();
            }
        }
    }
}

/// Rapier adds a parent's every move to its child's, so a walker would be carried twice. One in a seat may be a child.
pub(crate) fn report_moving_parents(
    walkers: Query<(Entity, &Controlled<Walker>), With<ChildOf>>,
    (parents, kinds): (Query<&ChildOf>, Query<&RigidBody>),
    mut faults: Faults,
) {
    for (entity, _) in walkers.iter().filter(|(_, walker)| walker.state() != WalkerState::Suspended) {
        if parents.iter_ancestors(entity).any(|parent| kinds.get(parent).is_ok_and(|kind| *kind != RigidBody::Fixed)) {
            let message = "a walker slides about if it is the child of a moving body: remove its `ChildOf`, and it rides by itself";
            faults.report(Some(entity), Error::other(message));
        }
    }
}
