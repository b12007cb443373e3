//! The figures for a blend tree, and the phase.

use super::*;

#[test]
fn it_gives_a_start_a_strafe_a_turn_and_a_stop_in_its_own_frame() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let mut it = Strider::among(rate, frame, Make::Cuboid, &[floor()], Vector::ZERO);
        assert_at(it.gait.motion().velocity, Vector::ZERO, 0.02);
        assert_near(it.gait.motion().turn_rate, 0.0, 0.01);
        it.course.stick = AHEAD;
        let (mut gained, dt) = (Vector::ZERO, it.course.hero.dt);
        it.watch(0.15, |it| gained += it.gait.motion().acceleration * dt);
        assert!(it.gait.motion().lean_ahead > 0.15 && it.gait.motion().lean_right.abs() < 0.01);
        it.watch(1.0, |it| gained += it.gait.motion().acceleration * dt);
        assert_at(it.gait.motion().velocity, AHEAD * 5.0, 0.05);
        assert_at(gained, AHEAD * 5.0, 0.15);
        assert_near(it.gait.motion().lean_ahead, 0.0, 0.01);

        // Round a circle to the left at 1 rad/s, its acceleration is v × ω towards the middle.
        it.watch(2.0, |it| it.course.stick = Rotation::from_rotation_y(dt) * it.course.stick);
        let motion = it.gait.motion();
        assert_near(motion.turn_rate, 1.0, 0.03);
        assert_near(motion.acceleration.x, -5.0, 0.3);
        assert!(motion.lean_right < -0.08);

        it.course.stick = Vector::ZERO;
        it.run(0.12);
        assert!(it.gait.motion().lean_ahead < -0.1);

        let hero = &mut it.course.hero;
        let facing = hero.facing();
        let right = facing.cross(hero.walker.config().up);
        hero.walker.strafe(right, facing);
        for _ in 0..hero.ticks_in(0.4) {
            hero.tick();
            it.gait.follow(&hero.walker, &View::from(&hero.world)).unwrap();
        }
        assert_at(it.gait.motion().velocity, Vector::X * 5.0, 0.3);
    });
}

#[test]
fn stairs_read_as_a_steady_slope_with_no_spike_at_a_step() {
    at_each_rate_for(pairs(&pairs(&FRAMES, &[0.25, 1.0]), &[1.0, -1.0]), |rate, ((frame, throttle), way)| {
        let start = if way > 0.0 { Vector::Z } else { v(0.0, 40.0 * 0.18, -12.5) };
        let mut it = Strider::among(rate, frame, Make::Cuboid, &flight(0.18, 0.3), start);
        it.course.stick = AHEAD * way * throttle;
        let speed = 5.0 * throttle;
        it.run(6.0 / speed);
        it.watch(3.0 / speed, |it| {
            let motion = it.gait.motion();
            assert_near(motion.slope_ahead, way * Real::atan(0.6), 0.06);
            assert_at(motion.velocity, v(0.0, way * 0.6, -1.0) * speed, 0.1 * speed);
            assert!(motion.acceleration.length() < 1.5 && motion.lean_ahead.abs() < 0.02, "{motion:?}");
        });
    });
}

#[test]
fn it_gives_the_slope_across_its_way() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let feet = v(0.0, 5.0 * Real::to_radians(35.0).tan(), -5.0);
        let mut it = Strider::among(rate, frame, Make::Cuboid, &[ramp(Vector::ZERO, 35.0, 30.0)], feet);
        it.course.stick = Vector::X * 0.5;
        it.run(1.5);
        assert_near(it.gait.motion().slope_right, -Real::to_radians(35.0), 0.02);
        assert_near(it.gait.motion().slope_ahead, 0.0, 0.03);
    });
}

#[test]
fn on_a_ladder_it_rises_in_its_own_frame_and_its_phase_goes_on() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let course = Course::among(rate, frame, &[floor(), tower(12.0)], Vector::ZERO);
        let mut it = Strider::on(course.with_sensor(ladder(0.0, 12.0), Surface::ladder()));
        it.course.stick = AHEAD;
        it.run(1.2);
        let mut last = it.gait.phase();
        it.watch(0.5, |it| {
            assert_at(it.gait.motion().velocity, Vector::Y * 3.0, 0.1);
            assert!(it.gait.motion().acceleration.length() < 0.5);
            assert!(it.gait.feet().iter().all(|foot| !foot.is_planted && foot.weight < 0.01));
            assert_ne!(std::mem::replace(&mut last, it.gait.phase()), last);
        });
    });
}

#[test]
fn it_knows_when_a_leap_will_land() {
    at_each_rate_for(pairs(&FRAMES, &[0.0, 4.0]), |rate, (frame, drop)| {
        let blocks = [floor(), block([-5.0, 0.0, -3.0], [5.0, drop + 0.01, 9.0])];
        let mut it = Strider::among(rate, frame, Make::Cuboid, &blocks, Vector::Y * (drop + 0.01));
        it.course.stick = AHEAD;
        it.run(0.5);
        assert_eq!(it.gait.motion().time_to_land, None);
        it.course.jump();
        let mut forecasts = Vec::new();
        it.watch(2.0, |it| forecasts.extend(it.gait.motion().time_to_land));
        assert!(forecasts.len() as Real / rate > 0.8);
        for (ticks_left, forecast) in forecasts.into_iter().rev().enumerate() {
            assert_near(forecast, (ticks_left as Real + 0.5) / rate, 0.05);
        }
    });
}

#[test]
fn its_phase_goes_with_distance_and_each_plant_is_one_footstep() {
    at_each_rate_for(pairs(&FRAMES, &[0.04, 0.3, 1.0, 2.0]), |rate, (frame, scale)| {
        let mut it = Strider::among(rate, frame, Make::Mesh, &[floor()], Vector::Z * 30.0);
        it.course.walker().set_speed_scale(scale);
        it.course.stick = AHEAD;
        it.run(2.0);
        it.footsteps.clear();
        let (mut last, mut advances, mut plants) = (it.gait.clone(), Vec::new(), 0);
        it.watch(4.0, |it| {
            advances.push((it.gait.phase() - last.phase()).rem_euclid(1.0));
            plants += (0..2).filter(|foot| it.gait.feet()[*foot].is_planted && !last.feet()[*foot].is_planted).count();
            for step in it.gait.footsteps() {
                assert!((it.gait.phase() - 0.5 * step.foot as Real + 0.02).rem_euclid(1.0) < 0.03 + 2.0 * advances[0]);
            }
            last = it.gait.clone();
        });
        advances.iter().for_each(|advance| assert_near(advance / advances[0], 1.0, 0.05));
        assert_eq!(it.footsteps.len(), plants);
        assert_near(plants as Real, 2.0 * advances.iter().sum::<Real>(), 1.1);
        // People take from one and a half to five steps a second, unless they creep.
        assert!((if scale < 0.1 { 3 } else { 6 }..=20).contains(&plants), "{plants} steps");
        assert!(it.footsteps.windows(2).all(|pair| pair[0].foot != pair[1].foot));
        for step in &it.footsteps {
            let mesh = it.course.hero.world.colliders[step.collider].shape().as_trimesh().unwrap();
            assert_eq!(mesh.triangle(step.triangle.unwrap()).vertices().map(|corner| corner.y), [0.0; 3]);
        }
    });
}

#[test]
fn it_steps_round_on_the_spot_and_then_stands_still() {
    at_each_rate(|rate| {
        let mut it = Strider::among(rate, Frame::Still, Make::Cuboid, &[floor()], Vector::ZERO);
        let hero = &mut it.course.hero;
        hero.walker.strafe(Vector::ZERO, Vector::X);
        let mut steps = [0; 2];
        for tick in 0..hero.ticks_in(3.0) {
            hero.tick();
            it.gait.follow(&hero.walker, &View::from(&hero.world)).unwrap();
            steps[usize::from(tick as Real > 1.5 * rate)] += it.gait.footsteps().len();
        }
        assert!((2..=4).contains(&steps[0]) && steps[1] == 0, "{steps:?}");
        for (foot, z) in it.gait.feet().into_iter().zip([-0.108, 0.108]) {
            assert!(foot.is_planted && degrees_between(foot.rotation * Vector::NEG_Z, Vector::X) < 25.0);
            assert_at(foot.position, Vector::Z * z, 0.08);
        }
    });
}

#[test]
fn a_game_can_give_it_the_phase_of_its_own_clip() {
    at_each_rate(|rate| {
        let mut it = Strider::among(rate, Frame::Still, Make::Cuboid, &[floor()], Vector::ZERO);
        it.course.stick = AHEAD * 0.3;
        let (mut clip, mut steps) = (0.0, 0);
        for tick in 0..(6.0 * rate) as usize {
            clip += 1.25 / rate;
            it.gait.set_phase(clip).unwrap();
            it.tick();
            for step in it.gait.footsteps().iter().filter(|_| tick as Real > 2.0 * rate) {
                assert!((clip - 0.5 * step.foot as Real + 0.01).fract() < 0.02 + 2.5 / rate, "at {clip}");
                steps += 1;
            }
        }
        assert_near(steps as Real, 4.0 * 2.5, 1.0);
    });
}

#[test]
fn in_slow_motion_it_takes_the_same_steps() {
    let steps = [1.0, 0.25].map(|scale| {
        let mut it = Strider::among(240.0 * scale, Frame::Still, Make::Cuboid, &[floor()], Vector::ZERO);
        it.course.walker().set_time_scale(scale);
        it.course.stick = AHEAD;
        it.run(2.0 / scale);
        assert_at(it.gait.motion().velocity, AHEAD * 5.0, 0.05);
        it.footsteps
    });
    assert_eq!(steps[0].len(), steps[1].len());
    steps[0].iter().zip(&steps[1]).for_each(|(usual, slow)| assert_at(slow.position, usual.position, 0.1));
}

#[test]
fn bad_values_and_a_removed_body_are_errors_that_leave_it_as_it_was() {
    assert_names(Gait::new(GaitConfig::default().with_leg_length(-1.0)), "gait.leg_length");
    let mut it = Strider::among(60.0, Frame::Still, Make::Cuboid, &[floor()], Vector::ZERO);
    let (feet, hero) = (it.gait.feet(), &mut it.course.hero);
    assert_names(it.gait.set_phase(Real::NAN), "phase");
    assert_names(it.gait.follow(&hero.walker, &View::from(&hero.world).with_dt(Real::NAN)), "dt");
    it.gait.follow(&hero.walker, &View::from(&hero.world).with_dt(0.0)).unwrap();
    let body = hero.walker.body();
    hero.world.remove_body(body);
    assert!(
        matches!(it.gait.follow(&hero.walker, &View::from(&hero.world)), Err(Error::BodyMissing(named)) if named == body)
    );
    assert_eq!(it.gait.feet(), feet);
}

#[test]
fn a_clip_that_pauses_or_slips_back_makes_no_extra_steps() {
    at_each_rate_for([0.0, 1.0], |rate, clip_rate| {
        let mut it = Strider::among(rate, Frame::Still, Make::Cuboid, &[floor()], Vector::ZERO);
        it.course.stick = AHEAD * 0.3;
        it.run(1.0);
        let mut clip = it.gait.phase();
        for tick in 0..(3.0 * rate) as usize {
            let before = it.gait.phase();
            clip += clip_rate * if tick % 20 == 19 { -0.01 } else { 1.0 / rate };
            it.gait.set_phase(clip).unwrap();
            it.tick();
            // Nobody takes four strides a second.
            assert!((it.gait.phase() - before).rem_euclid(1.0) * rate < 4.0, "from {before} to {}", it.gait.phase());
        }
    });
}

#[test]
fn a_respawn_is_neither_a_turn_nor_a_stop() {
    at_each_rate(|rate| {
        let mut it = Strider::among(rate, Frame::Still, Make::Cuboid, &[floor()], Vector::ZERO);
        it.course.stick = AHEAD;
        it.run(1.0);
        it.course.stick = Vector::ZERO;
        let rig = &mut *it.course.hero;
        rig.walker.teleport_facing(&mut rig.world, Vector::X * 9.0, Vector::Z).unwrap();
        it.watch(0.3, |it| {
            assert_near(it.gait.motion().turn_rate, 0.0, 0.01);
            assert_near(it.gait.motion().lean_ahead, 0.0, 0.01);
        });
    });
}
