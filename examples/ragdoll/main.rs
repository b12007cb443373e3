//! A walker is knocked into a ragdoll, which slides under a table. It gets up beside that, where it has room.

mod doll;

use doll::Doll;
use footwork::{Controller, Walker, WalkerConfig, WalkerState};
use rapier3d::prelude::*;

fn main() -> Result<(), footwork::Error> {
    let mut world = PhysicsWorld::default();
    world.insert_collider(ColliderBuilder::cuboid(20.0, 0.5, 20.0).translation(Vector::Y * -0.5), None);
    world.insert_collider(ColliderBuilder::cuboid(0.7, 0.05, 0.7).translation(Vector::new(0.0, 1.5, 2.4)), None);
    let mut hero = Walker::spawn(&mut world, Vector::ZERO, WalkerConfig::default())?;
    let doll = Doll::new(&mut world);

    doll.take_over(&mut world, &mut hero, Vector::Z * 5.0)?;
    for tick in 0..300 {
        hero.update(&mut world)?;
        world.step();
        if hero.state() == WalkerState::Suspended && doll.is_at_rest(&world) {
            println!("{tick:3}: lies at {:.1}", doll.trunk(&world));
            doll.hand_back(&mut world, &mut hero)?;
        }
    }
    println!("{:?} at {:.1}", hero.state(), world.bodies[hero.body()].translation());
    Ok(())
}
