//! Bakes a level, sends navigators between random places in it, and compares their trips with the shortest.
//!
//! `cargo run --example check_paths --features viewer -- LEVEL.obj [SEED]`

mod grid_search;
#[allow(dead_code, unused_imports, reason = "only the viewer reads looks and characters")]
#[path = "../viewer/read/mod.rs"]
mod read;
mod trips;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use footwork::{CapsuleDispatcher, NavMesh, View, WalkerConfig};
use grid_search::GridSearch;
use rapier3d::prelude::*;
use trips::{Outcome, Trip, travel};

/// A trip is good if it gets there. Made alone, it must also be no more than this many times the shortest.
const LONGEST: Real = 1.15;
/// The share of the trips that must be good. None may fall.
const PASS: Real = 0.99;
/// In a crowd, starts are at least this many metres apart, and so are goals. Each trip may take this many draws to find.
const SPACING: Real = 1.0;
const DRAWS_EACH: usize = 20;

#[derive(Parser)]
#[command(about = "Sends navigators between random places in a level, and lists the trips that go badly")]
struct Arguments {
    /// An OBJ, glTF or GLB file
    level: PathBuf,
    #[command(flatten)]
    placing: read::Placing,
    /// Chooses the places
    #[arg(default_value_t = 1)]
    seed: u64,
    /// How many trips to make
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u16).range(1..))]
    trips: u16,
    /// How many make their trips at once
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    crowd: u16,
    /// Scales their speed: 0.3 is a walk
    #[arg(long, default_value_t = 1.0, value_parser = speed_scale)]
    speed: Real,
}

fn speed_scale(text: &str) -> Result<Real, &'static str> {
    text.parse().ok().filter(|scale| (0.01..=10.0).contains(scale)).ok_or("expected a number from 0.01 to 10")
}

fn main() -> ExitCode {
    match check(&Arguments::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(2)
        }
    }
}

fn check(arguments: &Arguments) -> Result<bool, Box<dyn Error>> {
    let level = read::read_level(&read::Source::on_disk(&arguments.level), arguments.placing, read::Wanted::Surface)?;
    read::warning_lines(&arguments.level, &level.warnings)
        .iter()
        .chain(&level.taken)
        .for_each(|line| eprintln!("{line}"));
    let config = WalkerConfig::default();
    let mut world = PhysicsWorld::default();
    world.narrow_phase.set_query_dispatcher(CapsuleDispatcher::default());
    world.insert_collider(ColliderBuilder::trimesh(level.vertices, level.triangles)?, None);
    world.step();
    let mesh = NavMesh::bake(&View::from(&world), &config)?;
    let search = GridSearch::new(&world, &config);
    let mut rng = fastrand::Rng::with_seed(arguments.seed);
    let (mut made, mut good, mut falls, mut ratios) = (0, 0u16, 0, 0.0);
    while made < arguments.trips {
        let trips = trips_apart(&search, arguments.crowd.min(arguments.trips - made).into(), &mut rng)?;
        made += trips.len() as u16;
        for (trip, outcome) in trips.iter().zip(travel(&mut world, &mesh, &trips, arguments.speed)?) {
            let (Trip { start, goal, shortest }, Outcome { end, walked, status, is_there, has_fallen }) =
                (*trip, outcome);
            falls += usize::from(has_fallen);
            if is_there && !has_fallen && (trips.len() > 1 || walked < LONGEST * shortest) {
                good += 1;
                ratios += walked / shortest;
            } else {
                let how = if has_fallen { "fell".into() } else { format!("{status:?}") };
                println!("  from {start:.2} to {goal:.2}: {how} at {end:.2} after {walked:.1} m, for {shortest:.1} m");
            }
        }
    }
    let mean = ratios / Real::from(good);
    println!("{good} of {made} trips were good, and on average {mean:.3} times the shortest walk. {falls} fell");
    Ok(falls == 0 && Real::from(good) >= PASS * Real::from(made))
}

/// So many trips, or as many as there is room for.
fn trips_apart(search: &GridSearch, count: usize, rng: &mut fastrand::Rng) -> Result<Vec<Trip>, &'static str> {
    let mut trips: Vec<Trip> = Vec::new();
    for _ in 0..DRAWS_EACH * count {
        let (start, goal, shortest) = search.joined_pair(rng).ok_or("no two places in the level are joined")?;
        if trips.iter().all(|other| other.start.distance(start).min(other.goal.distance(goal)) > SPACING) {
            trips.push(Trip { start, goal, shortest });
        }
        if trips.len() == count {
            break;
        }
    }
    Ok(trips)
}
