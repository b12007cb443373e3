//! A world, or settings, that change under a walker.

use RigidBodyType::KinematicPositionBased;

use super::platforms::{command, on_platform};
use crate::rig::*;

#[test]
fn a_deck_that_wraps_round_does_not_fling_its_rider() {
    let wraps = [Vector::X * -20.0, Vector::X * -3.0, Vector::Y * -20.0, Vector::Z * 200.0];
    at_each_rate_for(pairs(&wraps, &[true, false]), |rate, (wrap, early)| {
        let (mut rig, deck) = on_platform(rate, KinematicPositionBased, Vector::ZERO);
        for tick in 0..rig.ticks_in(1.0) {
            let velocity = Vector::X * 2.0 + if tick == rig.ticks_in(0.5) { wrap * rate } else { Vector::ZERO };
            rig.tick_with(|walker, world| {
                early.then(|| command(world, deck, velocity, 0.0));
                walker.update(world).unwrap();
                (!early).then(|| command(world, deck, velocity, 0.0));
                world.step();
            });
            assert!(
                level(rig.velocity).length() < 2.1 && rig.velocity.y.abs() < GRAVITY * 0.55,
                "moving at {}",
                rig.velocity
            );
        }
    });
}

#[test]
fn it_keeps_up_with_a_position_based_train_that_starts_at_full_speed() {
    at_each_rate(|rate| {
        let (mut rig, train) = on_platform(rate, KinematicPositionBased, Vector::ZERO);
        rig.run(0.2);
        for _ in 0..rig.ticks_in(1.0) {
            command(&mut rig.world, train, Vector::X * 40.0, 0.0);
            rig.tick();
        }
        assert_at(rig.feet(), rig.world.bodies[train].translation(), 40.0 * rig.dt + 0.01);
    });
}

#[test]
fn it_soon_sees_a_step_that_appears_underfoot_or_the_loss_of_its_groups() {
    at_each_rate_for(
        pairs(&pairs(&[0, 1, 2, 3], &[0.0, 0.01, 1.0]), &[0, 1, 2, 3, 5, 7]),
        |rate, ((change, throttle), phase)| {
            let mut rig = Rig::flat(rate);
            let slab = ColliderBuilder::cuboid(90.0, 0.1, 90.0).translation(Vector::Y * 0.1);
            let disabled = rig.world.insert_collider(slab.clone().enabled(false), None);
            let far_off = rig.world.insert_collider(slab.clone().translation(Vector::Y * -50.0), None);
            rig.walker.walk(bearing(0.0) * throttle);
            rig.run(2.0 + 0.033 * phase as Real);
            assert_eq!(rig.body().is_sleeping(), throttle == 0.0);
            match change {
                0 => drop(rig.world.insert_collider(slab, None)),
                1 => rig.world.colliders[disabled].set_enabled(true),
                2 => rig.world.colliders[far_off].set_translation(Vector::Y * 0.1),
                _ => rig.world.colliders[rig.walker.collider()].set_collision_groups(InteractionGroups::none()),
            }
            let limit = if throttle == 0.0 {
                0.25
            } else if change == 0 {
                2.0 * rig.dt
            } else {
                0.1
            };
            let seconds = rig.until(0.5, |rig| rig.feet().y > 0.001 || !rig.walker.is_grounded());
            assert!(seconds <= limit + 1.0e-4, "it took {seconds} s");
        },
    );
}

#[test]
fn a_press_while_jumping_is_turned_off_is_not_saved_up() {
    at_each_rate_for([0.04, 1.0], |rate, wait| {
        let mut rig = Rig::flat(rate).tuned(|config| config.jump.height = 0.0);
        rig.run(3.0);
        rig.walker.set_jump(true);
        rig.run(wait);
        rig.tuned(|config| config.jump.height = 1.2).assert_stays(1.0, 0.001);
    });
}

#[test]
fn a_lock_that_moves_to_another_point_takes_up_the_new_range() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate);
        for point in [v(0.0, 0.0, -3.0), v(8.0, 0.0, 0.0), v(0.0, 0.0, 1.5)] {
            rig.walker.lock_on(Target::Point(point), Stick::ZERO);
            rig.assert_stays(1.0, 0.001);
        }
        // A point that moves a little each tick is still one target.
        rig.watch(2.0, |rig| rig.walker.lock_on(Target::Point(Vector::Z * (1.5 + rig.time - 3.0)), Stick::ZERO));
        assert_near(rig.feet().z, 2.0, 0.1);
        // So is one that the game refreshes ten times a second.
        let start = rig.time;
        rig.watch(2.05, |rig| {
            let gone = 3.5 * (10.0 * (rig.time - start)).floor() / 10.0;
            rig.walker.lock_on(Target::Point(Vector::Z * (3.5 + gone)), Stick::ZERO);
        });
        assert_near(rig.feet().z, 9.0, 0.6);
    });
}

#[test]
fn shins_can_be_turned_on_and_off_in_a_running_game() {
    at_each_rate_for([false, true], |rate, is_attached| {
        let mut rig = Rig::flat(rate);
        if is_attached {
            rig.walker = Walker::attach(&mut rig.world, rig.walker.body(), WalkerConfig::default()).unwrap();
        }
        let trigger = rig
            .world
            .insert_collider(ColliderBuilder::cuboid(1.0, 0.1, 1.0).translation(Vector::Y * 0.1).sensor(true), None);
        for shins in [false, true, false, true] {
            rig = rig.tuned(|config| config.body.shins = shins);
            rig.run(0.1);
            assert_eq!(rig.world.narrow_phase.intersection_pairs_with(trigger).any(|(_, _, touches)| touches), shins);
        }
        assert_eq!((rig.world.colliders.len(), rig.body().mass().round()), (4, 80.0));
    });
}

#[test]
fn a_sleeper_is_lifted_by_a_kerb_beside_it_that_grows() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate);
        let kerb = rig.world.insert_collider(ColliderBuilder::cuboid(0.1, 0.2, 0.1).translation(Vector::X), None);
        rig.run(3.0);
        rig.world.colliders[kerb].set_shape(SharedShape::cuboid(3.0, 0.2, 3.0));
        rig.until(0.25, |rig| rig.feet().y > 0.001);
    });
}

#[test]
fn a_sleepers_plan_errs_if_its_body_is_removed_before_it_is_applied() {
    let mut rig = Rig::flat(60.0);
    rig.run(3.0);
    let plan = rig.walker.plan(&View::from(&rig.world));
    rig.world.remove_body(rig.walker.body());
    assert!(matches!(plan.apply(&mut rig.world), Err(Error::BodyMissing(_))));
}
