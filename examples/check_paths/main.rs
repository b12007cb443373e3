//! Bakes a level, sends a navigator between random places in it, and compares its trips with the shortest.
//!
//! `cargo run --example check_paths --features viewer -- LEVEL.obj [SEED]`

mod grid_search;
#[allow(dead_code, unused_imports, reason = "only the viewer reads looks and characters")]
#[path = "../viewer/read/mod.rs"]
mod read;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use footwork::{Character, Controller, NavMesh, Navigator, Physics, Status, View, Walker, WalkerConfig};
use grid_search::GridSearch;
use rapier3d::prelude::*;

/// A trip is good if it ends within this many metres of its goal, and is no more than this many times the shortest.
const NEAR: Real = 0.1;
const LONGEST: Real = 1.15;
/// The share of the trips that must be good.
const PASS: Real = 0.99;
/// A navigator has this many seconds, and one more for each two metres.
const GRACE: Real = 10.0;

#[derive(Parser)]
#[command(about = "Sends a navigator between random places in a level, and lists the trips that go badly")]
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
    let level = read::read_level(&arguments.level, arguments.placing, read::Wanted::Surface)?;
    read::warn(&arguments.level, &level.warnings);
    let config = WalkerConfig::default();
    let mut world = PhysicsWorld::default();
    world.insert_collider(ColliderBuilder::trimesh(level.vertices, level.triangles)?, None);
    world.step();
    let mesh = NavMesh::bake(&View::from(&world), &config)?;
    let search = GridSearch::new(&world, &config);
    let mut rng = fastrand::Rng::with_seed(arguments.seed);
    let (mut good, mut ratios) = (0u16, 0.0);
    for _ in 0..arguments.trips {
        let (start, goal, shortest) = search.joined_pair(&mut rng).ok_or("no two places in the level are joined")?;
        let (end, walked, status) = travel(&mut world, &mesh, start, goal, GRACE + shortest / 2.0)?;
        // On stairs, the feet rest on the edge of the next step.
        let is_there = (end - goal).with_y(0.0).length() < NEAR && (end.y - goal.y).abs() < config.ground.step_height;
        if status == Status::Done && is_there && walked < LONGEST * shortest {
            good += 1;
            ratios += walked / shortest;
        } else {
            println!("  from {start:.2} to {goal:.2}: {status:?} at {end:.2} after {walked:.1} m, for {shortest:.1} m");
        }
    }
    let mean = ratios / Real::from(good);
    println!("{good} of {} trips were good, and on average {mean:.3} times the shortest walk", arguments.trips);
    Ok(Real::from(good) >= PASS * Real::from(arguments.trips))
}

/// Returns where it ended, how far it went and how it fared.
fn travel(
    world: &mut PhysicsWorld,
    mesh: &NavMesh,
    start: Vector,
    goal: Vector,
    seconds: Real,
) -> Result<(Vector, Real, Status), footwork::Error> {
    let mut npc = Character::new(Walker::spawn(world, start, WalkerConfig::default())?, Navigator::default());
    npc.abilities.go_to(goal);
    let (mut feet, mut walked) = (start, 0.0);
    for _ in 0..(seconds / world.integration_parameters.dt) as usize {
        npc.update(&mut Physics::from(&mut *world).with_nav_mesh(mesh))?;
        world.step();
        let last = std::mem::replace(&mut feet, world.bodies[npc.body()].translation());
        walked += last.distance(feet);
        if !matches!(npc.abilities.status(), Status::Running | Status::Blocked) {
            break;
        }
    }
    world.remove_body(npc.body());
    Ok((feet, walked, npc.abilities.status()))
}
