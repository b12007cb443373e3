//! Lasting orbits.

use crate::rig::*;

const ORIGIN: Target = Target::Point(Vector::ZERO);
const START: Vector = Vector::new(5.0, 0.0, 0.0);
/// Of the default orbit from `START`.
const SPEED: Real = TAU * 5.0 / 10.0;

fn orbit(sky: &Sky, config: OrbitConfig) -> Orbit {
    Orbit::new(sky.body, ORIGIN, config).unwrap()
}

/// Orbits for `seconds`, and checks the radius, the plane and the phase against the closed form.
fn check_drift(sky: &mut Sky, centre: Vector, config: OrbitConfig, seconds: Real) {
    let (arm, axis) = (sky.position() - centre, config.axis.normalize());
    let (radius, sign) =
        (arm.cross(axis).length(), if config.direction == OrbitDirection::Clockwise { -1.0 } else { 1.0 });
    let mut orbit = Orbit::new(sky.body, Target::Point(centre), config).unwrap();
    sky.watch(&mut orbit, seconds, |sky, _| {
        let turns = sky.ticks as f64 * f64::from(sky.dt) / f64::from(config.period);
        let (offset, due) =
            (sky.position() - centre, Rotation::from_axis_angle(axis, sign * TAU * turns.fract() as Real) * arm);
        assert_near(offset.cross(axis).length(), radius, 0.001 * radius);
        assert_near(offset.dot(axis), arm.dot(axis), 0.001 * radius);
        assert_near(signed_angle(due, offset, axis).to_degrees(), 0.0, 0.1);
    });
}

#[test]
fn it_keeps_its_radius_and_phase_for_an_hour() {
    at_each_rate_for([OrbitDirection::Clockwise, OrbitDirection::CounterClockwise], |rate, direction| {
        check_drift(&mut Sky::new(rate, START), Vector::ZERO, OrbitConfig::default().with_direction(direction), 3600.0);
    });
}

#[test]
fn that_holds_for_any_axis_period_start_and_kind_of_body() {
    at_each_rate(|rate| {
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..10 {
            let (axis, centre) = (any_direction(&mut rng), any_direction(&mut rng) * 20.0);
            let arm =
                axis.any_orthonormal_vector() * between(&mut rng, 1.0, 20.0) + axis * between(&mut rng, -3.0, 3.0);
            let mut config = OrbitConfig::default().with_axis(axis * 2.0).with_period(between(&mut rng, 1.5, 200.0));
            config.facing = rng.bool().then_some(Vector::X);
            for mut sky in Sky::every_kind(rate, centre + arm) {
                check_drift(&mut sky, centre, config, 20.0);
            }
        }
    });
}

#[test]
fn it_turns_smoothly_to_face_the_target_with_any_axis() {
    at_each_rate_for(pairs(&Vector::AXES, &[1.0, -1.0]), |rate, (axis, sign)| {
        for mut sky in Sky::every_kind(rate, START + Vector::Y) {
            let mut orbit = orbit(&sky, OrbitConfig::default().with_facing(axis * sign));
            sky.watch(&mut orbit, 1.0, |sky, _| assert!(sky.spin < 1.2 * TAU));
            sky.watch(&mut orbit, 3.0, |sky, _| {
                assert!(degrees_between(sky.rotation() * axis * sign, -sky.position()) < 0.5)
            });
        }
    });
}

#[test]
fn a_moon_of_a_planet_of_a_moving_sun_keeps_its_radius_in_any_update_order() {
    for rate in [60.0, 144.0, 240.0] {
        for order in [Some([0, 1, 2]), Some([2, 1, 0]), Some([1, 2, 0]), None] {
            let mut world = world_at(rate);
            let drifter = world.insert_body(RigidBodyBuilder::kinematic_velocity_based().linvel(v(2.0, 0.5, 0.0)));
            let mut add = |x: Real| {
                world.insert(RigidBodyBuilder::dynamic().translation(Vector::X * x), ColliderBuilder::ball(0.1)).0
            };
            let bodies = [drifter, add(20.0), add(26.0), add(27.0)];
            let config = |index: usize| {
                OrbitConfig::default().with_period([12.0, 3.0, 1.0][index]).with_axis(v(0.0, 1.0, 0.3 * index as Real))
            };
            let mut orbits = [0, 1, 2]
                .map(|index| Orbit::new(bodies[index + 1], Target::Body(bodies[index]), config(index)).unwrap());
            for tick in 0..20 * rate as usize {
                match order {
                    Some(order) => order.into_iter().for_each(|index: usize| orbits[index].update(&mut world).unwrap()),
                    None => assert!(update_all(&mut world, &mut orbits).is_empty()),
                }
                world.step();
                for (pair, radius) in bodies.windows(2).zip([20.0, 6.0, 1.0]).filter(|_| tick as Real > rate / 2.0) {
                    assert_near(
                        world.bodies[pair[0]].translation().distance(world.bodies[pair[1]].translation()),
                        radius,
                        0.005 * radius,
                    );
                }
            }
        }
    }
}

#[test]
fn it_circles_a_point_on_a_walker_and_catches_up_gently_when_that_teleports() {
    at_each_rate(|rate| {
        let mut sky = Sky::new(rate, v(2.0, 1.5, 0.0));
        sky.world.insert_collider(colliders_of(Make::Cuboid, &[floor()]).remove(0), None);
        let mut walker = Walker::spawn(&mut sky.world, Vector::ZERO, WalkerConfig::default()).unwrap();
        let mut orbit =
            Orbit::new(sky.body, Target::OnBody(walker.body(), Vector::Y * 1.5), OrbitConfig::default()).unwrap();
        let mut follow = |sky: &mut Sky, walker: &mut Walker, seconds: Real| {
            sky.watch(&mut orbit, seconds, |sky, _| {
                assert!(sky.velocity.length() < 20.0);
                walker.update(&mut sky.world).unwrap();
            });
            let offset = sky.position() - sky.world.bodies[walker.body()].translation();
            assert_at(v(level(offset).length(), offset.y, 0.0), v(2.0, 1.5, 0.0), 0.01);
        };
        walker.walk(Vector::X);
        follow(&mut sky, &mut walker, 2.0);
        walker.teleport(&mut sky.world, v(5.0, 0.0, 12.0)).unwrap();
        follow(&mut sky, &mut walker, 4.0);
    });
}

#[test]
fn it_joins_a_set_radius_in_the_set_time_with_no_jump_in_velocity() {
    at_each_rate_for([2.0, 9.0], |rate, radius| {
        let mut sky = Sky::new(rate, START);
        let mut orbit = orbit(&sky, OrbitConfig::default());
        sky.run(&mut orbit, 0.5);
        orbit.set_config(orbit.config().with_radius(radius)).unwrap();
        let mut last = sky.velocity;
        // Easing 4 m in 1 s peaks at 24 m/s², and the orbit adds a few more.
        sky.watch(&mut orbit, 1.0, |sky, _| {
            assert_at(sky.velocity, std::mem::replace(&mut last, sky.velocity), 30.0 * sky.dt)
        });
        sky.watch(&mut orbit, 1.0, |sky, _| assert_near(sky.position().length(), radius, 0.001));
    });
}

#[test]
fn stopping_starting_and_changing_it_never_makes_the_body_jump() {
    at_each_rate(|rate| {
        let mut sky = Sky::new(rate, Vector::X);
        let mut orbit = orbit(&sky, OrbitConfig::default().with_facing(Vector::X).with_radius(1.0));
        orbit.pause();
        sky.run(&mut orbit, 0.5);
        assert_eq!(orbit.status(), Status::Paused);
        assert_at(sky.position(), Vector::X, 1.0e-4);
        sky.world.bodies[sky.body].set_translation(START, true);

        let plain = OrbitConfig::default();
        let reversed = plain.with_direction(OrbitDirection::CounterClockwise);
        for (config, centre) in [
            (plain, Vector::ZERO),
            (reversed, Vector::ZERO),
            (plain.with_period(4.0), Vector::ZERO),
            (plain, v(-2.0, 0.0, 3.0)),
        ] {
            orbit.set_config(config).unwrap();
            orbit.set_target(Target::Point(centre));
            orbit.resume();
            let (arm, began) = (sky.position() - centre, sky.time());
            let rate = TAU / config.period * if config == reversed { 1.0 } else { -1.0 };
            sky.watch(&mut orbit, 1.0, |sky, _| {
                assert_at(sky.position(), centre + Rotation::from_rotation_y(rate * (sky.time() - began)) * arm, 0.002);
                assert_eq!(sky.spin, 0.0);
            });
        }
    });
}

#[test]
fn turning_facing_off_leaves_no_spin_behind() {
    let mut sky = Sky::new(60.0, START);
    let mut orbit = orbit(&sky, OrbitConfig::default().with_facing(Vector::X));
    sky.run(&mut orbit, 0.2);
    orbit.set_config(OrbitConfig::default()).unwrap();
    sky.watch(&mut orbit, 0.5, |sky, _| assert!(sky.spin < 1.0e-3));
    sky.world.bodies[sky.body].set_angvel(Vector::Y, true);
    sky.watch(&mut orbit, 0.5, |sky, _| assert_near(sky.spin, 1.0, 0.01));
}

#[test]
fn struck_by_a_ball_it_gives_way_and_is_back_on_the_circle_within_two_seconds() {
    at_each_rate_for([-Vector::X, Vector::Y, -Vector::Z], |rate, direction| {
        let mut sky =
            Sky::with(rate, RigidBodyBuilder::dynamic().translation(START), ColliderBuilder::ball(0.5).mass(1.0));
        let mut orbit = orbit(&sky, OrbitConfig::default());
        let ball =
            RigidBodyBuilder::dynamic().translation(START - direction * 1.1 + Vector::Z * 0.1).linvel(direction * 10.0);
        let (ball, _) = sky.world.insert(ball, ColliderBuilder::ball(0.5).mass(5.0).restitution(0.5));
        let mut furthest: Real = 0.0;
        sky.watch(&mut orbit, 0.3, |sky, _| {
            furthest =
                furthest.max(sky.position().distance(Rotation::from_rotation_y(-TAU * sky.time() / 10.0) * START))
        });
        assert!(furthest > 0.2, "it gave way by only {furthest}");
        sky.world.remove_body(ball);
        sky.run(&mut orbit, 1.7);
        assert_at(v(level(sky.position()).length(), sky.position().y, 0.0), START, 0.005);
        assert_near(sky.velocity.length(), SPEED, 0.01 * SPEED);
    });
}

#[test]
fn a_wall_blocks_it_with_no_debt_to_repay() {
    at_each_rate_for(pairs(&[0.0, 30.0], &[10.0, 2.0, 60.0]), |rate, (slant, period)| {
        let mut sky = Sky::new(rate, Rotation::from_rotation_y(-1.4) * START);
        let (half, pose) = turned(block([-0.1, -3.0, -3.0], [0.0, 3.0, 3.0]), slant);
        let wall = sky.add_wall((half, pose.append_translation(Vector::Z * 5.0)));
        let (mut orbit, speed) = (orbit(&sky, OrbitConfig::default().with_period(period)), SPEED * 10.0 / period);
        sky.until(&mut orbit, 3.0, |sky, _| sky.position().x < 0.125);
        sky.until(&mut orbit, 0.5, |_, orbit| orbit.status() == Status::Blocked);
        sky.watch(&mut orbit, 5.0, |_, orbit| assert_eq!(orbit.status(), Status::Blocked));
        sky.world.remove_collider(wall);
        sky.watch(&mut orbit, 2.0, |sky, _| assert!(sky.velocity.length() < 2.0 * speed));
        assert_eq!(orbit.status(), Status::Running);
        assert_near(sky.position().length(), 5.0, 0.005);
        assert_near(sky.velocity.length(), speed, 0.02 * speed);
    });
}

#[test]
fn dropping_it_leaves_the_bodys_settings_as_they_were() {
    let [.., mut sky, _] = Sky::every_kind(60.0, START);
    let settings = |body: &RigidBody| {
        let flags = (body.is_fast_rotation_allowed(), body.gyroscopic_forces_enabled(), body.locked_axes());
        (body.gravity_scale(), body.linear_damping(), body.angular_damping(), body.user_force(), flags)
    };
    let before = settings(&sky.world.bodies[sky.body]);
    let mut orbit = orbit(&sky, OrbitConfig::default().with_facing(Vector::X));
    sky.run(&mut orbit, 1.0);
    drop(orbit);
    assert_eq!(settings(&sky.world.bodies[sky.body]), before);

    // It goes on as a body that never had a controller would.
    let mut untouched = Sky::every_kind(60.0, START).into_iter().nth_back(1).unwrap();
    let body = &sky.world.bodies[sky.body];
    untouched.world.bodies[untouched.body].set_position(*body.position(), true);
    untouched.world.bodies[untouched.body].set_vels(*body.vels(), true);
    let start = sky.position();
    for _ in 0..60 {
        sky.world.step();
        untouched.world.step();
    }
    assert_at(sky.position(), untouched.position(), 1.0e-3);
    assert!(sky.position().distance(start) > 1.0);
}

#[test]
fn it_resumes_from_wherever_the_body_went_while_it_was_not_updated() {
    let mut sky = Sky::new(60.0, START);
    let mut orbit = orbit(&sky, OrbitConfig::default());
    sky.run(&mut orbit, 1.0);
    orbit.pause();
    sky.world.bodies[sky.body].set_translation(Vector::Z * 2.0, true);
    orbit.resume();
    sky.watch(&mut orbit, 1.0, |sky, _| assert_near(sky.position().length(), 2.0, 0.001));
}

#[test]
fn it_follows_a_radius_that_is_changed_every_tick() {
    at_each_rate(|rate| {
        let mut sky = Sky::new(rate, START);
        let mut orbit = orbit(&sky, OrbitConfig::default());
        sky.watch(&mut orbit, 4.0, |sky, orbit| {
            orbit.set_config(orbit.config().with_radius(5.0 + sky.time())).unwrap()
        });
        // It trails by less than the join time.
        assert_near(sky.position().length(), 8.5, 0.5);
    });
}
