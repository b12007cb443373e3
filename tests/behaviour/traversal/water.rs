//! Swimming and wading. The surface is at zero.

use WalkerState::*;

use super::course::*;
use crate::rig::*;

const AFLOAT: Real = -0.75 * 1.8;

fn sea() -> Block {
    block([-60.0, -30.0, -60.0], [60.0, 0.0, 60.0])
}

fn at_sea(rate: Real, frame: Frame, scenery: &[Block], feet: Vector) -> Course {
    Course::among(rate, frame, scenery, feet).with_sensor(sea(), Surface::water())
}

#[test]
fn it_floats_with_its_top_quarter_out_in_water_of_any_shape() {
    let shapes = [
        ColliderBuilder::cuboid(9.0, 9.0, 9.0),
        ColliderBuilder::cylinder(9.0, 9.0),
        ColliderBuilder::ball(9.0),
        colliders_of(Make::Hull, &[block([-9.0; 3], [9.0; 3])]).remove(0),
    ];
    at_each_rate_for(pairs(&pairs(&FRAMES, &[0, 1, 2, 3]), &[0.5, -3.0]), |rate, ((frame, shape), start)| {
        let mut course = Course::among(rate, frame, &[], Vector::Y * start);
        course.lay(shapes[shape].clone().translation(Vector::Y * -9.0).sensor(true), Surface::water());
        course.run(3.0);
        course.assert_stays(Swimming, 2.0, 0.01);
        assert_near(course.feet().y, AFLOAT, 0.01);
        assert_near(course.hero.abilities.1.swimming.depth(), -AFLOAT, 0.01);
        assert_eq!(course.times_it_was(Swimming), 1);
    });
}

#[test]
fn a_high_dive_splashes_is_slowed_and_comes_up() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let mut course = at_sea(rate, frame, &[], Vector::Y * 10.0);
        course.until_it_is(Swimming, 2.0);
        let [WalkerEvent::Splashed { impact_speed, .. }, _] = *course.walker().events() else { panic!("no splash") };
        assert_near(impact_speed, (2.0 * GRAVITY * (10.0 - AFLOAT)).sqrt(), 0.4);
        course.watch(4.0, |course| assert!(course.feet().y > -5.0));
        assert_near(course.feet().y, AFLOAT, 0.02);
        assert_eq!(course.states(), [Falling, Swimming]);
    });
}

#[test]
fn it_swims_dives_and_rises_at_its_speed_and_does_not_leap_out() {
    at_each_rate_for(pairs(&FRAMES, &[false, true]), |rate, (frame, by_buttons)| {
        let mut course = at_sea(rate, frame, &[], Vector::Y * AFLOAT);
        for direction in [AHEAD, Vector::NEG_Y, v(0.6, -0.8, 0.0), Vector::Y] {
            let is_pressed = by_buttons && direction.y.abs() == 1.0;
            course.stick = if is_pressed { Vector::ZERO } else { direction };
            course.walker().set_crouch(is_pressed && direction.y < 0.0);
            course.walker().set_jump(is_pressed && direction.y > 0.0);
            course.run(0.6);
            course.watch(0.5, |course| assert_at(course.velocity, direction * 3.0, 0.09));
            assert!(!course.walker().is_crouching());
        }
        assert!(course.peak(4.0) < AFLOAT + 0.02);
        assert_eq!(course.state(), Swimming);
    });
}

#[test]
fn a_beach_changes_its_state_once_each_way() {
    at_each_rate_for(pairs(&pairs(&FRAMES, &[5.0, 15.0, 40.0]), &[0.3, 1.0]), |rate, ((frame, degrees), throttle)| {
        let run = 1.0 / Real::to_radians(degrees).tan();
        let beach = ramp(v(0.0, -3.0, 3.0 * run), degrees, 100.0);
        let mut course = at_sea(rate, frame, &[beach], v(0.0, AFLOAT, 2.0 * run));
        course.run(0.5);
        course.hero.events.clear();
        course.walker().set_crouch(false);
        course.stick = AHEAD * throttle;
        course.until(40.0, |course| course.feet().y > 0.2);
        let gait = course.state();
        assert_eq!(course.states(), [gait]);
        course.stick = -AHEAD * throttle;
        course.until(40.0, |course| course.feet().z > 2.0 * run + 1.0);
        assert_eq!(course.states(), [gait, Swimming]);
    });
}

#[test]
fn it_wades_slower_in_deeper_water_and_jumps_as_usual() {
    at_each_rate_for(pairs(&FRAMES, &[0.5, 1.3, 1.4]), |rate, (frame, depth)| {
        let bed = block([-50.0, -9.0, -50.0], [50.0, -depth, 50.0]);
        let mut course = at_sea(rate, frame, &[bed], Vector::Y * -depth);
        course.stick = AHEAD;
        course.run(0.5);
        assert_near(course.velocity.length(), 5.0 - 2.0 * (depth / -AFLOAT).min(1.0), 0.05);
        course.jump();
        assert_near(course.peak(1.5), 1.2 - depth, 0.036);
        course.hero.assert_grounded();
        course.assert_never(Swimming);
    });
}

#[test]
fn it_stands_up_as_it_starts_to_swim() {
    at_each_rate(|rate| {
        let mut course = at_sea(rate, Frame::Still, &[block([-5.0, -9.0, -1.0], [5.0, 0.2, 5.0])], Vector::Y * 0.2);
        course.walker().set_crouch(true);
        course.stick = AHEAD;
        course.until_it_is(Swimming, 2.0);
        assert!(!course.walker().is_crouching());
    });
}

#[test]
fn it_climbs_out_onto_a_low_bank_or_jetty_and_not_a_high_one() {
    let banks = [(-9.0, 0.4), (-9.0, 0.0), (-9.0, -0.5), (0.3, 0.5), (-9.0, 1.0)];
    at_each_rate_for(pairs(&pairs(&FRAMES, &MAKES), &banks), |rate, ((frame, make), (underside, top))| {
        let bank = colliders_of(make, &[block([-9.0, underside, -30.0], [9.0, top, -2.0])]);
        let mut course = Course::new(rate, frame, bank, Vector::Y * AFLOAT).with_sensor(sea(), Surface::water());
        course.stick = bearing(20.0);
        course.watch(2.5, |course| course.assert_outside());
        assert_near(course.feet().y, if top < 0.6 { top } else { AFLOAT }, 0.01);
        assert_eq!(course.times_it_was(Swimming), 1);
    });
}

#[test]
fn it_drifts_with_a_current_across_volumes_that_touch() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let river = Surface::water().with_velocity(Vector::X * 2.0);
        let mut course = Course::among(rate, frame, &[], v(-3.0, -6.0, 0.0));
        for (x, y) in pairs(&[-20.0, 0.005], &[-8.0, -4.0]) {
            course = course.with_sensor(block([x, y, -9.0], [x + 20.0, y + 4.0, 9.0]), river);
        }
        let current = |course: &Course| course.pose().rotation.inverse() * Vector::X * 2.0;
        if frame == Frame::Tilted {
            let along = Surface::water().with_velocity(course.pose().rotation * Vector::X * 2.0);
            course.hero.surfaces.fill(along);
        }
        course.run(0.5);
        course.watch(2.0, |course| assert_near(course.velocity.y, 1.5, 0.05));
        course.run(3.0);
        assert_at(course.velocity, if frame == Frame::Tilted { Vector::X * 2.0 } else { current(&course) }, 0.02);
        assert_eq!(course.times_it_was(Swimming), 1);
    });
}

#[test]
fn it_stays_afloat_while_it_is_stunned() {
    at_each_rate(|rate| {
        let mut course = at_sea(rate, Frame::Still, &[], Vector::Y * AFLOAT);
        course.run(1.0);
        course.walker().knock_back(Vector::X * 6.0, 2.0);
        course.stick = AHEAD;
        course.watch(1.9, |course| {
            assert_eq!(course.state(), Stunned);
            assert_near(course.feet().y, AFLOAT, 0.05);
        });
        assert!(course.feet().x > 0.5 && course.feet().z == 0.0, "at {}", course.feet());
    });
}

#[test]
fn a_sleeper_is_floated_by_water_that_rises_and_set_down_as_it_drains() {
    at_each_rate(|rate| {
        let mut course = Course::among(rate, Frame::Still, &[floor()], Vector::ZERO);
        let tide = course
            .lay(ColliderBuilder::cuboid(9.0, 5.0, 9.0).translation(Vector::Y * -8.0).sensor(true), Surface::water());
        course.run(3.0);
        course.watch(12.0, |course| {
            let level = 3.0 - (course.hero.time - 9.0).abs();
            course.hero.world.colliders[tide].set_translation_wrt_parent(Vector::Y * (level - 5.0));
            assert_near(course.feet().y, (level + AFLOAT).max(0.0), 0.35);
        });
        assert_eq!(course.states(), [Swimming, Idle]);
    });
}

#[test]
fn it_climbs_out_over_a_bank_that_slopes_and_from_water_that_it_wades() {
    at_each_rate_for([(52.0, 9.0), (65.0, 9.0), (80.0, 9.0), (90.0, 1.0), (90.0, 1.4)], |rate, (degrees, depth)| {
        let foot = -3.0 + 3.4 / Real::to_radians(degrees).tan();
        let side = |x: Real| [v(x, -3.0, foot), v(x, 0.4, -3.0), v(x, 0.4, -30.0), v(x, -3.0, -30.0)];
        let bank = ColliderBuilder::convex_hull([side(-9.0), side(9.0)].as_flattened()).unwrap();
        let bed = cuboid_of(block([-9.0, -20.0, -9.0], [9.0, -depth, 9.0]));
        let mut course = Course::new(rate, Frame::Still, vec![bank, bed], Vector::Y * AFLOAT.max(-depth))
            .with_sensor(sea(), Surface::water());
        course.stick = AHEAD;
        course.watch(2.5, |course| course.assert_outside());
        assert_near(course.feet().y, 0.4, 0.01);
    });
}
