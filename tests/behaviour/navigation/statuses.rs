//! What a navigator says of itself is true.

use super::party::Party;
use crate::rig::*;

fn yard() -> Block {
    block([-14.0, -1.0, -14.0], [14.0, 0.0, 14.0])
}

#[test]
fn a_guard_that_is_moved_off_its_post_says_so_and_goes_back() {
    at_each_rate_for([0.3, 1.0], |rate, distance| {
        let mut party = Party::among(rate, &[yard()]).baked();
        party.add(Vector::X).go_to(Vector::ZERO);
        party.run(4.0);
        let body = party.npcs[0].body();
        party.world.bodies[body].set_translation(Vector::Z * distance, true);
        party.tick();
        assert_eq!(party.status(0), Status::Running);
        party.until_all(Status::Done, 1.0);
    });
}

#[test]
fn it_stops_beside_a_bus_from_any_side() {
    let kinds = [RigidBodyType::Fixed, RigidBodyType::Dynamic, RigidBodyType::KinematicVelocityBased];
    at_each_rate_for(pairs(&kinds, &[0.0, 50.0, 90.0]), |rate, (kind, degrees)| {
        let mut party = Party::among(rate, &[yard()]);
        let bus = party.add_box(RigidBodyBuilder::new(kind), block([-5.0, 0.0, -1.2], [5.0, 3.0, 1.2]), 9000.0);
        let mut party = party.baked();
        party.add(bearing(degrees) * 11.0).go_to(bus);
        party.run(4.0);
        let gap = (level(party.feet(0)).abs() - v(5.0, 0.0, 1.2)).max(Vector::ZERO).length();
        assert!(party.status(0) == Status::Done && gap < 0.5, "{:?}, {gap} m off", party.status(0));
    });
}

#[test]
fn what_is_behind_a_sealed_wall_is_unreachable_however_near() {
    let wall = block([-14.0, 0.0, -0.05], [14.0, 4.0, 0.05]);
    at_each_rate_for(
        pairs(&pairs(&[0.25, 0.5, 2.0], &[0.0, 3.0]), &[0.4, 14.0]),
        |rate, ((behind, distance), depth)| {
            let mut party = Party::among(rate, &[block([-14.0, -1.0, -depth], [14.0, 0.0, 9.0]), wall]).baked();
            party.add(Vector::Z * 6.0).follow(Vector::Z * -behind, distance);
            party.watch(6.0, |party| assert_ne!(party.status(0), Status::Done));
            party.until_all(Status::Unreachable, 3.0);
        },
    );
}

#[test]
fn a_follower_goes_upstairs_after_its_leader() {
    at_each_rate(|rate| {
        let flight = (1..=15).map(|step| block([0.0, 0.0, -9.0], [2.0, 0.2 * step as Real, -0.3 * step as Real]));
        let blocks: Vec<_> = [yard(), block([2.0, 2.8, -9.0], [9.0, 3.0, 9.0])].into_iter().chain(flight).collect();
        let mut party = Party::among(rate, &blocks).baked();
        party.add(v(6.0, 0.0, 3.0));
        let leader = party.npcs[0].body();
        party.add(v(6.0, 0.0, 6.0)).follow(leader, 3.0);
        party.run(1.0);
        let Party { world, npcs, .. } = &mut party;
        npcs[0].walker.teleport(world, v(6.0, 3.0, 4.0)).unwrap();
        party.watch(9.0, |party| assert!(party.status(1) != Status::Done || party.feet(1).y > 2.9));
        assert_eq!(party.status(1), Status::Done);
    });
}

#[test]
fn five_follow_at_their_distance() {
    at_each_rate_for([0.4, 0.8], |rate, stick| {
        let mut party = Party::among(rate, &[floor()]);
        party.add(Vector::ZERO);
        let leader = party.npcs[0].body();
        (0..5).for_each(|index| party.add(Vector::Z * (4.0 + index as Real)).follow(leader, 3.0));
        for way in [Vector::NEG_Z, Vector::X] {
            party.watch(3.0, |party| party.npcs[0].walker.walk(way * stick));
            party.watch(5.0, |party| party.npcs[0].walker.walk(Vector::ZERO));
            for index in 1..=5 {
                assert_eq!(party.status(index), Status::Done);
                assert_near(party.feet(index).distance(party.feet(0)), 3.0, 0.3);
            }
        }
    });
}

#[test]
fn a_hundred_fill_slots_that_are_a_metre_apart_in_any_order() {
    at_each_rate(|rate| {
        let mut party = Party::among(rate, &[floor()]);
        let slot = |index: usize| v((index % 10) as Real, 0.0, (index / 10) as Real);
        let mut order: Vec<_> = (0..100).collect();
        fastrand::Rng::with_seed(1).shuffle(&mut order);
        (0..100).for_each(|index| party.add(1.3 * slot(index) - Vector::X * 20.0).go_to(slot(order[index])));
        party.until_all(Status::Done, 60.0);
    });
}

#[test]
fn it_jumps_onto_a_ledge_once_and_five_get_up_together() {
    at_each_rate_for(pairs(&pairs(&[0.45, 1.2], &[1, 5]), &[0.8, 6.0]), |rate, ((height, count), half_width)| {
        let ledge =
            [block([-half_width, 0.0, -2.0], [half_width, height, 0.0]), block([-6.0, 0.0, -9.0], [6.0, height, -2.0])];
        let walls =
            [-1.0, 1.0].map(|side| (v(7.0, 4.0, 0.9), Pose::from_translation(v(side * (half_width + 7.0), 0.0, -1.0))));
        let mut party = Party::among(rate, &[yard(), ledge[0], ledge[1], walls[0], walls[1]]).baked();
        (0..count).for_each(|index| {
            party.add(v(0.8 * index as Real - 1.6, 0.0, 3.0)).go_to(v(index as Real - 2.0, height, -6.0))
        });
        let mut jumps = 0;
        party.watch_until_all(Status::Done, 3.0 + 1.5 * count as Real, |party| {
            jumps +=
                party.npcs.iter().flat_map(|npc| npc.walker.events()).filter(|it| **it == WalkerEvent::Jumped).count();
        });
        assert_eq!(jumps, count);
    });
}

#[test]
fn on_a_ladder_it_turns_back_if_it_is_recalled_or_a_hatch_shuts() {
    at_each_rate_for([false, true], |rate, is_recalled| {
        let mut colliders = colliders_of(Make::Cuboid, &[yard(), block([-4.0, 0.0, -6.0], [4.0, 20.0, 0.0])]);
        colliders.push(cuboid_of(block([-0.4, 0.0, 0.0], [0.4, 20.0, 0.1])).sensor(true));
        let mut party = Party::with_colliders(rate, colliders).baked();
        party.add(Vector::Z * 2.0).go_to(v(0.0, 20.0, -3.0));
        party.run(1.5);
        assert_eq!(party.npcs[0].walker.state(), WalkerState::Climbing);
        if is_recalled {
            party.navigator(0).go_to(Vector::Z * 2.0);
        } else {
            party.world.insert_collider(cuboid_of(block([-2.0, 7.0, 0.0], [2.0, 7.2, 2.0])), None);
            party.meshes[0].rebake(&View::from(&party.world)).unwrap();
        }
        party.until_all(
            if is_recalled { Status::Done } else { Status::Unreachable },
            if is_recalled { 2.5 } else { 8.0 },
        );
        assert!(party.feet(0).y < 0.1);
    });
}

#[test]
fn one_that_the_game_has_slowed_to_nothing_is_blocked() {
    let mut party = Party::among(60.0, &[yard()]).baked();
    party.add(Vector::ZERO).go_to(Vector::X * 5.0);
    party.npcs[0].walker.set_speed_scale(0.0);
    party.until_all(Status::Blocked, 2.0);
    party.npcs[0].walker.set_speed_scale(1.0);
    party.until_all(Status::Done, 2.0);
}

#[test]
fn a_patrol_that_can_get_to_none_of_its_stops_is_unreachable() {
    let room = [block([-14.0, -1.0, -9.0], [14.0, 0.0, 9.0]), block([-0.1, 0.0, -9.0], [0.1, 4.0, 9.0])];
    let mut party = Party::among(60.0, &room).baked();
    party.add(Vector::X * -5.0).patrol([Vector::X * 4.0, Vector::X * 9.0]);
    party.until_all(Status::Unreachable, 3.0);
}
