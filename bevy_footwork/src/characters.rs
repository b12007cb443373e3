//! Walkers together with their abilities.

use std::ops::{Deref, DerefMut};

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::resource::IsResource;
use bevy::ecs::system::SystemState;
use bevy::ecs::world::EntityMutExcept;
use bevy::prelude::*;
use bevy_rapier3d::prelude::{RapierContextEntityLink, RapierRigidBodyHandle};
use bevy_rapier3d::rapier::dynamics::RigidBodyHandle;
use footwork::{Ability, CancelReason, Character, Controller, Physics, Plan, View, Walker};

use crate::abilities::{AbilityKinds, EntityAbilities};
use crate::controlled::Controlled;
use crate::fault::Faults;
use crate::physics::{FootworkPhysics, UsedByPhysics};

/// An entity's walker and abilities as a `Character`, for snapshots and for a game's own `GiveInput`.
pub type EntityCharacter<'a> = Character<EntityAbilities<'a>>;

/// A walker's entity, context and controller, and its other components but for `Others`, among which its abilities are.
pub(crate) type CharacterParts<Others = ()> = (
    Entity,
    &'static RapierContextEntityLink,
    &'static mut Controlled<Walker>,
    EntityMutExcept<
        'static,
        'static,
        (UsedByPhysics, RapierRigidBodyHandle, RapierContextEntityLink, Controlled<Walker>, Others),
    >,
);

/// Likewise, with a component that it may change.
pub(crate) type CharacterWith<T> = (CharacterParts<T>, &'static mut T);

/// A walker that prediction updates, or that is only shown. It counts the components that say so.
#[derive(Component, Default)]
pub(crate) struct UpdatedByNetwork(pub u8);

/// A `Character` owns its walker, so this moves the walker into one until it is dropped.
pub(crate) struct LentCharacter<'a> {
    character: EntityCharacter<'a>,
    component: &'a mut Walker,
}

impl<'a> LentCharacter<'a> {
    pub fn new(walker: Mut<'a, Controlled<Walker>>, abilities: EntityAbilities<'a>) -> Self {
        let component = &mut walker.into_inner().0;
        // `new` forgets a teleport that the abilities have yet to hear of, so it is given a copy.
        let mut character = Character::new(component.clone(), abilities);
        std::mem::swap(&mut character.walker, component);
        Self { character, component }
    }
}

impl Drop for LentCharacter<'_> {
    fn drop(&mut self) {
        std::mem::swap(&mut self.character.walker, self.component);
    }
}

impl<'a> Deref for LentCharacter<'a> {
    type Target = EntityCharacter<'a>;

    fn deref(&self) -> &Self::Target {
        &self.character
    }
}

impl DerefMut for LentCharacter<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.character
    }
}

type Lender = (
    Query<'static, 'static, CharacterParts, Without<IsResource>>,
    Res<'static, AbilityKinds>,
    FootworkPhysics<'static, 'static>,
);

/// Calls `work` with an entity's walker and all its abilities, to take a snapshot, restore one or replay by hand.
///
/// It is `None` if the entity has no `Controlled<Walker>`. From an ordinary system, call it in `commands.queue`.
pub fn with_character<T>(
    world: &mut World,
    entity: Entity,
    work: impl FnOnce(&mut EntityCharacter<'_>, &mut Physics<'_>) -> T,
) -> Option<T> {
    let mut lender = SystemState::<Lender>::new(world);
    let (mut walkers, kinds, mut physics) = lender.get_mut(world).ok()?;
    let (_, _, walker, others) = walkers.get_mut(entity).ok()?;
    let context = physics.context_of(entity, walker.body())?;
    physics.with_context(context, |physics| work(&mut LentCharacter::new(walker, kinds.of(others)), physics))
}

/// What a batch updates. Unlike a [`LentCharacter`], it copies nothing.
struct BorrowedCharacter<'a> {
    walker: &'a mut Walker,
    abilities: EntityAbilities<'a>,
}

impl Controller for BorrowedCharacter<'_> {
    fn body(&self) -> RigidBodyHandle {
        self.walker.body()
    }

    fn plan(&mut self, view: &View<'_>) -> Plan {
        self.walker.plan_with(view, &mut self.abilities)
    }
}

/// A disabled one is updated too, which takes its weight off its ground.
type ToUpdate = (Without<UpdatedByNetwork>, Without<IsResource>, Allow<Disabled>);

pub(crate) fn update(
    mut walkers: Query<CharacterParts, ToUpdate>,
    kinds: Res<AbilityKinds>,
    mut physics: FootworkPhysics,
    mut faults: Faults,
) {
    let characters = walkers.iter_mut().map(|(entity, context, walker, others)| {
        (entity, context.0, BorrowedCharacter { walker: &mut walker.into_inner().0, abilities: kinds.of(others) })
    });
    physics.update_all(characters, &mut faults);
}

pub(crate) fn cancel_abilities(
    event: On<Remove<Controlled<Walker>>>,
    mut entities: Query<EntityMut, (Without<IsResource>, Allow<Disabled>)>,
    kinds: Res<AbilityKinds>,
) {
    if let Ok(entity) = entities.get_mut(event.entity) {
        kinds.of(entity).cancel(CancelReason::Release);
    }
}
