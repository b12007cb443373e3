//! How hard a walker pushes, and walkers that cannot be pushed.

use super::pushing::{add_crate, run_together};
use crate::rig::*;

fn spawn_firm(rig: &mut Rig, feet: Vector, scale: Real) -> Walker {
    let mut config = WalkerConfig::default().scaled(scale);
    config.push.is_firm = true;
    Walker::spawn(&mut rig.world, feet, config).unwrap()
}

#[test]
fn a_firm_walker_stops_those_who_walk_dash_or_queue_into_it() {
    at_each_rate_for(pairs(&pairs(&[0, 4], &[false, true]), &[0.5, 1.0, 2.0]), |rate, ((queue, dashes), scale)| {
        let mut rig = Rig::flat(rate);
        let place = Vector::Z * -2.0;
        let mut others = vec![spawn_firm(&mut rig, place, scale)];
        for index in 1..=queue {
            others
                .push(Walker::spawn(&mut rig.world, Vector::Z * 0.7 * index as Real, WalkerConfig::default()).unwrap());
            others[index].walk(bearing(0.0));
        }
        rig.walker.walk(bearing(0.0));
        dashes.then(|| rig.walker.dash());
        // Each runner that bumps into the queue passes on up to half its speed, for one step.
        let jolt = 2.5 * rig.dt * queue as Real;
        run_together(&mut rig, &mut others, 3.0, |rig, others| {
            assert_at(others[0].feet(&rig.world.bodies).unwrap(), place, jolt.max(0.05))
        });
        assert_at(others[0].feet(&rig.world.bodies).unwrap(), place, 0.05);
        assert!(queue > 0 || rig.walker.hits()[0].collider == others[0].collider());
    });
}

#[test]
fn a_firm_walker_still_pushes_others_and_can_be_made_soft_again() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate);
        let mut others = [spawn_firm(&mut rig, Vector::Z, 1.0)];
        others[0].walk(bearing(0.0));
        run_together(&mut rig, &mut others, 1.0, |_, _| {});
        assert!(rig.feet().z < -1.0, "at {}", rig.feet());
        others[0].walk(Vector::ZERO);
        others[0].set_config(WalkerConfig::default()).unwrap();
        run_together(&mut rig, &mut others, 0.5, |_, _| {});
        let start = others[0].feet(&rig.world.bodies).unwrap();
        rig.set_off(bearing(180.0));
        run_together(&mut rig, &mut others, 0.5, |_, _| {});
        assert!(others[0].feet(&rig.world.bodies).unwrap().distance(start) > 0.03);
    });
}

#[test]
fn a_lunge_stops_at_another_walker() {
    at_each_rate_for([0.1, 0.4], |rate, seconds| {
        let mut rig = Rig::flat(rate);
        let mut others = [Walker::spawn(&mut rig.world, Vector::Z * -2.0, WalkerConfig::default()).unwrap()];
        run_together(&mut rig, &mut others, 0.1, |_, _| {});
        let ticks = rig.ticks_in(seconds);
        for _ in 0..ticks {
            rig.walker.move_by(bearing(0.0) * 4.0 / ticks as Real);
            run_together(&mut rig, &mut others, 1.0 / rate, |_, _| {});
        }
        run_together(&mut rig, &mut others, 1.0, |_, _| {});
        assert_at(others[0].feet(&rig.world.bodies).unwrap(), Vector::Z * -2.0, 0.05);
        assert_near(rig.feet().z, -1.4, 0.05);
    });
}

#[test]
fn a_lunge_pushes_a_crate_no_harder_than_a_walk() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate);
        // Its friction is 4,900 N, and a walker pushes with 3,200.
        let prop = add_crate(&mut rig, v(0.0, 1.0, -2.0), Vector::ONE, 1000.0);
        rig.run(0.1);
        rig.watch(0.5, |rig| rig.walker.move_by(bearing(0.0) * 20.0 * rig.dt));
        rig.run(1.0);
        assert_near(rig.world.bodies[prop].translation().z, -2.0, 0.05);
    });
}

#[test]
fn it_pushes_with_its_force_whatever_its_acceleration() {
    at_each_rate_for(pairs(&[5.0, 40.0], &[1000.0, 4000.0]), |rate, (acceleration, force)| {
        let mut rig = Rig::flat(rate)
            .tuned(|config| (config.stride.acceleration, config.push.force) = (Some(acceleration), Some(force)));
        let body = RigidBodyBuilder::dynamic().translation(v(0.0, 1.5, -1.31)).gravity_scale(0.0).lock_rotations();
        let (prop, _) = rig.world.insert(body, ColliderBuilder::cuboid(1.0, 1.0, 1.0).mass(3920.0));
        rig.walker.walk(bearing(0.0));
        rig.run(1.0);
        let before = rig.world.bodies[prop].linvel().z;
        rig.run(1.0);
        assert_near((before - rig.world.bodies[prop].linvel().z) * 4000.0 / force, 1.0, 0.03);
    });
}

#[test]
fn with_less_force_than_a_crates_friction_it_cannot_push_that() {
    at_each_rate_for([0.0, 20.0, 100.0], |rate, force| {
        let mut rig = Rig::flat(rate).tuned(|config| config.push.force = Some(force));
        let prop = add_crate(&mut rig, v(0.0, 1.0, -1.32), Vector::ONE, 100.0);
        rig.walker.walk(bearing(0.0));
        rig.run(1.0);
        let start = rig.world.bodies[prop].translation();
        rig.run(5.0);
        assert_at(rig.world.bodies[prop].translation(), start, 0.02);
    });
}

#[test]
fn a_firm_walker_whose_head_is_below_its_feet_does_not_stop_it() {
    at_each_rate(|rate| {
        let deck = block([-9.0, 1.82, -9.0], [9.0, 1.85, 9.0]);
        let mut rig = Rig::among(rate, Make::Cuboid, &[floor(), deck], Vector::Y * 1.85);
        let mut others = [spawn_firm(&mut rig, v(0.1, 0.0, -3.0), 1.0)];
        rig.set_off(bearing(0.0));
        run_together(&mut rig, &mut others, 1.0, |rig, _| assert!(rig.walker.hits().is_empty()));
        assert!(rig.feet().z < -4.0);
    });
}
