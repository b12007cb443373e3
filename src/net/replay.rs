//! Running a tick again for a few players and bodies, while the rest of the world keeps still.

use rapier3d::prelude::{NarrowPhase, RigidBodyHandle};

use super::player::Replayed;
use crate::math::is_zero;
use crate::walker::ReplayedStep;
use crate::{Error, Physics, View};

/// The dynamic bodies that take part in a step besides the players and their loads, and those of them that it moves for good.
#[derive(Clone, Copy, Default)]
pub struct Bodies<'a> {
    pub stepped: &'a [RigidBodyHandle],
    pub corrected: &'a [RigidBodyHandle],
}

/// Updates `players`, and steps them with their loads and with `bodies`. The first player keeps what the next tick needs.
pub fn advance(physics: &mut Physics<'_>, players: &mut [&mut dyn Replayed], bodies: Bodies<'_>) -> Result<(), Error> {
    let first = players[0].body();
    let last = physics.bodies.get(first).map(|body| players[0].walker_mut().replay().take(body)).unwrap_or_default();
    let (empty, mut outcome, mut walkers) = (NarrowPhase::new(), Ok(()), Vec::new());
    let handles: Vec<_> = players.iter().map(|player| player.body()).collect();
    let held = loads_of(&physics.view(), &handles, &last.loads);
    let pushed = [&handles, &held, bodies.stepped].concat();
    for player in players.iter_mut() {
        let mut plan = player.plan(&physics.view().in_replay(&empty, &last.contacts));
        plan.keep_impulses_on(&pushed);
        walkers.extend(plan.linvel().map(|_| plan.body()));
        outcome = outcome.and(plan.apply_to(physics));
    }
    let loads = loads_of(&physics.view(), &walkers, &held);
    let contacts = physics.step_locally(first, &[&walkers, &loads, bodies.corrected].concat(), bodies.stepped);
    if let Some(body) = physics.bodies.get(first) {
        players[0].walker_mut().replay().keep(ReplayedStep { contacts, loads }, body);
    }
    outcome
}

/// A snapshot holds the last step's push, but not the contacts that gave it. A step at the speeds that were planned
/// finds them again, for `players` that have just been restored among `bodies`.
pub fn find_last_contacts(view: &View<'_>, players: &mut [&mut dyn Replayed], bodies: &[RigidBodyHandle]) {
    let push_on = |player: &&mut dyn Replayed| (player.body(), player.walker().last_push(&view.bodies[player.body()]));
    let pushes: Vec<_> = players.iter().map(push_on).collect();
    let walkers: Vec<_> = pushes.iter().map(|(body, _)| *body).collect();
    let loads = loads_of(view, &walkers, &[]);
    let mut contacts = Vec::new();
    if !bodies.is_empty() || pushes.iter().any(|(_, push)| !is_zero(*push)) {
        contacts = view.contacts_of_step(walkers[0], &[&walkers, &loads, bodies].concat(), &pushes);
    }
    players[0].walker_mut().replay().keep(ReplayedStep { contacts, loads }, &view.bodies[walkers[0]]);
}

/// What `walkers` carry, and those of their `earlier` loads that nothing else holds.
fn loads_of(view: &View<'_>, walkers: &[RigidBodyHandle], earlier: &[RigidBodyHandle]) -> Vec<RigidBodyHandle> {
    let carried = walkers.iter().flat_map(|walker| view.carried_by(*walker)).map(|load| load.handle);
    carried.chain(earlier.iter().copied().filter(|load| view.is_loose(*load))).collect()
}
