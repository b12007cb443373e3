//! The server's side: playing a client's inputs, and taking snapshots.

use bevy::ecs::resource::IsResource;
use bevy::prelude::*;
use footwork::{CharacterSnapshot, InputBuffer, WalkerInput};

use super::EntityInput;
use super::tick::FootworkTick;
use crate::abilities::AbilityKinds;
use crate::characters::{CharacterWith, LentCharacter};
use crate::fault::Faults;
use crate::physics::FootworkPhysics;
use crate::registration::{NeedsRegistering, note_use};

/// On a server, steers a walker by what a client sends. It derefs to an `InputBuffer`: call `receive` with each packet.
#[derive(Component, Clone, Debug, Default, Deref, DerefMut)]
#[component(on_add = note_use::<Self>)]
#[require(LatestSnapshot)]
pub struct ClientInputs<I: EntityInput = WalkerInput>(InputBuffer<I>);

impl<I: EntityInput> NeedsRegistering for ClientInputs<I> {
    const METHOD: &'static str = "with_input";
}

/// On a server, a walker and its abilities as the last step left them, with that tick's number. Send it to the clients.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(opaque, Component, Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), reflect(Serialize, Deserialize))]
#[type_path = "bevy_footwork"]
pub struct LatestSnapshot(Option<(u64, CharacterSnapshot)>);

impl LatestSnapshot {
    /// The tick's number and the snapshot. There is none before the walker's first step.
    pub fn get(&self) -> Option<(u64, &CharacterSnapshot)> {
        self.0.as_ref().map(|(tick, snapshot)| (*tick, snapshot))
    }
}

pub(crate) fn give_inputs<I: EntityInput>(
    mut walkers: Query<CharacterWith<ClientInputs<I>>, Without<IsResource>>,
    (kinds, tick): (Res<AbilityKinds>, Res<FootworkTick>),
    mut physics: FootworkPhysics,
    mut faults: Faults,
) {
    for ((entity, context, walker, others), mut inputs) in &mut walkers {
        if physics.coming_step(context.0) > 0.0 {
            let mut character = LentCharacter::new(walker, kinds.of(others));
            let input = inputs.take(tick.0);
            physics.try_for((entity, context.0), &mut faults, |physics| input.give_to(&mut character, physics));
        }
    }
}

pub(crate) fn take_snapshots(
    mut walkers: Query<CharacterWith<LatestSnapshot>, Without<IsResource>>,
    (kinds, tick): (Res<AbilityKinds>, Res<FootworkTick>),
    mut physics: FootworkPhysics,
    mut faults: Faults,
) {
    for ((entity, context, walker, others), mut latest) in &mut walkers {
        if physics.coming_step(context.0) > 0.0 {
            let character = LentCharacter::new(walker, kinds.of(others));
            let snapshot = physics.try_for((entity, context.0), &mut faults, |it| character.snapshot(&it.view()));
            latest.0 = snapshot.map(|snapshot| (tick.0, snapshot));
        }
    }
}
