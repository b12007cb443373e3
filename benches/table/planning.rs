//! How planning alone, without applying the plans, speeds up with threads.

use std::time::Instant;

use footwork::{Controller, View, Walker, WalkerConfig};
use rapier3d::prelude::*;
use rayon::prelude::*;

use crate::scenes::layout::{CIRCLE_RADIUS, WALK_SPEED};
use crate::scenes::{Level, Scene, Threads, thread_counts};

const WALKERS: usize = 10_000;

pub fn print(level: &Level) {
    let mut world = crate::scenes::new_world();
    let places = Scene::Mesh.build(&mut world, WALKERS, level).into_iter();
    let spawn = |feet| Walker::spawn(&mut world, feet, WalkerConfig::default()).expect("the defaults are valid");
    let (mut walkers, mut plans): (Vec<_>, _) = (places.map(spawn).collect(), Vec::new());
    let mut pools: Vec<_> = thread_counts().into_iter().map(|count| (count, Threads::new(count), 0.0)).collect();
    let (turns, warm_up, ticks) = (pools.len(), 45, 13 * 24);
    for tick in 0..warm_up + ticks {
        let heading = Rotation::from_rotation_y(tick as Real / -60.0 * WALK_SPEED / CIRCLE_RADIUS) * Vector::NEG_Z;
        walkers.iter_mut().for_each(|walker| walker.walk(heading * (WALK_SPEED / 5.0)));
        let (_, threads, seconds) = &mut pools[tick / 13 % turns];
        threads.install(|| {
            let (view, start) = (View::from(&world), Instant::now());
            walkers.par_iter_mut().map(|walker| walker.plan(&view)).collect_into_vec(&mut plans);
            *seconds += if tick < warm_up { 0.0 } else { start.elapsed().as_secs_f64() };
            plans.drain(..).for_each(|plan| plan.apply(&mut world).expect("the plan is sound"));
            world.step();
        });
    }
    for (count, _, seconds) in &pools {
        let (micros, gain) = (seconds * 1.0e6 * turns as f64 / (ticks * WALKERS) as f64, pools[0].2 / seconds);
        println!(
            "Planning {WALKERS} walkers on the mesh with {count} thread(s): {micros:.3} µs each, {gain:.2} times as fast."
        );
    }
}
