//! Showing the players who are further off.

use bevy::prelude::*;
use bevy_rapier3d::prelude::RapierContextEntityLink;
use footwork::{RemotePlayer, Walker};

use super::tick::FootworkTick;
use super::{hand_back_walker, take_over_walker};
use crate::characters::UpdatedByNetwork;
use crate::controlled::Controlled;
use crate::fault::Faults;
use crate::origin::HoldsPoints;
use crate::physics::FootworkPhysics;

/// On a client, moves a walker evenly between the server's snapshots. It derefs to a `RemotePlayer`: call `receive` with each.
#[derive(Component, Clone, Debug, Default, Deref, DerefMut)]
#[component(on_insert = take_over_walker, on_discard = hand_back_walker)]
#[require(UpdatedByNetwork)]
pub struct RemoteWalker(RemotePlayer);

impl HoldsPoints for RemoteWalker {
    fn shift_points(&mut self, offset: Vec3) {
        self.shift_origin(offset);
    }
}

pub(crate) fn follow(
    mut walkers: Query<(Entity, &RapierContextEntityLink, &mut Controlled<Walker>, &mut RemoteWalker)>,
    tick: Res<FootworkTick>,
    mut physics: FootworkPhysics,
    mut faults: Faults,
) {
    for (entity, context, mut walker, mut remote) in &mut walkers {
        physics.try_for((entity, context.0), &mut faults, |physics| remote.follow(physics, &mut walker, tick.0));
    }
}
