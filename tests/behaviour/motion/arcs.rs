//! Timed circle moves.

use crate::rig::*;

const CENTRE: Vector = Vector::new(1.0, 2.0, -1.0);
const ARM: Vector = Vector::new(3.0, 0.5, 0.0);

fn round_centre(radians: Real) -> Vector {
    CENTRE + Rotation::from_rotation_y(radians) * ARM
}

fn by(sky: &Sky, degrees: Real, seconds: Real) -> CircleMove {
    CircleMove::by(sky.body, Target::Point(CENTRE), degrees.to_radians(), seconds).unwrap()
}

fn finish(sky: &mut Sky, arc: &mut CircleMove) -> Real {
    sky.until(arc, 10.0, |_, arc| arc.status() == Status::Done)
}

#[test]
fn it_goes_round_by_its_angle_on_time_and_ends_at_rest_whatever_the_body() {
    at_each_rate_for([(90.0, 1.013), (-90.0, 0.377), (720.0, 2.71)], |rate, (degrees, seconds): (Real, Real)| {
        for mut sky in Sky::every_kind(rate, round_centre(0.0)) {
            let (mut arc, mut events) = (by(&sky, degrees, seconds), Vec::new());
            let time = sky.until(&mut arc, 5.0, |sky, arc| {
                assert_at(sky.position(), round_centre(degrees.to_radians() * (sky.time() / seconds).min(1.0)), 0.005);
                events.extend_from_slice(arc.events());
                arc.status() == Status::Done
            });
            assert_near(time, seconds, sky.dt);
            sky.watch(&mut arc, 1.0, |sky, arc| {
                assert!(sky.velocity.length() < 1.0e-3 && sky.spin < 1.0e-3 && arc.events().is_empty())
            });
            assert!(degrees_between(sky.nose(), bearing(degrees)) < 0.1);
            assert_eq!(events, [MotionEvent::Finished]);
        }
    });
}

#[test]
fn it_goes_to_a_bearing_the_short_way() {
    at_each_rate(|rate| {
        let mut sky = Sky::new(rate, bearing(170.0) * 2.0);
        let mut arc = CircleMove::to(sky.body, Target::Point(Vector::ZERO), Real::to_radians(-170.0), 1.0).unwrap();
        sky.watch(&mut arc, 1.0, |sky, _| assert_at(sky.position(), bearing(170.0 + 20.0 * sky.time()) * 2.0, 0.005));
    });
}

#[test]
fn it_can_use_another_axis_and_bearing_zero_and_leave_the_body_unturned() {
    at_each_rate_for([(None, -Vector::X), (Some(Vector::X), Vector::Y)], |rate, (bearing_zero, end)| {
        let mut sky = Sky::new(rate, v(0.6, -0.8, 4.0));
        let mut config = CircleMoveConfig::default().with_axis(Vector::Z * 3.0).with_turns_body(false);
        config.bearing_zero = bearing_zero;
        let arc = CircleMove::to(sky.body, Target::Point(Vector::ZERO), FRAC_PI_2, 1.0).unwrap();
        finish(&mut sky, &mut arc.with_config(config).unwrap());
        assert_at(sky.position(), end.with_z(4.0), 0.005);
        assert_eq!(sky.rotation(), Rotation::IDENTITY);
    });
}

#[test]
fn it_circles_a_moving_body() {
    at_each_rate(|rate| {
        let mut sky = Sky::new(rate, round_centre(0.0));
        let centre = sky.add_mover(CENTRE, v(2.0, 1.0, 0.0));
        let mut arc = CircleMove::by(sky.body, Target::Body(centre), PI, 1.0).unwrap();
        sky.watch(&mut arc, 1.0, |sky, _| {
            assert_at(sky.position(), round_centre(PI * sky.time()) + v(2.0, 1.0, 0.0) * sky.time(), 0.005)
        });
    });
}

type Formula = fn(Real) -> Real;

/// Each easing beside an independent implementation of it.
fn easings() -> Vec<(Easing, Formula)> {
    use simple_easing::*;
    let curves: [(Curve, [Formula; 3]); 9] = [
        (Curve::Quad, [quad_in, quad_out, quad_in_out]),
        (Curve::Cubic, [cubic_in, cubic_out, cubic_in_out]),
        (Curve::Quart, [quart_in, quart_out, quart_in_out]),
        (Curve::Quint, [quint_in, quint_out, quint_in_out]),
        (Curve::Sine, [sine_in, sine_out, sine_in_out]),
        (Curve::Expo, [expo_in, expo_out, expo_in_out]),
        (Curve::Back, [back_in, back_out, back_in_out]),
        (Curve::Elastic, [elastic_in, elastic_out, elastic_in_out]),
        (Curve::Bounce, [bounce_in, bounce_out, bounce_in_out]),
    ];
    curves
        .into_iter()
        .flat_map(|(curve, shapes)| {
            [Easing::In(curve), Easing::Out(curve), Easing::InOut(curve)].into_iter().zip(shapes)
        })
        .collect()
}

#[test]
fn the_angle_follows_each_easing_and_the_reverse_retraces_it() {
    at_each_rate_for(easings(), |rate, (easing, curve)| {
        let mut sky = Sky::new(rate, round_centre(0.0));
        let place = |share: Real| {
            round_centre(
                FRAC_PI_2
                    * if share < 1.0e-4 {
                        0.0
                    } else if share > 0.9999 {
                        1.0
                    } else {
                        curve(share)
                    },
            )
        };
        let mut there = by(&sky, 90.0, 2.0).with_easing(easing);
        sky.watch(&mut there, 2.0, |sky, _| assert_at(sky.position(), place(sky.time() / 2.0), 0.005));
        let mut back = there.reversed().unwrap();
        sky.watch(&mut back, 2.0, |sky, _| assert_at(sky.position(), place(2.0 - sky.time() / 2.0), 0.005));
    });
}

#[test]
fn a_move_reversed_half_way_returns_to_its_start_and_an_unstarted_to_cannot_be() {
    at_each_rate(|rate| {
        let mut sky = Sky::new(rate, round_centre(0.0));
        let mut arc =
            CircleMove::to(sky.body, Target::Point(CENTRE), 1.0, 2.0).unwrap().with_easing(Easing::In(Curve::Cubic));
        assert!(matches!(arc.reversed(), Err(Error::NotStarted)));
        sky.run(&mut arc, 1.5);
        assert_near(finish(&mut sky, &mut arc.reversed().unwrap()), 1.5, sky.dt);
        assert_at(sky.position(), round_centre(0.0), 0.005);
    });
}

#[test]
fn a_copy_on_another_body_runs_by_itself() {
    at_each_rate(|rate| {
        let mut sky = Sky::new(rate, round_centre(0.0));
        let other = sky.add_mover(CENTRE + Vector::Z, Vector::ZERO);
        let mut arc = by(&sky, 90.0, 1.0);
        sky.run(&mut arc, 0.5);
        let mut copy = arc.for_body(other).unwrap();
        sky.watch(&mut arc, 1.5, |sky, _| copy.update(&mut sky.world).unwrap());
        assert_at(sky.position(), round_centre(FRAC_PI_2), 0.005);
        assert_at(sky.world.bodies[other].translation(), CENTRE + Vector::X, 0.005);
    });
}

#[test]
fn its_clock_waits_while_it_is_paused_or_blocked() {
    at_each_rate(|rate| {
        let mut sky = Sky::new(rate, round_centre(0.0));
        let wall = sky.add_wall(block([0.9, -9.0, -9.0], [1.0, 9.0, -1.0]));
        let mut arc = by(&sky, 180.0, 2.0);
        sky.run(&mut arc, 0.5);
        arc.pause();
        sky.watch(&mut arc, 1.0, |sky, _| assert_at(sky.position(), round_centre(PI / 4.0), 0.005));
        arc.resume();
        sky.run(&mut arc, 3.0);
        assert_eq!(arc.status(), Status::Blocked);
        sky.world.remove_collider(wall);
        assert!(finish(&mut sky, &mut arc) > 0.9);
        assert_at(sky.position(), round_centre(PI), 0.01);
    });
}

#[test]
fn a_move_that_was_cut_short_is_undone_by_no_more_than_it_did_even_in_a_sequence() {
    at_each_rate(|rate| {
        let mut sky = Sky::new(rate, round_centre(0.0));
        let mut arc = by(&sky, 90.0, 3.0);
        sky.run(&mut arc, 1.0);
        let mut sequence = Sequence::new(sky.body, [arc.reversed().unwrap().into()]).unwrap().with_ping_pong(true);
        for degrees in [0.0, 30.0, 30.0] {
            sky.run(&mut sequence, 1.0);
            assert_at(sky.position(), round_centre(Real::to_radians(degrees)), 0.005);
        }
    });
}

#[test]
fn it_finishes_and_holds_a_body_that_gravity_does_not_move_in_the_usual_way() {
    let (body, weightless) =
        (RigidBodyBuilder::dynamic().translation(round_centre(0.0)), ColliderBuilder::ball(0.1).density(0.0));
    at_each_rate(|rate| {
        let skies = [
            Sky::with(rate, body.clone().enabled_translations(true, false, true), ColliderBuilder::ball(0.1)),
            Sky::with(rate, body.clone(), weightless.clone()),
            Sky::with(rate, body.clone().additional_mass(3.0), weightless.clone()),
        ];
        for mut sky in skies {
            let mut arc = by(&sky, 90.0, 1.0);
            sky.run(&mut arc, 3.0);
            assert_eq!(arc.status(), Status::Done);
            assert_at(sky.position(), round_centre(FRAC_PI_2), 0.005);
        }
    });
}
