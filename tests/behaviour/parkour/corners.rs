//! Hanging round corners, past seams, from eaves and from what gives.

use WalkerState::*;

use crate::rig::*;
use crate::traversal::course::*;

fn hanging(rate: Real, frame: Frame, scenery: Vec<ColliderBuilder>) -> Course {
    let mut course = Course::new(rate, frame, [vec![cuboid_of(floor())], scenery].concat(), v(0.0, 0.0, -0.6));
    course.run(0.1);
    course.stick = AHEAD * 0.3;
    course.jump();
    course.until_it_is(Hanging, 1.0);
    course.stick = Vector::ZERO;
    course.run(0.5);
    course
}

#[test]
fn it_goes_round_a_corner_inside_or_out() {
    let pillar = vec![block([-1.0, 0.0, -9.0], [1.0, 2.6, -1.0])];
    let nook = vec![tower(2.6), block([1.5, 0.0, -1.0], [5.0, 2.6, 9.0])];
    at_each_rate_for(pairs(&pairs(&FRAMES, &MAKES), &[true, false]), |rate, ((frame, make), is_outside)| {
        let mut course = hanging(rate, frame, colliders_of(make, if is_outside { &pillar } else { &nook }));
        course.stick = Vector::X;
        course.watch(3.0, |course| course.assert_outside());
        assert_eq!((course.state(), course.times_it_was(Hanging)), (Hanging, 1));
        assert_near(course.feet().y, 0.8, 0.02);
        assert_at(course.facing(), if is_outside { Vector::NEG_X } else { Vector::X }, 0.05);
        assert!((course.feet().z + 0.67).abs() > 2.5, "at {}", course.feet());
    });
}

#[test]
fn it_passes_a_seam_that_juts() {
    at_each_rate_for(pairs(&pairs(&FRAMES, &MAKES), &[0.04, 0.1, -0.1]), |rate, ((frame, make), jut)| {
        let halves = [block([-2.0, 0.0, -9.0], [1.0, 2.6, -1.0]), block([1.0, 0.0, -9.0], [9.0, 2.6, -1.0 + jut])];
        let mut course = hanging(rate, frame, colliders_of(make, &halves));
        course.stick = Vector::X;
        course.watch(2.0, |course| course.assert_outside());
        assert_eq!((course.state(), course.times_it_was(Hanging)), (Hanging, 1));
        assert_at(course.feet(), v(3.0, 0.8, -0.67 + jut), 0.3);
    });
}

#[test]
fn it_catches_the_eaves_of_a_steep_roof() {
    at_each_rate_for(pairs(&FRAMES, &[38.0, 44.0, 49.0]), |rate, (frame, degrees)| {
        let ridge = 2.6 + 3.0 * Real::to_radians(degrees).tan();
        let section = [(0.0, -1.0), (2.6, -1.0), (ridge, -4.0), (0.0, -4.0)];
        let corners: Vec<_> = [-5.0, 5.0].into_iter().flat_map(|x| section.map(|(y, z)| v(x, y, z))).collect();
        let mut course = hanging(rate, frame, vec![ColliderBuilder::convex_hull(&corners).unwrap()]);
        course.assert_stays(Hanging, 0.5, 0.01);
        assert_near(course.feet().y, 0.8, 0.05);
        course.stick = AHEAD;
        course.until(2.0, |course| course.walker().is_grounded());
        assert!(course.feet().y > 2.6, "at {}", course.feet());
    });
}

#[test]
fn it_weighs_on_what_it_hangs_from() {
    at_each_rate(|rate| {
        let mut course =
            Course::among(rate, Frame::Still, &[block([-9.0, -9.0, -9.0], [9.0, -8.0, 9.0])], v(0.0, 1.0, -0.65));
        let slab = cuboid_of(block([-1.0, 2.0, -3.0], [1.0, 2.6, -1.0])).mass(4000.0);
        let (slab, _) = course.hero.world.insert(RigidBodyBuilder::dynamic().gravity_scale(0.0).lock_rotations(), slab);
        course.stick = AHEAD * 0.3;
        course.until_it_is(Hanging, 0.5);
        course.stick = Vector::ZERO;
        course.run(0.5);
        let before = course.hero.world.bodies[slab].linvel().y;
        course.run(1.0);
        let weight = course.walker().config().body.mass * GRAVITY;
        assert_near(before - course.hero.world.bodies[slab].linvel().y, weight / 4000.0, 0.005);
    });
}
