//! One run: a slide under a bar, a jump out of that, a wall run and a vault. It prints each move, with its speed.

use footwork::{Character, Controller, Parkour, Walker, WalkerConfig, WalkerEvent};
use rapier3d::prelude::*;

/// The box between two corners.
fn block(low: [f32; 3], high: [f32; 3]) -> ColliderBuilder {
    let half = (Vector::from(high) - Vector::from(low)) / 2.0;
    ColliderBuilder::cuboid(half.x, half.y, half.z).translation(Vector::from(low) + half)
}

fn main() -> Result<(), footwork::Error> {
    let mut world = PhysicsWorld::default();
    for collider in [
        block([-5.0, -1.0, -40.0], [5.0, 0.0, 5.0]),
        block([-5.0, 1.2, -4.2], [5.0, 3.0, -4.0]),
        block([0.5, 0.0, -14.0], [1.0, 4.0, -5.0]),
        block([-5.0, 0.0, -20.4], [5.0, 0.9, -20.0]),
    ] {
        world.insert_collider(collider, None);
    }
    let walker = Walker::spawn(&mut world, Vector::ZERO, WalkerConfig::default())?;
    let mut hero = Character::new(walker, Parkour::default());

    for tick in 0..330 {
        let distance = -world.bodies[hero.body()].translation().z;
        let into_wall = if (5.0..13.0).contains(&distance) { 0.3 } else { 0.0 };
        hero.walker.walk(Vector::new(into_wall, 0.0, -1.0));
        hero.walker.set_crouch((3.3..4.9).contains(&distance));
        hero.walker.set_jump((4.6..8.0).contains(&distance) || distance > 18.8);
        hero.update(&mut world)?;
        world.step();
        for event in hero.walker.events() {
            if let WalkerEvent::StateChanged { to, .. } = event {
                println!("{tick:3}: {to:?} after {distance:.1} m, at {:.1} m/s", hero.walker.ground_speed());
            }
        }
    }
    Ok(())
}
