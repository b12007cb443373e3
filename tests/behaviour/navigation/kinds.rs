//! Navigators of different kinds on one mesh, and meshes of different kinds in one view.

use super::party::Party;
use crate::rig::*;

/// Two platforms, with a gap of 2.4 m between them and a bridge far to one side.
fn gap_and_bridge(rate: Real) -> Party {
    let blocks = [
        block([-3.0, -9.0, 0.0], [15.0, 0.0, 4.0]),
        block([-3.0, -9.0, -6.4], [15.0, 0.0, -2.4]),
        block([13.0, -1.0, -2.4], [15.0, 0.0, 0.0]),
    ];
    Party::among(rate, &blocks).baked()
}

/// Returns the furthest that it went along x.
fn crosses(party: &mut Party) -> Real {
    let mut furthest: Real = 0.0;
    party.watch_until_all(Status::Done, 25.0, |party| {
        assert!(party.feet(0).y > -0.1);
        furthest = furthest.max(party.feet(0).x);
    });
    furthest
}

#[test]
fn each_takes_only_the_jumps_that_it_can_make_as_it_is_now() {
    type Change = fn(&mut Walker);
    let changes: [(Change, bool); 4] = [
        (|_| (), true),
        (|walker| walker.set_speed_scale(0.4), false),
        (|walker| walker.set_config(walker.config().with_speed(2.0)).unwrap(), false),
        (|walker| walker.set_config(walker.config().with_jump_height(0.3)).unwrap(), false),
    ];
    at_each_rate_for(pairs(&changes, &[0.0, 0.3]), |rate, ((change, jumps), change_at)| {
        let mut party = gap_and_bridge(rate);
        party.add(Vector::Z * 3.5).go_to(Vector::Z * -5.0);
        party.run(change_at);
        change(&mut party.npcs[0].walker);
        assert_eq!(crosses(&mut party) < 5.0, jumps);
    });
}

#[test]
fn only_one_that_can_mantle_plans_on_a_high_ledge() {
    at_each_rate_for(pairs(&[1.8, 2.4, 3.0], &[false, true]), |rate, (height, mantles)| {
        let blocks = [block([-4.0, -1.0, -4.0], [4.0, 0.0, 4.0]), block([-4.0, 0.0, -4.0], [4.0, height, 0.0])];
        let mut party = Party::among(rate, &blocks).baked();
        party.add(Vector::Z * 3.0).go_to(v(0.0, height, -2.0));
        party.npcs[0].abilities.3 = mantles.then(LedgeGrab::default);
        party.until_all(if mantles { Status::Done } else { Status::Unreachable }, 5.0);
    });
}

#[test]
fn an_area_costs_each_navigator_what_that_says() {
    const LAWN: u8 = 3;
    for (cost, goes_round) in [(Some(1.0), false), (Some(1.2), false), (Some(20.0), true), (None, true)] {
        let mut party = Party::among(60.0, &[block([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0])]).baked();
        party.meshes[0]
            .set_area(&View::from(&party.world), Aabb::new(v(-9.0, -1.0, -2.0), v(6.0, 1.0, 2.0)), LAWN)
            .unwrap();
        party.add(Vector::Z * 5.0).set_area_cost(LAWN, cost).unwrap();
        party.navigator(0).stop();
        party.navigator(0).go_to(Vector::Z * -5.0);
        assert_eq!(crosses(&mut party) > 5.5, goes_round, "at {cost:?}");
        party.navigator(0).go_to(Vector::ZERO);
        party.until_all(if cost.is_some() { Status::Done } else { Status::Unreachable }, 5.0);
        assert_names(party.navigator(0).set_area_cost(LAWN, 0.5), "cost");
    }
}

#[test]
fn each_size_takes_its_own_mesh_and_one_that_fits_none_is_told() {
    let wall = |from, to| block([from, 0.0, -0.2], [to, 6.0, 0.2]);
    let blocks = [block([-4.0, -1.0, -6.0], [14.0, 0.0, 6.0]), wall(-4.0, -0.5), wall(0.5, 8.0), wall(11.0, 14.0)];
    for (scale, goes_round) in [(1.0, false), (1.9, true)] {
        let mut party = Party::among(60.0, &blocks).baked();
        party.meshes.insert(0, NavMesh::bake(&View::from(&party.world), &party.config.scaled(2.0)).unwrap());
        party.config = party.config.scaled(scale);
        party.add(Vector::Z * 4.0).go_to(Vector::Z * -4.0);
        assert_eq!(crosses(&mut party) > 8.0, goes_round);
    }
    let mut party = Party::among(60.0, &blocks).baked();
    party.config = party.config.scaled(2.0);
    party.add(Vector::Z * 4.0).go_to(Vector::Z * -4.0);
    assert!(matches!(party.try_tick()[..], [(0, Error::NoMeshFits { .. })]));
}

#[test]
fn on_a_deck_under_way_it_goes_round_a_cabin_and_over_a_gap() {
    at_each_rate(|rate| {
        let mut party = Party::among(rate, &[block([-9.0, -20.0, -9.0], [9.0, -19.0, 9.0])]).baked();
        let ship = party.world.insert_body(RigidBodyBuilder::kinematic_velocity_based().rotation(Vector::Y));
        for part in [
            block([-4.0, -1.0, -6.0], [4.0, 0.0, 8.0]),
            block([-2.0, 0.0, -2.0], [4.0, 4.0, 2.0]),
            block([-4.0, -1.0, -12.0], [4.0, 0.0, -7.5]),
        ] {
            party.world.insert_collider(cuboid_of(part), Some(ship));
        }
        party.meshes.push(NavMesh::bake_on_body(&View::from(&party.world), &party.config, ship).unwrap());
        let (start, goal) = (party.world.bodies[ship].position() * v(2.0, 0.0, 6.0), v(2.0, 0.0, -10.0));
        party.add(start);
        party.run(0.2);
        party.world.bodies[ship].set_vels(RigidBodyVelocity::new(v(6.0, 0.0, 3.0), Vector::Y * 0.1), true);
        party.run(0.2);
        party.navigator(0).go_to(Target::OnBody(ship, goal));
        party.watch_until_all(Status::Done, 7.0, |party| assert!(party.feet(0).y > -0.1));

        party.meshes[1].follow_body(&View::from(&party.world)).unwrap();
        assert_at(party.meshes[1].nearest_point(party.feet(0)).unwrap(), party.feet(0), 0.02);
        assert_eq!(party.meshes[1].rebake(&View::from(&party.world)).unwrap(), 0);
    });
}

#[test]
fn on_cargo_on_a_deck_under_way_it_still_goes_by_the_decks_mesh() {
    let mut party = Party::among(60.0, &[block([-9.0, -20.0, -9.0], [9.0, -19.0, 9.0])]).baked();
    let ship = party.world.insert_body(RigidBodyBuilder::kinematic_velocity_based().linvel(Vector::X));
    for part in [block([-4.0, -1.0, -8.0], [4.0, 0.0, 8.0]), block([-2.0, 0.0, -2.0], [4.0, 4.0, 2.0])] {
        party.world.insert_collider(cuboid_of(part), Some(ship));
    }
    let pallet = RigidBodyBuilder::dynamic().translation(v(2.0, 0.1, 4.0)).linvel(Vector::X);
    party.world.insert(pallet, ColliderBuilder::cuboid(1.9, 0.1, 1.9).mass(500.0));
    party.meshes.push(NavMesh::bake_on_body(&View::from(&party.world), &party.config, ship).unwrap());
    party.add(v(3.0, 0.2, 4.0)).go_to(Target::OnBody(ship, v(3.0, 0.0, -4.0)));
    party.until_all(Status::Done, 6.0);
}

#[test]
fn it_never_crosses_an_area_that_is_shut_to_it_and_leaves_one_by_the_nearest_side() {
    let mut rng = fastrand::Rng::with_seed(3);
    for start in [-5.0, 0.05, 2.0] {
        let mut party = Party::among(60.0, &[block([-20.0, -1.0, -5.0], [20.0, 0.0, 5.0])]).baked();
        let lawn = Aabb::new(v(0.0, -1.0, -6.0), v(10.0, 1.0, 6.0));
        party.meshes[0].set_area(&View::from(&party.world), lawn, 1).unwrap();
        party.add(Vector::X * start).set_area_cost(1, None).unwrap();
        for _ in 0..20 {
            party.navigator(0).go_to(v(15.0, 0.0, between(&mut rng, -4.0, 4.0)));
            party.watch(1.0, |party| assert!(party.feet(0).x < start.max(0.0) + 0.3, "{}", party.feet(0)));
        }
        assert!(party.feet(0).x < 0.3);
        party.meshes[0].clear_cost_and_area(&View::from(&party.world), lawn).unwrap();
        party.until_all(Status::Done, 5.0);
    }
}

#[test]
fn an_area_on_a_deck_is_given_in_the_decks_frame() {
    let mut party = Party::among(60.0, &[]);
    let pose = Pose::new(v(30.0, 0.0, 0.0), Vector::Y * 0.8);
    let (ship, _) = party.world.insert(
        RigidBodyBuilder::kinematic_velocity_based().pose(pose),
        cuboid_of(block([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0])),
    );
    let view = View::from(&party.world);
    let mut mesh = NavMesh::bake_on_body(&view, &party.config, ship).unwrap();
    mesh.set_area(&view, Aabb::new(v(-10.0, -1.0, 0.0), v(10.0, 1.0, 1.0)), 1).unwrap();
    assert_names(mesh.set_cost(&view, Aabb::new(Vector::ONE, -Vector::ONE), 2.0), "region");
    party.meshes.push(mesh);
    party.add(pose * (Vector::Z * -5.0)).set_area_cost(1, None).unwrap();
    party.navigator(0).go_to(pose * (Vector::Z * 5.0));
    party.until_all(Status::Unreachable, 3.0);
    assert_at(party.feet(0), pose.translation, 0.2);
}

#[test]
fn it_walks_aboard_a_ferry_that_has_docked_and_ashore_at_the_other_side() {
    at_each_rate_for(pairs(&[0.02, 0.2], &[0.0, 0.25]), |rate, (gap, deck)| {
        let quays = [block([-9.0, -9.0, -4.0], [0.0, 0.0, 4.0]), block([16.0, -9.0, -4.0], [25.0, 0.0, 4.0])];
        let mut party = Party::among(rate, &quays).baked();
        let hull = (v(3.0, 0.5, 2.0), Pose::from_translation(v(8.0, deck - 0.5, 0.0)));
        let ferry = party.add_box(RigidBodyBuilder::kinematic_velocity_based(), hull, 1.0e4);
        // Each end has a rail, with a gap at one side.
        for x in [-3.0, 2.95] {
            party.world.insert_collider(cuboid_of(block([x, 0.5, -0.8], [x + 0.05, 1.5, 2.0])), Some(ferry));
        }
        party.meshes.push(NavMesh::bake_on_body(&View::from(&party.world), &party.config, ferry).unwrap());
        party.add(v(-6.0, 0.0, 3.0));
        for (goal, berth) in
            [(Target::OnBody(ferry, Vector::Y * 0.5), 3.0 + gap), (Target::Point(Vector::X * 22.0), 13.0 - gap)]
        {
            party.navigator(0).go_to(goal);
            party.until_all(Status::Unreachable, 4.0);
            party.watch(1.0, |party| assert_eq!(party.status(0), Status::Unreachable));
            assert_eq!(party.feet(0).x > 0.0, berth > 8.0);
            party.watch(10.0, |party| {
                let way = berth - party.world.bodies[ferry].translation().x;
                party.world.bodies[ferry].set_linvel(Vector::X * (4.0 * way).clamp(-3.0, 3.0), true);
                assert!(party.feet(0).y > -0.1);
            });
            party.until_all(Status::Done, 0.1);
        }
    });
}

#[test]
fn on_a_low_deck_it_goes_round_the_cabin_to_the_rim_and_to_the_land() {
    at_each_rate_for([v(0.0, 0.22, -3.95), v(0.0, 0.0, -7.0)], |rate, goal| {
        let mut party = Party::among(rate, &[block([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0])]).baked();
        let float = party.world.insert_body(RigidBodyBuilder::kinematic_velocity_based());
        for part in [block([-4.0, 0.0, -4.0], [4.0, 0.22, 4.0]), block([-2.0, 0.22, -1.0], [2.0, 2.5, 1.0])] {
            party.world.insert_collider(cuboid_of(part), Some(float));
        }
        party.meshes.push(NavMesh::bake_on_body(&View::from(&party.world), &party.config, float).unwrap());
        party.add(v(0.0, 0.22, 3.0)).go_to(goal);
        party.until_all(Status::Done, 4.0);
    });
}

#[test]
fn one_that_has_missed_the_boat_says_so_and_stays_on_the_quay() {
    at_each_rate_for([0.0, 0.8, 1.0, 1.1, 1.2, 1.3], |rate, leaves_at| {
        let mut party = Party::among(rate, &[block([-9.0, -9.0, -4.0], [0.0, 0.0, 4.0])]).baked();
        let ferry = party.add_box(
            RigidBodyBuilder::kinematic_velocity_based(),
            block([0.1, -1.0, -2.0], [6.1, 0.0, 2.0]),
            1.0e4,
        );
        party.meshes.push(NavMesh::bake_on_body(&View::from(&party.world), &party.config, ferry).unwrap());
        party.add(Vector::X * -6.0).go_to(Target::OnBody(ferry, Vector::Y * 0.5));
        party.run(leaves_at);
        party.world.bodies[ferry].set_linvel(Vector::X * 2.0, true);
        party.watch(3.0, |party| assert!(party.feet(0).y > -0.1));
        let status = if party.feet(0).x > 1.0 { Status::Done } else { Status::Unreachable };
        party.watch(3.0, |party| assert_eq!(party.status(0), status));
    });
}

#[test]
fn in_a_fast_crowd_none_swerves_across_an_area_that_is_shut_to_it() {
    at_each_rate(|rate| {
        let mut party = Party::among(rate, &[block([-14.0, -1.0, -14.0], [14.0, 0.0, 14.0])]).baked();
        let lawn = Aabb::from_half_extents(Vector::ZERO, v(1.5, 1.0, 1.5));
        party.meshes[0].set_area(&View::from(&party.world), lawn, 1).unwrap();
        for index in 0..24 {
            let start = bearing(15.0 * index as Real) * (9.0 + (index % 3) as Real);
            party.add(start).go_to(-start);
            party.navigator(index).set_area_cost(1, None).unwrap();
            party.npcs[index].walker.set_speed_scale(2.4);
        }
        party.watch_until_all(Status::Done, 20.0, |party| {
            (0..24).for_each(|index| assert!(party.feet(index).abs().max_element() > 0.8, "at {}", party.feet(index)));
        });
    });
}
