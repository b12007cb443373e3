//! The generated town.

use fastrand::Rng;
use rapier3d::prelude::*;

use crate::level::world_of;

/// How far apart the houses are, in metres.
pub const PITCH: Real = 14.0;

/// A square of `blocks` by `blocks` houses of mixed sizes.
pub fn houses(blocks: usize) -> PhysicsWorld {
    let mut world = world_of([]);
    let mut rng = Rng::with_seed(1);
    let half = blocks as Real * PITCH / 2.0;
    world.insert_collider(
        ColliderBuilder::cuboid(half + 3.0, 0.5, half + 3.0).translation(Vector::new(half, -0.5, half)),
        None,
    );
    for block in 0..blocks * blocks {
        let centre = Vector::new((block % blocks) as Real + 0.5, 0.0, (block / blocks) as Real + 0.5) * PITCH;
        let house = ColliderBuilder::cuboid(3.0 + 1.5 * rng.f32(), 5.0, 3.0 + 1.5 * rng.f32());
        world.insert_collider(house.translation(centre).rotation(Vector::Y * 0.2 * rng.f32()), None);
    }
    world
}
