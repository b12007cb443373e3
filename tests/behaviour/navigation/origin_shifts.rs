//! A shift of the world's origin in the middle of a trip.

use super::party::Party;
use crate::rig::*;

const SHIFT: Vector = Vector::new(-300.0, 20.0, 1000.0);

/// Shifts everything, and bakes any mesh again.
fn shifted(mut party: Party) -> Party {
    shift_world(&mut party.world, SHIFT);
    party.npcs.iter_mut().for_each(|npc| npc.shift_origin(SHIFT));
    if !party.meshes.is_empty() { party.baked() } else { party }
}

#[test]
fn a_goal_is_shifted_before_during_and_after_the_trip() {
    at_each_rate_for([0.0, 0.5, 4.0], |rate, shift_at| {
        let (mut party, goal) = (Party::among(rate, &[floor()]), Vector::X * 6.0);
        party.add(Vector::ZERO).go_to(goal);
        party.run(shift_at);
        party.navigator(0).shift_origin(Vector::NAN);
        let mut party = shifted(party);
        assert_eq!(party.navigator(0).target(), Some(Target::Point(goal + SHIFT)));
        party.run(3.0);
        assert_at(party.feet(0), goal + SHIFT, 0.1);
        assert_eq!((party.status(0), party.arrivals[0]), (Status::Done, 1));
    });
}

#[test]
fn a_patrol_goes_on_to_its_next_stop() {
    at_each_rate(|rate| {
        let stops = [v(3.0, 0.0, 0.0), v(3.0, 0.0, 6.0), v(0.0, 0.0, 3.0)];
        let mut party = Party::among(rate, &[floor()]);
        party.add(Vector::ZERO).patrol(stops);
        party.run(1.2);
        let (mut party, mut passed) = (shifted(party), 1);
        party.watch(6.0, |party| {
            if party.arrivals[0] > passed {
                assert_at(party.feet(0), stops[passed % 3] + SHIFT, 0.6);
                passed += 1;
            }
        });
        assert!(passed > 4, "{passed}");
    });
}

#[test]
fn the_last_known_place_of_a_lost_target_is_shifted() {
    at_each_rate(|rate| {
        let mut party = Party::among(rate, &[floor()]);
        let mark = party.world.insert_body(RigidBodyBuilder::fixed().translation(Vector::X * 6.0));
        party.add(Vector::ZERO).go_to(mark);
        party.run(0.2);
        party.world.remove_body(mark);
        let mut party = shifted(party);
        party.run(3.0);
        assert_at(party.feet(0), Vector::X * 6.0 + SHIFT, 0.1);
    });
}

#[test]
fn a_trip_over_a_mesh_goes_on_from_a_search_a_walk_or_a_jump() {
    at_each_rate_for([0.01, 0.3, 0.7, 1.0, 1.3, 1.6], |rate, shift_at| {
        let blocks = [block([-4.0, -1.0, 0.0], [4.0, 0.0, 6.0]), block([-4.0, -1.0, -9.0], [4.0, 0.0, -2.0])];
        let (mut party, goal) = (Party::among(rate, &blocks).baked(), v(2.0, 0.0, -7.0));
        let mut config = NavigatorConfig::default();
        config.search_steps = 1;
        party.add(Vector::Z * 3.0).set_config(config).unwrap();
        party.navigator(0).go_to(goal);
        party.run(shift_at);
        let expected: Vec<_> = party.navigator(0).path().map(|corner| corner.point + SHIFT).collect();
        let mut party = shifted(party);
        assert!(party.navigator(0).path().map(|corner| corner.point).eq(expected));
        party.watch_until_all(Status::Done, 5.0, |party| assert!(party.feet(0).y > SHIFT.y - 0.1));
        assert_at(party.feet(0), goal + SHIFT, 0.1);
    });
}
