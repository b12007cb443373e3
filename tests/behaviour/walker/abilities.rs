//! Crouching, dashing and shins.

use crate::rig::*;

#[test]
fn it_crouches_under_a_roof_and_stands_only_when_clear() {
    at_each_rate_for(MAKES, |rate, make| {
        let mut rig = Rig::among(rate, make, &[floor(), block([-5.0, 1.3, -6.0], [5.0, 1.4, -2.0])], Vector::ZERO);
        rig.walker.walk(bearing(0.0));
        rig.run(1.0);
        assert!(rig.feet().z > -1.75);
        rig.walker.set_crouch(true);
        rig.until(2.0, |rig| rig.feet().z < -3.0);
        assert_near(rig.velocity.z, -2.5, 0.03);
        rig.walker.set_crouch(false);
        rig.until(3.0, |rig| {
            assert_near(rig.feet().y, 0.0, 0.005);
            !rig.walker.is_crouching()
        });
        assert!(rig.feet().z < -6.25);
        assert_near(rig.world.colliders[rig.walker.collider()].compute_aabb().maxs.y, 1.8, 0.005);
        assert_near(rig.body().mass(), 80.0, 0.01);
    });
}

#[test]
fn it_stands_up_beside_a_wall_and_when_released() {
    let mut rig = Rig::among(60.0, Make::Mesh, &[floor(), block([-5.0, 0.0, -2.0], [5.0, 3.0, -1.0])], Vector::ZERO);
    rig.walker.walk(bearing(0.0));
    for held in [true, false, true] {
        rig.walker.set_crouch(held);
        rig.run(1.0);
        assert_eq!(rig.walker.is_crouching(), held);
    }
    rig.walker.release(&mut rig.world);
    assert_near(rig.world.colliders[rig.walker.collider()].compute_aabb().maxs.y, 1.8, 0.005);
}

#[test]
fn a_dash_covers_its_distance_on_the_ground_and_in_the_air() {
    at_each_rate_for(pairs(&[(3.0, 0.2), (5.0, 0.13)], &[0.0, 30.0]), |rate, ((distance, duration), height)| {
        let mut rig = Rig::among(rate, Make::Cuboid, &[floor()], Vector::Y * height)
            .tuned(|config| (config.dash.distance, config.dash.duration) = (distance, duration));
        for _ in 0..3 {
            rig.walker.dash();
            rig.watch(0.1, |rig| assert!(rig.walker.state() != WalkerState::Dashing || rig.velocity.y.abs() < 0.01));
        }
        rig.run(1.0);
        assert_at(level(rig.feet()), bearing(0.0) * distance, 0.01 * distance);
        assert_eq!(rig.count(WalkerEvent::Dashed), 1);
    });
}

#[test]
fn a_dash_stops_at_thin_walls_and_heavy_crates() {
    at_each_rate_for(
        [RigidBodyType::Fixed, RigidBodyType::KinematicVelocityBased, RigidBodyType::Dynamic],
        |rate, kind| {
            let mut rig = Rig::flat(rate);
            let depth = if kind == RigidBodyType::Dynamic { 1.0 } else { 0.01 };
            let wall = RigidBodyBuilder::new(kind).translation(v(0.0, 1.0, -1.4 - depth));
            rig.world.insert(wall, ColliderBuilder::cuboid(2.0, 1.0, depth).mass(5000.0));
            rig.run(0.2);
            rig.walker.dash();
            rig.run(1.0);
            assert_at(rig.feet(), v(0.0, 0.0, -1.1), 0.03);
        },
    );
}

#[test]
fn with_shins_it_trips_a_floor_trigger_and_kicks_a_football() {
    at_each_rate_for([true, false], |rate, shins| {
        let mut config = WalkerConfig::default();
        config.body.shins = shins;
        let mut rig = Rig::new(rate, colliders_of(Make::Cuboid, &[floor()]), Vector::ZERO, config);
        let trigger = ColliderBuilder::cuboid(1.0, 0.1, 0.5).translation(v(0.0, 0.1, -2.0)).sensor(true);
        let trigger = rig.world.insert_collider(trigger, None);
        let ball = RigidBodyBuilder::dynamic().translation(v(0.02, 0.11, -4.0));
        let (ball, _) = rig.world.insert(ball, ColliderBuilder::ball(0.11).mass(0.43));
        let mut tripped = false;
        rig.walker.walk(bearing(0.0));
        rig.watch(1.5, |rig| {
            tripped |= rig.world.narrow_phase.intersection_pairs_with(trigger).any(|(_, _, touching)| touching);
            assert_near(rig.feet().y, 0.0, 0.005);
            assert!(rig.world.bodies[ball].linvel().length() < 8.0);
        });
        assert_eq!((tripped, rig.world.bodies[ball].translation().z < -5.0), (shins, shins));
        assert!(rig.feet().z < -7.0);
    });
}

#[test]
fn shins_do_not_catch_on_stairs() {
    at_each_rate(|rate| {
        let (mut config, mut blocks) = (WalkerConfig::default(), stairs(10, 0.3, 0.3));
        config.body.shins = true;
        blocks.push(floor());
        let mut rig = Rig::new(rate, colliders_of(Make::Mesh, &blocks), Vector::Z, config);
        super::steps::climb(&mut rig, Vector::ZERO, 4.0, [3.0, 3.0]);
    });
}

#[test]
fn pushes_during_a_dash_into_a_corner_are_not_saved_up() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate);
        let wall = rig.world.insert_collider(cuboid_of(block([-5.0, 0.0, -2.0], [5.0, 3.0, -0.31])), None);
        rig.run(0.1);
        rig.walker.dash();
        rig.watch(0.13, |rig| rig.body_mut().apply_impulse(Vector::NEG_Z * 80.0 * 0.5, true));
        rig.world.remove_collider(wall);
        rig.tick();
        assert!((14.0..15.51).contains(&rig.velocity.length()), "moving at {}", rig.velocity);
    });
}
