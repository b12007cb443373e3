//! What a game can ask a walker.

use super::platforms::{KINDS, command, on_platform};
use crate::rig::*;

#[test]
fn it_gives_the_feet_facing_and_velocity_of_an_attached_body_and_its_ground() {
    at_each_rate(|rate| {
        let (Rig { mut world, .. }, platform) = on_platform(rate, KINDS[0], Vector::Z * 90.0);
        let (body, _) = world
            .insert(RigidBodyBuilder::dynamic().translation(Vector::Y * 0.9), ColliderBuilder::capsule_y(0.6, 0.3));
        let walker = Walker::attach(&mut world, body, WalkerConfig::default()).unwrap();
        let mut rig = Rig::around(world, walker);
        command(&mut rig.world, platform, v(2.0, 1.0, 0.0), 0.0);
        rig.walker.walk(bearing(70.0) * 0.4);
        rig.run(1.0);
        let (walker, bodies) = (&rig.walker, &rig.world.bodies);
        assert_at(walker.feet(bodies).unwrap(), rig.body().translation().with_y(1.0), 0.001);
        assert_at(walker.facing(bodies).unwrap(), bearing(70.0), 0.001);
        assert_at(walker.velocity(bodies).unwrap(), v(2.0, 1.0, 0.0) + bearing(70.0) * 2.0, 0.005);
        assert_at(walker.ground_velocity(), v(2.0, 1.0, 0.0), 0.001);
        rig.world.remove_body(body);
        assert_eq!(rig.walker.feet(&rig.world.bodies), None);
    });
}

#[test]
fn it_gives_the_triangle_underfoot() {
    at_each_rate_for([false, true], |rate, as_mesh| {
        let hills = terrain(as_mesh, 30, 1.0, |x, z| 0.3 * x.sin() * z.sin()).rotation(Vector::Y * 0.4);
        let mut rig = Rig::new(rate, [hills], Vector::ZERO, WalkerConfig::default());
        rig.walker.walk(bearing(33.0));
        rig.watch(2.0, |rig| {
            let index = rig.walker.ground_triangle(&rig.world.colliders).unwrap();
            let ground = &rig.world.colliders[rig.walker.ground().unwrap().collider];
            let triangle = match ground.shape().as_trimesh() {
                Some(mesh) => mesh.triangle(index),
                None => ground.shape().as_heightfield().unwrap().triangle_at_id(index).unwrap(),
            };
            let nearest = (&triangle as &dyn Shape).project_point(ground.position(), rig.feet(), true);
            assert_at(nearest.point, rig.feet(), 0.005);
        });
    });
    let mut rig = Rig::flat(60.0);
    rig.tick();
    assert_eq!(rig.walker.ground_triangle(&rig.world.colliders), None);
}

#[test]
fn it_can_jump_or_dash_exactly_when_it_says_so_and_knows_an_air_jump() {
    at_each_rate(|rate| {
        let mut rng = fastrand::Rng::with_seed(3);
        let mut rig = Rig::among(rate, Make::Cuboid, &[stairs(1, 1.0, 1.0)[0], floor()], Vector::Z)
            .tuned(|config| (config.jump.air_jumps, config.jump.buffer_time) = (1, 0.0));
        let mut answers = std::collections::HashSet::new();
        for _ in 0..300 {
            rig.walker.walk(-rig.feet() + bearing(rng.f32() * 360.0) * 3.0);
            rig.run(between(&mut rng, 0.04, 0.3));
            if rng.u8(..20) == 0 {
                rig.walker.knock_back(Vector::X, 0.3);
            }
            let (can_jump, can_dash, was_grounded) =
                (rig.walker.can_jump(), rig.walker.can_dash(), rig.walker.is_grounded());
            let jumps = rng.bool();
            if jumps {
                rig.walker.set_jump(true)
            } else {
                rig.walker.dash()
            }
            let was_stunned = rig.walker.state() == WalkerState::Stunned;
            rig.tick();
            rig.walker.set_jump(false);
            let did = rig.walker.events().contains(if jumps { &WalkerEvent::Jumped } else { &WalkerEvent::Dashed });
            // A stun can run out in the very tick of the press.
            assert!(did == if jumps { can_jump } else { can_dash } || (did && was_stunned));
            assert!(!(jumps && did && was_grounded && rig.walker.jumped_in_air()));
            answers.insert((jumps, did, jumps && did && rig.walker.jumped_in_air()));
        }
        assert_eq!(answers.len(), 5);
    });
}
