//! What a `Gait` and a `FollowCamera` cost, against the tick of the walker that they follow.

use std::time::Instant;

use footwork::{FollowCamera, Gait, View, Walker};

use crate::scenes::{Level, Scene};
use crate::traversal::Crowd;

const TURNS: usize = 41;
const TICKS_PER_TURN: usize = 15;

pub fn print(level: &Level) {
    println!(
        "\n| Ground | Walkers | A walker's tick, µs | `Gait`, µs | Ratio | `FollowCamera`, µs |\n|---|--:|--:|--:|--:|--:|"
    );
    for scene in [Scene::Cuboid, Scene::Heightfield, Scene::Mesh, Scene::Level] {
        let count = crate::options::usual_count(scene).min(1_000);
        let mut crowd = Crowd::new(|world| scene.build(world, count, level), |walker| walker, |walker| walker);
        let mut displays = vec![Default::default(); crowd.agents.len()];
        let mut turns: Vec<_> = (0..TURNS).map(|_| take_turn(&mut crowd, &mut displays)).collect();
        turns.sort_by(|a, b| (a[1] / a[0]).total_cmp(&(b[1] / b[0])));
        let ([tick, gait, camera], walkers) = (turns[TURNS / 2], displays.len());
        println!("| {scene:?} | {walkers} | {tick:.2} | {gait:.2} | {:.2} | {camera:.1} |", gait / tick);
    }
}

/// Returns the costs of a walker, a gait and a camera in one tick, in µs. A game has few cameras, and so has this.
fn take_turn(crowd: &mut Crowd<Walker>, displays: &mut [(Gait, FollowCamera)]) -> [f64; 3] {
    const CAMERAS: usize = 20;
    let mut seconds = [0.0; 3];
    for _ in 0..TICKS_PER_TURN {
        let mut start = Instant::now();
        let mut lap =
            |part: usize| seconds[part] += std::mem::replace(&mut start, Instant::now()).elapsed().as_secs_f64();
        crowd.tick(None);
        lap(0);
        let view = View::from(&crowd.world);
        for ((gait, _), walker) in displays.iter_mut().zip(&crowd.agents) {
            gait.follow(walker, &view).expect("the walker is in the world");
        }
        lap(1);
        for ((_, camera), walker) in displays.iter_mut().zip(&crowd.agents).take(CAMERAS) {
            camera.follow(walker, &view).expect("the walker is in the world");
        }
        lap(2);
    }
    let counts = [displays.len(), displays.len(), displays.len().min(CAMERAS)];
    [0, 1, 2].map(|part| seconds[part] * 1.0e6 / (TICKS_PER_TURN * counts[part]) as f64)
}
