//! A controller on an entity.

use bevy::prelude::*;
use bevy_rapier3d::prelude::{RapierContextEntityLink, RapierRigidBodyHandle};
use footwork::{CircleMove, Controller, Homing, Orbit, PathMove, Sequence, Walker};

use crate::FootworkPhysics;

/// The controller that moves an entity's body. It derefs to that: a `Walker`, a `Homing`, an `Orbit`, a `CircleMove`, a
/// `PathMove` or a `Sequence`.
///
/// The plugin inserts it once rapier has made the body, and updates it. Removing it, or despawning the entity, releases
/// it. A walker is made afresh for as long as the entity has [`WalkerSettings`](crate::WalkerSettings), so remove those
/// instead.
#[derive(Component, Clone, Debug, Deref, DerefMut)]
pub struct Controlled<C: Controller + Sync + 'static>(pub(crate) C);

/// It runs while the body is still there, so that a walker's weight comes off its ground.
pub(crate) fn release<C: Controller + Sync + 'static>(
    event: On<Discard<Controlled<C>>>,
    mut controllers: Query<(&mut Controlled<C>, &RapierContextEntityLink)>,
    mut physics: FootworkPhysics,
) {
    if let Ok((mut controller, context)) = controllers.get_mut(event.entity) {
        physics.with_context(context.0, |physics| controller.release(physics));
    }
}

pub(crate) type Motions =
    (Controlled<Homing>, Controlled<Orbit>, Controlled<CircleMove>, Controlled<PathMove>, Controlled<Sequence>);

/// A new body would have another handle.
pub(crate) fn drop_with_body(event: On<Remove<RapierRigidBodyHandle>>, mut commands: Commands) {
    commands.entity(event.entity).try_remove::<(Controlled<Walker>, Motions)>();
}
