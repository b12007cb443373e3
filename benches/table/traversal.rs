//! What an idle `Traversal` adds to a walker's tick.

#[path = "../../examples/check_level/audit/places.rs"]
mod places;

use std::time::Instant;

use footwork::{Character, Controller, Physics, Surface, Traversal, Walker, WalkerConfig, update_all};
use rapier3d::prelude::*;

use crate::scenes::Scene;
use crate::scenes::layout::{WALK_SPEED, circling};

const ON_OPEN_GROUND: usize = 1000;
const IN_LEVEL: usize = 300;
const TURNS: usize = 41;
const TICKS_PER_TURN: usize = 15;

/// Prints a row for each ground, and for the OBJ file `level` if there is one.
pub fn print(level: Option<&str>) -> Result<(), String> {
    println!("| Ground | Plain walker, µs | With `Traversal` and surfaces, µs | Ratio |\n|---|--:|--:|--:|");
    for scene in [Scene::Cuboid, Scene::Heightfield, Scene::Mesh] {
        print_row(&format!("{scene:?}"), |world| scene.build(world, ON_OPEN_GROUND));
    }
    let Some(path) = level else { return Ok(()) };
    let mesh = read_obj(path).ok_or_else(|| format!("cannot read {path} as an OBJ file"))?;
    print_row(path, |world| {
        let level = world.insert_collider(mesh.clone(), None);
        let bounds = world.colliders[level].compute_aabb();
        places::standing_places(world, &WalkerConfig::default(), bounds, IN_LEVEL, &mut fastrand::Rng::with_seed(1))
    });
    Ok(())
}

fn print_row(name: &str, build: impl Fn(&mut PhysicsWorld) -> Vec<Vector>) {
    let surfaces = |_, collider: &Collider| if collider.is_sensor() { Surface::water() } else { Surface::default() };
    let mut plain = Crowd::new(&build, |walker| walker, |walker| walker);
    let mut able = Crowd::new(&build, |walker| Character::new(walker, Traversal::default()), |hero| &mut hero.walker);
    let mut turns: Vec<_> = (0..TURNS).map(|_| [plain.take_turn(None), able.take_turn(Some(&surfaces))]).collect();
    turns.sort_by(|a, b| (a[1] / a[0]).total_cmp(&(b[1] / b[0])));
    let [plain, able] = turns[TURNS / 2];
    println!("| {name} | {plain:.2} | {able:.2} | {:.2} |", able / plain);
}

struct Crowd<C> {
    world: PhysicsWorld,
    agents: Vec<C>,
    walker_of: fn(&mut C) -> &mut Walker,
    time: Real,
}

impl<C: Controller> Crowd<C> {
    fn new(
        build: impl Fn(&mut PhysicsWorld) -> Vec<Vector>,
        equip: fn(Walker) -> C,
        walker_of: fn(&mut C) -> &mut Walker,
    ) -> Self {
        let mut world = PhysicsWorld::default();
        let places = build(&mut world);
        let spawn = |feet| Walker::spawn(&mut world, feet, WalkerConfig::default()).expect("the defaults are valid");
        let agents = places.into_iter().map(spawn).map(equip).collect();
        Self { world, agents, walker_of, time: 0.0 }
    }

    /// Returns the cost of a tick for one agent, in µs.
    fn take_turn(&mut self, surfaces: Option<&footwork::SurfaceMap<'_>>) -> f64 {
        let start = Instant::now();
        for _ in 0..TICKS_PER_TURN {
            let stick = circling(WALK_SPEED, self.time) * (WALK_SPEED / 5.0);
            self.agents.iter_mut().for_each(|agent| (self.walker_of)(agent).walk(stick));
            let mut physics = Physics::from(&mut self.world);
            if let Some(surfaces) = surfaces {
                physics = physics.with_surfaces(surfaces);
            }
            assert!(update_all(&mut physics, &mut self.agents).is_empty());
            self.world.step();
            self.time += self.world.integration_parameters.dt;
        }
        start.elapsed().as_secs_f64() * 1.0e6 / (TICKS_PER_TURN * self.agents.len()) as f64
    }
}

/// Reads vertices and convex faces, which is all that a benchmark needs.
fn read_obj(path: &str) -> Option<ColliderBuilder> {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for line in std::fs::read_to_string(path).ok()?.lines() {
        let mut words = line.split_whitespace();
        match words.next() {
            Some("v") => {
                let mut number = || words.next()?.parse().ok();
                vertices.push(Vector::new(number()?, number()?, number()?));
            }
            Some("f") => {
                let index = |word: &str| word.split('/').next()?.parse::<u32>().ok()?.checked_sub(1);
                let corners: Vec<_> = words.map(index).collect::<Option<_>>()?;
                triangles.extend((2..corners.len()).map(|last| [corners[0], corners[last - 1], corners[last]]));
            }
            _ => {}
        }
    }
    triangles.as_flattened().iter().all(|index| (*index as usize) < vertices.len()).then_some(())?;
    ColliderBuilder::trimesh(vertices, triangles).ok()
}
