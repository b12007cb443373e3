//! Climbing marked faces.

use WalkerState::*;

use crate::rig::*;
use crate::traversal::course::*;

fn at_faces(rate: Real, frame: Frame, faces: Vec<ColliderBuilder>) -> Course<Parkour> {
    let mut course = Course::parkour(rate, frame, Make::Cuboid, &[], Vector::ZERO);
    for face in faces {
        course.lay(face, Surface::climbing_face());
    }
    course.stick = AHEAD;
    course.until_it_is(FreeClimbing, 1.0);
    course
}

#[test]
fn it_climbs_in_any_direction_holds_when_released_and_mantles_at_the_top() {
    at_each_rate_for(pairs(&FRAMES, &MAKES), |rate, (frame, make)| {
        let mut course = at_faces(rate, frame, colliders_of(make, &[tower(6.0)]));
        course.run(1.0);
        for (stick, way) in [
            (AHEAD, Vector::Y),
            (Vector::X, Vector::X),
            (-AHEAD, Vector::NEG_Y),
            (v(-0.6, 0.0, -0.8), v(-0.6, 0.8, 0.0)),
        ] {
            course.stick = stick;
            course.run(0.5);
            assert_at(course.velocity, way * 1.5, 0.06);
        }
        course.stick = Vector::ZERO;
        course.tick();
        course.assert_stays(FreeClimbing, 1.0, 0.01);
        course.stick = AHEAD;
        course.until(4.0, |course| course.walker().is_grounded());
        assert_near(course.feet().y, 6.0, 0.02);
        assert_eq!((course.times_it_was(FreeClimbing), course.times_it_was(Mantling)), (1, 1));
    });
}

#[test]
fn it_climbs_a_face_that_is_rough_or_overhangs() {
    let rough: Vec<_> = (0..12)
        .map(|i| block([-5.0, 0.5 * i as Real, -9.0], [5.0, 0.5 * (i + 1) as Real, -1.0 + 0.06 * (i * 5 % 3) as Real]))
        .collect();
    let lean = Rotation::from_rotation_x(Real::to_radians(20.0));
    let overhang = (v(5.0, 3.2, 2.0), Pose::from_parts(v(0.0, 0.0, -1.5), lean).prepend_translation(v(0.0, 3.2, -2.0)));
    at_each_rate_for(
        pairs(&pairs(&FRAMES, &[Make::Cuboid, Make::Mesh]), &[true, false]),
        |rate, ((frame, make), is_rough)| {
            let mut course = at_faces(
                rate,
                frame,
                colliders_of(make, if is_rough { &rough } else { std::slice::from_ref(&overhang) }),
            );
            course.until(5.0, |course| {
                course.assert_outside();
                course.walker().is_grounded()
            });
            assert!(course.feet().y > 5.9, "at {}", course.feet());
            assert_eq!(course.times_it_was(FreeClimbing), 1);
        },
    );
}

#[test]
fn a_stick_that_is_held_sideways_takes_it_round_corners() {
    let pillar = vec![block([-1.0, 0.0, -9.0], [1.0, 8.0, -1.0])];
    let nook = vec![tower(8.0), block([1.5, 0.0, -1.0], [5.0, 8.0, 9.0])];
    for make in [Make::Cuboid, Make::Mesh] {
        at_each_rate_for(pairs(&FRAMES, &[true, false]), |rate, (frame, is_outside)| {
            let mut course = at_faces(rate, frame, colliders_of(make, if is_outside { &pillar } else { &nook }));
            course.run(1.0);
            course.stick = Vector::X;
            course.tick();
            let height = course.feet().y;
            course.watch(3.0, |course| course.assert_outside());
            assert_eq!((course.state(), course.times_it_was(FreeClimbing)), (FreeClimbing, 1));
            assert_near(course.feet().y, height, 0.05);
            assert_at(course.facing(), if is_outside { Vector::NEG_X } else { Vector::X }, 0.05);
            assert!((course.feet().z + 0.67).abs() > 2.5, "at {}", course.feet());
        });
    }
}

#[test]
fn it_climbs_no_other_surface_and_none_that_it_only_brushes() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let mut course =
            Course::parkour(rate, frame, Make::Cuboid, &[block([-5.0, 4.0, -9.0], [5.0, 9.0, -1.0])], Vector::ZERO);
        course.lay(cuboid_of(tower(4.0)), Surface::climbing_face());
        course.stick = v(0.95, 0.0, -0.3);
        course.run(0.9);
        course.assert_never(FreeClimbing);
        course.stick = AHEAD;
        course.run(4.0);
        course.assert_stays(FreeClimbing, 0.5, 0.01);
        assert!(course.feet().y < 4.0 - 0.9, "at {}", course.feet());
        course.stick = -AHEAD;
        course.until(3.0, |course| course.walker().is_grounded());
    });
}

#[test]
fn jump_pushes_off_and_crouch_lets_go() {
    at_each_rate_for(pairs(&FRAMES, &[true, false]), |rate, (frame, jumps)| {
        let mut course = at_faces(rate, frame, vec![cuboid_of(tower(8.0))]);
        course.run(1.5);
        course.stick = Vector::ZERO;
        course.tick();
        if jumps {
            course.jump()
        } else {
            course.walker().set_crouch(true)
        }
        course.run(0.1);
        assert_near(course.velocity.z, if jumps { 4.0 } else { 0.0 }, 0.2);
        course.until(2.0, |course| course.walker().is_grounded());
    });
}

#[test]
fn it_reaches_round_an_eave_at_the_top() {
    at_each_rate_for(pairs(&FRAMES, &[(0.2, 0.1), (0.5, 0.4), (0.8, 0.2)]), |rate, (frame, (jut, thickness))| {
        let mut course = at_faces(rate, frame, vec![cuboid_of(tower(4.0))]);
        course.lay(cuboid_of(block([-5.0, 4.0, -9.0], [5.0, 4.0 + thickness, jut - 1.0])), Surface::default());
        course.until(4.0, |course| {
            course.assert_outside();
            course.walker().is_grounded()
        });
        assert_near(course.feet().y, 4.0 + thickness, 0.02);
    });
}
