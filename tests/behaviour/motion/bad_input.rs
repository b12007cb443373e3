//! Bad settings, targets and bodies, for every kind of motion.

use crate::rig::*;

const ORIGIN: Target = Target::Point(Vector::ZERO);

fn every_motion(body: RigidBodyHandle, target: Target) -> [Box<dyn Controller>; 4] {
    let arc = CircleMove::by(body, target, 3.0, 2.0).unwrap();
    [
        Box::new(Homing::new(body, target, HomingConfig::default().with_flourish(TAU)).unwrap()),
        Box::new(Orbit::new(body, target, OrbitConfig::default()).unwrap()),
        Box::new(arc.clone()),
        Box::new(Sequence::new(body, [arc.into()]).unwrap()),
    ]
}

#[test]
fn a_bad_setting_is_named() {
    let body = Sky::new(60.0, Vector::X).body;
    let (homing, orbit) = (HomingConfig::default(), OrbitConfig::default());
    assert_names(Homing::new(body, ORIGIN, homing.with_speed(Real::NAN)), "speed");
    assert_names(Homing::new(body, ORIGIN, homing.with_turn_rate(0.0)), "turn_rate");
    assert_names(Homing::new(body, ORIGIN, homing.with_flourish(Real::INFINITY)), "flourish.angle");
    assert_names(Homing::new(body, ORIGIN, homing.with_local_forward(Vector::ZERO)), "local_forward");
    assert_names(Homing::new(body, Target::Point(Vector::NAN), homing), "target");
    assert_names(Orbit::new(body, ORIGIN, orbit.with_period(0.0)), "period");
    assert_names(Orbit::new(body, ORIGIN, orbit.with_axis(Vector::ZERO)), "axis");
    assert_names(Orbit::new(body, ORIGIN, orbit.with_radius(-1.0)), "radius");
    assert_names(CircleMove::by(body, ORIGIN, Real::NAN, 1.0), "angle");
    assert_names(CircleMove::to(body, ORIGIN, 1.0, 0.0), "seconds");

    let mut running = Orbit::new(body, ORIGIN, orbit).unwrap();
    assert_names(running.set_config(orbit.with_period(-1.0)), "period");
    assert_eq!(running.config(), &orbit);
}

#[test]
fn a_bad_target_is_reported_and_the_body_is_held_until_a_good_one_comes() {
    let mut sky = Sky::new(60.0, Vector::X * 9.0);
    let mut flight = Homing::new(sky.body, ORIGIN, HomingConfig::default()).unwrap();
    let mut orbit = Orbit::new(sky.body, ORIGIN, OrbitConfig::default()).unwrap();
    flight.set_target(Target::Point(Vector::NAN));
    orbit.set_target(Target::OnBody(RigidBodyHandle::invalid(), Vector::INFINITY));
    assert_names(sky.try_tick(&mut flight), "set_target");
    assert_names(sky.try_tick(&mut orbit), "set_target");
    orbit.set_target(Target::Body(sky.body));
    assert!(matches!(sky.try_tick(&mut orbit), Err(Error::TargetIsSelf(_))));
    assert!(matches!(
        Homing::new(sky.body, Target::Body(sky.body), HomingConfig::default()),
        Err(Error::TargetIsSelf(_))
    ));
    for mut motion in every_motion(sky.body, Target::Body(RigidBodyHandle::invalid())) {
        assert!(matches!(sky.try_tick(&mut motion), Err(Error::TargetMissing(_))));
    }
    assert_at(sky.position(), Vector::X * 9.0, 1.0e-4);
    flight.set_target(ORIGIN);
    sky.until(&mut flight, 3.0, |_, flight| flight.status() == Status::Done);
}

#[test]
fn a_body_that_velocities_cannot_move_has_its_own_error() {
    let mut world = world_at(60.0);
    let mut check = |body: Option<RigidBodyBuilder>, expected: &str| {
        let body = body.map_or(RigidBodyHandle::invalid(), |body| world.insert_body(body.translation(Vector::X)));
        let errors = update_all(&mut world, every_motion(body, ORIGIN));
        assert!(
            errors.len() == 4 && errors.iter().all(|(_, error)| error.to_string().contains(expected)),
            "{errors:?}"
        );
    };
    check(None, "not in the world");
    check(Some(RigidBodyBuilder::dynamic().enabled(false)), "disabled");
    check(Some(RigidBodyBuilder::fixed()), "is Fixed");
    check(Some(RigidBodyBuilder::kinematic_position_based()), "is KinematicPositionBased");
}

#[test]
fn a_start_on_the_axis_is_an_error_until_the_body_is_moved_off_it() {
    for index in 1..4 {
        let mut sky = Sky::new(60.0, Vector::Y * 2.0);
        let motion = &mut every_motion(sky.body, ORIGIN)[index];
        assert!(matches!(sky.try_tick(motion), Err(Error::OnAxis(_))));
        sky.world.bodies[sky.body].set_translation(Vector::X, true);
        sky.watch(motion, 1.0, |sky, _| assert_near(sky.position().length(), 1.0, 0.001));
    }
}

#[test]
fn an_orbit_whose_target_is_removed_says_so_and_circles_its_last_place() {
    let mut sky = Sky::new(60.0, Vector::X * 3.0);
    let sun = sky.add_mover(Vector::ZERO, Vector::Z);
    let mut orbit = Orbit::new(sky.body, Target::Body(sun), OrbitConfig::default()).unwrap();
    sky.run(&mut orbit, 1.0);
    sky.world.remove_body(sun);
    sky.watch(&mut orbit, 2.0, |sky, orbit| {
        assert_eq!(orbit.status(), Status::TargetLost);
        assert_near(sky.position().distance(Vector::Z), 3.0, 0.001);
    });
}

#[test]
fn a_time_step_of_zero_changes_nothing_and_runs_no_timer() {
    for index in 0..4 {
        let run = |pause: bool| {
            let mut sky = Sky::new(60.0, Vector::X * 5.0);
            let motion = &mut every_motion(sky.body, ORIGIN)[index];
            sky.watch(motion, 1.5, |sky, motion| {
                pause.then(|| motion.update(&mut Physics::from(&mut sky.world).with_dt(0.0)).unwrap());
            });
            (sky.position(), sky.rotation())
        };
        assert_eq!(run(true), run(false));
    }
}

#[test]
fn a_path_beyond_rapiers_speed_or_spin_cap_is_reported() {
    at_each_rate(|rate| {
        let first_error = |make: &dyn Fn(RigidBodyHandle) -> Box<dyn Controller>, fast_rotation: bool| {
            let mut sky = Sky::new(rate, Vector::X * 100.0);
            sky.world.bodies[sky.body].set_allow_fast_rotation(fast_rotation);
            let mut motion = make(sky.body);
            (0..3).find_map(|_| sky.try_tick(&mut motion).err())
        };
        let near = Target::Point(Vector::X * 99.9);
        let too_fast: [&dyn Fn(RigidBodyHandle) -> Box<dyn Controller>; 3] = [
            &|body| Box::new(Homing::new(body, ORIGIN, HomingConfig::default().with_speed(500.0)).unwrap()),
            &|body| Box::new(Orbit::new(body, ORIGIN, OrbitConfig::default().with_period(1.0)).unwrap()),
            &|body| Box::new(CircleMove::by(body, ORIGIN, 5.0, 1.0).unwrap()),
        ];
        too_fast.iter().for_each(|make| assert!(matches!(first_error(make, false), Some(Error::SpeedCap { .. }))));
        let too_sharp: [&dyn Fn(RigidBodyHandle) -> Box<dyn Controller>; 3] = [
            &|body| Box::new(Homing::new(body, ORIGIN, HomingConfig::default().with_turn_rate(rate)).unwrap()),
            &|body| {
                Box::new(
                    Orbit::new(body, near, OrbitConfig::default().with_period(TAU / rate).with_facing(Vector::X))
                        .unwrap(),
                )
            },
            &|body| Box::new(CircleMove::by(body, near, rate, 1.0).unwrap()),
        ];
        for make in too_sharp {
            assert!(matches!(first_error(make, false), Some(Error::SpinCap { .. })));
            assert!(first_error(make, true).is_none());
        }
    });
}
