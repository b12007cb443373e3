//! Walkers in a level, against Jolt's characters and rapier's own controller.

#[path = "../../scenes/kinematic.rs"]
mod kinematic;

use std::f32::consts::TAU;

use fastrand::Rng;
use footwork::{Controller, NavMesh, View, Walker, WalkerConfig, update_all};
use kinematic::KinematicWalker;
use rapier3d::prelude::*;

use crate::foreign::Jolt;
use crate::level::{Level, joined_places};
use crate::timing::{DT, TICKS_IN_TURN, timed};
use crate::travel::Travel;
use crate::trial::{Outcome, Trial, enough};

/// They start this many metres apart, and go round circles of this radius at this many m/s.
const SPACING: Real = 1.5;
const CIRCLE_RADIUS: Real = 4.0;
const SPEED: Real = 4.0;
/// The first turns are not timed.
const WARMING_TURNS: usize = 2;
const TURNS: usize = 40;

#[derive(Clone, Copy, PartialEq)]
enum Contender {
    Footwork,
    WithRapiersDispatcher,
    Jolt,
    Rapier { steps_up: bool },
}

impl Contender {
    fn name(self) -> &'static str {
        match self {
            Self::Footwork => "footwork",
            Self::WithRapiersDispatcher => "… with rapier's dispatcher",
            Self::Jolt => "Jolt",
            Self::Rapier { steps_up: true } => "Rapier's controller",
            Self::Rapier { steps_up: false } => "… without autostep",
        }
    }

    fn start(self, level: &Level, starts: &[Vector]) -> Outcome<Run> {
        let mut world = level.world();
        if self == Self::WithRapiersDispatcher {
            world.narrow_phase = NarrowPhase::new();
        }
        Ok(match self {
            Self::Footwork | Self::WithRapiersDispatcher => {
                let walkers = starts.iter().map(|feet| Walker::spawn(&mut world, *feet, WalkerConfig::default()));
                let walkers = walkers.collect::<Result<_, _>>()?;
                Run::Footwork(world, walkers)
            }
            Self::Jolt => Run::Jolt(Jolt::new(level, starts)),
            Self::Rapier { steps_up } => {
                let walkers = starts.iter().map(|feet| KinematicWalker::spawn(&mut world, *feet, steps_up)).collect();
                world.step();
                Run::Rapier(world, walkers)
            }
        })
    }
}

enum Run {
    Footwork(PhysicsWorld, Vec<Walker>),
    Jolt(Jolt),
    Rapier(PhysicsWorld, Vec<KinematicWalker>),
}

impl Run {
    /// Control and the step. It is kept apart so that a profiler can name it.
    #[inline(never)]
    fn tick(&mut self, velocities: &[Vector]) {
        match self {
            Self::Footwork(world, walkers) => {
                for (walker, velocity) in walkers.iter_mut().zip(velocities) {
                    walker.walk(velocity / walker.config().stride.speed);
                }
                assert!(update_all(world, walkers).is_empty());
                world.step();
            }
            Self::Jolt(jolt) => jolt.tick(velocities),
            Self::Rapier(world, walkers) => {
                walkers.iter_mut().zip(velocities).for_each(|(walker, velocity)| walker.walk(world, *velocity));
                world.step();
            }
        }
    }

    fn feet(&self) -> Vec<Vector> {
        match self {
            Self::Footwork(world, walkers) => walkers.iter().map(|it| world.bodies[it.body()].translation()).collect(),
            Self::Jolt(jolt) => jolt.feet().to_vec(),
            Self::Rapier(world, walkers) => walkers.iter().map(|it| world.bodies[it.body].translation()).collect(),
        }
    }
}

pub fn run(trial: &Trial, with_rapier: bool) -> Outcome<()> {
    let mut contenders = vec![Contender::Footwork, Contender::WithRapiersDispatcher, Contender::Jolt];
    contenders.extend([true, false].map(|steps_up| Contender::Rapier { steps_up }).into_iter().filter(|_| with_rapier));
    contenders.truncate(trial.most_contenders());
    let mesh = NavMesh::bake(&View::from(&trial.level.world()), &WalkerConfig::default())?;
    println!("| Walkers | Contender | µs | ÷ footwork | m/s | Fell out |\n|---|---|--:|--:|--:|--:|");
    for (name, spread) in [("all heading one way", 0.0), ("each heading its own way", TAU)] {
        let (mut travels, mut count) = (vec![Travel::default(); contenders.len()], 0);
        for mut rng in trial.seeds() {
            let starts = enough(joined_places(&mesh, trial.agents, SPACING, &mut rng, |_| true))?;
            let starts: Vec<_> = starts.into_iter().map(|place| trial.level.ground_at(place)).collect();
            count = starts.len();
            race(&trial.level, &contenders, &starts, &headings(count, spread, &mut rng), &mut travels)?;
        }
        for (contender, travel) in contenders.iter().zip(&travels) {
            let (time, ratio) = (travel.microseconds(), travel.microseconds() / travels[0].microseconds());
            let (contender, speed, fallen) = (contender.name(), travel.speed(), travel.fallen);
            println!("| {count}, {name} | {contender} | {time:.2} | {ratio:.2} | {speed:.2} | {fallen} |");
        }
    }
    Ok(())
}

fn headings(count: usize, spread: Real, rng: &mut Rng) -> Vec<Real> {
    (0..count).map(|_| spread * rng.f32()).collect()
}

fn race(
    level: &Level,
    contenders: &[Contender],
    starts: &[Vector],
    headings: &[Real],
    travels: &mut [Travel],
) -> Outcome<()> {
    let mut runs = contenders.iter().map(|it| it.start(level, starts)).collect::<Outcome<Vec<_>>>()?;
    for turn in 0..WARMING_TURNS + TURNS {
        for (run, travel) in runs.iter_mut().zip(&mut *travels) {
            for tick in turn * TICKS_IN_TURN..(turn + 1) * TICKS_IN_TURN {
                let turned = tick as Real * DT * SPEED / CIRCLE_RADIUS;
                let velocity = |heading: &Real| Rotation::from_rotation_y(heading - turned) * Vector::NEG_Z * SPEED;
                let (velocities, before): (Vec<_>, _) = (headings.iter().map(velocity).collect(), run.feet());
                let ((), seconds) = timed(|| run.tick(&velocities));
                if turn >= WARMING_TURNS {
                    travel.add(level, &before, &run.feet(), seconds);
                }
            }
        }
    }
    Ok(())
}
