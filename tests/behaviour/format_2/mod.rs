//! The fixtures of 0.1.1: the walker's format 2, and the first format of abilities, paths, navigators and snapshots.
//! Later formats of the same expedition are listed in `FORMATS`.

mod bodies;
mod motions;
mod navigators;
mod walker_cases;
mod walkers;

use serde::{Deserialize, Serialize};

use crate::rig::*;
use crate::storage::{load_both, write_fixture};

/// Ticks at which the climbers are on a ladder, hanging, mantling, sliding down a wall, swimming and flying.
const MOMENTS: [usize; 3] = [3, 45, 62];
const GOING_ON: usize = 20;
/// The folders that have the expedition. The last is the one that is written today.
const FORMATS: [&str; 8] =
    ["format-2", "format-3", "format-4", "format-5", "format-6", "format-7", "format-8", "format-9"];

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Settings {
    ladders: LadderConfig,
    ledges: LedgeConfig,
    walls: WallConfig,
    swimming: SwimConfig,
    flying: FlyConfig,
    navigator: NavigatorConfig,
    path: PathMoveConfig,
}

fn settings() -> Settings {
    Settings {
        ladders: LadderConfig::default().scaled(2.0),
        ledges: LedgeConfig::default().scaled(2.0),
        walls: WallConfig::default().scaled(2.0),
        swimming: SwimConfig::default().scaled(2.0),
        flying: FlyConfig::default().scaled(2.0),
        navigator: NavigatorConfig::default(),
        path: PathMoveConfig::default().with_easing(Easing::InOut(Curve::Back)),
    }
}

fn expedition_at(ticks: usize) -> Expedition {
    let mut expedition = Expedition::new();
    expedition.run(ticks);
    expedition
}

fn snapshots_of(expedition: &Expedition) -> Vec<WalkerSnapshot> {
    let view = View::from(&expedition.world);
    expedition.crew.climbers.iter().map(|climber| climber.walker.snapshot(&view).unwrap()).collect()
}

#[test]
#[ignore = "writes fixtures"]
fn write_missing_expedition() {
    let [.., newest] = FORMATS;
    write_fixture(&format!("{newest}/settings"), &settings());
    write_fixture(&format!("{newest}/crews"), &MOMENTS.map(|ticks| expedition_at(ticks).crew));
    write_fixture(&format!("{newest}/snapshots"), &MOMENTS.map(|ticks| snapshots_of(&expedition_at(ticks))));
}

fn load_each_format<T: serde::de::DeserializeOwned>(name: &str) -> Vec<T> {
    FORMATS.into_iter().flat_map(|folder| load_both(&format!("{folder}/{name}"))).collect()
}

#[test]
fn its_settings_load_whole() {
    for folder in FORMATS {
        let mut expected = settings();
        // Before format 4 a ledge was caught at any speed.
        expected.ledges.max_catch_speed = expected.ledges.max_catch_speed.filter(|_| folder >= "format-4");
        load_both::<Settings>(&format!("{folder}/settings")).iter().for_each(|loaded| assert_eq!(*loaded, expected));
    }
}

/// Rapier's half of a save is tied to its version, so the world is built afresh.
#[track_caller]
fn assert_goes_on_as_it_would_have(mut loaded: Expedition) {
    let original = expedition_at(loaded.ticks as usize + GOING_ON);
    loaded.run(GOING_ON);
    for (npc, other) in loaded.crew.navigators.iter().zip(&original.crew.navigators) {
        let [task, expected] = [npc, other].map(|npc| (npc.abilities.0.target(), npc.abilities.0.status()));
        assert_eq!(task, expected);
    }
    for ((handle, body), (_, other)) in loaded.world.bodies.iter().zip(original.world.bodies.iter()) {
        // A stored navigator was on another course, over another mesh, than today's, and may have to wait 0.2 s for a path.
        let may_lag = loaded.crew.navigators.iter().any(|npc| npc.body() == handle);
        let lag = if may_lag { 0.25 * WalkerConfig::default().stride.speed } else { 0.01 };
        assert_at(body.translation(), other.translation(), lag);
    }
}

#[test]
fn its_abilities_paths_navigators_and_mesh_load_whole_and_carry_on() {
    use WalkerState::*;
    for crews in load_each_format::<[Crew; 3]>("crews") {
        let states: Vec<_> =
            crews.iter().flat_map(|crew| &crew.climbers).map(|climber| climber.walker.state()).collect();
        assert!(
            [Climbing, Hanging, Mantling, WallSliding, Swimming, Flying].iter().all(|state| states.contains(state)),
            "{states:?}"
        );
        for (crew, ticks) in crews.into_iter().zip(MOMENTS) {
            assert_goes_on_as_it_would_have(Expedition { crew, ..expedition_at(ticks) });
        }
    }
}

#[test]
fn its_snapshots_load_whole_and_carry_on() {
    for moments in load_each_format::<[Vec<WalkerSnapshot>; 3]>("snapshots") {
        for (snapshots, ticks) in moments.iter().zip(MOMENTS) {
            let mut expedition = expedition_at(ticks);
            for (climber, snapshot) in expedition.crew.climbers.iter_mut().zip(snapshots) {
                climber.walker.teleport(&mut expedition.world, Vector::Y * 50.0).unwrap();
                climber.walker.restore(&mut expedition.world, snapshot).unwrap();
            }
            assert_goes_on_as_it_would_have(expedition);
        }
    }
}
