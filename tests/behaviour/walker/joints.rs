//! Ropes, carried bodies and second colliders.

use crate::rig::*;

#[derive(Clone, Copy, Debug)]
enum Cargo {
    /// Of 2 kg, on a fixed joint 0.65 m ahead.
    Box,
    /// A second collider, 2 m long.
    Horse,
    RoundHorse,
}

const CARGOES: [Cargo; 3] = [Cargo::Box, Cargo::Horse, Cargo::RoundHorse];

/// Returns its collider.
fn load(rig: &mut Rig, cargo: Cargo) -> ColliderHandle {
    let (walker, offset) = (rig.walker.body(), v(0.0, 1.1, -0.65));
    let horse = match cargo {
        Cargo::Horse => ColliderBuilder::cuboid(0.3, 0.3, 1.0),
        Cargo::RoundHorse => ColliderBuilder::capsule_z(0.7, 0.3),
        Cargo::Box => {
            let body = RigidBodyBuilder::dynamic().translation(rig.feet() + offset);
            let (body, collider) = rig.world.insert(body, ColliderBuilder::cuboid(0.2, 0.2, 0.2).mass(2.0));
            rig.world.insert_impulse_joint(walker, body, FixedJointBuilder::new().local_anchor1(offset));
            return collider;
        }
    };
    rig.world.insert_collider(horse.translation(Vector::Y * 0.75), Some(walker))
}

#[test]
fn it_swings_on_a_rope_as_a_pendulum_does() {
    at_each_rate(|rate| {
        let (sin, cos) = Real::to_radians(60.0).sin_cos();
        let mut rig = Rig::new(rate, [], v(sin, -cos, 0.0) * 8.0, WalkerConfig::default());
        let post = rig.world.insert_body(RigidBodyBuilder::fixed());
        rig.world.insert_impulse_joint(post, rig.walker.body(), RopeJointBuilder::new(8.0));
        rig.until(3.0, |rig| rig.feet().x < 0.0);
        assert_near(rig.velocity.length() / (2.0 * GRAVITY * 4.0).sqrt(), 1.0, 0.03);
    });
}

#[test]
fn a_swing_never_gains_height_from_a_presets_gravity() {
    at_each_rate(|rate| {
        let mut rig = Rig::new(rate, [], v(4.8, -6.4, 0.0), WalkerConfig::platformer());
        let post = rig.world.insert_body(RigidBodyBuilder::fixed());
        rig.world.insert_impulse_joint(post, rig.walker.body(), RopeJointBuilder::new(8.0));
        assert_near(rig.peak(10.0), -6.4, 0.02);
    });
}

#[test]
fn its_cargo_stops_it_at_a_wall_or_slides_along_that_with_a_hit_and_no_kick() {
    at_each_rate_for(pairs(&pairs(&CARGOES, &MAKES), &[0.0, 35.0]), |rate, ((cargo, make), degrees)| {
        let mut rig = Rig::among(rate, make, &[floor(), block([-30.0, 0.0, -5.0], [30.0, 3.0, -4.0])], Vector::ZERO);
        let cargo = load(&mut rig, cargo);
        rig.set_off(bearing(degrees));
        rig.watch(2.0, |rig| {
            assert!(rig.velocity.z < 0.5 && rig.velocity.y.abs() < 0.5, "moving at {}", rig.velocity);
            assert!(rig.world.colliders[cargo].compute_aabb().mins.z > -4.005);
        });
        assert_near(rig.world.colliders[cargo].compute_aabb().mins.z, -4.0, 0.03);
        assert_near(rig.velocity.x, bearing(degrees).x * 5.0, 0.1);
        assert_at(rig.walker.hits()[0].normal, Vector::Z, 0.02);
    });
}

#[test]
fn turning_beside_a_wall_eases_it_off_and_does_not_throw_it() {
    at_each_rate_for(
        pairs(&pairs(&CARGOES, &[Make::Cuboid, Make::Mesh]), &[-90.0, 90.0, 180.0]),
        |rate, ((cargo, make), degrees)| {
            let mut rig = Rig::among(rate, make, &[floor(), block([0.4, 0.0, -30.0], [1.4, 3.0, 30.0])], Vector::ZERO);
            let cargo = load(&mut rig, cargo);
            rig.walker.strafe(Vector::ZERO, bearing(degrees));
            rig.watch(3.0, |rig| {
                assert!(rig.velocity.length() < 0.5, "moving at {}", rig.velocity);
                assert!(rig.world.colliders[cargo].compute_aabb().maxs.x < 0.405);
            });
            assert!(degrees_between(rig.facing(), bearing(degrees)) < 1.0, "facing {} at {}", rig.facing(), rig.feet());
        },
    );
}

#[test]
fn a_horse_takes_stairs_and_a_slope_both_ways() {
    let hills = [
        stairs(12, 0.18, 0.28),
        vec![ramp(Vector::ZERO, 30.0, 4.32), block([-20.0, 0.0, -60.0], [20.0, 2.16, -3.741])],
    ];
    at_each_rate_for(
        pairs(&pairs(&CARGOES, &[Make::Cuboid, Make::Mesh]), &pairs(&[0, 1], &[1.5, 5.0])),
        |rate, ((cargo, make), (hill, speed))| {
            let blocks = [&[floor()][..], &hills[hill]].concat();
            let mut rig = Rig::among(rate, make, &blocks, Vector::Z * 3.0).tuned(|config| config.stride.speed = speed);
            load(&mut rig, cargo);
            for (way, height) in [(-1.0, 2.16), (1.0, 0.0)] {
                rig.walker.strafe(Vector::Z * way, bearing(0.0));
                rig.run(0.3);
                rig.watch(10.0 / speed, |rig| {
                    assert!(
                        rig.walker.is_grounded() && rig.velocity.z * way > 0.7 * speed,
                        "{} at {}",
                        rig.velocity,
                        rig.feet()
                    )
                });
                assert_near(rig.feet().y, height, 0.01);
            }
        },
    );
}

#[test]
fn a_carried_box_goes_with_a_teleport_and_does_not_ride_up_onto_a_table() {
    at_each_rate(|rate| {
        let mut rig =
            Rig::among(rate, Make::Cuboid, &[floor(), block([-9.0, 0.0, -5.0], [9.0, 1.0, -3.0])], Vector::X * 50.0);
        load(&mut rig, Cargo::Box);
        rig.run(0.1);
        rig.walker.teleport(&mut rig.world, Vector::ZERO).unwrap();
        rig.assert_stays(0.2, 0.002);
        rig.walker.walk(bearing(0.0));
        assert_near(rig.peak(1.5), 0.0, 0.005);
        assert_near(rig.feet().z, -3.0 + 0.85, 0.03);
    });
}

#[test]
fn a_swing_along_a_wall_gains_no_height_from_being_pulled_against_that() {
    at_each_rate_for(pairs(&[1.0, 5.0], &[false, true]), |rate, (behind, presses)| {
        let start = v(Real::sqrt(36.0 - behind * behind), 0.0, 0.0);
        let mut rig = Rig::among(rate, Make::Cuboid, &[block([-9.0, -9.0, -1.3], [9.0, 9.0, -0.3])], start);
        let post = rig.world.insert_body(RigidBodyBuilder::fixed().translation(Vector::Z * -behind));
        rig.world.insert_impulse_joint(post, rig.walker.body(), RopeJointBuilder::new(6.0));
        rig.walker.walk(bearing(0.0) * Real::from(presses));
        rig.watch(15.0, |rig| assert!(rig.feet().y < 0.1, "at {} after {} s", rig.feet(), rig.time));
    });
}

#[test]
fn two_walkers_that_are_fixed_together_go_steadily() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate);
        let mut others = [Walker::spawn(&mut rig.world, Vector::Z, WalkerConfig::default()).unwrap()];
        rig.world.insert_impulse_joint(
            rig.walker.body(),
            others[0].body(),
            FixedJointBuilder::new().local_anchor1(Vector::Z),
        );
        rig.walker.walk(bearing(0.0));
        others[0].walk(bearing(0.0));
        super::pushing::run_together(&mut rig, &mut others, 1.0, |_, _| {});
        super::pushing::run_together(&mut rig, &mut others, 1.0, |rig, _| {
            assert_at(rig.velocity, bearing(0.0) * 5.0, 0.05)
        });
    });
}

#[test]
fn a_galloping_horse_gets_up_stairs() {
    at_each_rate_for(pairs(&[8.0, 12.0], &[3.0, 3.07, 3.13]), |rate, (speed, start)| {
        let blocks = [vec![floor(), block([-9.0, 0.0, -40.0], [9.0, 2.0, -3.5])], stairs(10, 0.2, 0.35)].concat();
        let mut rig =
            Rig::among(rate, Make::Cuboid, &blocks, Vector::Z * start).tuned(|config| config.stride.speed = speed);
        let horse = ColliderBuilder::cuboid(0.35, 0.35, 1.1).translation(Vector::Y * 0.9).mass(200.0);
        rig.world.insert_collider(horse, Some(rig.walker.body()));
        rig.walker.walk(bearing(0.0));
        rig.until(3.0, |rig| rig.feet().z < -5.0);
    });
}

#[test]
fn a_hit_stop_keeps_the_speed_of_one_that_carries_a_box() {
    at_each_rate(|rate| {
        let mut rig = Rig::new(rate, [], Vector::ZERO, WalkerConfig::default());
        load(&mut rig, Cargo::Box);
        rig.walker.launch(Vector::Y * 10.0);
        for (scale, seconds) in [(1.0, 0.1), (0.0, 0.3), (1.0, 0.1)] {
            rig.walker.set_time_scale(scale);
            rig.run(seconds);
        }
        assert_near(rig.velocity.y, 10.0 - 0.2 * GRAVITY, 0.3);
    });
}

#[test]
fn a_swing_gains_no_height_in_a_time_of_its_own() {
    at_each_rate_for([0.25, 2.0], |rate, scale| {
        let mut rig = Rig::new(rate, [], v(3.0, -4.0, 0.0), WalkerConfig::platformer());
        let post = rig.world.insert_body(RigidBodyBuilder::fixed());
        rig.world.insert_impulse_joint(post, rig.walker.body(), RopeJointBuilder::new(5.0));
        rig.walker.set_time_scale(scale);
        rig.watch(15.0, |rig| assert!(rig.feet().y < -3.95, "at {} after {} s", rig.feet(), rig.time));
    });
}

#[test]
fn a_carried_box_does_not_push_it_about_as_it_turns() {
    at_each_rate(|rate| {
        let [bare, laden] = [false, true].map(|is_laden| {
            let mut rig = Rig::new(rate, [], Vector::ZERO, WalkerConfig::default());
            if is_laden {
                load(&mut rig, Cargo::Box);
            }
            rig.run(0.2);
            rig.walker.launch(v(0.0, 5.0, -3.0));
            rig.walker.strafe(Vector::ZERO, bearing(150.0));
            rig.run(0.7);
            rig.feet()
        });
        assert_at(level(laden), level(bare), 0.01);
    });
}

#[test]
fn a_firm_walker_is_not_moved_by_one_who_runs_at_its_cargo() {
    at_each_rate_for(CARGOES, |rate, cargo| {
        let mut rig = Rig::flat(rate).tuned(|config| config.push.is_firm = true);
        load(&mut rig, cargo);
        let mut others = [Walker::spawn(&mut rig.world, Vector::Z * -3.0, WalkerConfig::default()).unwrap()];
        super::pushing::run_together(&mut rig, &mut others, 0.3, |_, _| {});
        others[0].first_person(Vector::Z, Vector::Z);
        super::pushing::run_together(&mut rig, &mut others, 3.0, |_, _| {});
        assert_at(rig.feet(), Vector::ZERO, 0.05);
    });
}

#[test]
fn holding_the_stick_on_a_rope_leans_the_swing_and_does_not_hoist_it() {
    at_each_rate_for([WalkerConfig::default(), WalkerConfig::platformer()], |rate, config| {
        let mut rig = Rig::new(rate, [], Vector::Y * -5.0, config);
        let post = rig.world.insert_body(RigidBodyBuilder::fixed());
        rig.world.insert_impulse_joint(post, rig.walker.body(), RopeJointBuilder::new(5.0));
        rig.run(0.2);
        rig.walker.walk(bearing(0.0));
        let furthest = (rig.peak(3.0) / -5.0).acos().to_degrees();
        assert!((5.0..35.0).contains(&furthest), "it swings to {furthest}°");
    });
}

#[test]
fn it_does_not_step_up_where_its_cargo_would_meet_a_roof() {
    at_each_rate_for(MAKES, |rate, make| {
        // The box passes 0.1 m under the roof, which begins out of the head's way.
        let blocks =
            [floor(), block([-5.0, 0.0, -9.0], [5.0, 0.35, -2.0]), block([-5.0, 1.4, -9.0], [5.0, 2.0, -2.45])];
        let mut rig = Rig::among(rate, make, &blocks, Vector::ZERO);
        let cargo = ColliderBuilder::cuboid(0.2, 0.2, 0.2).translation(v(0.0, 1.1, -0.65)).density(0.0);
        rig.world.insert_collider(cargo, Some(rig.walker.body()));
        rig.walker.walk(Vector::NEG_Z * 0.3);
        rig.run(2.5);
        assert_near(rig.feet().y, rig.walker.ground().unwrap().point.y, 0.02);
    });
}

#[test]
fn it_backs_its_cargo_out_of_a_passage_that_is_too_narrow_to_turn_in() {
    at_each_rate_for(pairs(&CARGOES, &[0.7, 1.0]), |rate, (cargo, width)| {
        let [left, right] = [-1.0, 1.0].map(|side| block([0.5 * width * side, 0.0, -30.0], [side, 3.0, 6.0]));
        let mut rig = Rig::among(rate, Make::Cuboid, &[floor(), left, right], Vector::ZERO);
        load(&mut rig, cargo);
        rig.walker.walk(Vector::Z);
        rig.until(4.0, |rig| rig.feet().z > 8.0 && rig.facing().z > 0.9);
    });
}

#[test]
fn a_press_that_comes_down_on_its_cargo_crushes_it() {
    at_each_rate_for(CARGOES, |rate, cargo| {
        let mut rig = Rig::flat(rate);
        load(&mut rig, cargo);
        let press = RigidBodyBuilder::kinematic_velocity_based().translation(v(0.0, 1.6, -1.4)).linvel(-Vector::Y);
        rig.world.insert(press, ColliderBuilder::cuboid(1.0, 0.1, 1.0));
        rig.until(1.0, |rig| rig.walker.is_crushed());
        assert!((-0.2..-0.01).contains(&rig.feet().y), "at {}", rig.feet());
    });
}

#[test]
fn with_its_cargo_held_down_by_a_rim_it_eases_out_and_stands_again() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate);
        load(&mut rig, Cargo::RoundHorse);
        // The press ends 0.15 m into the horse's height, and then draws back until only its rim is over the round end.
        let press = RigidBodyBuilder::kinematic_velocity_based().translation(v(0.0, 1.2, -1.5));
        let (press, _) = rig.world.insert(press, ColliderBuilder::cuboid(1.0, 0.1, 1.0));
        for (velocity, seconds) in [(Vector::Y * -0.2, 1.0), (Vector::Z * -0.4, 1.0), (Vector::ZERO, 1.0)] {
            rig.world.bodies[press].set_linvel(velocity, true);
            rig.run(seconds);
        }
        assert_near(rig.feet().y, 0.0, 0.01);
    });
}
