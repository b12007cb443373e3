//! Ditches, sills, bevels, seams and rough ground.

use crate::rig::*;

/// A slab whose top passes through the origin, and rises towards +X by `degrees`, or towards −X if they are negative.
fn bank(degrees: Real) -> Block {
    let pose = Pose::from_rotation(Rotation::from_rotation_z(degrees.to_radians()));
    (v(6.0, 0.5, 40.0), pose.prepend_translation(Vector::Y * -0.5))
}

/// Two banks whose crease rises towards −Z.
fn ditch([left, right]: [Real; 2], tilt: Real) -> Vec<Block> {
    let tilt = Pose::from_rotation(Rotation::from_rotation_x(tilt.to_radians()));
    [bank(-left), bank(right)].map(|(half, pose)| (half, tilt * pose)).into()
}

#[test]
fn a_crease_between_steep_faces_is_ground_as_steep_as_its_own_line() {
    let ditches = [[60.0, 60.0], [90.0, 55.0], [75.0, 65.0]];
    at_each_rate_for(pairs(&pairs(&ditches, &[0.5, 20.0, 35.0]), &MAKES), |rate, ((banks, tilt), make)| {
        let mut rig = Rig::among(rate, make, &ditch(banks, tilt), v(0.33, 1.5, 0.0));
        rig.run(2.0);
        rig.assert_stays(3.0, 0.01);
        let up_crease = Rotation::from_rotation_x(tilt.to_radians()) * Vector::NEG_Z;
        for way in [1.0, -1.0] {
            rig.walker.walk(bearing(0.0) * way);
            rig.watch(1.0, |rig| rig.assert_grounded());
            rig.watch(1.0, |rig| {
                rig.assert_grounded();
                assert_at(rig.velocity, up_crease * 5.0 * way, 0.15);
            });
        }
    });
}

#[test]
fn it_slides_down_a_crease_that_is_too_steep() {
    at_each_rate(|rate| {
        let mut rig = Rig::among(rate, Make::Mesh, &ditch([60.0, 60.0], 55.0), Vector::Y * 1.5);
        rig.walker.walk(bearing(0.0));
        rig.watch(1.5, |rig| assert!(!rig.walker.is_grounded()));
        assert!(rig.feet().y < -3.0);
    });
}

fn landings(rig: &Rig) -> usize {
    rig.events.iter().filter(|event| matches!(event, WalkerEvent::Landed { .. })).count()
}

#[test]
fn a_jump_at_a_window_too_low_to_stand_in_lands_once_and_gets_through_crouched() {
    let windows = [(1.0, 1.35), (0.8, 1.5), (1.2, 1.2), (0.6, 1.7)];
    at_each_rate_for(pairs(&pairs(&windows, &MAKES), &[false, true]), |rate, (((sill, opening), make), crouches)| {
        let wall = |low: Real, high: Real| block([-5.0, low, -2.0], [5.0, high, -1.0]);
        let mut rig = Rig::among(rate, make, &[floor(), wall(0.0, sill), wall(sill + opening, 6.0)], Vector::ZERO);
        rig.walker.set_crouch(crouches);
        rig.walker.walk(bearing(0.0));
        rig.walker.set_jump(true);
        rig.run(4.0);
        assert_eq!(rig.feet().z < -3.0, crouches, "at {}", rig.feet());
        assert!(crouches || landings(&rig) == 1, "{} landings", landings(&rig));
    });
}

#[test]
fn it_climbs_and_descends_a_low_steep_face_where_the_floor_ends_whatever_the_shape() {
    let faces = [(0.35, 52.0), (0.39, 51.0), (0.3, 70.0)];
    at_each_rate_for(pairs(&pairs(&faces, &[0, 1, 2]), &[0.2, 1.0]), |rate, (((height, degrees), shape), throttle)| {
        let run = height / Real::to_radians(degrees).tan();
        let side = |x: Real| [v(x, 0.0, 0.0), v(x, height, -run), v(x, height, -20.0), v(x, 0.0, -20.0)];
        let hull = ColliderBuilder::convex_hull([side(-3.0), side(3.0)].as_flattened()).unwrap();
        let (vertices, triangles) = hull.shape.as_convex_polyhedron().unwrap().to_trimesh();
        let kerb = match shape {
            0 => hull,
            1 => ColliderBuilder::trimesh(vertices, triangles).unwrap(),
            _ => ColliderBuilder::compound(vec![(Pose::IDENTITY, hull.shape)]),
        };
        let floor = cuboid_of(block([-3.0, -1.0, 0.0], [3.0, 0.0, 20.0]));
        let mut rig = Rig::new(rate, [floor, kerb], Vector::Z * 0.5, WalkerConfig::default());
        for (way, level) in [(1.0, height), (-1.0, 0.0)] {
            rig.walker.strafe(bearing(0.0) * throttle * way, Vector::ZERO);
            rig.watch(2.0 - 0.3 * way, |rig| rig.assert_grounded());
            assert_near(rig.feet().y, level, 0.005);
        }
    });
}

#[test]
fn it_slides_along_a_sloping_ceiling_without_catching_on_seams() {
    at_each_rate_for(
        pairs(&pairs(&[5.0, 15.0, 40.0], &[20.0, -20.0, 50.0]), &[1, 12]),
        |rate, ((fall, heading), cells)| {
            // It falls towards −X from 1.8 m.
            let slope = Real::to_radians(fall).tan();
            let ceiling = terrain(true, cells, 24.0 / cells as Real, |x, _| 1.8 + x * slope);
            let start = v(2.0, 0.0, 9.0 * Real::signum(heading));
            let mut rig = Rig::new(rate, [cuboid_of(floor()), ceiling], start, WalkerConfig::default());
            let direction = bearing(90.0 - Real::signum(heading) * (90.0 - Real::abs(heading)));
            rig.set_off(direction);
            rig.run(1.5);
            rig.watch(2.0, |rig| {
                assert_at(rig.velocity, Vector::Z * direction.z * 5.0, 0.15);
                assert_near(rig.feet().y, 0.0, 0.005);
            });
        },
    );
}

#[test]
fn a_wide_walker_with_a_low_step_is_not_flung_at_the_ends_of_a_ramp() {
    at_each_rate_for(pairs(&pairs(&MAKES, &[30.0, 45.0]), &[1.0, -1.0]), |rate, ((make, degrees), way)| {
        let angle = Real::to_radians(degrees);
        let top = block([-20.0, 0.0, -1.0 / angle.tan()], [20.0, 1.0, -40.0]);
        let mut config = WalkerConfig::default().with_size(1.8, 0.8);
        config.ground.step_height = 0.2;
        let scenery = colliders_of(make, &[floor(), ramp(Vector::ZERO, degrees, 1.0 / angle.sin()), top]);
        let mut rig = Rig::new(rate, scenery, if way > 0.0 { Vector::Z * 3.0 } else { v(0.0, 1.0, -4.0) }, config);
        rig.set_off(bearing(0.0) * way);
        rig.watch(2.5, |rig| {
            rig.assert_grounded();
            assert!(rig.velocity.length() < 8.0, "moving at {} at {}", rig.velocity, rig.feet());
        });
        assert_near(rig.feet().y, way.max(0.0), 0.005);
    });
}

/// Fails if a state comes back within 0.1 s of being left, or the speed swings up and down from tick to tick.
fn assert_steady(rig: &mut Rig, seconds: Real) {
    let (mut left, mut speeds) = (Vec::new(), Vec::new());
    rig.watch(seconds, |rig| {
        for event in rig.walker.events() {
            if let WalkerEvent::StateChanged { from, to, .. } = *event {
                let comes_back = left.iter().any(|(state, time)| *state == to && rig.time - time < 0.099);
                assert!(!comes_back, "it is {to:?} again at {}", rig.feet());
                left.push((from, rig.time));
            }
        }
        speeds.push(rig.velocity.length());
    });
    for window in speeds.windows(8) {
        let swings = window.windows(3).filter(|it| (it[1] - it[0]).min(it[1] - it[2]) > 1.0).count();
        assert!(swings < 3, "its speed judders: {window:?}");
    }
}

#[test]
fn a_steady_stick_over_ground_near_the_slope_limit_gives_no_judder_or_flicker() {
    at_each_rate_for(
        pairs(&pairs(&[0.0, 25.0, 60.0, 150.0], &[0.3, 1.0]), &[false, true]),
        |rate, ((heading, throttle), as_mesh)| {
            let hillside = terrain(as_mesh, 80, 0.5, |x, z| -1.05 * z + 0.12 * (2.1 * x).sin() * (1.7 * z).sin());
            let mut rig = Rig::new(rate, [hillside], Vector::Y * 0.05, WalkerConfig::default());
            rig.set_off(bearing(heading) * throttle);
            assert_steady(&mut rig, 4.0);
        },
    );
}

#[test]
fn it_slides_off_a_big_ball_without_flickering() {
    at_each_rate_for(pairs(&[1.0, 3.0, 8.0], &[0.1, 0.4, 1.0]), |rate, (radius, throttle)| {
        let mut rig = Rig::new(rate, [ColliderBuilder::ball(radius)], Vector::Y * radius, WalkerConfig::default());
        rig.walker.walk(bearing(0.0) * throttle);
        assert_steady(&mut rig, radius / (5.0 * throttle) + 2.0);
        assert!(rig.feet().y < 0.0);
    });
}

#[test]
fn a_fall_into_a_funnel_ends_with_a_landing_at_its_speed() {
    at_each_rate(|rate| {
        let sides = [0.0, 120.0, 240.0].map(|degrees| turned(ramp(Vector::ZERO, 70.0, 5.0), degrees));
        let mut rig = Rig::among(rate, Make::Cuboid, &sides, Vector::Y * 20.0);
        rig.until(3.0, |rig| rig.walker.is_grounded());
        let [WalkerEvent::Landed { impact_speed, .. }, ..] = rig.walker.events() else { panic!("it has not landed") };
        assert_near(impact_speed / (2.0 * GRAVITY * (20.0 - rig.feet().y)).sqrt(), 1.0, 0.05);
    });
}

#[test]
fn rammed_in_a_narrow_wedge_of_kerbs_it_goes_no_faster_than_the_ram() {
    at_each_rate(|rate| {
        let kerbs =
            [block([0.305, 0.0, -3.0], [1.0, 0.55, 3.0]), turned(block([-1.0, 0.0, -3.0], [-0.305, 0.55, 3.0]), 6.0)];
        let mut rig = Rig::among(rate, Make::Cuboid, &[floor(), kerbs[0], kerbs[1]], Vector::ZERO);
        let ram = RigidBodyBuilder::dynamic().translation(v(-0.85, 1.2, 0.0)).gravity_scale(0.0).lock_rotations();
        let ram = ram.enabled_translations(true, false, false).linvel(Vector::X * 3.0);
        rig.world.insert(ram, ColliderBuilder::cuboid(0.5, 0.2, 3.0).mass(80.0));
        rig.watch(0.5, |rig| assert!(rig.velocity.length() < 3.0, "moving at {}", rig.velocity));
    });
}
