//! Speed, turning and state on open ground.

use footwork::WalkerState::*;

use crate::rig::*;

#[test]
fn speed_follows_the_throttle() {
    let diagonal = Stick::new(1.0, 1.0).direction(Vector::NEG_Z, Vector::Y);
    let cases = [
        (bearing(0.0) * 0.01, 0.05),
        (bearing(0.0) * 0.5, 2.5),
        (bearing(0.0), 5.0),
        (diagonal, 5.0),
        (v(1.0, 0.0, 1.0), 5.0),
    ];
    at_each_rate_for(cases, |rate, (direction, speed)| {
        let mut rig = Rig::flat(rate);
        rig.walker.walk(direction);
        rig.run(1.0);
        rig.watch(2.0, |rig| assert_near(rig.velocity.length(), speed, 0.01 * speed));
        assert_near(rig.walker.ground_speed(), speed, 0.01 * speed);
    });
}

#[test]
fn the_angle_left_to_turn_decays_exponentially_without_overshoot() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate);
        rig.walker.walk(bearing(90.0));
        rig.watch(1.5, |rig| {
            let left = signed_angle(rig.facing(), bearing(90.0), Vector::Y).to_degrees();
            assert_near(left, 90.0 * (-10.0 * rig.time).exp(), 0.1);
            assert!(left > -1.0e-3);
        });
    });
}

#[test]
fn a_rate_cap_limits_the_turn() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate).tuned(|config| config.turn.max_rate = Some(1.0));
        rig.walker.walk(bearing(-90.0));
        rig.watch(1.0, |rig| assert_near(signed_angle(rig.facing(), bearing(0.0), Vector::Y), rig.time, 1.0e-3));
    });
}

#[test]
fn it_turns_the_short_way_and_always_reverses_to_its_left() {
    let reversals = [0.0, 37.0, 90.0, 180.0, -123.0].map(|from| (from, from + 180.0, 180.0));
    at_each_rate_for(reversals.into_iter().chain([(170.0, -170.0, 20.0)]), |rate, (from, to, expected)| {
        let mut rig = Rig::flat(rate);
        rig.set_off(bearing(from));
        rig.run(0.2);
        rig.walker.walk(bearing(to));
        let (mut facing, mut turned) = (rig.facing(), 0.0);
        rig.watch(1.5, |rig| {
            turned += signed_angle(std::mem::replace(&mut facing, rig.facing()), rig.facing(), Vector::Y)
        });
        assert_near(turned.to_degrees(), expected, 0.1);
    });
}

#[test]
fn it_travels_along_its_facing_at_full_speed_through_any_turn() {
    at_each_rate_for(pairs(&[90.0, 180.0], &[None, Some(40.0)]), |rate, (turn, acceleration)| {
        let mut rig = Rig::flat(rate).tuned(|config| *config = config.with_acceleration(acceleration));
        let check = |rig: &mut Rig| {
            assert_near(rig.velocity.length(), 5.0, 0.05);
            assert!(degrees_between(rig.velocity, rig.facing()) < 2.0);
        };
        rig.walker.walk(bearing(0.0));
        if acceleration.is_some() {
            rig.run(0.5)
        } else {
            rig.watch(0.5, check)
        }
        rig.walker.walk(bearing(turn));
        rig.watch(1.0, check);
    });
}

#[test]
fn released_it_stops_short_stops_turning_sleeps_and_wakes_on_input() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate);
        rig.walker.walk(bearing(0.0));
        rig.run(1.0);
        rig.walker.walk(bearing(90.0));
        rig.tick();
        rig.walker.walk(Vector::ZERO);
        let facing = rig.facing();
        rig.assert_stays(2.0, 0.35);
        assert!(degrees_between(rig.facing(), facing) < 0.01);
        assert!(rig.body().is_sleeping());
        rig.assert_grounded();
        rig.walker.walk(facing * 0.01);
        rig.watch(1.5, |rig| assert_at(rig.velocity, facing * 0.05, 1.0e-3));
    });
}

#[test]
fn off_a_ledge_it_falls_at_the_worlds_gravity() {
    at_each_rate_for([GRAVITY, 3.0], |rate, gravity| {
        let mut rig = Rig::among(rate, Make::Cuboid, &[block([-5.0, -1.0, -2.0], [5.0, 0.0, 5.0])], Vector::ZERO);
        rig.world.gravity.y = -gravity;
        rig.walker.walk(bearing(0.0));
        rig.until(2.0, |rig| !rig.walker.is_grounded());
        let left_at = rig.time - rig.dt;
        rig.watch(1.0, |rig| assert_near(rig.feet().y, -gravity * (rig.time - left_at).powi(2) / 2.0, 0.005));
        assert_near(rig.velocity.z, -5.0, 0.05);
    });
}

#[test]
fn strafing_travels_one_way_and_faces_another() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate);
        rig.walker.strafe(Vector::X * 0.6, bearing(150.0));
        rig.watch(1.5, |rig| assert!(degrees_between(rig.velocity, Vector::X) < 0.1));
        assert_near(rig.velocity.x, 3.0, 0.03);
        assert!(degrees_between(rig.facing(), bearing(150.0)) < 0.1);
    });
}

#[test]
fn a_tank_turns_by_x_and_drives_by_y() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate);
        rig.walker.tank(Stick::new(0.5, 0.0));
        rig.assert_stays(1.0, 1.0e-3);
        assert!(degrees_between(rig.facing(), Vector::X) < 0.1);
        rig.walker.tank(Stick::new(0.0, -1.0));
        rig.run(0.5);
        assert_at(rig.velocity, Vector::X * -5.0, 0.05);
    });
}

#[test]
fn the_state_changes_once_for_each_thing_it_does() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate);
        for (throttle, jump) in [(0.0, false), (0.3, false), (1.0, false), (1.0, true), (0.3, false), (0.0, false)] {
            rig.walker.walk(bearing(0.0) * throttle);
            rig.walker.set_jump(jump);
            rig.run(1.5);
        }
        let (mut states, mut impacts) = (vec![Idle], Vec::new());
        for event in &rig.events {
            match *event {
                WalkerEvent::StateChanged { from, to, .. } if Some(&from) == states.last() => states.push(to),
                WalkerEvent::Landed { impact_speed, .. } => impacts.push(impact_speed),
                other => assert_eq!(other, WalkerEvent::Jumped),
            }
        }
        assert_eq!(states, [Idle, Walking, Running, Jumping, Falling, Landing, Running, Walking, Idle]);
        assert_eq!((rig.count(WalkerEvent::Jumped), impacts.len()), (1, 1));
        assert_near(impacts[0], (2.0 * GRAVITY * 1.2).sqrt(), 0.05);
    });
}

#[test]
fn locked_on_it_circles_a_moving_target_at_a_steady_range_and_faces_it() {
    at_each_rate_for([(3.0, 1.0), (6.0, -1.0), (1.5, 0.6)], |rate, (range, x)| {
        let hills = terrain(false, 60, 1.0, |x, z| 0.6 * (0.5 * x).sin() * (0.4 * z).sin());
        let mut rig = Rig::new(rate, [hills], Vector::ZERO, WalkerConfig::default());
        let prey = rig.world.insert_body(RigidBodyBuilder::kinematic_velocity_based().translation(v(0.0, 1.0, -range)));
        rig.world.bodies[prey].set_linvel(v(1.0, 0.0, 0.5), true);
        let offset = |rig: &Rig| level(rig.world.bodies[prey].translation() - rig.feet());
        let (mut last, mut swept) = (offset(&rig), 0.0);
        rig.walker.lock_on(Target::Body(prey), Stick::new(x, 0.0));
        rig.watch(12.0, |rig| {
            assert_near(offset(rig).length(), range, 0.01 * range);
            assert!(rig.time < 1.0 || degrees_between(rig.facing(), offset(rig)) < 2.0);
            swept += signed_angle(std::mem::replace(&mut last, offset(rig)), offset(rig), Vector::Y);
        });
        assert!(swept * x.signum() > TAU, "it went round by only {swept}");

        rig.walker.lock_on(Target::Body(prey), Stick::new(0.0, 1.0));
        rig.run(3.0);
        assert_near(offset(&rig).length(), 0.6, 0.1);
    });
}
