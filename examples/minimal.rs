//! The README's example: a walker runs forward and jumps, with no window.

use footwork::{CapsuleDispatcher, Controller, Stick, Walker, WalkerConfig};
use rapier3d::prelude::*;

fn main() -> Result<(), footwork::Error> {
    let mut world = PhysicsWorld::default();
    world.narrow_phase.set_query_dispatcher(CapsuleDispatcher::default());
    world.insert_collider(ColliderBuilder::cuboid(50.0, 0.5, 50.0), None);
    let mut hero = Walker::spawn(&mut world, Vector::new(0.0, 0.5, 0.0), WalkerConfig::default())?;

    let camera_forward = -Vector::Z;
    for tick in 0..120 {
        hero.walk(Stick::new(0.0, 1.0).direction(camera_forward, Vector::Y));
        hero.set_jump(tick >= 30);
        hero.update(&mut world)?;
        world.step();
    }
    println!("{:?} at {:.1}", hero.state(), world.bodies[hero.body()].translation());
    Ok(())
}
