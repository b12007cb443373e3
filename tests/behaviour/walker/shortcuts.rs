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
fn beside_a_wall_it_sees_at_once_that_its_level_has_changed() {
    let with_dais = |top: Real| {
        [floor(), block([-50.0, 0.0, -1.2], [50.0, 3.0, -1.0]), block([-50.0, top - 0.2, -1.0], [50.0, top, 50.0])]
    };
    at_each_rate_for([false, true], |rate, is_in_place| {
        let mut rig = Rig::among(rate, Make::Mesh, &with_dais(-4.0), Vector::ZERO);
        rig.walker.walk(bearing(0.0));
        rig.run(1.1);
        let level = &mut rig.world.colliders[rig.walker.ground().unwrap().collider];
        let raised = colliders_of(Make::Mesh, &with_dais(0.2)).remove(0).shape;
        if is_in_place {
            level.shape_mut().as_trimesh_mut().unwrap().clone_from(raised.as_trimesh().unwrap());
        } else {
            level.set_shape(raised);
        }
        rig.tick();
        assert!(rig.feet().y > 0.001);
    });
}

/// The point so far up a ramp that starts at the origin.
fn up_ramp(degrees: Real, distance: Real) -> Vector {
    Rotation::from_rotation_x(degrees.to_radians()) * Vector::NEG_Z * distance
}

#[test]
fn a_high_step_just_past_a_crest_stops_it() {
    let crest = up_ramp(45.0, 8.0);
    at_each_rate_for(pairs(&[0.6, 0.9], &[3.0, 3.3, 3.6, 3.9]), |rate, (gap, start)| {
        let landing = block([-20.0, crest.y - 1.0, crest.z - 20.0], [20.0, crest.y, crest.z]);
        let step = block([-20.0, crest.y, crest.z - 9.0], [20.0, crest.y + 0.45, crest.z - gap]);
        let mut rig =
            Rig::among(rate, Make::Mesh, &[ramp(Vector::ZERO, 45.0, 8.0), landing, step], up_ramp(45.0, start));
        rig.walker.walk(bearing(0.0));
        rig.watch(1.7, |rig| assert!(rig.feet().z > crest.z - gap + RADIUS - 0.03, "at {}", rig.feet()));
    });
}

#[test]
fn going_downhill_it_keeps_out_of_the_floor_and_of_a_beam() {
    at_each_rate_for(pairs(&[false, true], &[8.0, 8.05, 8.1, 8.2, 8.3]), |rate, (has_beam, start)| {
        let under_beam = up_ramp(40.0, 4.0);
        let mut scenery = vec![floor(), ramp(up_ramp(40.0, -1.0), 40.0, 20.0)];
        scenery.extend(
            has_beam.then(|| block([-20.0, under_beam.y + 0.9, under_beam.z], [20.0, under_beam.y + 1.0, 0.0])),
        );
        let mut rig =
            Rig::among(rate, Make::Cuboid, &scenery, up_ramp(40.0, start)).tuned(|config| config.stride.speed = 10.0);
        rig.set_off(Vector::Z);
        let furthest = if has_beam { under_beam.z - RADIUS + 0.01 } else { Real::MAX };
        rig.watch(1.3, |rig| assert!(rig.feet().y > -0.01 && rig.feet().z < furthest, "at {}", rig.feet()));
    });
}

#[test]
fn a_batch_sees_a_step_that_came_between_its_update_and_the_step() {
    at_each_rate_for(0..5, |rate, phase| {
        let mut rig = Rig::flat(rate);
        rig.walker.walk(bearing(0.0));
        let arrival = rig.ticks_in(1.0) + phase;
        for tick in 0..=arrival + 2 {
            rig.tick_with(|walker, world| {
                assert!(update_all(world, [walker]).is_empty());
                if tick == arrival {
                    world.insert_collider(cuboid_of(block([-9.0, 0.0, -90.0], [9.0, 0.2, 90.0])), None);
                }
                world.step();
            });
        }
        assert!(rig.feet().y > 0.001);
    });
}

#[test]
fn a_sleeper_notices_two_steps_that_slide_in_by_the_same_amount() {
    let mut rig = Rig::among(60.0, Make::Cuboid, &[floor()], Vector::X * 12.0);
    let step_at = |x: Real| ColliderBuilder::cuboid(0.5, 0.1, 50.0).translation(v(x, 0.1, 0.0));
    let steps = [11.25, 12.75].map(|x| rig.world.insert_collider(step_at(x), None));
    rig.run(4.0);
    for (step, x) in steps.into_iter().zip([11.5, 12.5]) {
        rig.world.colliders[step].set_translation(v(x, 0.1, 0.0));
    }
    rig.until(0.25, |rig| rig.feet().y > 0.001);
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
