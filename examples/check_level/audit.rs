//! Drives walkers about a world at random, and reports what should never happen to them.

#[path = "audit/checks.rs"]
pub mod checks;
#[path = "audit/escape.rs"]
mod escape;
#[path = "audit/observed.rs"]
pub mod observed;
#[path = "audit/places.rs"]
mod places;
#[path = "audit/speed.rs"]
mod speed;
#[path = "audit/stance.rs"]
mod stance;
#[path = "audit/stepped.rs"]
pub mod stepped;
#[path = "audit/subject.rs"]
mod subject;
#[path = "../viewer/world_copy.rs"]
mod world_copy;

use footwork::{Character, Parkour, WalkerConfig, update_all};
use rapier3d::prelude::*;
use stepped::{PosesBefore, SteppedWorld};
use subject::Subject;

type Hero = Character<Option<Parkour>>;

/// The walkers that are tried, by name.
pub fn builds() -> [(&'static str, WalkerConfig); 4] {
    let person = WalkerConfig::default();
    let mut wide = person.with_size(1.8, 0.8);
    wide.ground.step_height = 0.2;
    [("default", person), ("tiny", person.scaled(0.25)), ("giant", person.scaled(2.5)), ("wide", wide)]
}

/// One run. The same world, places and random numbers give the same run again.
pub struct Audit<'a> {
    pub config: WalkerConfig,
    /// Whether they can catch ledges and slide down walls.
    pub has_parkour: bool,
    pub starts: &'a [Vector],
    /// Walkers that fall below this height are put back.
    pub bottom: Real,
    pub seconds: Real,
    /// A walker and a tick: print what it does in the second up to then, and stop.
    pub replay: Option<(usize, usize)>,
}

#[derive(Debug, Default)]
pub struct Report {
    pub faults: Vec<String>,
    /// How far the walkers went on average, in metres.
    pub mean_distance: Real,
    pub agent_ticks: usize,
}

impl Audit<'_> {
    pub fn run(&self, world: &mut PhysicsWorld, rng: &mut fastrand::Rng) -> Report {
        let dt = world.integration_parameters.dt;
        let scale = self.config.body.height / WalkerConfig::default().body.height;
        let abilities = Parkour::default().scaled(scale).ok().filter(|_| self.has_parkour);
        let mut subjects: Vec<_> =
            self.starts.iter().map(|start| Subject::new(world, *start, self.config, abilities.clone())).collect();
        let mut report = Report::default();
        for tick in 0..self.replay.map_or((self.seconds / dt).round() as usize, |(_, last)| last + 1) {
            subjects.iter_mut().for_each(|subject| subject.fidget(dt, rng));
            let errors = update_all(world, subjects.iter_mut().map(|subject| &mut subject.hero));
            report
                .faults
                .extend(errors.into_iter().map(|(index, error)| format!("walker {index} at tick {tick}: {error}")));
            let poses_before = PosesBefore::of(world);
            world.step();
            for (index, subject) in subjects.iter_mut().enumerate() {
                if self.replay.is_some_and(|(walker, last)| walker == index && (last - tick) as Real * dt < 1.0) {
                    println!("{tick}: {}", subject.describe(world));
                }
                let (distance, fault) =
                    subject.check(SteppedWorld { world, poses_before: &poses_before, surfaces: None, walker: None });
                report.mean_distance += distance / self.starts.len() as Real;
                report.agent_ticks += 1;
                let feet = subject.feet(world);
                if let Some(fault) = &fault {
                    let state = subject.hero.walker.state();
                    report.faults.push(format!("walker {index} at tick {tick} {fault}, {state:?} at {feet:.3}"));
                }
                if fault.is_some() || feet.y < self.bottom {
                    subject.put_back(world);
                }
            }
        }
        report
    }
}

/// Up to `count` places where walkers can start without touching.
pub fn standing_places(
    world: &mut PhysicsWorld,
    config: &WalkerConfig,
    bounds: Aabb,
    count: usize,
    rng: &mut fastrand::Rng,
) -> Vec<Vector> {
    const SPACING_IN_RADII: Real = 3.3;
    places::places_apart(world, config, bounds, count, SPACING_IN_RADII * config.body.radius, rng)
}
