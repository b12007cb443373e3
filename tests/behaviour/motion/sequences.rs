//! Sequences, repeats and ping-pong.

use crate::rig::*;

const ORIGIN: Target = Target::Point(Vector::ZERO);

fn finish(sky: &mut Sky, sequence: &mut Sequence) -> Real {
    sky.until(sequence, 60.0, |_, sequence| sequence.status() == Status::Done)
}

#[test]
fn a_hundred_repeats_are_late_by_under_one_tick_and_do_not_drift() {
    at_each_rate_for([0.0, 0.0517], |rate, wait| {
        let mut sky = Sky::new(rate, bearing(0.0) * 2.0);
        let arc = CircleMove::by(sky.body, ORIGIN, 0.4, 0.1371).unwrap();
        let mut sequence =
            Sequence::new(sky.body, [arc.into(), Step::wait(wait)]).unwrap().with_repeat(Repeat::Times(100));
        let time = sky.until(&mut sequence, 30.0, |sky, sequence| {
            let steady = wait == 0.0 && sky.time() < 13.7;
            assert!(
                !steady || (sky.velocity.length() - 2.0 * 0.4 / 0.1371).abs() < 0.06,
                "it hiccups: {}",
                sky.velocity
            );
            sequence.status() == Status::Done
        });
        assert_near(time - 100.0 * (0.1371 + wait), sky.dt / 2.0, sky.dt / 2.0 + 1.0e-4);
        assert_at(sky.position(), bearing(Real::to_degrees(40.0)) * 2.0, 0.005);
        assert!(degrees_between(sky.nose(), bearing(Real::to_degrees(40.0))) < 0.1);
    });
}

#[test]
fn ping_pong_undoes_moves_orbits_and_flights_in_reverse_order() {
    at_each_rate(|rate| {
        let start = bearing(0.0) * 2.0;
        let mut sky = Sky::new(rate, start);
        let steps = [
            Homing::new(sky.body, Target::Point(v(4.0, 1.0, -6.0)), HomingConfig::default()).unwrap().into(),
            CircleMove::to(sky.body, ORIGIN, 1.0, 0.71).unwrap().with_easing(Easing::Out(Curve::Quad)).into(),
            Step::wait(0.23),
            Step::orbit(Orbit::new(sky.body, ORIGIN, OrbitConfig::default()).unwrap(), 0.57),
        ];
        let (mut sequence, mut order) = (Sequence::new(sky.body, steps).unwrap().with_ping_pong(true), Vec::new());
        let mut resting_places = Vec::new();
        sky.until(&mut sequence, 10.0, |sky, sequence| {
            order.extend_from_slice(sequence.events());
            (sequence.events() == [MotionEvent::StepStarted(2)]).then(|| resting_places.push(sky.position()));
            sequence.status() == Status::Done
        });
        assert_eq!(order[..8], [0, 1, 2, 3, 3, 2, 1, 0].map(MotionEvent::StepStarted));
        assert_eq!(order[8..], [MotionEvent::Finished]);
        assert!(degrees_between(level(resting_places[0]), bearing(Real::to_degrees(1.0))) < 0.1);
        assert_at(resting_places[1], resting_places[0], 0.005);
        assert_at(sky.position(), start, 0.15);
    });
}

#[test]
fn for_ever_goes_on_and_steps_that_take_no_time_do_not_hang() {
    let mut sky = Sky::new(60.0, Vector::X);
    let arc = CircleMove::by(sky.body, ORIGIN, FRAC_PI_2, 0.25).unwrap();
    let mut sequence = Sequence::new(sky.body, [arc.into()]).unwrap().with_ping_pong(true).with_repeat(Repeat::Forever);
    sky.run(&mut sequence, 50.25);
    assert_at(sky.position(), -Vector::Z, 0.005);
    assert_eq!(sequence.status(), Status::Running);

    let mut idle = Sequence::new(sky.body, [Step::wait(0.0)]).unwrap().with_repeat(Repeat::Forever);
    sky.run(&mut idle, 0.1);
    assert_eq!(finish(&mut sky, &mut idle.with_repeat(Repeat::Times(0))), 0.0);
    assert_at(sky.position(), -Vector::Z, 0.005);
}

#[test]
fn a_step_for_another_body_a_bad_wait_or_no_steps_are_refused() {
    let mut sky = Sky::new(60.0, Vector::X);
    let other = CircleMove::by(sky.add_mover(Vector::Z, Vector::ZERO), ORIGIN, 1.0, 1.0).unwrap();
    assert_names(Sequence::new(sky.body, [other.into()]), "steps");
    assert_names(Sequence::new(sky.body, []), "steps");
    assert_names(Sequence::new(sky.body, [Step::wait(Real::NAN)]), "seconds");
}

#[test]
fn a_flown_patrol_does_not_creep() {
    let mut sky = Sky::new(60.0, Vector::ZERO);
    let flight = Homing::new(sky.body, Target::Point(Vector::X * 5.0), HomingConfig::default()).unwrap();
    let patrol = Sequence::new(sky.body, [flight.into()]).unwrap().with_ping_pong(true);
    finish(&mut sky, &mut patrol.with_repeat(Repeat::Times(15)));
    assert_at(sky.position(), Vector::ZERO, 0.15);
}
