//! A walker that keeps its own time.

use crate::rig::*;

#[test]
fn a_jump_keeps_its_path_however_its_time_is_scaled_on_the_way() {
    at_each_rate_for(pairs(&[0.25, 2.0, 0.0], &[0.0, 6.0]), |rate, (scale, sailing)| {
        let mut world = world_at(rate);
        let (deck, _) =
            world.insert(RigidBodyBuilder::kinematic_velocity_based().linvel(Vector::X * sailing), cuboid_of(floor()));
        let mut rig = Rig::in_world(world, Vector::ZERO, WalkerConfig::default());
        let on_deck = |rig: &Rig| rig.feet() - rig.world.bodies[deck].translation();
        rig.walker.walk(bearing(0.0));
        rig.run(0.5);
        let (start, mut own_time) = (on_deck(&rig), 0.0);
        rig.walker.set_jump(true);
        for (scale, seconds) in [(1.0, 0.2), (scale, 0.2), (1.0, 0.3)] {
            rig.walker.set_time_scale(scale);
            rig.watch(seconds, |rig| {
                own_time += scale * rig.dt;
                let height = (2.0 * GRAVITY * 1.2).sqrt() * own_time - 0.5 * GRAVITY * own_time * own_time;
                assert_at(on_deck(rig) - start, v(0.0, height, -5.0 * own_time), 0.005);
                assert_at(rig.walker.velocity(&rig.world.bodies).unwrap(), rig.velocity, 0.02);
            });
        }
    });
}

#[test]
fn a_lift_a_turntable_and_a_belt_carry_it_at_their_full_speed() {
    at_each_rate_for(pairs(&[0.25, 2.0, 0.0], &[false, true]), |rate, (scale, is_position_based)| {
        let mut world = world_at(rate);
        let body = if is_position_based {
            RigidBodyBuilder::kinematic_position_based()
        } else {
            RigidBodyBuilder::kinematic_velocity_based()
        };
        let (lift, _) = world.insert(body, cuboid_of(block([-4.0, -1.0, -4.0], [4.0, 0.0, 4.0])));
        let mut rig = Rig::in_world(world, Vector::X * 2.0, WalkerConfig::default());
        rig.tick();
        rig.walker.set_time_scale(scale);
        for _ in 0..rig.ticks_in(3.0) {
            let (velocity, dt) = (Vector::Y * 2.0 * rig.time.sin(), rig.dt);
            let body = &mut rig.world.bodies[lift];
            body.set_vels(RigidBodyVelocity::new(velocity, Vector::Y), true);
            body.set_next_kinematic_position(Pose::new(velocity * dt, Vector::Y * dt) * body.position());
            rig.tick();
            let pose = rig.world.bodies[lift].position();
            assert_at(rig.feet(), pose * (Vector::X * 2.0), 0.02);
            assert!(degrees_between(rig.facing(), pose.rotation * Vector::NEG_Z) < 0.5 && rig.walker.is_grounded());
        }

        let mut rig = Rig::new(rate, [], Vector::ZERO, WalkerConfig::default());
        rig.lay(cuboid_of(floor()), Surface::default().with_velocity(Vector::X * 2.0));
        rig.run(0.5);
        rig.walker.set_time_scale(scale);
        rig.watch(0.5, |rig| assert_at(rig.velocity, Vector::X * 2.0, 0.01));
    });
}

#[test]
fn it_climbs_a_ladder_at_its_scaled_speed() {
    use crate::traversal::course::*;
    at_each_rate_for(pairs(&FRAMES, &[0.25, 2.0, 0.0]), |rate, (frame, scale)| {
        let mut course = Course::among(rate, frame, &[floor(), tower(20.0)], Vector::ZERO)
            .with_sensor(ladder(0.0, 20.0), Surface::ladder());
        course.stick = AHEAD;
        course.until(3.0, |course| course.feet().y > 2.0);
        let start = course.feet();
        for scale in [scale, 1.0] {
            course.walker().set_time_scale(scale);
            course.watch(1.0, |course| assert_eq!(course.state(), WalkerState::Climbing));
        }
        assert_at(course.feet(), start + Vector::Y * 3.0 * (scale + 1.0), 0.02);
    });
}

#[test]
fn a_blow_throws_it_as_far_in_slow_motion_and_waits_out_a_hit_stop() {
    at_each_rate_for([0.25, 0.0], |rate, scale| {
        let mut rig = Rig::flat(rate);
        rig.run(0.1);
        rig.walker.set_time_scale(scale);
        rig.tick();
        rig.body_mut().apply_impulse(Vector::X * 80.0 * 8.0, true);
        rig.run(0.3);
        assert!(scale > 0.0 || rig.feet().length() < 0.001, "at {}", rig.feet());
        rig.walker.set_time_scale(1.0);
        rig.run(1.0);
        assert_near(rig.feet().x, 64.0 / (2.0 * 40.0), 8.0 * rig.dt);
    });
}

#[test]
fn a_bad_time_scale_is_named_and_ignored() {
    let mut rig = Rig::flat(60.0);
    for (good, bad) in pairs(&[0.0, 0.5], &[-1.0, Real::NAN, 11.0]) {
        rig.walker.set_time_scale(good);
        rig.walker.set_time_scale(bad);
        assert_names(rig.walker.update(&mut rig.world), "set_time_scale");
        assert_eq!(rig.walker.time_scale(), good);
    }
}

#[test]
fn a_hit_stop_on_landing_rides_the_lift_that_it_has_landed_on() {
    at_each_rate(|rate| {
        let mut world = world_at(rate);
        let (lift, _) =
            world.insert(RigidBodyBuilder::kinematic_velocity_based().linvel(Vector::Y), cuboid_of(floor()));
        let mut rig = Rig::in_world(world, Vector::Y * 2.0, WalkerConfig::default());
        rig.until(2.0, |rig| rig.walker.is_grounded());
        rig.walker.set_time_scale(0.0);
        rig.watch(1.0, |rig| assert_near(rig.feet().y, rig.world.bodies[lift].translation().y, 0.02));
    });
}

#[test]
fn held_in_mid_air_it_does_not_follow_a_platform_that_sets_off() {
    at_each_rate(|rate| {
        let mut world = world_at(rate);
        let (deck, _) = world.insert(RigidBodyBuilder::kinematic_velocity_based(), cuboid_of(floor()));
        let mut rig = Rig::in_world(world, Vector::ZERO, WalkerConfig::default());
        rig.walker.set_jump(true);
        rig.run(0.3);
        rig.walker.set_time_scale(0.0);
        rig.world.bodies[deck].set_linvel(Vector::X * 3.0, true);
        rig.assert_stays(0.5, 0.001);
    });
}

#[test]
fn slow_motion_that_begins_as_it_hits_something_does_not_bounce_it_back() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate);
        super::pushing::add_crate(&mut rig, v(0.0, 1.0, -4.0), Vector::ONE, 10_000.0);
        rig.walker.walk(bearing(0.0));
        rig.until(2.0, |rig| rig.feet().z < -2.69 && rig.velocity.length() < 4.0);
        rig.walker.set_time_scale(0.05);
        rig.watch(2.0, |rig| assert!(rig.feet().z < -2.69, "at {}", rig.feet()));
    });
}

#[test]
fn held_still_it_is_not_shoved_by_a_walker_or_a_crate() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate);
        let mut others = [Walker::spawn(&mut rig.world, Vector::Z * 2.0, WalkerConfig::default()).unwrap()];
        let prop = super::pushing::add_crate(&mut rig, v(-1.0, 0.5, 0.0), Vector::splat(0.5), 50.0);
        rig.world.bodies[prop].add_force(Vector::X * 500.0, true);
        rig.tick();
        rig.walker.set_time_scale(0.0);
        others[0].walk(bearing(0.0));
        super::pushing::run_together(&mut rig, &mut others, 3.0, |rig, _| assert_at(rig.feet(), Vector::ZERO, 0.05));
        rig.world.remove_body(prop);
        rig.walker.set_time_scale(1.0);
        let behind = rig.feet() + Vector::Z;
        others[0].teleport(&mut rig.world, behind).unwrap();
        super::pushing::run_together(&mut rig, &mut others, 1.0, |_, _| {});
        assert!(rig.feet().length() > 0.1, "it has stayed firm");
    });
}

#[test]
fn held_still_it_is_not_lifted_by_a_walker_that_runs_under_its_load() {
    at_each_rate(|rate| {
        let mut rig = Rig::new(rate, [cuboid_of(floor())], Vector::ZERO, WalkerConfig::default().scaled(2.5));
        let beam = ColliderBuilder::capsule_z(1.0, 0.4).translation(Vector::Y * 2.05).mass(1.0);
        rig.world.insert_collider(beam, Some(rig.walker.body()));
        let mut others = [Walker::spawn(&mut rig.world, Vector::Z * 4.0, WalkerConfig::default()).unwrap()];
        rig.run(0.1);
        rig.walker.set_time_scale(0.0);
        others[0].walk(bearing(0.0));
        super::pushing::run_together(&mut rig, &mut others, 3.0, |_, _| {});
        assert_at(rig.feet(), Vector::ZERO, 0.05);
    });
}

#[test]
fn held_still_it_goes_on_weighing_on_ground_whose_forces_are_reset() {
    let mut world = world_at(60.0);
    let body = RigidBodyBuilder::dynamic().gravity_scale(0.0).linear_damping(10.0);
    let (raft, _) = world.insert(body, cuboid_of(block([-2.0, -0.5, -2.0], [2.0, 0.0, 2.0])).mass(5000.0));
    let mut rig = Rig::in_world(world, Vector::ZERO, WalkerConfig::default());
    rig.run(0.2);
    rig.walker.set_time_scale(0.0);
    rig.watch(0.5, |rig| {
        assert_near(rig.world.bodies[raft].user_force().y, -80.0 * GRAVITY, 1.0);
        rig.world.bodies[raft].reset_forces(false);
    });
}

#[test]
fn held_still_it_goes_no_further_than_its_belt() {
    at_each_rate(|rate| {
        let mut rig = Rig::new(rate, [], Vector::ZERO, WalkerConfig::default());
        let belt = cuboid_of(block([-1.0, -1.0, -1.0], [2.0, 0.0, 1.0]));
        rig.lay(belt, Surface::default().with_velocity(Vector::X * 2.0));
        rig.run(0.3);
        rig.walker.set_time_scale(0.0);
        rig.run(2.0);
        // Its foot may overhang by 0.2 m.
        assert_at(rig.feet(), Vector::X * 2.2, 2.0 * rig.dt + 0.01);
    });
}

#[test]
fn held_still_as_it_steps_onto_a_belt_it_is_carried() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate);
        let belt = cuboid_of(block([-9.0, 0.0, -9.0], [9.0, 0.01, -1.0]));
        let belt = rig.lay(belt, Surface::default().with_velocity(Vector::X * 2.0));
        rig.set_off(Vector::NEG_Z);
        rig.until(2.0, |rig| rig.walker.ground().is_some_and(|ground| ground.collider == belt));
        rig.walker.set_time_scale(0.0);
        rig.watch(0.5, |rig| assert_at(level(rig.velocity), Vector::X * 2.0, 0.01));
    });
}

#[test]
fn held_still_it_turns_with_a_belt_that_feeds_another() {
    at_each_rate(|rate| {
        let mut rig = Rig::new(rate, [], Vector::ZERO, WalkerConfig::default());
        for (low, velocity) in [(-1.0, Vector::X), (2.0, Vector::Z)] {
            let belt = cuboid_of(block([low, -1.0, -1.0], [low + 3.0, 0.0, 9.0]));
            rig.lay(belt, Surface::default().with_velocity(velocity * 2.0));
        }
        rig.run(0.3);
        rig.walker.set_time_scale(0.0);
        rig.run(2.0);
        assert_near(rig.feet().x, 2.0, 2.0 * rig.dt + 0.01);
        assert_at(rig.velocity, Vector::Z * 2.0, 0.01);
    });
}

#[test]
fn held_still_in_mid_air_it_is_not_shoved_by_a_crate() {
    at_each_rate(|rate| {
        let mut rig = Rig::new(rate, [], Vector::ZERO, WalkerConfig::default());
        rig.run(0.1);
        rig.walker.set_time_scale(0.0);
        let place = rig.feet();
        let prop = super::pushing::add_crate(&mut rig, place + v(-0.81, 1.0, 0.0), Vector::splat(0.5), 50.0);
        rig.world.bodies[prop].set_gravity_scale(0.0, true);
        rig.world.bodies[prop].lock_rotations(true, true);
        rig.world.bodies[prop].add_force(Vector::X * 500.0, true);
        rig.watch(2.0, |rig| assert_at(rig.feet(), place, 0.05));
    });
}

#[test]
fn moved_by_hand_while_held_still_it_keeps_its_new_place() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate);
        rig.run(0.1);
        rig.walker.set_time_scale(0.0);
        rig.run(0.1);
        rig.body_mut().set_translation(Vector::Z * 3.0, true);
        let prop = super::pushing::add_crate(&mut rig, v(-0.81, 0.5, 3.0), Vector::splat(0.5), 50.0);
        rig.world.bodies[prop].add_force(Vector::X * 500.0, true);
        rig.watch(1.0, |rig| assert_at(rig.feet(), Vector::Z * 3.0, 0.05));
    });
}

#[test]
fn released_while_held_still_it_can_be_pushed_again() {
    let mut rig = Rig::flat(60.0);
    let mut statue = [Walker::spawn(&mut rig.world, Vector::Z * -1.0, WalkerConfig::default()).unwrap()];
    statue[0].set_time_scale(0.0);
    super::pushing::run_together(&mut rig, &mut statue, 0.1, |_, _| {});
    statue[0].release(&mut rig.world);
    rig.walker.walk(bearing(0.0));
    rig.run(1.0);
    assert!(rig.world.bodies[statue[0].body()].translation().z < -2.0);
}

#[test]
fn pushed_in_slow_motion_it_ends_up_no_faster_than_what_pushed_it() {
    at_each_rate_for([0.1, 0.5], |rate, scale| {
        let mut rig = Rig::flat(rate);
        let mut others = [Walker::spawn(&mut rig.world, Vector::Z * 2.0, WalkerConfig::default()).unwrap()];
        rig.walker.set_time_scale(scale);
        others[0].walk(bearing(0.0));
        super::pushing::run_together(&mut rig, &mut others, 1.5, |_, _| {});
        rig.walker.set_time_scale(1.0);
        others[0].walk(Vector::ZERO);
        super::pushing::run_together(&mut rig, &mut others, 1.0, |rig, _| assert!(rig.velocity.length() < 5.0));
    });
}

#[test]
fn one_whose_time_stands_still_stays_on_a_raft_that_impulses_hold_up() {
    at_each_rate_for([0.0, 0.1], |rate, scale| {
        let mut rig = Rig::among(rate, Make::Cuboid, &[], Vector::Y * 0.2);
        let body = RigidBodyBuilder::dynamic().lock_rotations().linear_damping(2.0);
        let (raft, _) = rig.world.insert(body, ColliderBuilder::cuboid(2.0, 0.2, 2.0).mass(400.0));
        for tick in 0..rig.ticks_in(3.0) {
            rig.walker.set_time_scale(if tick > rig.ticks_in(1.0) { scale } else { 1.0 });
            let buoyancy = 480.0 * GRAVITY * (1.0 - 5.0 * rig.world.bodies[raft].translation().y);
            rig.world.bodies[raft].apply_impulse(Vector::Y * buoyancy / rate, true);
            rig.tick();
        }
        assert_near(rig.feet().y, rig.world.bodies[raft].translation().y + 0.2, 0.02);
    });
}
