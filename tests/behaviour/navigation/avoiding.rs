//! Crowds.

use super::party::Party;
use crate::rig::*;

/// Sends a navigator from each start to its goal, and checks that all get there.
#[track_caller]
fn cross(party: &mut Party, trips: &[(Vector, Vector)], limit: Real) {
    trips.iter().for_each(|(start, goal)| party.add(*start).go_to(*goal));
    party.done_within = 0.6;
    party.until_all(Status::Done, limit);
}

#[track_caller]
fn assert_hardly_touched(party: &Party) {
    let longest = party.touching.iter().copied().fold(0.0, Real::max);
    assert!(longest < 0.5, "one touched others for {longest} s");
}

#[test]
fn two_exactly_opposed_lanes_pass_each_other() {
    at_each_rate_for([Vector::X, Vector::Z], |rate, spacing| {
        let mut party = Party::among(rate, &[floor()]);
        let start = |index: usize| Vector::X * 5.0 + spacing * (1.2 * index as Real);
        let shift = Vector::X * (10.0 + 28.8 * spacing.x);
        let trips =
            (0..25).flat_map(|index| [(start(index), start(index) - shift), (start(index) - shift, start(index))]);
        cross(&mut party, &trips.collect::<Vec<_>>(), 40.0);
        assert_hardly_touched(&party);
    });
}

#[test]
fn a_hundred_swap_across_a_circle() {
    at_each_rate(|rate| {
        let mut party = Party::among(rate, &[floor()]);
        let starts = (0..100).map(|index| bearing(3.6 * index as Real) * 20.0);
        cross(&mut party, &starts.map(|start| (start, -start)).collect::<Vec<_>>(), 40.0);
        assert_hardly_touched(&party);
    });
}

#[test]
fn two_hundred_pass_a_door_both_ways_and_none_stops_in_it() {
    at_each_rate(|rate| {
        let room = block([-20.0, -1.0, -25.0], [20.0, 0.0, 25.0]);
        let walls = [block([-20.0, 0.0, -0.2], [-0.8, 3.0, 0.2]), block([0.8, 0.0, -0.2], [20.0, 3.0, 0.2])];
        let mut party = Party::among(rate, &[room, walls[0], walls[1]]).baked();
        let place = |index: usize| v(1.6 * (index % 10) as Real - 7.2, 0.0, 6.0 + 1.6 * (index / 10) as Real);
        let trips = (0..100).flat_map(|index| [(place(index), -place(99 - index)), (-place(index), place(99 - index))]);
        trips.for_each(|(start, goal)| party.add(start).go_to(goal));
        // One that has arrived stays done until others have jostled it eight radii away.
        party.done_within = 8.0 * party.config.body.radius;
        party.watch_until_all(Status::Done, 120.0, |party| {
            for index in (0..200).filter(|index| party.status(*index) == Status::Done) {
                let past_the_door = party.feet(index).z * [-1.0, 1.0][index % 2];
                assert!(past_the_door > 1.0, "one has stopped at {}", party.feet(index));
            }
        });
    });
}

#[test]
fn fifty_with_one_goal_settle_round_it_and_sleep() {
    at_each_rate_for([360.0, 90.0], |rate, arc| {
        let mut party = Party::among(rate, &[floor()]);
        for index in 0..50 {
            party.add(bearing(arc / 50.0 * index as Real) * (12.0 + (index % 5) as Real)).go_to(Vector::ZERO);
        }
        party.done_within = 7.0;
        party.until_all(Status::Done, 20.0);
        party.run(5.0);
        for index in 0..50 {
            assert!(party.feet(index).length() < 7.0, "{}", party.feet(index));
            assert!(party.body(index).is_sleeping());
        }
        assert_eq!(party.arrivals, [1; 50]);
    });
}

#[test]
fn it_goes_round_a_sleeper_and_a_player_who_does_not_give_way() {
    at_each_rate_for([0.0, 0.5, 1.0], |rate, stick| {
        let mut party = Party::among(rate, &[floor()]);
        party.add(Vector::Z * 15.0);
        party.add(Vector::ZERO);
        party.run(3.0);
        assert!(party.body(0).is_sleeping());
        party.navigator(1).go_to(Vector::Z * 25.0);
        party.watch(7.0, |party| party.npcs[0].walker.walk(Vector::NEG_Z * stick));
        assert_at(party.feet(1), Vector::Z * 25.0, 0.1);
        assert_near(party.feet(0).x, 0.0, 0.01);
        assert_eq!(party.touching, [0.0, 0.0]);
    });
}

#[test]
fn it_goes_round_a_heavy_crate_and_is_blocked_by_one_that_fills_a_passage() {
    at_each_rate_for([0.8, 9.0], |rate, half_width| {
        let walls = [-1.0, 1.0].map(|side| (v(0.1, 2.0, 20.0), Pose::from_translation(Vector::X * side * half_width)));
        let mut party = Party::among(rate, &[floor(), walls[0], walls[1]]);
        let body = RigidBodyBuilder::dynamic().translation(v(0.0, 0.6, -4.0));
        party.world.insert(body, ColliderBuilder::cuboid(0.6, 0.6, 0.6).mass(5000.0));
        party.add(Vector::ZERO).go_to(Vector::Z * -8.0);
        party.run(6.0);
        party.watch(5.0, |party| {
            assert_eq!(party.status(0), if half_width > 1.0 { Status::Done } else { Status::Blocked })
        });
        if half_width > 1.0 {
            party.assert_all_are_there();
        }
    });
}
