//! How a paper plane flies.

use crate::rig::*;

const CRUISE: Real = 7.2 * 0.9;

fn launch(sky: &Sky, target: impl Into<Target>, config: HomingConfig) -> Homing {
    Homing::new(sky.body, target.into(), config).unwrap()
}

/// Flies until it is done, calling `each` after every tick of the flight.
#[track_caller]
fn fly(sky: &mut Sky, flight: &mut Homing, limit: Real, mut each: impl FnMut(&mut Sky)) -> Real {
    sky.until(flight, limit, |sky, flight| {
        let done = flight.status() == Status::Done;
        (!done).then(|| each(sky));
        done
    })
}

#[test]
fn it_flies_nose_first_at_one_speed_within_its_turn_rate_whatever_the_body() {
    at_each_rate_for([v(9.0, 0.0, 0.0), v(-3.0, 8.0, 4.0), v(2.0, -9.0, 1.0)], |rate, target| {
        let paths = Sky::every_kind(rate, Vector::ZERO).map(|mut sky| {
            let (mut flight, mut nose) = (launch(&sky, target, HomingConfig::default()), sky.nose());
            fly(&mut sky, &mut flight, 3.0, |sky| {
                let before = std::mem::replace(&mut nose, sky.nose());
                assert!(degrees_between(sky.velocity, before + nose) < 1.0);
                assert_near(sky.velocity.length(), CRUISE, 0.01 * CRUISE);
                assert!(degrees_between(before, nose).to_radians() < 1.02 * TAU * sky.dt);
            });
            sky.position()
        });
        paths.iter().for_each(|end| assert_at(*end, paths[0], 0.01));
    });
}

#[test]
fn it_does_not_wobble_straight_ahead_and_copes_with_behind_overhead_and_here() {
    at_each_rate(|rate| {
        let mut sky = Sky::new(rate, Vector::ZERO);
        let mut flight = launch(&sky, bearing(0.0) * 20.0, HomingConfig::default());
        fly(&mut sky, &mut flight, 20.0 / CRUISE + 0.1, |sky| {
            assert!(sky.spin < 0.01 && sky.position().x.abs() < 1.0e-4)
        });
        for (target, limit) in
            [(Vector::Z * 5.0, 1.5), (Vector::Y * 5.0, 1.1), (Vector::Y * -5.0, 1.1), (Vector::ZERO, 0.0)]
        {
            let mut sky = Sky::new(rate, Vector::ZERO);
            let mut flight = launch(&sky, target, HomingConfig::default());
            fly(&mut sky, &mut flight, limit, |sky| assert!(sky.nose().is_normalized()));
            assert_at(sky.position(), target, 0.15);
        }
    });
}

#[test]
fn it_says_once_that_it_arrived_then_holds_still_until_it_is_left_alone() {
    at_each_rate(|rate| {
        let mut sky = Sky::new(rate, Vector::ZERO);
        let (mut flight, mut events) = (launch(&sky, v(2.0, 1.0, -3.0), HomingConfig::default()), Vec::new());
        sky.watch(&mut flight, 4.0, |_, flight| events.extend_from_slice(flight.events()));
        assert_eq!(events, [MotionEvent::Finished]);
        assert_at(sky.position(), v(2.0, 1.0, -3.0), 0.15);
        (0..rate as usize).for_each(|_| sky.world.step());
        assert!(sky.position().y < -3.5);
    });
}

#[test]
fn a_flourish_is_a_level_loop_towards_the_target_that_cannot_arrive() {
    at_each_rate_for([(None, 1.0), (Some(2.0 * TAU), -1.0)], |rate, (for_one_flight, side)| {
        let mut sky = Sky::new(rate, Vector::ZERO);
        // The launch goes right through the target's sphere of arrival.
        let mut flight = launch(&sky, v(-0.05 * side, 0.05, -0.3), HomingConfig::default().with_flourish(TAU));
        if let Some(angle) = for_one_flight {
            flight.restart_with_flourish(angle).unwrap();
        }
        let angle = for_one_flight.unwrap_or(TAU);
        let (mut nose, mut turned) = (sky.nose(), 0.0);
        let time = sky.until(&mut flight, 3.0, |sky, flight| {
            assert_eq!(flight.status(), Status::Running);
            assert_near(sky.position().y, 0.0, 1.0e-3);
            assert_near(sky.velocity.length(), (0.2 * 7.2 + 5.4 * (sky.time() - sky.dt / 2.0)).min(1.5 * 7.2), 0.05);
            turned += signed_angle(std::mem::replace(&mut nose, sky.nose()), sky.nose(), Vector::Y);
            turned * side > angle - 1.0e-3
        });
        assert_near(time, 0.1 * 7.2 / 5.4 + angle / TAU, 2.5 * sky.dt);
        assert_near(turned * side, angle, TAU * sky.dt);
        fly(&mut sky, &mut flight, 3.0, |_| ());
        assert_eq!(flight.config().flourish.angle, Some(TAU));
    });
}

#[test]
fn it_leads_a_moving_target_and_hits_on_the_first_pass() {
    let crossing = [0.0, 70.0, 180.0].map(|degrees| (bearing(degrees) * 4.2, bearing(degrees + 90.0) * CRUISE / 2.0));
    let closing = [(v(0.5, 0.3, -30.0), Vector::Z * 25.0), (v(3.0, 1.0, -12.0), v(-1.0, 0.0, 9.0))];
    at_each_rate_for(crossing.into_iter().chain(closing), |rate, (start, velocity)| {
        let mut sky = Sky::new(rate, Vector::ZERO);
        let prey = sky.add_mover(start, velocity);
        let (mut flight, mut turned) = (launch(&sky, prey, HomingConfig::default()), 0.0);
        fly(&mut sky, &mut flight, 3.0, |sky| turned += sky.spin * sky.dt);
        assert!(turned < 1.4 * PI, "it turned through {turned}");
        assert_at(
            sky.position(),
            sky.world.bodies[prey].translation(),
            0.15 + 2.0 * (CRUISE + velocity.length()) * sky.dt,
        );
    });
}

#[test]
fn it_catches_any_slower_target_however_close_it_starts() {
    at_each_rate(|rate| {
        let mut rng = fastrand::Rng::with_seed(4);
        for _ in 0..300 {
            let mut sky = Sky::new(rate, Vector::ZERO);
            let prey = sky.add_mover(
                any_direction(&mut rng) * rng.f32() * 3.0,
                any_direction(&mut rng) * rng.f32() * CRUISE * 0.6,
            );
            let mut flight = launch(&sky, prey, HomingConfig::default());
            fly(&mut sky, &mut flight, 6.0, |_| ());
        }
    });
}

#[test]
fn touching_a_solid_target_is_arrival() {
    at_each_rate_for([0, 1], |rate, kind| {
        let mut sky = Sky::every_kind(rate, Vector::ZERO).into_iter().nth(kind).unwrap();
        let (rock, _) =
            sky.world.insert(RigidBodyBuilder::fixed().translation(v(1.0, 0.0, -6.0)), ColliderBuilder::ball(2.0));
        sky.world.insert_collider(ColliderBuilder::ball(5.0).sensor(true), Some(rock));
        let mut flight = launch(&sky, rock, HomingConfig::default());
        fly(&mut sky, &mut flight, 1.0, |_| ());
        assert_near(sky.position().distance(v(1.0, 0.0, -6.0)), 2.1, CRUISE * sky.dt + 0.02);
    });
}

#[test]
fn it_can_be_retargeted_smoothly_and_flown_again() {
    at_each_rate(|rate| {
        let mut sky = Sky::new(rate, Vector::ZERO);
        let mut flight = launch(&sky, bearing(0.0) * 20.0, HomingConfig::default());
        sky.run(&mut flight, 0.5);
        flight.set_target(Target::Point(v(4.0, 2.0, 3.0)));
        let mut last = sky.velocity;
        fly(&mut sky, &mut flight, 3.0, |sky| {
            assert_at(sky.velocity, std::mem::replace(&mut last, sky.velocity), 1.01 * CRUISE * TAU * sky.dt)
        });
        flight.set_target(Target::Point(Vector::ZERO));
        flight.restart();
        assert_eq!(flight.status(), Status::Running);
        fly(&mut sky, &mut flight, 3.0, |_| ());
        assert_at(sky.position(), Vector::ZERO, 0.15);
    });
}

#[test]
fn it_flies_to_the_last_known_place_of_a_removed_target_and_says_so() {
    at_each_rate(|rate| {
        let mut sky = Sky::new(rate, Vector::ZERO);
        let prey = sky.add_mover(v(0.0, 0.0, -10.0), Vector::X);
        let (mut flight, mut events) = (launch(&sky, prey, HomingConfig::default()), Vec::new());
        sky.run(&mut flight, 0.5);
        sky.world.remove_body(prey);
        sky.watch(&mut flight, 2.0, |_, flight| {
            assert!(matches!(flight.status(), Status::TargetLost | Status::Done));
            events.extend_from_slice(flight.events());
        });
        assert_eq!(events, [MotionEvent::TargetLost, MotionEvent::Finished]);
        assert_at(sky.position(), v(0.5, 0.0, -10.0), 0.15);
    });
}

#[test]
fn a_planar_flight_holds_its_height() {
    at_each_rate_for(pairs(&[0.0, 0.6], &[v(4.0, 9.0, 2.0), v(0.6, 0.0, 0.0)]), |rate, (pitch, target)| {
        let body = RigidBodyBuilder::dynamic().translation(Vector::Y * 2.0).rotation(Vector::X * pitch);
        let mut sky = Sky::with(rate, body, ColliderBuilder::ball(0.1));
        let mut flight = launch(&sky, target, HomingConfig::default().with_planar(true).with_bank_angle(0.5));
        fly(&mut sky, &mut flight, 3.0, |sky| assert_near(sky.position().y, 2.0, 1.0e-3));
        assert_at(sky.position(), target.with_y(2.0), 0.15);
        assert_near(sky.nose().y, 0.0, 0.01);
    });
}

#[test]
fn it_banks_into_a_turn_and_levels_out() {
    at_each_rate_for([1.0, -1.0], |rate, side| {
        let mut sky = Sky::new(rate, Vector::ZERO);
        let mut flight = launch(&sky, v(-side * 5.0, 0.0, 20.0), HomingConfig::default().with_bank_angle(0.6));
        let lean = |sky: &Sky| (sky.rotation() * Vector::Y).dot(Vector::Y.cross(sky.nose())).asin();
        sky.run(&mut flight, 0.4);
        assert_near(lean(&sky) * side, 0.6, 0.06);
        sky.run(&mut flight, 1.5);
        assert_near(lean(&sky), 0.0, 0.005);
    });
}

#[test]
fn a_model_can_have_its_nose_on_any_axis() {
    at_each_rate_for([Vector::X, Vector::Y, Vector::Z], |rate, nose| {
        let mut sky = Sky::new(rate, Vector::ZERO);
        let mut flight = launch(&sky, v(-9.0, 0.0, -9.0), HomingConfig::default().with_local_forward(nose));
        sky.run(&mut flight, 1.0);
        assert!(degrees_between(sky.rotation() * nose, sky.velocity) < 0.5);
        fly(&mut sky, &mut flight, 3.0, |_| ());
    });
}

#[test]
fn knocked_aside_and_spun_it_recovers() {
    at_each_rate(|rate| {
        let mut sky = Sky::new(rate, Vector::ZERO);
        let mut flight = launch(&sky, bearing(0.0) * 15.0, HomingConfig::default());
        sky.run(&mut flight, 0.5);
        sky.world.bodies[sky.body].apply_impulse(Vector::X * 10.0, true);
        sky.world.bodies[sky.body].set_rotation(Rotation::from_rotation_y(-1.0), true);
        sky.run(&mut flight, 0.3);
        assert!(sky.position().x > 0.5);
        fly(&mut sky, &mut flight, 2.5, |_| ());
        assert_at(sky.position(), bearing(0.0) * 15.0, 0.15);
    });
}

#[test]
fn a_wall_blocks_it_and_it_goes_on_once_the_wall_is_gone() {
    at_each_rate_for([0.0, 35.0], |rate, degrees| {
        let mut sky = Sky::new(rate, Vector::ZERO);
        let wall = sky.add_wall(turned(block([-20.0, -20.0, -3.01], [20.0, 20.0, -3.0]), degrees));
        let mut flight = launch(&sky, bearing(0.0) * 10.0, HomingConfig::default());
        sky.until(&mut flight, 1.0, |sky, _| sky.position().dot(bearing(degrees)) > 2.85);
        sky.until(&mut flight, 0.5, |_, flight| {
            flight.status() == Status::Blocked && flight.events() == [MotionEvent::Blocked]
        });
        sky.watch(&mut flight, 3.0, |sky, _| assert!(sky.position().dot(bearing(degrees)) < 3.0));
        assert_eq!(flight.status(), Status::Blocked);
        sky.world.remove_collider(wall);
        fly(&mut sky, &mut flight, 2.0, |sky| assert!(sky.velocity.length() < 1.05 * CRUISE));
    });
}

#[test]
fn the_preview_is_the_path_that_it_then_flies() {
    at_each_rate_for(pairs(&[v(5.0, 2.0, 3.0), v(0.7, 0.2, 0.0)], &[None, Some(TAU)]), |rate, (target, flourish)| {
        for mut sky in Sky::every_kind(rate, Vector::ZERO) {
            let mut flight = launch(&sky, target, HomingConfig::default().with_flourish(flourish).with_bank_angle(0.5));
            let path = flight.preview(&View::from(&sky.world), 10.0).unwrap();
            fly(&mut sky, &mut flight, 10.0, |sky| {
                assert_at(sky.position(), path[sky.ticks.min(path.len() - 1)], 0.05)
            });
            assert_at(path[path.len() - 1], target, 0.15);
        }
    });
}
