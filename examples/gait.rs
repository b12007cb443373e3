//! A walker goes up five stairs with a `Gait` and a `FollowCamera`, and prints what a game would draw and play.

use footwork::{Controller, FollowCamera, Gait, GaitConfig, Limb, Stick, View, Walker, WalkerConfig};
use rapier3d::prelude::*;

const LEG: Real = 0.9;
const RISER: Real = 0.18;
const TREAD: Real = 0.3;

fn main() -> Result<(), footwork::Error> {
    let mut world = PhysicsWorld::default();
    world.insert_collider(ColliderBuilder::cuboid(50.0, 0.5, 50.0).translation(Vector::Y * -0.5), None);
    for stair in (0..5u8).map(Real::from) {
        let centre = Vector::new(0.0, (stair + 0.5) * RISER, -6.5 - stair * TREAD);
        world.insert_collider(ColliderBuilder::cuboid(2.0, 0.5 * RISER, 5.0).translation(centre), None);
    }
    let mut hero = Walker::spawn(&mut world, Vector::ZERO, WalkerConfig::default())?;
    let mut gait = Gait::new(GaitConfig::default().with_leg_length(LEG))?;
    let mut camera = FollowCamera::default();

    for _ in 0..200 {
        hero.walk(Stick::new(0.0, 0.25).direction(camera.forward(), Vector::Y));
        hero.update(&mut world)?;
        world.step();

        let view = View::from(&world);
        gait.follow(&hero, &view)?;
        let seen_from = camera.follow(&hero, &view)?.translation;
        let Some(feet) = hero.feet(&world.bodies) else { break };
        for step in gait.footsteps() {
            // A game takes these three joints from its model, as its clip has posed them.
            let hip = Vector::new(step.position.x, feet.y + LEG - gait.hip_drop(), feet.z);
            let straight = Limb::new(hip, hip - Vector::Y * (0.5 * LEG), hip - Vector::Y * LEG);
            let knee = straight.reaching(step.position, Vector::NEG_Z)?.joint;
            let side = ["left", "right"][step.foot];
            println!("{side:>5} foot at {:.2}, knee at {knee:.2}, camera at {seen_from:.1}", step.position);
        }
    }
    Ok(())
}
