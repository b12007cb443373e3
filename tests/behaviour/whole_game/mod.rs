//! Small games, each made from a seed, in which every feature meets every other.
//!
//! | To | Run `cargo test --test behaviour whole_game -- --nocapture` with |
//! |---|---|
//! | Play ten million agent-ticks | `FOOTWORK_GAMES=0..304` |
//! | Play ten million navigator-ticks | `FOOTWORK_GAMES=10000..10096` |
//! | Play ten million with `Parkour` | `FOOTWORK_GAMES=20000..20304` |
//! | Play twenty million among one-way platforms | `FOOTWORK_GAMES=30000..30300` |
//! | See the second before a fault | `FOOTWORK_REPLAY=SEED,WALKER,TICK` |
//!
//! A new piece of scenery goes in `level`, a new command in `orders`, and a check of a new report in `reports`.

mod changes;
mod dispatcher;
mod display;
mod game;
mod hands;
mod level;
mod mesh_keeper;
mod one_way;
mod orders;
mod player;
mod promises;
mod replays;
mod reports;
mod run;
mod scenery_checks;
mod trace;
mod watch;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use run::{Fault, Outcome};

const COMMAND: &str = "cargo test --test behaviour whole_game -- --nocapture";
const SHORT_RUN: Range<u64> = 0..24;
const SHORT_RUN_OF_NAVIGATORS: Range<u64> = game::FIRST_WITH_NAVIGATORS..game::FIRST_WITH_NAVIGATORS + 8;
const SHORT_RUN_OF_PARKOUR: Range<u64> = game::FIRST_WITH_PARKOUR..game::FIRST_WITH_PARKOUR + 12;
const SHORT_RUN_OF_ONE_WAY: Range<u64> = game::FIRST_WITH_ONE_WAY..game::FIRST_WITH_ONE_WAY + 6;
/// How many faults of each kind are printed in full.
const EXAMPLES: usize = 4;

fn play_on_every_core(seeds: Range<u64>) -> Vec<Outcome> {
    let next = AtomicU64::new(seeds.start);
    let play = || {
        let seeds =
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|seed| *seed < seeds.end);
        seeds.map(|seed| run::play(seed, None)).collect::<Vec<_>>()
    };
    std::thread::scope(|scope| {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads: Vec<_> = (0..cores).map(|_| scope.spawn(play)).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    })
}

fn summary(outcomes: &[Outcome]) -> String {
    let mut kinds: BTreeMap<String, Vec<&Fault>> = BTreeMap::new();
    for fault in outcomes.iter().flat_map(|outcome| &outcome.faults) {
        kinds.entry(fault.kind()).or_default().push(fault);
    }
    let total = |count: fn(&Outcome) -> usize| outcomes.iter().map(count).sum::<usize>();
    let mut text = format!(
        "{} games, {} agent-ticks, {} of them navigators', {} links by the game, {} things picked up, \
         {} drops, {} loads and {} replays; faults: {}\n",
        outcomes.len(),
        total(|outcome| outcome.agent_ticks),
        total(|outcome| outcome.navigator_ticks),
        total(|outcome| outcome.game_links),
        total(|outcome| outcome.pick_ups),
        total(|outcome| outcome.drops),
        total(|outcome| outcome.loads),
        total(|outcome| outcome.replays),
        total(|outcome| outcome.faults.len()),
    );
    let count_states = |list: fn(&Outcome) -> &[footwork::WalkerState]| {
        let mut states: BTreeMap<String, usize> = BTreeMap::new();
        outcomes.iter().flat_map(list).for_each(|state| *states.entry(format!("{state:?}")).or_default() += 1);
        states
    };
    text += &format!("States entered: {:?}\n", count_states(|outcome| &outcome.states_entered));
    text += &format!("States replayed: {:?}\n", count_states(|outcome| &outcome.states_replayed));
    for (kind, mut faults) in kinds {
        text += &format!("{} x {kind}\n", faults.len());
        faults.sort_by_key(|fault| (fault.seed, fault.tick));
        faults.dedup_by_key(|fault| fault.seed);
        for Fault { seed, walker, tick, what, .. } in faults.into_iter().take(EXAMPLES) {
            text += &format!("    {what}\n        FOOTWORK_REPLAY={seed},{walker},{tick} {COMMAND}\n");
        }
    }
    text
}

fn numbers_in(variable: &str, separator: &str) -> Option<Vec<u64>> {
    let text = std::env::var(variable).ok()?;
    let parse = |number: &str| number.parse().unwrap_or_else(|_| panic!("`{variable}` cannot be \"{text}\""));
    Some(text.split(separator).map(parse).collect())
}

#[test]
fn walkers_stay_sound_and_report_truly_in_games_that_mix_every_feature() {
    let outcomes = match (numbers_in("FOOTWORK_REPLAY", ",").as_deref(), numbers_in("FOOTWORK_GAMES", "..").as_deref())
    {
        (Some(&[seed, walker, tick]), _) => vec![run::play(seed, Some((walker as usize, tick as usize)))],
        (None, Some(&[first, end])) => play_on_every_core(first..end),
        (None, None) => [SHORT_RUN, SHORT_RUN_OF_NAVIGATORS, SHORT_RUN_OF_PARKOUR, SHORT_RUN_OF_ONE_WAY]
            .into_iter()
            .flat_map(play_on_every_core)
            .collect(),
        _ => panic!("give `FOOTWORK_GAMES=FIRST..END` or `FOOTWORK_REPLAY=SEED,WALKER,TICK`"),
    };
    println!("{}", summary(&outcomes));
    assert!(outcomes.iter().all(|outcome| outcome.faults.is_empty()), "the audit found faults");
}
