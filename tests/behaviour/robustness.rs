//! Any settings, and a world that changes under the controllers.

use crate::rig::*;

fn wild(rng: &mut fastrand::Rng) -> Real {
    match rng.usize(..6) {
        0 => [0.0, -1.0, Real::NAN, Real::INFINITY, Real::MAX, Real::MIN_POSITIVE][rng.usize(..6)],
        1 | 2 => Real::powf(10.0, between(rng, -7.0, 10.0)),
        _ => rng.f32() * 2.0,
    }
}

/// Overwrites a few of the fields, and returns their names.
fn spoil<'a>(mut fields: Vec<(&'a str, &mut Real)>, rng: &mut fastrand::Rng) -> Vec<&'a str> {
    rng.shuffle(&mut fields);
    let spoil = |(name, field): (&'a str, &mut Real)| {
        *field = wild(rng);
        println!("{name} = {field}");
        name
    };
    fields.into_iter().take(3).map(spoil).collect()
}

/// Lists `config.a.b` as `("a.b", &mut config.a.b)`, and likewise the inside of an option or a vector's y.
macro_rules! fields {
    ($config:ident: $($($plain:ident).+),*; $($($option:ident).+),*; $($($vector:ident).+),*) => {
        vec![
            $((stringify!($($plain).+), &mut $config.$($plain).+),)*
            $((stringify!($($option).+), $config.$($option).+.get_or_insert(1.0)),)*
            $((stringify!($($vector).+), &mut $config.$($vector).+.y),)*
        ]
    };
}

fn wild_agent(fair: &mut Fair, kind: usize, rng: &mut fastrand::Rng) -> (Result<Agent, Error>, Vec<&'static str>) {
    let (body, target) = (fair.agents[kind].controller().body(), Target::Body(fair.agents[0].controller().body()));
    match kind {
        0 => {
            let mut config = WalkerConfig::default();
            let fields = fields!(config:
                body.height, body.radius, body.mass, stride.speed, turn.gain, turn.tank_rate, ground.slope_limit,
                ground.step_height, jump.height, jump.release_gravity_factor, jump.coyote_time, jump.buffer_time,
                crouch.height_factor, crouch.speed_factor, dash.distance, dash.duration, dash.cooldown;
                stride.acceleration, stride.braking, stride.air_acceleration, turn.max_rate, ground.snap_distance;
                up, body.local_up, body.local_forward);
            let names = spoil(fields, rng);
            (Walker::attach(&mut fair.world, body, config).map(Agent::Walker), names)
        }
        1 => {
            let mut config = HomingConfig::default().with_planar(rng.bool());
            let fields = fields!(config:
                speed, cruise_factor, turn_rate, arrival_radius, bank_angle, flourish.launch_factor,
                flourish.turn_in_factor, flourish.top_factor; acceleration, flourish.angle; up, local_up, local_forward);
            let names = spoil(fields, rng);
            (Homing::new(body, target, config).map(Agent::Plane), names)
        }
        2 => {
            let mut config = OrbitConfig::default().with_facing(any_direction(rng));
            let names = spoil(fields!(config: period, join_time; radius; axis), rng);
            (Orbit::new(body, target, config).map(Agent::Orbit), names)
        }
        _ => (CircleMove::by(body, target, wild(rng), wild(rng)).map(Agent::Arc), vec!["angle", "seconds"]),
    }
}

#[test]
fn any_settings_are_refused_by_name_or_run_without_harm() {
    let (mut rng, mut accepted) = (fastrand::Rng::with_seed(7), 0);
    for round in 0..1000 {
        let (mut fair, kind) = (Fair::new([30.0, 240.0][round % 2], 1), [0, 0, 0, 1, 2, 3][rng.usize(..6)]);
        match wild_agent(&mut fair, kind, &mut rng) {
            (Ok(agent), _) => (fair.agents[kind], accepted) = (agent, accepted + 1),
            (Err(Error::InvalidSetting { field, .. }), names) => {
                // These are bounded by other settings, which their messages name too.
                let relative = ["body.radius", "ground.step_height", "body.local_forward", "flourish.turn_in_factor"];
                assert!(names.contains(&field) || relative.contains(&field), "{field} is not among {names:?}");
                continue;
            }
            (Err(other), _) => panic!("{other}"),
        }
        for tick in 0..40 {
            fair.tick([0, 1, 2, 4][tick / 10]);
            fair.assert_finite();
        }
    }
    assert!((200..800).contains(&accepted), "{accepted} were accepted");
}

#[test]
fn bodies_and_targets_can_be_removed_disabled_and_teleported_at_any_time() {
    at_each_rate_for(0..5, |rate, seed| {
        let (mut fair, mut rng) = (Fair::new(rate, 4), fastrand::Rng::with_seed(seed));
        let bodies: Vec<_> = fair.world.bodies.iter().map(|(handle, _)| handle).collect();
        for _ in 0..600 {
            let handle = bodies[rng.usize(..bodies.len())];
            match (rng.usize(..100), fair.world.bodies.get_mut(handle)) {
                (0, _) => drop(fair.world.remove_body(handle)),
                (1, Some(body)) => {
                    let collider = body.colliders().first().copied();
                    collider.and_then(|collider| fair.world.remove_collider(collider));
                }
                (2..8, Some(body)) => body.set_enabled(!body.is_enabled()),
                (8..14, Some(body)) => {
                    body.set_position(Pose::new(any_direction(&mut rng) * 15.0, any_direction(&mut rng) * 3.0), true)
                }
                (14..18, Some(body)) => body.set_linvel(any_direction(&mut rng) * 60.0, true),
                _ => {}
            }
            let errors = fair.tick(fair.scripted_buttons());
            fair.assert_finite();
            for (index, agent) in fair.agents.iter_mut().enumerate() {
                let body = fair.world.bodies.get(agent.controller().body());
                let error = errors.iter().find(|(failed, _)| *failed == index).map(|(_, error)| error);
                assert_eq!(matches!(error, Some(Error::BodyMissing(_))), body.is_none());
                assert_eq!(matches!(error, Some(Error::BodyDisabled(_))), body.is_some_and(|body| !body.is_enabled()));
                assert!(!matches!(error, Some(Error::NonFinitePlan(_))));
            }
        }
    });
}
