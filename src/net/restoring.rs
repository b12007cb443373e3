//! Taking a snapshot of a walker or a character, and going back to one.

use rapier3d::prelude::RigidBody;

use super::player::{HasParts, Replayed};
use super::replay::{self, Bodies};
use super::snapshot::{CharacterSnapshot, WalkerSnapshot};
use crate::packed::Packed;
use crate::{Ability, AsPhysics, Character, Controller, Error, Physics, View, Walker, WalkerState};

/// Prediction by hand. [`WalkerSnapshot`] has an example, and a [`Predictor`](crate::Predictor) does it all for you.
impl Walker {
    /// How it is between two ticks, in a form that any world can [restore](Self::restore).
    ///
    /// # Errors
    /// If its body or its collider is gone or unfit, or its handles name something that is not a walker.
    pub fn snapshot(&self, view: &View<'_>) -> Result<WalkerSnapshot, Error> {
        Ok(WalkerSnapshot::of(self, view, self.body_in(view)?))
    }

    /// Makes it as it was in `snapshot`: its body's pose, velocity and shape, its weight on its ground, its timers and
    /// what it had been asked to do. It keeps its own handles and settings, and finds its ground afresh.
    ///
    /// If it had picked something up, it takes the loose body that is in that load's place, or else what it holds.
    ///
    /// # Errors
    /// As for [`snapshot`](Self::snapshot). Nothing has then been changed.
    pub fn restore(&mut self, physics: &mut dyn AsPhysics, snapshot: &WalkerSnapshot) -> Result<(), Error> {
        restore_alone(self, &mut physics.as_physics(), snapshot)
    }

    /// One tick of this walker alone, in place of both `update` and the step. It moves only its own body and its load,
    /// thrown or not.
    ///
    /// It takes a real step among the scenery near it. Other dynamic bodies are left out of that: it passes through
    /// other walkers, and neither pushes nor is pushed.
    ///
    /// # Errors
    /// As for `update`.
    pub fn advance_alone(&mut self, physics: &mut dyn AsPhysics) -> Result<(), Error> {
        replay::advance(&mut physics.as_physics(), &mut [self], Bodies::default())
    }

    /// A suspended walker's is disabled, and is none the worse for that.
    pub(super) fn body_in<'a>(&self, view: &View<'a>) -> Result<&'a RigidBody, Error> {
        match self.state() {
            WalkerState::Suspended => {
                self.build().check_handles(view)?;
                view.bodies.get(self.body()).ok_or(Error::BodyMissing(self.body()))
            }
            _ => self.build().find_in(view).map(|(body, _)| body),
        }
    }
}

impl<A: Ability> Character<A> {
    /// [`Walker::snapshot`], with the state of its abilities but not their settings.
    ///
    /// # Errors
    /// As for the walker's.
    pub fn snapshot(&self, view: &View<'_>) -> Result<CharacterSnapshot, Error> {
        snapshot_of(self, view)
    }

    /// [`Walker::restore`], with its abilities. They find what they held again in this world.
    ///
    /// # Errors
    /// As for the walker's, and [`Error::UnfitSnapshot`]. Nothing has then been changed.
    pub fn restore(&mut self, physics: &mut dyn AsPhysics, snapshot: &CharacterSnapshot) -> Result<(), Error> {
        restore_alone(self, &mut physics.as_physics(), snapshot)
    }

    /// [`Walker::advance_alone`], with its abilities.
    ///
    /// # Errors
    /// As for `update`.
    pub fn advance_alone(&mut self, physics: &mut dyn AsPhysics) -> Result<(), Error> {
        replay::advance(&mut physics.as_physics(), &mut [self], Bodies::default())
    }
}

pub(super) fn snapshot_of(player: &dyn Replayed, view: &View<'_>) -> Result<CharacterSnapshot, Error> {
    let walker = player.walker().snapshot(view)?;
    Ok(CharacterSnapshot { abilities: player.save_abilities(view, walker.feet()), walker })
}

fn restore_alone(player: &mut dyn Replayed, physics: &mut Physics<'_>, snapshot: &impl HasParts) -> Result<(), Error> {
    restore(player, physics, snapshot.parts())?;
    replay::find_last_contacts(&physics.view(), &mut [player], &[]);
    Ok(())
}

pub(super) fn restore(
    player: &mut dyn Replayed,
    physics: &mut Physics<'_>,
    (snapshot, abilities): (&WalkerSnapshot, &Packed),
) -> Result<(), Error> {
    player.walker().body_in(&physics.view())?;
    physics.view().advances()?;
    player.restore_abilities(&physics.view(), snapshot.feet(), abilities)?;
    let walker = player.walker_mut();
    match (walker.state() == WalkerState::Suspended, snapshot.state() == WalkerState::Suspended) {
        (false, true) => walker.suspend(physics)?,
        (true, false) => physics.enable(walker.body()),
        _ => {}
    }
    let (pose, velocity) = snapshot.body_for(walker);
    physics.put_holding(walker.body(), pose, velocity, snapshot.place_of_load())?;
    walker
        .recall(&physics.view(), snapshot.memory(), snapshot.hit_normal(), snapshot.new_up_for(walker))
        .apply_to(physics)
}
