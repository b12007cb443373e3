//! Links that the game carries out, turns off or removes.

use super::party::Party;
use crate::rig::*;

const LANDING: Vector = Vector::new(0.0, 0.0, 1.0);
const UPSTAIRS: Vector = Vector::new(0.0, 6.0, -4.0);
const GOAL: Vector = Vector::new(2.0, 6.0, -7.0);

/// Two floors with a shaft between them, and a navigator that is bound for the upper one.
fn shaft(rate: Real) -> (Party, LinkId) {
    let mut party =
        Party::among(rate, &[block([-4.0, -9.0, 0.0], [4.0, 0.0, 6.0]), block([-4.0, -9.0, -9.0], [4.0, 6.0, -3.0])])
            .baked();
    let link = party.meshes[0].add_link(LANDING, UPSTAIRS, LinkKind::Game).unwrap();
    party.add(v(2.0, 0.0, 5.0)).go_to(GOAL);
    (party, link)
}

#[test]
fn it_waits_at_a_lift_is_steered_by_the_game_and_goes_on_when_told() {
    at_each_rate(|rate| {
        let (mut party, link) = shaft(rate);
        party.until_all(Status::Waiting, 3.0);
        party.watch(2.0, |party| assert_at(party.feet(0), LANDING, 0.3));
        assert_eq!(party.navigator(0).awaited_link(), Some(link));

        let (lift, _) = party.world.insert(
            RigidBodyBuilder::kinematic_velocity_based(),
            cuboid_of(block([-2.0, -0.2, -3.0], [2.0, 0.0, 0.0])),
        );
        party.npcs[0].walker.first_person(Vector::NEG_Z * 0.5, Vector::NEG_Z);
        party.run(1.0);
        party.npcs[0].walker.walk(Vector::ZERO);
        party.world.bodies[lift].set_linvel(Vector::Y * 3.0, true);
        party.meshes[0].set_link_enabled(link, false);
        party.npcs[0].walker.knock_back(Vector::X, 0.2);
        party.watch(2.0, |party| assert_eq!(party.status(0), Status::Waiting));
        party.world.bodies[lift].set_linvel(Vector::ZERO, true);
        party.navigator(0).finish_link();
        party.until_all(Status::Done, 4.0);
    });
}

#[test]
fn a_teleport_finishes_the_link() {
    at_each_rate(|rate| {
        let (mut party, _) = shaft(rate);
        party.until_all(Status::Waiting, 3.0);
        party.npcs[0].walker.teleport(&mut party.world, UPSTAIRS).unwrap();
        party.until_all(Status::Done, 3.0);
    });
}

#[test]
fn a_link_that_is_off_or_removed_is_not_taken_or_waited_at() {
    at_each_rate_for([0.4, 3.0], |rate, off_at| {
        let (mut party, link) = shaft(rate);
        party.run(off_at);
        assert!(party.meshes[0].set_link_enabled(link, false));
        party.until_all(Status::Unreachable, 3.0);
        party.meshes[0].set_link_enabled(link, true);
        party.until_all(Status::Waiting, 3.0);
        assert!(party.meshes[0].remove_link(link) && !party.meshes[0].remove_link(link));
        party.until_all(Status::Unreachable, 3.0);
    });
}

#[test]
fn a_new_goal_takes_it_away_from_the_link() {
    let (mut party, _) = shaft(60.0);
    party.until_all(Status::Waiting, 3.0);
    party.navigator(0).go_to(v(-3.0, 0.0, 4.0));
    party.until_all(Status::Done, 3.0);
}

#[test]
fn a_link_between_far_regions_comes_back_with_its_far_end() {
    let mut party = Party::among(
        60.0,
        &[block([-4.0, -1.0, -4.0], [4.0, 0.0, 4.0]), block([300.0, -1.0, -4.0], [308.0, 0.0, 4.0])],
    )
    .baked();
    let (far, island) = (Vector::X * 304.0, Aabb::new(v(280.0, -1.0, -20.0), v(320.0, 1.0, 20.0)));
    party.meshes[0].add_link(Vector::ZERO, far, LinkKind::Game).unwrap();
    let is_joined = |party: &Party| party.mesh().path(Vector::X, far + Vector::X).unwrap().reaches_goal;
    assert!(is_joined(&party));
    party.meshes[0].unload_region(island);
    assert!(!is_joined(&party));
    party.meshes[0].load_region(&View::from(&party.world), island).unwrap();
    assert!(is_joined(&party));
}

#[test]
fn a_jump_that_the_game_adds_is_tried_however_long_it_is() {
    let banks = [block([-4.0, -9.0, 0.0], [4.0, 0.0, 6.0]), block([-4.0, -9.0, -30.0], [4.0, 0.0, -20.0])];
    let mut party = Party::among(60.0, &banks).baked();
    party.meshes[0].add_link(LANDING, Vector::Z * -22.0, LinkKind::Jump).unwrap();
    party.add(v(0.0, 0.0, 4.0)).go_to(Vector::Z * -25.0);
    let mut highest: Real = 0.0;
    party.watch(2.0, |party| highest = highest.max(party.feet(0).y));
    assert!(highest > 1.0, "{highest}");
}

#[test]
fn a_teleporter_that_costs_little_is_taken_even_backwards_and_a_dear_one_is_not() {
    let mut party = Party::among(60.0, &[block([-20.0, -1.0, -3.0], [200.0, 0.0, 3.0])]).baked();
    let teleporter = party.meshes[0].add_link(Vector::X * -15.0, Vector::X * 195.0, LinkKind::Game).unwrap();
    for (metres, is_taken) in [(1.0, true), (500.0, false), (0.0, true)] {
        assert!(party.meshes[0].set_link_cost(teleporter, metres).unwrap());
        #[cfg(feature = "serde")]
        (party.meshes = postcard::from_bytes(&postcard::to_stdvec(&party.meshes).unwrap()).unwrap());
        let path = party.mesh().path(Vector::ZERO, Vector::X * 190.0).unwrap();
        assert_eq!(path.corners.iter().any(|corner| corner.link.is_some()), is_taken);
    }
    party.add(Vector::ZERO).go_to(Vector::X * 190.0);
    party.until_all(Status::Waiting, 5.0);
    assert_names(party.meshes[0].set_link_cost(teleporter, -1.0), "metres");
}
