//! Running into things, and being crushed by them.

use crate::rig::*;

/// Runs until the first hit.
fn first_hit(rig: &mut Rig, mut tick: impl FnMut(&mut Rig)) -> WalkerHit {
    for _ in 0..rig.ticks_in(3.0) {
        tick(rig);
        if let [hit, ..] = rig.walker.hits() {
            return *hit;
        }
    }
    panic!("it hit nothing, and is at {}", rig.feet());
}

#[test]
fn a_wall_is_reported_with_the_closing_speed_whether_or_not_events_or_hooks_are_on() {
    let approaches = [(0.0, 2.0), (0.0, 2.017), (0.0, 2.05), (60.0, 1.0), (60.0, 1.013)];
    at_each_rate_for(pairs(&pairs(&MAKES, &approaches), &[0, 1, 2]), |rate, ((make, (heading, start)), extra)| {
        let mut rig =
            Rig::among(rate, make, &[floor(), block([-50.0, 0.0, -1.0], [50.0, 3.0, 0.0])], Vector::Z * start);
        let own = &mut rig.world.colliders[rig.walker.collider()];
        own.set_active_events([ActiveEvents::empty(), ActiveEvents::COLLISION_EVENTS][extra % 2]);
        own.set_active_hooks([ActiveHooks::empty(), ActiveHooks::MODIFY_SOLVER_CONTACTS][extra / 2]);
        rig.set_off(bearing(heading));
        let hit = first_hit(&mut rig, Rig::tick);
        let closing = -5.0 * bearing(heading).z;
        assert_near(hit.speed, closing, 0.05 * closing);
        assert_at(hit.normal, Vector::Z, 0.01);
        // The solver lets the capsule sink in by up to a tick's travel.
        assert_near(hit.point.z, 0.0, if extra == 2 { closing * rig.dt } else { 0.001 });
        assert!(rig.world.colliders[hit.collider].compute_aabb().maxs.y > 2.9);
        rig.watch(0.3, |rig| assert!(rig.walker.hits().iter().all(|hit| hit.speed == 0.0)));
        assert!(!rig.walker.hits().is_empty());
        rig.walker.walk(Vector::Z);
        rig.run(0.5);
        assert_eq!(rig.walker.hits(), []);
    });
}

#[test]
fn a_ceiling_is_reported_with_the_speed_that_the_jump_had_left() {
    at_each_rate_for([0.2, 0.45, 0.8], |rate, room| {
        let roof = block([-5.0, 1.8 + room, -5.0], [5.0, 4.0, 5.0]);
        let mut rig = Rig::among(rate, Make::Mesh, &[floor(), roof], Vector::ZERO);
        rig.walker.set_jump(true);
        let hit = first_hit(&mut rig, Rig::tick);
        let speed = (2.0 * GRAVITY * (1.2 - room)).sqrt();
        assert_near(hit.speed, speed, 0.02 * speed);
        assert_at(hit.normal, -Vector::Y, 0.01);
    });
}

#[test]
fn a_crate_is_reported_however_heavy_or_low() {
    at_each_rate_for(pairs(&[10.0, 2000.0], &[0.25, 0.5]), |rate, (mass, half_height)| {
        let mut rig = Rig::flat(rate);
        let body = RigidBodyBuilder::dynamic().translation(v(0.0, half_height, -3.0));
        let (_, cargo) = rig.world.insert(body, ColliderBuilder::cuboid(0.5, half_height, 0.5).mass(mass));
        rig.walker.walk(bearing(0.0));
        let hit = first_hit(&mut rig, Rig::tick);
        assert_eq!(hit.collider, cargo);
        assert_near(hit.speed, 5.0, 0.25);
    });
}

#[test]
fn two_walkers_that_meet_each_report_the_other() {
    let starts = [3.0, 3.011, 3.024, 3.05];
    at_each_rate_for(pairs(&pairs(&starts, &[0.0, 0.6]), &[false, true]), |rate, ((start, throttle), is_batch)| {
        let mut rig = Rig::flat(rate);
        let mut other = Walker::spawn(&mut rig.world, Vector::NEG_Z * start, WalkerConfig::default()).unwrap();
        other.strafe(Vector::Z * throttle, Vector::ZERO);
        rig.walker.walk(bearing(0.0));
        let hit = first_hit(&mut rig, |rig| {
            if is_batch {
                assert!(update_all(&mut rig.world, [&mut other, &mut rig.walker]).is_empty());
                rig.world.step();
            } else {
                other.update(&mut rig.world).unwrap();
                rig.tick();
            }
        });
        let closing = 5.0 * (1.0 + throttle);
        for (hit, collider, normal) in
            [(hit, other.collider(), Vector::Z), (other.hits()[0], rig.walker.collider(), -Vector::Z)]
        {
            assert_eq!(hit.collider, collider);
            assert_at(hit.normal, normal, 0.01);
            assert_near(hit.speed, closing, 0.05 * closing);
        }
    });
}

#[test]
fn open_ground_stairs_ramps_and_landings_are_no_hits() {
    let course = [stairs(5, 0.3, 0.3), vec![floor(), ramp(v(0.0, 1.5, -4.0), 40.0, 30.0)]].concat();
    at_each_rate_for(MAKES, |rate, make| {
        let mut rig = Rig::among(rate, make, &course, Vector::Z * 8.0);
        rig.walker.walk(bearing(0.0));
        rig.walker.set_jump(true);
        rig.watch(4.0, |rig| assert!(rig.walker.hits().is_empty() && !rig.walker.is_crushed(), "at {}", rig.feet()));
    });
}

#[test]
fn it_is_crushed_by_a_press_a_lift_or_a_closing_wall_and_only_while_it_lacks_room() {
    let roof = block([-3.0, 2.3, -3.0], [3.0, 3.3, 3.0]);
    let wall = |x: Real| block([x, 0.0, -3.0], [x + x.signum(), 3.0, 3.0]);
    // Each leaves half a metre to spare.
    let traps = [
        (vec![floor()], roof, -Vector::Y),
        (vec![roof], block([-3.0, -1.0, -3.0], [3.0, 0.0, 3.0]), Vector::Y),
        (vec![floor(), wall(-0.4)], wall(0.7), -Vector::X),
    ];
    at_each_rate_for(pairs(&pairs(&[0, 1, 2], &[0.3, 3.0]), &[false, true]), |rate, ((trap, speed), has_hooks)| {
        let (scenery, moving, closing) = &traps[trap];
        let mut rig = Rig::among(rate, Make::Cuboid, scenery, Vector::ZERO);
        if has_hooks {
            rig.world.colliders[rig.walker.collider()].set_active_hooks(ActiveHooks::MODIFY_SOLVER_CONTACTS);
        }
        let (press, _) = rig.world.insert(RigidBodyBuilder::kinematic_position_based(), cuboid_of(*moving));
        rig.run(2.5);
        for (closed, is_crushed) in [(0.49, false), (0.6, true), (0.45, false)] {
            let mut settling = rig.ticks_in(0.1);
            while settling > 0 {
                let press = &mut rig.world.bodies[press];
                let next = press.translation().move_towards(*closing * closed, speed * rig.dt);
                settling -= usize::from(next == press.translation());
                press.set_next_kinematic_translation(next);
                rig.tick();
                assert!(closed != 0.49 || !rig.walker.is_crushed());
            }
            assert_eq!(rig.walker.is_crushed(), is_crushed, "closed by {closed}");
            for _ in 0..rig.ticks_in(2.5) {
                rig.tick();
                assert_eq!(rig.walker.is_crushed(), is_crushed, "closed by {closed}");
            }
        }
    });
}

#[test]
fn sliding_into_a_corner_it_hits_at_the_speed_of_the_slide() {
    at_each_rate(|rate| {
        let corner = (v(5.0, 3.0, 0.5), Pose::new(v(-4.0, 0.0, 0.0), Vector::Y * PI / 4.0));
        let mut rig = Rig::among(
            rate,
            Make::Cuboid,
            &[floor(), block([-9.0, 0.0, -1.0], [9.0, 3.0, 0.0]), corner],
            Vector::Z * 0.35,
        );
        rig.set_off(bearing(30.0));
        rig.until(3.0, |rig| rig.walker.hits().len() == 2);
        let speed = 2.5 * (PI / 4.0).cos();
        assert_near(rig.walker.hits().iter().map(|hit| hit.speed).sum(), speed, 0.05 * speed);
    });
}

#[test]
fn pushed_along_by_a_low_wall_that_only_creeps_it_does_not_sleep() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate);
        let wall = RigidBodyBuilder::kinematic_velocity_based().linvel(Vector::X * 0.025);
        rig.world.insert(wall, cuboid_of(block([-1.0, 0.0, -2.0], [-0.31, 0.45, 2.0])));
        rig.run(1.0);
        rig.watch(6.0, |rig| assert_near(rig.velocity.x, 0.025, 0.01));
    });
}
