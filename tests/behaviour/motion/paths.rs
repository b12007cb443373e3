//! Lines and curves.

use crate::rig::*;

/// Runs it to its end, and returns where the body was before the first tick and after each.
fn trace(sky: &mut Sky, path: &mut PathMove) -> Vec<Vector> {
    let mut places = vec![sky.position()];
    sky.until(path, 200.0, |sky, path| {
        places.extend((path.status() != Status::Done).then(|| sky.position()));
        path.status() == Status::Done
    });
    places
}

fn distance_to_trace(places: &[Vector], point: Vector) -> Real {
    let to_chord = |pair: &[Vector]| {
        let chord = pair[1] - pair[0];
        let share = ((point - pair[0]).dot(chord) / chord.length_squared().max(1.0e-12)).clamp(0.0, 1.0);
        point.distance(pair[0] + chord * share)
    };
    places.windows(2).map(to_chord).fold(Real::MAX, Real::min)
}

#[test]
fn a_line_follows_its_easing_and_ends_on_time_at_rest_with_no_turn() {
    let easings = [Easing::Linear, Easing::InOut(Curve::Sine), Easing::Out(Curve::Back), Easing::In(Curve::Bounce)];
    at_each_rate_for(pairs(&easings, &[2.0, 1.237]), |rate, (easing, seconds)| {
        let (from, along) = (v(1.0, 2.0, 3.0), v(6.0, 0.0, -8.0));
        for mut sky in Sky::every_kind(rate, from) {
            let mut line = PathMove::line(sky.body, from + along, seconds).unwrap().with_easing(easing);
            let mut finishes = 0;
            let time = sky.until(&mut line, 3.0, |sky, line| {
                assert_at(sky.position(), from + along * easing.apply((sky.time() / seconds).min(1.0)), 0.005);
                finishes += line.events().len();
                line.status() == Status::Done
            });
            assert_near(time, seconds, sky.dt);
            sky.watch(&mut line, 0.2, |sky, line| assert!(sky.velocity.length() < 1.0e-3 && line.events().is_empty()));
            assert!(finishes == 1 && sky.rotation().angle_between(Rotation::IDENTITY) < 0.002);
        }
    });
}

#[test]
fn a_reverse_retraces_the_eased_path_and_a_copy_runs_by_itself() {
    at_each_rate_for([0.75, 1.5], |rate, cut_short_at| {
        let mut sky = Sky::new(rate, Vector::ZERO);
        let points = [v(2.0, 1.0, 0.0), v(3.0, 0.0, -4.0), v(0.0, 0.0, -5.0)];
        let mut path = PathMove::through(sky.body, points, 1.5).unwrap().with_easing(Easing::In(Curve::Cubic));
        assert!(matches!(path.reversed(), Err(Error::NotStarted)));
        let mut there = vec![Vector::ZERO];
        sky.watch(&mut path, cut_short_at, |sky, _| there.push(sky.position()));
        let back = trace(&mut sky, &mut path.reversed().unwrap());
        assert_eq!(back.len(), there.len());
        back.iter().zip(there.iter().rev()).for_each(|(back, there)| assert_at(*back, *there, 0.005));

        sky.body = sky.add_mover(Vector::X * -5.0, Vector::ZERO);
        let mut copy = path.for_body(sky.body).unwrap();
        let copied = trace(&mut sky, &mut copy);
        assert_at(copied[copied.len() - 1], points[2], 0.005);
    });
}

#[test]
fn a_rider_keeps_its_feet_on_a_lift_that_a_line_drives() {
    at_each_rate_for(
        [RigidBodyBuilder::kinematic_velocity_based(), RigidBodyBuilder::dynamic()].map(|it| it.body_type),
        |rate, kind| {
            let mut rig = Rig::new(rate, [], Vector::X, WalkerConfig::default());
            let deck = ColliderBuilder::cuboid(2.0, 0.1, 2.0).translation(Vector::Y * -0.1).mass(100.0);
            let (lift, _) = rig.world.insert(RigidBodyBuilder::new(kind), deck);
            let rise = PathMove::line(lift, Vector::Y * 10.0, 2.0).unwrap().with_easing(Easing::InOut(Curve::Sine));
            let mut service = Sequence::new(lift, [rise.into(), Step::wait(0.3)]).unwrap().with_ping_pong(true);
            while service.status() != Status::Done {
                service.update(&mut rig.world).unwrap();
                rig.tick();
                rig.assert_grounded();
                let on_deck = rig.world.bodies[lift].position().inverse_transform_point(rig.feet());
                assert_near(on_deck.y, 0.0, 0.01);
                assert_near(on_deck.x, 1.0, 0.1);
            }
            assert_near(rig.time, 4.6, 0.1);
        },
    );
}

/// From 3 to 9 points that are from 0.5 to 12 m apart, and turn by up to 100° at each.
fn wandering_points(rng: &mut fastrand::Rng) -> Vec<Vector> {
    let (mut place, mut heading) = (Vector::ZERO, 0.0);
    let next = |rng: &mut fastrand::Rng| {
        heading += between(rng, -100.0, 100.0);
        place += (bearing(heading) + Vector::Y * between(rng, -0.3, 0.3)) * (0.5 + 11.5 * rng.f32().powi(2));
        place
    };
    let count = rng.usize(3..10);
    std::iter::repeat_n((), count).scan(next, |next, ()| Some(next(rng))).collect()
}

#[test]
fn a_curve_passes_through_uneven_points_at_an_even_speed_with_no_loop_or_cusp() {
    at_each_rate_for(0..25, |rate, seed| {
        let points = wandering_points(&mut fastrand::Rng::with_seed(seed));
        let straight: Real = points
            .iter()
            .scan(Vector::ZERO, |last, point| Some(std::mem::replace(last, *point).distance(*point)))
            .sum();
        let mut sky = Sky::new(rate, Vector::ZERO);
        let mut path = PathMove::through(sky.body, points.clone(), straight / 1.5).unwrap();
        let places = trace(&mut sky, &mut path);
        points.iter().for_each(|point| assert!(distance_to_trace(&places, *point) < 0.005, "it missed {point}"));
        let steps: Vec<_> = places[..places.len() - 1].windows(2).map(|pair| pair[1] - pair[0]).collect();
        let mean = steps.iter().map(|step| step.length()).sum::<Real>() / steps.len() as Real;
        assert!((1.5..1.5 * 1.15).contains(&(mean * rate * 1.001)), "it goes at {}", mean * rate);
        steps.iter().for_each(|step| assert_near(step.length() / mean, 1.0, 0.02));
        assert!(steps.windows(2).all(|pair| degrees_between(pair[0], pair[1]) < 45.0));
    });
}

fn ring(count: usize) -> Vec<Vector> {
    (1..count).map(|index| bearing(360.0 * index as Real / count as Real) * 10.0).collect()
}

#[test]
fn a_loop_has_no_kink_where_it_closes_whether_or_not_its_start_is_among_the_points() {
    let start = bearing(0.0) * 10.0;
    at_each_rate_for(
        [ring(7), [vec![start], ring(7)].concat(), [vec![start], ring(7), vec![start]].concat()],
        |rate, points| {
            let mut sky = Sky::new(rate, start);
            let lap = PathMove::through(sky.body, points, 6.01)
                .unwrap()
                .with_config(PathMoveConfig::default().with_loop(true));
            let mut laps = Sequence::new(sky.body, [lap.unwrap().into()]).unwrap().with_repeat(Repeat::Forever);
            sky.try_tick(&mut laps).unwrap();
            let mut last = sky.velocity;
            sky.watch(&mut laps, 19.0, |sky, _| {
                assert_near(sky.velocity.length(), TAU * 10.0 / 6.01, 0.2);
                // Twice the rate of a true circle.
                assert!(degrees_between(std::mem::replace(&mut last, sky.velocity), sky.velocity) < 120.0 / rate);
            });
        },
    );
}

#[test]
fn it_faces_along_its_way_and_banks_as_a_plane_would() {
    at_each_rate_for(pairs(&[0.0, 0.3, 1.2], &[Vector::NEG_Z, Vector::X]), |rate, (limit, nose)| {
        let mut sky = Sky::new(rate, bearing(0.0) * 10.0);
        let config = PathMoveConfig::default().with_loop(true).with_facing(nose).with_bank_angle(limit);
        let mut lap = PathMove::through(sky.body, ring(60), 8.0).unwrap().with_config(config).unwrap();
        sky.watch(&mut lap, 1.5, |sky, _| assert!(sky.spin < 16.0));
        let natural = ((TAU * 10.0 / 8.0).powi(2) / 10.0 / GRAVITY).atan();
        sky.watch(&mut lap, 6.0, |sky, _| {
            assert!(degrees_between(sky.rotation() * nose, sky.velocity) < 1.0);
            let inward_lean = (sky.rotation() * Vector::Y).dot(-sky.position().normalize()).asin();
            assert_near(inward_lean, natural.min(limit), 0.02);
        });
    });
}

#[test]
fn a_hundred_lines_there_and_back_are_late_by_under_a_tick() {
    at_each_rate(|rate| {
        let mut sky = Sky::new(rate, Vector::ZERO);
        let line = PathMove::line(sky.body, Vector::X, 0.1371).unwrap();
        let mut sequence =
            Sequence::new(sky.body, [line.into()]).unwrap().with_ping_pong(true).with_repeat(Repeat::Times(100));
        let time = sky.until(&mut sequence, 30.0, |_, sequence| sequence.status() == Status::Done);
        assert_near(time - 200.0 * 0.1371, sky.dt / 2.0, sky.dt / 2.0 + 1.0e-4);
        assert_at(sky.position(), Vector::ZERO, 0.005);
    });
}

#[test]
fn against_a_wall_it_is_blocked_and_winds_up_no_debt() {
    at_each_rate(|rate| {
        let mut sky = Sky::new(rate, Vector::ZERO);
        let wall = sky.add_wall(block([2.0, -5.0, -5.0], [3.0, 5.0, 5.0]));
        let mut line = PathMove::line(sky.body, Vector::X * 10.0, 5.0).unwrap();
        assert!(sky.until(&mut line, 2.0, |_, line| line.status() == Status::Blocked) < 0.95 + 0.5);
        sky.run(&mut line, 3.0);
        sky.world.remove_collider(wall);
        let time = sky.until(&mut line, 5.0, |sky, line| {
            assert!(sky.velocity.length() < 4.0);
            line.status() == Status::Done
        });
        assert_near(time, 4.0, 0.15);
    });
}

#[test]
fn moved_while_it_is_paused_it_carries_on_from_there_to_the_same_end() {
    at_each_rate(|rate| {
        let mut sky = Sky::new(rate, Vector::ZERO);
        let mut line = PathMove::line(sky.body, Vector::X * 10.0, 2.0).unwrap();
        sky.run(&mut line, 1.0);
        line.pause();
        sky.world.bodies[sky.body].set_translation(v(5.0, 3.0, 0.0), true);
        line.resume();
        sky.watch(&mut line, 1.0, |sky, _| assert_at(sky.velocity, v(5.0, -3.0, 0.0), 0.02));
    });
}

#[test]
fn odd_points_give_a_sound_path_or_a_clear_error() {
    let (a, b) = (Vector::X, v(1.0, 0.0, 4.0));
    let lists = [
        vec![a],
        vec![Vector::ZERO],
        vec![a, a, a, b, b],
        vec![a, Vector::ZERO, a, Vector::ZERO],
        vec![Vector::ZERO, a],
    ];
    at_each_rate_for(pairs(&[0, 1, 2, 3, 4], &[false, true]), |rate, (list, is_loop)| {
        let mut sky = Sky::new(rate, Vector::ZERO);
        // Some of these have hairpins.
        sky.world.bodies[sky.body].set_allow_fast_rotation(true);
        let config = PathMoveConfig::default().with_loop(is_loop).with_facing(Vector::NEG_Z).with_bank_angle(1.0);
        let mut path = PathMove::through(sky.body, lists[list].clone(), 4.0).unwrap().with_config(config).unwrap();
        let places = trace(&mut sky, &mut path);
        assert!(places.windows(2).all(|pair| pair[0].distance(pair[1]) * rate < 3.0));
        assert_at(sky.position(), if is_loop { Vector::ZERO } else { *lists[list].last().unwrap() }, 0.005);
    });
    let body = RigidBodyHandle::invalid();
    assert_names(PathMove::line(body, Vector::NAN, 1.0), "to");
    assert_names(PathMove::line(body, a, 0.0), "seconds");
    assert_names(PathMove::through(body, [a, Vector::INFINITY], 1.0), "points");
    assert_names(PathMove::through(body, Vec::<Vector>::new(), 1.0), "points");
    assert_names(PathMove::through(body, std::iter::repeat(a), 1.0), "points");
    assert_names(
        PathMove::line(body, a, 1.0).unwrap().with_config(PathMoveConfig::default().with_bank_angle(40.0)),
        "bank_angle",
    );
}

#[test]
fn a_hundred_thousand_points_keep_an_even_pace() {
    let helix = |index: usize| bearing(index as Real * 0.05) * 10.0 + Vector::Y * (index as Real * 1.0e-4);
    at_each_rate(|rate| {
        let mut sky = Sky::new(rate, helix(0));
        let mut path = PathMove::through(sky.body, (1..=100_000).map(helix), 60.0).unwrap();
        let length = (Real::to_radians(5000.0) * 10.0).hypot(10.0);
        sky.watch(&mut path, 60.0, |sky, _| assert_near(sky.velocity.length() * 60.0 / length, 1.0, 0.02));
        assert_at(sky.position(), helix(100_000), 0.005);
    });
}

#[cfg(feature = "serde")]
#[test]
fn saved_on_its_way_it_goes_on_bit_for_bit() {
    let mut sky = Sky::new(60.0, bearing(0.0) * 10.0);
    let config = PathMoveConfig::default().with_loop(true).with_facing(Vector::X).with_bank_angle(0.5);
    let lap = PathMove::through(sky.body, ring(9), 5.0).unwrap().with_config(config).unwrap();
    let mut laps = Sequence::new(sky.body, [lap.into()]).unwrap().with_ping_pong(true).with_repeat(Repeat::Forever);
    sky.run(&mut laps, 1.0);
    let bytes = postcard::to_stdvec(&(&sky.world, &laps)).unwrap();
    let (mut world, mut copy): (PhysicsWorld, Sequence) = postcard::from_bytes(&bytes).unwrap();
    sky.watch(&mut laps, 1000.0 / 60.0, |sky, _| {
        copy.update(&mut world).unwrap();
        world.step();
        assert_eq!(world.bodies[sky.body].position(), sky.world.bodies[sky.body].position());
    });
}

#[test]
fn a_body_that_cannot_follow_is_reported_and_a_time_step_of_zero_changes_nothing() {
    let error_for = |prepare: fn(&mut Sky), seconds: Real| {
        let mut sky = Sky::new(60.0, Vector::ZERO);
        prepare(&mut sky);
        let mut line = PathMove::line(sky.body, Vector::X * 100.0, seconds).unwrap();
        line.update(&mut sky.world).unwrap_err().to_string()
    };
    assert!(error_for(|sky| sky.world.bodies[sky.body].set_enabled(false), 9.0).contains("disabled"));
    assert!(
        error_for(|sky| sky.world.bodies[sky.body].set_body_type(RigidBodyType::Fixed, true), 9.0).contains("is Fixed")
    );
    assert!(error_for(|_| (), 0.1).contains("needs a speed of"));
    let join_multibody = |sky: &mut Sky| {
        let tail = sky.world.insert_body(RigidBodyBuilder::dynamic());
        sky.world.multibody_joints.insert(sky.body, tail, SphericalJointBuilder::new(), true);
    };
    assert!(error_for(join_multibody, 9.0).contains("multibody"));

    let mut sky = Sky::new(60.0, Vector::ZERO);
    let mut line = PathMove::line(sky.body, Vector::X, 2.0).unwrap();
    sky.watch(&mut line, 1.0, |sky, line| line.update(&mut Physics::from(&mut sky.world).with_dt(0.0)).unwrap());
    assert_at(sky.position(), Vector::X * 0.5, 1.0e-4);
}
