//! Leaving the world for a seat or a ragdoll, and standing up again.

use WalkerState::*;

use crate::rig::*;
use crate::traversal::course::*;

fn suspended(rate: Real, frame: Frame, make: Make, blocks: &[Block]) -> Course {
    let mut course = Course::new(rate, frame, colliders_of(make, blocks), v(0.0, 0.0, 5.0));
    course.run(0.1);
    let rig = &mut *course.hero;
    rig.walker.suspend(&mut rig.world).unwrap();
    course.run(0.2);
    course
}

fn resume(course: &mut Course, near: Vector) -> Result<(), Error> {
    let (near, rig) = (course.pose() * near, &mut *course.hero);
    rig.walker.resume(&mut rig.world, near)
}

#[test]
fn a_suspended_walker_ignores_its_input_and_hinders_nothing() {
    at_each_rate(|rate| {
        let mut course = suspended(rate, Frame::Still, Make::Cuboid, &[floor()]);
        let ball =
            RigidBodyBuilder::dynamic().translation(v(-1.0, 1.0, 5.0)).linvel(Vector::X * 2.0).gravity_scale(0.0);
        let (ball, _) = course.hero.world.insert(ball, ColliderBuilder::ball(0.2));
        course.stick = AHEAD;
        course.jump();
        course.walker().dash();
        course.walker().launch(Vector::Y * 5.0);
        course.walker().knock_back(Vector::X * 5.0, 1.0);
        course.assert_stays(Suspended, 1.0, 1.0e-6);
        assert_at(course.hero.world.bodies[ball].translation(), v(1.0, 1.0, 5.0), 0.001);

        course.stick = Vector::ZERO;
        resume(&mut course, Vector::ZERO).unwrap();
        course.assert_stays(Idle, 0.5, 0.01);
    });
}

#[test]
fn it_resumes_at_the_nearest_room_on_its_own_side_of_a_wall_and_at_the_speed_of_its_ground() {
    let table = vec![floor(), block([-1.0, 0.7, -0.5], [1.0, 0.8, 0.9])];
    let walled_table = [table.clone(), vec![block([-9.0, 0.0, -0.55], [9.0, 3.0, -0.5])]].concat();
    let wall = vec![floor(), block([-9.0, 0.0, -1.0], [9.0, 3.0, 0.2])];
    let pit = vec![block([-9.0, -1.0, 1.5], [9.0, 0.0, 9.0])];
    for (blocks, near, nearest) in [
        (table, v(0.0, 0.1, 0.0), v(0.0, 0.0, -0.8)),
        (walled_table, v(0.0, 0.1, 0.0), v(0.0, 0.0, 1.2)),
        (wall, v(0.0, 0.9, 0.0), v(0.0, 0.0, 0.5)),
        (pit, v(0.0, 0.5, 0.0), v(0.0, 0.0, 1.5)),
    ] {
        at_each_rate_for(pairs(&FRAMES, &MAKES), |rate, (frame, make)| {
            let mut course = suspended(rate, frame, make, &blocks);
            resume(&mut course, near).unwrap();
            assert_at(course.feet(), nearest, 0.3);
            course.assert_stays(Idle, 0.5, 0.02);
            course.assert_outside();
        });
    }
}

#[test]
fn it_can_be_resumed_in_the_air_and_says_so() {
    let mut course = suspended(60.0, Frame::Still, Make::Cuboid, &[floor()]);
    let rig = &mut *course.hero;
    rig.walker.resume_at(&mut rig.world, Vector::Y * 20.0, Vector::X * 3.0).unwrap();
    assert!(matches!(rig.walker.events(), [WalkerEvent::StateChanged { from: Suspended, .. }]));
    course.run(1.0);
    assert_at(course.feet(), v(3.0, 20.0 - 0.5 * GRAVITY, 0.0), 0.05);
}

#[test]
fn it_stays_suspended_where_there_is_no_room() {
    let mut course = suspended(60.0, Frame::Still, Make::Mesh, &[floor(), block([-9.0, 0.6, -9.0], [9.0, 1.0, 4.5])]);
    assert!(matches!(resume(&mut course, v(0.0, 0.1, -3.0)), Err(Error::NoRoom { .. })));
    assert!(matches!(resume(&mut course, v(0.0, 50.0, 0.0)), Err(Error::NoRoom { .. })));
    assert_names(resume(&mut course, Vector::NAN), "near");
    course.assert_stays(Suspended, 0.2, 1.0e-6);
}

#[test]
fn it_lets_go_of_a_ledge_when_it_is_suspended() {
    let mut course = Course::among(60.0, Frame::Still, &[floor(), tower(2.6)], v(0.0, 1.0, -0.65));
    course.stick = AHEAD;
    course.until_it_is(Hanging, 0.5);
    course.stick = Vector::ZERO;
    let rig = &mut *course.hero;
    rig.walker.suspend(&mut rig.world).unwrap();
    resume(&mut course, v(0.0, 0.0, -0.5)).unwrap();
    course.assert_stays(Idle, 0.5, 0.01);
}

#[test]
fn it_does_not_resume_beyond_a_parapet_or_the_wall_of_a_dynamic_body() {
    let bench = block([-0.4, 0.0, -0.5], [1.2, 0.85, 0.5]);
    let roof = block([-0.4, 2.0, -9.0], [1.2, 2.1, 9.0]);
    for is_dynamic in [false, true] {
        let mut course = suspended(60.0, Frame::Still, Make::Cuboid, &[floor(), bench, roof]);
        let wall = cuboid_of(block([-0.5, 0.0, -9.0], [-0.4, if is_dynamic { 3.0 } else { 1.3 }, 9.0])).mass(5000.0);
        let body = if is_dynamic { RigidBodyBuilder::dynamic().lock_rotations() } else { RigidBodyBuilder::fixed() };
        course.hero.world.insert(body, wall);
        let beside = [-1.0, 1.0].map(|side| block([-0.4, 0.0, 0.5 * side], [1.2, 0.85, 3.0 * side]));
        for block in beside {
            course.lay(cuboid_of(block), Surface::default());
        }
        course.run(0.1);
        resume(&mut course, v(-0.2, 0.9, 0.0)).unwrap();
        assert!(course.feet().x > 1.2, "at {}", course.feet());
    }
}

#[test]
fn a_snapshot_carries_suspension_both_ways() {
    let mut course = suspended(60.0, Frame::Still, Make::Cuboid, &[floor()]);
    let seated = course.hero.walker.snapshot(&View::from(&course.hero.world)).unwrap();
    resume(&mut course, Vector::ZERO).unwrap();
    course.run(0.2);
    let standing = course.hero.walker.snapshot(&View::from(&course.hero.world)).unwrap();
    for (snapshot, state, feet) in [(seated, Suspended, Vector::Z * 5.0), (standing, Idle, Vector::ZERO)] {
        let rig = &mut *course.hero;
        rig.walker.restore(&mut rig.world, &snapshot).unwrap();
        course.assert_stays(state, 0.2, 0.01);
        assert_at(course.feet(), feet, 0.01);
        assert_eq!(course.hero.body().is_enabled(), state == Idle);
    }
}

#[test]
fn it_has_its_mass_and_holds_its_place_from_the_first_tick_at_any_time_scale() {
    at_each_rate_for([0.25, 1.0, 2.0], |rate, scale| {
        let mut rig = Rig::flat(rate);
        rig.walker.set_time_scale(scale);
        rig.walker.suspend(&mut rig.world).unwrap();
        rig.run(0.2);
        rig.walker.resume(&mut rig.world, Vector::X).unwrap();
        assert_near(rig.body().mass(), rig.walker.config().body.mass, 0.01);
        rig.assert_stays(0.3, 0.001);
    });
}

#[test]
fn a_rider_resumes_where_its_horse_has_room_too() {
    let mut rig = Rig::among(60.0, Make::Cuboid, &[floor(), tower(3.0)], Vector::Z * 3.0);
    let horse = ColliderBuilder::capsule_z(0.7, 0.3).translation(Vector::Y * 0.75);
    rig.world.insert_collider(horse, Some(rig.walker.body()));
    rig.walker.suspend(&mut rig.world).unwrap();
    rig.run(0.2);
    rig.walker.resume(&mut rig.world, Vector::Z * -0.5).unwrap();
    assert!((0.0..0.2).contains(&rig.feet().z), "at {}", rig.feet());
}

#[test]
fn a_rider_resumes_on_a_long_flight_of_stairs() {
    let mut rig = Rig::among(60.0, Make::Cuboid, &stairs(60, 0.2, 0.3), v(0.0, 12.0, -25.0));
    let horse = ColliderBuilder::capsule_z(0.7, 0.3).translation(Vector::Y * 0.75);
    rig.world.insert_collider(horse, Some(rig.walker.body()));
    rig.walker.suspend(&mut rig.world).unwrap();
    rig.run(0.2);
    rig.walker.resume(&mut rig.world, v(0.0, 6.2, -8.85)).unwrap();
    rig.run(1.0);
    assert_at(rig.feet(), v(0.0, 6.3, -8.85), 0.4);
}
