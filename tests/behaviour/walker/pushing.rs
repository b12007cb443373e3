//! Pushing, being pushed and weighing on things.

use crate::rig::*;

pub fn add_crate(rig: &mut Rig, at: Vector, half: Vector, mass: Real) -> RigidBodyHandle {
    rig.world
        .insert(RigidBodyBuilder::dynamic().translation(at), ColliderBuilder::cuboid(half.x, half.y, half.z).mass(mass))
        .0
}

/// Runs the rig's walker and `others` together, calling `each` with the speed of the fastest.
pub fn run_together(rig: &mut Rig, others: &mut [Walker], seconds: Real, mut each: impl FnMut(&Rig, &[Walker])) {
    for _ in 0..rig.ticks_in(seconds) {
        rig.tick_with(|walker, world| {
            assert!(update_all(world, others.iter_mut().chain([walker])).is_empty());
            world.step();
        });
        each(rig, others);
    }
}

#[test]
fn it_pushes_light_crates_but_not_heavy_ones_and_climbs_neither() {
    at_each_rate_for(pairs(&[1.0, 0.45, 0.6], &[10.0, 2000.0]), |rate, (height, mass)| {
        let mut rig = Rig::flat(rate);
        let start = v(0.0, height / 2.0, -2.0);
        let cargo = add_crate(&mut rig, start, v(0.5, height / 2.0, 0.5), mass);
        rig.walker.walk(bearing(0.0));
        assert_near(rig.peak(if mass < 100.0 { 0.8 } else { 4.0 }), 0.0, 0.02);
        let moved = rig.world.bodies[cargo].translation().distance(start);
        assert!(if mass < 100.0 { moved > 1.5 } else { moved < 0.02 }, "the crate moved {moved} m");
        assert!(rig.world.bodies[cargo].linvel().length() < 5.0 + 3.0);
    });
}

#[test]
fn a_kinematic_pusher_moves_it_even_from_sleep() {
    at_each_rate_for([1.0, 0.3], |rate, half_height| {
        let mut rig = Rig::flat(rate);
        let pusher =
            RigidBodyBuilder::kinematic_velocity_based().translation(v(-4.0, half_height, 0.0)).linvel(Vector::X * 2.0);
        let (pusher, _) = rig.world.insert(pusher, ColliderBuilder::cuboid(0.5, half_height, 3.0));
        assert_near(rig.peak(4.0), 0.0, 0.05);
        assert_near(rig.feet().x, rig.world.bodies[pusher].translation().x + 0.8, 0.05);
    });
}

#[test]
fn its_weight_tips_a_seesaw_and_leaves_with_it() {
    at_each_rate_for([2.0, 20.0, 200.0], |rate, mass| {
        let mut rig = Rig::among(rate, Make::Cuboid, &[floor()], v(2.0, 0.65, 0.0));
        let plank = add_crate(&mut rig, Vector::Y * 0.6, v(3.0, 0.05, 0.6), mass);
        let pivot = rig.world.insert_body(RigidBodyBuilder::fixed().translation(Vector::Y * 0.6));
        rig.world.insert_impulse_joint(pivot, plank, RevoluteJointBuilder::new(Vector::Z));
        rig.world.bodies[plank].add_force(Vector::Z, true);
        rig.watch(3.0, |rig| assert!(rig.velocity.length() < 3.0 + (2.0 * GRAVITY * 0.65).sqrt()));
        // The end rests on the floor.
        assert_near((rig.world.bodies[plank].position() * v(3.0, -0.05, 0.0)).y, 0.0, 0.03);
        assert_near(rig.feet().x, 2.0, 0.1);
        rig.walker.release(&mut rig.world);
        assert_at(rig.world.bodies[plank].user_force(), Vector::Z, 1.0e-3);
        assert_at(rig.world.bodies[plank].user_torque(), Vector::ZERO, 1.0e-3);
    });
}

#[test]
fn it_puts_its_whole_weight_on_a_heavy_raft_even_if_the_game_resets_forces() {
    let mut rig = Rig::among(60.0, Make::Cuboid, &[floor()], Vector::Y);
    let raft = add_crate(&mut rig, Vector::Y * 0.5, v(2.0, 0.5, 2.0), 300.0);
    for _ in 0..60 {
        rig.world.bodies[raft].reset_forces(false);
        rig.tick();
    }
    assert_at(rig.world.bodies[raft].user_force(), Vector::Y * -80.0 * GRAVITY, 0.01);
}

#[test]
fn a_light_box_stays_put_under_one_or_two_walkers() {
    at_each_rate_for(pairs(&[0.1, 0.5], &[0, 1]), |rate, (half_height, companions)| {
        let (start, top) = (Vector::Y * half_height, 2.0 * half_height);
        let mut rig = Rig::among(rate, Make::Cuboid, &[floor()], v(0.35, top, 0.3));
        let cargo = add_crate(&mut rig, start, v(0.5, half_height, 0.5), 1.0);
        let spawn = |_| Walker::spawn(&mut rig.world, v(-0.3, top, 0.1), WalkerConfig::default()).unwrap();
        let mut others: Vec<_> = (0..companions).map(spawn).collect();
        run_together(&mut rig, &mut others, 10.0, |rig, _| {
            assert_at(rig.world.bodies[cargo].translation(), start, 0.02)
        });
        assert_at(rig.feet(), v(0.35, top, 0.3), 0.02);
    });
}

#[test]
fn landing_on_another_walker_it_slips_off_and_flings_neither() {
    at_each_rate_for([0.0, 0.05, 0.3], |rate, offset| {
        let mut rig = Rig::flat(rate);
        let mut others = [Walker::spawn(&mut rig.world, v(offset, 3.0, 0.0), WalkerConfig::default()).unwrap()];
        run_together(&mut rig, &mut others, 3.0, |rig, others| {
            assert!(rig.velocity.length() < 3.0, "moving at {}", rig.velocity);
            assert!(rig.world.bodies[others[0].body()].linvel().length() < (2.0 * GRAVITY * 3.0).sqrt() + 1.0);
        });
        assert_near(rig.feet().y, 0.0, 0.005);
        assert_near(rig.world.bodies[others[0].body()].translation().y, 0.0, 0.005);
    });
}

#[test]
fn a_dash_into_the_gap_under_a_cornered_walker_does_not_shoot_it_out() {
    at_each_rate_for([0.9, 1.0, 1.1, 1.2, 1.3], |rate, height| {
        let mut rig =
            Rig::among(rate, Make::Mesh, &[floor(), block([-5.0, 0.0, -2.0], [5.0, 30.0, -1.3])], Vector::ZERO);
        let mut others = [Walker::spawn(&mut rig.world, v(0.0, height, -1.0), WalkerConfig::default()).unwrap()];
        rig.walker.dash();
        run_together(&mut rig, &mut others, 2.0, |rig, others| {
            // It may be lifted onto the dasher's head, and rise from there as fast as is short of being flung.
            let rise = rig.world.bodies[others[0].body()].translation().y;
            assert!(rise < 1.8 - 0.4 + 3.0 * 3.0 / (2.0 * GRAVITY), "it rose to {rise}");
        });
    });
}

#[test]
fn an_impulse_along_a_wall_that_it_leans_on_is_not_mistaken_for_a_squeeze() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate);
        add_crate(&mut rig, v(0.0, 1.0, -2.0), v(9.0, 1.0, 1.0), 1.0e5);
        rig.walker.walk(bearing(0.0));
        rig.run(1.0);
        rig.walker.walk(Vector::ZERO);
        rig.body_mut().apply_impulse(Vector::X * 8.0 * 80.0, true);
        rig.run(1.0);
        assert_near(rig.feet().x, 0.8, 0.04 + 8.0 * rig.dt);
    });
}

#[test]
fn a_crowd_pressing_to_one_spot_does_not_climb_itself() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate);
        let spawn = |i| {
            Walker::spawn(&mut rig.world, bearing(i as Real * 137.5) * (i as Real).sqrt(), WalkerConfig::default())
                .unwrap()
        };
        let mut crowd: Vec<_> = (1..40).map(spawn).collect();
        for _ in 0..20 {
            crowd.iter_mut().for_each(|walker| walker.walk(-rig.world.bodies[walker.body()].translation()));
            run_together(&mut rig, &mut crowd, 0.2, |rig, crowd| {
                for body in crowd.iter().map(|walker| &rig.world.bodies[walker.body()]) {
                    assert!(body.translation().y.abs() < 0.02 && body.linvel().length() < 8.0);
                }
            });
        }
    });
}

#[test]
fn an_outside_impulse_slides_it_as_far_as_its_braking_allows() {
    at_each_rate_for([0.1, 2.0], |rate, wait| {
        let mut rig = Rig::flat(rate);
        rig.run(wait);
        rig.body_mut().apply_impulse(bearing(60.0) * 8.0 * 80.0, true);
        rig.watch(1.0, |rig| rig.assert_grounded());
        assert_at(rig.feet(), bearing(60.0) * 0.8, 0.04 + 4.0 * rig.dt);
    });
}

#[test]
fn knocked_back_it_ignores_the_stick_for_the_set_time() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate);
        rig.run(0.1);
        rig.walker.walk(Vector::X);
        rig.walker.knock_back(Vector::Z * 8.0, 0.5);
        rig.walker.set_jump(true);
        let stunned = rig.until(1.0, |rig| rig.walker.state() != WalkerState::Stunned);
        assert_near(stunned, 0.5 + rig.dt, 1.01 * rig.dt);
        assert_at(rig.feet(), Vector::Z * 0.8, 0.09 + 4.0 * rig.dt);
        rig.run(1.0);
        assert_at(rig.velocity, Vector::X * 5.0, 0.05);
    });
}

#[test]
fn an_upward_launch_leaves_the_ground() {
    let launches: [fn(&mut Rig, Real); 3] = [
        |rig, speed| rig.body_mut().apply_impulse(Vector::Y * speed * 80.0, true),
        |rig, speed| rig.body_mut().set_linvel(Vector::Y * speed, true),
        |rig, speed| rig.walker.knock_back(Vector::Y * speed, 0.2),
    ];
    at_each_rate_for(pairs(&[0, 1, 2], &[2.0, 8.0]), |rate, (index, speed)| {
        let mut rig = Rig::flat(rate);
        rig.run(0.2);
        launches[index](&mut rig, speed);
        let height = speed * speed / (2.0 * GRAVITY);
        // Setting the velocity outright also wipes out what the walker had set against the tick's gravity.
        let slack = if index == 1 { speed * rig.dt / 2.0 } else { 0.0 };
        assert_near(rig.peak(2.0), height, 0.03 * height + slack);
    });
}

#[test]
fn its_weight_leaves_nothing_behind_on_a_body_that_is_frozen_or_has_its_forces_reset() {
    for freeze in [false, true] {
        let mut rig = Rig::among(60.0, Make::Cuboid, &[floor()], v(1.0, 1.0, 0.0));
        let raft = add_crate(&mut rig, Vector::Y * 0.5, v(2.0, 0.5, 2.0), 300.0);
        rig.watch(0.4, |rig| rig.world.bodies[raft].reset_forces(false));
        rig.tick();
        assert_at(rig.world.bodies[raft].user_torque(), Vector::Z * -80.0 * GRAVITY, 10.0);
        if freeze {
            rig.world.bodies[raft].set_body_type(RigidBodyType::Fixed, true);
        }
        rig.walker.release(&mut rig.world);
        assert_eq!(rig.world.bodies[raft].is_fixed(), freeze);
        rig.world.bodies[raft].set_body_type(RigidBodyType::Dynamic, true);
        assert_eq!(
            (rig.world.bodies[raft].user_force(), rig.world.bodies[raft].user_torque()),
            (Vector::ZERO, Vector::ZERO)
        );
    }
}

#[test]
fn neither_an_old_knock_back_nor_a_disabled_target_moves_it() {
    let mut rig = Rig::flat(60.0);
    let ghost = RigidBodyBuilder::dynamic().translation(Vector::Z * -3.0).linvel(Vector::X * 5.0).enabled(false);
    rig.walker.lock_on(Target::Body(rig.world.insert_body(ghost)), Stick::ZERO);
    rig.run(0.1);
    rig.walker.knock_back(Vector::ONE * 8.0, 1.0);
    rig.walker.teleport(&mut rig.world, Vector::Z).unwrap();
    rig.assert_stays(1.0, 0.001);
}

#[test]
fn thrown_up_at_a_loose_slab_it_stays_under_that_and_shares_its_momentum() {
    at_each_rate_for(pairs(&[8.0, 800.0], &[0.5, 0.7, 0.9, 1.1]), |rate, (mass, gap)| {
        let mut rig = Rig::flat(rate);
        rig.world.gravity = Vector::ZERO;
        let slab = add_crate(&mut rig, Vector::Y * (1.85 + gap), v(2.0, 0.05, 2.0), mass);
        rig.run(0.2);
        rig.walker.launch(Vector::Y * 20.0);
        rig.watch(0.3, |rig| {
            let depth = rig.feet().y + 1.85 - rig.world.bodies[slab].translation().y;
            assert!(depth < 0.02, "its head is {depth} m into the slab");
        });
        let shared = 20.0 * 80.0 / (80.0 + mass);
        assert_near(rig.velocity.y, shared, 0.05 * shared);
        assert_near(rig.world.bodies[slab].linvel().y, shared, 0.05 * shared);
    });
}

#[test]
fn a_running_jump_at_a_loose_wall_that_leans_over_it_rises_in_every_tick() {
    at_each_rate_for([0.7, 0.73, 0.76, 0.79, 0.82], |rate, gap| {
        let mut rig = Rig::flat(rate);
        rig.set_off(Vector::X);
        rig.run(0.5);
        let wall = RigidBodyBuilder::dynamic().translation(rig.feet() + v(0.6 + gap, 2.5, 0.0)).gravity_scale(0.0);
        rig.world.insert(wall.rotation(Vector::Z * 0.05), ColliderBuilder::cuboid(0.1, 2.4, 2.0).mass(500.0));
        rig.walker.set_jump(true);
        rig.watch(0.25, |rig| assert!(rig.velocity.y > 1.0, "it rose at {} m/s", rig.velocity.y));
    });
}
