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

#[test]
fn two_crowds_take_turns_at_a_bent_passage_that_is_one_walker_wide() {
    at_each_rate_for([1, 4, 25], |rate, count| {
        // It runs 4 m along Z, 4 m along X, and 4 m along Z again.
        let walls = [
            block([-12.0, 0.0, -4.0], [-2.5, 3.0, 0.5]),
            block([-12.0, 0.0, 0.5], [1.5, 3.0, 4.0]),
            block([-1.5, 0.0, -4.0], [12.0, 3.0, -0.5]),
            block([2.5, 0.0, -0.5], [12.0, 3.0, 4.0]),
        ];
        let room = block([-12.0, -1.0, -18.0], [12.0, 0.0, 18.0]);
        let mut party = Party::among(rate, &[room, walls[0], walls[1], walls[2], walls[3]]).baked();
        let place = |index: usize, z: Real| v(1.3 * (index % 5) as Real - 1.0, 0.0, z + 1.3 * (index / 5) as Real);
        for (index, side) in pairs(&(0..count).collect::<Vec<_>>(), &[1.0, -1.0]) {
            party.add(place(index, 5.5) * side).go_to(place(index, 11.0) * -side);
        }
        // They must do no worse than if each in turn had the whole passage to itself.
        party.until_all(Status::Done, 8.0 + 2.0 * count as Real * 12.0 / 5.0);
    });
}

#[test]
fn a_hundred_pass_a_door_both_ways_at_four_a_second_and_none_overlaps_another() {
    let room = block([-20.0, -1.0, -20.0], [20.0, 0.0, 20.0]);
    let walls = [block([-20.0, 0.0, -0.2], [-0.8, 3.0, 0.2]), block([0.8, 0.0, -0.2], [20.0, 3.0, 0.2])];
    let mut party = Party::among(60.0, &[room, walls[0], walls[1]]).baked();
    let side_of = |index: usize| [1.0, -1.0][index % 2];
    for index in 0..100 {
        let place = v(1.2 * (index / 2 % 10) as Real - 5.4, 0.0, 3.0 + 1.2 * (index / 20) as Real);
        party.add(place * side_of(index)).go_to((place + Vector::Z * 5.0) * -side_of(index));
    }
    party.watch(25.0, |party| {
        let gaps = (0..100).flat_map(|one| (0..one).map(move |other| (one, other)));
        assert!(gaps.into_iter().all(|(one, other)| party.feet(one).distance(party.feet(other)) > 0.5));
    });
    assert!((0..100).all(|index| party.feet(index).z * side_of(index) < 0.0));
}

#[test]
fn a_crowd_that_has_settled_round_one_goal_sleeps() {
    at_each_rate(|rate| {
        let mut party = Party::among(rate, &[floor()]);
        (0..300).for_each(|index| {
            party.add(v((index % 20) as Real - 9.5, 0.0, (index / 20) as Real) * 1.5).go_to(Vector::ZERO)
        });
        party.run(20.0);
        assert!((0..300).all(|index| party.status(index) == Status::Done && party.body(index).is_sleeping()));
    });
}
