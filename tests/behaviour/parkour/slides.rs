//! Sliding in a crouch.

use WalkerState::*;

use crate::rig::*;
use crate::traversal::course::*;

fn run_and_crouch(course: &mut Course<Parkour>, throttle: Real) {
    course.stick = AHEAD * throttle;
    course.run(1.0);
    course.walker().set_crouch(true);
    course.tick();
}

#[test]
fn it_slides_some_three_metres_and_passes_under_a_bar() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let mut course =
            Course::parkour(rate, frame, Make::Cuboid, &[block([-5.0, 1.2, -6.5], [5.0, 2.0, -6.0])], Vector::ZERO);
        run_and_crouch(&mut course, 1.0);
        assert_eq!(course.state(), CrouchSliding);
        let start = course.feet();
        course.until(2.0, |course| course.state() != CrouchSliding);
        // From 5 m/s to 2 at 3.5 m/s².
        assert_near(start.z - course.feet().z, (25.0 - 4.0) / 7.0, 0.2);
        course.run(1.0);
        assert_eq!(course.times_it_was(CrouchSliding), 1);
    });
}

#[test]
fn it_gains_speed_downhill_as_on_ice() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let blocks = [ramp(v(0.0, 20.0, -3.0), -20.0, 50.0), block([-5.0, 19.0, -3.0], [5.0, 20.0, 3.0])];
        let mut course = Course::parkour(rate, frame, Make::Cuboid, &blocks, Vector::Y * 20.0);
        run_and_crouch(&mut course, 1.0);
        let speed = course.velocity.length();
        course.run(1.5);
        assert_eq!(course.state(), CrouchSliding);
        assert_near(course.velocity.length() - speed, 1.5 * GRAVITY * Real::to_radians(20.0).sin(), 0.4);
    });
}

#[test]
fn it_keeps_its_speed_through_a_jump() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let blocks = [ramp(v(0.0, 20.0, -3.0), -20.0, 50.0), block([-5.0, 19.0, -3.0], [5.0, 20.0, 3.0])];
        let mut course = Course::parkour(rate, frame, Make::Cuboid, &blocks, Vector::Y * 20.0);
        run_and_crouch(&mut course, 1.0);
        course.run(1.0);
        let speed = level(course.velocity).length();
        course.jump();
        course.run(0.1);
        course.walker().set_crouch(false);
        course.run(0.4);
        assert!(speed > 7.0 && !course.walker().is_grounded());
        assert_near(level(course.velocity).length(), speed, 0.05 * speed);
    });
}

#[test]
fn it_only_crouches_when_it_is_slow_and_stands_when_crouch_is_let_go() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let mut course = Course::parkour(rate, frame, Make::Cuboid, &[], Vector::ZERO);
        run_and_crouch(&mut course, 0.75);
        course.stick = AHEAD;
        course.run(1.0);
        course.assert_never(CrouchSliding);

        course.walker().set_crouch(false);
        run_and_crouch(&mut course, 1.0);
        course.walker().set_crouch(false);
        course.run(0.3);
        assert_eq!((course.times_it_was(CrouchSliding), course.state()), (1, Running));
    });
}

#[test]
fn crouch_that_is_pressed_in_a_vault_slides_on_landing() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let mut course =
            Course::parkour(rate, frame, Make::Cuboid, &[block([-9.0, 0.0, -6.3], [9.0, 0.9, -6.0])], Vector::ZERO);
        course.stick = AHEAD;
        course.until(2.0, |course| course.feet().z < -4.8);
        course.jump();
        course.until_it_is(Vaulting, 0.1);
        course.walker().set_crouch(true);
        course.until_it_is(CrouchSliding, 1.5);
    });
}

#[test]
fn crouch_that_is_pressed_in_a_jump_lands_it_straight_in_a_slide() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let mut course = Course::parkour(rate, frame, Make::Cuboid, &[], Vector::ZERO);
        course.stick = AHEAD;
        course.run(0.5);
        course.jump();
        course.until_it_is(Falling, 1.0);
        course.walker().set_crouch(true);
        course.until(1.0, |course| course.walker().is_grounded());
        course.run(0.1);
        assert!(course.states().ends_with(&[Falling, CrouchSliding]), "{:?}", course.states());
    });
}

#[test]
fn a_slide_over_kerbs_neither_gains_speed_nor_leaves_the_ground() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let mut course = Course::parkour(rate, frame, Make::Cuboid, &stairs(2, 0.25, 0.8), Vector::Z * 5.5);
        run_and_crouch(&mut course, 1.0);
        course.watch(1.0, |course| {
            assert!(level(course.velocity).length() < 5.05 && course.feet().y < 0.52, "at {}", course.velocity);
        });
        assert!(course.feet().y > 0.48);
    });
}
