//! Timing the contenders in one scene.

use crate::options::Options;
use crate::scenes::Scene::*;
use crate::scenes::{Contender, Run, Scene, Threads, thread_counts};

/// Beyond this many agents, rapier's controller would take minutes.
pub const MOST_FOR_RAPIER: usize = 1_000;
/// The contenders take turns, so that a noisy moment hits them all. A turn holds whole cycles of periodic work.
const TICKS_PER_TURN: usize = 15;

/// One contender's cost, in µs an agent a tick.
#[derive(Clone, Copy)]
pub struct Cost {
    pub control: f64,
    pub step: f64,
    /// The 99th-percentile tick, in ms for all the agents.
    pub slow_tick: f64,
}

impl Cost {
    pub fn whole(&self) -> f64 {
        self.control + self.step
    }
}

pub struct Row {
    pub scene: Scene,
    pub agents: usize,
    pub threads: usize,
    pub ours: Cost,
    pub floor: Option<Cost>,
    pub rapier: Option<Cost>,
    pub plain_rapier: Option<Cost>,
    /// Ours in the scene that this one's target compares it with.
    pub yardstick: Option<Cost>,
}

#[derive(Clone, Copy, PartialEq)]
struct Entrant {
    scene: Scene,
    contender: Contender,
    threads: usize,
}

fn yardstick_of(scene: Scene) -> Option<Scene> {
    match scene {
        Mesh10cm | Mesh2cm | Field10cm | Field2cm => Some(Cuboid),
        Asleep => Some(Mesh),
        _ => None,
    }
}

fn entrants(scene: Scene, agents: usize, is_alone: bool) -> Vec<Entrant> {
    let on_all_threads =
        |contender| thread_counts().into_iter().map(move |threads| Entrant { scene, contender, threads });
    let mut entrants: Vec<_> = on_all_threads(Contender::Footwork).collect();
    if is_alone {
        return entrants;
    }
    if matches!(scene, Cuboid | Heightfield | Mesh | Shins | Doorway | Drowsy | Homing | Chase | Orbits | Mix) {
        entrants.extend(on_all_threads(Contender::Floor));
    }
    if matches!(scene, Cuboid | Heightfield | Mesh | Level | Clutter | Doorway) && agents <= MOST_FOR_RAPIER {
        entrants.extend([Contender::Rapier, Contender::PlainRapier].map(|contender| Entrant {
            scene,
            contender,
            threads: 1,
        }));
    }
    entrants.extend(yardstick_of(scene).map(|scene| Entrant { scene, contender: Contender::Footwork, threads: 1 }));
    entrants
}

/// Returns a row for each number of threads. The peers' slips go into `notes`, as they are no reason to stop.
pub fn measure(scene: Scene, agents: usize, options: &Options, notes: &mut Vec<String>) -> Result<Vec<Row>, String> {
    let entrants = entrants(scene, agents, options.is_alone);
    let start = |entrant: &Entrant| {
        let threads = Threads::new(entrant.threads);
        (threads.install(|| Run::new(entrant.scene, entrant.contender, agents, &options.level)), threads, Vec::new())
    };
    let mut runs: Vec<_> = entrants.iter().map(start).collect();
    let agents = runs[0].0.agents();
    if agents == 0 {
        return Err("the level has no place to stand".into());
    }
    for _ in 0..turns_for(agents) {
        for (run, threads, ticks) in &mut runs {
            threads.install(|| {
                ticks.extend((0..TICKS_PER_TURN).map(|_| run.tick().map(|part| part.as_secs_f64() * 1.0e6)))
            });
        }
    }
    let mut costs = Vec::new();
    for ((run, threads, ticks), entrant) in runs.iter_mut().zip(&entrants) {
        if let Err(fault) = threads.install(|| run.verify()) {
            let fault = format!("{:?} in {:?} with {agents} agents: {fault}.", entrant.contender, entrant.scene);
            if !entrant.contender.is_rapiers() {
                return Err(fault);
            }
            notes.push(fault);
        }
        costs.push(cost_of(ticks, agents));
    }
    let cost = |scene, contender, threads| {
        entrants.iter().position(|other| *other == Entrant { scene, contender, threads }).map(|index| costs[index])
    };
    let row = |(threads, ours)| Row {
        scene,
        agents,
        threads,
        ours,
        floor: cost(scene, Contender::Floor, threads),
        rapier: cost(scene, Contender::Rapier, threads),
        plain_rapier: cost(scene, Contender::PlainRapier, threads),
        yardstick: yardstick_of(scene).and_then(|scene| cost(scene, Contender::Footwork, threads)),
    };
    Ok(thread_counts().into_iter().zip(costs.iter().copied()).map(row).collect())
}

/// A whole circle takes 25 turns.
fn turns_for(agents: usize) -> usize {
    match agents {
        ..=1_000 => 25,
        1_001..=10_000 => 14,
        _ => 3,
    }
}

/// Control and step are each the median of the turns' means.
fn cost_of(ticks: &[[f64; 2]], agents: usize) -> Cost {
    let quantile = |mut values: Vec<f64>, share: f64| {
        values.sort_by(f64::total_cmp);
        values[((values.len() - 1) as f64 * share).round() as usize]
    };
    let typical = |part: usize| {
        let means = ticks
            .chunks(TICKS_PER_TURN)
            .map(|turn| turn.iter().map(|tick| tick[part]).sum::<f64>() / turn.len() as f64);
        quantile(means.collect(), 0.5) / agents as f64
    };
    let slow_tick = quantile(ticks.iter().map(|[control, step]| control + step).collect(), 0.99) / 1000.0;
    Cost { control: typical(0), step: typical(1), slow_tick }
}
