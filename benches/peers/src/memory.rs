//! What a plain walker keeps, and what it allocates in a tick.

use std::alloc::System;

use cap::Cap;
use footwork::{Controller, NavMesh, View, Walker, WalkerConfig};
use rapier3d::prelude::*;

use crate::level::joined_places;
use crate::timing::DT;
use crate::trial::{Outcome, Trial, enough};

#[global_allocator]
pub static HEAP: Cap<System> = Cap::new(System, usize::MAX);

/// They circle for this many ticks, so that each has met walls and stairs, and then allocations are counted for this many.
const SETTLING_TICKS: usize = 1200;
const COUNTED_TICKS: usize = 600;

pub fn run(trial: &Trial) -> Outcome<()> {
    let (mut world, config) = (trial.level.world(), WalkerConfig::default());
    let mesh = NavMesh::bake(&View::from(&world), &config)?;
    let starts = enough(joined_places(&mesh, trial.agents, 1.5, &mut fastrand::Rng::with_seed(1), |_| true))?;
    let mut walkers =
        starts.iter().map(|feet| Walker::spawn(&mut world, *feet, config)).collect::<Result<Vec<_>, _>>()?;
    walkers.shrink_to_fit();
    let mut allocating = 0;
    for tick in 0..SETTLING_TICKS + COUNTED_TICKS {
        for walker in &mut walkers {
            walker.walk(Rotation::from_rotation_y(tick as Real * DT) * Vector::NEG_Z);
            let before = HEAP.total_allocated();
            let plan = walker.plan(&View::from(&world));
            allocating += usize::from(tick >= SETTLING_TICKS && HEAP.total_allocated() > before);
            // This is not counted, as it grows rapier's own list of changed bodies.
            plan.apply(&mut world)?;
        }
        world.step();
    }
    let (count, before) = (walkers.len(), HEAP.allocated());
    drop(walkers);
    let (whole, own) = ((before - HEAP.allocated()) / count, size_of::<Walker>());
    println!("A walker takes {whole} bytes, {} of them on the heap.", whole - own);
    println!("{allocating} of {} plans allocate.", count * COUNTED_TICKS);
    Ok(())
}
