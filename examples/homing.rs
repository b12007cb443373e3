//! A paper plane loops once, then homes on a moving target.

use footwork::{Controller, Homing, HomingConfig, MotionEvent, Target};
use rapier3d::prelude::*;

fn main() -> Result<(), footwork::Error> {
    let mut world = PhysicsWorld::default();
    let (plane, _) = world.insert(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.1));
    let drifting =
        RigidBodyBuilder::kinematic_velocity_based().translation(Vector::new(6.0, 2.0, 0.0)).linvel(Vector::Z);
    let balloon = world.insert_body(drifting);

    let config = HomingConfig::default().with_flourish(std::f32::consts::TAU).with_bank_angle(0.6);
    let mut flight = Homing::new(plane, Target::Body(balloon), config)?;
    while !flight.events().contains(&MotionEvent::Finished) {
        flight.update(&mut world)?;
        world.step();
    }
    println!("met the balloon at {:.1}", world.bodies[plane].translation());
    Ok(())
}
