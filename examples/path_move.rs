//! A drone flies a lap through three points, nose first, and banks into its turns.

use footwork::{Controller, PathMove, PathMoveConfig, Status};
use rapier3d::prelude::*;

fn main() -> Result<(), footwork::Error> {
    let mut world = PhysicsWorld::default();
    let (drone, _) = world.insert(RigidBodyBuilder::dynamic().translation(Vector::Y * 2.0), ColliderBuilder::ball(0.3));

    let points = [Vector::new(2.0, 3.0, -8.0), Vector::new(9.0, 4.0, -6.0), Vector::new(8.0, 2.0, 1.0)];
    let config = PathMoveConfig::default().with_loop(true).with_facing(Vector::NEG_Z).with_bank_angle(0.6);
    let mut lap = PathMove::through(drone, points, 5.0)?.with_config(config)?;
    for tick in 0.. {
        lap.update(&mut world)?;
        world.step();
        if tick % 30 == 0 {
            let body = &world.bodies[drone];
            println!(
                "{:3.0}%: at {:.1}, facing {:.1}",
                100.0 * lap.progress(),
                body.translation(),
                *body.rotation() * Vector::NEG_Z
            );
        }
        if lap.status() == Status::Done {
            break;
        }
    }
    Ok(())
}
