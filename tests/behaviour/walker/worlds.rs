//! Other ups, far places and other units.

use super::steps::climb;
use crate::rig::*;

#[test]
fn any_up_direction_gives_the_same_run() {
    let course = [stairs(4, 0.3, 0.3), vec![floor(), ramp(v(0.0, 1.2, -4.0), 30.0, 30.0)]].concat();
    at_each_rate_for([Vector::Z, -Vector::Y, v(1.0, 2.0, -2.0) / 3.0], |rate, up| {
        let run = |tilt: Rotation| {
            let blocks: Vec<_> = course.iter().map(|(half, pose)| (*half, Pose::from_rotation(tilt) * *pose)).collect();
            let config = WalkerConfig::default().with_up(tilt * Vector::Y);
            let mut rig = Rig::new(rate, colliders_of(Make::Mesh, &blocks), tilt * Vector::Z, config);
            rig.world.gravity = tilt * rig.world.gravity;
            rig.set_off(tilt * bearing(20.0));
            rig.watch(2.0, |rig| rig.assert_grounded());
            rig.walker.set_jump(true);
            rig.run(0.3);
            tilt.inverse() * rig.feet()
        };
        assert_at(run(Rotation::from_rotation_arc(Vector::Y, up)), run(Rotation::IDENTITY), 0.03);
    });
}

#[test]
fn it_walks_right_round_a_small_planet() {
    at_each_rate_for([false, true], |rate, own_gravity| {
        let mut rig = Rig::new(rate, [ColliderBuilder::ball(20.0)], Vector::Y * 20.0, WalkerConfig::default());
        let steer = |rig: &mut Rig| {
            let up = rig.feet().normalize();
            rig.walker.set_up(up);
            if own_gravity {
                rig.walker.set_gravity(Some(-up * GRAVITY))
            } else {
                rig.world.gravity = -up * GRAVITY
            }
            rig.walker.walk(-Vector::X.cross(up));
        };
        steer(&mut rig);
        rig.watch(TAU * 20.0 / 5.0 + 1.0 / 16.0, |rig| {
            rig.assert_grounded();
            assert_near(rig.feet().length(), 20.0, 0.005);
            assert!(degrees_between(*rig.body().rotation() * Vector::Y, rig.feet()) < 1.0);
            steer(rig);
        });
        assert_at(rig.feet(), Vector::Y * 20.0, 0.3);
        rig.watch(6.0, steer);
        rig.walker.set_jump(true);
        let mut peak: Real = 0.0;
        rig.watch(1.5, |rig| {
            peak = peak.max(rig.feet().length() - 20.0);
            steer(rig);
        });
        // Running round the curve takes v²/r off gravity.
        assert_near(peak, 1.2 * GRAVITY / (GRAVITY - 25.0 / 20.6), 0.04);
    });
}

#[test]
fn slopes_stairs_and_speed_hold_far_from_the_origin_on_a_huge_floor_and_in_centimetres() {
    let places = [(v(400.0, 50.0, -300.0), 1.0, 100.0), (Vector::ZERO, 1.0, 1000.0), (Vector::ZERO, 100.0, 100.0)];
    at_each_rate_for(pairs(&places, &[Make::Cuboid, Make::Mesh]), |rate, ((origin, scale, extent), make)| {
        let rig_with = |blocks: Vec<Block>, feet: Vector| {
            let ground = block([-extent, -1.0, -extent], [extent, 0.0, extent]);
            let place = |(half, pose): Block| {
                (half * scale, Pose::from_parts(pose.translation * scale + origin, pose.rotation))
            };
            let blocks: Vec<_> = blocks.into_iter().chain([ground]).map(place).collect();
            let mut rig = Rig::new(
                rate,
                colliders_of(make, &blocks),
                origin + feet * scale,
                WalkerConfig::default().scaled(scale),
            );
            rig.world.integration_parameters.length_unit = scale;
            rig.world.gravity *= scale;
            rig
        };
        let on_slope = Rotation::from_rotation_x(Real::to_radians(49.0)) * Vector::NEG_Z * 5.0;
        rig_with(vec![ramp(Vector::ZERO, 49.0, 20.0)], on_slope).assert_stays(10.0, 0.01 * scale);
        climb(&mut rig_with(stairs(10, 0.3, 0.3), Vector::Z), origin, 4.0 * scale, [3.0 * scale, 3.0 * scale]);

        let mut rig = rig_with(Vec::new(), v(0.6 * extent, 0.0, 0.0));
        rig.set_off(bearing(30.0));
        rig.run(0.5);
        let start = rig.feet();
        rig.watch(2.0, |rig| assert_near(rig.feet().y, origin.y, 0.005 * scale));
        assert_near(rig.feet().distance(start), 10.0 * scale, 0.1 * scale);
    });
}

#[test]
fn five_kilometres_out_it_stays_grounded_and_near_full_speed() {
    at_each_rate_for([false, true], |rate, as_mesh| {
        let origin = v(3500.0, 0.0, -3600.0);
        let hills = terrain(as_mesh, 60, 1.0, |x, z| 0.5 * (0.5 * x).sin() * (0.4 * z).sin()).translation(origin);
        let mut rig = Rig::new(rate, [hills], origin, WalkerConfig::default());
        rig.set_off(bearing(30.0));
        rig.run(0.5);
        rig.watch(4.0, |rig| {
            rig.assert_grounded();
            assert_near(rig.velocity.length(), 5.0, 0.75);
        });
    });
}
