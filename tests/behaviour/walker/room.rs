//! Low roofs, presses and growing.

use crate::rig::*;

#[test]
fn it_goes_down_stairs_under_a_raked_roof() {
    at_each_rate_for(pairs(&MAKES, &pairs(&[1.5, 5.0], &[0.0, 25.0])), |rate, (make, (speed, degrees))| {
        let (riser, tread): (Real, Real) = (0.18, 0.28);
        let mut blocks = stairs(12, riser, tread);
        // Its underside is 2 m above the line of the nosings.
        let (half, pose) = ramp(v(0.0, 2.0 + riser, 0.0), riser.atan2(tread).to_degrees(), 11.0 * riser.hypot(tread));
        blocks.extend([floor(), (half.with_y(0.05), pose.prepend_translation(Vector::Y * 0.55))]);
        let mut rig = Rig::among(rate, make, &blocks, v(0.0, 12.0 * riser, -5.0)).tuned(|it| it.stride.speed = speed);
        rig.set_off(bearing(180.0 + degrees));
        rig.until(2.0 * 7.0 / speed, |rig| rig.feet().z > 2.0);
    });
}

#[test]
fn it_runs_under_a_flat_roof_that_it_just_fits() {
    at_each_rate_for(pairs(&MAKES, &pairs(&[1.5, 5.0], &[0.0, 25.0])), |rate, (make, (speed, degrees))| {
        let blocks = [floor(), block([-9.0, 1.81, -6.0], [9.0, 2.0, -2.0])];
        let mut rig = Rig::among(rate, make, &blocks, Vector::ZERO).tuned(|config| config.stride.speed = speed);
        rig.set_off(bearing(degrees));
        rig.until(1.3 * 7.0 / speed, |rig| rig.feet().z < -7.0);
    });
}

#[test]
fn a_bank_beside_a_beam_that_is_too_low_does_not_squeeze_it_under() {
    let approaches = pairs(&pairs(&[80.0, 90.0, 100.0, 110.0], &[-0.1, -0.25, -0.4]), &[false, true]);
    at_each_rate_for(pairs(&[Make::Cuboid, Make::Mesh], &approaches), |rate, (make, ((degrees, side), dashes))| {
        // It is 1.08 m tall when crouched.
        let beam = block([-3.0, 1.04, 0.0], [0.0, 3.0, 3.0]);
        let (half, pose) = turned(ramp(Vector::ZERO, 49.0, 2.0), 27.0);
        let blocks = [floor(), beam, (half, pose.append_translation(v(0.0, 0.0, 0.1)))];
        let mut rig = Rig::among(rate, make, &blocks, v(1.5, 0.0, side));
        rig.walker.set_crouch(true);
        rig.set_off(Rotation::from_rotation_y(Real::to_radians(degrees)) * -Vector::Z);
        if dashes {
            rig.walker.dash();
        }
        rig.watch(1.5, |rig| {
            let feet = rig.feet();
            assert!(feet.y > -0.02 && !(feet.x < 0.0 && feet.z > 0.0), "at {feet}");
        });
    });
}

#[test]
fn pressing_along_the_foot_of_a_bank_it_does_not_inch_under_a_beam_that_is_too_low() {
    at_each_rate_for(pairs(&[Make::Cuboid, Make::Mesh], &[0.1, 0.3, 0.6]), |rate, (make, sideways)| {
        let beam = block([-3.0, 1.04, 0.0], [3.0, 3.0, 0.05]);
        let blocks = [floor(), beam, turned(ramp(Vector::ZERO, 49.0, 2.0), 27.0)];
        let mut rig = Rig::among(rate, make, &blocks, v(1.5, 0.0, -0.5));
        rig.walker.set_crouch(true);
        rig.set_off(v(-sideways, 0.0, 0.9));
        rig.watch(8.0, |rig| assert!(rig.feet().y > -0.02 && rig.feet().z < 0.0, "at {}", rig.feet()));
    });
}

#[test]
fn put_on_a_post_under_a_beam_it_ducks_and_stands_on_top() {
    at_each_rate_for(pairs(&[Make::Cuboid, Make::Mesh], &[1.82, 1.9]), |rate, (make, beam)| {
        let blocks = [block([-0.05, -2.0, -0.05], [0.05, 0.25, 0.05]), block([-1.0, beam, -1.0], [1.0, 3.0, 1.0])];
        let mut rig = Rig::among(rate, make, &blocks, Vector::ZERO);
        rig.run(0.3);
        assert_at(rig.feet(), Vector::Y * 0.25, 0.01);
        assert_near(rig.walker.height(), beam - 0.25, 0.02);
    });
}

#[test]
fn a_press_crushes_it_where_it_stands_and_it_gets_up_afterwards() {
    let cases = pairs(&pairs(&[Make::Cuboid, Make::Mesh], &[1.0, 4.0]), &[1.5, 0.8, 0.15, 0.05, 0.0, -0.4]);
    at_each_rate_for(cases, |rate, ((make, speed), room)| {
        let mut rig = Rig::among(rate, make, &[floor()], v(0.4, 0.0, 0.3));
        let body = RigidBodyBuilder::kinematic_velocity_based().translation(Vector::Y * 2.5);
        let (press, _) =
            rig.world.insert(body, colliders_of(make, &[block([-2.0, 0.0, -2.0], [2.0, 1.0, 2.0])]).remove(0));
        rig.run(1.0);
        let start = rig.feet();
        for (goal, seconds) in [(room, 3.0), (2.5, 3.0)] {
            rig.watch(seconds, |rig| {
                let height = rig.world.bodies[press].translation().y;
                rig.world.bodies[press].set_linvel(Vector::Y * ((goal - height) * rate).clamp(-speed, speed), true);
                assert!(rig.velocity.length() <= 5.0, "moving at {}", rig.velocity);
                assert_at(rig.feet(), start, speed * rig.dt);
                assert!(rig.walker.is_crushed() || height > 1.7 - speed * rig.dt, "not crushed under {height} m");
            });
            assert_eq!(rig.walker.is_crushed(), goal == room);
        }
        assert_at(rig.feet(), start, 0.01);
        assert_eq!(rig.walker.height(), 1.8);
    });
}

#[test]
fn one_that_is_pressed_flat_cannot_crawl_or_jump_until_the_press_lifts() {
    at_each_rate_for([Make::Cuboid, Make::Mesh], |rate, make| {
        let mut rig = Rig::among(rate, make, &[floor()], Vector::ZERO);
        let body = RigidBodyBuilder::kinematic_velocity_based().translation(Vector::Y * 2.0).linvel(Vector::Y * -2.0);
        let (press, _) =
            rig.world.insert(body, colliders_of(make, &[block([-2.0, 0.0, -2.0], [2.0, 3.0, 2.0])]).remove(0));
        rig.run(1.1);
        rig.world.bodies[press].set_linvel(Vector::ZERO, true);
        rig.walker.walk(bearing(0.0));
        rig.walker.set_jump(true);
        rig.walker.launch(v(1.0, 6.0, 0.0));
        rig.walker.move_by(Vector::splat(0.3));
        rig.assert_stays(0.5, 0.001);
        let snapshot = rig.walker.snapshot(&View::from(&rig.world)).unwrap();
        rig.walker.restore(&mut rig.world, &snapshot).unwrap();
        let mut flyer = Hero::new(rig, Fly::default());
        flyer.abilities.set_flying(true);
        flyer.watch(0.5, |flyer| assert_at(flyer.feet(), Vector::ZERO, 0.001));
        let rig = &mut *flyer;
        rig.world.bodies[press].set_linvel(Vector::Y * 2.0, true);
        rig.watch(2.0, |rig| assert_near(rig.feet().y, 0.0, 0.01));
        assert!(rig.feet().z < -2.3 && rig.walker.height() == 1.8);
        assert!(!rig.world.colliders[rig.walker.collider()].is_sensor());
    });
}

#[test]
fn a_lift_that_rises_to_the_ceiling_brings_it_down_again() {
    let makes = pairs(&[Make::Cuboid, Make::Mesh], &[Make::Cuboid, Make::Mesh]);
    let rides = pairs(&pairs(&[1.5, 10.0], &[0.15, 0.0]), &[(1.0, false), (0.3, false), (1.0, true), (0.3, true)]);
    at_each_rate_for(pairs(&makes, &rides), |rate, ((lift, ceiling), ((speed, gap), (scale, jumps)))| {
        let ceiling = colliders_of(ceiling, &[block([-3.0, 2.5, -3.0], [3.0, 5.5, 3.0])]);
        let mut rig = Rig::new(rate, ceiling, v(0.4, 0.0, 0.3), WalkerConfig::default().scaled(scale));
        let deck = colliders_of(lift, &[block([-2.0, -0.5, -2.0], [2.0, 0.0, 2.0])]).remove(0);
        let (lift, _) = rig.world.insert(RigidBodyBuilder::kinematic_velocity_based(), deck);
        rig.run(0.2);
        rig.walker.set_jump(jumps);
        for goal in [2.5 - gap, 0.0] {
            rig.watch(2.0, |rig| {
                let height = rig.world.bodies[lift].translation().y;
                rig.world.bodies[lift].set_linvel(Vector::Y * ((goal - height) * rate).clamp(-1.5, speed), true);
            });
            assert_at(rig.feet(), v(0.4, goal, 0.3), 0.02);
        }
        assert_eq!((rig.walker.height(), rig.walker.is_crushed()), (1.8 * scale, false));
    });
}

#[test]
fn a_collider_that_the_game_made_a_sensor_stays_one() {
    let mut rig = Rig::flat(60.0);
    rig.world.colliders[rig.walker.collider()].set_sensor(true);
    rig.walker.set_crouch(true);
    rig.run(0.1);
    assert!(rig.world.colliders[rig.walker.collider()].is_sensor());
}

#[test]
fn a_falling_block_of_five_tonnes_crushes_it_on_the_floor_and_not_into_it() {
    at_each_rate_for(pairs(&[Make::Cuboid, Make::Mesh], &[1.85, 4.0]), |rate, (make, height)| {
        let mut rig = Rig::among(rate, make, &[floor()], v(0.4, 0.0, 0.3));
        let body = RigidBodyBuilder::dynamic().translation(Vector::Y * (height + 0.5));
        let (press, _) = rig.world.insert(body, ColliderBuilder::cuboid(2.0, 0.5, 2.0).mass(5000.0));
        let first_blow = (2.0 * GRAVITY * (height - 1.7)).sqrt() * rig.dt;
        rig.watch(2.0, |rig| assert_at(rig.feet(), v(0.4, 0.0, 0.3), first_blow + 0.02));
        assert_near(rig.feet().y, 0.0, 0.005);
        assert!(rig.walker.is_crushed());
        rig.world.remove_body(press);
        rig.run(0.2);
        assert_eq!((rig.walker.height(), rig.walker.is_crushed()), (1.8, false));
    });
}

#[test]
fn shrunk_on_its_way_up_a_kerb_it_waits_until_its_feet_are_out_of_that() {
    at_each_rate_for(MAKES, |rate, make| {
        let mut rig = Rig::among(rate, make, &[floor(), block([-3.0, 0.0, -9.0], [3.0, 0.38, -1.0])], Vector::ZERO);
        rig.set_off(bearing(0.0));
        rig.until(1.0, |rig| rig.feet().y > 0.01 && rig.walker.ground().is_some_and(|ground| ground.point.y > 0.3));
        rig.walker.set_config(WalkerConfig::default().scaled(0.25)).unwrap();
        rig.watch(1.0, |rig| {
            let is_in_kerb = rig.world.colliders[rig.walker.collider()].compute_aabb().mins.y < 0.375;
            assert!(!(is_in_kerb && rig.feet().z < -0.925), "at {}", rig.feet());
        });
        assert_near(rig.walker.height(), 0.45, 0.001);
        assert_near(rig.feet().y, 0.38, 0.01);
    });
}

#[test]
fn it_grows_only_once_there_is_room() {
    at_each_rate_for(pairs(&MAKES, &[0.6, 1.2]), |rate, (make, roof)| {
        let scenery = colliders_of(make, &[floor(), block([-3.0, roof, -3.0], [3.0, roof + 0.2, 3.0])]);
        let mut rig = Rig::new(rate, scenery, Vector::ZERO, WalkerConfig::default().scaled(0.5 / 1.8));
        rig.run(0.3);
        rig.walker.set_config(WalkerConfig::default()).unwrap();
        rig.assert_stays(1.5, 0.001);
        assert!(rig.walker.height() < roof && !rig.walker.is_crushed());
        assert_eq!(*rig.walker.config(), WalkerConfig::default());
        rig.walker.walk(bearing(0.0));
        rig.watch(1.5, |rig| assert_near(rig.feet().y, 0.0, 0.001));
        assert_eq!(rig.walker.height(), 1.8);
        assert_near(rig.world.colliders[rig.walker.collider()].compute_aabb().maxs.y, 1.8, 0.002);
    });
}

#[test]
fn it_is_eased_off_a_wall_if_it_grows_as_it_gains_shins_or_as_the_origin_shifts() {
    at_each_rate_for([false, true], |rate, gains_shins| {
        let mut rig =
            Rig::among(rate, Make::Cuboid, &[floor(), block([1.0, 0.0, -9.0], [2.0, 9.0, 9.0])], Vector::ZERO);
        for way in [Vector::X, Vector::ZERO] {
            rig.walker.walk(way);
            rig.run(1.0);
        }
        let mut giant = WalkerConfig::default().scaled(2.5);
        giant.body.shins = gains_shins;
        rig.walker.set_config(giant).unwrap();
        if !gains_shins {
            shift_world(&mut rig.world, Vector::Z);
            rig.walker.shift_origin(Vector::Z);
        }
        rig.run(1.0);
        assert!(rig.feet().x < 1.01 - giant.body.radius, "at {}", rig.feet());
    });
}

#[test]
fn it_grows_in_a_corner_and_is_eased_out_of_it() {
    at_each_rate(|rate| {
        let blocks = [floor(), block([-9.0, 0.0, -2.0], [9.0, 9.0, -0.32]), block([0.32, 0.0, -9.0], [2.0, 9.0, 9.0])];
        let mut rig = Rig::among(rate, Make::Cuboid, &blocks, Vector::ZERO);
        rig.run(0.2);
        rig.walker.set_config(WalkerConfig::default().scaled(2.0)).unwrap();
        rig.watch(1.0, |rig| assert!(rig.velocity.length() < 5.0, "moving at {}", rig.velocity));
        assert_eq!(rig.walker.height(), 3.6);
        assert_at(rig.feet(), v(-0.28, 0.0, 0.28), 0.1);
    });
}

#[test]
fn a_fast_ship_does_not_carry_a_runner_under_a_fixed_beam() {
    at_each_rate_for(pairs(&[10.0, 30.0, 60.0], &[0.0, 0.13, 0.31, 0.44]), |rate, (speed, phase)| {
        let mut world = world_at(rate);
        world.insert(RigidBodyBuilder::kinematic_velocity_based().linvel(bearing(0.0) * speed), cuboid_of(floor()));
        let beam = -speed - phase;
        world.insert_collider(cuboid_of(block([-9.0, 1.6, beam - 0.3], [9.0, 1.9, beam])), None);
        let mut rig = Rig::in_world(world, Vector::ZERO, WalkerConfig::default());
        rig.walker.walk(bearing(0.0));
        rig.watch(1.6, |rig| assert!(rig.feet().z > beam && rig.feet().y > -0.05, "at {}", rig.feet()));
    });
}

#[test]
fn a_fast_mesh_wall_sweeps_a_small_walker_along_and_never_leaps_over_it() {
    at_each_rate_for(pairs(&[0.25, 1.0], &[0.0, 0.07, 0.13, 0.21]), |rate, (scale, phase)| {
        let mut rig = Rig::new(rate, [cuboid_of(floor())], Vector::ZERO, WalkerConfig::default().scaled(scale));
        let body = RigidBodyBuilder::kinematic_velocity_based().translation(Vector::X * (-4.0 - phase));
        let wall = colliders_of(Make::Mesh, &[block([-2.0, 0.02, -3.0], [0.0, 3.0, 3.0])]).remove(0);
        let (wall, _) = rig.world.insert(body.linvel(Vector::X * 9.0), wall);
        rig.watch(1.0, |rig| {
            let gap = rig.feet().x - rig.world.bodies[wall].translation().x;
            assert!(gap > 0.5 * 0.3 * scale, "{gap} m ahead of the wall");
        });
    });
}

#[test]
fn one_that_is_spawned_deep_in_the_ground_is_not_flung() {
    let grounds = [
        terrain(true, 20, 1.0, |_, _| 0.0),
        terrain(false, 20, 1.0, |_, _| 0.0),
        voxels(0.5, 10, |at| at.y < 0),
        cuboid_of(block([-5.0, -5.0, -5.0], [5.0, 0.0, 5.0])),
    ];
    // A mesh has no inside, so most of the capsule must be above it.
    at_each_rate_for(
        [pairs(&[0, 1], &[0.5, 0.9]), pairs(&[2, 3], &[0.5, 0.9, 1.2])].concat(),
        |rate, (ground, depth)| {
            let mut rig = Rig::new(rate, [grounds[ground].clone()], v(0.3, -depth, 0.2), WalkerConfig::default());
            let peak = rig.peak(2.0);
            assert!(peak < 0.1, "thrown up to {peak} m");
            assert_near(rig.feet().y, 0.0, 0.01);
            assert_at(rig.feet(), v(0.3, 0.0, 0.2), 0.3);
        },
    );
}

#[test]
fn others_do_not_stand_on_a_walker_that_has_been_given_friction() {
    at_each_rate(|rate| {
        let mut rig = Rig::among(rate, Make::Cuboid, &[floor()], v(0.05, 2.0, 0.0));
        let mut below = Walker::spawn(&mut rig.world, Vector::ZERO, WalkerConfig::default()).unwrap();
        rig.world.colliders[below.collider()].set_friction(0.5);
        rig.watch(3.0, |rig| below.update(&mut rig.world).unwrap());
        assert_near(rig.feet().y, 0.0, 0.01);
    });
}

#[test]
fn a_teleport_in_mid_air_does_not_give_back_its_air_jump_or_its_dash() {
    at_each_rate(|rate| {
        let mut rig = Rig::among(rate, Make::Cuboid, &[floor()], Vector::Y * 20.0).tuned(|it| it.jump.air_jumps = 1);
        rig.walker.set_jump(true);
        rig.run(0.1);
        rig.walker.dash();
        rig.run(0.8);
        rig.walker.teleport(&mut rig.world, Vector::Y * 2.0).unwrap();
        rig.tick();
        assert!(!rig.walker.can_jump() && !rig.walker.can_dash());
        rig.run(1.0);
        assert!(rig.walker.can_jump() && rig.walker.can_dash());
    });
}

#[test]
fn one_that_has_no_room_to_grow_can_still_crouch_and_is_not_grown_by_a_snapshot() {
    at_each_rate_for([1.5, 2.5], |rate, scale| {
        let mut rig =
            Rig::among(rate, Make::Cuboid, &[floor(), block([-3.0, 2.0, -3.0], [3.0, 2.2, 3.0])], Vector::ZERO);
        rig.run(0.2);
        let before = rig.walker.snapshot(&View::from(&rig.world)).unwrap();
        rig.walker.set_config(WalkerConfig::default().scaled(scale)).unwrap();
        for (is_held, height) in [(true, 1.08), (false, 1.8)] {
            rig.walker.set_crouch(is_held);
            rig.assert_stays(0.2, 0.001);
            assert_near(rig.walker.height(), height, 0.001);
        }
        rig.walker.restore(&mut rig.world, &before).unwrap();
        rig.assert_stays(0.5, 0.001);
        assert_eq!(rig.walker.height(), 1.8);
    });
}

#[test]
fn hanging_from_a_rope_it_gives_way_to_a_press() {
    at_each_rate(|rate| {
        let mut rig = Rig::new(rate, [], Vector::ZERO, WalkerConfig::default());
        let post = rig.world.insert_body(RigidBodyBuilder::fixed().translation(Vector::Y * 6.0));
        rig.world.insert_impulse_joint(post, rig.walker.body(), RopeJointBuilder::new(6.0));
        let body = RigidBodyBuilder::kinematic_velocity_based().translation(Vector::Y * 2.2).linvel(Vector::Y * -0.5);
        let (press, _) = rig.world.insert(body, cuboid_of(block([-2.0, 0.0, -2.0], [2.0, 0.5, 2.0])));
        rig.watch(2.2, |rig| {
            let depth = rig.feet().y + rig.walker.height() - rig.world.bodies[press].translation().y;
            assert!(depth < 0.15, "its head is {depth} m into the press");
        });
        assert!(rig.walker.is_crushed());
    });
}
