//! Forgetting the presses that are made in a pause, which are meant for a menu.

use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use bevy_rapier3d::prelude::{RapierConfiguration, RapierContextEntityLink};
use footwork::Walker;

use crate::controlled::Controlled;
use crate::time_step::is_running;

/// The contexts that have been paused since they last stepped. The press that ends a pause is one to forget too.
#[derive(Resource, Default, Deref)]
pub(crate) struct PausedContexts(EntityHashSet);

pub(crate) fn note(
    contexts: Query<(Entity, &RapierConfiguration)>,
    time: Option<Res<Time<Virtual>>>,
    mut paused: ResMut<PausedContexts>,
) {
    let is_clock_stopped = time.is_some_and(|time| time.is_paused() || time.relative_speed() == 0.0);
    paused.0.extend(contexts.iter().filter(|(_, it)| is_clock_stopped || !is_running(it)).map(|(context, _)| context));
}

pub(crate) fn forget_presses(
    mut walkers: Query<(&mut Controlled<Walker>, &RapierContextEntityLink)>,
    mut paused: ResMut<PausedContexts>,
) {
    if !paused.is_empty() {
        walkers.iter_mut().filter(|(_, link)| paused.contains(&link.0)).for_each(|(mut it, _)| it.forget_presses());
        paused.0.clear();
    }
}
