//! What an idle `Traversal` or `Parkour` adds to a walker's tick.

use std::time::Instant;

use footwork::{
    Ability, Character, Controller, Parkour, Physics, Surface, Traversal, Walker, WalkerConfig, update_all,
};
use rapier3d::prelude::*;

use crate::scenes::layout::{WALK_SPEED, circling, stick_for};
use crate::scenes::{Level, Scene};

const TURNS: usize = 41;
const TICKS_PER_TURN: usize = 15;

pub fn print(level: &Level) {
    print_table::<Traversal>("Traversal", level);
    print_table::<Parkour>("Parkour", level);
}

fn print_table<A: Ability + Default + Send>(abilities: &str, level: &Level) {
    println!("\n| Ground | Plain walker, µs | With `{abilities}` and surfaces, µs | Ratio |\n|---|--:|--:|--:|");
    for scene in [Scene::Cuboid, Scene::Heightfield, Scene::Mesh, Scene::Level] {
        print_row::<A>(&format!("{scene:?}"), |world| scene.build(world, crate::options::usual_count(scene), level));
    }
}

fn print_row<A: Ability + Default + Send>(name: &str, build: impl Fn(&mut PhysicsWorld) -> Vec<Vector>) {
    let surfaces = |_, collider: &Collider| if collider.is_sensor() { Surface::water() } else { Surface::default() };
    let mut plain = Crowd::new(&build, |walker| walker, |walker| walker);
    let mut able = Crowd::new(&build, |walker| Character::new(walker, A::default()), |hero| &mut hero.walker);
    let mut turns: Vec<_> = (0..TURNS).map(|_| [plain.take_turn(None), able.take_turn(Some(&surfaces))]).collect();
    turns.sort_by(|a, b| (a[1] / a[0]).total_cmp(&(b[1] / b[0])));
    let [plain, able] = turns[TURNS / 2];
    println!("| {name} | {plain:.2} | {able:.2} | {:.2} |", able / plain);
}

pub struct Crowd<C> {
    pub world: PhysicsWorld,
    pub agents: Vec<C>,
    walker_of: fn(&mut C) -> &mut Walker,
    time: Real,
}

impl<C: Controller> Crowd<C> {
    pub fn new(
        build: impl Fn(&mut PhysicsWorld) -> Vec<Vector>,
        equip: fn(Walker) -> C,
        walker_of: fn(&mut C) -> &mut Walker,
    ) -> Self {
        let mut world = crate::scenes::new_world();
        let places = build(&mut world);
        let spawn = |feet| Walker::spawn(&mut world, feet, WalkerConfig::default()).expect("the defaults are valid");
        let agents = places.into_iter().map(spawn).map(equip).collect();
        Self { world, agents, walker_of, time: 0.0 }
    }

    /// Returns the cost of a tick for one agent, in µs.
    fn take_turn(&mut self, surfaces: Option<&footwork::SurfaceMap<'_>>) -> f64 {
        let start = Instant::now();
        (0..TICKS_PER_TURN).for_each(|_| self.tick(surfaces));
        start.elapsed().as_secs_f64() * 1.0e6 / (TICKS_PER_TURN * self.agents.len()) as f64
    }

    pub fn tick(&mut self, surfaces: Option<&footwork::SurfaceMap<'_>>) {
        let stick = stick_for(circling(WALK_SPEED, self.time));
        self.agents.iter_mut().for_each(|agent| (self.walker_of)(agent).walk(stick));
        let mut physics = Physics::from(&mut self.world);
        if let Some(surfaces) = surfaces {
            physics = physics.with_surfaces(surfaces);
        }
        assert!(update_all(&mut physics, &mut self.agents).is_empty());
        self.world.step();
        self.time += self.world.integration_parameters.dt;
    }
}
