//! Ropes and zip lines.

use std::f32::consts::TAU;

use WalkerState::*;

use crate::rig::*;
use crate::traversal::course::*;

const TOP: Vector = Vector::new(0.0, 12.0, -3.0);

/// Jumps from a tower to a rope that hangs 3 m out.
fn on_rope(rate: Real, frame: Frame, throttle: Real) -> Course<Parkour> {
    let mut course = Course::parkour(rate, frame, Make::Cuboid, &[], v(0.0, 6.0, -2.0));
    let platform = course.lay(cuboid_of(block([-1.0, 5.0, -2.0], [1.0, 6.0, 0.0])), Surface::default());
    course.lay(ColliderBuilder::capsule_y(4.0, 0.03).translation(TOP - Vector::Y * 4.03).sensor(true), Surface::rope());
    course.run(0.2);
    course.stick = AHEAD * throttle;
    course.jump();
    course.until_it_is(Swinging, 1.0);
    course.hero.world.remove_collider(platform);
    course.stick = Vector::ZERO;
    course
}

fn rope_length(course: &Course<Parkour>) -> Real {
    (course.feet() + Vector::Y * 1.8).distance(TOP)
}

#[test]
fn it_swings_with_the_period_of_a_pendulum() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let mut course = on_rope(rate, frame, 0.4);
        let length = rope_length(&course);
        course.until(5.0, |course| course.feet().z < TOP.z);
        let period =
            course.until(5.0, |course| course.feet().z > TOP.z) + course.until(5.0, |course| course.feet().z < TOP.z);
        assert_near(period / (TAU * (length / GRAVITY).sqrt()), 1.0, 0.05);
        assert_near(rope_length(&course), length, 0.02);
    });
}

#[test]
fn pumping_widens_the_swing_and_a_jump_keeps_its_speed() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let mut course = on_rope(rate, frame, 0.4);
        course.watch(8.0, |course| course.stick = Vector::Z * course.velocity.z.signum());
        course.stick = Vector::ZERO;
        course.until(5.0, |course| course.feet().z > TOP.z);
        course.until(5.0, |course| course.feet().z < TOP.z);
        let speed = -course.velocity.z;
        assert!(speed > 5.0, "at {speed} m/s");
        course.jump();
        course.run(0.3);
        assert_near(-course.velocity.z, speed, 0.05 * speed);
        course.until(3.0, |course| course.walker().is_grounded());
        assert_eq!(course.times_it_was(Swinging), 1);
    });
}

#[test]
fn it_climbs_a_rope_and_slides_off_its_end() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let mut course = on_rope(rate, frame, 0.4);
        let length = rope_length(&course);
        course.walker().set_crouch(true);
        course.stick = AHEAD;
        course.watch(1.0, |course| course.stick = course.facing());
        assert_near(rope_length(&course), length - 1.5, 0.05);
        course.stick = Vector::ZERO;
        course.until(6.0, |course| course.state() != Swinging);
        assert_near(rope_length(&course), 8.06, 0.1);
    });
}

/// Jumps up to a line that starts overhead, and falls by `degrees` for 20 m.
fn on_zip_line(rate: Real, frame: Frame, degrees: Real) -> Course<Parkour> {
    let mut course =
        Course::parkour(rate, frame, Make::Cuboid, &[block([-1.0, 0.0, -0.3], [1.0, 12.0, 2.0])], Vector::Y * 12.0);
    let start = Pose::from_parts(v(0.0, 14.9, 0.3), Rotation::from_rotation_x(-degrees.to_radians()));
    let line = ColliderBuilder::cuboid(0.02, 0.02, 10.0).position(start.prepend_translation(AHEAD * 10.0));
    course.lay(line.sensor(true), Surface::zip_line());
    course.run(0.5);
    course.assert_never(Zipping);
    course.jump();
    course.until_it_is(Zipping, 0.6);
    course
}

#[test]
fn it_runs_down_a_zip_line_by_gravity_and_flies_off_the_end() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let mut course = on_zip_line(rate, frame, 15.0);
        let pull = GRAVITY * Real::to_radians(15.0).sin();
        let time = course.until(5.0, |course| course.state() != Zipping);
        assert_near(time, (2.0 * 19.7 / pull).sqrt(), 0.2);
        course.run(0.1);
        assert_near(-course.velocity.z, (2.0 * 19.7 * pull).sqrt() * Real::to_radians(15.0).cos(), 0.4);
    });
}

#[test]
fn it_drops_from_a_zip_line_that_ends_in_a_wall() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let mut course = on_zip_line(rate, frame, 15.0);
        course.lay(cuboid_of(block([-5.0, 0.0, -12.0], [5.0, 20.0, -10.0])), Surface::default());
        course.until(6.0, |course| course.walker().is_grounded());
        assert_eq!(course.times_it_was(Zipping), 1);
    });
}

#[test]
fn it_hauls_itself_along_a_level_line_and_lets_go_on_crouch() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let mut course = on_zip_line(rate, frame, 0.0);
        course.stick = AHEAD;
        course.run(2.0);
        assert_at(course.velocity, AHEAD * 1.5, 0.05);
        course.walker().set_crouch(true);
        course.run(0.1);
        assert_eq!(course.state(), Falling);
    });
}

#[test]
fn a_jump_leaves_a_line_for_good() {
    at_each_rate_for(pairs(&FRAMES, &[Zipping, Swinging]), |rate, (frame, state)| {
        let mut course = if state == Zipping { on_zip_line(rate, frame, 15.0) } else { on_rope(rate, frame, 0.2) };
        course.run(1.5);
        course.jump();
        course.until(3.0, |course| course.walker().is_grounded());
        assert_eq!(course.times_it_was(state), 1);
    });
}

#[test]
fn it_stops_on_a_level_line_when_the_stick_is_let_go() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let mut course = on_zip_line(rate, frame, 0.0);
        course.stick = AHEAD;
        course.run(1.0);
        course.stick = Vector::ZERO;
        course.run(0.5);
        course.assert_stays(Zipping, 1.0, 0.02);
    });
}

#[test]
fn climbing_a_swinging_rope_does_not_speed_the_swing_and_that_dies_down() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let mut course = on_rope(rate, frame, 1.0);
        course.walker().set_crouch(true);
        course.stick = AHEAD;
        course.watch(3.0, |course| assert!(course.velocity.length() < 6.0, "at {}", course.velocity));
        course.walker().set_crouch(false);
        course.stick = Vector::ZERO;
        course.run(20.0);
        course.watch(2.0, |course| assert!(course.velocity.length() < 0.5, "at {}", course.velocity));
        assert_eq!((course.state(), course.times_it_was(Swinging)), (Swinging, 1));
    });
}

#[test]
fn a_navigator_that_is_thrown_past_a_rope_does_not_take_it() {
    let mut course = Course::<(Navigator, Parkour)>::build(60.0, Frame::Still, vec![cuboid_of(floor())], Vector::ZERO);
    course.lay(cuboid_of(block([-0.02, 1.0, -3.02], [0.02, 8.0, -2.98])).sensor(true), Surface::rope());
    course.hero.abilities.0.go_to(AHEAD * 10.0);
    course.until(2.0, |course| course.feet().z < -1.5);
    course.walker().launch(v(0.0, 5.0, -5.0));
    course.run(2.0);
    course.assert_never(Swinging);
}
