//! Prints the comparison table: `cargo bench --bench table`, with `--features parallel` for more threads.
//! `-- --help` lists its options.

mod display;
mod measure;
mod options;
#[cfg(feature = "parallel")]
mod planning;
mod plot;
mod prediction;
#[path = "../scenes/mod.rs"]
mod scenes;
mod traversal;

use std::process::ExitCode;

use measure::{Cost, MOST_FOR_RAPIER, Row, measure};
use options::Options;

fn main() -> ExitCode {
    let outcome = run(&Options::from_command_line());
    outcome.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run(options: &Options) -> Result<(), String> {
    let (mut rows, mut notes) = (Vec::new(), Vec::new());
    for &(scene, agents) in &options.trials {
        eprintln!("timing {agents} agents: {scene:?}");
        rows.extend(measure(scene, agents, options, &mut notes)?);
    }
    if !rows.is_empty() {
        print(&rows, &notes);
        #[cfg(feature = "parallel")]
        planning::print(&options.level);
    }
    if options.times_traversal {
        traversal::print(&options.level);
    }
    if options.times_display {
        display::print(&options.level);
    }
    if options.times_prediction {
        prediction::print();
    }
    let Some(path) = &options.plot else { return Ok(()) };
    std::fs::write(path, plot::draw(&rows)).map_err(|error| format!("cannot write the plot: {error}"))
}

fn print(rows: &[Row], notes: &[String]) {
    println!(
        "| Scene | Agents | Threads | Control, µs | Step, µs | p99 tick, ms | Control ÷ step | Ours ÷ floor \
         | Rapier's ÷ ours | Without autostep | Ours ÷ yardstick | In control alone |"
    );
    println!("|---|{}", "--:|".repeat(11));
    for Row { scene, agents, threads, ours, floor, rapier, plain_rapier, yardstick } in rows {
        let Cost { control, step, slow_tick } = ours;
        let ratios = [
            Some(control / step),
            floor.map(|floor| ours.whole() / floor.whole()),
            rapier.map(|peer| peer.whole() / ours.whole()),
            plain_rapier.map(|peer| peer.whole() / ours.whole()),
            yardstick.map(|other| ours.whole() / other.whole()),
            yardstick.map(|other| control / other.control),
        ];
        let ratios = ratios.map(|ratio| ratio.map_or("–".into(), |ratio| format!("{ratio:.2}"))).join(" | ");
        println!("| {scene:?} | {agents} | {threads} | {control:.3} | {step:.3} | {slow_tick:.2} | {ratios} |");
    }
    println!("\nTimes in µs are for one agent in one tick. A walker takes {} bytes.", size_of::<footwork::Walker>());
    println!("The yardstick is the cuboid for fine terrain, and the mesh for sleepers.");
    println!("Rapier's controller is skipped above {MOST_FOR_RAPIER} agents, where it would take minutes.");
    println!("All agents travelled and kept to the ground{}", if notes.is_empty() { "." } else { ", except:" });
    notes.iter().for_each(|note| println!("- {note}"));
}
