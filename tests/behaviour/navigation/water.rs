//! Water, for those who swim and those who do not.

use super::party::{Party, WATER};
use crate::rig::*;

/// Water from z = −4 to 4, 4 m deep, whose banks are `bank` above it. Its sensor runs on under those.
fn canal(rate: Real, make: Make, bank: Real, more: &[Block]) -> Party {
    let ground = [
        block([-15.0, -5.0, 4.0], [15.0, bank, 9.0]),
        block([-15.0, -5.0, -9.0], [15.0, bank, -4.0]),
        block([-15.0, -5.0, -4.0], [15.0, -4.0, 4.0]),
    ];
    let mut colliders = colliders_of(make, &[&ground, more].concat());
    colliders.push(cuboid_of(block([-15.0, -4.5, -7.0], [15.0, 0.0, 7.0])).sensor(true).user_data(WATER));
    Party::with_colliders(rate, colliders).baked()
}

fn add_swimmer(party: &mut Party, feet: Vector) -> &mut Navigator {
    party.add(feet);
    let abilities = &mut party.npcs.last_mut().unwrap().abilities;
    abilities.2 = Some(Swim::default());
    &mut abilities.0
}

/// Returns whether it swam.
fn arrives(party: &mut Party, limit: Real) -> bool {
    let mut has_swum = false;
    party.watch_until_all(Status::Done, limit, |party| {
        has_swum |= party.npcs[0].walker.state() == WalkerState::Swimming
    });
    has_swum
}

#[test]
fn a_swimmer_crosses_between_low_banks_where_another_goes_round_by_the_bridge() {
    at_each_rate_for(pairs(&[Make::Cuboid, Make::Mesh], &[false, true]), |rate, (make, swims)| {
        let mut party = canal(rate, make, 0.4, &[block([12.0, 0.2, -4.0], [15.0, 0.4, 4.0])]);
        let start = v(-12.0, 0.4, 6.0);
        if swims { add_swimmer(&mut party, start) } else { party.add(start) }.go_to(v(-12.0, 0.4, -6.0));
        assert_eq!(arrives(&mut party, 14.0), swims);
    });
}

#[test]
fn one_that_cannot_swim_stops_on_the_bank() {
    let mut party = canal(60.0, Make::Cuboid, 0.4, &[]);
    party.add(v(0.0, 0.4, 7.0)).go_to(v(0.0, 0.4, -6.0));
    party.until_all(Status::Unreachable, 3.0);
    assert_at(party.feet(0), v(0.0, 0.4, 4.3), 0.2);
}

#[test]
fn a_swimmer_goes_round_a_wall_in_the_water() {
    at_each_rate(|rate| {
        let mut party = canal(rate, Make::Cuboid, 3.0, &[block([-0.2, -4.0, -2.0], [0.2, 3.0, 4.0])]);
        add_swimmer(&mut party, v(-5.0, -1.35, 2.0)).go_to(v(5.0, -1.35, 2.0));
        arrives(&mut party, 8.0);
    });
}

#[test]
fn between_high_quays_it_swims_under_a_bridge_to_the_steps() {
    at_each_rate(|rate| {
        let mut blocks = vec![block([-2.0, 1.8, -4.0], [2.0, 2.0, 4.0])];
        blocks.extend(
            (0..16)
                .map(|step| block([6.0 + 0.4 * step as Real, -4.0, -4.0], [15.0, -1.75 + 0.25 * step as Real, -2.0])),
        );
        let mut party = canal(rate, Make::Cuboid, 2.0, &blocks);
        add_swimmer(&mut party, v(-10.0, -1.35, 0.0)).go_to(v(-10.0, 2.0, -6.0));
        assert!(arrives(&mut party, 20.0));
    });
}

#[test]
fn shallows_are_waded_and_there_is_no_water_under_a_shore() {
    let mut colliders = vec![terrain(false, 24, 1.0, |x, _| 0.5 * x.abs() - 0.8)];
    colliders.push(cuboid_of(block([-12.0, -3.0, -12.0], [12.0, 0.0, 12.0])).sensor(true).user_data(WATER));
    let mut party = Party::with_colliders(60.0, colliders).baked();
    assert!(party.mesh().polygons().flatten().all(|corner| corner.y > -0.9));
    party.add(v(-6.0, 2.2, 0.0)).go_to(v(6.0, 2.2, 0.0));
    assert!(!arrives(&mut party, 5.0));
}

#[test]
fn a_swimmer_keeps_to_its_path_near_a_boat_that_has_a_mesh() {
    let mut party = canal(60.0, Make::Cuboid, 3.0, &[block([-0.2, -4.0, -2.0], [0.2, 3.0, 4.0])]);
    let deck = cuboid_of(block([10.0, -1.0, -2.0], [14.0, 0.3, 2.0]));
    let (boat, _) = party.world.insert(RigidBodyBuilder::kinematic_velocity_based(), deck);
    party.meshes.push(NavMesh::bake_on_body(&View::from(&party.world), &party.config, boat).unwrap());
    add_swimmer(&mut party, v(-5.0, -1.35, 2.0)).go_to(v(5.0, -1.35, 2.0));
    arrives(&mut party, 8.0);
}

#[test]
fn water_in_stacked_or_tilted_boxes_is_as_deep_as_one_box_would_be() {
    let layer = |low: Real, high: Real| block([-15.0, low, -7.0], [15.0, high, 7.0]);
    let (half, pose) = layer(-4.5, 0.0);
    let tilted = (half, Pose::from_rotation(Rotation::from_rotation_z(0.03)) * pose);
    let thin: Vec<_> = (0..5).map(|index| layer(-1.0 - index as Real, -index as Real)).collect();
    let thick = [layer(-2.0, 0.0), layer(-4.5, -2.0)];
    for (waters, swims) in pairs(&[&thin[..], &thick, &[tilted]], &[false, true]) {
        let bed = block([-15.0, -5.0, -9.0], [15.0, -4.0, 9.0]);
        let banks = [block([-15.0, -5.0, 4.0], [15.0, 0.3, 9.0]), block([-15.0, -5.0, -9.0], [15.0, 0.3, -4.0])];
        let mut colliders = colliders_of(Make::Cuboid, &[bed, banks[0], banks[1]]);
        colliders.extend(waters.iter().map(|water| cuboid_of(*water).sensor(true).user_data(WATER)));
        let mut party = Party::with_colliders(60.0, colliders).baked();
        let lowest = party.mesh().polygons().flatten().map(|corner| corner.y).fold(0.0, Real::min);
        assert!(lowest > -2.0, "there is mesh at {lowest}, under the swimmers");
        if swims { add_swimmer(&mut party, v(0.0, 0.3, 6.0)) } else { party.add(v(0.0, 0.3, 6.0)) }
            .go_to(v(0.0, 0.3, -6.0));
        party.until_all(if swims { Status::Done } else { Status::Unreachable }, 10.0);
    }
}

#[test]
fn a_sea_with_no_bed_goes_on_under_a_bridge_but_not_under_the_shore() {
    for as_mesh in [false, true] {
        let shore = terrain(as_mesh, 20, 2.0, |x, _| (0.5 * x).min(3.0));
        let sea = cuboid_of(block([-48.0, -4.0, -19.0], [19.0, 0.0, 19.0])).sensor(true).user_data(WATER);
        let bridge = cuboid_of(block([-35.0, 3.0, -19.0], [-32.0, 3.3, 19.0]));
        let catch_floor = cuboid_of(block([-19.0, -60.0, -19.0], [19.0, -59.0, 19.0]));
        let party = Party::with_colliders(60.0, vec![shore, sea, bridge, catch_floor]).baked();
        let is_afloat = |x: Real| party.mesh().nearest_point(v(x, -1.3, 5.0)).unwrap().distance(v(x, -1.35, 5.0)) < 0.1;
        assert_eq!([-37.0, -33.5, -10.0, 14.0].map(is_afloat), [true, true, true, false]);
    }
}

#[test]
fn one_that_cannot_swim_and_is_on_the_bed_walks_out() {
    let water = cuboid_of(block([-4.0, -0.5, -4.0], [4.0, 3.3, 4.0])).sensor(true).user_data(WATER);
    let mut party =
        Party::with_colliders(60.0, vec![cuboid_of(block([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0])), water]).baked();
    party.add(Vector::ZERO).go_to(Vector::X * 7.0);
    party.until_all(Status::Done, 3.0);
}

#[test]
fn a_swimmer_that_is_sent_to_the_foot_of_a_bank_does_not_climb_out() {
    at_each_rate_for([1.0, 2.4], |rate, scale| {
        let water = cuboid_of(block([-6.0, -4.0, 0.0], [6.0, 0.0, 9.0])).sensor(true).user_data(WATER);
        let mut party =
            Party::with_colliders(rate, vec![cuboid_of(block([-6.0, -4.0, -4.0], [6.0, 0.25, 0.0])), water]).baked();
        add_swimmer(&mut party, v(0.0, -1.35, 4.0)).go_to(v(0.0, -1.35, 0.32));
        party.npcs[0].walker.set_speed_scale(scale);
        party.watch(4.0, |party| assert!(party.feet(0).y < -1.0));
        assert_eq!(party.status(0), Status::Done);
    });
}
