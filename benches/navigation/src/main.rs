//! What it costs for a thousand navigators to cross a town, against a script and against landmass.
//!
//! `cargo run --release --manifest-path benches/navigation/Cargo.toml --target-dir target`
//!
//! With `baking`, it times baking and changes to a mesh instead. With `crowds [LEVEL.obj]`, it measures how crowds flow.

mod baking;
mod crowds;
mod houses;
mod median;
mod peer;
mod throng;

use std::time::{Duration, Instant};

use fastrand::Rng;
use footwork::{
    Ability, Character, Controller, Error, Movement, NavMesh, Navigator, Physics, Senses, Status, View, Walker,
    WalkerConfig, update_all,
};
use houses::{PITCH, houses};
use median::median;
use peer::Peer;
use rapier3d::prelude::*;

const AGENTS: usize = 1000;
/// The town has this many blocks each way.
const BLOCKS: usize = 9;
/// All get new goals at once, this many times and this many ticks apart.
const ROUNDS: usize = 5;
const TICKS_IN_ROUND: usize = 400;
/// Off the clock, they then have this long to get there.
const TICKS_TO_FINISH: usize = 7200;
/// The contenders take turns of this many ticks, so that a noisy moment hits them all.
const TICKS_IN_TURN: usize = 20;
/// A scripted walker has passed a corner within this many metres.
const CORNER_REACH: Real = 0.8;

/// A navigator with a clock on it.
#[derive(Clone, Default)]
struct Timed {
    navigator: Navigator,
    spent: Duration,
}

impl Ability for Timed {
    fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        let start = Instant::now();
        self.navigator.act(senses, movement);
        self.spent += start.elapsed();
    }
}

/// The town, and a place in the streets for each agent.
fn town() -> (PhysicsWorld, Vec<Vector>) {
    let (world, half) = (houses(BLOCKS), BLOCKS as Real * PITCH / 2.0);
    let in_each = AGENTS / (BLOCKS + 1);
    let place = |index: usize| {
        Vector::new((index / in_each) as Real * PITCH, 0.0, (index % in_each) as Real / in_each as Real * 2.0 * half)
    };
    (world, (0..AGENTS).map(place).collect())
}

/// Updates `agents` and steps the world, and returns how long that took in ms.
fn tick(world: &mut PhysicsWorld, mesh: &NavMesh, agents: &mut [impl Controller]) -> f64 {
    let start = Instant::now();
    assert!(update_all(&mut Physics::from(&mut *world).with_nav_mesh(mesh), agents).is_empty());
    world.step();
    start.elapsed().as_secs_f64() * 1.0e3
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => cross_town()?,
        ["baking"] => baking::run()?,
        ["crowds"] => crowds::run(None)?,
        ["crowds", path] => {
            crowds::run(Some(&read_level(path).map_err(|error| format!("cannot read {path}: {error}"))?))?
        }
        _ => return Err("expected nothing, `baking` or `crowds [LEVEL.obj]`".into()),
    }
    Ok(())
}

fn read_level(path: &str) -> Result<ColliderBuilder, Box<dyn std::error::Error>> {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for model in tobj::load_obj(path, &tobj::GPU_LOAD_OPTIONS)?.0 {
        let first = vertices.len() as u32;
        triangles.extend(model.mesh.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|it| first + it)));
        vertices.extend(model.mesh.positions.as_chunks().0.iter().copied().map(Vector::from_array));
    }
    Ok(ColliderBuilder::trimesh(vertices, triangles)?)
}

fn cross_town() -> Result<(), Error> {
    let config = WalkerConfig::default();
    let ((mut world, places), (mut scripted_world, _)) = (town(), town());
    let start = Instant::now();
    let mesh = NavMesh::bake(&View::from(&world), &config)?;
    println!("{mesh:?}, baked in {:.2?}", start.elapsed());
    let spawn = |world: &mut PhysicsWorld| {
        places.iter().map(|feet| Walker::spawn(world, *feet, config)).collect::<Result<Vec<_>, _>>()
    };
    let mut npcs: Vec<_> =
        spawn(&mut world)?.into_iter().map(|walker| Character::new(walker, Timed::default())).collect();
    let mut scripted = spawn(&mut scripted_world)?;
    let mut peer = Peer::new(&mesh, &config, AGENTS);
    let mut rng = Rng::with_seed(2);
    let (mut ours, mut script, mut theirs, mut spikes) = (Vec::new(), Vec::new(), Duration::ZERO, Vec::new());

    for _ in 0..ROUNDS {
        let mut goals = places.clone();
        rng.shuffle(&mut goals);
        // The script's paths are found off the clock, and it avoids nobody.
        let path_of = |(walker, goal): (&Walker, &Vector)| {
            let path = mesh.path(scripted_world.bodies[walker.body()].translation(), *goal);
            path.into_iter().flat_map(|path| path.corners).map(|corner| corner.point).rev().collect()
        };
        let mut paths: Vec<Vec<Vector>> = scripted.iter().zip(&goals).map(path_of).collect();
        npcs.iter_mut().zip(&goals).for_each(|(npc, goal)| npc.abilities.navigator.go_to(*goal));
        let first = ours.len();
        for _ in 0..TICKS_IN_ROUND / TICKS_IN_TURN {
            let mut seen = Vec::new();
            for _ in 0..TICKS_IN_TURN {
                ours.push(tick(&mut world, &mesh, &mut npcs));
                seen.push(npcs.iter().map(|npc| world.bodies[npc.body()].clone()).collect::<Vec<_>>());
            }
            for bodies in &seen {
                theirs += peer.update(bodies.iter().zip(goals.iter().copied()), world.integration_parameters.dt);
            }
            for _ in 0..TICKS_IN_TURN {
                for (walker, path) in scripted.iter_mut().zip(&mut paths) {
                    let feet = scripted_world.bodies[walker.body()].translation();
                    path.pop_if(|corner| corner.distance(feet) < CORNER_REACH);
                    walker.walk(path.last().map_or(Vector::ZERO, |corner| (corner - feet).normalize()));
                }
                script.push(tick(&mut scripted_world, &mesh, &mut scripted));
            }
        }
        spikes.push(ours[first..].iter().copied().fold(0.0, f64::max));
    }

    let finding =
        npcs.iter().map(|npc| npc.abilities.spent).sum::<Duration>().as_secs_f64() * 1.0e3 / ours.len() as f64;
    let theirs = theirs.as_secs_f64() * 1.0e3 / ours.len() as f64;
    let [mean, scripted_mean] = [&ours, &script].map(|ticks| ticks.iter().sum::<f64>() / ticks.len() as f64);
    let (usual, worst) = (median(ours), median(spikes));
    let has_arrived = |npc: &&Character<Timed>| npc.abilities.navigator.status() == Status::Done;
    for _ in 0..TICKS_TO_FINISH {
        tick(&mut world, &mesh, &mut npcs);
    }
    let arrived = npcs.iter().filter(has_arrived).count();
    println!("Landmass had paths for {} in the last tick. Left to finish, {arrived} of ours arrive\n", peer.moving());
    println!("| For {AGENTS} agents | Ours, ms | Against | ms | Ratio |\n|---|--:|---|--:|--:|");
    println!("| A whole tick | {mean:.2} | a script | {scripted_mean:.2} | {:.2} |", mean / scripted_mean);
    println!("| Finding and avoiding | {finding:.2} | landmass | {theirs:.2} | {:.2} |", finding / theirs);
    println!("| The worst tick after new goals | {worst:.2} | the median | {usual:.2} | {:.2} |", worst / usual);
    Ok(())
}
