//! Each thing that can hold a walker up or carry it.

use super::*;
use crate::format_2::bodies::nth_body;

fn tower(feet: Vector) -> Rig {
    among(&[floor(), block([-5.0, 0.0, -5.0], [0.0, 4.0, 5.0])], feet)
}

pub fn still() -> Vec<Case> {
    vec![
        case(
            "just spawned",
            flat,
            |rig| rig.walker.walk(Vector::X),
            |rig| {
                rig.run(1.0);
                assert_settles_at_velocity(rig, Vector::X * 5.0);
            },
        ),
        case(
            "waiting for rapier's index",
            || {
                let clutter = (0..600).map(|index| ColliderBuilder::ball(0.1).translation(v(index as Real, -9.0, 0.0)));
                Rig::new(RATE, clutter.chain([cuboid_of(floor())]), Vector::ZERO, WalkerConfig::default())
            },
            Rig::tick,
            |rig| rig.assert_stays(0.5, 0.01),
        ),
        case(
            "asleep",
            flat,
            |rig| _ = rig.until(5.0, |rig| rig.body().is_sleeping()),
            |rig| {
                rig.assert_stays(0.5, 0.001);
                rig.walker.walk(Vector::NEG_Z);
                assert_settles_at_velocity(rig, Vector::Z * -5.0);
            },
        ),
        case(
            "running on a mesh",
            || Rig::new(RATE, [terrain(true, 20, 2.0, |_, z| -0.1 * z)], Vector::ZERO, WalkerConfig::default()),
            |rig| order(rig, 0.5, |walker| walker.walk(Vector::NEG_Z)),
            |rig| assert_settles_at_velocity(rig, v(0.0, 0.1, -1.0).normalize() * 5.0),
        ),
        case(
            "sliding on a steep face",
            || among(&[floor(), ramp(Vector::ZERO, 60.0, 40.0)], v(0.0, 9.0, -5.0)),
            |rig| {
                rig.until(2.0, |rig| rig.walker.state() == WalkerState::Sliding);
                rig.run(0.2);
            },
            |rig| {
                rig.watch(0.2, |rig| assert!(rig.walker.state() == WalkerState::Sliding && rig.velocity.y < -1.0));
                land(rig);
            },
        ),
        case("slipping off an edge", || tower(v(0.22, 3.6, 0.0)), |rig| rig.run(0.22), land),
        case(
            "wedged",
            || among(&[0.0, 120.0, 240.0].map(|degrees| turned(ramp(Vector::ZERO, 70.0, 12.0), degrees)), Vector::Y),
            |rig| rig.run(1.0),
            |rig| {
                rig.assert_stays(0.5, 0.02);
                rig.assert_grounded();
                let height = rig.feet().y;
                rig.walker.set_jump(true);
                assert_near(rig.peak(1.0) - height, 1.2, 0.05);
            },
        ),
        case(
            "scrambling",
            || tower(v(-0.8, 4.3, 0.0)),
            |rig| {
                rig.walker.strafe(Vector::X, Vector::X);
                rig.until(2.0, |rig| rig.walker.is_grounded() && rig.walker.ground().is_none());
            },
            |rig| {
                rig.until(0.2, |rig| !rig.walker.is_grounded());
                land(rig);
            },
        ),
        case(
            "just landed",
            || among(&[floor()], Vector::Y * 2.0),
            |rig| _ = rig.until(2.0, |rig| rig.walker.is_grounded()),
            |rig| {
                rig.assert_stays(0.5, 0.01);
                assert_eq!(rig.walker.state(), WalkerState::Idle);
                assert!(!rig.events.iter().any(|event| matches!(event, WalkerEvent::Landed { .. })));
            },
        ),
        case(
            "hitting a wall",
            || among(&[floor(), block([-5.0, 0.0, -4.0], [5.0, 3.0, -3.0])], Vector::ZERO),
            |rig| {
                rig.walker.walk(Vector::NEG_Z);
                rig.until(2.0, |rig| rig.walker.hits().iter().any(|hit| hit.speed > 2.0));
            },
            |rig| {
                rig.run(0.3);
                assert_near(rig.feet().z, -2.7, 0.03);
                assert!(matches!(rig.walker.hits(), [hit] if hit.speed == 0.0 && hit.normal.z > 0.99));
            },
        ),
    ]
}

/// The slab is the second body, and its top is 0.4 m up.
fn on_slab(slab: RigidBodyBuilder) -> Rig {
    let mut rig = among(&[floor()], v(1.0, 0.4, 0.0));
    rig.world.insert(slab.translation(Vector::Y * 0.2), ColliderBuilder::cuboid(3.0, 0.2, 3.0).mass(300.0));
    rig
}

fn ship() -> Rig {
    on_slab(RigidBodyBuilder::kinematic_velocity_based().linvel(Vector::X * 6.0).angvel(Vector::Y * 0.3))
}

fn keeps_its_place_aboard(rig: &mut Rig) {
    let aboard = |rig: &Rig| rig.world.bodies[nth_body(1)].position().inverse_transform_point(rig.feet());
    let place = aboard(rig);
    rig.watch(1.0, |rig| assert_at(aboard(rig), place, 0.02));
    assert_eq!(rig.walker.state(), WalkerState::Idle);
}

fn on_surface(surface: Surface) -> Rig {
    let mut rig = among(&[], Vector::ZERO);
    rig.lay(cuboid_of(floor()), surface);
    rig
}

pub fn carried() -> Vec<Case> {
    vec![
        case(
            "on a lift",
            || on_slab(RigidBodyBuilder::kinematic_velocity_based().linvel(Vector::Y * 2.0)),
            |rig| rig.run(0.7),
            keeps_its_place_aboard,
        ),
        case("on a ship", ship, |rig| rig.run(0.7), keeps_its_place_aboard),
        case(
            "in a jump over a ship",
            || on_slab(RigidBodyBuilder::kinematic_velocity_based().linvel(Vector::X * 6.0)),
            |rig| {
                rig.run(0.5);
                order(rig, 0.2, |walker| walker.set_jump(true));
            },
            |rig| assert_keeps_level_velocity(rig, 1.2, Vector::X * 6.0),
        ),
        case(
            "weighing on a raft",
            || on_slab(RigidBodyBuilder::dynamic()),
            |rig| rig.run(0.3),
            |rig| {
                rig.watch(0.2, |rig| {
                    assert_at(rig.world.bodies[nth_body(1)].user_force(), Vector::Y * -80.0 * GRAVITY, 8.0)
                });
                rig.walker.release(&mut rig.world);
                assert_at(rig.world.bodies[nth_body(1)].user_force(), Vector::ZERO, 0.1);
                assert_at(rig.world.bodies[nth_body(1)].user_torque(), Vector::ZERO, 0.1);
            },
        ),
        case(
            "on a belt",
            || on_surface(Surface::default().with_velocity(Vector::X * 2.0)),
            |rig| rig.run(0.5),
            |rig| assert_keeps_level_velocity(rig, 0.5, Vector::X * 2.0),
        ),
        case(
            "skidding on ice",
            || on_surface(Surface::default().with_traction(2.0)),
            |rig| {
                order(rig, 3.0, |walker| walker.walk(Vector::NEG_Z));
                rig.walker.walk(Vector::ZERO);
                rig.run(0.5);
            },
            |rig| {
                rig.run(1.0);
                assert_at(rig.velocity, Vector::Z * -2.0, 0.1);
            },
        ),
        case(
            "in a wind",
            || {
                let mut rig = among(&[floor()], Vector::Y * 30.0);
                let air = cuboid_of(block([-50.0, 0.0, -50.0], [50.0, 50.0, 50.0])).sensor(true);
                rig.lay(air, Surface::default().with_velocity(Vector::X * 4.0));
                rig
            },
            |rig| rig.run(0.8),
            |rig| assert_keeps_level_velocity(rig, 0.5, Vector::X * 4.0),
        ),
    ]
}
