//! Facing at once, and the steady eye.

use crate::rig::*;
use crate::walker::platforms::{command, on_platform};

/// Runs for `seconds`, and returns the eye's height after each tick.
fn eye_heights(rig: &mut Rig, eye: &mut Eye, seconds: Real) -> Vec<Real> {
    let mut heights = Vec::new();
    rig.watch(seconds, |rig| heights.push(eye.follow(&rig.walker, &rig.world.bodies, rig.dt).unwrap().y));
    heights
}

#[test]
fn the_facing_is_exact_after_one_tick_even_on_a_turntable() {
    at_each_rate_for([0.0, 1.0], |rate, spin| {
        let (mut rig, table) = on_platform(rate, RigidBodyType::KinematicVelocityBased, Vector::X);
        for degrees in [0.5, 90.0, -89.0, 91.0, 10.0] {
            command(&mut rig.world, table, Vector::ZERO, spin);
            rig.walker.first_person(Vector::X, bearing(degrees) + Vector::Y);
            rig.tick();
            assert!(degrees_between(rig.facing(), bearing(degrees)) < 0.01, "facing {}", rig.facing());
        }
        rig.walker.first_person(Vector::X, Vector::NAN);
        assert_names(rig.walker.update(&mut rig.world), "first_person");
    });
}

#[test]
fn on_a_ladder_the_facing_stays_the_games() {
    at_each_rate(|rate| {
        let mut hero = Hero::new(Rig::flat(rate), Traversal::default());
        hero.lay(cuboid_of(super::course::ladder(0.0, 9.0)).sensor(true), Surface::ladder());
        hero.walker.first_person(Vector::NEG_Z, bearing(70.0));
        hero.run(1.0);
        assert_eq!(hero.walker.state(), WalkerState::Climbing);
        assert!(degrees_between(hero.facing(), bearing(70.0)) < 0.01);
    });
}

#[test]
fn the_eye_rises_and_sinks_evenly_on_stairs() {
    at_each_rate_for(
        pairs(&pairs(&[1.5, 5.0], &[1.0, -1.0]), &[Make::Cuboid, Make::Mesh]),
        |rate, ((speed, way), make)| {
            let scenery = [stairs(60, 0.18, 0.28), vec![floor()]].concat();
            let start = if way > 0.0 { Vector::Z } else { v(0.0, 60.0 * 0.18, -60.0 * 0.28) };
            let mut rig = Rig::among(rate, make, &scenery, start);
            let mut eye = Eye::default();
            rig.walker.first_person(Vector::NEG_Z * way * speed / 5.0, Vector::NEG_Z);
            eye_heights(&mut rig, &mut eye, 5.0 / speed);
            let heights = eye_heights(&mut rig, &mut eye, 8.0 / speed);
            let mean = (heights[heights.len() - 1] - heights[0]) / (heights.len() - 1) as Real * rate;
            assert!(mean * way > 0.4 * speed);
            heights.windows(2).for_each(|pair| assert_near((pair[1] - pair[0]) * rate / mean, 1.0, 0.3));
        },
    );
}

#[test]
fn the_eye_keeps_up_with_a_lift_a_jump_and_a_ramp() {
    at_each_rate_for([0, 1, 2], |rate, case| {
        let (mut rig, lift) = on_platform(rate, RigidBodyType::KinematicVelocityBased, Vector::ZERO);
        match case {
            0 => command(&mut rig.world, lift, Vector::Y * 2.0, 0.0),
            1 => rig.walker.set_jump(true),
            _ => {
                rig = Rig::among(rate, Make::Cuboid, &[ramp(v(0.0, -1.0, 1.0), 45.0, 30.0)], Vector::ZERO);
                rig.walker.walk(Vector::NEG_Z);
            }
        }
        let mut eye = Eye::default();
        rig.watch(1.5, |rig| {
            let place = eye.follow(&rig.walker, &rig.world.bodies, rig.dt).unwrap();
            assert_at(place, rig.feet() + Vector::Y * 0.93 * 1.8, 0.005);
        });
    });
}

#[test]
fn the_eye_eases_through_a_crouch() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate);
        let mut eye = Eye::default();
        let standing = eye_heights(&mut rig, &mut eye, 0.1)[0];
        rig.walker.set_crouch(true);
        let heights = eye_heights(&mut rig, &mut eye, 0.3);
        let arrival = heights.iter().position(|height| (standing - 0.4 * 1.8 - height).abs() < 1.0e-4).unwrap();
        assert_near((arrival + 1) as Real / rate, 0.15, 1.01 / rate);
        assert!(heights.is_sorted_by(|earlier, later| earlier >= later));
    });
}
