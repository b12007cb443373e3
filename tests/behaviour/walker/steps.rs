//! Stairs, steps, ledges and cracks.

use crate::rig::*;

fn with_floor(mut blocks: Vec<Block>) -> Vec<Block> {
    blocks.push(floor());
    blocks
}

/// Climbs to the top of stairs that start at z = 0, checking every tick.
pub fn climb(rig: &mut Rig, origin: Vector, speed: Real, [height, run]: [Real; 2]) {
    let scale = rig.walker.config().body.radius / 0.3;
    rig.walker.walk(bearing(0.0) * speed / rig.walker.config().stride.speed);
    rig.until(5.0, |rig| rig.feet().z < origin.z);
    let (allowed, x) = (1.1 * height.hypot(run) / speed, rig.feet().x);
    rig.until(allowed, |rig| {
        rig.assert_grounded();
        assert!(rig.velocity.z < 0.0 && rig.velocity.length() < speed + 3.0 * scale, "moving at {}", rig.velocity);
        assert_near(rig.feet().x, x, 0.005 * scale);
        rig.feet().z < origin.z - run
    });
    assert_near(rig.peak(1.0), origin.y + height, 0.005 * scale);
    assert_near(rig.feet().y, origin.y + height, 0.005 * scale);
}

#[test]
fn it_climbs_stairs_steadily_and_is_not_launched_at_the_top() {
    for (riser, tread) in [(0.3, 0.3), (0.18, 0.28), (0.15, 0.15), (0.38, 0.5)] {
        at_each_rate_for(pairs(&MAKES, &[0.5, 4.0]), |rate, (make, speed)| {
            println!("{riser} by {tread}");
            let mut rig = Rig::among(rate, make, &with_floor(stairs(10, riser, tread)), v(0.0, 0.0, 1.0));
            climb(&mut rig, Vector::ZERO, speed, [10.0 * riser, 10.0 * tread]);
        });
    }
}

#[test]
fn it_climbs_voxel_stairs() {
    at_each_rate(|rate| {
        let steps = voxels(0.3, 24, |cell| cell.x.abs() < 4 && cell.y >= -1 && cell.y < (-cell.z).clamp(0, 5));
        climb(&mut Rig::new(rate, [steps], v(0.0, 0.0, 1.0), WalkerConfig::default()), Vector::ZERO, 4.0, [1.5, 1.5]);
    });
}

#[test]
fn it_holds_its_line_when_it_takes_stairs_at_an_angle() {
    at_each_rate_for(pairs(&MAKES, &[30.0, 70.0]), |rate, (make, heading)| {
        let mut rig = Rig::among(rate, make, &with_floor(stairs(6, 0.3, 0.3)), v(5.0, 0.0, 1.0));
        rig.set_off(bearing(heading));
        rig.watch(3.0, |rig| rig.assert_grounded());
        assert_near(rig.feet().y, 1.8, 0.005);
        assert!(degrees_between(level(rig.feet() - v(5.0, 0.0, 1.0)), bearing(heading)) < 1.0);
    });
}

#[test]
fn it_runs_down_stairs_without_leaving_the_ground() {
    at_each_rate_for(pairs(&MAKES, &pairs(&[0.15, 0.3], &[1.0, 5.0, 10.0])), |rate, (make, (riser, speed))| {
        let mut rig = Rig::among(rate, make, &with_floor(stairs(20, riser, 0.3)), v(0.0, 20.0 * riser, -8.0))
            .tuned(|config| config.stride.speed = speed);
        rig.set_off(Vector::Z);
        rig.until(15.0, |rig| {
            rig.assert_grounded();
            assert!(rig.velocity.length() < speed + 3.0 && rig.velocity.y <= 1.0e-3, "moving at {}", rig.velocity);
            rig.feet().z > 2.0
        });
        assert_near(rig.feet().y, 0.0, 0.005);
    });
}

#[test]
fn it_climbs_steps_under_the_limit_and_no_others() {
    let cases = [
        (1, 0.35, 1.0, true),
        (1, 0.395, 1.0, true),
        (1, 0.41, 1.0, false),
        (1, 0.45, 1.0, false),
        (1, 0.65, 1.0, false),
    ];
    let cliffs = [(10, 0.3, 0.05, false), (10, 0.3, 0.12, false), (30, 0.1, 0.05, false)];
    for (count, riser, tread, climbs) in cases.into_iter().chain(cliffs) {
        at_each_rate_for(pairs(&MAKES, &[(0.1, 0.0), (1.0, 0.0), (1.0, 45.0)]), |rate, (make, (throttle, heading))| {
            println!("{riser} by {tread}");
            let mut rig = Rig::among(rate, make, &with_floor(stairs(count, riser, tread)), v(0.0, 0.0, 1.0));
            rig.set_off(bearing(heading) * throttle);
            assert_near(rig.peak(3.0), if climbs { riser } else { 0.0 }, 0.01);
            assert_eq!(rig.feet().z < -0.1, climbs);
        });
    }
}

#[test]
fn it_steps_over_a_low_kerb_with_a_steep_bevel() {
    at_each_rate_for(pairs(&[false, true], &[0.1, 1.0]), |rate, (as_mesh, throttle)| {
        let kerb = terrain(as_mesh, 120, 0.2, |_, z| if z < -0.1 { 0.3 } else { 0.0 });
        let mut rig = Rig::new(rate, [kerb], v(0.0, 0.0, 0.5), WalkerConfig::default());
        rig.walker.walk(bearing(0.0) * throttle);
        rig.watch(2.0, |rig| rig.assert_grounded());
        assert_near(rig.feet().y, 0.3, 0.005);
    });
}

#[test]
fn it_stands_at_full_height_past_a_ledge_on_a_beam_and_over_a_crack() {
    let side = |from: Real, to: Real| block([from, -2.0, -20.0], [to, 0.0, 20.0]);
    let places = [
        (vec![side(-5.0, 0.0)], 0.15),
        (vec![side(-0.05, 0.05)], 0.12),
        (vec![side(-5.0, -0.05), side(0.05, 5.0)], 0.0),
    ];
    for (blocks, x) in places {
        at_each_rate_for(pairs(&MAKES, &[0.0, 33.0]), |rate, (make, degrees)| {
            let blocks: Vec<_> = blocks.iter().map(|block| turned(*block, degrees)).collect();
            let mut rig = Rig::among(rate, make, &blocks, bearing(degrees - 90.0) * x);
            rig.assert_stays(1.0, 0.005);
            rig.set_off(bearing(degrees));
            rig.watch(2.0, |rig| {
                rig.assert_grounded();
                assert_near(rig.feet().y, 0.0, 0.005);
            });
        });
    }
}

#[test]
fn it_slips_off_a_ledge_that_only_its_capsule_catches() {
    at_each_rate_for(MAKES, |rate, make| {
        let mut rig = Rig::among(rate, make, &[floor(), block([-5.0, 0.0, -5.0], [0.0, 3.0, 5.0])], v(0.22, 3.5, 0.0));
        rig.until(2.0, |rig| rig.walker.is_grounded());
        assert_near(rig.feet().y, 0.0, 0.005);
    });
}

#[test]
fn stepping_down_against_a_low_rail_does_not_speed_it_up() {
    let (riser, tread): (Real, Real) = (0.3, 0.5);
    let way = v(0.8, 0.0, 0.6);
    // The turn decides which way the diagonal of the rail's side runs.
    let turns = [Rotation::IDENTITY, Rotation::from_rotation_z(PI)];
    at_each_rate_for(pairs(&turns, &[0.05, 0.1, 0.15, 0.19]), |rate, (turn, past_nosing)| {
        let slope = Pose::from_parts(v(0.0, 0.41, 0.0), Rotation::from_rotation_x(riser.atan2(tread)));
        let blocks = [
            block([-9.0, -1.0, -9.0], [0.0, 0.0, 0.0]),
            block([-9.0, -1.0, 0.0], [0.0, -riser, tread]),
            block([-9.0, -1.0, tread], [0.0, -2.0 * riser, 9.0]),
            (v(0.1, 0.09, 1.0), slope * Pose::from_parts(v(0.1, -0.09, -0.2), turn)),
        ];
        let mut rig = Rig::among(rate, Make::Mesh, &blocks, v(-0.28, 0.0, past_nosing) - way * 2.0);
        rig.set_off(way);
        rig.watch(0.8, |rig| assert!(level(rig.velocity).length() < 5.05, "{} at {}", rig.velocity, rig.feet()));
    });
}

#[test]
fn sprinting_down_steep_stairs_its_feet_neither_float_nor_sink() {
    let runs = [(8.0, 30.0), (12.0, 0.0), (12.0, 35.0)];
    at_each_rate_for(pairs(&[(0.37, 0.22), (0.36, 0.3)], &runs), |rate, ((riser, tread), (speed, degrees))| {
        let top = v(0.0, 20.0 * riser, -19.5 * tread);
        let mut rig = Rig::among(rate, Make::Cuboid, &with_floor(stairs(20, riser, tread)), top);
        rig.walker.set_speed_scale(speed / 5.0);
        rig.set_off(-bearing(degrees));
        let stair_at = |z: Real| riser * (-z / tread).ceil().clamp(0.0, 20.0);
        let mut off_for = 0.0;
        rig.until(5.0, |rig| {
            // It stands on a stair until its axis is 0.2 m past the edge.
            let feet = rig.feet();
            let is_on = (stair_at(feet.z) - 0.1..stair_at(feet.z - 0.2) + 0.1).contains(&feet.y);
            off_for = if is_on || !rig.walker.is_grounded() { 0.0 } else { off_for + rig.dt };
            assert!(off_for < 0.3, "it is off the stairs at {feet}");
            feet.z > 0.5
        });
    });
}

#[test]
fn running_down_steep_stairs_its_feet_come_down_on_them() {
    at_each_rate_for(pairs(&[(0.37, 0.22), (0.36, 0.3), (0.25, 0.2)], &[3.0, 5.0]), |rate, ((riser, tread), speed)| {
        let top = v(0.0, 20.0 * riser, -19.5 * tread);
        let mut rig = Rig::among(rate, Make::Cuboid, &with_floor(stairs(20, riser, tread)), top);
        rig.set_off(Vector::Z * speed / 5.0);
        let mut floating_for = 0.0;
        rig.until(5.0, |rig| {
            let is_down = rig.walker.ground().is_some_and(|ground| rig.feet().y - ground.point.y < 0.1);
            floating_for = if is_down { 0.0 } else { floating_for + rig.dt };
            assert!(floating_for < 0.2, "it floats at {}", rig.feet());
            rig.feet().z > 0.5
        });
    });
}

#[test]
fn a_run_over_a_lower_sill_and_off_a_cliff_keeps_its_speed() {
    at_each_rate(|rate| {
        let blocks = [block([-9.0, -9.0, 0.0], [9.0, 0.0, 30.0]), block([-9.0, -9.0, -0.25], [9.0, -0.35, 0.0])];
        let mut rig = Rig::among(rate, Make::Cuboid, &blocks, Vector::Z * 6.0);
        rig.walker.set_speed_scale(2.0);
        rig.set_off(Vector::NEG_Z);
        rig.until(1.0, |rig| rig.feet().z < 2.0);
        rig.until(1.0, |rig| {
            assert_near(rig.velocity.z, -10.0, 0.5);
            rig.feet().z < -2.0
        });
    });
}
