//! Runs footwork in turns with Jolt, Recast, Detour and DetourCrowd. docs/performance.md has the method.

#[cfg(feature = "count-heap")]
mod baking;
mod crowds;
mod foreign;
mod houses;
mod level;
#[cfg(feature = "count-heap")]
mod memory;
mod meshes;
mod navigators;
mod throng;
mod timing;
mod town;
mod travel;
mod trial;
mod walkers;

use std::process::ExitCode;

use clap::Parser;
use level::Level;
use trial::{Outcome, Trial};

#[derive(Parser)]
#[command(about = "Times footwork beside Jolt, Recast, Detour and DetourCrowd")]
enum Command {
    /// Runs walkers, navigators and meshes
    All(Trial),
    /// Walkers against Jolt's characters
    Walkers {
        #[command(flatten)]
        trial: Trial,
        /// Adds rapier's own controller, which takes minutes
        #[arg(long)]
        rapier: bool,
    },
    /// Navigators against DetourCrowd
    Navigators(Trial),
    /// A bake, one tile again and a path, against Recast and Detour
    Meshes(Trial),
    /// The worst tick after 1,000 navigators get new goals
    NewGoals,
    /// 10,000 navigators on one core and on two
    #[cfg(feature = "parallel")]
    TwoCores,
    /// How crowds flow through a door, and across a level
    Crowds {
        /// An OBJ file
        #[arg(value_parser = Level::read)]
        level: Option<Level>,
    },
    /// Baking and changing the meshes of towns of several sizes
    #[cfg(feature = "count-heap")]
    Baking,
    /// A walker's memory and allocations
    #[cfg(feature = "count-heap")]
    Memory(Trial),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        // One feature moves work off the thread that is timed, and the other slows every allocation.
        Command::All(_) | Command::Walkers { .. } | Command::Navigators(_) | Command::Meshes(_) | Command::NewGoals
            if cfg!(any(feature = "parallel", feature = "count-heap")) =>
        {
            Err("this comparison is fair only in a build with no features".into())
        }
        Command::All(trial) => all(&trial),
        Command::Walkers { trial, rapier } => walkers::run(&trial, rapier),
        Command::Navigators(trial) => navigators::run(&trial),
        Command::Meshes(trial) => meshes::run(&trial),
        Command::NewGoals => town::new_goals(),
        #[cfg(feature = "parallel")]
        Command::TwoCores => town::two_cores(),
        Command::Crowds { level } => crowds::run(level.map(|level| level.collider()).as_ref()).map_err(Into::into),
        #[cfg(feature = "count-heap")]
        Command::Baking => baking::run().map_err(Into::into),
        #[cfg(feature = "count-heap")]
        Command::Memory(trial) => memory::run(&trial),
    };
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn all(trial: &Trial) -> Outcome<()> {
    walkers::run(trial, false)?;
    println!();
    navigators::run(trial)?;
    println!();
    meshes::run(trial)
}
