//! Hanging from ledges, and mantling.

use WalkerState::*;

use super::course::*;
use crate::rig::*;

/// Jumps at whatever is ahead, and lets go of the stick on the way up.
fn jump_at(rate: Real, frame: Frame, make: Make, blocks: &[Block]) -> Course {
    let mut course = Course::new(rate, frame, colliders_of(make, &[&[floor()], blocks].concat()), Vector::ZERO);
    course.stick = AHEAD;
    course.run(0.3);
    course.jump();
    course.run(0.3);
    course.stick = Vector::ZERO;
    course.run(0.9);
    course
}

#[test]
fn it_hangs_from_a_ledge_within_reach_and_not_from_one_beyond() {
    at_each_rate_for(pairs(&pairs(&FRAMES, &MAKES), &[2.2, 2.6, 3.25, 3.35, 3.6]), |rate, ((frame, make), height)| {
        let mut course = jump_at(rate, frame, make, &[tower(height)]);
        if height > 1.2 + 1.8 + 0.3 {
            return course.assert_never(Hanging);
        }
        course.assert_stays(Hanging, 1.0, 0.01);
        assert_near(course.feet().y, height - 1.8, 0.01);
        course.assert_outside();
    });
}

#[test]
fn it_catches_a_ledge_only_up_to_its_limit_and_reports_its_speed() {
    at_each_rate_for(
        [(3.0, Some(15.0), true), (46.0, Some(15.0), false), (46.0, None, true)],
        |rate, (fall, limit, catches)| {
            let mut course = Course::among(rate, Frame::Still, &[floor(), tower(20.0)], v(0.0, 18.0 + fall, -0.65));
            let mut config = LedgeConfig::default();
            config.max_catch_speed = limit;
            course.hero.abilities.1.ledges.set_config(config).unwrap();
            course.stick = AHEAD * 0.06;
            let caught = |event: &WalkerEvent| {
                if let WalkerEvent::Caught { impact_speed, .. } = event { Some(*impact_speed) } else { None }
            };
            let mut falling_at = 0.0;
            course.watch(3.3, |course| {
                course.stick = AHEAD * 0.06 * Real::from(course.feet().y < 19.5 + 0.1 * fall);
                if course.hero.events.iter().find_map(caught).is_none() {
                    falling_at = -course.velocity.y;
                }
            });
            let speed = course.hero.events.iter().find_map(caught);
            assert_eq!(speed.is_some(), catches);
            // The wall may be braking it, at 40 m/s².
            speed.inspect(|speed| assert_near(*speed, falling_at, 40.0 / rate));
        },
    );
}

#[test]
fn it_moves_along_a_ledge_stops_at_its_ends_and_drops_on_crouch() {
    let halves = [block([-2.0, 0.0, -9.0], [0.7, 2.6, -1.0]), block([0.7, 0.0, -9.0], [2.0, 2.6, -1.0])];
    // Without walls at its ends, it would go round the corners.
    let blocks = [halves, [-1.0, 1.0].map(|side| block([2.0 * side, 0.0, -9.0], [3.0 * side, 6.0, -1.0]))].concat();
    at_each_rate_for(pairs(&FRAMES, &MAKES), |rate, (frame, make)| {
        let mut course = jump_at(rate, frame, make, &blocks);
        for way in [1.0, -1.0] {
            course.stick = Vector::X * way;
            let start = course.feet();
            course.watch(0.9, |course| {
                assert_near(course.velocity.x, 1.5 * way, 0.05);
                assert_at(course.feet().with_x(start.x), start, 0.005);
            });
            course.run(2.0);
            course.assert_stays(Hanging, 0.5, 0.01);
            assert!((1.6..2.0).contains(&(course.feet().x * way)), "at {}", course.feet());
        }
        course.stick = Vector::ZERO;
        course.walker().set_crouch(true);
        course.run(0.1);
        course.walker().set_crouch(false);
        course.run(0.6);
        assert_near(course.feet().y, 0.0, 0.01);
        assert_eq!(course.times_it_was(Hanging), 1);
    });
}

#[test]
fn it_stops_at_a_wall_across_the_ledge_and_follows_one_round_a_tower() {
    at_each_rate(|rate| {
        let mut course =
            jump_at(rate, Frame::Still, Make::Mesh, &[tower(2.6), block([1.5, 0.0, -1.0], [2.0, 2.0, 3.0])]);
        course.stick = Vector::X;
        course.run(2.0);
        course.assert_stays(Hanging, 0.5, 0.01);
        assert_near(course.feet().x, 1.2, 0.03);

        let drum = ColliderBuilder::cylinder(1.3, 3.0).translation(v(0.0, 1.3, -4.0));
        let mut course = Course::new(rate, Frame::Still, vec![cuboid_of(floor()), drum], v(0.0, 1.0, -0.65));
        course.stick = AHEAD;
        course.until_it_is(Hanging, 0.5);
        course.watch(4.0, |course| course.stick = course.facing().cross(Vector::Y));
        assert_eq!(course.state(), Hanging);
        assert!(course.feet().z < -4.0, "at {}", course.feet());
    });
}

/// A top that passes through the lip of a 2.6 m tower, turned about `axis` by 30°.
fn sloped_tower(axis: Vector) -> ColliderBuilder {
    let normal = Rotation::from_scaled_axis(axis * Real::to_radians(30.0)) * Vector::Y;
    let corners = pairs(&[-1.5, 1.5], &[-1.0, -3.5]).into_iter();
    let top = |x: Real, z: Real| 2.6 - (normal.x * x + normal.z * (z + 1.0)) / normal.y;
    let points: Vec<_> = corners.flat_map(|(x, z)| [v(x, 0.0, z), v(x, top(x, z), z)]).collect();
    ColliderBuilder::convex_hull(&points).unwrap()
}

fn assert_mantles(course: &mut Course) {
    course.until_it_is(Mantling, 0.5);
    let seconds = course.until(1.0, |course| {
        course.assert_outside();
        course.state() != Mantling
    });
    assert_near(seconds, 0.5, 1.01 * course.hero.dt);
    course.stick = Vector::ZERO;
    course.watch(0.5, |course| {
        course.assert_outside();
        course.hero.assert_grounded();
    });
}

#[test]
fn pushing_on_or_jumping_mantles_in_its_time() {
    at_each_rate_for(pairs(&pairs(&FRAMES, &MAKES), &[false, true]), |rate, ((frame, make), jumps)| {
        let mut course = jump_at(rate, frame, make, &[tower(2.6)]);
        if jumps {
            course.jump()
        } else {
            course.stick = AHEAD
        }
        assert_mantles(&mut course);
        assert_near(course.feet().y, 2.6, 0.005);
        assert_eq!((course.hero.count(WalkerEvent::Jumped), course.times_it_was(Mantling)), (1, 1));
    });
}

#[test]
fn it_mantles_over_lips_that_slope_any_way() {
    at_each_rate_for(pairs(&[Vector::X, Vector::NEG_X, Vector::Z], &[false, true]), |rate, (axis, as_mesh)| {
        let mut solid = sloped_tower(axis);
        if as_mesh {
            let (vertices, triangles) = solid.shape.as_convex_polyhedron().unwrap().to_trimesh();
            solid = ColliderBuilder::trimesh(vertices, triangles).unwrap();
        }
        let mut course = Course::new(rate, Frame::Still, vec![cuboid_of(floor()), solid], v(0.0, 1.2, -0.65));
        course.stick = AHEAD;
        course.until_it_is(Hanging, 0.3);
        course.stick = Vector::ZERO;
        course.run(0.4);
        course.assert_stays(Hanging, 0.5, 0.01);
        course.stick = AHEAD;
        assert_mantles(&mut course);
        assert!(course.feet().z < -1.2 && course.feet().y > 2.2, "at {}", course.feet());
    });
}

#[test]
fn it_mantles_only_where_there_is_room_and_crouches_if_it_must() {
    let wall_at = |depth: Real| block([-5.0, 2.6, -9.0], [5.0, 9.0, -1.0 - depth]);
    let roof_at = |room: Real| block([-5.0, 2.6 + room, -9.0], [5.0, 9.0, -1.0]);
    let eaves = block([-5.0, 3.2, -1.0], [5.0, 3.3, 0.0]);
    // What is above the ledge, and whether it gets up and whether it is then crouched.
    let cases = [
        (wall_at(0.3), Some(false)),
        (wall_at(0.15), None),
        (roof_at(1.3), Some(true)),
        (roof_at(0.8), None),
        (eaves, None),
    ];
    at_each_rate_for(pairs(&MAKES, &cases), |rate, (make, (above, outcome))| {
        let mut course = jump_at(rate, Frame::Still, make, &[tower(2.6), above]);
        course.stick = AHEAD;
        let Some(crouches) = outcome else { return course.assert_stays(Hanging, 1.5, 0.01) };
        assert_mantles(&mut course);
        assert_near(course.feet().y, 2.6, 0.005);
        assert_eq!(course.walker().is_crouching(), crouches);
    });
}

#[test]
fn it_vaults_a_wall_too_low_to_hang_from_and_catches_a_thin_slab() {
    at_each_rate_for([tower(1.75), block([-5.0, 3.1, -9.0], [5.0, 3.15, -1.0])], |rate, (half, pose)| {
        let mut course = Course::among(rate, Frame::Still, &[floor(), (half, pose)], v(0.0, 0.0, -0.6));
        course.stick = AHEAD * 0.06;
        course.jump();
        course.run(2.2);
        assert_near(course.feet().y, pose.translation.y + half.y, 0.005);
        assert_eq!(course.times_it_was(Hanging), usize::from(half.y < 0.1));
    });
}

#[test]
fn it_jumps_away_from_a_ledge_and_falls_when_that_is_removed() {
    at_each_rate_for([false, true], |rate, removes| {
        let mut course = jump_at(rate, Frame::Still, Make::Cuboid, &[tower(2.6)]);
        if removes {
            let (tower, _) = course.hero.world.colliders.iter().find(|(_, it)| it.translation().z == -5.0).unwrap();
            course.hero.world.remove_collider(tower);
        } else {
            course.stick = -AHEAD;
            course.jump();
        }
        course.until(1.5, |course| course.walker().is_grounded());
        assert_eq!(course.feet().z > 2.0, !removes, "at {}", course.feet());
    });
}

#[test]
fn it_mantles_without_hanging_onto_a_wall_that_is_low_or_leans_well_back() {
    at_each_rate_for([(2.0, 90.0), (2.6, 70.0)], |rate, (height, degrees)| {
        let lip = -1.0 - height / Real::to_radians(degrees).tan();
        let side = |x: Real| [v(x, 0.0, -1.0), v(x, height, lip), v(x, height, -30.0), v(x, 0.0, -30.0)];
        let wall = ColliderBuilder::convex_hull([side(-9.0), side(9.0)].as_flattened()).unwrap();
        let mut course = Course::new(rate, Frame::Still, vec![cuboid_of(floor()), wall], Vector::ZERO);
        course.stick = AHEAD;
        course.run(0.3);
        course.jump();
        course.run(1.7);
        assert_near(course.feet().y, height, 0.01);
        course.assert_never(WallSliding);
    });
}

#[test]
fn on_a_lift_that_descends_it_catches_a_ledge_only_at_the_top_of_its_jump() {
    at_each_rate(|rate| {
        let mut course = Course::among(rate, Frame::Sailing, &[floor(), tower(2.6)], Vector::ZERO);
        course.run(0.2);
        let (_, lift) = course.hero.world.bodies.iter_mut().next().unwrap();
        lift.set_linvel(Vector::Y * -5.0, true);
        course.run(1.5);
        course.stick = AHEAD;
        course.run(0.3);
        course.jump();
        assert_near(course.until_it_is(Hanging, 1.0), (2.4 / GRAVITY).sqrt(), 0.05);
    });
}
