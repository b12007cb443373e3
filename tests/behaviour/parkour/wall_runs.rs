//! Running along walls.

use WalkerState::*;

use crate::rig::*;
use crate::traversal::course::*;

/// A wall on the right, whose face is at x = 1.
fn wall() -> Block {
    block([1.0, 0.0, -60.0], [2.0, 8.0, 5.0])
}

/// Runs up beside the wall, and jumps with the stick `degrees` into it.
fn leap(course: &mut Course<Parkour>, throttle: Real, degrees: Real) {
    course.stick = AHEAD * throttle;
    course.run(0.8);
    course.jump();
    course.run(0.1);
    course.stick = Rotation::from_rotation_y(-degrees.to_radians()) * AHEAD * throttle;
}

const START: Vector = Vector::new(0.55, 0.0, 0.0);

#[test]
fn it_runs_along_a_wall_for_its_time_over_seams_and_loses_little_height() {
    let panels: Vec<_> =
        (-2..20).map(|i| block([1.0, 0.0, -1.5 * i as Real], [2.0, 8.0, -1.5 * (i + 1) as Real])).collect();
    at_each_rate_for(pairs(&pairs(&FRAMES, &MAKES), &[10.0, 33.0]), |rate, ((frame, make), degrees)| {
        let mut course = Course::parkour(rate, frame, make, &panels, START);
        leap(&mut course, 1.0, degrees);
        course.until_it_is(WallRunning, 0.6);
        let start = course.feet();
        let time = course.until(2.0, |course| {
            course.assert_outside();
            assert!(course.feet().y > start.y - 0.5, "at {}", course.feet());
            course.state() != WallRunning
        });
        assert_near(time, 1.5, 0.05);
        assert!(start.z - course.feet().z > 4.0 * 1.5, "at {}", course.feet());
        course.until(3.0, |course| course.walker().is_grounded());
        assert_eq!(course.times_it_was(WallRunning), 1);
    });
}

#[test]
fn it_follows_a_wall_that_curves_either_way() {
    at_each_rate_for(pairs(&FRAMES, &[true, false]), |rate, (frame, is_inside)| {
        let centre = v(if is_inside { -4.0 } else { 6.0 }, 0.0, -5.5);
        let panel = |i: i32| {
            let far = if is_inside { 5.0 } else { -5.0 };
            let (half, pose) = turned(block([far, 0.0, -0.45], [far + 0.3, 8.0, 0.45]), i as Real * 2.0 * far);
            (half, Pose::from_translation(centre) * pose)
        };
        let blocks: Vec<_> = (0..16).map(panel).chain([block([1.0, 0.0, -5.5], [1.3, 8.0, 0.0])]).collect();
        let mut course = Course::parkour(rate, frame, Make::Mesh, &blocks, START);
        leap(&mut course, 1.0, 20.0);
        course.until_it_is(WallRunning, 0.6);
        let time = course.until(2.0, |course| {
            course.stick = course.facing();
            course.state() != WallRunning
        });
        assert_near(time, 1.5, 0.05);
        assert_near(level(course.feet() - centre).length(), if is_inside { 4.67 } else { 5.33 }, 0.1);
    });
}

#[test]
fn a_jump_throws_it_off_with_its_speed_to_the_facing_wall() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let other = block([-2.5, 0.0, -60.0], [-1.5, 8.0, 5.0]);
        let mut course = Course::parkour(rate, frame, Make::Cuboid, &[wall(), other], START);
        leap(&mut course, 1.0, 20.0);
        course.until_it_is(WallRunning, 0.6);
        course.run(0.5);
        let along = course.velocity.z;
        course.jump();
        course.stick = v(-0.4, 0.0, -0.9);
        course.tick();
        assert_at(course.velocity, v(-4.0, (2.0 * GRAVITY * 1.2).sqrt(), along), 0.3);
        course.until_it_is(WallRunning, 1.0);
        assert_near(course.feet().x, -1.2, 0.05);
    });
}

#[test]
fn it_does_not_run_along_a_wall_that_is_not_meant() {
    let cases = [(0.7, 20.0, true), (1.0, 45.0, true), (1.0, 0.0, true), (1.0, 20.0, false)];
    at_each_rate_for(pairs(&FRAMES, &cases), |rate, (frame, (throttle, degrees, is_climbable))| {
        let mut course = Course::parkour(rate, frame, Make::Cuboid, &[], START.with_x(0.69));
        course.lay(cuboid_of(wall()), Surface::default().with_climbable(is_climbable));
        leap(&mut course, throttle, degrees);
        course.run(2.0);
        course.assert_never(WallRunning);
    });
}

#[test]
fn it_falls_where_the_wall_ends_or_something_is_in_its_way() {
    let short = vec![block([1.0, 0.0, -8.0], [2.0, 8.0, 5.0])];
    let corner = vec![wall(), block([-3.0, 0.0, -9.0], [1.0, 8.0, -8.0])];
    at_each_rate_for([short, corner], |rate, blocks| {
        let mut course = Course::parkour(rate, Frame::Sailing, Make::Cuboid, &blocks, START);
        leap(&mut course, 1.0, 20.0);
        course.until_it_is(WallRunning, 0.6);
        course.until(1.0, |course| course.state() != WallRunning);
        assert_near(course.feet().z, -8.0, 0.5);
        course.stick = Vector::ZERO;
        course.until(1.0, |course| course.walker().is_grounded());
    });
}

#[test]
fn the_next_wall_serves_afresh_after_a_gap() {
    let start = block([-3.0, 0.0, -5.0], [1.0, 4.0, 2.0]);
    let blocks = [start, block([1.0, 0.0, -8.0], [2.0, 12.0, 5.0]), block([1.1, 0.0, -30.0], [2.0, 12.0, -8.7])];
    at_each_rate_for(pairs(&FRAMES, &[Make::Cuboid, Make::Mesh]), |rate, (frame, make)| {
        let mut course = Course::parkour(rate, frame, make, &blocks, START.with_y(4.0));
        leap(&mut course, 1.0, 20.0);
        course.until_it_is(WallRunning, 0.6);
        course.stick = AHEAD;
        course.until(1.0, |course| course.feet().z < -8.5);
        course.stick = v(0.5, 0.0, -0.866);
        course.run(0.5);
        assert_eq!((course.state(), course.times_it_was(WallRunning)), (WallRunning, 2));
    });
}

#[test]
fn running_off_a_low_platform_beside_a_wall_is_no_wall_run() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let blocks = [wall(), block([-3.0, 0.0, -4.0], [1.0, 1.0, 2.0])];
        let mut course = Course::parkour(rate, frame, Make::Cuboid, &blocks, START.with_y(1.0));
        course.stick = v(0.2, 0.0, -0.98);
        course.run(2.0);
        course.assert_never(WallRunning);
    });
}
