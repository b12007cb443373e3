//! The worlds that the benchmarks time, and the contenders that move agents about them.

mod agents;
mod kinematic;
pub mod layout;
mod level;
mod terrain;

use std::time::{Duration, Instant};

use agents::Agents;
pub use agents::Contender;
use footwork::CapsuleDispatcher;
pub use layout::Scene;
pub use level::Level;
use rapier3d::prelude::*;

/// In a level, up to this share of the agents may walk off its edge.
const MOST_FALLEN: Real = 0.2;

/// An empty world, set up as the manual advises.
pub fn new_world() -> PhysicsWorld {
    let mut world = PhysicsWorld::default();
    world.narrow_phase.set_query_dispatcher(CapsuleDispatcher::default());
    world
}

/// One contender's agents in one scene, at 60 Hz.
pub struct Run {
    world: PhysicsWorld,
    scene: Scene,
    agents: Agents,
    /// The bottom of the level, if the scene is in one.
    lowest: Option<Real>,
    bullet: Option<RigidBodyHandle>,
    ticks: usize,
}

impl Run {
    /// Builds the world, and runs it until speeds, sleep and rapier's trees have settled.
    pub fn new(scene: Scene, contender: Contender, count: usize, level: &Level) -> Self {
        let mut world = new_world();
        let places = scene.build(&mut world, count, level);
        let agents = Agents::spawn(&mut world, scene, contender, &places);
        let lowest = scene.is_in_level().then(|| level.bounds().mins.y);
        let mut run = Self { world, scene, agents, lowest, bullet: None, ticks: 0 };
        for _ in 0..if contender.is_rapiers() { 10 } else { 45 } {
            run.tick();
        }
        run
    }

    /// A level may have room for fewer than were asked for.
    pub fn agents(&self) -> usize {
        self.agents.positions(&self.world).len()
    }

    /// Runs one tick, and returns how long control and the step took.
    pub fn tick(&mut self) -> [Duration; 2] {
        if self.scene == Scene::Bullets {
            self.fire_or_remove_bullet();
        }
        let start = Instant::now();
        self.agents.control(&mut self.world, self.scene, self.ticks);
        let control = start.elapsed();
        self.world.step();
        self.ticks += 1;
        [control, start.elapsed() - control]
    }

    fn fire_or_remove_bullet(&mut self) {
        if let Some(bullet) = self.bullet.take() {
            self.world.remove_body(bullet);
            return;
        }
        let bullet = RigidBodyBuilder::dynamic().translation(Vector::Y * 4.0).linvel(Vector::X * 100.0);
        self.bullet = Some(self.world.insert(bullet, ColliderBuilder::ball(0.02)).0);
    }

    /// Where the agents are, in the ground's frame.
    fn positions(&self) -> Vec<Vector> {
        let ship = self.world.bodies.iter().find(|(_, body)| self.scene == Scene::Ship && body.is_kinematic());
        let frame = ship.map_or(Pose::IDENTITY, |(_, ship)| *ship.position());
        self.agents.positions(&self.world).into_iter().map(|place| frame.inverse_transform_point(place)).collect()
    }

    /// Runs a few more ticks, and checks that the agents travel and keep to the ground.
    pub fn verify(&mut self) -> Result<(), String> {
        const TICKS: usize = 10;
        let before = self.positions();
        for _ in 0..TICKS {
            self.tick();
        }
        let after = self.positions();
        let seconds = TICKS as Real * self.world.integration_parameters.dt;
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
        if let Some(lowest) = self.lowest {
            let fallen = after.iter().filter(|feet| feet.y < lowest - 1.0).count();
            let is_few = fallen as Real <= MOST_FALLEN * after.len() as Real;
            return if is_few { Ok(()) } else { Err(format!("{fallen} of its agents fell out of the level")) };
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
