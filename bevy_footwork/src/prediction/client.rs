//! The client's side: moving its own player at once, and correcting that.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::resource::IsResource;
use bevy::prelude::*;
use bevy_rapier3d::prelude::RapierContextEntityLink;
use footwork::{BodySnapshot, CharacterSnapshot, Controller, Correction, Nearby, Predictor, WalkerInput};

use super::tick::FootworkTick;
use super::{EntityInput, hand_back_walker, take_over_walker};
use crate::abilities::AbilityKinds;
use crate::bodies::Body;
use crate::characters::{CharacterParts, CharacterWith, LentCharacter, UpdatedByNetwork};
use crate::fault::Faults;
use crate::origin::HoldsPoints;
use crate::pauses::PausedContexts;
use crate::physics::FootworkPhysics;
use crate::registration::{NeedsRegistering, note_use};
use crate::smoothing::Smoothing;

/// On a client, predicts the local player. It derefs to its `Predictor`, whose `recent_inputs` go to the server.
///
/// Steer it with [`set_input`](Self::set_input) alone, as a replay knows of nothing else.
#[derive(Component, Clone, Debug, Default, Deref, DerefMut)]
#[component(on_add = note_use::<Self>, on_insert = take_over_walker, on_discard = hand_back_walker)]
#[require(UpdatedByNetwork)]
pub struct PredictedWalker<I: EntityInput = WalkerInput> {
    #[deref]
    predictor: Predictor<I>,
    input: I,
    /// Whether no tick has seen that input yet.
    is_input_new: bool,
    /// The newest that has come since the last tick.
    received: Option<Received>,
}

#[derive(Clone, Debug)]
struct Received {
    tick: u64,
    snapshot: CharacterSnapshot,
    nearby: NearbyEntities,
}

/// What the server says of the things near a player, by the client's own entities. They are corrected along with it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NearbyEntities {
    walkers: Vec<(Entity, CharacterSnapshot)>,
    bodies: Vec<(Entity, BodySnapshot)>,
}

/// What became of a snapshot that a [`PredictedWalker`] received.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CorrectionMessage {
    /// The walker's entity.
    pub entity: Entity,
    /// The snapshot's tick.
    pub tick: u64,
    /// Whether it agreed. `Early` means that [`FootworkTick`] is behind the server's.
    pub correction: Correction,
}

impl NearbyEntities {
    /// Adds another player's walker, which must be an ordinary one, and not a [`RemoteWalker`](crate::RemoteWalker).
    #[must_use]
    pub fn with_player(mut self, entity: Entity, snapshot: CharacterSnapshot) -> Self {
        self.walkers.push((entity, snapshot));
        self
    }

    /// Adds a dynamic body.
    #[must_use]
    pub fn with_body(mut self, entity: Entity, snapshot: BodySnapshot) -> Self {
        self.bodies.push((entity, snapshot));
        self
    }
}

impl<I: EntityInput> PredictedWalker<I> {
    /// Sets the input for the coming ticks. A press is kept until one has seen it.
    pub fn set_input(&mut self, input: I) {
        self.input = if self.is_input_new { input.with_presses_of(&self.input) } else { input };
        self.is_input_new = true;
    }

    /// Takes in the server's snapshot after the step of `tick`. The newest is used before the next tick.
    pub fn receive(&mut self, tick: u64, snapshot: CharacterSnapshot) {
        self.receive_with(tick, snapshot, NearbyEntities::default());
    }

    /// Likewise, with what the player bumps, pushes or rides. Entities that are gone are left out.
    pub fn receive_with(&mut self, tick: u64, snapshot: CharacterSnapshot, nearby: NearbyEntities) {
        if self.received.as_ref().is_none_or(|last| last.tick < tick) {
            self.received = Some(Received { tick, snapshot, nearby });
        }
    }

    fn take_input(&mut self) -> I {
        let repeated = self.input.repeated();
        self.is_input_new = false;
        std::mem::replace(&mut self.input, repeated)
    }
}

impl<I: EntityInput> NeedsRegistering for PredictedWalker<I> {
    const METHOD: &'static str = "with_input";
}

impl<I: EntityInput> HoldsPoints for PredictedWalker<I> {
    fn shift_points(&mut self, _: Vec3) {
        self.predictor.reset();
        self.received = None;
    }
}

type Others = (Without<UpdatedByNetwork>, Without<IsResource>);

pub(crate) fn correct<I: EntityInput>(
    mut players: Query<CharacterWith<PredictedWalker<I>>, (With<UpdatedByNetwork>, Without<IsResource>)>,
    mut others: Query<CharacterParts, Others>,
    (bodies, kinds): (Query<Body>, Res<AbilityKinds>),
    mut physics: FootworkPhysics,
    mut corrections: MessageWriter<CorrectionMessage>,
    mut faults: Faults,
) {
    for ((entity, context, walker, components), mut predicted) in &mut players {
        let is_running = physics.coming_step(context.0) > 0.0;
        let Some(Received { tick, snapshot, nearby }) = predicted.received.take_if(|_| is_running) else { continue };
        let mut rivals: Vec<_> = (others.iter_mut().filter(|(_, link, ..)| *link == context))
            .filter_map(|(other, _, walker, components)| {
                let (_, snapshot) = nearby.walkers.iter().find(|(named, _)| *named == other)?;
                Some((LentCharacter::new(walker, kinds.of(components)), snapshot))
            })
            .collect();
        let mut near = Nearby::default();
        for (rival, snapshot) in &mut rivals {
            near = near.with_player(&mut **rival, snapshot);
        }
        for (body, snapshot) in &nearby.bodies {
            if let Some(body) = bodies.get(*body).ok().filter(|body| body.context == context) {
                near = near.with_body(body.handle.0, snapshot);
            }
        }
        let mut player = LentCharacter::new(walker, kinds.of(components));
        let correction = physics.try_for((entity, context.0), &mut faults, |physics| {
            predicted.correct_with(physics, &mut *player, tick, &snapshot, near)
        });
        corrections.write_batch(correction.map(|correction| CorrectionMessage { entity, tick, correction }));
    }
}

pub(crate) fn update<I: EntityInput>(
    mut players: Query<CharacterWith<PredictedWalker<I>>, (Without<IsResource>, Allow<Disabled>)>,
    (kinds, tick): (Res<AbilityKinds>, Res<FootworkTick>),
    mut physics: FootworkPhysics,
    mut faults: Faults,
) {
    for ((entity, context, walker, components), mut predicted) in &mut players {
        let (input, mut player) = (predicted.take_input(), LentCharacter::new(walker, kinds.of(components)));
        let is_running = physics.coming_step(context.0) > 0.0;
        physics.try_for((entity, context.0), &mut faults, |physics| match is_running {
            true => predicted.update(physics, &mut *player, tick.0, input),
            false => player.update(physics),
        });
    }
}

/// A press that is made in a pause is meant for a menu.
pub(crate) fn forget_presses_in_pause<I: EntityInput>(
    mut players: Query<(&mut PredictedWalker<I>, &RapierContextEntityLink)>,
    paused: Res<PausedContexts>,
) {
    for (mut predicted, _) in players.iter_mut().filter(|(_, context)| paused.contains(&context.0)) {
        predicted.take_input();
    }
}

/// Hides a correction in the pose that is drawn at the start of the tick, for an `END` of 0, or at its end.
pub(crate) fn ease<I: EntityInput, const END: usize>(mut players: Query<(&PredictedWalker<I>, &mut Smoothing)>) {
    for (predicted, mut smoothing) in &mut players {
        smoothing.poses[END] = predicted.drawn_pose(smoothing.poses[END]);
    }
}
