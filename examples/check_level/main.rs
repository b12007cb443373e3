//! Runs a hundred walkers about a level at random for a minute at each tick rate, and lists whatever goes wrong, with
//! the flags that replay it.
//!
//! `cargo run --example check_level --features viewer -- LEVEL.obj [SEED]`

mod audit;
mod heap;
#[allow(dead_code, unused_imports, reason = "only the viewer reads looks and characters")]
#[path = "../viewer/read/mod.rs"]
mod read;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use audit::{Audit, builds, standing_places};
use clap::Parser;
use clap::builder::PossibleValuesParser;
use footwork::{CapsuleDispatcher, WalkerConfig};
use rapier3d::prelude::*;

/// The name that stands for a generated level.
const HEAP: &str = "heap";

#[derive(Parser)]
#[command(about = "Runs walkers about a level at random, and lists what goes wrong")]
struct Arguments {
    /// An OBJ, glTF or GLB file; or `heap`, for a level made from the seed
    level: PathBuf,
    #[command(flatten)]
    placing: read::Placing,
    /// Chooses the starting places and the input
    #[arg(default_value_t = 1)]
    seed: u64,
    /// Which sizes of walker to try
    #[arg(long, value_delimiter = ',', default_value = "default")]
    #[arg(value_parser = PossibleValuesParser::new(builds().map(|(name, _)| name)))]
    size: Vec<String>,
    /// Which tick rates to try, in Hz
    #[arg(long, value_delimiter = ',', default_value = "30,60,144,240", value_parser = clap::value_parser!(u16).range(10..=1000))]
    rate: Vec<u16>,
    /// How many walkers to run, if there is room
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u16).range(1..=10_000))]
    walkers: u16,
    /// How long to run them for
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u16).range(1..))]
    seconds: u16,
    /// Give them `Parkour`, so that they catch ledges, vault, slide and run along walls
    #[arg(long)]
    traversal: bool,
    /// Print what one walker does in the second up to a tick
    #[arg(long, num_args = 2, value_names = ["WALKER", "TICK"])]
    replay: Option<Vec<usize>>,
}

fn main() -> ExitCode {
    match check(&Arguments::parse()) {
        Ok(0) => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(2)
        }
    }
}

/// Returns the number of faults.
fn check(arguments: &Arguments) -> Result<usize, Box<dyn Error>> {
    let mut level = None;
    if arguments.level.as_os_str() != HEAP {
        let mesh =
            read::read_level(&read::Source::on_disk(&arguments.level), arguments.placing, read::Wanted::Surface)?;
        read::warning_lines(&arguments.level, &mesh.warnings)
            .iter()
            .chain(&mesh.taken)
            .for_each(|line| eprintln!("{line}"));
        level = Some(ColliderBuilder::trimesh(mesh.vertices, mesh.triangles)?);
    }
    let mut faults = 0;
    for (size, config) in builds().into_iter().filter(|(name, _)| arguments.size.iter().any(|size| size == name)) {
        for &rate in &arguments.rate {
            faults += run(arguments, level.as_ref(), size, config, rate)?;
        }
    }
    Ok(faults)
}

fn run(
    arguments: &Arguments,
    level: Option<&ColliderBuilder>,
    size: &str,
    config: WalkerConfig,
    rate: u16,
) -> Result<usize, Box<dyn Error>> {
    let mut rng = fastrand::Rng::with_seed(arguments.seed);
    let (colliders, bounds) = match level {
        Some(level) => (vec![level.clone()], level.build().compute_aabb()),
        None => heap::heap(config.body.height / WalkerConfig::default().body.height, &mut rng),
    };
    let mut world = PhysicsWorld::default();
    world.narrow_phase.set_query_dispatcher(CapsuleDispatcher::default());
    world.integration_parameters.dt = 1.0 / Real::from(rate);
    for collider in colliders {
        world.insert_collider(collider, None);
    }
    let starts = standing_places(&mut world, &config, bounds, arguments.walkers.into(), &mut rng);
    if starts.is_empty() {
        return Err(format!("{} has no level ground with room for a {size} walker", arguments.level.display()).into());
    }
    let replay = arguments.replay.as_ref().map(|numbers| (numbers[0], numbers[1]));
    let audit = Audit {
        config,
        has_parkour: arguments.traversal,
        starts: &starts,
        bottom: bounds.mins.y - 2.0,
        seconds: arguments.seconds.into(),
        replay,
    };
    let report = audit.run(&mut world, &mut rng);
    let faults = if report.faults.len() == 1 { "fault" } else { "faults" };
    println!(
        "{rate} Hz: {} {size} walkers went {:.0} m each, with {} {faults} in {} agent-ticks",
        starts.len(),
        report.mean_distance,
        report.faults.len(),
        report.agent_ticks
    );
    report.faults.iter().for_each(|fault| println!("  {fault}"));
    if !report.faults.is_empty() && replay.is_none() {
        let Arguments { seed, walkers, .. } = arguments;
        let more = if arguments.traversal { " --traversal" } else { "" };
        println!(
            "  To see one again: {seed} --size {size} --rate {rate} --walkers {walkers}{more} --replay WALKER TICK"
        );
    }
    Ok(report.faults.len())
}
