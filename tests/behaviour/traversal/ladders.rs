//! Ladders.

use WalkerState::*;

use super::course::*;
use crate::rig::*;

fn at_foot(rate: Real, frame: Frame, height: Real) -> Course {
    Course::among(rate, frame, &[floor(), tower(height)], Vector::ZERO)
        .with_sensor(ladder(0.0, height), Surface::ladder())
}

fn half_way_up(rate: Real, frame: Frame) -> Course {
    let mut course = at_foot(rate, frame, 8.0);
    course.stick = AHEAD;
    course.until(3.0, |course| course.feet().y > 4.0);
    course
}

#[test]
fn it_climbs_at_its_speed_holds_still_and_climbs_down() {
    at_each_rate_for(pairs(&FRAMES, &[0.0, 15.0, -15.0]), |rate, (frame, lean)| {
        let tilt = Pose::new(AHEAD, Vector::X * Real::to_radians(-lean));
        let leaning = |(half, pose): Block| (half, tilt * pose.append_translation(-AHEAD));
        let mut course = Course::among(rate, frame, &[floor(), leaning(tower(12.0))], Vector::Z)
            .with_sensor(leaning(ladder(0.0, 12.0)), Surface::ladder());
        let along = tilt.rotation * Vector::Y;
        course.stick = AHEAD;
        course.until_it_is(Climbing, 1.0);
        course.run(0.3);
        course.watch(1.5, |course| assert_at(course.velocity, along * 3.0, 0.09));
        course.stick = Vector::ZERO;
        course.assert_stays(Climbing, 2.0, 0.01);
        course.stick = -AHEAD;
        course.watch(1.0, |course| assert_at(course.velocity, along * -3.0, 0.09));
        assert!(degrees_between(course.facing(), AHEAD) < 1.0);
        assert_eq!(course.times_it_was(Climbing), 1);
    });
}

#[test]
fn a_stick_that_wavers_about_sixty_degrees_does_not_step_on_and_off() {
    at_each_rate(|rate| {
        let mut course = at_foot(rate, Frame::Still, 8.0);
        course.stick = AHEAD;
        course.until_it_is(Climbing, 1.0);
        for degrees in [63.0, 57.0, -63.0, -57.0] {
            course.stick = bearing(degrees);
            course.tick();
            assert_eq!(course.hero.walker.state(), Climbing);
        }
    });
}

#[test]
fn it_takes_hold_from_within_sixty_degrees_and_not_in_passing() {
    at_each_rate_for([0.0, 40.0, -60.0, 70.0, 90.0], |rate, degrees| {
        let heading = bearing(degrees);
        let mut course = Course::among(rate, Frame::Still, &[floor(), tower(9.0)], v(0.0, 0.0, -0.65) - heading * 3.0)
            .with_sensor(ladder(0.0, 9.0), Surface::ladder());
        course.hero.set_off(heading);
        course.stick = heading;
        course.run(1.5);
        assert_eq!(course.feet().y > 2.0, Real::abs(degrees) <= 60.0, "at {}", course.feet());
        assert_eq!(course.times_it_was(Climbing), usize::from(Real::abs(degrees) <= 60.0));
    });
}

#[test]
fn at_the_top_it_steps_onto_the_floor_wherever_the_ladder_ends() {
    at_each_rate_for(pairs(&pairs(&FRAMES, &MAKES), &[0.0, 1.0, 2.5, -0.4]), |rate, ((frame, make), extra)| {
        let mut course = Course::new(rate, frame, colliders_of(make, &[floor(), tower(4.0)]), Vector::ZERO)
            .with_sensor(ladder(0.0, 4.0 + extra), Surface::ladder());
        course.stick = AHEAD;
        course.watch(2.3, |course| {
            course.assert_outside();
            assert!(course.feet().y < 4.15);
        });
        assert_near(course.feet().y, 4.0, 0.01);
        assert!(course.feet().z < -2.0, "at {}", course.feet());
        let afterwards: Vec<_> = course.states().into_iter().skip_while(|state| *state != Climbing).skip(1).collect();
        assert!(afterwards.iter().all(|state| matches!(state, Walking | Running)), "{afterwards:?}");
    });
}

#[test]
fn at_the_bottom_it_walks_away() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let mut course = half_way_up(rate, frame);
        course.stick = -AHEAD;
        course.watch(2.5, |course| assert!(course.feet().y > -0.01));
        assert!(course.feet().z > 2.0, "at {}", course.feet());
        assert_eq!(course.times_it_was(Climbing), 1);
        course.assert_never(Falling);
    });
}

#[test]
fn walking_over_the_edge_above_a_ladder_takes_hold_without_a_fall() {
    at_each_rate_for(pairs(&pairs(&FRAMES, &[0.0, 1.0, 2.5]), &[0.2, 1.0]), |rate, ((frame, extra), throttle)| {
        let mut course = Course::among(rate, frame, &[floor(), tower(4.0)], v(0.1, 4.0, -3.0))
            .with_sensor(ladder(0.0, 4.0 + extra), Surface::ladder());
        let (feet, back) = (course.hero.feet(), course.pose().rotation * -AHEAD);
        let rig = &mut *course.hero;
        rig.walker.teleport_facing(&mut rig.world, feet, back).unwrap();
        course.stick = -AHEAD * throttle;
        course.until(12.0, |course| {
            course.assert_outside();
            assert!(course.velocity.y > -3.1);
            course.feet().z > 0.5
        });
        assert_near(course.feet().y, 0.0, 0.01);
        assert_eq!(course.times_it_was(Climbing), 1);
        course.assert_never(Falling);
    });
}

#[test]
fn a_jump_pushes_it_off_although_the_stick_still_points_at_the_ladder() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let mut course = half_way_up(rate, frame);
        course.jump();
        course.watch(0.45, |course| assert_ne!(course.state(), Climbing));
        assert!(course.feet().z > 0.5, "at {}", course.feet());
        assert_eq!((course.hero.count(WalkerEvent::JumpedOff), course.hero.count(WalkerEvent::Jumped)), (1, 0));
    });
}

#[test]
fn it_falls_if_it_lets_go_is_struck_or_loses_the_ladder() {
    let mishaps: [fn(&mut Course); 5] = [
        |course| course.walker().set_crouch(true),
        |course| course.walker().knock_back(Vector::Z * 3.0, 0.2),
        |course| course.hero.body_mut().apply_impulse(Vector::X * 400.0, true),
        |course| *course.hero.surfaces.last_mut().unwrap() = Surface::default(),
        |course| {
            let (ladder, _) = course.hero.world.colliders.iter().find(|(_, collider)| collider.is_sensor()).unwrap();
            course.hero.world.remove_collider(ladder);
        },
    ];
    at_each_rate_for(0..mishaps.len(), |rate, mishap| {
        let mut course = half_way_up(rate, Frame::Still);
        course.stick = Vector::ZERO;
        course.run(0.1);
        mishaps[mishap](&mut course);
        course.watch(1.2, |course| assert_ne!(course.state(), Climbing));
        assert_near(course.feet().y, 0.0, 0.01);
    });
}

#[test]
fn ladders_that_are_stacked_are_one_and_one_behind_a_wall_is_out_of_reach() {
    at_each_rate(|rate| {
        let mut course = Course::among(rate, Frame::Still, &[floor(), tower(9.0)], Vector::ZERO);
        for bottom in [0.0, 3.0, 6.0] {
            course = course.with_sensor(ladder(bottom, bottom + 3.0), Surface::ladder());
        }
        course.stick = AHEAD;
        course.run(0.6);
        course.watch(2.0, |course| assert_near(course.velocity.y, 3.0, 0.09));

        let screen = block([-5.0, 0.0, -0.89], [5.0, 9.0, -0.85]);
        let mut course = Course::among(rate, Frame::Still, &[floor(), screen], Vector::ZERO)
            .with_sensor(ladder(0.0, 9.0), Surface::ladder());
        course.stick = AHEAD;
        assert!(course.peak(1.0) < 0.01);
    });
}

#[test]
fn it_stops_at_the_top_of_a_ladder_that_leads_nowhere_and_drops_from_one_that_ends_in_the_air() {
    at_each_rate(|rate| {
        let mut course = Course::among(rate, Frame::Still, &[floor(), tower(20.0)], v(0.0, 6.0, -0.5))
            .with_sensor(ladder(5.0, 9.0), Surface::ladder());
        course.stick = AHEAD;
        course.run(2.0);
        course.assert_stays(Climbing, 0.5, 0.01);
        assert_near(course.feet().y, 8.6, 0.01);
        course.stick = -AHEAD;
        course.until_it_is(Falling, 2.5);
        assert_near(course.feet().y, 5.0 - 1.8, 0.25);
    });
}

#[test]
fn it_turns_round_at_the_top_and_climbs_down_again() {
    at_each_rate_for(pairs(&[0.0, 0.1, 0.5], &[0.0, 0.4]), |rate, (run_on, off_wall)| {
        let (half, pose) = ladder(0.0, 4.0);
        let mut course = Course::among(rate, Frame::Still, &[floor(), tower(4.0)], Vector::Z)
            .with_sensor((half, pose.append_translation(Vector::Z * off_wall)), Surface::ladder());
        course.stick = AHEAD;
        course.until(3.0, |course| course.feet().y > 3.9 && course.state() != Climbing);
        course.run(run_on);
        course.stick = -AHEAD;
        course.until(4.0, |course| course.feet().y < 0.01);
        course.assert_never(Falling);
    });
}

#[test]
fn it_climbs_past_a_floor_to_the_one_that_the_ladder_ends_at() {
    at_each_rate(|rate| {
        let storeys = [floor(), tower(3.0), block([-5.0, 5.7, -9.0], [5.0, 6.0, -1.0])];
        let mut course =
            Course::among(rate, Frame::Still, &storeys, Vector::ZERO).with_sensor(ladder(0.0, 6.0), Surface::ladder());
        course.stick = AHEAD;
        course.run(2.8);
        assert_near(course.feet().y, 6.0, 0.01);
    });
}

#[test]
fn letting_go_on_the_way_up_is_no_hop() {
    at_each_rate(|rate| {
        let mut course = half_way_up(rate, Frame::Still);
        let height = course.feet().y;
        course.walker().set_crouch(true);
        assert!(course.peak(1.5) < height + 0.01);
        assert_eq!(course.times_it_was(Climbing), 1);
    });
}
