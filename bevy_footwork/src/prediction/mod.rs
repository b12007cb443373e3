//! Networked walkers. The transport and the clock are the game's.

pub(crate) mod client;
pub(crate) mod remote;
pub(crate) mod server;
pub(crate) mod tick;

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::{DeferredWorld, EntityWorldMut};
use footwork::{GiveInput, PlayerInput};

use crate::characters::{EntityCharacter, UpdatedByNetwork};

/// What a networked player decides in one tick: a `WalkerInput`, or a [type of the game's](crate::FootworkPlugin::with_input).
pub trait EntityInput: PlayerInput + for<'a> GiveInput<EntityCharacter<'a>> + Send + Sync + 'static {}

impl<I: PlayerInput + for<'a> GiveInput<EntityCharacter<'a>> + Send + Sync + 'static> EntityInput for I {}

/// The hook for when a component that updates its own walker is inserted.
fn take_over_walker(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    world.get_mut::<UpdatedByNetwork>(entity).into_iter().for_each(|mut owners| owners.0 += 1);
}

/// The hook for when it is removed or replaced.
fn hand_back_walker(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    world.get_mut::<UpdatedByNetwork>(entity).into_iter().for_each(|mut owners| owners.0 = owners.0.saturating_sub(1));
    world.commands().entity(entity).queue_silenced(|mut entity: EntityWorldMut<'_>| {
        if entity.get::<UpdatedByNetwork>().is_some_and(|owners| owners.0 == 0) {
            entity.remove::<UpdatedByNetwork>();
        }
    });
}
