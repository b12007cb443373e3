//! Jump height and timing.

use footwork::WalkerEvent::Jumped;

use crate::rig::*;

const AIR_TIME: Real = 0.989;

fn settled(mut rig: Rig) -> Rig {
    rig.run(1.0);
    rig
}

#[test]
fn a_held_jump_reaches_its_height_above_any_fixed_ground() {
    let slope = |degrees: Real| (ramp(v(0.0, -20.0 * degrees.to_radians().tan(), 20.0), degrees, 80.0), Vector::ZERO);
    let grounds = [
        (floor(), Vector::ZERO),
        slope(30.0),
        slope(45.0),
        (block([-1.0, 0.0, -1.0], [0.0, 50.0, 1.0]), v(0.1, 50.0, 0.0)),
    ];
    at_each_rate_for(pairs(&[0, 1, 2, 3], &[1.2, 0.5, 3.0]), |rate, (index, height)| {
        let (ground, feet) = grounds[index];
        let mut rig =
            settled(Rig::among(rate, Make::Mesh, &[ground], feet).tuned(|config| config.jump.height = height));
        rig.walker.set_jump(true);
        assert_near(rig.peak(2.0) - feet.y, height, 0.01 * height);
        assert_at(rig.feet(), feet, 0.01);
    });
}

#[test]
fn running_up_or_down_a_slope_does_not_change_the_jump() {
    at_each_rate_for([0.0, 180.0], |rate, heading| {
        let mut rig = Rig::among(
            rate,
            Make::Cuboid,
            &[ramp(v(0.0, -20.0 * Real::to_radians(15.0).tan(), 20.0), 15.0, 80.0)],
            Vector::ZERO,
        );
        rig.set_off(bearing(heading));
        rig.run(0.5);
        let start = rig.feet().y;
        rig.walker.set_jump(true);
        assert_near(rig.peak(0.6) - start, 1.2, 0.036);
    });
}

#[test]
fn a_tapped_jump_is_under_half_as_high() {
    at_each_rate_for([0.0, 0.04, 0.1], |rate, held| {
        let mut rig = settled(Rig::flat(rate));
        rig.walker.set_jump(true);
        rig.run(held);
        rig.walker.set_jump(false);
        assert!((0.19..0.6).contains(&rig.peak(1.0)));
    });
}

#[test]
fn a_jump_works_just_after_a_ledge_but_not_long_after() {
    at_each_rate_for([(0.1, 0.15, 1), (0.25, 0.15, 0), (0.1, 0.0, 0)], |rate, (late, coyote_time, jumps)| {
        let mut rig = Rig::among(rate, Make::Cuboid, &[block([-5.0, -1.0, -2.0], [5.0, 0.0, 5.0])], Vector::ZERO)
            .tuned(|config| config.jump.coyote_time = coyote_time);
        rig.walker.walk(bearing(0.0));
        rig.until(2.0, |rig| !rig.walker.is_grounded());
        rig.run(late);
        rig.walker.set_jump(true);
        assert_eq!((rig.peak(1.0) > 1.0, rig.count(Jumped)), (jumps == 1, jumps));
    });
}

#[test]
fn a_press_just_before_landing_jumps_on_landing_and_holding_does_not_repeat() {
    at_each_rate_for([(0.1, 1), (0.3, 0)], |rate, (early, jumps)| {
        let mut rig = Rig::among(rate, Make::Cuboid, &[floor()], Vector::Y * GRAVITY / 2.0);
        rig.run(1.0 - early);
        rig.walker.set_jump(true);
        rig.run(4.0);
        assert_eq!(rig.count(Jumped), jumps);
    });
}

#[test]
fn air_jumps_are_counted_and_come_back_on_landing() {
    at_each_rate_for([0, 1, 2], |rate, air_jumps| {
        let mut rig = settled(Rig::flat(rate).tuned(|config| config.jump.air_jumps = air_jumps));
        for _ in 0..2 {
            let mut peak: Real = 0.0;
            for _ in 0..air_jumps + 2 {
                rig.walker.set_jump(false);
                rig.walker.set_jump(true);
                peak = peak.max(rig.peak(0.5));
            }
            assert_near(peak, 1.2 * (air_jumps + 1) as Real, 0.03);
            rig.run(1.5);
        }
    });
}

#[test]
fn pushing_into_a_wall_does_not_change_the_air_time() {
    at_each_rate_for(MAKES, |rate, make| {
        let mut rig = Rig::among(rate, make, &[floor(), block([-5.0, 0.0, -2.0], [5.0, 5.0, -1.0])], Vector::ZERO);
        rig.walker.walk(bearing(10.0));
        rig.run(0.5);
        rig.walker.set_jump(true);
        assert_near(rig.until(2.0, |rig| rig.walker.is_grounded()), AIR_TIME, 0.05 * AIR_TIME);
    });
}

#[test]
fn a_jump_into_a_ceiling_falls_at_once() {
    at_each_rate_for(MAKES, |rate, make| {
        let mut rig =
            settled(Rig::among(rate, make, &[floor(), block([-5.0, 2.2, -5.0], [5.0, 3.0, 5.0])], Vector::ZERO));
        rig.walker.set_jump(true);
        rig.until(0.15, |rig| rig.feet().y > 0.39);
        let fall = rig.until(1.0, |rig| {
            assert!(rig.feet().y < 0.405);
            rig.walker.is_grounded()
        });
        assert_near(fall, (2.0 * 0.4 / GRAVITY).sqrt(), 2.0 * rig.dt);
    });
}

#[test]
fn it_jumps_onto_a_ledge_from_right_against_it() {
    at_each_rate_for(MAKES, |rate, make| {
        let mut rig = Rig::among(rate, make, &[floor(), block([-5.0, 0.0, -20.0], [5.0, 1.1, -1.0])], Vector::ZERO);
        rig.walker.walk(bearing(0.0));
        rig.run(0.5);
        rig.walker.set_jump(true);
        assert_near(rig.peak(1.5), 1.2, 0.036);
        assert_near(rig.feet().y, 1.1, 0.005);
    });
}

#[test]
fn the_seams_of_a_mesh_wall_take_nothing_from_a_jump_beside_it() {
    at_each_rate_for(pairs(&[2.6, 3.0, 3.25, 3.6, 4.0], &[0.0, 1.0]), |rate, (height, throttle)| {
        let wall = block([-5.0, 0.0, -9.0], [5.0, height, -1.0]);
        let mut rig = Rig::among(rate, Make::Mesh, &[floor(), wall], Vector::ZERO);
        rig.walker.walk(bearing(0.0));
        rig.run(0.3);
        rig.walker.walk(bearing(0.0) * throttle);
        rig.walker.set_jump(true);
        assert_near(rig.peak(1.0), 1.2, 0.036);
    });
}
