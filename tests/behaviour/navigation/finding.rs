//! Following paths over a mesh, as the world changes.

#[path = "../../../examples/check_paths/grid_search.rs"]
mod grid_search;

use grid_search::GridSearch;

use super::party::Party;
use crate::rig::*;

/// A hall with a wall across it, which has a door at x = 0 and another at x = 20.
fn hall(rate: Real) -> Party {
    let wall = |from, to| block([from, 0.0, -0.2], [to, 3.0, 0.2]);
    let ground = block([-25.0, -1.0, -25.0], [25.0, 0.0, 25.0]);
    Party::among(rate, &[ground, wall(-25.0, -1.0), wall(1.0, 19.0), wall(21.0, 25.0)]).baked()
}

fn shut(party: &mut Party, x: Real) -> ColliderHandle {
    party.world.insert_collider(cuboid_of(block([x - 1.0, 0.0, -0.2], [x + 1.0, 3.0, 0.2])), None)
}

fn rebake(party: &mut Party) -> usize {
    party.meshes[0].rebake(&View::from(&party.world)).unwrap()
}

#[test]
fn among_scattered_walls_it_arrives_by_nearly_the_shortest_way() {
    let mut rng = fastrand::Rng::with_seed(3);
    at_each_rate(|rate| {
        let mut blocks = vec![block([-15.0, -1.0, -15.0], [15.0, 0.0, 15.0])];
        blocks.extend((0..25).map(|_| {
            let place = v(between(&mut rng, -14.0, 14.0), 0.0, between(&mut rng, -14.0, 14.0));
            let rotation = Rotation::from_rotation_y(between(&mut rng, 0.0, PI));
            (v(between(&mut rng, 0.5, 3.0), 3.0, 0.3), Pose::from_parts(place, rotation))
        }));
        let mut party = Party::among(rate, &blocks).baked();
        party.world.step();
        let search = GridSearch::new(&party.world, &party.config);
        for _ in 0..15 {
            let (start, goal, shortest) = search.joined_pair(&mut rng).unwrap();
            party.add(start).go_to(goal);
            let (mut walked, mut last) = (0.0, start);
            party.watch(shortest / 3.0 + 1.0, |party| {
                walked += std::mem::replace(&mut last, party.feet(0)).distance(last);
            });
            assert_at(party.feet(0), goal, 0.1);
            assert!(walked < 1.15 * shortest, "{walked} m for {shortest} m, from {start} to {goal}");
            party.world.remove_body(party.npcs.remove(0).body());
        }
    });
}

#[test]
fn when_a_door_shuts_only_its_tiles_are_baked_and_it_takes_the_other() {
    at_each_rate(|rate| {
        let mut party = hall(rate);
        party.add(Vector::Z * 10.0).go_to(Vector::Z * -10.0);
        party.run(1.0);
        assert_eq!(rebake(&mut party), 0);
        shut(&mut party, 0.0);
        // The door is on the corner of four tiles.
        assert_eq!(rebake(&mut party), 4);
        party.until_all(Status::Done, 12.0);
        assert_at(party.feet(0), Vector::Z * -10.0, 0.1);
    });
}

#[test]
fn cut_off_it_goes_as_near_as_it_can_and_carries_on_once_a_door_opens() {
    at_each_rate(|rate| {
        let mut party = hall(rate);
        let door = shut(&mut party, 0.0);
        shut(&mut party, 20.0);
        rebake(&mut party);
        party.add(v(-8.0, 0.0, 10.0)).go_to(v(5.0, 0.0, -3.0));
        party.until_all(Status::Unreachable, 6.0);
        assert_at(party.feet(0), v(5.0, 0.0, 0.6), 0.3);
        assert_eq!(party.arrivals, [0]);
        party.world.remove_collider(door);
        rebake(&mut party);
        party.until_all(Status::Done, 6.0);
    });
}

#[test]
fn knocked_off_a_bridge_it_walks_back_on() {
    at_each_rate(|rate| {
        let ground = block([-12.0, -1.0, -30.0], [12.0, 0.0, 8.0]);
        let mut blocks = vec![ground, block([-1.0, 2.8, -28.0], [1.0, 3.0, -4.5])];
        blocks.extend((1..=15).map(|step| block([-1.0, 0.0, -4.8], [1.0, 0.2 * step as Real, -0.3 * step as Real])));
        let mut party = Party::among(rate, &blocks).baked();
        party.add(v(0.0, 3.0, -6.0)).go_to(v(0.0, 3.0, -26.0));
        party.run(1.0);
        party.npcs[0].walker.launch(v(7.0, 3.0, 0.0));
        party.run(1.6);
        assert!(party.feet(0).y < 0.1);
        party.until_all(Status::Done, 15.0);
        assert_at(party.feet(0), v(0.0, 3.0, -26.0), 0.1);
    });
}

#[test]
fn it_follows_a_body_through_a_door() {
    at_each_rate(|rate| {
        let mut party = hall(rate);
        party.add(v(-8.0, 0.0, -1.0)).go_to(v(-20.0, 0.0, -12.0));
        let leader = party.npcs[0].body();
        party.add(v(-8.0, 0.0, 1.0)).follow(leader, 3.0);
        party.run(9.0);
        assert_near(party.feet(0).distance(party.feet(1)), 3.0, 0.2);
        assert!(party.feet(1).z < 0.0);
    });
}

#[test]
fn it_goes_round_costly_ground_unless_that_is_further_than_the_cost_is_worth() {
    for (cost, goes_round) in [(1.2, false), (20.0, true)] {
        let mut party = hall(60.0);
        let mud = Aabb::new(v(-3.0, -1.0, -3.0), v(3.0, 1.0, 3.0));
        party.meshes[0].set_cost(&View::from(&party.world), mud, cost).unwrap();
        party.add(Vector::Z * 10.0).go_to(Vector::Z * -10.0);
        let mut furthest: Real = 0.0;
        party.watch(12.0, |party| furthest = furthest.max(party.feet(0).x));
        assert_eq!((party.status(0), furthest > 19.0), (Status::Done, goes_round));
        party.assert_all_are_there();
    }
}

#[test]
fn with_more_search_steps_its_turn_to_search_comes_sooner() {
    let ticks_to_find = |search_steps| {
        let mut party = hall(60.0);
        let mut config = NavigatorConfig::default();
        config.search_steps = search_steps;
        party.add(v(-22.0, 0.0, 22.0)).set_config(config).unwrap();
        party.run(0.1);
        party.navigator(0).go_to(v(-22.0, 0.0, -22.0));
        (1..1000).find(|_| {
            party.tick();
            party.navigator(0).path().next().is_some()
        })
    };
    assert_eq!(ticks_to_find(1000), Some(1));
    assert!((2..=12).contains(&ticks_to_find(1).unwrap()));
}

#[test]
fn sent_closer_to_a_bench_than_it_can_stand_it_stops_against_that() {
    at_each_rate_for([0.02, 0.1, 0.2], |rate, room| {
        let blocks = [block([-5.0, -1.0, -5.0], [5.0, 0.0, 5.0]), block([-2.0, 0.0, -1.0], [2.0, 0.8, 0.0])];
        let mut party = Party::among(rate, &blocks).baked();
        party.add(v(1.0, 0.0, 4.0)).go_to(Vector::Z * room);
        party.done_within = party.config.body.radius + 0.1 - room;
        party.until_all(Status::Done, 2.5);
        assert_at(party.feet(0), Vector::Z * party.config.body.radius, 0.1);
    });
}

#[test]
fn each_leg_of_a_path_among_clutter_can_be_walked() {
    let mut rng = fastrand::Rng::with_seed(8);
    let mut blocks = vec![block([-24.0, -1.0, -28.0], [24.0, 0.0, 24.0])];
    // Several portals in a row end at the corner of the first of these.
    blocks.extend([block([1.0, 0.0, -24.0], [3.0, 4.0, -10.0]), block([4.0, 0.0, -15.0], [8.0, 4.0, -13.0])]);
    for count in [0, 50] {
        blocks.extend((0..count).map(|_| {
            let [x, z, width, depth] = [-22..18, -22..18, 1..5, 1..5].map(|range| rng.i32(range) as Real);
            block([x, 0.0, z], [x + width, 4.0, z + depth])
        }));
        let party = Party::among(60.0, &blocks).baked();
        let mut anywhere = || party.mesh().random_point(v(-23.0, 0.0, 23.0), 99.0, rng.u64(..)).unwrap();
        let trips = (0..1500).map(|_| (anywhere(), anywhere()));
        for (from, to) in trips.chain([(v(-6.24, 0.0, 8.2), v(10.0, 0.0, -26.3))]) {
            for leg in party.mesh().path(from, to).unwrap().corners.windows(2).filter(|leg| leg[0].link.is_none()) {
                let is_in_block = |point: Vector| {
                    blocks[1..].iter().any(|(half, pose)| ((point - pose.translation).abs() - half).max_element() < 0.1)
                };
                let places = (0..=100).map(|step| leg[0].point.lerp(leg[1].point, step as Real / 100.0) + Vector::Y);
                assert!(!places.into_iter().any(is_in_block), "from {from} to {to}, {leg:?}");
            }
        }
    }
}
