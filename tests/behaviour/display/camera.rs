//! The following camera, and the settings of an eye.

use super::*;

struct Filmed {
    course: Course,
    camera: FollowCamera,
    /// In the scenery's own frame.
    pose: Pose,
}

impl Filmed {
    fn among(rate: Real, frame: Frame, make: Make, blocks: &[Block], feet: Vector) -> Self {
        let course = Course::new(rate, frame, colliders_of(make, &[&[floor()], blocks].concat()), feet);
        let mut it = Self { course, camera: FollowCamera::default(), pose: Pose::IDENTITY };
        it.run(0.1);
        it
    }

    fn tuned(mut self, change: impl FnOnce(&mut FollowCameraConfig)) -> Self {
        let mut config = *self.camera.config();
        change(&mut config);
        self.camera.set_config(config).unwrap();
        self
    }

    /// The camera is never within 0.1 m of a solid.
    fn watch(&mut self, seconds: Real, mut each: impl FnMut(&mut Self)) {
        for _ in 0..self.course.hero.ticks_in(seconds) {
            self.course.tick();
            let hero = &self.course.hero;
            let pose = self.camera.follow(&hero.walker, &View::from(&hero.world)).unwrap();
            self.pose = self.course.pose().inv_mul(&pose);
            for (_, solid) in hero.world.colliders.iter().filter(|(handle, _)| *handle != hero.walker.collider()) {
                let gap = solid.shape().distance_to_point(solid.position(), pose.translation, true);
                assert!(gap >= 0.1, "{} is {gap} m from a solid", self.pose.translation);
            }
            each(self);
        }
    }

    fn run(&mut self, seconds: Real) {
        self.watch(seconds, |_| ());
    }

    fn forward(&self) -> Vector {
        self.pose.rotation * Vector::NEG_Z
    }
}

/// Where the default camera rests, from the feet of a walker that faces −Z.
fn behind() -> Vector {
    v(0.0, 0.85 * 1.8 + 5.0 * Real::sin(0.3), 5.0 * Real::cos(0.3))
}

#[test]
fn it_starts_behind_the_walker_orbits_by_the_angles_given_and_keeps_its_place_on_a_ship() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let mut it = Filmed::among(rate, frame, Make::Cuboid, &[], Vector::ZERO);
        it.watch(3.0, |it| assert_at(it.pose.translation, behind(), 0.03));
        it.camera.orbit(FRAC_PI_2, 0.3);
        it.run(0.1);
        assert_at(it.forward(), Vector::NEG_X, 0.01);
        assert_at(it.pose.translation, v(5.0, 1.53, 0.0), 0.05);
        assert_at(it.pose.rotation * Vector::Y, Vector::Y, 0.01);
    });
}

#[test]
fn it_comes_in_at_once_for_a_wall_and_eases_out() {
    at_each_rate_for(pairs(&FRAMES, &[Make::Cuboid, Make::Mesh]), |rate, (frame, make)| {
        let mut it = Filmed::among(rate, frame, make, &[block([1.5, 0.0, -9.0], [1.6, 9.0, 9.0])], Vector::ZERO);
        it.camera.orbit(FRAC_PI_2, 0.0);
        it.watch(0.5, |it| assert_near(it.pose.translation.x, 1.3, 0.04));
        it.camera.orbit(-FRAC_PI_2, 0.0);
        let mut last = it.camera.distance();
        it.watch(2.5, |it| {
            let gain = it.camera.distance() - std::mem::replace(&mut last, it.camera.distance());
            assert!((-1.0e-4..4.0 / 0.35 / rate).contains(&gain), "it went out by {gain}");
        });
        assert_near(last, 5.0, 0.02);
    });
}

#[test]
fn backed_into_a_corner_or_up_a_stairwell_it_stays_inside_at_every_angle() {
    let mut well = vec![block([-1.0, 0.0, -14.0], [-0.8, 20.0, 1.0]), block([0.8, 0.0, -14.0], [1.0, 20.0, 1.0])];
    well.push(block([-1.0, 0.0, 0.8], [1.0, 20.0, 1.0]));
    well.extend(stairs(30, 0.18, 0.3));
    well.extend(
        (0..30)
            .map(|i| i as Real)
            .map(|i| block([-1.0, 2.6 + 0.18 * i, -0.3 * (i + 1.0)], [1.0, 2.9 + 0.18 * i, -0.3 * i])),
    );
    at_each_rate_for(
        pairs(&pairs(&FRAMES, &[Make::Cuboid, Make::Mesh]), &[0.0, 0.6]),
        |rate, ((frame, make), shoulder)| {
            let mut it = Filmed::among(rate, frame, make, &well, v(0.48, 0.0, 0.48)).tuned(|it| it.shoulder = shoulder);
            let mut seconds = 0.0;
            it.watch(7.0, |it| {
                seconds += 1.0 / rate;
                it.course.stick = if seconds > 3.0 { AHEAD * 0.35 } else { Vector::ZERO };
                it.camera.orbit(3.0 / rate, 3.0 * Real::sin(2.3 * seconds) / rate);
                let place = it.pose.translation;
                assert!(place.x.abs() < 0.8 && place.z < 0.8 && place.y > -0.6 * place.z, "at {place}");
            });
        },
    );
}

#[test]
fn it_does_not_come_in_for_pillars_or_a_beam_that_pass_between() {
    let mut things: Vec<_> =
        (0..12).map(|i| 1.7 * i as Real).map(|x| block([x + 1.0, 0.0, 2.0], [x + 1.35, 6.0, 2.35])).collect();
    things.push(block([22.0, 2.1, 2.0], [40.0, 2.4, 2.3]));
    at_each_rate_for(pairs(&FRAMES, &[Make::Cuboid, Make::Mesh]), |rate, (frame, make)| {
        let mut it = Filmed::among(rate, frame, make, &things, Vector::ZERO);
        it.course.stick = Vector::X;
        it.watch(6.0, |it| assert_near(it.camera.distance(), 5.0, 0.01));
    });
}

#[test]
fn it_keeps_out_of_pillars_that_are_in_its_own_way() {
    let pillars: Vec<_> =
        (0..9).map(|i| 3.0 * i as Real).map(|x| block([x + 1.0, 0.0, 4.6], [x + 1.3, 6.0, 4.9])).collect();
    at_each_rate_for(MAKES, |rate, make| {
        let mut it = Filmed::among(rate, Frame::Still, make, &pillars, Vector::ZERO);
        it.course.stick = Vector::X;
        it.watch(5.0, |it| assert!(it.camera.distance() > 4.3));
    });
}

#[test]
fn under_a_low_roof_it_flattens_and_keeps_its_distance() {
    at_each_rate(|rate| {
        let mut it = Filmed::among(
            rate,
            Frame::Still,
            Make::Cuboid,
            &[block([-20.0, 2.3, -20.0], [20.0, 3.0, 20.0])],
            Vector::ZERO,
        );
        it.run(3.0);
        assert_near(it.camera.distance(), 5.0, 0.05);
    });
}

#[test]
fn it_takes_the_same_path_at_any_frame_rate() {
    let paths = [1, 2, 8].map(|ticks_a_frame| {
        let blocks = [&[floor(), block([-9.0, 0.0, 3.0], [1.0, 9.0, 4.0])], &stairs(20, 0.18, 0.3)[..]].concat();
        let mut course = Course::among(240.0, Frame::Still, &blocks, Vector::Z * 2.0);
        let (mut camera, mut path) = (FollowCamera::default(), Vec::new());
        course.tick();
        camera.follow(&course.hero.walker, &View::from(&course.hero.world)).unwrap();
        for tick in 1..=720 {
            course.stick = if tick < 480 { AHEAD } else { Vector::X };
            course.tick();
            if tick % ticks_a_frame == 0 {
                let dt = ticks_a_frame as Real / 240.0;
                camera.orbit(0.3 * dt, 0.0);
                let pose = camera.follow(&course.hero.walker, &View::from(&course.hero.world).with_dt(dt)).unwrap();
                path.extend((tick % 8 == 0).then_some(pose.translation));
            }
        }
        path
    });
    for path in &paths[1..] {
        path.iter().zip(&paths[0]).for_each(|(place, smoothest)| assert_at(*place, *smoothest, 0.05));
    }
}

#[test]
fn it_keeps_its_heading_all_the_way_round_a_planet() {
    at_each_rate(|rate| {
        let mut rig = Rig::new(rate, [ColliderBuilder::ball(12.0)], Vector::Y * 12.0, WalkerConfig::default());
        let mut camera = FollowCamera::default();
        for _ in 0..rig.ticks_in(16.0) {
            let up = rig.feet().normalize();
            rig.walker.set_up(up);
            rig.walker.set_gravity(Some(up * -GRAVITY));
            rig.walker.walk(Stick::new(0.0, 1.0).direction(camera.forward(), up));
            rig.tick();
            let pose = camera.follow(&rig.walker, &View::from(&rig.world)).unwrap();
            assert_at(pose.rotation * Vector::X, Vector::X, 0.01);
            assert!((pose.rotation * Vector::Y).dot(up) > 0.9 && pose.translation.length() > 13.0);
        }
        assert!(rig.feet().y > 9.0 && rig.feet().z < 0.0, "at {}", rig.feet());
    });
}

#[test]
fn it_looks_over_a_shoulder_recentres_and_frames_a_target() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let mut it = Filmed::among(rate, frame, Make::Cuboid, &[], Vector::ZERO).tuned(|it| it.shoulder = 0.6);
        it.camera.orbit(2.0, -0.5);
        it.camera.recentre();
        it.run(3.0);
        assert_at(it.pose.translation, behind() + Vector::X * 0.6, 0.05);

        let foe = v(-8.0, 3.0, 0.0);
        it.camera.frame(Some(Target::OnBody(it.course.deck, foe)));
        it.run(2.0);
        for point in [foe, Vector::Y] {
            assert!(degrees_between(it.forward(), point - it.pose.translation) < 22.0);
        }
        assert_at(level(it.forward()).normalize(), Vector::NEG_X, 0.01);

        it.camera.frame(None);
        it = it.tuned(|it| it.recentre_delay = Some(1.0));
        it.course.stick = Vector::Z;
        it.run(0.9);
        assert!(it.forward().x < -0.9);
        it.run(2.0);
        assert!(it.forward().z > 0.9);
    });
}

#[test]
fn a_teleport_or_a_shift_of_the_origin_does_not_smear() {
    at_each_rate_for([1.0, 40.0], |rate, distance| {
        let mut it = Filmed::among(rate, Frame::Still, Make::Cuboid, &[], Vector::ZERO);
        let rig = &mut *it.course.hero;
        rig.walker.teleport(&mut rig.world, Vector::X * distance).unwrap();
        it.watch(0.2, |it| assert_at(it.pose.translation, Vector::X * distance + behind(), 0.01));

        it.course.stick = AHEAD;
        it.run(1.0);
        let (offset, before) = (Vector::X * 300.0, it.pose.translation - it.course.feet());
        shift_world(&mut it.course.hero.world, offset);
        it.course.walker().shift_origin(offset);
        it.camera.shift_origin(offset);
        it.watch(0.2, |it| assert_at(it.pose.translation - it.course.feet(), before, 0.01));
    });
}

#[test]
fn bad_values_and_removed_bodies_are_errors_and_never_a_bad_pose() {
    let mut config = FollowCameraConfig::default();
    config.pitch = -20.0;
    assert_names(FollowCamera::new(config), "camera.pitch");
    let mut it = Filmed::among(60.0, Frame::Still, Make::Cuboid, &[], Vector::ZERO);
    let (camera, rig) = (&mut it.camera, &mut *it.course.hero);
    let foe = rig.world.insert_body(RigidBodyBuilder::fixed());
    rig.world.remove_body(foe);
    let view = View::from(&rig.world);
    camera.orbit(Real::NAN, 0.0);
    assert_names(camera.follow(&rig.walker, &view), "orbit");
    assert_names(camera.follow(&rig.walker, &view.with_dt(-1.0)), "dt");
    camera.frame(Some(Target::Body(foe)));
    assert!(matches!(camera.follow(&rig.walker, &view), Err(Error::TargetMissing(named)) if named == foe));
    assert_at(camera.follow(&rig.walker, &view.with_dt(0.0)).unwrap().translation, behind(), 0.01);
    let body = rig.walker.body();
    rig.world.remove_body(body);
    assert!(
        matches!(camera.follow(&rig.walker, &View::from(&rig.world)), Err(Error::BodyMissing(named)) if named == body)
    );
}

#[test]
fn an_eye_has_the_height_and_the_smoothing_that_it_is_given() {
    let mut config = EyeConfig::default();
    (config.height_share, config.step_smoothing, config.crouch_time) = (0.5, 0.0, 0.0);
    let mut eye = Eye::new(config).unwrap();
    let mut course = Course::among(60.0, Frame::Still, &flight(0.18, 0.3), Vector::Z);
    course.stick = AHEAD * 0.4;
    course.watch(2.0, |course| {
        let place = eye.follow(&course.hero.walker, &course.hero.world.bodies, 1.0 / 60.0).unwrap();
        assert_at(place, course.feet() + Vector::Y * 0.9, 1.0e-4);
    });
    config.height_share = Real::NAN;
    assert_names(eye.set_config(config), "eye.height_share");
}

#[test]
fn under_a_roof_it_still_looks_down_when_it_is_told_to() {
    at_each_rate(|rate| {
        let roof = block([-20.0, 3.0, -20.0], [20.0, 4.0, 20.0]);
        let mut it = Filmed::among(rate, Frame::Still, Make::Cuboid, &[roof], Vector::ZERO);
        it.camera.orbit(0.0, -0.8);
        it.run(3.0);
        assert!(it.forward().y < Real::sin(-0.8), "along {}", it.forward());
    });
}

#[test]
fn it_goes_back_out_past_a_post() {
    at_each_rate_for(MAKES, |rate, make| {
        let things = [block([1.0, 0.0, -9.0], [1.1, 9.0, 9.0]), block([-0.1, 0.0, 2.5], [0.1, 6.0, 2.7])];
        let mut it = Filmed::among(rate, Frame::Still, make, &things, Vector::ZERO);
        it.camera.orbit(FRAC_PI_2, 0.0);
        it.run(0.2);
        it.camera.orbit(-FRAC_PI_2, 0.0);
        it.run(3.0);
        assert_at(it.pose.translation, behind(), 0.03);
    });
}

#[test]
fn a_teleport_to_the_far_side_of_a_planet_turns_it_over_at_once() {
    let mut rig = Rig::new(60.0, [ColliderBuilder::ball(12.0)], Vector::Y * 12.0, WalkerConfig::default());
    let mut camera = FollowCamera::default();
    for up in [Vector::Y, Vector::NEG_Y] {
        let mut config = *rig.walker.config();
        config.up = up;
        rig.walker.set_config(config).unwrap();
        rig.walker.teleport(&mut rig.world, up * 12.0).unwrap();
        rig.tick();
        let pose = camera.follow(&rig.walker, &View::from(&rig.world)).unwrap();
        assert_near((pose.rotation * Vector::Y).dot(up), Real::cos(0.3), 0.01);
    }
}

/// Where the camera is on the deck as that is drawn, in each of a second's frames.
fn between_ticks(it: &mut Filmed, tick_rate: usize, frame_rate: usize) -> Vec<Vector> {
    let drawn = |course: &Course| (course.pose(), course.hero.feet());
    let (mut ticks, mut before) = (0, drawn(&it.course));
    let mut film = |frame: usize| {
        while ticks * frame_rate < frame * tick_rate {
            before = drawn(&it.course);
            it.course.tick();
            ticks += 1;
        }
        let share = 1.0 - (ticks * frame_rate - frame * tick_rate) as Real / frame_rate as Real;
        let (hero, (deck, feet)) = (&it.course.hero, drawn(&it.course));
        let view = View::from(&hero.world).with_dt(1.0 / frame_rate as Real);
        let pose = it.camera.follow_at(&hero.walker, &view, before.1.lerp(feet, share)).unwrap();
        before.0.lerp(&deck, share).inverse_transform_point(pose.translation)
    };
    (1..=2 * frame_rate).map(&mut film).skip(frame_rate).collect()
}

#[test]
fn between_ticks_it_keeps_still_on_a_turning_ship_and_against_its_cabin() {
    for (frame_rate, cabin) in pairs(&[50, 144, 240], &[2.0, 20.0]) {
        let blocks = [block([-9.0, 0.0, cabin], [9.0, 9.0, cabin + 1.0])];
        let mut it = Filmed::among(60.0, Frame::Sailing, Make::Cuboid, &blocks, Vector::ZERO);
        let deck = &mut it.course.hero.world.bodies[it.course.deck];
        deck.set_vels(RigidBodyVelocity::new(Vector::Z * 8.0, Vector::Y * 0.5), true);
        for pair in between_ticks(&mut it, 60, frame_rate).windows(2) {
            assert_at(pair[1], pair[0], 0.005);
        }
    }
}

#[test]
fn it_can_keep_its_heading_as_a_ship_turns_and_a_cut_puts_it_behind_again() {
    let mut it = Filmed::among(60.0, Frame::Sailing, Make::Cuboid, &[], Vector::ZERO);
    it = it.tuned(|config| config.turns_with_ground = false);
    let heading = it.camera.forward();
    it.run(3.0);
    assert_at(it.camera.forward(), heading, 1.0e-4);
    assert!(it.pose.translation.distance(behind()) > 0.5);
    it.camera.cut();
    it.watch(1.0 / 60.0, |it| assert_at(it.pose.translation, behind(), 0.03));
}

#[test]
fn it_trails_a_fast_seat_evenly() {
    let mut it = Filmed::among(60.0, Frame::Still, Make::Cuboid, &[], Vector::ZERO);
    let rig = &mut *it.course.hero;
    rig.walker.suspend(&mut rig.world).unwrap();
    let (mut speed, mut last) = (0.0, it.pose.translation);
    it.watch(2.0, |it| {
        speed += 15.0 / 60.0;
        assert!(it.pose.translation.distance(std::mem::replace(&mut last, it.pose.translation)) < speed / 60.0 + 0.01);
        let rig = &mut *it.course.hero;
        let body = &mut rig.world.bodies[rig.walker.body()];
        body.set_translation(body.translation() + AHEAD * speed / 60.0, false);
    });
}

#[test]
fn walking_under_a_framed_target_does_not_take_it_to_the_floor() {
    let mut it = Filmed::among(60.0, Frame::Still, Make::Cuboid, &[], Vector::ZERO);
    it.camera.frame(Some(Target::Point(v(0.0, 1.0, -4.0))));
    it.course.stick = AHEAD * 0.5;
    it.watch(3.0, |it| assert!(it.pose.translation.y > 1.5, "{}", it.pose.translation));
}
