//! Wall slides and wall jumps.

use WalkerState::*;

use super::course::*;
use crate::rig::*;

fn beside_wall(rate: Real, frame: Frame, make: Make, height: Real) -> Course {
    Course::new(rate, frame, colliders_of(make, &[floor(), tower(40.0)]), v(0.0, height, -0.68))
}

fn sliding(rate: Real, frame: Frame) -> Course {
    let mut course = beside_wall(rate, frame, Make::Cuboid, 20.0);
    course.stick = AHEAD;
    course.run(0.6);
    course
}

#[test]
fn it_slides_at_its_speed_while_it_pushes_and_falls_freely_once_it_stops() {
    at_each_rate_for(pairs(&pairs(&FRAMES, &MAKES), &[0.0, 30.0]), |rate, ((frame, make), degrees)| {
        let mut course = beside_wall(rate, frame, make, 20.0);
        course.run(0.5);
        assert_near(course.velocity.y, -GRAVITY * 0.5, 0.2);
        course.stick = bearing(degrees);
        course.run(0.3);
        course.watch(1.0, |course| assert_near(course.velocity.y, -2.0, 0.06));
        course.stick = Vector::ZERO;
        course.run(0.5);
        assert_near(course.velocity.y, -2.0 - GRAVITY * 0.5, 0.2);
        assert_eq!(course.times_it_was(WallSliding), 1);
    });
}

#[test]
fn a_fast_fall_slows_to_a_slide_over_a_moment() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let mut course = beside_wall(rate, frame, Make::Cuboid, 35.0);
        course.until(2.0, |course| course.velocity.y < -10.0);
        course.stick = AHEAD;
        course.until_it_is(WallSliding, 0.5);
        let seconds = course.until(0.5, |course| course.velocity.y > -2.1);
        assert!(seconds >= 0.15, "it took {seconds} s");
    });
}

#[test]
fn it_rises_beside_a_wall_unhindered() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let mut course = beside_wall(rate, frame, Make::Cuboid, 0.0);
        course.stick = AHEAD;
        course.run(0.2);
        course.jump();
        assert_near(course.peak(0.6), 1.2, 0.036);
    });
}

#[test]
fn a_surface_can_forbid_slides_and_ledges() {
    at_each_rate(|rate| {
        let mut course = Course::among(rate, Frame::Still, &[floor()], Vector::ZERO);
        course.lay(cuboid_of(tower(2.6)), Surface::default().with_climbable(false));
        course.stick = AHEAD;
        course.run(0.3);
        course.jump();
        assert_near(course.until(2.0, |course| course.walker().is_grounded()), 2.0 * (2.4 / GRAVITY).sqrt(), 0.05);
        course.assert_never(Hanging);
        course.assert_never(WallSliding);
    });
}

#[test]
fn a_jump_during_a_slide_or_just_after_throws_it_away_and_up() {
    at_each_rate_for(pairs(&FRAMES, &[0.0, 0.1, 0.3]), |rate, (frame, late)| {
        let mut course = sliding(rate, frame);
        if late > 0.0 {
            course.stick = Vector::ZERO;
            course.run(late);
        }
        let start = course.feet().y;
        course.jump();
        course.tick();
        if late > 0.15 {
            return assert!(course.velocity.y < -2.0);
        }
        course.walker().set_jump(false);
        assert_near(course.velocity.z, 5.0, 0.05);
        assert_near(course.peak(0.6) - start, 1.2, 0.036);
        assert_eq!(course.hero.count(WalkerEvent::JumpedOff), 1);
    });
}

/// Jumps whenever it slides, and then pushes towards `next_wall(stick)`. Returns the greatest height.
fn wall_jump_for(course: &mut Course, seconds: Real, next_wall: fn(Vector) -> Vector) -> Real {
    let mut peak: Real = 0.0;
    course.stick = AHEAD;
    course.run(0.2);
    course.jump();
    course.watch(seconds, |course| {
        peak = peak.max(course.feet().y);
        if course.walker().events().contains(&WalkerEvent::JumpedOff) {
            course.stick = next_wall(course.stick);
        } else if course.state() == WallSliding {
            course.jump();
        }
    });
    peak
}

#[test]
fn two_walls_can_be_climbed_and_one_cannot() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let opposite = block([-5.0, 0.0, 1.5], [5.0, 40.0, 3.0]);
        let mut course = Course::among(rate, frame, &[floor(), tower(40.0), opposite], Vector::ZERO);
        assert!(wall_jump_for(&mut course, 6.0, |stick| -stick) > 10.0, "{:?}", course.states());
        let mut course = beside_wall(rate, frame, Make::Cuboid, 0.0);
        assert!(wall_jump_for(&mut course, 6.0, |stick| stick) < 2.45);
    });
}

#[test]
fn a_press_just_before_landing_is_an_ordinary_jump() {
    at_each_rate_for([0.1, 0.22], |rate, height| {
        let mut course = beside_wall(rate, Frame::Still, Make::Cuboid, 2.0);
        course.stick = AHEAD;
        course.until(2.0, |course| course.feet().y < height);
        assert_eq!(course.state(), WallSliding);
        course.jump();
        assert_near(course.peak(0.8), 1.2, 0.036);
        assert_eq!((course.hero.count(WalkerEvent::Jumped), course.hero.count(WalkerEvent::JumpedOff)), (1, 0));
    });
}

#[test]
fn a_press_before_the_slide_or_in_the_last_of_a_fall_from_it_is_no_wall_jump() {
    at_each_rate_for([false, true], |rate, is_early| {
        let mut course = beside_wall(rate, Frame::Still, Make::Cuboid, 4.0);
        course.run(0.4);
        course.stick = AHEAD;
        if !is_early {
            course.until(2.0, |course| course.feet().y < 0.6);
            course.stick = Vector::ZERO;
            course.run(0.1);
        }
        course.jump();
        course.run(0.5);
        assert_eq!(
            (course.hero.count(WalkerEvent::JumpedOff), course.hero.count(WalkerEvent::Jumped)),
            (0, usize::from(!is_early))
        );
    });
}
