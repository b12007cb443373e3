//! Flying.

use WalkerState::*;

use super::course::*;
use crate::rig::*;

#[test]
fn it_flies_in_three_dimensions_holds_still_and_falls_once_flying_is_off() {
    at_each_rate_for([Frame::Still, Frame::Tilted], |rate, frame| {
        let mut course = Course::among(rate, frame, &[floor()], Vector::ZERO);
        course.hero.abilities.0.set_flying(true);
        for direction in [Vector::Y, v(0.6, 0.0, 0.8), v(0.0, -0.28, -0.96)] {
            course.stick = direction;
            course.run(0.5);
            course.watch(0.5, |course| assert_at(course.velocity, direction * 6.0, 0.06));
        }
        course.stick = Vector::ZERO;
        course.run(0.3);
        course.assert_stays(Flying, 2.0, 0.005);
        let height = course.feet().y;
        course.hero.abilities.0.set_flying(false);
        assert_near(course.until_it_is(Landing, 2.0), (2.0 * height / GRAVITY).sqrt(), 0.04);
        assert_eq!(course.states()[..3], [Flying, Falling, Landing]);
    });
}

#[test]
fn it_slides_along_walls_floors_and_ceilings() {
    let roof = block([-50.0, 4.0, -50.0], [50.0, 5.0, 50.0]);
    let wall = block([-50.0, 0.0, -2.0], [50.0, 4.0, -1.0]);
    at_each_rate_for(pairs(&MAKES, &[AHEAD, Vector::Y, Vector::NEG_Y]), |rate, (make, into)| {
        let mut course = Course::new(rate, Frame::Still, colliders_of(make, &[floor(), roof, wall]), Vector::Y);
        course.hero.abilities.0.set_flying(true);
        course.stick = Vector::X * 0.8 + into * 0.6;
        course.run(2.0);
        course.watch(1.0, |course| {
            course.assert_outside();
            assert_at(course.velocity, Vector::X * 4.8, 0.15);
            assert!(course.feet().y > -0.01);
        });
    });
}
