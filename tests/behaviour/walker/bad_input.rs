//! Bad settings, intent and bodies.

use crate::rig::*;

#[test]
fn an_angle_in_degrees_is_told_to_be_in_radians() {
    let mut config = WalkerConfig::default();
    config.ground.slope_limit = 45.0;
    for error in [config.validate().unwrap_err(), HomingConfig::default().with_bank_angle(30.0).validate().unwrap_err()]
    {
        assert!(error.to_string().contains("in radians"), "{error}");
    }
}

#[test]
fn a_bad_turn_rate_is_told_to_be_in_radians_a_second() {
    let (mut capped, mut tank) = (WalkerConfig::default(), WalkerConfig::default());
    capped.turn.max_rate = Some(0.0);
    tank.turn.tank_rate = -90.0;
    for outcome in [capped.validate(), tank.validate(), HomingConfig::default().with_turn_rate(-90.0).validate()] {
        let error = outcome.unwrap_err();
        assert!(error.to_string().contains("in radians a second"), "{error}");
    }
}

/// The name that the error must give, and how to cause it.
type Fault<T> = (&'static str, fn(&mut T));

#[test]
fn a_bad_setting_is_named_and_nothing_is_inserted_or_changed() {
    let faults: [Fault<WalkerConfig>; 12] = [
        ("up", |config| config.up = Vector::ZERO),
        ("body.height", |config| config.body.height = Real::NAN),
        ("body.radius", |config| config.body.radius = -0.3),
        ("body.mass", |config| config.body.mass = 0.0),
        ("body.local_forward", |config| config.body.local_forward = Vector::Y),
        ("stride.speed", |config| config.stride.speed = Real::INFINITY),
        ("stride.acceleration", |config| config.stride.acceleration = Some(Real::INFINITY)),
        ("turn.gain", |config| config.turn.gain = -1.0),
        ("ground.step_height", |config| config.ground.step_height = 2.0),
        ("ground.slope_limit", |config| config.ground.slope_limit = 50.0),
        ("jump.height", |config| config.jump.height = -1.0),
        ("dash.duration", |config| config.dash.duration = 0.0),
    ];
    let mut rig = Rig::flat(60.0);
    for (field, spoil) in faults {
        let mut config = WalkerConfig::default();
        spoil(&mut config);
        assert_names(Walker::spawn(&mut rig.world, Vector::ZERO, config), field);
        assert_names(Walker::attach(&mut rig.world, rig.walker.body(), config), field);
        assert_names(rig.walker.set_config(config), field);
    }
    assert_names(Walker::spawn(&mut rig.world, Vector::NAN, WalkerConfig::default()), "feet");
    assert_names(rig.walker.teleport(&mut rig.world, Vector::NAN), "feet");
    assert_eq!((rig.world.bodies.len(), rig.world.colliders.len()), (1, 2));
    assert_eq!((rig.walker.config(), rig.feet()), (&WalkerConfig::default(), Vector::ZERO));
}

#[test]
fn attach_says_why_a_body_cannot_work() {
    let mut world = world_at(60.0);
    let ball = || ColliderBuilder::ball(0.5);
    let bodies = [
        (world.insert(RigidBodyBuilder::kinematic_velocity_based(), ball()).0, "must be Dynamic"),
        (world.insert(RigidBodyBuilder::dynamic(), ball().sensor(true)).0, "no solid collider"),
        (world.insert(RigidBodyBuilder::dynamic().lock_translations(), ball()).0, "locked"),
        (RigidBodyHandle::invalid(), "not in the world"),
    ];
    for (body, reason) in bodies {
        let message = Walker::attach(&mut world, body, WalkerConfig::default()).unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    }
    assert!(world.colliders.iter().all(|(_, collider)| collider.shape().as_ball().is_some()));
}

#[test]
fn bad_steering_is_reported_and_the_walker_stands_as_if_released() {
    let faults: [Fault<Walker>; 4] = [
        ("walk", |walker| walker.walk(Stick::new(Real::NAN, 1.0).direction(Vector::X, Vector::Y))),
        ("strafe", |walker| walker.strafe(Vector::X, Vector::INFINITY)),
        ("tank", |walker| walker.tank(Stick::new(Real::INFINITY, 0.0))),
        ("lock_on", |walker| walker.lock_on(Target::Point(Vector::NAN), Stick::ZERO)),
    ];
    at_each_rate_for(faults, |rate, (setter, spoil)| {
        let mut rig = Rig::flat(rate);
        rig.walker.walk(bearing(0.0));
        rig.run(0.5);
        let start = rig.feet();
        spoil(&mut rig.walker);
        for _ in 0..rig.ticks_in(1.5) {
            assert_names(rig.walker.update(&mut rig.world), setter);
            rig.world.step();
        }
        assert_at(rig.feet(), start, 0.35);
        rig.walker.walk(bearing(0.0));
        rig.run(0.5);
        assert_near(rig.velocity.z, -5.0, 0.05);
    });
}

#[test]
fn other_bad_intent_is_reported_and_ignored() {
    let faults: [Fault<Walker>; 3] = [
        ("set_up", |walker| walker.set_up(Vector::ZERO)),
        ("set_gravity", |walker| walker.set_gravity(Some(Vector::NAN))),
        ("knock_back", |walker| walker.knock_back(Vector::X, -1.0)),
    ];
    for (setter, spoil) in faults {
        let mut rig = Rig::flat(60.0);
        rig.run(2.0);
        spoil(&mut rig.walker);
        assert_names(rig.walker.update(&mut rig.world), setter);
        rig.world.step();
        assert_at(rig.feet(), Vector::ZERO, 1.0e-4);
    }
}

#[test]
fn locking_on_to_itself_or_to_a_removed_body_is_an_error() {
    let mut rig = Rig::flat(60.0);
    rig.walker.lock_on(Target::Body(rig.walker.body()), Stick::ZERO);
    assert!(matches!(rig.walker.update(&mut rig.world), Err(Error::TargetIsSelf(_))));
    rig.walker.lock_on(Target::Body(RigidBodyHandle::invalid()), Stick::ZERO);
    assert!(matches!(rig.walker.update(&mut rig.world), Err(Error::TargetMissing(_))));
}

#[test]
fn a_time_step_of_zero_changes_nothing_and_runs_no_timer() {
    let run = |pause: bool| {
        let mut rig = Rig::flat(60.0);
        rig.walker.walk(bearing(40.0));
        for tick in 0..90 {
            rig.walker.set_jump(tick == 10);
            (tick == 50).then(|| rig.walker.dash());
            if pause {
                let before = (rig.feet(), rig.body().linvel());
                rig.walker.update(&mut Physics::from(&mut rig.world).with_dt(0.0)).unwrap();
                assert_eq!((rig.feet(), rig.body().linvel()), before);
            }
            rig.tick();
        }
        (rig.feet(), rig.events)
    };
    assert_eq!(run(true), run(false));
    let mut rig = Rig::flat(60.0);
    assert_names(rig.walker.update(&mut Physics::from(&mut rig.world).with_dt(Real::NAN)), "dt");
}
