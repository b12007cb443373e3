//! A controller on an entity, for as long as that has the controller's body.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_rapier3d::prelude::RapierRigidBodyHandle;
use footwork::Controller;

use crate::physics::FootworkPhysics;
use crate::reflection::short_type_path;

/// The controller that moves an entity's body. It derefs to that: a `Walker`, a `Homing`, an `Orbit`, a `CircleMove`, a
/// `PathMove` or a `Sequence`.
///
/// The plugin inserts it once rapier has made the body, and updates it. Removing it, or despawning the entity, releases
/// it. A walker is made afresh for as long as the entity has [`WalkerSettings`](crate::WalkerSettings), so remove those
/// instead.
///
/// It holds rapier's handles, so it can be rolled back along with the context, but scenes and copies of the entity leave it out.
#[derive(Component, Clone, Debug, PartialEq, Deref, DerefMut, Reflect)]
#[component(clone_behavior = Ignore)]
#[reflect(opaque, type_path = false, where C: Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Controlled<C: Controller + Sync + 'static>(pub(crate) C);

short_type_path!(Controlled<C: Controller>);

/// Adds the observers that keep a `Controlled<C>` to its own body.
pub(crate) fn watch<C: Controller + Sync + 'static>(app: &mut App) {
    app.add_observer(release::<C>).add_observer(drop_with_body::<C>).add_observer(drop_if_foreign::<C>);
}

/// It runs while the body is still there, so that a walker's weight comes off its ground.
fn release<C: Controller + Sync + 'static>(
    event: On<Remove<Controlled<C>>>,
    mut controllers: Query<&mut Controlled<C>, Allow<Disabled>>,
    mut physics: FootworkPhysics,
) {
    if let Ok(mut controller) = controllers.get_mut(event.entity)
        && let Some(context) = physics.context_of(event.entity, controller.body())
    {
        physics.with_context(context, |physics| controller.release(physics));
    }
}

/// A new body would have another handle.
fn drop_with_body<C: Controller + Sync + 'static>(
    event: On<Remove<RapierRigidBodyHandle>>,
    controllers: Query<(), (With<Controlled<C>>, Allow<Disabled>)>,
    mut commands: Commands,
) {
    if controllers.contains(event.entity) {
        commands.entity(event.entity).try_remove::<Controlled<C>>();
    }
}

/// One that was copied from another entity or another world would move someone else's body.
fn drop_if_foreign<C: Controller + Sync + 'static>(
    event: On<Insert<Controlled<C>>>,
    controllers: Query<(&Controlled<C>, Option<&RapierRigidBodyHandle>), Allow<Disabled>>,
    mut commands: Commands,
) {
    let Ok((controller, body)) = controllers.get(event.entity) else { return };
    if body.is_none_or(|body| body.0 != controller.body()) {
        commands.entity(event.entity).try_remove::<Controlled<C>>();
    }
}
