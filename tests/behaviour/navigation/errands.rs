//! Wandering, fleeing, surrounding, formations and facing.

use super::party::Party;
use crate::rig::*;

fn yard() -> Block {
    block([-30.0, -1.0, -30.0], [30.0, 0.0, 30.0])
}

#[test]
fn wanderers_with_one_seed_each_see_all_of_their_ground_and_keep_to_it() {
    for has_mesh in [false, true] {
        let party = Party::among(60.0, &[yard()]);
        let mut party = if has_mesh { party.baked() } else { party };
        (0..3).for_each(|index| _ = party.add(Vector::X * index as Real));
        let mut quarters = [[false; 4]; 3];
        party.watch(60.0, |party| {
            for (index, seen) in quarters.iter_mut().enumerate() {
                party.navigator(index).wander(Vector::ZERO, 6.0, 7);
                let feet = party.feet(index);
                assert!(feet.length() < 6.7, "{feet}");
                seen[usize::from(feet.x > 0.0) + 2 * usize::from(feet.z > 0.0)] = true;
            }
        });
        assert_eq!(quarters, [[true; 4]; 3]);
        assert!(party.arrivals.iter().all(|count| (12..60).contains(count)), "{:?}", party.arrivals);
    }
}

#[test]
fn a_faster_fleer_is_not_cornered_in_a_room_with_a_door() {
    let walls = [
        block([-7.0, 0.0, -7.2], [7.0, 4.0, -7.0]),
        block([-7.2, 0.0, -7.2], [-7.0, 4.0, 7.2]),
        block([7.0, 0.0, -7.2], [7.2, 4.0, 7.2]),
        block([-7.0, 0.0, 7.0], [-1.0, 4.0, 7.2]),
        block([1.0, 0.0, 7.0], [7.0, 4.0, 7.2]),
    ];
    let starts = [Vector::ZERO, v(-6.0, 0.0, -6.0), v(5.0, 0.0, 2.0), v(28.0, 0.0, 28.0)];
    at_each_rate_for(pairs(&starts, &[0.4, 0.7]), |rate, (start, pace)| {
        let mut party = Party::among(rate, &[&walls[..], &[yard()]].concat()).baked();
        party.add(Vector::Z * 6.5);
        party.add(start);
        let [chaser, fleer] = [0, 1].map(|index| party.npcs[index].body());
        party.npcs[0].walker.set_speed_scale(pace);
        party.navigator(0).go_to(fleer);
        party.navigator(1).flee(chaser, 12.0);
        party.watch(40.0, |party| {
            assert!(party.feet(0).distance(party.feet(1)) > 1.0, "caught at {} after {} s", party.feet(1), party.time)
        });
    });
}

#[test]
fn a_fleer_stops_once_it_is_far_enough_and_says_when_it_cannot_get_that_far() {
    for (half, status) in [(30.0, Status::Done), (3.0, Status::Unreachable)] {
        let mut party = Party::among(60.0, &[block([-half, -1.0, -half], [half, 0.0, half])]).baked();
        party.add(Vector::X).flee(Vector::ZERO, 10.0);
        party.run(5.0);
        party.watch(3.0, |party| assert_eq!(party.status(0), status));
        let distance = party.feet(0).length();
        assert!(if half > 10.0 { (10.0..13.0).contains(&distance) } else { distance > 2.5 }, "{distance}");
    }
}

#[test]
fn eight_from_one_side_surround_a_target_evenly() {
    at_each_rate_for(pairs(&[1.5, 4.0], &[false, true]), |rate, (distance, has_mesh)| {
        let party = Party::among(rate, &[yard()]);
        let mut party = if has_mesh { party.baked() } else { party };
        party.add(Vector::ZERO);
        let target = party.npcs[0].body();
        (0..8).for_each(|index| {
            party.add(v(10.0 + (index / 2) as Real, 0.0, (index % 2) as Real)).surround(target, distance)
        });
        party.run(10.0);
        let mut angles: Vec<_> =
            (1..=8).map(|index| party.feet(index).z.atan2(party.feet(index).x).to_degrees()).collect();
        angles.sort_by(Real::total_cmp);
        for index in 0..8 {
            assert_near((angles[(index + 1) % 8] - angles[index]).rem_euclid(360.0), 45.0, 15.0);
            assert_near(party.feet(index + 1).length(), distance, 0.25);
            assert_eq!(party.status(index + 1), Status::Done);
        }
    });
}

#[test]
fn a_group_takes_the_slots_of_a_formation_by_ways_that_do_not_cross() {
    let mut rng = fastrand::Rng::with_seed(4);
    for spare in [0, 5] {
        let mut party = Party::among(60.0, &[yard()]).baked();
        let starts: Vec<_> =
            (0..20).map(|index| bearing(between(&mut rng, 0.0, 360.0)) * (3.0 + 0.7 * index as Real)).collect();
        starts.iter().for_each(|start| _ = party.add(*start));
        let slots: Vec<_> =
            (0..20 + spare).map(|index| v(18.0 + (index % 5) as Real, 0.0, (index / 5) as Real)).collect();
        let members = party.npcs.iter_mut().map(|npc| &mut npc.abilities.0).zip(starts.iter().copied());
        let taken = Navigator::form_up(members, &slots).unwrap();
        let side = |index: usize, point: Vector| (slots[taken[index]] - starts[index]).cross(point - starts[index]).y;
        let parts = |a: usize, b: usize| side(a, starts[b]) * side(a, slots[taken[b]]) < 0.0;
        for (a, b) in (0..20).flat_map(|a| (0..a).map(move |b| (a, b))) {
            assert!(taken[a] != taken[b] && !(parts(a, b) && parts(b, a)));
        }
        party.until_all(Status::Done, 20.0);
    }
}

#[test]
fn it_aims_at_one_thing_on_its_way_to_another_and_then_faces_as_it_was_told_and_sleeps() {
    at_each_rate(|rate| {
        let mut party = Party::among(rate, &[yard()]).baked();
        let (mark, facing) =
            (Vector::X * 9.0, |party: &Party| party.npcs[0].walker.facing(&party.world.bodies).unwrap());
        let navigator = party.add(Vector::Z * 8.0);
        navigator.aim_at(Some(mark.into()));
        navigator.face_on_arrival(Some(Vector::NEG_X));
        navigator.go_to(Vector::Z * -8.0);
        party.run(0.6);
        party.watch_until_all(Status::Done, 4.0, |party| {
            assert!(degrees_between(facing(party), mark - party.feet(0)) < 5.0)
        });
        party.navigator(0).aim_at(None);
        party.run(5.0);
        assert!(degrees_between(facing(&party), Vector::NEG_X) < 2.0 && party.body(0).is_sleeping());
        party.assert_all_are_there();
    });
}

#[test]
fn a_bad_argument_is_named() {
    type Order = fn(&mut Navigator);
    let orders: [(&str, Order); 5] = [
        ("wander", |it| it.wander(Vector::ZERO, -1.0, 0)),
        ("flee", |it| it.flee(Vector::NAN, 1.0)),
        ("surround", |it| it.surround(Vector::X, Real::INFINITY)),
        ("aim_at", |it| it.aim_at(Some(Vector::NAN.into()))),
        ("face_on_arrival", |it| it.face_on_arrival(Some(Vector::ZERO))),
    ];
    for (name, give) in orders {
        let mut party = Party::among(60.0, &[yard()]);
        give(party.add(Vector::ZERO));
        assert_names::<()>(Err(party.try_tick().remove(0).1), name);
    }
    let mut navigator = Navigator::default();
    assert_names(Navigator::form_up([(&mut navigator, Vector::ZERO)], &[]), "slots");
    assert_names(Navigator::form_up([(&mut navigator, Vector::NAN)], &[Vector::X]), "members");
    assert_eq!(navigator.target(), None);
}

#[test]
fn a_ring_keeps_its_distance_by_a_wall_and_goes_round_a_statue_or_a_bus() {
    let statue = block([-1.0, 0.0, -1.0], [1.0, 4.0, 1.0]);
    for (scene, has_mesh) in pairs(&["wall", "statue", "bus"], &[false, true]) {
        let scenery = match scene {
            "wall" => vec![yard(), block([0.7, 0.0, -30.0], [1.0, 4.0, 30.0])],
            "statue" => vec![yard(), statue],
            _ => vec![yard()],
        };
        let party = Party::among(60.0, &scenery);
        let mut party = if has_mesh { party.baked() } else { party };
        let bus = block([-1.2, 0.0, -5.0], [1.2, 3.0, 5.0]);
        let target = match scene {
            "bus" => Target::Body(party.add_box(RigidBodyBuilder::kinematic_position_based(), bus, 1.0)),
            _ => Target::Point(Vector::ZERO),
        };
        (0..4).for_each(|index| party.add(v(-9.0, 0.0, index as Real)).surround(target, 3.0));
        party.run(15.0);
        for index in 0..4 {
            let (feet, status) = (party.feet(index), party.status(index));
            assert!(
                status == Status::Done && feet.length() > 2.8 && feet.y.abs() < 0.01,
                "{scene}: {status:?} at {feet}"
            );
            assert!((0..index).all(|other| party.feet(other).distance(feet) > 1.5), "{scene}: {feet}");
        }
    }
}

#[test]
fn a_fleer_that_is_teleported_to_safety_stays_there() {
    let mut party = Party::among(60.0, &[yard()]).baked();
    party.add(Vector::X).flee(Vector::ZERO, 5.0);
    party.run(3.0);
    party.npcs[0].walker.teleport(&mut party.world, Vector::X * -25.0).unwrap();
    party.run(3.0);
    assert_at(party.feet(0), Vector::X * -25.0, 0.1);
}

#[test]
fn a_wanderer_keeps_to_its_part_of_a_deck_that_floats() {
    let mut party = Party::among(60.0, &[block([-9.0, -20.0, -9.0], [9.0, -19.0, 9.0])]);
    let hull =
        RigidBodyBuilder::dynamic().enabled_translations(true, false, true).lock_rotations().linvel(Vector::X * 3.0);
    let ship = party.add_box(hull, block([-15.0, -1.0, -5.0], [15.0, 0.0, 5.0]), 1.0e6);
    party.meshes.push(NavMesh::bake_on_body(&View::from(&party.world), &party.config, ship).unwrap());
    party.add(Vector::ZERO).wander(Target::OnBody(ship, Vector::Y * 0.5), 3.0, 1);
    party.watch(20.0, |party| assert!(party.feet(0).distance(party.world.bodies[ship].translation()) < 3.5));
    assert!(party.arrivals[0] > 3);
}

#[test]
fn one_with_no_task_still_aims() {
    let mut party = Party::among(60.0, &[yard()]);
    party.add(Vector::ZERO).aim_at(Some(Target::Point(Vector::X * 5.0)));
    party.run(1.5);
    assert_at(party.npcs[0].walker.facing(&party.world.bodies).unwrap(), Vector::X, 0.03);
}
