//! Walkers and their abilities.

use bevy::ecs::query::QueryItem;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::dynamics::RigidBodyHandle;
use footwork::{
    Ability, CancelReason, Controller, DropGuard, Fly, Navigator, Plan, Traversal, View, Walker, WalkerConfig,
    WalkerEvent,
};

use crate::fault::Faults;
use crate::{Controlled, FootworkPhysics};

/// Makes an entity a walker, with its feet at its `Transform`. It is given a body, a collider and then a
/// [`Controlled<Walker>`].
///
/// Changes reach the walker at the next tick, and replace the `up` that `set_up` gave it.
/// The transform's scale is not applied: use `WalkerConfig::scaled`.
#[derive(Component, Clone, Copy, Debug, Default, Deref, DerefMut)]
#[require(RigidBody = RigidBody::Dynamic, Transform)]
pub struct WalkerSettings(pub WalkerConfig);

/// An ability of an entity's walker. It derefs to that.
///
/// From the most important down, `A` is `Navigator`, [the game's own](crate::FootworkPlugin::with_ability), `Fly`,
/// `Traversal` or `DropGuard`.
#[derive(Component, Clone, Debug, Default, Deref, DerefMut)]
pub struct Uses<A: Ability + Sync + 'static>(pub A);

/// One of a walker's events. A frame may hold several ticks, and `Walker::events` has only the last one's.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct WalkerMessage {
    /// The walker's entity.
    pub entity: Entity,
    /// What happened.
    pub event: WalkerEvent,
}

pub(crate) fn give_collider(event: On<Add<WalkerSettings>>, settings: Query<&WalkerSettings>, mut commands: Commands) {
    let Ok(settings) = settings.get(event.entity) else { return };
    // Bad settings are reported when it is attached.
    let config = if settings.validate().is_ok() { settings.0 } else { WalkerConfig::default() };
    commands
        .entity(event.entity)
        .try_insert((Collider::from(config.collider_builder().shape), ColliderScale::Absolute(Vec3::ONE)));
}

pub(crate) fn take_controller(event: On<Remove<WalkerSettings>>, mut commands: Commands) {
    commands.entity(event.entity).try_remove::<Controlled<Walker>>();
}

/// The sensor has no entity of its own, so Bevy would leave it in the world.
pub(crate) fn remove_shins(
    event: On<Discard<Controlled<Walker>>>,
    walkers: Query<(&Controlled<Walker>, &RapierContextEntityLink)>,
    mut contexts: Query<(&mut RapierRigidBodySet, &mut RapierContextColliders, &mut RapierContextSimulation)>,
) {
    let Ok((walker, context)) = walkers.get(event.entity) else { return };
    let Ok((bodies, mut colliders, mut simulation)) = contexts.get_mut(context.0) else { return };
    let RapierRigidBodySet { bodies, soft_bodies, .. } = bodies.into_inner();
    let attached = bodies.get(walker.body()).map_or(&[][..], |body| body.colliders());
    let is_shins =
        |handle: &&_| **handle != walker.collider() && colliders.collider_entity(**handle) == Some(event.entity);
    if let Some(&shins) = attached.iter().find(is_shins) {
        colliders.colliders.remove(shins, &mut simulation.islands, bodies, soft_bodies, false);
    }
}

type Unattached = (With<RapierColliderHandle>, Without<Controlled<Walker>>, Without<RigidBodyDisabled>);

pub(crate) fn attach(
    mut commands: Commands,
    newcomers: Query<(Entity, &WalkerSettings, &RapierRigidBodyHandle, &RapierContextEntityLink), Unattached>,
    mut physics: FootworkPhysics,
    mut faults: Faults,
) {
    for (entity, settings, body, context) in &newcomers {
        // Only turning shins on afterwards inserts their sensor.
        let mut without_shins = settings.0;
        without_shins.body.shins = false;
        let walker = physics.with_context(context.0, |physics| {
            let mut walker = Walker::attach(physics, body.0, without_shins)?;
            walker.set_config(settings.0).map(|()| walker)
        });
        match walker {
            Some(Ok(walker)) => _ = commands.entity(entity).try_insert(Controlled(walker)),
            Some(Err(error)) => faults.report(Some(entity), error),
            None => {}
        }
    }
}

pub(crate) fn pass_on_settings(
    mut walkers: Query<(Entity, &WalkerSettings, &mut Controlled<Walker>), Changed<WalkerSettings>>,
    mut faults: Faults,
) {
    for (entity, settings, mut walker) in &mut walkers {
        walker.set_config(settings.0).unwrap_or_else(|error| faults.report(Some(entity), error));
    }
}

/// A walker and its abilities, borrowed from their components.
struct Borrowed<'a, A> {
    walker: &'a mut Walker,
    abilities: A,
}

impl<A: Ability> Controller for Borrowed<'_, A> {
    fn body(&self) -> RigidBodyHandle {
        self.walker.body()
    }

    fn plan(&mut self, view: &View<'_>) -> Plan {
        self.walker.plan_with(view, &mut self.abilities)
    }
}

type Maybe<A> = Option<&'static mut Uses<A>>;
type Abilities<A> = (Maybe<Navigator>, Maybe<A>, Maybe<Fly>, Maybe<Traversal>, Maybe<DropGuard>);
type Parts<A> = (Entity, &'static RapierContextEntityLink, &'static mut Controlled<Walker>, Abilities<A>);

fn borrow<A: Ability + Sync>(component: Option<Mut<'_, Uses<A>>>) -> Option<&mut A> {
    component.map(|component| &mut component.into_inner().0)
}

fn borrow_all<'a, A: Ability + Sync + 'static>(
    (navigator, own, fly, traversal, guard): QueryItem<'a, '_, Abilities<A>>,
) -> impl Ability + 'a {
    (borrow(navigator), borrow(own), borrow(fly), borrow(traversal), borrow(guard))
}

pub(crate) fn cancel_abilities<A: Ability + Sync + 'static>(
    event: On<Discard<Controlled<Walker>>>,
    mut abilities: Query<Abilities<A>>,
) {
    if let Ok(abilities) = abilities.get_mut(event.entity) {
        borrow_all(abilities).cancel(CancelReason::Release);
    }
}

pub(crate) fn drive<A: Ability + Sync + 'static>(
    mut walkers: Query<Parts<A>>,
    mut physics: FootworkPhysics,
    mut faults: Faults,
    mut messages: MessageWriter<WalkerMessage>,
) {
    let characters = walkers.iter_mut().map(|(entity, context, walker, abilities)| {
        let abilities = borrow_all(abilities);
        (entity, context.0, Borrowed { walker: &mut walker.into_inner().0, abilities })
    });
    physics.update_all(characters, &mut faults);
    for (entity, _, walker, _) in &walkers {
        messages.write_batch(walker.events().iter().map(|&event| WalkerMessage { entity, event }));
    }
}
