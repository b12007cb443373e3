//! Stairs, speed in the air, the settings for feel, and the presets.

use crate::rig::*;

fn flat(rate: Real, change: impl FnOnce(&mut WalkerConfig)) -> Rig {
    Rig::flat(rate).tuned(change)
}

/// A running start along −Z.
fn running(mut rig: Rig) -> Rig {
    rig.walker.walk(bearing(0.0));
    rig.run(1.0);
    rig
}

/// At the foot of a slope that rises towards −Z.
fn below_slope(rate: Real, degrees: Real, config: WalkerConfig) -> Rig {
    Rig::new(rate, colliders_of(Make::Cuboid, &[floor(), ramp(Vector::ZERO, degrees, 60.0)]), Vector::Z, config)
}

#[test]
fn its_level_speed_is_steady_up_and_down_stairs() {
    let flights = pairs(&pairs(&[Make::Cuboid, Make::Mesh], &[(0.18, 0.28), (0.25, 0.3)]), &[1.5, 5.0, 8.0]);
    at_each_rate_for(pairs(&flights, &[false, true]), |rate, (((make, (riser, tread)), speed), goes_down)| {
        let blocks = [&[floor()][..], &stairs(16, riser, tread)].concat();
        let start = if goes_down { v(0.0, 16.0 * riser, -16.0 * tread - 2.0) } else { Vector::Z * 2.0 };
        let mut rig = Rig::among(rate, make, &blocks, start).tuned(|config| config.stride.speed = speed);
        rig.set_off(bearing(if goes_down { 180.0 } else { 0.0 }));
        rig.run(0.25);
        // The capsule reaches 0.1 m past the feet. If a stride takes it to a second riser, it meets the two as one wall.
        let is_too_steep = !goes_down && 2.0 * riser > 0.4 && speed * rig.dt + 0.1 > tread;
        let shortest = if is_too_steep { (tread - 0.1) / (speed * rig.dt) } else { 1.0 };
        rig.watch((16.0 * tread + 2.0) / speed, |rig| {
            let share = level(rig.velocity).length() / speed;
            assert!((shortest - 0.05..=1.05).contains(&share), "at {share} of its speed");
            rig.assert_grounded();
        });
        rig.run(0.2);
        assert_near(rig.feet().y, if goes_down { 0.0 } else { 16.0 * riser }, 0.05);
    });
}

#[test]
fn the_highest_kerb_hardly_slows_it() {
    at_each_rate_for(pairs(&MAKES, &[1.5, 5.0]), |rate, (make, speed)| {
        let blocks = [floor(), block([-9.0, 0.0, -4.0], [9.0, 0.39, -2.0])];
        let mut rig = Rig::among(rate, make, &blocks, Vector::ZERO).tuned(|config| config.stride.speed = speed);
        rig.walker.walk(bearing(0.0));
        rig.run(0.2);
        rig.watch(5.0 / speed, |rig| assert!(-rig.velocity.z > 0.9 * speed, "{} at {}", rig.velocity, rig.feet()));
    });
}

#[test]
fn letting_go_of_sprint_or_crouching_in_mid_jump_does_not_shorten_it() {
    let changes: [fn(&mut Walker); 3] =
        [|_| {}, |walker| walker.set_speed_scale(1.0), |walker| walker.set_crouch(true)];
    at_each_rate_for(pairs(&[1.0, 1.8], &[1.0, 0.5]), |rate, (scale, throttle)| {
        let [plain, unsprinted, crouched] = changes.map(|change| {
            let mut rig = Rig::flat(rate);
            rig.walker.set_speed_scale(scale);
            rig.walker.walk(bearing(0.0) * throttle);
            rig.run(1.0);
            let start = rig.feet();
            rig.walker.set_jump(true);
            rig.run(0.1);
            change(&mut rig.walker);
            rig.until(2.0, |rig| rig.walker.is_grounded());
            let length = rig.feet().distance(start);
            rig.run(0.5);
            (length, rig.velocity.length())
        });
        assert_near(unsprinted.0 / plain.0, 1.0, 0.02);
        assert_near(crouched.0 / plain.0, 1.0, 0.02);
        assert_near(unsprinted.1, 5.0 * throttle, 0.01);
        assert_near(crouched.1, 2.5 * scale * throttle, 0.01);
    });
}

#[test]
fn a_pivot_brakes_in_a_straight_line_and_a_gentler_turn_still_curves() {
    at_each_rate(|rate| {
        let mut rig =
            running(flat(rate, |config| (config.pace.pivot_angle, config.stride.braking) = (Some(2.0), Some(20.0))));
        let start = rig.feet();
        rig.walker.walk(bearing(180.0));
        let mut furthest: Real = 0.0;
        rig.watch(1.0, |rig| {
            assert_near(rig.feet().x, 0.0, 0.03);
            furthest = furthest.max(start.z - rig.feet().z);
        });
        assert_near(furthest, 25.0 / (2.0 * 20.0), 5.0 * rig.dt);
        assert!(degrees_between(rig.facing(), bearing(180.0)) < 0.1);
        rig.walker.walk(bearing(90.0));
        rig.watch(0.5, |rig| assert_near(rig.velocity.length(), 5.0, 0.01));
    });
}

#[test]
fn it_goes_sideways_and_backwards_at_their_own_speeds() {
    at_each_rate_for([(0.0, 1.0), (90.0, 0.8), (180.0, 0.5), (135.0, Real::sqrt(0.445))], |rate, (degrees, factor)| {
        let mut rig = flat(rate, |config| (config.pace.sideways_factor, config.pace.backwards_factor) = (0.8, 0.5));
        rig.walker.strafe(bearing(degrees), bearing(0.0));
        rig.run(0.5);
        assert_at(rig.velocity, bearing(degrees) * 5.0 * factor, 0.01);
    });
}

#[test]
fn it_goes_up_and_down_a_slope_at_their_own_speeds() {
    at_each_rate(|rate| {
        let mut config = WalkerConfig::default();
        (config.pace.uphill_factor, config.pace.downhill_factor) = (0.5, 1.4);
        // This slope is half as steep as the limit.
        let mut rig = below_slope(rate, 25.0, config);
        for (degrees, seconds, factor) in [(0.0, 4.0, 0.75), (90.0, 1.0, 1.0), (180.0, 1.0, 1.2)] {
            rig.walker.walk(bearing(degrees));
            rig.run(seconds);
            assert_near(rig.velocity.length(), 5.0 * factor, 0.02);
        }
    });
}

#[test]
fn a_jump_reaches_its_height_in_the_time_that_its_gravity_factors_give() {
    at_each_rate_for(
        [(2.0, 3.0, 1.0, 0.0), (1.0, 1.0, 0.5, 1.0), (3.0, 4.0, 1.5, 2.0)],
        |rate, (rise, fall, apex, speed)| {
            let mut rig = flat(rate, |WalkerConfig { air, .. }| {
                (air.rise_gravity_factor, air.fall_gravity_factor) = (rise, fall);
                (air.apex_gravity_factor, air.apex_speed) = (apex, speed);
            });
            let below_apex = 1.2 - speed * speed / (2.0 * GRAVITY * apex);
            let time_at = |factor: Real| {
                ((speed * speed + 2.0 * GRAVITY * factor * below_apex).sqrt() - speed) / (GRAVITY * factor)
            };
            rig.walker.set_jump(true);
            let mut peak: Real = 0.0;
            let seconds = rig.until(2.0, |rig| {
                peak = peak.max(rig.feet().y);
                rig.walker.is_grounded()
            });
            assert_near(peak, 1.2, 0.006);
            assert_near(seconds, time_at(rise) + 2.0 * speed / (GRAVITY * apex) + time_at(fall), rig.dt);
        },
    );
}

/// How far a running jump up 40° rises above the slope.
fn clearance_up_a_slope(rate: Real, config: WalkerConfig) -> Real {
    let mut rig = running(below_slope(rate, 40.0, config));
    rig.walker.set_jump(true);
    let mut clearance: Real = 0.0;
    rig.watch(1.0, |rig| clearance = clearance.max(rig.feet().y + rig.feet().z * Real::to_radians(40.0).tan()));
    clearance
}

#[test]
fn a_jump_that_keeps_the_rise_of_a_slope_clears_it_by_its_whole_height() {
    at_each_rate(|rate| {
        let mut config = WalkerConfig::default();
        (config.air.slope_rise_share, config.stride.air_acceleration) = (1.0, Some(0.0));
        assert_near(clearance_up_a_slope(rate, config), 1.2, 0.01);
    });
}

#[test]
fn it_brakes_in_the_air_at_its_own_rate_and_still_steers() {
    at_each_rate_for([0.0, 4.0], |rate, braking| {
        let mut rig = running(flat(rate, |config| config.air.braking = Some(braking)));
        rig.walker.set_jump(true);
        rig.walker.walk(Vector::ZERO);
        rig.run(0.5);
        assert_near(-rig.velocity.z, 5.0 - braking * 0.5, 0.01);
        rig.walker.strafe(bearing(180.0), bearing(0.0));
        rig.run(1.0 / 6.0);
        assert_near(-rig.velocity.z, 5.0 - braking * 0.5 - 15.0 / 6.0, 0.01);
    });
}

#[test]
fn tucking_its_feet_adds_the_depth_of_its_crouch_to_a_jump_once() {
    at_each_rate_for([false, true], |rate, pumps| {
        let mut rig = flat(rate, |config| config.air.tucks_feet = true);
        rig.walker.set_jump(true);
        let mut peak: Real = 0.0;
        rig.watch(1.5, |rig| {
            rig.walker.set_crouch(!pumps || rig.time > 0.2 || ((rig.time * 20.0) as u32).is_multiple_of(2));
            peak = peak.max(rig.feet().y);
        });
        assert_near(peak, 1.2 + 1.8 * 0.4, 0.01);
        assert_near(rig.feet().y, 0.0, 0.001);
    });
}

#[test]
fn the_adventure_and_platformer_presets_reverse_on_the_spot_and_jump_clear_of_a_slope() {
    at_each_rate_for(
        pairs(&[WalkerConfig::adventure(), WalkerConfig::platformer()], &[1.0, 0.25]),
        |rate, (config, scale)| {
            let mut rig = running(flat(rate, |it| *it = config.scaled(scale)));
            rig.walker.walk(bearing(180.0));
            rig.watch(1.0, |rig| assert_near(rig.feet().x, 0.0, 0.15 * scale));
            assert!(clearance_up_a_slope(rate, config) > 0.6);
        },
    );
}

#[test]
fn each_preset_jumps_its_height_and_is_down_sooner_than_a_default_walker() {
    at_each_rate_for(
        [WalkerConfig::adventure(), WalkerConfig::platformer(), WalkerConfig::shooter()],
        |rate, config| {
            let mut rig = flat(rate, |it| *it = config);
            rig.walker.set_jump(true);
            assert_near(rig.peak(0.8), config.jump.height, 0.01);
            rig.assert_grounded();
        },
    );
}

#[test]
fn a_dash_reports_its_speed_in_its_first_tick() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate);
        rig.run(0.1);
        rig.walker.dash();
        rig.tick();
        assert_near(rig.walker.ground_speed(), 15.0, 0.01);
    });
}

#[test]
fn it_crawls_under_a_roof_as_low_as_its_crouch_is_set_to_and_stands_beyond() {
    at_each_rate_for(MAKES, |rate, make| {
        let blocks = [floor(), block([-9.0, 0.65, -4.0], [9.0, 3.0, -2.0])];
        let mut rig =
            Rig::among(rate, make, &blocks, Vector::ZERO).tuned(|config| config.crouch.height_factor = 0.6 / 1.8);
        rig.walker.set_crouch(true);
        rig.walker.walk(bearing(0.0));
        rig.until(2.0, |rig| rig.feet().z < -3.0);
        rig.walker.set_crouch(false);
        rig.watch(1.5, |rig| assert!(rig.feet().y.abs() < 0.01 && !rig.walker.is_crushed()));
        assert!(rig.feet().z < -5.0 && rig.walker.height() == 1.8);
    });
}

#[test]
fn a_bad_setting_for_feel_is_named() {
    type Fault = (&'static str, fn(&mut WalkerConfig));
    let faults: [Fault; 12] = [
        ("pace.pivot_angle", |config| config.pace.pivot_angle = Some(120.0)),
        ("pace.sideways_factor", |config| config.pace.sideways_factor = -1.0),
        ("pace.backwards_factor", |config| config.pace.backwards_factor = Real::NAN),
        ("pace.uphill_factor", |config| config.pace.uphill_factor = Real::INFINITY),
        ("pace.downhill_factor", |config| config.pace.downhill_factor = -0.1),
        ("air.braking", |config| config.air.braking = Some(-1.0)),
        ("air.rise_gravity_factor", |config| config.air.rise_gravity_factor = 0.0),
        ("air.fall_gravity_factor", |config| config.air.fall_gravity_factor = -2.0),
        ("air.apex_gravity_factor", |config| config.air.apex_gravity_factor = 0.0),
        ("air.apex_speed", |config| config.air.apex_speed = -1.0),
        ("air.slope_rise_share", |config| config.air.slope_rise_share = 2.0),
        ("push.force", |config| config.push.force = Some(Real::NAN)),
    ];
    for (field, spoil) in faults {
        let mut config = WalkerConfig::default();
        spoil(&mut config);
        assert_names(config.validate(), field);
    }
}
