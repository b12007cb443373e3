//! What a walker remembers, to spare itself a search, must not hide anything from it.

use crate::rig::*;

const RADIUS: Real = 0.3;

#[test]
fn feet_follow_the_bumps_of_fine_terrain() {
    let bumps = |x: Real, z: Real| 0.03 * (15.0 * z).sin() * (3.0 * x).cos();
    at_each_rate_for(pairs(&[true, false], &[0.3, 1.0]), |rate, (as_mesh, throttle)| {
        let ground = terrain(as_mesh, 160, 0.05, bumps);
        let mut rig = Rig::new(rate, [ground], v(0.0, bumps(0.0, 3.5), 3.5), WalkerConfig::default());
        rig.walker.walk(bearing(0.0) * throttle);
        rig.watch(1.3, |rig| {
            rig.assert_grounded();
            // A long stride may bridge a hollow, from crest to crest.
            let ground = bumps(rig.feet().x, rig.feet().z);
            let highest = if throttle < 1.0 { ground } else { 0.03 };
            assert!((ground - 0.01..highest + 0.01).contains(&rig.feet().y), "at {}", rig.feet());
        });
    });
}

#[test]
fn a_thin_ridge_in_fine_terrain_stops_it() {
    let ridge = |_, z: Real| if (-2.06..-1.99).contains(&z) { 1.0 } else { 0.0 };
    at_each_rate_for([true, false], |rate, as_mesh| {
        let mut rig = Rig::new(rate, [terrain(as_mesh, 160, 0.05, ridge)], Vector::Z * 3.0, WalkerConfig::default());
        rig.walker.walk(bearing(0.0));
        rig.run(1.6);
        assert_at(rig.feet(), v(0.0, 0.0, -1.98 + RADIUS), 0.05);
    });
}

#[test]
fn it_keeps_out_of_the_walls_of_a_ship_that_sails_and_turns() {
    let cabin = [
        block([-4.0, -0.5, -4.0], [4.0, 0.0, 4.0]),
        block([-4.0, 0.0, -3.2], [4.0, 2.5, -3.0]),
        block([-3.2, 0.0, -4.0], [-3.0, 2.5, 4.0]),
    ];
    at_each_rate_for(MAKES, |rate, make| {
        let mut world = world_at(rate);
        let ship = RigidBodyBuilder::kinematic_velocity_based().linvel(v(4.0, 0.3, 1.0)).angvel(Vector::Y * 0.3);
        let ship = world.insert_body(ship);
        for collider in colliders_of(make, &cabin) {
            world.insert_collider(collider.density(0.0), Some(ship));
        }
        let mut rig = Rig::in_world(world, v(2.0, 0.0, 2.0), WalkerConfig::default());
        let aboard = |rig: &Rig| rig.world.bodies[ship].position().inverse_transform_point(rig.feet());
        rig.watch(4.0, |rig| {
            rig.walker.walk(*rig.world.bodies[ship].rotation() * bearing(30.0));
            assert!(aboard(rig).x.min(aboard(rig).z) > -3.0 + RADIUS - 0.02, "at {}", aboard(rig));
        });
        assert_at(aboard(&rig), v(-3.0 + RADIUS, 0.0, -3.0 + RADIUS), 0.05);
    });
}

#[test]
fn beside_a_wall_it_sees_at_once_that_its_level_has_been_swapped() {
    let wall = block([-50.0, 0.0, -1.2], [50.0, 3.0, -1.0]);
    let dais = block([-50.0, 0.0, -1.0], [50.0, 0.2, 50.0]);
    at_each_rate(|rate| {
        let mut rig = Rig::among(rate, Make::Mesh, &[floor(), wall], Vector::ZERO);
        rig.walker.walk(bearing(20.0));
        rig.run(1.0);
        let level = rig.walker.ground().unwrap().collider;
        rig.world.colliders[level].set_shape(colliders_of(Make::Mesh, &[floor(), wall, dais]).remove(0).shape);
        rig.tick();
        assert!(rig.feet().y > 0.001);
    });
}

#[test]
fn a_crowd_among_bullets_sees_a_new_step_within_two_ticks() {
    at_each_rate(|rate| {
        let mut world = world_at(rate);
        world.insert_collider(cuboid_of(floor()), None);
        let spawn = |index: usize| Walker::spawn(&mut world, Vector::X * 3.0 * index as Real, WalkerConfig::default());
        let mut crowd: Vec<_> = (0..30).map(spawn).map(Result::unwrap).collect();
        crowd.iter_mut().for_each(|walker| walker.walk(bearing(0.0)));
        let mut tick = |world: &mut PhysicsWorld| {
            world.insert_collider(ColliderBuilder::ball(0.02).translation(Vector::Y * 40.0), None);
            assert!(update_all(world, &mut crowd).is_empty());
            world.step();
            crowd.iter().map(|walker| walker.feet(&world.bodies).unwrap()).collect::<Vec<_>>()
        };
        for _ in 0..rate as usize {
            tick(&mut world);
        }
        world.insert_collider(cuboid_of(block([31.5, 0.0, -90.0], [61.5, 0.2, 90.0])), None);
        tick(&mut world);
        for feet in tick(&mut world) {
            assert_eq!(feet.y > 0.001, (31.5..61.5).contains(&feet.x), "at {feet}");
        }
    });
}

#[test]
fn a_jump_across_open_ground_is_stopped_by_a_thin_beam() {
    let beam = block([-20.0, 2.3, -7.0], [20.0, 2.35, -3.0]);
    at_each_rate_for(MAKES, |rate, make| {
        let mut rig = Rig::among(rate, make, &[floor(), beam], Vector::ZERO);
        rig.walker.walk(bearing(0.0));
        rig.until(2.0, |rig| rig.feet().z < -3.5);
        rig.walker.set_jump(true);
        assert_near(rig.peak(0.5), 2.3 - 1.8, 0.03);
    });
}
