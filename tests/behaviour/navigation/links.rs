//! Drops, jumps and ladders.

use super::party::Party;
use crate::rig::*;

/// A platform round the origin, and another that starts `gap` beyond z = −3 and is `rise` higher.
fn platforms(rate: Real, gap: Real, rise: Real, degrees: Real) -> Party {
    let blocks = [block([-4.0, -9.0, -3.0], [4.0, 0.0, 3.0]), block([-4.0, -9.0, -9.0 - gap], [4.0, rise, -3.0 - gap])];
    Party::among(rate, &blocks.map(|block| turned(block, degrees)))
}

#[test]
fn it_drops_jumps_gaps_and_jumps_onto_ledges_every_time() {
    let mut rng = fastrand::Rng::with_seed(4);
    at_each_rate_for([(0.0, -2.0), (2.0, 0.0), (0.0, 1.0), (1.5, -1.0)], |rate, (gap, rise)| {
        for _ in 0..5 {
            let degrees = between(&mut rng, 0.0, 360.0);
            let turn = Rotation::from_rotation_y(degrees.to_radians());
            let mut party = platforms(rate, gap, rise, degrees).baked();
            for _ in 0..5 {
                let mut any_place = || v(between(&mut rng, -3.0, 3.0), 0.0, between(&mut rng, -2.0, 2.0));
                let (start, goal) = (turn * any_place(), turn * (any_place() + v(0.0, rise, -6.0 - gap)));
                party.add(start).go_to(goal);
                party.until_all(Status::Done, 6.0);
                assert_at(party.feet(0), goal, 0.1);
                party.world.remove_body(party.npcs.remove(0).body());
            }
        }
    });
}

#[test]
fn what_is_beyond_the_walker_is_not_tried() {
    type Change = fn(&mut WalkerConfig);
    let cases: [(Real, Real, Change); 5] = [
        (6.0, 0.0, |_| ()),
        (0.0, 2.0, |_| ()),
        (0.0, -4.0, |_| ()),
        (0.0, 1.0, |config| config.jump.height = 0.5),
        (2.0, 0.0, |config| config.stride.speed = 1.5),
    ];
    for (gap, rise, change) in cases {
        let mut party = platforms(60.0, gap, rise, 0.0);
        change(&mut party.config);
        let mut party = party.baked();
        party.add(Vector::ZERO).go_to(v(0.0, rise, -6.0 - gap));
        party.until_all(Status::Unreachable, 5.0);
        assert_near(party.feet(0).y, 0.0, 0.02);
    }
}

fn tower_with_ladder(rate: Real) -> Party {
    let mut party = platforms(rate, 0.0, 5.0, 0.0);
    party.world.insert_collider(cuboid_of(block([1.6, 0.0, -3.0], [2.4, 5.0, -2.9])).sensor(true), None);
    party.baked()
}

#[test]
fn it_climbs_a_ladder_both_ways_if_it_may() {
    at_each_rate(|rate| {
        let mut party = tower_with_ladder(rate);
        party.add(Vector::ZERO);
        for goal in [v(-2.0, 5.0, -7.0), v(-3.0, 0.0, 1.0), v(3.0, 5.0, -4.0), v(3.0, 0.0, -2.0)] {
            party.navigator(0).go_to(goal);
            party.until_all(Status::Done, 7.0);
            assert_at(party.feet(0), goal, 0.1);
        }
        let mut config = NavigatorConfig::default();
        config.climbs_ladders = false;
        party.navigator(0).set_config(config).unwrap();
        party.navigator(0).go_to(v(-2.0, 5.0, -7.0));
        party.until_all(Status::Unreachable, 5.0);
    });
}

#[test]
fn a_queue_gets_up_a_ladder_and_over_a_gap() {
    at_each_rate_for([(0.0, 5.0), (2.0, 0.0)], |rate, (gap, rise)| {
        let mut party = if gap == 0.0 { tower_with_ladder(rate) } else { platforms(rate, gap, rise, 0.0).baked() };
        for index in 0..6 {
            let x = 1.2 * index as Real - 3.0;
            party.add(Vector::X * x).go_to(v(x, rise, -7.5 - gap));
        }
        party.until_all(Status::Done, 30.0);
    });
}

#[test]
fn it_takes_a_games_own_link_over_a_bridge_that_is_not_baked() {
    at_each_rate(|rate| {
        let mut party = platforms(rate, 6.0, 0.0, 0.0);
        party.world.insert(
            RigidBodyBuilder::kinematic_velocity_based(),
            cuboid_of(block([1.0, -0.2, -9.0], [3.0, 0.0, -3.0])),
        );
        let mut party = party.baked();
        party.meshes[0].add_link(v(2.0, 0.0, -2.0), v(2.0, 0.0, -10.0), LinkKind::Walk).unwrap();
        party.add(Vector::ZERO).go_to(Vector::Z * -12.0);
        party.until_all(Status::Done, 5.0);
    });
}
