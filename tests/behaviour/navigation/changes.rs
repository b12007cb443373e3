//! Tasks, targets and levels that change part of the way through.

use super::party::Party;
use crate::rig::*;

fn yard_with(blocks: &[Block]) -> Party {
    Party::among(60.0, &[&[block([-30.0, -1.0, -30.0], [30.0, 0.0, 30.0])], blocks].concat()).baked()
}

fn tower() -> Block {
    block([-2.0, 0.0, -2.0], [2.0, 8.0, 2.0])
}

fn search_slowly(navigator: &mut Navigator) {
    let mut config = NavigatorConfig::default();
    config.search_steps = 1;
    navigator.set_config(config).unwrap();
}

#[test]
fn moved_away_after_arriving_it_goes_back() {
    let mut party = yard_with(&[]);
    party.add(Vector::ZERO).go_to(Vector::X);
    party.until_all(Status::Done, 2.0);
    party.npcs[0].walker.teleport(&mut party.world, Vector::Z * 10.0).unwrap();
    party.run(4.0);
    assert_at(party.feet(0), Vector::X, 0.1);
}

#[test]
fn a_target_that_comes_down_from_a_roof_is_reached() {
    let mut party = yard_with(&[tower()]);
    let cat = party.world.insert_body(RigidBodyBuilder::fixed().translation(Vector::Y * 8.0));
    party.add(Vector::X * 6.0).go_to(cat);
    party.until_all(Status::Unreachable, 5.0);
    let below = party.feet(0) * 1.5;
    party.world.bodies[cat].set_translation(below, true);
    party.until_all(Status::Done, 3.0);
}

#[test]
fn a_new_task_does_not_wait_for_the_search_of_the_old() {
    let mut party = yard_with(&[tower()]);
    search_slowly(party.add(Vector::X * 6.0));
    party.navigator(0).go_to(Vector::Y * 8.0);
    party.run(0.1);
    party.navigator(0).go_to(Vector::X * 7.0);
    party.until_all(Status::Done, 0.7);
}

#[test]
fn a_new_task_is_not_blocked_by_what_blocked_the_old() {
    let mut party = Party::among(60.0, &[floor(), block([-9.0, 0.0, -2.0], [9.0, 4.0, -1.0])]);
    party.add(Vector::ZERO).go_to(Vector::Z * -5.0);
    party.until_all(Status::Blocked, 3.0);
    party.navigator(0).go_to(Vector::Z * 5.0);
    assert_eq!(party.status(0), Status::Running);
}

#[test]
fn a_rebake_just_before_a_jump_does_not_send_it_back_into_the_gap() {
    for ticks in (0..60).step_by(3) {
        let blocks = [block([-4.0, -1.0, 0.0], [4.0, 0.0, 6.0]), block([-4.0, -1.0, -60.0], [4.0, 0.0, -2.0])];
        let mut party = Party::among(60.0, &blocks).baked();
        search_slowly(party.add(Vector::Z * 3.0));
        party.navigator(0).go_to(Vector::Z * -58.0);
        party.run(ticks as Real / 60.0);
        party.world.insert_collider(cuboid_of(block([3.0, 0.0, -60.0], [4.0, 3.0, -59.0])), None);
        party.meshes[0].rebake(&View::from(&party.world)).unwrap();
        party.until_all(Status::Done, 15.0);
    }
}

#[test]
fn it_stops_beside_a_fixed_body_that_the_mesh_goes_round() {
    let mut party = Party::among(60.0, &[block([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0])]);
    let (well, _) = party.world.insert(RigidBodyBuilder::fixed(), ColliderBuilder::cuboid(1.0, 3.0, 1.0));
    let mut party = party.baked();
    party.add(Vector::X * 7.0).go_to(well);
    party.done_within = 2.0;
    party.until_all(Status::Done, 4.0);
}

#[test]
fn a_follower_keeps_its_distance_round_a_corner() {
    let mut party = yard_with(&[tower()]);
    let mark = party.world.insert_body(RigidBodyBuilder::fixed().translation(v(0.0, 0.0, -3.0)));
    party.add(v(3.0, 0.0, 20.0)).follow(mark, 8.0);
    party.done_within = 8.2;
    party.until_all(Status::Done, 6.0);
    assert!((6.5..8.2).contains(&party.feet(0).distance(Vector::Z * -3.0)), "{}", party.feet(0));
}

#[test]
fn a_patrol_passes_over_a_stop_that_has_been_removed() {
    let mut party = yard_with(&[]);
    let stops = [3.0, 6.0, 9.0].map(|x| party.world.insert_body(RigidBodyBuilder::fixed().translation(Vector::X * x)));
    party.add(Vector::ZERO).patrol(stops);
    party.world.remove_body(stops[1]);
    let errors: Vec<_> = (0..150).flat_map(|_| party.try_tick()).collect();
    assert!(matches!(errors[..], [(0, Error::TargetMissing(_))]));
    assert_eq!(party.arrivals, [2]);
}

#[test]
fn a_piece_taken_from_the_middle_of_a_shape_is_baked_again() {
    let wall = [-9.0, -3.0, 3.0].map(|x| block([x, 0.0, -1.0], [x + 6.0, 3.0, 1.0]));
    let dug = |has_door: bool| voxels(1.0, 9, move |cell| cell.z == 0 && cell.y < 3 && !(has_door && cell.x.abs() < 2));
    let compound = |blocks: &[Block]| colliders_of(Make::Compound, blocks).remove(0);
    for (shut, open) in [(compound(&wall), compound(&[wall[0], wall[2]])), (dug(false), dug(true))] {
        let mut party = Party::among(60.0, &[block([-8.0, -1.0, -8.0], [8.0, 0.0, 8.0])]);
        let handle = party.world.insert_collider(shut, None);
        let mut mesh = NavMesh::bake(&View::from(&party.world), &party.config).unwrap();
        assert!(!mesh.path(Vector::Z * 5.0, Vector::Z * -5.0).unwrap().reaches_goal);
        party.world.colliders[handle].set_shape(open.shape);
        mesh.rebake(&View::from(&party.world)).unwrap();
        assert!(mesh.path(Vector::Z * 5.0, Vector::Z * -5.0).unwrap().reaches_goal);
    }
}

#[test]
fn it_does_not_walk_out_on_a_link_whose_bridge_is_away() {
    let blocks = [block([-4.0, -1.0, 0.0], [4.0, 0.0, 6.0]), block([-4.0, -1.0, -14.0], [4.0, 0.0, -8.0])];
    let mut party = Party::among(60.0, &blocks).baked();
    party.meshes[0].add_link(Vector::Z, Vector::Z * -9.0, LinkKind::Walk).unwrap();
    party.add(Vector::Z * 3.0).go_to(Vector::Z * -12.0);
    party.watch(8.0, |party| assert_near(party.feet(0).y, 0.0, 0.02));
}

#[test]
fn afloat_it_swims_for_its_goal() {
    let mut rig = Rig::among(60.0, Make::Cuboid, &[block([-9.0, -6.0, -9.0], [9.0, -5.0, 9.0])], Vector::Y * -1.3);
    rig.world.insert_collider(cuboid_of(block([-9.0, -5.0, -9.0], [9.0, 0.0, 9.0])).sensor(true), None);
    let mesh = NavMesh::bake(&View::from(&rig.world), &WalkerConfig::default()).unwrap();
    let surfaces = |_, collider: &Collider| if collider.is_sensor() { Surface::water() } else { Surface::default() };
    let mut npc = Character::new(rig.walker, (Navigator::default(), Traversal::default()));
    for tick in 0..400 {
        if tick == 60 {
            npc.abilities.0.go_to(Vector::X * 5.0);
        }
        npc.update(&mut Physics::from(&mut rig.world).with_surfaces(&surfaces).with_nav_mesh(&mesh)).unwrap();
        rig.world.step();
    }
    assert_at(level(rig.world.bodies[npc.body()].translation()), Vector::X * 5.0, 0.3);
}
