//! Launches, root motion, speed scales and steering in the air.

use footwork::WalkerState::*;

use super::platforms::{KINDS, command, on_platform};
use crate::rig::*;

fn settled(rate: Real) -> Rig {
    let mut rig = Rig::flat(rate);
    rig.run(0.2);
    rig
}

fn land(rig: &mut Rig) {
    rig.until(4.0, |rig| {
        assert_ne!(rig.walker.state(), Stunned);
        rig.walker.is_grounded()
    });
}

#[test]
fn a_launch_carries_it_as_far_as_a_thrown_stone() {
    at_each_rate_for(pairs(&[0.0, 0.2, 3.0], &[Vector::ZERO, Vector::X]), |rate, (wait, stick)| {
        let mut rig = Rig::flat(rate);
        rig.run(wait);
        rig.walker.launch(v(10.0, 10.0, 0.0));
        rig.walker.strafe(stick, Vector::ZERO);
        land(&mut rig);
        assert_at(rig.feet(), Vector::X * 200.0 / GRAVITY, 10.0 * rig.dt + 0.01);
        rig.walker.walk(Vector::ZERO);
        rig.run(0.5);
        rig.assert_stays(0.5, 0.001);
    });
}

#[test]
fn steering_bends_a_launch_but_adds_no_speed() {
    at_each_rate(|rate| {
        let mut rig = settled(rate);
        rig.walker.launch(v(10.0, 10.0, 0.0));
        rig.walker.walk(Vector::NEG_Z);
        rig.watch(1.9, |rig| assert_near(level(rig.velocity).length(), 9.5, 0.51));
        // It gains its walking speed sideways.
        assert_near(rig.velocity.z, -5.0, 0.05);
    });
}

#[test]
fn a_wall_stops_a_launch_for_good() {
    at_each_rate(|rate| {
        let mut rig = Rig::among(rate, Make::Mesh, &[floor(), block([1.0, 0.0, -5.0], [1.2, 3.0, 5.0])], Vector::ZERO);
        rig.walker.launch(v(10.0, 10.0, 0.0));
        land(&mut rig);
        assert_at(rig.feet(), Vector::X * 0.7, 0.03);
    });
}

#[test]
fn letting_go_of_jump_cuts_short_neither_a_launch_nor_an_impulse() {
    at_each_rate_for([true, false], |rate, by_launch| {
        let mut rig = settled(rate);
        rig.walker.set_jump(true);
        rig.tick();
        rig.walker.set_jump(false);
        let start = rig.feet().y;
        if by_launch {
            rig.walker.launch(Vector::Y * 10.0);
        } else {
            let rise = (2.0 * GRAVITY * 1.2).sqrt() - GRAVITY * rig.dt;
            rig.body_mut().apply_impulse(Vector::Y * (10.0 - rise) * 80.0, true);
        }
        assert_near(rig.peak(1.5) - start, 50.0 / GRAVITY, 0.02);
    });
}

/// Moves by `displacement` over about 0.15 s.
fn play_root_motion(rig: &mut Rig, displacement: Vector, mut each: impl FnMut(&mut Rig)) {
    let ticks = rig.ticks_in(0.15);
    for _ in 0..ticks {
        rig.walker.move_by(displacement / ticks as Real);
        rig.tick();
        each(rig);
    }
}

#[test]
fn root_motion_is_exact_whatever_the_limits_and_leaves_no_speed() {
    at_each_rate_for(pairs(&[Some(1.0), Some(40.0), None], &[false, true]), |rate, (acceleration, turns)| {
        let mut rig = Rig::flat(rate).tuned(|config| *config = config.with_acceleration(acceleration));
        rig.run(if turns { 0.1 } else { 3.0 });
        if turns {
            rig.walker.strafe(Vector::ZERO, Vector::X);
        }
        play_root_motion(&mut rig, bearing(40.0) * 1.5, |rig| rig.assert_grounded());
        rig.run(1.0);
        assert_at(rig.feet(), bearing(40.0) * 1.5, 0.001);
        assert!(degrees_between(rig.facing(), if turns { Vector::X } else { Vector::NEG_Z }) < 0.1);
    });
}

#[test]
fn root_motion_follows_ramps_stairs_and_platforms_and_stops_at_walls() {
    let slope = Real::to_radians(40.0).tan();
    let courses = [
        (vec![ramp(Vector::ZERO, 40.0, 9.0)], v(0.0, slope, -1.0)),
        (stairs(3, 0.18, 0.28), v(0.0, 0.54, -1.0)),
        (vec![block([-5.0, 0.0, -0.5], [5.0, 3.0, -0.52])], v(0.0, 0.0, -0.2)),
    ];
    at_each_rate_for(pairs(&[0, 1, 2], &MAKES), |rate, (course, make)| {
        let (blocks, end) = &courses[course];
        let mut rig = Rig::among(rate, make, &[blocks.clone(), vec![floor()]].concat(), Vector::Z * 0.5);
        play_root_motion(&mut rig, Vector::NEG_Z * 1.5, |rig| rig.assert_grounded());
        rig.run(0.5);
        assert_at(rig.feet(), *end, 0.01);
    });
    at_each_rate(|rate| {
        let (mut rig, platform) = on_platform(rate, KINDS[0], Vector::ZERO);
        command(&mut rig.world, platform, Vector::X * 5.0, 0.0);
        play_root_motion(&mut rig, Vector::Z * 1.5, |_| ());
        assert_at(rig.feet() - rig.world.bodies[platform].translation(), Vector::Z * 1.5, 0.001);
    });
}

#[test]
fn root_motion_with_an_upward_part_leaves_the_ground_and_then_falls_from_rest() {
    at_each_rate(|rate| {
        let mut rig = settled(rate);
        play_root_motion(&mut rig, v(0.5, 1.0, 0.0), |rig| assert!(!rig.walker.is_grounded()));
        play_root_motion(&mut rig, Vector::X, |_| ());
        assert_at(rig.feet(), v(1.5, 1.0, 0.0), 0.001);
        assert_near(rig.until(1.0, |rig| rig.walker.is_grounded()), (2.0 / GRAVITY).sqrt(), rig.dt);
        assert_at(rig.feet(), Vector::X * 1.5, 0.001);
    });
}

#[test]
fn level_root_motion_over_a_ledge_falls() {
    at_each_rate(|rate| {
        let mut rig = Rig::among(rate, Make::Cuboid, &[block([-1.0, -1.0, -1.0], [0.0, 0.0, 1.0])], Vector::ZERO);
        (0..4).for_each(|_| play_root_motion(&mut rig, Vector::X * 1.5, |_| ()));
        assert!(rig.feet().y < -GRAVITY * 0.5 * 0.5 / 2.0);
    });
}

#[test]
fn a_speed_scale_changes_the_speed_while_gaits_go_by_the_unscaled_one() {
    at_each_rate(|rate| {
        let mut rig = settled(rate);
        rig.walker.walk(bearing(0.0));
        rig.run(0.5);
        rig.walker.set_speed_scale(1.6);
        rig.watch(0.3, |rig| assert_eq!(rig.walker.state(), Running));
        rig.walker.walk(bearing(120.0));
        rig.watch(0.5, |rig| {
            assert_near(rig.velocity.length(), 8.0, 0.01);
            assert!(degrees_between(rig.velocity, rig.facing()) < 2.0);
        });
        rig.walker.set_speed_scale(0.3);
        rig.run(0.5);
        assert_near(rig.velocity.length(), 1.5, 0.01);
        assert_eq!((rig.walker.state(), rig.walker.speed_scale()), (Walking, 0.3));
    });
}

#[test]
fn in_the_air_the_acceleration_limit_covers_turning() {
    at_each_rate_for([0.0, 4.0], |rate, limit| {
        let mut rig = settled(rate).tuned(|config| config.stride.air_acceleration = Some(limit));
        rig.walker.walk(bearing(0.0));
        rig.run(0.5);
        rig.walker.set_jump(true);
        rig.walker.walk(bearing(180.0));
        let mut last = rig.velocity;
        rig.watch(0.9, |rig| {
            assert!(level(rig.velocity - last).length() <= limit * rig.dt + 1.0e-3);
            last = rig.velocity;
        });
        assert!(degrees_between(rig.facing(), bearing(180.0)) < 1.0);
    });
}

#[test]
fn no_mix_of_steering_and_hopping_gains_speed() {
    at_each_rate_for(pairs(&[0, 1, 2, 3], &[Some(40.0), Some(4.0)]), |rate, (seed, acceleration)| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut rig = settled(rate).tuned(|config| *config = config.with_acceleration(acceleration));
        for _ in 0..80 {
            let direction = bearing(rng.f32() * 360.0);
            match rng.usize(..3) {
                0 => rig.walker.walk(direction),
                1 => rig.walker.strafe(direction, bearing(rng.f32() * 360.0)),
                _ => rig.walker.tank(Stick::new(direction.x, direction.z)),
            }
            rig.walker.set_jump(rng.u8(..4) == 0);
            rig.watch(between(&mut rng, 0.03, 0.4), |rig| assert!(level(rig.velocity).length() < 5.05));
        }
    });
}

#[test]
fn held_in_the_air_by_a_force_it_is_not_grounded_and_cannot_jump() {
    at_each_rate(|rate| {
        let mut rig = Rig::among(rate, Make::Cuboid, &[floor()], Vector::Y * 5.0);
        rig.body_mut().add_force(Vector::Y * 80.0 * GRAVITY, true);
        rig.watch(1.5, |rig| assert!(!rig.walker.is_grounded() && !rig.walker.can_jump()));
        rig.walker.set_jump(true);
        // Rapier's substeps give a force an eighth of a tick's head start.
        rig.assert_stays(0.5, 0.5 * GRAVITY * rig.dt / 8.0 + 0.001);
        assert_eq!(rig.count(WalkerEvent::Jumped), 0);
    });
}

#[test]
fn taken_up_again_on_a_moving_platform_it_neither_lurches_nor_is_launched() {
    let velocities = [Vector::X * 5.0, Vector::Y * 2.0, Vector::Y * -2.0];
    at_each_rate_for(pairs(&pairs(&KINDS, &velocities), &[false, true]), |rate, ((kind, velocity), attaches)| {
        let (mut rig, platform) = on_platform(rate, kind, Vector::X);
        for tick in 0..rig.ticks_in(1.5) {
            command(&mut rig.world, platform, velocity, 0.0);
            if tick == rig.ticks_in(0.5) {
                rig.walker.release(&mut rig.world);
                if attaches {
                    rig.walker = Walker::attach(&mut rig.world, rig.walker.body(), WalkerConfig::default()).unwrap();
                }
            }
            rig.tick();
            rig.assert_grounded();
            assert_at(rig.feet() - rig.world.bodies[platform].translation(), Vector::X, 0.005);
        }
    });
}

#[test]
fn started_over_a_train_at_its_velocity_it_lands_right_below() {
    at_each_rate_for(0..3, |rate, way| {
        let velocity = Vector::X * 30.0;
        let (mut rig, train) = on_platform(rate, KINDS[0], Vector::Z * 50.0);
        command(&mut rig.world, train, velocity, 0.0);
        let above = Vector::Y * 0.5;
        match way {
            0 => rig.walker = Walker::spawn_moving(&mut rig.world, above, velocity, WalkerConfig::default()).unwrap(),
            1 => rig.walker.teleport_moving(&mut rig.world, above, Vector::X, velocity).unwrap(),
            _ => {
                rig.walker.teleport(&mut rig.world, above).unwrap();
                rig.walker.launch(velocity);
            }
        }
        rig.watch(1.0, |rig| assert_at(level(rig.feet()), rig.world.bodies[train].translation(), 0.005));
        assert_eq!(rig.walker.state(), Idle);
    });
}

#[test]
fn bad_direct_control_is_named_and_ignored() {
    type Spoil = fn(&mut Walker);
    let faults: [(&str, Spoil, bool); 4] = [
        ("launch", |walker| walker.launch(Vector::NAN), false),
        ("move_by", |walker| walker.move_by(Vector::INFINITY), false),
        ("set_speed_scale", |walker| walker.set_speed_scale(-1.0), true),
        ("set_speed_scale", |walker| walker.set_speed_scale(Real::NAN), true),
    ];
    for (setter, spoil, lasts) in faults {
        let mut rig = settled(60.0);
        rig.run(2.0);
        spoil(&mut rig.walker);
        assert_names(rig.walker.update(&mut rig.world), setter);
        rig.world.step();
        assert_eq!(rig.walker.update(&mut rig.world).is_err(), lasts);
        rig.walker.set_speed_scale(1.0);
        rig.assert_stays(0.5, 1.0e-4);
    }
    let mut rig = settled(60.0);
    assert_names(rig.walker.teleport_moving(&mut rig.world, Vector::Y, Vector::X, Vector::NAN), "velocity");
    assert_names(Walker::spawn_moving(&mut rig.world, Vector::Y, Vector::NAN, WalkerConfig::default()), "velocity");
    assert_eq!((rig.world.bodies.len(), rig.feet().y < 0.01), (1, true));
    rig.walker.move_by(Vector::X * 1.0e6);
    assert!(matches!(rig.walker.update(&mut rig.world), Err(Error::SpeedCap { .. })));
}

#[test]
fn a_jump_straight_after_a_launch_lands_is_an_ordinary_jump() {
    at_each_rate(|rate| {
        let mut rig = settled(rate);
        rig.walker.launch(v(10.0, 5.0, 0.0));
        rig.run(0.95);
        rig.walker.set_jump(true);
        rig.run(0.9);
        assert_eq!(rig.count(WalkerEvent::Jumped), 1);
        assert_at(level(rig.velocity), Vector::ZERO, 0.001);
    });
}

#[test]
fn root_motion_yields_to_a_knock_back_and_to_a_fall_and_leaves_no_speed_against_the_stick() {
    at_each_rate(|rate| {
        let mut rig = settled(rate);
        rig.walker.knock_back(Vector::X * 8.0, 0.5);
        (0..2).for_each(|_| play_root_motion(&mut rig, Vector::Z, |_| ()));
        assert_at(rig.feet(), Vector::X * 0.8, 0.04 + 4.0 * rig.dt);

        let mut rig = Rig::among(rate, Make::Cuboid, &[floor()], Vector::Y * 50.0);
        rig.run(1.0);
        play_root_motion(&mut rig, v(1.0, -0.01, 0.0), |rig| assert!(rig.velocity.y < -GRAVITY));

        let mut rig = settled(rate);
        rig.walker.walk(Vector::NEG_Z);
        play_root_motion(&mut rig, Vector::Z * 1.5, |_| ());
        rig.watch(0.2, |rig| assert!(rig.velocity.z < 0.0));
    });
}

#[test]
fn released_while_it_walks_against_its_platform_it_keeps_its_velocity() {
    let (mut rig, platform) = on_platform(60.0, KINDS[0], Vector::ZERO);
    command(&mut rig.world, platform, Vector::Z * 5.0, 0.0);
    rig.walker.walk(Vector::NEG_Z * 0.6);
    rig.run(0.5);
    rig.walker.release(&mut rig.world);
    rig.watch(0.2, |rig| assert_at(rig.velocity, Vector::Z * 2.0, 0.01));
}
