//! Slopes, steep faces and crests.

use crate::rig::*;

/// Where the feet are `along` metres up a ramp whose foot is at the origin.
fn up_ramp(degrees: Real, along: Real) -> Vector {
    Rotation::from_rotation_x(degrees.to_radians()) * Vector::NEG_Z * along
}

/// Level ground for positive z and a ramp beyond, from every kind of collider that can make one.
fn ramps(degrees: Real) -> Vec<(String, Vec<ColliderBuilder>)> {
    let blocks = [floor(), ramp(Vector::ZERO, degrees, 40.0)];
    let slope = |_, z: Real| (-z).max(0.0) * degrees.to_radians().tan();
    let half_space = |normal: Vector| ColliderBuilder::new(SharedShape::new(HalfSpace::new(normal)));
    let mut all: Vec<_> = MAKES.iter().map(|make| (format!("{make:?}"), colliders_of(*make, &blocks))).collect();
    all.push(("heightfield".into(), vec![terrain(false, 60, 1.0, slope)]));
    all.push(("fine mesh".into(), vec![terrain(true, 120, 0.4, slope)]));
    all.push(("half-space".into(), vec![half_space(Vector::Y), half_space(up_ramp(degrees + 90.0, 1.0))]));
    all
}

fn on_each_ramp(angles: &[Real], feet: impl Fn(Real) -> Vector, mut case: impl FnMut(Rig, Real)) {
    for &degrees in angles {
        for (name, scenery) in ramps(degrees) {
            println!("on a {name} ramp of {degrees}°");
            at_each_rate(|rate| case(Rig::new(rate, scenery.clone(), feet(degrees), WalkerConfig::default()), degrees));
        }
    }
}

#[test]
fn it_does_not_creep_down_a_slope() {
    on_each_ramp(
        &[5.0, 30.0, 49.0],
        |degrees| up_ramp(degrees, 5.0),
        |mut rig, _| {
            rig.assert_stays(10.0, 0.01);
            assert!(rig.body().is_sleeping());
        },
    );
}

#[test]
fn it_climbs_walkable_ramps_at_full_speed_along_the_surface() {
    for approach in [0.0, 40.0] {
        on_each_ramp(
            &[5.0, 25.0, 45.0, 49.0],
            |_| v(0.0, 0.0, 1.5),
            |mut rig, degrees| {
                rig.set_off(bearing(approach));
                rig.watch(0.7, |rig| rig.assert_grounded());
                rig.watch(1.5, |rig| {
                    rig.assert_grounded();
                    assert_near(rig.velocity.length(), 5.0, 0.15);
                    assert!(degrees_between(level(rig.velocity), bearing(approach)) < 0.5);
                    assert_near(rig.feet().y, -rig.feet().z * degrees.to_radians().tan(), 0.005);
                });
            },
        );
    }
}

#[test]
fn it_slides_down_steep_ground_and_says_so() {
    on_each_ramp(
        &[51.0, 60.0, 70.0, 85.0],
        |degrees| up_ramp(degrees, 12.0) + Vector::Z * 0.3,
        |mut rig, degrees| {
            rig.walker.walk(bearing(0.0));
            rig.until(1.0, |rig| rig.walker.state() == WalkerState::Sliding);
            rig.run(0.2);
            let speed = rig.velocity.length();
            rig.watch(0.5, |rig| {
                assert!(!rig.walker.is_grounded() && rig.walker.ground().is_some_and(|ground| !ground.walkable));
                assert!(rig.feet().dot(up_ramp(degrees + 90.0, 1.0)) > -0.01, "its feet are in the slope");
            });
            assert_near(rig.velocity.length() - speed, 0.5 * GRAVITY * degrees.to_radians().sin(), 0.25);
            rig.until(3.0, |rig| rig.walker.is_grounded());
        },
    );
}

#[test]
fn running_or_zigzagging_at_steep_ground_gains_no_height() {
    on_each_ramp(
        &[51.0, 60.0, 70.0, 85.0],
        |_| v(0.0, 0.0, 2.0),
        |mut rig, _| {
            for heading in [0.0, 60.0, -60.0, 80.0, -30.0] {
                rig.walker.walk(bearing(heading));
                rig.watch(0.8, |rig| {
                    rig.assert_grounded();
                    assert_near(rig.feet().y, 0.0, 0.01);
                    assert!(rig.feet().z > -0.02);
                });
            }
        },
    );
}

#[test]
fn jumping_at_steep_ground_gets_no_higher_than_one_jump() {
    on_each_ramp(
        &[51.0, 65.0, 85.0],
        |_| v(0.0, 0.0, 2.0),
        |mut rig, _| {
            for round in 0..14 {
                rig.walker.walk(bearing([0.0, 50.0, -50.0][round % 3]));
                rig.walker.set_jump(false);
                rig.walker.set_jump(true);
                assert!(rig.peak(0.4) < 1.2 * 1.03);
            }
            assert!(rig.count(WalkerEvent::Jumped) > 2);
        },
    );
}

#[test]
fn a_lower_or_higher_slope_limit_moves_the_boundary() {
    at_each_rate_for(
        [(30.0, 28.0, true), (30.0, 33.0, false), (70.0, 68.0, true), (70.0, 73.0, false)],
        |rate, (limit, degrees, climbs)| {
            let mut rig = Rig::among(rate, Make::Mesh, &[floor(), ramp(Vector::ZERO, degrees, 40.0)], v(0.0, 0.0, 2.0))
                .tuned(|config| config.ground.slope_limit = Real::to_radians(limit));
            rig.walker.walk(bearing(0.0));
            let peak = rig.peak(2.0);
            assert!(if climbs { peak > 3.0 } else { peak < 0.01 && rig.feet().z > -0.03 }, "at {}", rig.feet());
        },
    );
}

#[test]
fn it_runs_down_a_slope_and_over_a_crest_without_leaving_the_ground() {
    at_each_rate_for([false, true], |rate, as_mesh| {
        let roof = terrain(as_mesh, 40, 1.0, |_, z| (6.0 - z.abs()).max(0.0));
        let mut rig = Rig::new(rate, [roof], v(0.3, 0.0, 9.0), WalkerConfig::default().with_speed(10.0));
        rig.walker.walk(bearing(0.0));
        rig.until(4.0, |rig| {
            rig.assert_grounded();
            assert_near(rig.feet().y, (6.0 - rig.feet().z.abs()).max(0.0), 0.01);
            rig.feet().z < -9.0
        });
    });
}

#[test]
fn with_snapping_off_it_flies_over_a_crest() {
    at_each_rate(|rate| {
        let roof = terrain(false, 60, 1.0, |_, z| (6.0 - z.abs()).max(0.0));
        let mut rig = Rig::new(rate, [roof], v(0.3, 0.0, 9.0), WalkerConfig::default().with_speed(10.0))
            .tuned(|config| config.ground.snap_distance = None);
        rig.walker.walk(bearing(0.0));
        rig.until(3.0, |rig| !rig.walker.is_grounded());
        assert!(rig.feet().z < 0.0);
        // It leaves at 10 m/s and 45°, within a tick of the crest.
        assert_near(rig.peak(1.5), 6.0 + 50.0 / (2.0 * GRAVITY), 7.1 * rig.dt + 0.01);
    });
}

#[test]
fn it_follows_grid_lines_and_flush_seams_exactly() {
    let boxes: Vec<_> = (0..50).map(|i| block([-1.0, -1.0, 24.0 - i as Real], [1.0, 0.0, 25.0 - i as Real])).collect();
    let mut grounds: Vec<_> = MAKES.iter().map(|make| (colliders_of(*make, &boxes), 0.0)).collect();
    for as_mesh in [false, true] {
        grounds.push((vec![terrain(as_mesh, 60, 1.0, |_, z| 0.25 * z)], 0.25));
    }
    for (scenery, grade) in grounds {
        at_each_rate(|rate| {
            let mut rig = Rig::new(rate, scenery.clone(), v(0.0, 24.0 * grade, 24.0), WalkerConfig::default());
            rig.walker.walk(bearing(0.0));
            rig.watch(9.5, |rig| {
                rig.assert_grounded();
                assert_near(rig.feet().y, grade * rig.feet().z, 0.005);
            });
            assert!(rig.feet().z < -21.0);
        });
    }
}

#[test]
fn a_short_slope_between_two_flats_is_no_step_with_or_without_a_wall_beside_it() {
    at_each_rate_for([0.31, 5.0], |rate, wall| {
        let height = |z: Real| (-z).clamp(0.0, 0.1);
        let side = cuboid_of(block([wall, 0.0, -3.0], [wall + 1.0, 2.0, 3.0]));
        let corners = [3.0, 0.0, -0.1, -3.0].into_iter().flat_map(|z| [-3.0, 3.0].map(|x| v(x, height(z), z)));
        let triangles = [0, 2, 4].into_iter().flat_map(|at| [[at, at + 1, at + 2], [at + 1, at + 3, at + 2]]);
        let scenery = [ColliderBuilder::trimesh(corners.collect(), triangles.collect()).unwrap(), side];
        let mut rig = Rig::new(rate, scenery, Vector::Z, WalkerConfig::default());
        rig.walker.walk(bearing(0.0) * 0.2);
        rig.watch(2.0, |rig| assert_near(rig.feet().y, height(rig.feet().z), 0.02));
    });
}

#[test]
fn one_that_stops_with_its_capsule_on_an_edge_above_its_ground_comes_down_at_once_and_stays() {
    at_each_rate_for(pairs(&[0.45, 0.48], &[0.06, 0.15]), |rate, (edge, height)| {
        // The capsule's round end just clears a low wall until its floor sinks.
        let wall = block([0.0, 0.0, -9.0], [1.0, height + edge, 9.0]);
        let mut rig = Rig::among(rate, Make::Cuboid, &[floor(), wall], v(-0.28, height, 0.0));
        let mat = rig.world.insert_collider(cuboid_of(block([-2.0, -1.0, -2.0], [0.0, height, 2.0])), None);
        rig.run(0.3);
        let lowered = rig.world.colliders[mat].translation() - Vector::Y * height;
        rig.world.colliders[mat].set_translation(lowered);
        rig.run(0.4);
        assert_near(rig.feet().y, 0.0, 0.005);
        rig.assert_stays(2.0, 0.005);
    });
}
