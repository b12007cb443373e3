//! The other players and bodies that a correction takes with it.

use std::fmt;

use rapier3d::prelude::*;

use super::history::BodyState;
use super::player::{HasParts, Predictable, Replayed};
use super::snapshot::WalkerSnapshot;
use crate::math::{capped, turn_between};
use crate::packed::{Packed, packed};
use crate::{Error, View, check};

/// A difference of speed counts as the distance that it makes in this many seconds.
const SOON: Real = 0.25;

/// The pose and the velocity of a dynamic body, for a server to send with a player's snapshot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodySnapshot {
    pub(super) pose: Pose,
    pub(super) linvel: Vector,
    pub(super) angvel: Vector,
}

packed!(struct BodySnapshot { pose, linvel, angvel });

impl BodySnapshot {
    /// How `body` is now.
    pub fn of(body: &RigidBody) -> Self {
        Self { pose: *body.position(), linvel: body.linvel(), angvel: body.angvel() }
    }

    /// Where it was.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// How far it is from `other`, or soon will be, in metres or radians.
    pub(super) fn miss_of(&self, other: &BodyState, view: &View<'_>) -> Real {
        // A walker that is awake has part of a tick's fall in its velocity, and a sleeper none.
        let faster = other.velocity.linvel - self.linvel;
        let falling = faster.project_onto_normalized(view.gravity.normalize_or(Vector::Y));
        let misses = [
            other.pose.translation - self.pose.translation,
            turn_between(other.pose.rotation, self.pose.rotation),
            (faster - capped(falling, view.gravity.length() * view.dt)) * SOON,
            (other.velocity.angvel - self.angvel) * SOON,
        ];
        misses.into_iter().map(Vector::length).fold(0.0, Real::max)
    }
}

/// What the server says of the things near a player, at the tick of that player's snapshot.
/// See [`Predictor::correct_with`](crate::Predictor::correct_with).
#[derive(Default)]
pub struct Nearby<'a> {
    pub(super) players: Vec<(&'a mut dyn Replayed, (&'a WalkerSnapshot, &'a Packed))>,
    pub(super) bodies: Vec<(RigidBodyHandle, BodySnapshot)>,
}

impl<'a> Nearby<'a> {
    /// Adds the client's copy of another player. It is replayed with the stick and the buttons that it had in `snapshot`.
    #[must_use]
    pub fn with_player<Player: Predictable>(mut self, player: &'a mut Player, snapshot: &'a Player::Snapshot) -> Self {
        self.players.push((player, snapshot.parts()));
        self
    }

    /// Adds the client's copy of a dynamic `body`.
    #[must_use]
    pub fn with_body(mut self, body: RigidBodyHandle, snapshot: &BodySnapshot) -> Self {
        self.bodies.push((body, *snapshot));
        self
    }

    /// Whether all of it can be corrected along with `player`.
    pub(super) fn check(&self, view: &View<'_>, player: RigidBodyHandle) -> Result<(), Error> {
        self.players.iter().try_for_each(|(other, _)| other.walker().body_in(view).map(drop))?;
        for (handle, body) in &self.bodies {
            view.movable(*handle, false)?;
            [body.pose.translation, body.linvel, body.angvel, body.pose.rotation.xyz()]
                .into_iter()
                .try_for_each(|part| check::vector("a body's snapshot", part))?;
        }
        let mut seen = vec![player];
        for (body, _) in self.states() {
            if seen.contains(&body) {
                return Err(Error::UnfitBody { body, reason: "it is in one correction twice" });
            }
            seen.push(body);
        }
        Ok(())
    }

    /// Each of their bodies, as the server has it.
    pub(super) fn states(&self) -> impl Iterator<Item = (RigidBodyHandle, BodySnapshot)> {
        let players = self.players.iter().map(|(player, (snapshot, _))| {
            let (pose, RigidBodyVelocity { linvel, angvel }) = snapshot.body_for(player.walker());
            (player.body(), BodySnapshot { pose, linvel, angvel })
        });
        players.chain(self.bodies.iter().copied())
    }
}

impl fmt::Debug for Nearby<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.states()).finish()
    }
}
