//! How soon a navigator sets off, and what a game can ask a mesh.

use super::party::Party;
use crate::rig::*;

/// Houses 8 m square on a 14 m grid, from the origin along +x and +z, and `rows` of them along z.
fn town(rate: Real, columns: usize, rows: usize) -> Party {
    let mut blocks = vec![block([-3.0, -1.0, -3.0], [14.0 * columns as Real + 3.0, 0.0, 14.0 * rows as Real + 3.0])];
    for (x, z) in pairs(&Vec::from_iter(0..columns), &Vec::from_iter(0..rows)) {
        let (x, z) = (14.0 * x as Real + 3.0, 14.0 * z as Real + 3.0 + 2.0 * (x % 2) as Real);
        blocks.push(block([x, 0.0, z], [x + 8.0, 6.0, z + 8.0]));
    }
    Party::among(rate, &blocks).baked()
}

#[test]
fn it_sets_off_within_a_quarter_of_a_second_for_a_roof_or_the_far_end_of_a_town() {
    let mesh = town(60.0, 41, 2).meshes;
    at_each_rate_for([v(7.0, 6.0, 7.0), v(574.0, 0.0, 28.0), v(567.0, 6.0, 21.0)], |rate, goal| {
        let mut party = Party { meshes: mesh.clone(), ..Party::among(rate, &[floor()]) };
        (0..8).for_each(|index| party.add(v(-2.0, 0.0, 2.0 * index as Real)).go_to(goal));
        party.run(0.25);
        for (index, npc) in party.npcs.iter().enumerate() {
            assert!(level(party.body(index).linvel()).length() > 0.2, "{index} stands");
            #[cfg(feature = "serde")]
            assert!(serde_json::to_string(&npc.abilities.0).unwrap().len() < 8000);
        }
    });
}

#[test]
fn it_answers_a_target_that_steps_onto_a_roof_and_back() {
    at_each_rate(|rate| {
        let mut party = town(rate, 3, 3);
        let cat = party.world.insert_body(RigidBodyBuilder::fixed().translation(v(5.0, 6.0, 7.0)));
        party.add(v(0.0, 0.0, 7.0)).go_to(cat);
        party.until_all(Status::Unreachable, 2.0);
        party.world.bodies[cat].set_translation(v(14.0, 0.0, 7.0), true);
        party.run(0.25);
        assert!(level(party.body(0).linvel()).length() > 0.2);
        party.until_all(Status::Done, 6.0);
    });
}

#[test]
fn across_a_town_it_walks_the_shortest_way_without_a_stop_and_knows_how_far_is_left() {
    let mut party = town(30.0, 16, 5);
    let (start, goal) = (v(0.0, 0.0, 7.0), v(224.0, 0.0, 63.0));
    party.add(start).go_to(goal);
    party.run(0.25);
    let (mut walked, mut last, mut said) = (0.0, party.feet(0), Vec::new());
    while party.status(0) == Status::Running {
        let feet = party.feet(0);
        said.push((walked, party.navigator(0).distance_left(feet).unwrap()));
        party.tick();
        let stride = std::mem::replace(&mut last, party.feet(0)).distance(last);
        walked += stride;
        assert!(stride > 1.0 / 30.0 || last.distance(goal) < 1.0, "it stops at {last}");
    }
    party.assert_all_are_there();
    assert!(walked < 1.03 * party.mesh().path(start, goal).unwrap().length());
    for (so_far, left) in said {
        assert_near(left, walked - so_far, 0.05 * (walked - so_far) + 0.1);
    }
}

#[test]
fn a_straight_walk_stops_a_radius_short_of_a_wall_or_an_edge() {
    let party = town(60.0, 1, 1);
    let stop = |from, to| party.mesh().raycast(from, to);
    assert_eq!(stop(Vector::ZERO, Vector::X * 14.0), None);
    assert_at(stop(v(0.0, 0.0, 7.0), v(14.0, 0.0, 7.0)).unwrap(), v(2.7, 0.0, 7.0), 0.11);
    assert_at(stop(v(0.0, 0.0, 4.0), v(6.0, 0.0, 7.0)).unwrap(), v(2.7, 0.0, 5.35), 0.12);
    assert_at(stop(Vector::ZERO, Vector::X * -500.0).unwrap(), Vector::X * -2.7, 0.11);
    assert_eq!(stop(Vector::Y * 50.0, Vector::ZERO), Some(Vector::Y * 50.0));
}

#[test]
fn random_places_are_within_reach_and_spread_by_area() {
    let party = town(60.0, 1, 1);
    let centre = v(1.0, 0.0, 7.0);
    let places: Vec<_> = (0..4000).map(|seed| party.mesh().random_point(centre, 3.0, seed).unwrap()).collect();
    assert!(places.iter().all(|place| place.distance(centre) <= 3.001 && place.y.abs() < 0.02 && place.x < 2.75));
    assert_eq!(party.mesh().random_point(centre, 3.0, 5), Some(places[5]));
    // The wall cuts a segment off the circle, 1.65 m from its centre.
    let ground = 9.0 * PI - (9.0 * (1.65f32 / 3.0).acos() - 1.65 * (9.0f32 - 1.65 * 1.65).sqrt());
    let share = |holds: &dyn Fn(&&Vector) -> bool| places.iter().filter(holds).count() as Real / 4000.0;
    assert_near(share(&|place| place.distance(centre) < 1.5), 2.25 * PI / ground, 0.025);
    assert_near(share(&|place| place.x < centre.x), 4.5 * PI / ground, 0.025);
    // A roof is within the radius, but cannot be walked to.
    assert!((0..200).all(|seed| party.mesh().random_point(centre, 1.0e6, seed).unwrap().y < 0.1));
    assert_eq!(party.mesh().random_point(centre, Real::NAN, 0), None);
}
