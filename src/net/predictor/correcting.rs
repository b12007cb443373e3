//! The replay that a correction takes.

use rapier3d::prelude::*;

use super::Predictor;
use super::scene::{Scene, give_loads_their_slack, recorded_region};
use crate::net::history::BodyState;
use crate::net::input::GiveInput;
use crate::net::nearby::Nearby;
use crate::net::player::{Predictable, Replayed};
use crate::net::replay::{self, Bodies};
use crate::net::restoring::{restore, snapshot_of};
use crate::net::snapshot::WalkerSnapshot;
use crate::net::told::Before;
use crate::packed::Packed;
use crate::{Error, Physics};

/// `player`, and then the `others`.
fn together<'a>(player: &'a mut dyn Replayed, others: &'a mut Nearby<'_>) -> Vec<&'a mut dyn Replayed> {
    [player].into_iter().chain(others.players.iter_mut().map(|(other, _)| &mut **other as &mut dyn Replayed)).collect()
}

impl<Input> Predictor<Input> {
    /// Restores `player` and what is `nearby` to the end of `tick`, and runs the ticks after it.
    pub(super) fn replay<Player: Predictable>(
        &mut self,
        physics: &mut Physics<'_>,
        player: &mut Player,
        tick: u64,
        snapshot: (&WalkerSnapshot, &Packed),
        mut nearby: Nearby<'_>,
    ) -> Result<(), Error>
    where
        Input: GiveInput<Player>,
    {
        let view = physics.view();
        let reach = recorded_region(player.walker(), &view).half_extents();
        let starts = [snapshot.0.feet()].into_iter().chain(nearby.states().map(|(_, body)| body.pose.translation));
        let regions: Vec<_> = starts.map(|start| Aabb::from_half_extents(start, reach)).collect();
        let mut scene = Scene::new(&view, &self.history, tick + 1, &regions, player.body(), &nearby);
        let was_held = view.grip_of(player.body()).map(|(_, load)| load);
        let (events, before) = (player.walker().events().to_vec(), Before::of(player.walker(), &view));
        let dt = self.ticks[(tick - self.first_tick()) as usize].dt;

        scene.rewind.go_to(physics, &self.history, tick + 1, &scene.corrected);
        for (handle, body) in &nearby.bodies {
            physics.put_alone(*handle, body.pose, RigidBodyVelocity::new(body.linvel, body.angvel));
        }
        if let Err(error) = restore_all(&mut scene.enter(physics, &regions, dt), player, snapshot, &mut nearby) {
            scene.rewind.undo(physics, &[]);
            return Err(error);
        }
        give_loads_their_slack(physics, &self.history, player.body(), tick + 1);
        let mut players = together(player, &mut nearby);
        let bodies = scene.bodies_near(&physics.view(), &players);
        replay::find_last_contacts(&scene.enter(physics, &regions, dt).view(), &mut players, &bodies);

        self.told.undo_after(tick, before);
        for later in tick + 1..self.history.end() {
            self.replay_tick(physics, &mut scene, player, &mut nearby, later);
            self.told.replay(player.walker().events(), tick, later, dt);
        }
        self.told.end_replay(player.walker(), tick, self.history.end(), dt);

        // A load that it was taken to hold, and has thrown, must not go back to its hands.
        let view = physics.view();
        let thrown = was_held.filter(|load| player.walker_mut().replay().loads().contains(load));
        let held = scene.players.iter().flat_map(|body| view.carried_by(*body)).map(|load| load.handle);
        let stay: Vec<_> = held.chain(thrown).chain(scene.corrected.iter().copied()).collect();
        scene.rewind.undo(physics, &stay);
        together(player, &mut nearby).into_iter().for_each(|player| player.walker_mut().end_replay());
        *player.walker_mut().events_mut() = events;
        Ok(())
    }

    /// A tick's errors were given when it was first run.
    fn replay_tick<Player: Predictable>(
        &mut self,
        physics: &mut Physics<'_>,
        scene: &mut Scene,
        player: &mut Player,
        nearby: &mut Nearby<'_>,
        tick: u64,
    ) where
        Input: GiveInput<Player>,
    {
        let index = (tick - self.first_tick()) as usize;
        let predicted = &mut self.ticks[index];
        let regions = |physics: &Physics<'_>, players: &[&mut dyn Replayed]| -> Vec<_> {
            players.iter().map(|player| recorded_region(player.walker(), &physics.view())).collect()
        };
        let near = regions(physics, &together(player, nearby));
        let _ = predicted.input.give_to(player, &mut scene.enter(physics, &near, predicted.dt));
        // That may have teleported it.
        let mut players = together(player, nearby);
        let (near, bodies) = (regions(physics, &players), scene.bodies_near(&physics.view(), &players));
        let loads = players[0].walker_mut().replay().loads();
        for handle in scene.players[1..].iter().chain(&scene.corrected).chain(loads) {
            self.history.amend(*handle, tick, BodyState::of(&physics.bodies[*handle]));
        }
        let bodies = Bodies { stepped: &bodies, corrected: &scene.corrected.clone() };
        let _ = replay::advance(&mut scene.enter(physics, &near, predicted.dt), &mut players, bodies);
        let free = [players[0].walker_mut().replay().loads(), &scene.corrected].concat();
        scene.rewind.go_to(physics, &self.history, tick + 1, &free);
        predicted.result = snapshot_of(player, &physics.view()).ok();
    }
}

/// Abilities that do not fit are found out before any player has been restored.
fn restore_all(
    physics: &mut Physics<'_>,
    player: &mut dyn Replayed,
    snapshot: (&WalkerSnapshot, &Packed),
    nearby: &mut Nearby<'_>,
) -> Result<(), Error> {
    let view = physics.view();
    for (other, (walker, abilities)) in &mut nearby.players {
        let own = other.save_abilities(&view, walker.feet());
        other.restore_abilities(&view, walker.feet(), abilities)?;
        other.restore_abilities(&view, walker.feet(), &own)?;
    }
    restore(player, physics, snapshot)?;
    nearby.players.iter_mut().try_for_each(|(other, snapshot)| restore(&mut **other, physics, *snapshot))
}
