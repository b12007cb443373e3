//! Plays one game, and holds each of its ticks to every check.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;

use super::dispatcher::Map;
use super::display::DisplayCheck;
use super::game::{Game, Predicted, TickLog};
use super::orders::Order;
use super::promises::Promises;
use super::replays::Replay;
use super::watch::Watch;
use super::{scenery_checks, trace};
use crate::audit::observed::Observed;
use crate::audit::stepped::SteppedWorld;
use crate::rig::*;

/// How long a game lasts, and one with navigators.
const SECONDS: [usize; 2] = [20, 50];
const LOADS_A_SECOND: Real = 0.25;
/// How long a loaded game runs beside the original, in seconds.
const LOADED_TIME: Real = 0.5;
/// So many walkers have a gait and a camera. With more, the audit would take twice as long.
const FOLLOWED: u64 = 4;
const LONGEST_REPLAY: usize = 20;
/// A change that is not to its own ground may go unseen by a walker for this many seconds.
const TIME_TO_NOTICE: Real = 0.1;

pub struct Fault {
    pub seed: u64,
    pub walker: usize,
    pub tick: usize,
    pub what: String,
    /// What had just happened to the walker, which is often the cause.
    pub circumstance: Option<&'static str>,
}

impl Fault {
    /// Its words up to the first figure or colon, and its circumstance.
    pub fn kind(&self) -> String {
        let words = self.what.split(|letter: char| letter == ':' || letter.is_ascii_digit()).next().unwrap_or_default();
        let words = words.trim_end().trim_end_matches(" at");
        self.circumstance.map_or(words.into(), |circumstance| format!("{words}, soon after {circumstance}"))
    }
}

#[derive(Default)]
pub struct Outcome {
    pub faults: Vec<Fault>,
    pub agent_ticks: usize,
    pub navigator_ticks: usize,
    pub game_links: usize,
    pub pick_ups: usize,
    pub drops: usize,
    pub loads: usize,
    pub replays: usize,
    pub states_entered: Vec<WalkerState>,
    pub states_replayed: Vec<WalkerState>,
}

struct Run {
    seed: u64,
    tick: usize,
    game: Game,
    watches: Vec<Watch>,
    promises: Vec<Promises>,
    /// For the first few walkers.
    displays: Vec<DisplayCheck>,
    /// A game that was loaded from a save of `game`, and the last tick for which it runs.
    loaded: Option<(Game, usize)>,
    replay: Option<Replay>,
    /// The tick and the bounds of each change that a walker may not have noticed yet.
    fresh_changes: Vec<(usize, Aabb)>,
    has_scenery_fault: bool,
    /// The walker whose ticks are being printed.
    traced: Option<usize>,
    rng: Rng,
    outcome: Outcome,
}

/// With `trace`, which is a walker and a tick, it prints what that walker does in the second up to then, and stops.
pub fn play(seed: u64, trace: Option<(usize, usize)>) -> Outcome {
    let game = Game::new(seed);
    let rate = game.dt().recip().round() as usize;
    if trace.is_some() {
        println!("Game {seed}, at {rate} Hz, {:?}, {:.1?}", game.habits, game.mesh_keeper);
    }
    let watch = |hero| Watch::new(&game.world, hero);
    let (watches, rng, outcome) = (game.heroes.iter().map(watch).collect(), Rng::with_seed(!seed), Outcome::default());
    let mut run = Run {
        seed,
        tick: 0,
        promises: game.heroes.iter().map(|_| Promises::default()).collect(),
        displays: (0..FOLLOWED).map(|index| DisplayCheck::new(seed + index)).collect(),
        game,
        watches,
        loaded: None,
        replay: None,
        fresh_changes: Vec::new(),
        has_scenery_fault: false,
        traced: None,
        rng,
        outcome,
    };
    for tick in 0..trace.map_or(SECONDS[usize::from(!run.game.meshes.is_empty())] * rate, |(_, last)| last + 1) {
        run.tick = tick;
        run.traced = trace.filter(|(_, last)| last - tick < rate).map(|(walker, _)| walker);
        if catch_unwind(AssertUnwindSafe(|| run.advance())).is_err() {
            run.fail(0, "was in a game that panicked".into());
            break;
        }
    }
    run.outcome.drops = run.watches.iter().map(|watch| watch.one_way.drops).sum();
    if let Some(traced) = trace {
        run.outcome.faults.retain(|fault| (fault.walker, fault.tick) == traced);
    }
    run.outcome
}

impl Run {
    fn advance(&mut self) {
        let log = self.game.tick(self.replay.as_mut().map(|replay| Predicted {
            index: replay.walker,
            predictor: &mut replay.predictor,
            is_traced: self.traced == Some(replay.walker),
        }));
        self.compare_with_loaded();
        if let Some(offset) = log.origin_shift {
            self.watches.iter_mut().for_each(|watch| watch.checks.shift_by(offset));
            self.displays.iter_mut().for_each(|display| display.shift_by(offset));
            self.promises.iter_mut().for_each(|promises| promises.shift_by(offset));
            self.fresh_changes.iter_mut().for_each(|(_, bounds)| *bounds = bounds.translated(offset));
            self.replay = None;
        }
        self.fresh_changes.retain(|(tick, _)| (self.tick - tick) as Real * self.game.dt() <= TIME_TO_NOTICE);
        self.fresh_changes.extend(log.changes.iter().map(|change| (self.tick, change.bounds)));
        if let Some(replay) = &mut self.replay {
            replay.changes.extend(log.changes.iter().map(|change| change.bounds));
        }
        for (walker, error) in &log.errors {
            self.fail(*walker, format!("erred: {error}"));
        }
        for walker in 0..self.watches.len() {
            if let Some(what) = self.check_walker(walker, &log) {
                self.fail(walker, what);
            }
        }
        // A fault in the scenery lasts, so it is counted once in a game.
        if let Some((walker, what)) = scenery_checks::check(&self.game).filter(|_| !self.has_scenery_fault) {
            self.has_scenery_fault = true;
            self.fail(walker, what);
        }
        self.outcome.agent_ticks += self.watches.len();
        for event in self.game.heroes.iter().flat_map(|hero| hero.walker.events()) {
            if let WalkerEvent::StateChanged { to, .. } = event {
                self.outcome.states_entered.push(*to);
            }
            self.outcome.pick_ups += usize::from(*event == WalkerEvent::PickedUp);
        }
        self.outcome.navigator_ticks += self.game.heroes.iter().filter(|hero| hero.abilities.0.is_some()).count();
        self.outcome.game_links += log.orders.iter().flatten().filter(|it| matches!(it, Order::FinishLink)).count();
        self.load_or_replay();
    }

    fn fail(&mut self, walker: usize, what: String) {
        let circumstance = self.watches[walker].circumstance();
        self.outcome.faults.push(Fault { seed: self.seed, walker, tick: self.tick, what, circumstance });
        self.game.players[walker].must_respawn = true;
    }

    fn check_walker(&mut self, index: usize, log: &TickLog) -> Option<String> {
        let Game { world, heroes, level, players, dispatchers, meshes, mesh_keeper, origin, .. } = &mut self.game;
        let (hero, watch) = (&heroes[index], &mut self.watches[index]);
        let (orders, from) = (&log.orders[index], log.starts[index]);
        let surfaces = |_, collider: &Collider| level.surface_of(collider);
        let stepped = SteppedWorld {
            world,
            poses_before: &log.poses_before,
            surfaces: Some(&surfaces),
            walker: Some(hero.body()),
        };
        let changes: Vec<_> = log.changes.iter().filter(|change| change.is_near(&hero.walker, from)).collect();
        let asked = watch.take_orders(hero, orders, from, !changes.is_empty(), world);
        let seen = Observed::new(stepped, &hero.walker, from, asked);
        if self.traced == Some(index) {
            trace::print(self.tick, &seen, orders, &changes);
            hero.abilities.0.iter().for_each(trace::print_navigator);
        }
        self.replay.take_if(|replay| replay.walker == index && !replay.note(&seen, orders, watch.is_locked_on_body()));
        let is_player = |body| heroes.iter().any(|hero| hero.body() == body && hero.abilities.0.is_none());
        let map = meshes.first().map(|mesh| Map { level, mesh, keeper: mesh_keeper, origin: *origin });
        let broken =
            map.and_then(|map| self.promises[index].check(&seen, hero, orders, dispatchers[index], &map, is_player));
        let shown = self.displays.get_mut(index).and_then(|display| display.check(&seen));
        let fault = watch.check(&seen, hero, orders).or(broken).or(shown).or(watch.one_way.check(&seen, orders));
        players[index].must_respawn |= watch.is_crushed_to_death();
        fault
    }

    fn compare_with_loaded(&mut self) {
        let Some((mut loaded, last_tick)) = self.loaded.take() else { return };
        loaded.tick(None);
        match self.game.first_difference_from(&loaded) {
            Some(walker) => self.fail(walker, "went on differently after a load".into()),
            None => self.loaded = (self.tick < last_tick).then_some((loaded, last_tick)),
        }
    }

    /// One of them is always under way. They take turns, as a replay changes the game that a loaded one must match.
    fn load_or_replay(&mut self) {
        self.replay.iter_mut().for_each(|replay| replay.take_snapshots(&self.game));
        if let Some((loaded, _)) = &mut self.loaded {
            loaded.players.clone_from(&self.game.players);
        } else if let Some(replay) = self.replay.take_if(|replay| replay.is_due()) {
            if replay.meets_a_change() {
                return;
            }
            let walker = replay.walker;
            let feet_in = |game: &Game| game.world.bodies[game.heroes[walker].body()].translation();
            let stepped_to = feet_in(&self.game);
            self.outcome.replays += 1;
            self.outcome.states_replayed.push(self.game.heroes[walker].walker.state());
            if let Err(what) = replay.run(&mut self.game) {
                self.fail(walker, what);
            }
            self.watches[walker].checks.shift_by(feet_in(&self.game) - stepped_to);
            self.watches[walker].reports.resume_after_replay(&self.game.heroes[walker].walker);
        } else if self.rng.f32() < LOADS_A_SECOND * self.game.dt() {
            self.replay = None;
            self.outcome.loads += 1;
            match self.game.saved_and_loaded(self.rng.bool()) {
                Ok(loaded) => self.loaded = Some((loaded, self.tick + (LOADED_TIME / self.game.dt()) as usize)),
                Err(error) => self.fail(0, format!("was in a save that failed: {error}")),
            }
        } else if self.replay.is_none() {
            let (walker, length) = (self.rng.usize(..self.watches.len()), self.rng.usize(1..=LONGEST_REPLAY));
            let changes = self.fresh_changes.iter().map(|(_, bounds)| *bounds).collect();
            self.replay = Replay::begin(&self.game, walker, length, changes);
        }
    }
}
