//! Things that are not in the mesh: cars, doors, crates and gates.

use super::party::{BELT, Party};
use crate::rig::*;

fn yard() -> Block {
    block([-14.0, -1.0, -14.0], [14.0, 0.0, 14.0])
}

fn wall(from: Real, to: Real) -> Block {
    block([from, 0.0, -0.1], [to, 4.0, 0.1])
}

#[test]
fn it_goes_round_a_parked_car_without_touching_it() {
    at_each_rate_for(
        pairs(&pairs(&[0.0, 30.0, 90.0], &[false, true]), &[false, true]),
        |rate, ((degrees, is_kinematic), has_mesh)| {
            let party = Party::among(rate, &[yard()]);
            let mut party = if has_mesh { party.baked() } else { party };
            let body =
                if is_kinematic { RigidBodyBuilder::kinematic_position_based() } else { RigidBodyBuilder::dynamic() };
            party.add_box(body, turned(block([-2.2, 0.0, -0.9], [2.2, 1.5, 0.9]), degrees), 1200.0);
            party.add(Vector::Z * 6.0).go_to(Vector::Z * -6.0);
            // The way round its corners is under 14 m.
            party.until_all(Status::Done, 14.0 / 5.0 + 0.8);
            assert!(party.touching[0] < 0.1);
        },
    );
}

#[test]
fn it_finds_its_way_out_of_a_bay_of_cars_and_past_one_at_a_corner() {
    let bay = [
        block([-2.2, 0.0, -1.8], [2.2, 1.5, 0.0]),
        block([-4.0, 0.0, -1.8], [-2.3, 1.5, 3.0]),
        block([2.3, 0.0, -1.8], [4.0, 1.5, 3.0]),
    ];
    let at_corner = [block([3.0, 0.0, -2.0], [5.0, 1.5, 2.4])];
    at_each_rate_for([(&bay[..], wall(13.0, 14.0)), (&at_corner, wall(-14.0, 2.9))], |rate, (cars, wall)| {
        let mut party = Party::among(rate, &[yard(), wall]).baked();
        for car in cars {
            party.add_box(RigidBodyBuilder::dynamic(), *car, 1200.0);
        }
        party.add(Vector::Z * 2.0).go_to(Vector::Z * -6.0);
        party.until_all(Status::Done, 6.0);
    });
}

#[test]
fn with_a_car_in_one_doorway_it_takes_the_other_and_with_both_shut_it_waits() {
    at_each_rate_for([false, true], |rate, are_both_shut| {
        let mut party = Party::among(rate, &[yard(), wall(-14.0, -1.0), wall(1.0, 10.0), wall(12.0, 14.0)]).baked();
        let gate = |x: Real| block([x - 0.9, 0.0, -0.5], [x + 0.9, 2.5, 0.5]);
        party.add_box(RigidBodyBuilder::kinematic_position_based(), gate(0.0), 1.0);
        party.add(Vector::Z * 5.0).go_to(Vector::Z * -5.0);
        if are_both_shut {
            let other = party.add_box(RigidBodyBuilder::kinematic_position_based(), gate(11.0), 1.0);
            party.run(12.0);
            party.watch(3.0, |party| assert_eq!(party.status(0), Status::Blocked));
            party.world.remove_body(other);
        }
        party.until_all(Status::Done, 8.0);
    });
}

#[test]
fn it_pushes_through_a_hinged_door() {
    at_each_rate_for(pairs(&pairs(&[-3.0, 0.0, 3.0], &[0.5, 0.8]), &[1.0, 5.0]), |rate, ((across, half), speed)| {
        let mut party = Party::among(rate, &[yard(), wall(-14.0, -half - 0.05), wall(half + 0.05, 14.0)]);
        party.config.stride.speed = speed;
        let mut party = party.baked();
        let post = party.world.insert_body(RigidBodyBuilder::fixed().translation(v(-half, 1.1, 0.0)));
        let leaf = party.add_box(
            RigidBodyBuilder::dynamic().angular_damping(1.0),
            block([-half, 0.1, -0.03], [half, 2.1, 0.03]),
            20.0,
        );
        party.world.insert_impulse_joint(
            post,
            leaf,
            RevoluteJointBuilder::new(Vector::Y).local_anchor2(Vector::X * -half),
        );
        party.add(v(across, 0.0, 4.0)).go_to(v(across, 0.0, -4.0));
        party.until_all(Status::Done, 12.0 / speed + 3.0);
    });
}

#[test]
fn a_stop_that_a_crate_stands_on_counts_as_made() {
    at_each_rate_for(pairs(&[0.4, 1.0], &[5.0, 900.0]), |rate, (half, mass)| {
        let mut party = Party::among(rate, &[yard()]).baked();
        party.add_box(RigidBodyBuilder::dynamic(), block([-half, 0.0, -half], [half, 2.0 * half, half]), mass);
        party.add(Vector::X * 6.0).patrol([Vector::ZERO, Vector::Z * 6.0, Vector::X * 6.0]);
        party.run(14.0);
        assert!(party.arrivals[0] >= 7, "{:?}", party.arrivals);
    });
}

#[test]
fn it_tries_again_once_a_gate_has_left_the_only_ledge() {
    at_each_rate_for([0.0, 1.0], |rate, gate_height| {
        let blocks = [block([-1.0, -1.0, -6.0], [1.0, 0.0, 6.0]), block([-1.0, 0.0, -6.0], [1.0, 1.0, 0.0])];
        let mut party = Party::among(rate, &blocks).baked();
        let z = 0.1 - 0.5 * gate_height;
        let gate = party.add_box(
            RigidBodyBuilder::kinematic_position_based(),
            block([-1.0, gate_height, z], [1.0, 5.0, z + 0.2]),
            1.0,
        );
        party.add(Vector::Z * 4.0).go_to(v(0.0, 1.0, -4.0));
        party.watch(10.0, |party| assert!(party.feet(0).y > -0.2 && party.status(0) != Status::Done));
        party.world.remove_body(gate);
        party.until_done_above(-0.2, 6.0);
    });
}

/// A level strip of 4 by 8 m that runs at 3 m/s along +Z.
fn belt() -> ColliderBuilder {
    cuboid_of(block([-2.0, -0.5, -4.0], [2.0, 0.05, 4.0])).user_data(BELT)
}

#[test]
fn it_walks_round_a_belt_or_a_turntable_that_outruns_it() {
    at_each_rate_for([false, true], |rate, is_turntable| {
        let mut party = Party::with_colliders(rate, vec![cuboid_of(yard())]);
        if is_turntable {
            let body = RigidBodyBuilder::kinematic_velocity_based().angvel(Vector::Y * 1.4);
            party.world.insert(body, ColliderBuilder::cylinder(0.2, 3.0));
        } else {
            party.world.insert_collider(belt(), None);
        }
        let mut party = party.baked();
        party.config.stride.speed = 1.0;
        party.add(v(-1.5, 0.0, 6.0)).go_to(v(-1.5, 0.0, -6.0));
        party.until_all(Status::Done, 30.0);
    });
}

#[test]
fn a_place_on_a_belt_that_outruns_it_is_unreachable() {
    at_each_rate(|rate| {
        let mut party = Party::with_colliders(rate, vec![cuboid_of(yard()), belt()]).baked();
        party.config.stride.speed = 1.0;
        party.add(Vector::Z * 6.0).go_to(Vector::Y * 0.05);
        party.until_all(Status::Unreachable, 12.0);
    });
}

#[test]
fn it_jumps_out_of_a_trench_that_is_too_narrow_for_the_mesh() {
    at_each_rate(|rate| {
        let banks = [block([-14.0, 0.0, -14.0], [14.0, 0.6, -0.33]), block([-14.0, 0.0, 0.33], [14.0, 0.6, 14.0])];
        let mut party = Party::among(rate, &[yard(), banks[0], banks[1]]).baked();
        party.add(Vector::ZERO).go_to(v(0.0, 0.6, 5.0));
        party.until_all(Status::Done, 6.0);
    });
}

#[test]
fn a_follower_uses_a_doorway_again_once_its_door_has_swung_open() {
    let mut party = Party::among(60.0, &[yard(), wall(-14.0, -1.0), wall(1.0, 10.0), wall(12.0, 14.0)]).baked();
    let hinge = party.world.insert_body(RigidBodyBuilder::kinematic_position_based().translation(Vector::NEG_X));
    party.world.insert_collider(cuboid_of(block([0.0, 0.0, -0.05], [2.0, 2.5, 0.05])), Some(hinge));
    let leader = party.world.insert_body(RigidBodyBuilder::kinematic_position_based().translation(Vector::Z * -5.0));
    party.add(Vector::Z * 5.0).follow(leader, 1.0);
    party.done_within = 1.2;
    party.until_all(Status::Done, 12.0);
    party.world.bodies[hinge].set_rotation(Rotation::from_rotation_y(FRAC_PI_2), true);
    party.run(0.5);
    party.world.bodies[leader].set_translation(Vector::Z * 5.0, true);
    party.watch(4.0, |party| assert!(party.feet(0).x < 3.0));
    assert!(party.feet(0).z > 3.0);
}

#[test]
fn one_that_is_done_against_a_gate_by_its_goal_steps_onto_that_once_the_gate_has_gone() {
    at_each_rate(|rate| {
        let mut party = Party::with_colliders(rate, vec![cuboid_of(yard())]).baked();
        // The goal is just outside the gate, but too near for the walker's middle.
        let gate =
            party.add_box(RigidBodyBuilder::kinematic_position_based(), block([0.17, 0.0, -1.0], [0.5, 2.0, 1.0]), 1.0);
        party.add(Vector::X * -3.0).go_to(Vector::ZERO);
        party.run(4.0);
        assert_eq!(party.status(0), Status::Done);
        party.world.remove_body(gate);
        party.run(1.5);
        assert_at(party.feet(0), Vector::ZERO, 0.06);
        assert_eq!((party.status(0), party.arrivals[0]), (Status::Done, 1));
    });
}
