//! Networked walkers. The transport and the clock are the game's.

pub(crate) mod client;
pub(crate) mod remote;
pub(crate) mod server;
pub(crate) mod tick;

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use footwork::{GiveInput, PlayerInput};

use crate::characters::{EntityCharacter, UpdatedByNetwork};

/// What a networked player decides in one tick: a `WalkerInput`, or a [type of the game's](crate::FootworkPlugin::with_input).
pub trait EntityInput: PlayerInput + for<'a> GiveInput<EntityCharacter<'a>> + Send + Sync + 'static {}

impl<I: PlayerInput + for<'a> GiveInput<EntityCharacter<'a>> + Send + Sync + 'static> EntityInput for I {}

/// The hook for when a component that updates its own walker is removed.
fn hand_back_walker(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    world.commands().entity(entity).try_remove::<UpdatedByNetwork>();
}
