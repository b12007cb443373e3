//! Times whole ticks, control and step together. `cargo bench --bench ticks -- mesh` runs the names that match.

#[expect(dead_code, reason = "only the table reads a level file")]
mod scenes;

use divan::Bencher;
use scenes::{Contender, Level, Run, Scene, Threads, thread_counts};

fn main() {
    divan::main();
}

#[derive(Clone, Copy)]
struct Size {
    agents: usize,
    threads: usize,
}

impl std::fmt::Display for Size {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} agents, {} threads", self.agents, self.threads)
    }
}

fn sizes(most: usize) -> Vec<Size> {
    let counts = [100, 1_000, 10_000].into_iter().filter(|agents| *agents < most).chain([most]);
    counts.flat_map(|agents| thread_counts().into_iter().map(move |threads| Size { agents, threads })).collect()
}

fn time(bencher: Bencher, scene: Scene, contender: Contender, size: Size) {
    let threads = Threads::new(size.threads);
    let mut run = threads.install(|| Run::new(scene, contender, size.agents, &Level::building()));
    bencher.counter(run.agents()).bench_local(|| threads.install(|| run.tick()));
    if let Err(fault) = threads.install(|| run.verify()) {
        assert!(contender.is_rapiers(), "in {scene:?}, {fault}");
        eprintln!("{contender:?} in {scene:?}: {fault}");
    }
}

/// A group for each scene, with a benchmark for each contender up to the most agents that it can be given.
macro_rules! scenes {
    ($($group:ident: $scene:ident [$($name:ident: $contender:ident $most:literal),*];)*) => {$(
        mod $group {
            use super::*;
            $(
                #[divan::bench(args = sizes($most), sample_count = 30, sample_size = 1)]
                fn $name(bencher: Bencher, size: Size) {
                    time(bencher, Scene::$scene, Contender::$contender, size);
                }
            )*
        }
    )*};
}

scenes! {
    cuboid: Cuboid [footwork: Footwork 100_000, floor: Floor 100_000, rapier: Rapier 1_000];
    heightfield: Heightfield [footwork: Footwork 100_000, floor: Floor 100_000, rapier: Rapier 1_000];
    mesh: Mesh [footwork: Footwork 100_000, floor: Floor 100_000, rapier: Rapier 1_000];
    strafing: Strafing [footwork: Footwork 10_000];
    jumping: Jumping [footwork: Footwork 10_000];
    bullets: Bullets [footwork: Footwork 10_000];
    ship: Ship [footwork: Footwork 1_000];
    level: Level [footwork: Footwork 300, rapier: Rapier 300, plain_rapier: PlainRapier 300];
    level_jumping: LevelJumping [footwork: Footwork 300];
    mesh_10cm: Mesh10cm [footwork: Footwork 100];
    field_10cm: Field10cm [footwork: Footwork 100];
    field_2cm: Field2cm [footwork: Footwork 100];
    mesh_2cm: Mesh2cm [footwork: Footwork 25];
    shins: Shins [footwork: Footwork 10_000];
    clutter: Clutter [footwork: Footwork 100_000, rapier: Rapier 1_000];
    doorway: Doorway [footwork: Footwork 10_000, floor: Floor 10_000, rapier: Rapier 1_000];
    drowsy: Drowsy [footwork: Footwork 100_000, floor: Floor 100_000];
    asleep: Asleep [footwork: Footwork 100_000];
    homing: Homing [footwork: Footwork 100_000, floor: Floor 100_000];
    chase: Chase [footwork: Footwork 100_000, floor: Floor 100_000];
    orbits: Orbits [footwork: Footwork 100_000, floor: Floor 100_000];
    mix: Mix [footwork: Footwork 100_000, floor: Floor 100_000];
}
