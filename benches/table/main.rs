//! Prints the comparison table: `cargo bench --bench table`, with `--features parallel` for more threads.
//!
//! After `--`, scene names and agent counts narrow it down, and `--plot=FILE.svg` also draws cost against agents.
//! `traversal [LEVEL.obj]` prints another table: what idle abilities cost.

#[cfg(feature = "parallel")]
mod planning;
mod plot;
#[path = "../scenes/mod.rs"]
mod scenes;
mod traversal;

use std::process::ExitCode;

use scenes::Scene::*;
use scenes::{Contender, Run, Scene, Threads, thread_counts};

const SCENES: [Scene; 12] =
    [Cuboid, Heightfield, Mesh, Shins, Clutter, Doorway, Drowsy, Asleep, Homing, Chase, Orbits, Mix];
const COUNTS: [usize; 4] = [100, 1_000, 10_000, 100_000];
/// Beyond this many agents, rapier's controller would take minutes.
const MOST_FOR_RAPIER: usize = 1_000;
/// The contenders take turns, so that a noisy moment hits them all. A turn holds whole cycles of periodic work.
const TICKS_PER_TURN: usize = 15;
const FRAME_MICROS: f64 = 1.0e6 / 60.0;

/// One contender's cost, in µs an agent a tick.
#[derive(Clone, Copy)]
pub struct Cost {
    control: f64,
    step: f64,
    /// The 99th-percentile tick, in ms for all the agents.
    slow_tick: f64,
}

impl Cost {
    fn whole(&self) -> f64 {
        self.control + self.step
    }
}

pub struct Row {
    scene: Scene,
    agents: usize,
    threads: usize,
    ours: Cost,
    floor: Option<Cost>,
    rapier: Option<Cost>,
}

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if words.first().is_some_and(|word| word == "traversal") {
        let outcome = traversal::print(words.get(1).map(String::as_str)).inspect_err(|error| eprintln!("{error}"));
        return outcome.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    let name = |scene: &Scene| format!("{scene:?}").to_lowercase();
    let mut scenes: Vec<_> = SCENES.into_iter().filter(|scene| words.contains(&name(scene))).collect();
    let mut counts: Vec<usize> = words.iter().filter_map(|word| word.parse().ok()).filter(|count| *count > 0).collect();
    let plot = words.iter().find_map(|word| word.strip_prefix("--plot="));
    if scenes.len() + counts.len() + usize::from(plot.is_some()) < words.len() {
        eprintln!("expected agent counts, --plot=FILE.svg, or scenes out of {:?}", SCENES.each_ref().map(name));
        return ExitCode::FAILURE;
    }
    scenes.is_empty().then(|| scenes = SCENES.into());
    counts.is_empty().then(|| counts = COUNTS.into());

    let (mut rows, mut notes) = (Vec::new(), Vec::new());
    for (&scene, &agents) in scenes.iter().flat_map(|scene| counts.iter().map(move |agents| (scene, agents))) {
        eprintln!("timing {agents} agents: {}", name(&scene));
        match measure(scene, agents, &mut notes) {
            Ok(measured) => rows.extend(measured),
            Err(fault) => {
                eprintln!("{fault}");
                return ExitCode::FAILURE;
            }
        }
    }
    print(&rows, &notes);
    #[cfg(feature = "parallel")]
    planning::print();
    if let Some(Err(error)) = plot.map(|path| std::fs::write(path, plot::draw(&rows))) {
        eprintln!("cannot write the plot: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn measure(scene: Scene, agents: usize, notes: &mut Vec<String>) -> Result<Vec<Row>, String> {
    let mut entrants: Vec<_> = thread_counts().into_iter().map(|threads| (Contender::Footwork, threads)).collect();
    if !matches!(scene, Clutter | Asleep) {
        entrants.extend(thread_counts().into_iter().map(|threads| (Contender::Floor, threads)));
    }
    if matches!(scene, Cuboid | Heightfield | Mesh | Clutter | Doorway) && agents <= MOST_FOR_RAPIER {
        entrants.push((Contender::Rapier, 1));
    }
    let start = |&(contender, threads): &(Contender, usize)| {
        let threads = Threads::new(threads);
        (threads.install(|| Run::new(scene, contender, agents)), threads, Vec::new())
    };
    let mut runs: Vec<_> = entrants.iter().map(start).collect();
    for _ in 0..if agents > 10_000 { 3 } else { 14 } {
        for (run, threads, ticks) in &mut runs {
            threads.install(|| {
                ticks.extend((0..TICKS_PER_TURN).map(|_| run.tick().map(|part| part.as_secs_f64() * 1.0e6)))
            });
        }
    }
    let mut costs = Vec::new();
    for ((run, threads, ticks), (contender, _)) in runs.iter_mut().zip(&entrants) {
        if let Err(fault) = threads.install(|| run.verify()) {
            let fault = format!("{contender:?} in {scene:?} with {agents} agents: {fault}.");
            // The peer's slips are worth knowing, but are no reason to stop.
            if *contender != Contender::Rapier {
                return Err(fault);
            }
            notes.push(fault);
        }
        costs.push(cost_of(ticks, agents));
    }
    let cost = |entrant| entrants.iter().position(|other| *other == entrant).map(|index| costs[index]);
    let row = |(threads, ours)| Row {
        scene,
        agents,
        threads,
        ours,
        floor: cost((Contender::Floor, threads)),
        rapier: cost((Contender::Rapier, threads)),
    };
    Ok(thread_counts().into_iter().zip(costs.iter().copied()).map(row).collect())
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

fn print(rows: &[Row], notes: &[String]) {
    println!(
        "| Scene | Agents | Threads | Control, µs | Step, µs | p99 tick, ms | Floor, µs | Ours ÷ floor | Rapier's, µs | Rapier's ÷ ours | Fit in 16.7 ms |"
    );
    println!("|---|{}", "--:|".repeat(10));
    for Row { scene, agents, threads, ours, floor, rapier } in rows {
        let floor = floor
            .map_or("– | –".into(), |floor| format!("{:.2} | {:.2}", floor.whole(), ours.whole() / floor.whole()));
        let rapier = rapier
            .map_or("– | –".into(), |peer| format!("{:.1} | {:.0}", peer.whole(), peer.whole() / ours.whole()));
        let (Cost { control, step, slow_tick }, fit) = (ours, (FRAME_MICROS / ours.whole() / 100.0).floor() * 100.0);
        println!(
            "| {scene:?} | {agents} | {threads} | {control:.3} | {step:.3} | {slow_tick:.2} | {floor} | {rapier} | {fit} |"
        );
    }
    println!("\nTimes in µs are for one agent in one tick. A walker takes {} bytes.", size_of::<footwork::Walker>());
    println!("Rapier's controller is skipped above {MOST_FOR_RAPIER} agents, where it would take minutes.");
    println!("All agents travelled and kept to the ground{}", if notes.is_empty() { "." } else { ", except:" });
    notes.iter().for_each(|note| println!("- {note}"));
}
