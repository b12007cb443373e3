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
fn a_raft_that_the_game_floats_with_forces_sinks_and_tilts_by_its_riders_weight() {
    // Whether the game's righting is a torque that it resets, whether gravity is askew, and whether it replays.
    let games =
        [(true, false, false), (true, true, false), (false, true, false), (true, false, true), (false, true, true)];
    at_each_rate_for(pairs(&games, &[false, true]), |rate, ((has_torques, is_askew, replays), is_batch)| {
        let mut afloat = Afloat::new(rate, [80.0; 3]);
        afloat.world.gravity += v(0.001, 0.0, 0.001) * Real::from(is_askew);
        let mut rng = fastrand::Rng::with_seed(rate as u64);
        for tick in 0..12 * rate as usize {
            if tick < 6 * rate as usize {
                afloat.wander(&mut rng);
            } else {
                afloat.riders.iter_mut().for_each(|rider| rider.walk(Vector::ZERO));
            }
            let (force, torque) = afloat.buoyancy();
            let raft = &mut afloat.world.bodies[afloat.raft];
            raft.reset_forces(true);
            raft.add_force(force - raft.linvel() * 100.0 - level(raft.translation()) * 1000.0, true);
            if has_torques {
                raft.reset_torques(true);
                raft.add_torque(torque - raft.angvel() * 100.0, true);
            } else {
                raft.apply_torque_impulse(torque / rate, true);
            }
            update(&mut afloat.world, &mut afloat.riders, is_batch);
            afloat.world.step();
            for rider in afloat.riders.iter_mut().filter(|_| replays) {
                let snapshot = rider.snapshot(&View::from(&afloat.world)).unwrap();
                rider.restore(&mut afloat.world, &snapshot).unwrap();
            }
        }
        let centre = afloat.world.bodies[afloat.raft].translation();
        let arms: Vector = afloat.riders.iter().map(|rider| rider.feet(&afloat.world.bodies).unwrap() - centre).sum();
        assert_near(centre.y, 3.0 * WEIGHT.y / Afloat::STIFFNESS, 0.002);
        assert_near(afloat.tilt(), (arms.cross(WEIGHT).length() / Afloat::STIFFNESS).to_degrees(), 0.1);
    });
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

/// A floating raft of 2 t and 6 m square, with riders of the given masses.
struct Afloat {
    world: PhysicsWorld,
    raft: RigidBodyHandle,
    riders: Vec<Walker>,
}

impl Afloat {
    /// In N/m, and N·m/rad.
    const STIFFNESS: Real = 1.0e5;

    fn new(rate: Real, masses: [Real; 3]) -> Self {
        let mut world = world_at(rate);
        let body = RigidBodyBuilder::dynamic().gravity_scale(0.0).linear_damping(4.0).angular_damping(4.0);
        let (raft, _) = world.insert(body, ColliderBuilder::cuboid(3.0, 0.25, 3.0).mass(2000.0));
        world.step();
        let places = [v(2.0, 0.25, 0.0), v(-1.0, 0.25, 1.5), v(0.1, 0.25, 0.0)];
        let spawn = |(place, mass)| {
            let mut config = WalkerConfig::default();
            config.body.mass = mass;
            Walker::spawn(&mut world, place, config).unwrap()
        };
        let riders = places.into_iter().zip(masses).map(spawn).collect();
        Self { world, raft, riders }
    }

    fn tilt(&self) -> Real {
        degrees_between(self.world.bodies[self.raft].rotation() * Vector::Y, Vector::Y)
    }

    fn buoyancy(&self) -> (Vector, Vector) {
        let raft = &self.world.bodies[self.raft];
        let righting = level((raft.rotation() * Vector::Y).cross(Vector::Y));
        (Vector::NEG_Y * raft.translation().y * Self::STIFFNESS, righting * Self::STIFFNESS)
    }

    fn step(&mut self) {
        let ((force, torque), dt) = (self.buoyancy(), self.world.integration_parameters.dt);
        self.world.bodies[self.raft].apply_impulse(force * dt, true);
        self.world.bodies[self.raft].apply_torque_impulse(torque * dt, true);
        self.world.step();
    }

    /// About twice a second, each rider makes for another place on the deck, and sometimes jumps.
    fn wander(&mut self, rng: &mut fastrand::Rng) {
        for rider in &mut self.riders {
            if rng.f32() < 2.0 * self.world.integration_parameters.dt {
                let goal = v(between(rng, -1.5, 1.5), 0.0, between(rng, -1.5, 1.5));
                rider.walk(level(goal - rider.feet(&self.world.bodies).unwrap()).clamp_length_max(1.0) * 0.4);
                rider.set_jump(rng.u8(..3) == 0);
            }
            let feet = level(rider.feet(&self.world.bodies).unwrap());
            (feet.length() > 2.2).then(|| rider.walk(-feet * 0.2));
        }
    }
}

#[test]
fn three_riders_tilt_a_raft_by_their_weight_alone_if_the_game_resets_forces_but_not_torques() {
    // With gravity askew to the world's axes, the riders can keep no tally.
    at_each_rate_for(pairs(&[false, true], &[0.0, 0.001]), |rate, (is_batch, skew)| {
        let mut afloat = Afloat::new(rate, [80.0; 3]);
        afloat.world.gravity += v(skew, 0.0, skew);
        let mut rng = fastrand::Rng::with_seed(1);
        for tick in 0..25 * rate as usize {
            afloat.wander(&mut rng);
            if tick >= 20 * rate as usize {
                afloat.riders.iter_mut().for_each(|rider| rider.walk(Vector::ZERO));
                afloat.riders.iter_mut().for_each(|rider| rider.set_jump(false));
            }
            afloat.world.bodies[afloat.raft].reset_forces(false);
            update(&mut afloat.world, &mut afloat.riders, is_batch);
            afloat.step();
        }
        let arms: Vector = afloat.riders.iter().map(|rider| rider.feet(&afloat.world.bodies).unwrap()).sum();
        assert_near(afloat.tilt(), (arms.cross(WEIGHT).length() / Afloat::STIFFNESS).to_degrees(), 0.1);
    });
}

#[test]
fn riders_that_walk_and_jump_each_weigh_once_whatever_the_game_resets_and_whenever() {
    // The chance in each tick that the game resets forces, and torques; and whether it resets the two together.
    let habits = [
        (0.0, 0.0, true),
        (1.0, 1.0, true),
        (1.0, 0.0, true),
        (0.0, 1.0, true),
        (0.2, 0.2, true),
        (0.2, 0.0, true),
        (0.0, 0.2, true),
        (0.5, 0.5, false),
    ];
    let crews = [[80.0; 3], [30.0, 120.0, 90.0]];
    // Whether it resets before the update, and whether that is a batch.
    let orders = pairs(&[true, false], &[false, true]);
    at_each_rate_for(pairs(&pairs(&habits, &crews), &orders), |rate, ((habit, masses), (is_before, is_batch))| {
        let mut afloat = Afloat::new(rate, masses);
        let mut rng = fastrand::Rng::with_seed(rate as u64);
        let reset = |raft: &mut RigidBody, rng: &mut fastrand::Rng| {
            let (forces, torques, is_together) = habit;
            let draw = rng.f32();
            (draw < forces).then(|| raft.reset_forces(false));
            (if is_together { draw } else { rng.f32() } < torques).then(|| raft.reset_torques(false));
        };
        let mut wrong_ticks = 0;
        for _ in 0..8 * rate as usize {
            afloat.wander(&mut rng);
            // A sleeper does not put back a weight that was reset.
            afloat.riders.iter().for_each(|rider| afloat.world.bodies[rider.body()].wake_up(true));
            is_before.then(|| reset(&mut afloat.world.bodies[afloat.raft], &mut rng));
            update(&mut afloat.world, &mut afloat.riders, is_batch);
            let raft = &afloat.world.bodies[afloat.raft];
            let (mut force, mut torque) = (Vector::ZERO, Vector::ZERO);
            for (rider, mass) in afloat.riders.iter().zip(masses).filter(|(rider, _)| rider.is_grounded()) {
                if rider.ground().is_some_and(|ground| raft.colliders().contains(&ground.collider)) {
                    let weight = Vector::NEG_Y * mass * GRAVITY;
                    force += weight;
                    torque += (rider.feet(&afloat.world.bodies).unwrap() - raft.center_of_mass()).cross(weight);
                }
            }
            // A load may lie a little way from the feet.
            let is_right = raft.user_force().distance(force) < 1.0 && raft.user_torque().distance(torque) < 200.0;
            wrong_ticks += u32::from(!is_right);
            (!is_before).then(|| reset(&mut afloat.world.bodies[afloat.raft], &mut rng));
            afloat.step();
        }
        afloat.riders.iter_mut().for_each(|rider| rider.release(&mut afloat.world));
        let raft = &afloat.world.bodies[afloat.raft];
        assert_at(raft.user_force(), Vector::ZERO, 0.1);
        assert_at(raft.user_torque(), Vector::ZERO, 0.1);
        // When two land a tick apart, one can miss a reset, and weighs nothing until the next.
        assert!(wrong_ticks <= 3, "the load was wrong in {wrong_ticks} ticks");
    });
}

#[test]
fn a_raft_and_its_riders_fall_asleep_once_the_game_stops_resetting_forces() {
    at_each_rate_for([false, true], |rate, is_batch| {
        let (mut world, mut walkers, raft) = two_aboard(rate, Vector::X, Vector::Z * 2.0);
        for tick in 0..5 * rate as usize {
            (tick < 10).then(|| world.bodies[raft].reset_forces(true));
            update(&mut world, &mut walkers, is_batch);
            world.step();
        }
        assert!(world.bodies[raft].is_sleeping());
        assert!(walkers.iter().all(|walker| world.bodies[walker.body()].is_sleeping()));
        assert_at(world.bodies[raft].user_force(), 2.0 * WEIGHT, 0.05);
    });
}

#[test]
fn one_that_boards_as_the_last_rider_leaves_weighs_on_it_once() {
    at_each_rate(|rate| {
        let (mut world, mut walkers, raft) = two_aboard(rate, Vector::ZERO, Vector::Z * 9.0);
        for tick in 0..20 {
            if tick == 10 {
                walkers[0].set_jump(true);
                walkers[1].teleport(&mut world, v(0.0, 1.0, 2.0)).unwrap();
            }
            update(&mut world, &mut walkers, true);
            world.step();
        }
        assert_at(world.bodies[raft].user_force(), WEIGHT, 1.0);
    });
}
