//! Runs a hundred walkers about a level at random for a minute at each tick rate, and lists any that pass through it,
//! are flung or get trapped.
//!
//! `cargo run --example check_level --features viewer -- LEVEL.obj [SEED]`

mod audit;
#[path = "../viewer/level/read/mod.rs"]
mod read;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use rapier3d::prelude::*;

#[derive(Parser)]
#[command(about = "Runs walkers about a level at random, and lists what goes wrong")]
struct Arguments {
    /// An OBJ, glTF or GLB file, with +Y up and in metres
    level: PathBuf,
    /// Chooses the starting places and the input
    #[arg(default_value_t = 1)]
    seed: u64,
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
    let mesh = read::read(&arguments.level)?;
    let level = ColliderBuilder::trimesh(mesh.vertices, mesh.triangles)?.build();
    let (bounds, mut faults) = (level.compute_aabb(), 0);
    for rate in [30.0, 60.0, 144.0, 240.0] {
        let (mut world, mut rng) = (PhysicsWorld::default(), fastrand::Rng::with_seed(arguments.seed));
        world.integration_parameters.dt = 1.0 / rate;
        world.insert_collider(level.clone(), None);
        let starts = audit::standing_places(&mut world, bounds, 100, &mut rng);
        if starts.is_empty() {
            return Err(format!("{} has no level ground with room to stand", arguments.level.display()).into());
        }
        let report = audit::audit(&mut world, &starts, bounds.mins.y - 2.0, 60.0, &mut rng);
        println!(
            "{rate} Hz: {} walkers went {:.0} m each, with {} faults",
            starts.len(),
            report.mean_distance,
            report.faults.len()
        );
        report.faults.iter().take(20).for_each(|fault| println!("  {fault}"));
        faults += report.faults.len();
    }
    Ok(faults)
}
