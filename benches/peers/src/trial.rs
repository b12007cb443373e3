//! What the command line says about a run in a level.

use clap::builder::RangedU64ValueParser;
use fastrand::Rng;
use rapier3d::prelude::Vector;

use crate::level::Level;

pub type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

#[derive(clap::Args)]
pub struct Trial {
    /// An OBJ file
    #[arg(value_parser = Level::read)]
    pub level: Level,
    /// How many agents, if the level has room
    #[arg(long, default_value_t = 300, value_parser = RangedU64ValueParser::<usize>::new().range(2..=20_000))]
    pub agents: usize,
    /// How many sets of starts
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..))]
    seeds: u64,
    /// Leaves the peers out of walkers and navigators, for a profiler
    #[arg(long)]
    alone: bool,
}

impl Trial {
    pub fn seeds(&self) -> impl Iterator<Item = Rng> {
        (0..self.seeds).map(Rng::with_seed)
    }

    pub fn most_contenders(&self) -> usize {
        if self.alone { 1 } else { usize::MAX }
    }
}

/// The `places`, if there are enough to go between.
pub fn enough(places: Vec<Vector>) -> Outcome<Vec<Vector>> {
    if places.len() < 2 { Err("the level has too little floor to walk on".into()) } else { Ok(places) }
}
