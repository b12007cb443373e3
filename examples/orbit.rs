//! A moon keeps one face to its planet, while the planet circles the sun.

use footwork::{Orbit, OrbitConfig, Target, update_all};
use rapier3d::prelude::*;

fn main() -> Result<(), footwork::Error> {
    let mut world = PhysicsWorld::default();
    let mut add =
        |x: Real| world.insert(RigidBodyBuilder::dynamic().translation(Vector::X * x), ColliderBuilder::ball(0.3)).0;
    let (planet, moon) = (add(6.0), add(7.5));

    let mut orbits = [
        Orbit::new(planet, Target::Point(Vector::ZERO), OrbitConfig::default())?,
        Orbit::new(moon, Target::Body(planet), OrbitConfig::default().with_period(1.25).with_facing(-Vector::Z))?,
    ];
    for tick in 0..600 {
        if let Some((_, error)) = update_all(&mut world, &mut orbits).pop() {
            return Err(error);
        }
        world.step();
        if tick % 100 == 99 {
            let [planet, moon] = [planet, moon].map(|body| world.bodies[body].translation());
            println!("the moon is at {moon:.2}, {:.3} m from its planet", moon.distance(planet));
        }
    }
    Ok(())
}
