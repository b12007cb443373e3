//! What a walker does to the body that it stands on.

use super::pushing::{add_crate, run_together};
use crate::rig::*;

#[test]
fn standing_on_a_loose_roller_adds_no_energy() {
    at_each_rate_for(
        pairs(&pairs(&[0.17, 0.4], &[20.0, 100.0, 400.0]), &[0.02, 0.06]),
        |rate, ((radius, mass), offset)| {
            let mut rig = Rig::among(rate, Make::Cuboid, &[floor()], v(offset, 2.0 * radius, 0.0));
            let body = RigidBodyBuilder::dynamic().translation(Vector::Y * radius).rotation(Vector::X * FRAC_PI_2);
            let (roller, _) = rig.world.insert(body, ColliderBuilder::cylinder(1.0, radius).mass(mass));
            // All that there is to spend is its fall from the top.
            let energy = 80.0 * GRAVITY * 2.0 * radius;
            rig.watch(8.0, |rig| {
                let kinetic = rig.world.bodies[roller].kinetic_energy() + 40.0 * level(rig.velocity).length_squared();
                assert!(kinetic < energy, "they have {kinetic} J at {}", rig.feet());
            });
            assert!(rig.feet().length() < 3.0, "at {}", rig.feet());
        },
    );
}

const WEIGHT: Vector = Vector::new(0.0, -80.0 * GRAVITY, 0.0);

/// Two walkers on a heavy raft.
fn two_aboard(rate: Real, first: Vector, second: Vector) -> (PhysicsWorld, [Walker; 2], RigidBodyHandle) {
    let mut rig = Rig::among(rate, Make::Cuboid, &[floor()], first + Vector::Y);
    let raft = add_crate(&mut rig, Vector::Y * 0.5, v(3.0, 0.5, 3.0), 3000.0);
    let other = Walker::spawn(&mut rig.world, second + Vector::Y, WalkerConfig::default()).unwrap();
    (rig.world, [rig.walker, other], raft)
}

fn update(world: &mut PhysicsWorld, walkers: &mut [Walker], is_batch: bool) {
    if is_batch {
        assert!(update_all(world, walkers).is_empty());
    } else {
        walkers.iter_mut().for_each(|walker| walker.update(world).unwrap());
    }
}

#[test]
fn a_body_feels_its_riders_and_the_games_force_however_the_game_resets_forces() {
    let forces: [fn(Real) -> Vector; 5] = [
        |time| Vector::Y * if time > 0.5 { -1200.0 } else { 0.0 },
        |_| Vector::ZERO,
        |_| v(5.0, 300.0, 0.0),
        |_| WEIGHT,
        |time| Vector::Y * 900.0 * (9.0 * time).sin(),
    ];
    // How many ticks apart the resets are, whether they take torques too, and whether the game's force comes first.
    let hosts = [(1, true, true), (1, false, true), (1, true, false), (7, true, true)];
    at_each_rate_for(
        pairs(&pairs(&[0, 1, 2, 3, 4], &hosts), &[false, true]),
        |rate, ((force, (period, torques, is_first)), is_batch)| {
            let (mut world, mut walkers, raft) = two_aboard(rate, Vector::X, Vector::Z * 2.0);
            walkers[1].walk(Vector::X * 0.2);
            let mut games = Vector::ZERO;
            for tick in 0..rate as usize {
                let resets = tick % period == 0;
                if resets {
                    games = forces[force](tick as Real / rate);
                    world.bodies[raft].reset_forces(true);
                    torques.then(|| world.bodies[raft].reset_torques(true));
                }
                (resets && is_first).then(|| world.bodies[raft].add_force(games, true));
                update(&mut world, &mut walkers, is_batch);
                (resets && !is_first).then(|| world.bodies[raft].add_force(games, true));
                assert_at(world.bodies[raft].user_force(), games + 2.0 * WEIGHT, 1.0);
                let arms = walkers.iter().map(|walker| walker.feet(&world.bodies).unwrap()).sum::<Vector>();
                assert_at(world.bodies[raft].user_torque(), arms.cross(WEIGHT), 40.0);
                world.step();
            }
            world.bodies[raft].reset_forces(true);
            torques.then(|| world.bodies[raft].reset_torques(true));
            world.bodies[raft].add_force(games, true);
            walkers.iter_mut().for_each(|walker| walker.release(&mut world));
            assert_at(world.bodies[raft].user_force(), games, 0.01);
        },
    );
}

#[test]
fn lasting_forces_and_riders_can_come_and_go_in_any_order() {
    at_each_rate_for(
        pairs(&[Vector::ZERO, Vector::X, Vector::Z * -2.0], &[false, true]),
        |rate, (place, has_leaver_first)| {
            let (mut world, mut walkers, raft) = two_aboard(rate, place, Vector::Z * 2.0);
            if has_leaver_first {
                walkers.reverse();
            }
            let mut expected = 2.0 * WEIGHT;
            for stage in 0..5 {
                match stage {
                    1 | 3 => {
                        let lift = -WEIGHT * if stage == 1 { 2.0 } else { 0.7 };
                        world.bodies[raft].add_force(lift, true);
                        expected += lift;
                    }
                    2 | 4 => {
                        walkers[stage / 4].teleport(&mut world, Vector::X * 10.0 * stage as Real).unwrap();
                        expected -= WEIGHT;
                    }
                    _ => {}
                }
                for _ in 0..6 {
                    update(&mut world, &mut walkers, has_leaver_first);
                    assert_at(world.bodies[raft].user_force(), expected, 0.05);
                    world.step();
                }
            }
        },
    );
}

#[test]
fn its_weight_includes_its_bodys_additional_mass() {
    at_each_rate(|rate| {
        let mut rig = Rig::among(rate, Make::Cuboid, &[floor()], Vector::Y);
        let raft = add_crate(&mut rig, Vector::Y * 0.5, v(2.0, 0.5, 2.0), 300.0);
        rig.body_mut().set_additional_mass(40.0, true);
        run_together(&mut rig, &mut [], 0.5, |rig, _| assert_near(rig.feet().y, 1.0, 0.01));
        assert_at(rig.world.bodies[raft].user_force(), 1.5 * WEIGHT, 0.05);
    });
}
