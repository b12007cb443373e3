//! The worlds that the benchmarks time, and the contenders that move agents about them.

mod agents;
pub mod layout;

use std::time::{Duration, Instant};

use agents::Agents;
pub use agents::Contender;
pub use layout::Scene;
use rapier3d::prelude::*;

/// One contender's agents in one scene, at 60 Hz.
pub struct Run {
    world: PhysicsWorld,
    scene: Scene,
    agents: Agents,
    time: Real,
}

impl Run {
    /// Builds the world, and runs it until speeds, sleep and rapier's trees have settled.
    pub fn new(scene: Scene, contender: Contender, count: usize) -> Self {
        let mut world = PhysicsWorld::default();
        let places = scene.build(&mut world, count);
        let agents = Agents::spawn(&mut world, scene, contender, &places);
        let mut run = Self { world, scene, agents, time: 0.0 };
        for _ in 0..if contender == Contender::Rapier { 10 } else { 45 } {
            run.tick();
        }
        run
    }

    /// Runs one tick, and returns how long control and the step took.
    pub fn tick(&mut self) -> [Duration; 2] {
        let start = Instant::now();
        self.agents.control(&mut self.world, self.scene, self.time);
        let control = start.elapsed();
        self.world.step();
        self.time += self.world.integration_parameters.dt;
        [control, start.elapsed() - control]
    }

    /// Runs a few more ticks, and checks that the agents travel and keep to the ground.
    pub fn verify(&mut self) -> Result<(), String> {
        const TICKS: usize = 10;
        let before = self.agents.positions(&self.world);
        for _ in 0..TICKS {
            self.tick();
        }
        let (after, seconds) =
            (self.agents.positions(&self.world), TICKS as Real * self.world.integration_parameters.dt);
        let movers = after.iter().zip(&before).enumerate().filter(|(index, _)| self.scene.moves(*index, after.len()));
        let speeds: Vec<_> = movers.map(|(_, (to, from))| to.distance(*from) / seconds).collect();
        let mean = speeds.iter().sum::<Real>() / speeds.len().max(1) as Real;
        if !speeds.is_empty() && mean < self.scene.least_speed() {
            return Err(format!("its agents averaged only {mean:.2} m/s"));
        }
        let asleep = self.world.bodies.iter().filter(|(_, body)| body.is_dynamic() && body.is_sleeping()).count();
        if self.agents.can_sleep() && asleep < after.len() - speeds.len() {
            return Err(format!("only {asleep} of its agents are asleep"));
        }
        let walkers = after.iter().enumerate().filter(|(index, _)| self.scene.walks(*index));
        match walkers.filter(|(_, feet)| !self.scene.is_on_ground(**feet)).count() {
            0 => Ok(()),
            lost => Err(format!("{lost} of its agents left the ground")),
        }
    }
}

/// A number of threads to run on. Without the `parallel` feature there is only ever one.
pub struct Threads(#[cfg(feature = "parallel")] rayon::ThreadPool);

impl Threads {
    #[cfg(feature = "parallel")]
    pub fn new(count: usize) -> Self {
        Self(rayon::ThreadPoolBuilder::new().num_threads(count).build().expect("threads can start"))
    }

    #[cfg(not(feature = "parallel"))]
    pub fn new(_: usize) -> Self {
        Self()
    }

    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        #[cfg(feature = "parallel")]
        return self.0.install(work);
        #[cfg(not(feature = "parallel"))]
        work()
    }
}

/// One thread, and with the `parallel` feature also all of them.
pub fn thread_counts() -> Vec<usize> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    if cfg!(feature = "parallel") && cores > 1 { vec![1, cores] } else { vec![1] }
}
