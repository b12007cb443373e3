//! One stick, held ahead: the hero climbs a ladder, runs off the tower into a pool, swims across and climbs out.

use footwork::{Character, Controller, Physics, Surface, Traversal, Walker, WalkerConfig, WalkerEvent};
use rapier3d::prelude::*;

const LADDER: u128 = 1;
const POOL: u128 = 2;

/// The box between two corners.
fn block(low: [f32; 3], high: [f32; 3]) -> ColliderBuilder {
    let half = (Vector::from(high) - Vector::from(low)) / 2.0;
    ColliderBuilder::cuboid(half.x, half.y, half.z).translation(Vector::from(low) + half)
}

fn main() -> Result<(), footwork::Error> {
    let mut world = PhysicsWorld::default();
    for collider in [
        block([-5.0, -5.0, -2.0], [5.0, 0.0, 5.0]),
        block([-2.0, -5.0, -4.0], [2.0, 4.0, -2.0]),
        block([-0.4, 0.0, -2.0], [0.4, 4.0, -1.9]).sensor(true).user_data(LADDER),
        block([-5.0, -5.0, -14.0], [5.0, -0.4, -2.0]).sensor(true).user_data(POOL),
        block([-5.0, -5.0, -40.0], [5.0, 0.0, -14.0]),
    ] {
        world.insert_collider(collider, None);
    }
    let surfaces = |_, collider: &Collider| match collider.user_data {
        LADDER => Surface::ladder(),
        POOL => Surface::water(),
        _ => Surface::default(),
    };
    let walker = Walker::spawn(&mut world, Vector::ZERO, WalkerConfig::default())?;
    let mut hero = Character::new(walker, Traversal::default());

    hero.walker.walk(Vector::NEG_Z);
    for tick in 0..420 {
        hero.update(&mut Physics::from(&mut world).with_surfaces(&surfaces))?;
        world.step();
        for event in hero.walker.events() {
            if let WalkerEvent::StateChanged { to, .. } = event {
                println!("{tick:3}: {to:?} at {:.1}", world.bodies[hero.body()].translation());
            }
        }
    }
    Ok(())
}
