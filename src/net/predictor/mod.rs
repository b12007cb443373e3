//! Moving the local player at once, and correcting it by the server's word.

mod config;
mod correcting;
mod scene;

use std::collections::VecDeque;

use rapier3d::prelude::*;

pub use config::PredictorConfig;

use super::easing::Offset;
use super::history::{BodyState, History, MOST_TICKS, RESTING_MOVE};
use super::input::{GiveInput, WalkerInput};
use super::nearby::{BodySnapshot, Nearby};
use super::player::{HasParts, Predictable};
use super::restoring::snapshot_of;
use super::snapshot::CharacterSnapshot;
use super::told::Told;
use crate::{AsPhysics, Error, View, check};

/// What became of a snapshot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Correction {
    /// The prediction was right, so nothing has changed.
    Agreed,
    /// It was wrong, and the ticks since have been run again.
    #[non_exhaustive]
    Replayed {
        /// How many.
        ticks: usize,
        /// How far that has moved the player, in metres.
        distance: Real,
    },
    /// It was ignored, as it is no newer than the last that was used, or is older than the history.
    Stale,
    /// It was ignored, as its tick has not been predicted yet. The client's clock is behind the server's.
    Early,
}

/// A client's prediction of its own player. It keeps the recent inputs and results, and the poses of the bodies nearby.
///
/// ```
/// use footwork::{Controller, Correction, Predictor, View, Walker, WalkerConfig, WalkerInput};
/// use rapier3d::prelude::*;
///
/// let game = || {
///     let mut world = PhysicsWorld::default();
///     world.insert_collider(ColliderBuilder::cuboid(50.0, 0.5, 50.0), None);
///     Walker::spawn(&mut world, Vector::Y * 0.5, WalkerConfig::default()).map(|hero| (world, hero))
/// };
/// let ((mut server, mut real), (mut world, mut hero)) = (game()?, game()?);
/// let (mut predictor, input) = (Predictor::default(), WalkerInput::default().with_walk(Vector::X));
///
/// for tick in 0..10 {
///     predictor.update(&mut world, &mut hero, tick, input)?;
///     world.step();
/// }
/// // The server plays the first tick, with a blow that the client did not foresee.
/// real.set_input(input);
/// real.knock_back([0.0, 0.0, 5.0], 0.5);
/// real.update(&mut server)?;
/// server.step();
/// let correction = predictor.correct(&mut world, &mut hero, 0, &real.snapshot(&View::from(&server))?)?;
/// assert!(matches!(correction, Correction::Replayed { ticks: 9, .. }));
/// # Ok::<(), footwork::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Predictor<Input = WalkerInput> {
    config: PredictorConfig,
    /// The ticks that the server has yet to confirm. They end where `history` does.
    ticks: VecDeque<Predicted<Input>>,
    history: History,
    /// The bodies that the server last spoke of. They are recorded wherever they are, to compare with its next word.
    watched: Vec<RigidBodyHandle>,
    told: Told,
    offset: Offset,
}

#[derive(Clone, Debug)]
struct Predicted<Input> {
    input: Input,
    dt: Real,
    /// How its step left the player. That is known only at the next call.
    result: Option<CharacterSnapshot>,
}

impl<Input> Default for Predictor<Input> {
    fn default() -> Self {
        let (config, history, watched, told, offset) = Default::default();
        Self { config, ticks: VecDeque::new(), history, watched, told, offset }
    }
}

impl<Input> Predictor<Input> {
    /// One with these settings.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn new(config: PredictorConfig) -> Result<Self, Error> {
        config.validate().map(|()| Self { config, ..Self::default() })
    }

    /// The settings in force.
    pub fn config(&self) -> &PredictorConfig {
        &self.config
    }

    /// Changes the settings.
    ///
    /// # Errors
    /// If a setting is out of range. The old settings then stay.
    pub fn set_config(&mut self, config: PredictorConfig) -> Result<(), Error> {
        config.validate().map(|()| self.config = config)
    }

    /// Gives `player` its `input` and updates it, in place of its own `update`. Move platforms first, and step afterwards.
    ///
    /// `tick` is the server's number for this tick. If it is not one more than the last, the history starts afresh.
    /// The walker's events are then those of this tick, and any that a correction has brought to light.
    ///
    /// # Errors
    /// As for the player's `update`.
    pub fn update<Player: Predictable>(
        &mut self,
        physics: &mut dyn AsPhysics,
        player: &mut Player,
        tick: u64,
        input: Input,
    ) -> Result<(), Error>
    where
        Input: GiveInput<Player>,
    {
        let physics = &mut physics.as_physics();
        let view = physics.view();
        view.advances()?;
        check::require(tick < u64::MAX, "tick", tick, "less than `u64::MAX`")?;
        if self.history.end() != tick {
            self.forget_ticks();
        }
        self.note_result(player, &view);
        let at_most =
            ((self.config.history_time / view.parameters.dt.max(view.dt)) as usize).clamp(1, MOST_TICKS - 1) + 1;
        self.history.record(&view, tick, &scene::recorded_region(player.walker(), &view), at_most);
        for (handle, body) in self.watched.iter().filter_map(|handle| Some((*handle, view.bodies.get(*handle)?))) {
            self.history.amend(handle, tick, BodyState::of(body));
        }
        self.ticks.drain(..(self.ticks.len() + 1).saturating_sub(at_most));
        let (dt, state) = (view.dt, player.walker().state());
        // The update clears the events of such calls as `suspend`.
        player.walker_mut().events_mut().clear();
        let given = input.give_to(player, physics);
        let earlier = player.walker().events().to_vec();
        let outcome = given.and(player.update(physics));
        player.walker_mut().events_mut().splice(..0, earlier);
        self.ticks.push_back(Predicted { input, dt, result: None });
        self.told.forget_before(self.first_tick(), dt);
        self.told.sift(player.walker_mut().events_mut(), state, tick, dt);
        self.offset.pass_time(dt);
        outcome
    }

    /// Takes in the server's `snapshot` of `player` after the step of `tick`. Call it between a step and the next update.
    ///
    /// If that disagrees with the prediction, it restores the player and runs the ticks since again, against the bodies
    /// near it as they were. All those end up where they are now, and the walker's events are left as they are.
    ///
    /// # Errors
    /// If the player cannot be [restored](crate::Character::restore). Nothing has then been changed.
    pub fn correct<Player: Predictable>(
        &mut self,
        physics: &mut dyn AsPhysics,
        player: &mut Player,
        tick: u64,
        snapshot: &Player::Snapshot,
    ) -> Result<Correction, Error>
    where
        Input: GiveInput<Player>,
    {
        self.correct_with(physics, player, tick, snapshot, Nearby::default())
    }

    /// Like [`correct`](Self::correct), but it restores what is `nearby` too, replays if any of that disagrees, and leaves
    /// it where the replay does. That is for what the player bumps or pushes.
    ///
    /// # Errors
    /// Likewise, and if one of those is gone, is not dynamic, is given twice, or is not finite.
    pub fn correct_with<Player: Predictable>(
        &mut self,
        physics: &mut dyn AsPhysics,
        player: &mut Player,
        tick: u64,
        snapshot: &Player::Snapshot,
        mut nearby: Nearby<'_>,
    ) -> Result<Correction, Error>
    where
        Input: GiveInput<Player>,
    {
        if tick >= self.history.end() {
            return Ok(Correction::Early);
        }
        let Some(index) = tick.checked_sub(self.first_tick()) else { return Ok(Correction::Stale) };
        let physics = &mut physics.as_physics();
        let view = physics.view();
        view.advances()?;
        let before = *player.walker().body_in(&view)?.position();
        nearby.check(&view, player.body())?;
        self.watched = nearby.states().map(|(handle, _)| handle).collect();
        self.note_result(player, &view);
        let tolerance = self.config.tolerance;
        let agrees =
            self.ticks[index as usize].result.as_ref().is_some_and(|it| it.agrees_with(snapshot.parts(), tolerance))
                && nearby.states().all(|(handle, state)| self.had_body_at(&view, handle, tick + 1, &state))
                && nearby.players.iter().all(|(other, (snapshot, _))| {
                    other.walker().snapshot(&view).is_ok_and(|own| own.is_asked_alike(snapshot, tolerance))
                });
        if !agrees {
            // A replay would wake these, and they are right already, but for a snapshot's rounding.
            let leeway = tolerance.max(RESTING_MOVE * view.parameters.length_unit);
            nearby.bodies.retain(|(body, state)| {
                let body = &view.bodies[*body];
                !(body.is_sleeping() && state.miss_of(&BodyState::of(body), &view) <= leeway)
            });
            self.replay(physics, player, tick, snapshot.parts(), nearby)?;
        }
        self.ticks.drain(..=index as usize);
        self.history.forget_before(tick + 1);
        if agrees {
            return Ok(Correction::Agreed);
        }
        let after = *physics.bodies[player.body()].position();
        let distance = after.translation.distance(before.translation);
        let is_far = distance > self.config.snap_heights * player.walker().config().body.height;
        self.offset.absorb(before, after, if is_far { 0.0 } else { self.config.easing_time });
        Ok(Correction::Replayed { ticks: self.ticks.len(), distance })
    }

    /// Where to draw a player whose body is at `pose`. After a correction it eases there from where it was drawn.
    pub fn drawn_pose(&self, pose: Pose) -> Pose {
        self.offset.applied_to(pose)
    }

    /// The newest `count` inputs that the server has not confirmed, with their ticks. Send them in every packet, so that a
    /// lost one costs nothing.
    pub fn recent_inputs(&self, count: usize) -> Vec<(u64, Input)>
    where
        Input: Clone,
    {
        let numbered = (self.first_tick()..self.history.end()).zip(&self.ticks);
        numbered.skip(self.ticks.len().saturating_sub(count)).map(|(tick, it)| (tick, it.input.clone())).collect()
    }

    /// Forgets the ticks so far, so that snapshots of them are ignored. Call it as the origin is shifted, or for a new player.
    pub fn reset(&mut self) {
        self.forget_ticks();
        (self.told, self.offset) = Default::default();
    }

    fn forget_ticks(&mut self) {
        self.ticks.clear();
        self.history.forget_before(u64::MAX);
    }

    fn first_tick(&self) -> u64 {
        self.history.end() - self.ticks.len() as u64
    }

    fn note_result(&mut self, player: &impl Predictable, view: &View<'_>) {
        if let Some(last) = self.ticks.back_mut().filter(|last| last.result.is_none()) {
            last.result = snapshot_of(player, view).ok();
        }
    }

    fn had_body_at(&self, view: &View<'_>, handle: RigidBodyHandle, tick: u64, server: &BodySnapshot) -> bool {
        let had = self.history.state_at(view, handle, tick, BodyState::of(&view.bodies[handle]));
        server.miss_of(&had, view) < self.config.tolerance
    }
}
