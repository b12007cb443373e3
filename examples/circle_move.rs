//! A body swings a quarter of the way round a post, waits, and swings back.

use footwork::{CircleMove, Controller, Curve, Easing, Sequence, Status, Step, Target};
use rapier3d::prelude::*;

fn main() -> Result<(), footwork::Error> {
    let mut world = PhysicsWorld::default();
    let (body, _) = world.insert(RigidBodyBuilder::dynamic().translation(Vector::X * 3.0), ColliderBuilder::ball(0.3));

    let post = Target::Point(Vector::ZERO);
    let swing = CircleMove::by(body, post, 90_f32.to_radians(), 1.5)?.with_easing(Easing::InOut(Curve::Sine));
    let mut sequence = Sequence::new(body, [swing.into(), Step::wait(0.25)])?.with_ping_pong(true);
    while sequence.status() != Status::Done {
        sequence.update(&mut world)?;
        world.step();
        for event in sequence.events() {
            println!("{event:?} at {:.2}", world.bodies[body].translation());
        }
    }
    Ok(())
}
