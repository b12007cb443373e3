//! Ice, mud, belts and wind.

use crate::rig::*;

fn ice() -> Surface {
    Surface::default().with_traction(2.0)
}

fn on(rate: Real, ground: Block, surface: Surface) -> Rig {
    let mut rig = Rig::new(rate, [], Vector::ZERO, WalkerConfig::default());
    rig.lay(cuboid_of(ground), surface);
    rig
}

fn slope(degrees: Real) -> Block {
    ramp(v(0.0, -20.0 * degrees.to_radians().tan(), 20.0), degrees, 80.0)
}

#[test]
fn on_ice_its_velocity_changes_no_faster_than_the_traction_allows() {
    at_each_rate(|rate| {
        let mut rig = on(rate, floor(), ice());
        let mut last = Vector::ZERO;
        let mut check = |rig: &mut Rig| {
            let velocity = rig.walker.velocity(&rig.world.bodies).unwrap();
            assert!(level(velocity - last).length() <= 2.01 * rig.dt);
            assert_at(velocity, rig.velocity, 0.005);
            last = velocity;
        };
        rig.walker.walk(bearing(0.0));
        rig.watch(3.0, &mut check);
        assert_near(rig.velocity.length(), 5.0, 0.01);
        let start = rig.feet().z;
        rig.walker.walk(bearing(180.0));
        rig.until(4.0, |rig| {
            check(rig);
            rig.velocity.z > 0.0
        });
        assert!((6.0..7.5).contains(&(start - rig.feet().z)));
    });
}

#[test]
fn it_slips_down_an_icy_slope_only_if_gravity_beats_the_traction() {
    at_each_rate_for(pairs(&[8.0, 20.0, 40.0], &[false, true]), |rate, (degrees, freezes_later)| {
        let mut rig = on(rate, slope(degrees), if freezes_later { Surface::default() } else { ice() });
        if freezes_later {
            rig.run(3.0);
            rig.surfaces[0] = ice();
        }
        rig.watch(2.0, |rig| rig.assert_grounded());
        let gained = 2.0 * (GRAVITY * degrees.to_radians().sin() - 2.0).max(0.0);
        assert_near(rig.velocity.length(), gained, 0.01 * gained + 1.0e-3);
        assert!(rig.velocity.z > -1.0e-3);
    });
}

#[test]
fn on_ice_a_wall_takes_its_momentum_and_a_jerking_floor_slides_from_under_it() {
    at_each_rate(|rate| {
        let mut rig = on(rate, floor(), ice());
        rig.world.insert_collider(cuboid_of(block([-5.0, 0.0, -8.0], [5.0, 3.0, -7.0])), None);
        rig.walker.strafe(Vector::NEG_Z, Vector::ZERO);
        rig.run(3.0);
        rig.walker.strafe(Vector::Z, Vector::ZERO);
        rig.run(0.5);
        assert_near(rig.velocity.z, 1.0, 0.1);

        let mut rig = on(rate, block([50.0; 3], [51.0; 3]), ice());
        let (deck, _) = rig.world.insert(RigidBodyBuilder::kinematic_velocity_based(), cuboid_of(floor()).user_data(1));
        rig.run(0.2);
        rig.world.bodies[deck].set_linvel(Vector::X * 5.0, true);
        rig.run(1.0);
        assert_near(rig.velocity.x, 2.0, 0.05);
    });
}

#[test]
fn mud_slows_it() {
    at_each_rate(|rate| {
        let mut rig = on(rate, floor(), Surface::default().with_speed_factor(0.3));
        rig.walker.walk(bearing(0.0));
        rig.run(0.5);
        rig.watch(1.0, |rig| assert_at(rig.velocity, bearing(0.0) * 1.5, 0.015));
    });
}

#[test]
fn a_belt_wakes_it_and_carries_it_even_through_a_jump() {
    at_each_rate(|rate| {
        let mut rig = on(rate, floor(), Surface::default());
        rig.run(3.0);
        assert!(rig.body().is_sleeping());
        rig.surfaces[0] = Surface::default().with_velocity(Vector::X * 2.0);
        rig.run(0.1);
        rig.watch(3.0, |rig| assert_at(rig.velocity, Vector::X * 2.0, 0.02));
        assert_eq!((rig.walker.state(), rig.walker.ground_velocity()), (WalkerState::Idle, Vector::X * 2.0));
        rig.walker.set_jump(true);
        rig.watch(1.5, |rig| assert_at(level(rig.velocity), Vector::X * 2.0, 0.02));
        rig.walker.walk(-Vector::X);
        rig.run(1.0);
        assert_at(rig.velocity, Vector::X * -3.0, 0.02);
    });
}

#[test]
fn a_belt_sets_it_down_at_its_end_and_does_not_drag_it_through_a_wall() {
    at_each_rate_for([0.0, 0.5, 3.0], |rate, beyond| {
        let belt = Surface::default().with_velocity(Vector::X * 2.0);
        let mut rig = on(rate, block([-1.0, -1.0, -1.0], [2.0, 0.0, 1.0]), belt);
        rig.world.insert_collider(cuboid_of(block([2.0, -1.0, -1.0], [9.0, beyond, 1.0])), None);
        rig.watch(2.0, |rig| rig.assert_grounded());
        assert_at(rig.feet(), Vector::X * if beyond == 0.0 { 2.06 } else { 1.7 }, 0.07);
        rig.assert_stays(1.0, 0.001);
    });
}

fn in_wind(rate: Real, velocity: Vector) -> Rig {
    let mut rig = Rig::flat(rate);
    rig.lay(
        cuboid_of(block([-30.0, 0.0, -30.0], [30.0, 30.0, 30.0])).sensor(true),
        Surface::default().with_velocity(velocity),
    );
    rig
}

#[test]
fn in_the_air_it_steers_relative_to_the_wind() {
    at_each_rate_for([Vector::ZERO, Vector::Z], |rate, stick| {
        let mut rig = in_wind(rate, Vector::X * 3.0);
        rig.assert_stays(0.3, 0.001);
        rig.walker.set_jump(true);
        rig.walker.strafe(stick, Vector::ZERO);
        rig.run(0.7);
        assert_at(level(rig.velocity), Vector::X * 3.0 + stick * 5.0, 0.03);
        rig.run(0.8);
        assert_at(rig.velocity, stick * 5.0, 0.03);
    });
}

#[test]
fn wind_blows_a_launch_aside_and_an_updraught_lifts() {
    at_each_rate(|rate| {
        let mut rig = in_wind(rate, Vector::Z * 3.0);
        rig.walker.launch(v(10.0, 10.0, 0.0));
        rig.run(1.0);
        assert_at(level(rig.velocity), v(10.0, 0.0, 3.0), 0.03);

        let mut rig = in_wind(rate, Vector::Y * 6.0);
        rig.walker.set_jump(true);
        rig.run(2.0);
        assert_near(rig.velocity.y, 6.0, GRAVITY * rig.dt);
    });
}

#[test]
fn a_bad_surface_is_named_and_acts_as_plain_ground() {
    let plain = Surface::default();
    let faults = [
        ("traction", plain.with_traction(-1.0)),
        ("traction", plain.with_traction(Real::NAN)),
        ("speed_factor", plain.with_speed_factor(Real::INFINITY)),
        ("velocity", plain.with_velocity(Vector::NAN)),
    ];
    for (field, surface) in faults {
        let mut rig = on(60.0, floor(), plain);
        rig.run(3.0);
        for throttle in [0.0, 1.0] {
            rig.walker.walk(bearing(0.0) * throttle);
            for _ in 0..30 {
                rig.tick_with(|walker, world| {
                    assert_names(update_among(&[surface], walker, world), field);
                    world.step();
                });
            }
            assert_at(rig.velocity, bearing(0.0) * 5.0 * throttle, 0.01);
        }
    }
}

#[test]
fn a_nearly_level_wind_leaves_a_jump_as_it_is_and_a_breath_of_headwind_leaves_a_launch() {
    at_each_rate_for([1.0e-6, -1.0e-6], |rate, rise| {
        let mut rig = in_wind(rate, v(5.0, rise, 0.0));
        rig.walker.set_jump(true);
        assert_near(rig.peak(1.1), 1.2, 0.01);
        rig.assert_grounded();

        let mut rig = in_wind(rate, Vector::X * -0.01);
        rig.walker.launch(v(10.0, 10.0, 0.0));
        rig.run(1.0);
        assert_near(rig.velocity.x, 10.0, 0.05);
    });
}

#[test]
fn a_pad_at_the_end_of_a_belt_launches_it_relative_to_the_pad() {
    at_each_rate(|rate| {
        let mut rig =
            on(rate, block([-1.0, -1.0, -1.0], [1.0, 0.0, 1.0]), Surface::default().with_velocity(Vector::X * 2.0));
        let pad = rig.world.insert_collider(cuboid_of(block([1.0, -1.0, -1.0], [9.0, 0.0, 1.0])), None);
        rig.until(1.0, |rig| rig.walker.ground().is_some_and(|ground| ground.collider == pad));
        rig.walker.launch(Vector::Y * 5.0);
        rig.watch(0.5, |rig| assert_at(level(rig.velocity), Vector::ZERO, 0.001));
    });
}
