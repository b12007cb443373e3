//! Being carried or shoved into things, and sharing a place with another walker.

use super::platforms::{KINDS, command, on_platform};
use super::pushing::run_together;
use crate::rig::*;

#[test]
fn carried_into_a_beam_or_a_rail_it_is_stopped_as_if_it_walked() {
    let bars = [(1.65, 2.0), (1.75, 2.0), (1.55, 2.0), (0.1, 0.5), (0.1, 0.62)];
    at_each_rate_for(pairs(&pairs(&bars, &KINDS), &[2.0, 6.0]), |rate, (((low, high), kind), speed)| {
        let (mut rig, platform) = on_platform(rate, kind, Vector::X * 3.0);
        rig.world.insert_collider(cuboid_of(block([4.0, low, -9.0], [4.3, high, 9.0])), None);
        for _ in 0..rig.ticks_in(7.0 / speed) {
            command(&mut rig.world, platform, Vector::X * speed, 0.0);
            rig.tick();
            assert_near(rig.feet().y, rig.world.bodies[platform].translation().y, 0.02);
        }
        assert!((3.6..4.0).contains(&rig.feet().x), "at {}", rig.feet());
    });
}

#[test]
fn a_moving_beam_sweeps_it_along_and_does_not_ride_over_it() {
    at_each_rate_for([(1.65, 2.0), (0.1, 0.5)], |rate, (low, high)| {
        let mut rig = Rig::flat(rate);
        let sweeper = RigidBodyBuilder::kinematic_velocity_based().linvel(Vector::X * 2.0);
        rig.world.insert(sweeper, cuboid_of(block([-5.3, low, -9.0], [-5.0, high, 9.0])));
        rig.watch(5.0, |rig| assert_near(rig.feet().y, 0.0, 0.02));
        assert!((5.0..5.4).contains(&rig.feet().x), "at {}", rig.feet());
    });
}

#[test]
fn a_crowd_presses_nobody_over_a_rail_or_under_a_beam() {
    at_each_rate_for(
        pairs(&[(0.0, 0.5), (0.0, 0.6), (1.65, 2.0)], &[false, true]),
        |rate, ((low, high), converges)| {
            let bar = block([-30.0, low, -1.2], [30.0, high, -1.0]);
            let mut rig = Rig::among(rate, Make::Cuboid, &[floor(), bar], Vector::ZERO);
            let place = |index: usize| {
                v((index % 5) as Real * 0.7 - 1.4 + 0.01 * index as Real, 0.0, (index / 5 + 1) as Real * 0.7)
            };
            let mut crowd: Vec<_> = (0..50)
                .map(|index| Walker::spawn(&mut rig.world, place(index), WalkerConfig::default()).unwrap())
                .collect();
            for _ in 0..40 {
                for walker in &mut crowd {
                    let to_middle = Vector::NEG_Z * 3.0 - rig.world.bodies[walker.body()].translation();
                    walker.walk(if converges { to_middle } else { Vector::NEG_Z });
                }
                run_together(&mut rig, &mut crowd, 0.2, |rig, crowd| {
                    for feet in crowd.iter().map(|walker| rig.world.bodies[walker.body()].translation()) {
                        assert!(feet.z > -1.1, "one is at {feet} after {} s", rig.time);
                    }
                });
            }
        },
    );
}

#[test]
fn shoved_at_a_step_with_no_headroom_it_ends_with_its_feet_outside_the_step() {
    at_each_rate_for(pairs(&[0.2, 0.3], &[0.95, 2.0]), |rate, (rise, push)| {
        // The tread overhangs its riser, and the roof lets the walker stand on the floor alone.
        let (tread, riser) =
            (block([-9.0, rise - 0.04, -3.0], [9.0, rise, -1.0]), block([-9.0, 0.0, -3.0], [9.0, rise, -1.15]));
        let roof = block([-9.0, 1.9, -3.0], [9.0, 2.1, 0.0]);
        let mut rig = Rig::among(rate, Make::Mesh, &[floor(), tread, riser, roof], Vector::NEG_Z * 0.6);
        let mut shover = [Walker::spawn(&mut rig.world, Vector::Z * 3.0, WalkerConfig::default()).unwrap()];
        for (direction, seconds) in [(Vector::NEG_Z, push), (Vector::Z, 2.0)] {
            shover[0].walk(direction);
            run_together(&mut rig, &mut shover, seconds, |_, _| ());
        }
        assert!(rig.feet().z > -1.0 && rig.feet().y.abs() < 0.02, "at {}", rig.feet());
    });
}

#[test]
fn walkers_put_at_one_point_part_gently() {
    at_each_rate_for(pairs(&[1, 3], &[false, true]), |rate, (count, teleports)| {
        let mut rig = Rig::flat(rate);
        let start = |index: usize| if teleports { Vector::X * (index + 1) as Real } else { Vector::ZERO };
        let mut others: Vec<_> = (0..count)
            .map(|index| Walker::spawn(&mut rig.world, start(index), WalkerConfig::default()).unwrap())
            .collect();
        if teleports {
            run_together(&mut rig, &mut others, 3.0, |_, _| ());
            others.iter_mut().for_each(|walker| walker.teleport(&mut rig.world, Vector::ZERO).unwrap());
        }
        run_together(&mut rig, &mut others, 1.0, |rig, _| {
            assert!(rig.velocity.length() < 5.0, "moving at {}", rig.velocity)
        });
        let places: Vec<_> =
            others.iter().chain([&rig.walker]).map(|walker| walker.feet(&rig.world.bodies).unwrap()).collect();
        for (index, place) in places.iter().enumerate() {
            assert!(place.y.abs() < 0.005 && place.length() < 1.5, "one is at {place}");
            assert!(places[..index].iter().all(|other| other.distance(*place) > 0.58), "they are at {places:?}");
        }
    });
}

#[test]
fn a_walker_too_short_to_touch_its_capsule_is_pushed_aside() {
    at_each_rate_for(
        pairs(&pairs(&[(0.3, 2.0), (0.3, 80.0), (0.5, 200.0)], &[0.0, 0.1]), &[false, true]),
        |rate, (((height, mass), offset), small_one_moves)| {
            let mut rig = Rig::flat(rate);
            let mut config = WalkerConfig::default().scaled(height / 1.8);
            config.body.mass = mass;
            let mut small = [Walker::spawn(&mut rig.world, v(offset, 0.0, -2.0), config).unwrap()];
            run_together(&mut rig, &mut small, 3.0, |_, _| ());
            if small_one_moves {
                small[0].walk(Vector::Z)
            } else {
                rig.walker.walk(Vector::NEG_Z)
            }
            run_together(&mut rig, &mut small, 3.0, |rig, small| {
                let other = small[0].feet(&rig.world.bodies).unwrap();
                assert!(other.distance(rig.feet()) > 0.25, "it is at {other}, and the tall one at {}", rig.feet());
                assert!(other.y.abs() < 0.02 && rig.feet().y.abs() < 0.02);
            });
            assert!(small_one_moves || (rig.feet().z < -13.0 && small[0].feet(&rig.world.bodies).unwrap().z > -9.0));
        },
    );
}

#[test]
fn teleported_into_a_big_solid_it_comes_out_on_top_or_beside() {
    at_each_rate_for(
        pairs(&[Make::Cuboid, Make::Hull, Make::Compound], &[0.0, 0.5, 1.1, 2.0]),
        |rate, (make, height)| {
            let cube = block([-2.0, 0.0, -2.0], [2.0, 4.0, 2.0]);
            let mut rig = Rig::among(rate, make, &[floor(), cube], Vector::X * 9.0);
            rig.run(0.1);
            rig.walker.teleport(&mut rig.world, Vector::Y * height).unwrap();
            rig.watch(4.0, |rig| assert!(rig.velocity.length() < 8.0));
            let feet = rig.feet();
            let is_beside = feet.y.abs() < 0.01 && feet.x.abs().max(feet.z.abs()) > 2.28;
            assert!(is_beside || (feet.y - 4.0).abs() < 0.01, "at {feet}");
        },
    );
}

#[test]
fn teleported_into_one_of_two_flush_solids_it_comes_out_along_the_seam() {
    at_each_rate_for([Make::Cuboid, Make::Compound], |rate, make| {
        let halves = [block([-2.0, 0.0, -2.0], [0.0, 4.0, 2.0]), block([0.0, 0.0, -2.0], [2.0, 4.0, 2.0])];
        let mut rig = Rig::among(rate, make, &[floor(), halves[0], halves[1]], Vector::X * 0.6);
        rig.run(3.0);
        assert!(rig.feet().y.abs() < 0.01 && rig.feet().abs().max_element() > 2.28, "at {}", rig.feet());
    });
}
