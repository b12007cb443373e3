//! Ladders of several parts, and the floors along them.

use super::party::Party;
use crate::rig::*;

/// A ladder in the plane z = 0, in parts that end at `heights`. It is climbed from +z.
fn with_ladder(rate: Real, blocks: &[Block], heights: &[Real]) -> Party {
    let mut party = Party::among(rate, &[&[block([-4.0, -1.0, -5.0], [4.0, 0.0, 5.0])], blocks].concat());
    for ends in heights.windows(2) {
        party.world.insert_collider(cuboid_of(block([-0.4, ends[0], 0.0], [0.4, ends[1], 0.1])).sensor(true), None);
    }
    party.baked()
}

fn visit(party: &mut Party, places: &[Vector]) {
    party.add(places[0]);
    for (before, place) in places.iter().zip(&places[1..]) {
        party.navigator(0).go_to(*place);
        let heights = before.y.min(place.y) - 0.6..before.y.max(place.y) + 1.2;
        party.watch_until_all(Status::Done, 8.0, |party| {
            assert!(heights.contains(&party.feet(0).y), "at {}", party.feet(0))
        });
    }
}

#[test]
fn a_ladder_of_three_boxes_is_one_ladder() {
    at_each_rate(|rate| {
        let mut party = with_ladder(rate, &[block([-4.0, 0.0, -5.0], [4.0, 6.0, 0.0])], &[0.0, 2.0, 4.0, 6.0]);
        visit(&mut party, &[Vector::Z * 3.0, v(1.0, 6.0, -3.0), Vector::Z * 3.0]);
    });
}

#[test]
fn it_gets_on_and_off_at_a_floor_that_a_ladder_passes_through() {
    at_each_rate_for([0.9, 1.2], |rate, hatch| {
        let blocks = [block([-4.0, 0.0, -5.0], [4.0, 8.0, 0.0]), block([-4.0, 3.8, hatch], [4.0, 4.0, 5.0])];
        let [low, middle, top] = [Vector::Z * 3.0, v(1.0, 4.0, 3.0), v(1.0, 8.0, -3.0)];
        visit(&mut with_ladder(rate, &blocks, &[0.0, 8.0]), &[low, middle, top, middle, low, top, low]);
    });
}

#[test]
fn a_ladder_that_ends_at_a_middle_floor_leads_there() {
    at_each_rate_for([4.0, 5.0], |rate, head| {
        let floors = [4.0, 7.5].map(|height| block([-4.0, height - 0.3, -5.0], [4.0, height, 0.0]));
        let mut party = with_ladder(rate, &floors, &[0.0, head]);
        visit(&mut party, &[Vector::Z * 3.0, v(1.0, 4.0, -3.0), Vector::Z * 3.0]);
        assert!(!party.mesh().path(Vector::Z * 3.0, v(0.0, 7.5, -3.0)).unwrap().reaches_goal);
    });
}

#[test]
fn it_gets_on_from_a_floor_behind_the_rungs_that_it_could_not_get_off_at() {
    at_each_rate(|rate| {
        let floors = [4.0, 8.0].map(|height| block([-4.0, height - 0.3, -5.0], [4.0, height, 0.0]));
        let mut party = with_ladder(rate, &floors, &[0.0, 8.0]);
        visit(&mut party, &[v(1.0, 4.0, -3.0), v(1.0, 8.0, -3.0), Vector::Z * 3.0]);
        party.navigator(0).go_to(v(1.0, 4.0, -3.0));
        party.until_all(Status::Unreachable, 8.0);
    });
}
