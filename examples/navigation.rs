//! Two walkers swap rooms through a door, and find the other door when that one shuts.
//!
//! `cargo run --example navigation --features navigation`

use footwork::{
    CapsuleDispatcher, Character, Controller, NavMesh, Navigator, Physics, Status, View, Walker, WalkerConfig,
    update_all,
};
use rapier3d::prelude::*;

/// A piece of the wall along z = 0.
fn wall(from_x: f32, to_x: f32) -> ColliderBuilder {
    ColliderBuilder::cuboid((to_x - from_x) / 2.0, 3.0, 0.2).translation(Vector::X * from_x.midpoint(to_x))
}

fn main() -> Result<(), footwork::Error> {
    let mut world = PhysicsWorld::default();
    world.narrow_phase.set_query_dispatcher(CapsuleDispatcher::default());
    world.insert_collider(ColliderBuilder::cuboid(12.0, 0.5, 12.0).translation(Vector::Y * -0.5), None);
    for (from_x, to_x) in [(-12.0, -1.0), (1.0, 8.0), (10.0, 12.0)] {
        world.insert_collider(wall(from_x, to_x), None);
    }
    let config = WalkerConfig::default();
    let mut mesh = NavMesh::bake(&View::from(&world), &config)?;

    let mut npcs = Vec::new();
    for start in [Vector::Z * 9.0, Vector::Z * -9.0] {
        let mut npc = Character::new(Walker::spawn(&mut world, start, config)?, Navigator::default());
        npc.abilities.go_to(-start);
        npcs.push(npc);
    }

    for tick in 0..600 {
        if tick == 60 {
            world.insert_collider(wall(-1.0, 1.0), None);
            println!("The door shuts, and {} tiles are baked again", mesh.rebake(&View::from(&world))?);
        }
        if let Some((_, error)) = update_all(&mut Physics::from(&mut world).with_nav_mesh(&mesh), &mut npcs).pop() {
            return Err(error);
        }
        world.step();
    }
    for npc in &npcs {
        println!("{:?} at {:.1}", npc.abilities.status(), world.bodies[npc.body()].translation());
        assert_eq!(npc.abilities.status(), Status::Done);
    }
    Ok(())
}
