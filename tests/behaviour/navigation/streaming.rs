//! Large worlds: regions that load and unload, bakes that are spread out, and changes that stay local.

use super::party::Party;
use crate::rig::*;

const TILE: Real = 9.6;

fn strip(from: Real, to: Real) -> Aabb {
    Aabb::new(v(from, -5.0, -8.0), v(to, 5.0, 8.0))
}

/// A floor 2 km wide, with a wall to go round every 20 m along x.
fn plain(rate: Real) -> Party {
    let mut blocks = vec![block([-1000.0, -1.0, -1000.0], [1000.0, 0.0, 1000.0])];
    blocks.extend((0..30).map(|index| index as Real * 20.0 + 10.0).map(|x| block([x, 0.0, -3.0], [x + 1.0, 4.0, 3.0])));
    Party::among(rate, &blocks)
}

fn with_region(mut party: Party, region: Aabb) -> Party {
    party.meshes.push(NavMesh::bake_region(&View::from(&party.world), &party.config, region).unwrap());
    party
}

fn load(party: &mut Party, region: Aabb) -> usize {
    party.meshes[0].load_region(&View::from(&party.world), region).unwrap()
}

fn rebake(party: &mut Party) -> usize {
    party.meshes[0].rebake(&View::from(&party.world)).unwrap()
}

#[track_caller]
fn assert_same(mesh: &NavMesh, other: &NavMesh) {
    assert!(mesh.triangles().eq(other.triangles()) && mesh.links().eq(other.links()), "{mesh:?} and {other:?}");
}

#[test]
fn a_region_of_a_huge_floor_is_baked_and_no_more() {
    let floors = [
        cuboid_of(block([-1.0e5, -1.0, -1.0e5], [1.0e5, 0.0, 1.0e5])),
        ColliderBuilder::new(SharedShape::halfspace(Vector::Y)),
    ];
    for floor in floors {
        let party = with_region(Party::with_colliders(60.0, vec![floor]), strip(500.0, 540.0));
        assert!(party.mesh().path(Vector::X * 501.0, Vector::X * 539.0).unwrap().reaches_goal);
        let reach = strip(500.0 - TILE, 540.0 + TILE).add_half_extents(Vector::Z * TILE);
        assert!(party.mesh().polygons().flatten().all(|corner| reach.contains_local_point(corner)));
    }
}

#[test]
fn bound_beyond_what_is_loaded_it_goes_as_far_as_it_can_and_on_when_it_can() {
    at_each_rate(|rate| {
        let mut party = with_region(plain(rate), strip(0.0, 38.0));
        party.add(Vector::X).go_to(Vector::X * 85.0);
        party.until_all(Status::Unreachable, 10.0);
        assert_at(party.feet(0), Vector::X * 4.0 * TILE, 0.2);
        load(&mut party, strip(38.0, 90.0));
        party.run(1.0);
        party.meshes[0].unload_region(strip(0.0, 38.0));
        party.until_all(Status::Done, 11.0);
        assert_eq!(party.mesh().nearest_point(Vector::X), None);
    });
}

#[test]
fn regions_that_load_ahead_of_it_and_unload_behind_never_stop_it() {
    let mut party = with_region(plain(60.0), strip(0.0, 60.0));
    party.add(Vector::X).go_to(Vector::X * 300.0);
    party.run(0.5);
    let mut loaded_to = 60.0;
    while party.feet(0).x < 295.0 {
        if party.feet(0).x > loaded_to - 30.0 {
            load(&mut party, strip(loaded_to, loaded_to + 30.0));
            party.meshes[0].unload_region(strip(loaded_to - 90.0, loaded_to - 60.0));
            loaded_to += 30.0;
        }
        party.tick();
        assert!(party.body(0).linvel().length() > 2.0 && party.time < 70.0, "at {}", party.feet(0));
    }
    assert!(party.mesh().polygons().flatten().all(|corner| corner.x > loaded_to - 90.0 - TILE));
}

#[test]
fn a_tile_that_two_regions_share_stays_with_either() {
    let mut party = with_region(plain(60.0), strip(0.0, 25.0));
    load(&mut party, strip(25.0, 50.0));
    party.meshes[0].unload_region(strip(0.0, 25.0));
    assert_same(party.mesh(), with_region(plain(60.0), strip(25.0, 50.0)).mesh());
    party.meshes[0].unload_region(strip(25.0, 50.0));
    assert_eq!(party.mesh().polygons().count(), 0);
}

fn terraces() -> Party {
    let mut rng = fastrand::Rng::with_seed(7);
    let mut blocks = vec![block([0.0, -1.0, -8.0], [50.0, 0.0, 8.0])];
    blocks.extend((0..30).map(|_| {
        let (x, z) = (between(&mut rng, 0.0, 46.0), between(&mut rng, -8.0, 5.0));
        block([x, 0.0, z], [x + 3.0, between(&mut rng, 0.5, 3.0), z + 3.0])
    }));
    Party::among(60.0, &blocks)
}

#[test]
fn a_mesh_has_the_same_bits_however_its_bake_is_split() {
    let party = terraces().baked();
    let view = View::from(&party.world);
    let mut bake = NavMesh::begin_bake(&view, &party.config).unwrap();
    let mut shares = vec![bake.progress()];
    while !bake.is_done() {
        bake.advance(1).unwrap();
        shares.push(bake.progress());
    }
    assert!(shares.is_sorted() && shares.len() > 12 && shares[0] == 0.0 && shares.last() == Some(&1.0), "{shares:?}");
    assert_same(&bake.finish().unwrap(), party.mesh());

    let half = NavMesh::bake_region(&view, &party.config, strip(23.0, 60.0)).unwrap();
    let rest = half.begin_load(&view, strip(-5.0, 23.0)).unwrap();
    assert_same(&std::thread::spawn(|| rest.finish()).join().unwrap().unwrap(), party.mesh());
}

#[test]
fn after_any_changes_a_rebake_gives_what_a_fresh_bake_would() {
    let (mut party, mut rng) = (terraces().baked(), fastrand::Rng::with_seed(8));
    for _ in 0..10 {
        let (handle, _) = party.world.colliders.iter().nth(rng.usize(1..20)).unwrap();
        match rng.bool() {
            true => _ = party.world.remove_collider(handle),
            false => party.world.colliders[handle].set_translation(v(between(&mut rng, 0.0, 50.0), 0.3, 0.0)),
        }
        rebake(&mut party);
        assert_same(party.mesh(), &NavMesh::bake(&View::from(&party.world), &party.config).unwrap());
    }
}

#[test]
fn a_dug_vertex_has_only_the_tiles_round_it_baked_again() {
    for as_mesh in [false, true] {
        let ground = |depth: Real| {
            terrain(as_mesh, 64, 1.0, move |x, z| if (x, z) == (5.0, 5.0) { -depth } else { 0.1 * x.sin() })
        };
        let mut party = Party::with_colliders(60.0, vec![ground(0.0)]).baked();
        let (handle, _) = party.world.colliders.iter().next().unwrap();
        party.world.colliders[handle].set_shape(ground(3.0).shape);
        // Its triangles reach from 4 to 6 m, which is well inside one tile.
        assert_eq!(rebake(&mut party), 1);
        assert!(party.mesh().raycast(v(3.0, 0.0, 5.0), v(7.0, 0.0, 5.0)).is_some());
    }
}

#[test]
fn a_door_far_off_its_path_does_not_make_it_search_again() {
    let mut party = with_region(plain(60.0), strip(0.0, 38.0));
    load(&mut party, strip(500.0, 520.0));
    let door = party.world.insert_collider(cuboid_of(block([503.0, 0.0, 0.0], [505.0, 3.0, 1.0])), None);
    rebake(&mut party);
    party.add(Vector::X).go_to(Vector::X * 35.0);
    party.run(0.25);
    while party.feet(0).x < 5.0 {
        let is_shut = party.world.colliders[door].is_enabled();
        party.world.colliders[door].set_enabled(!is_shut);
        assert!(rebake(&mut party) > 0);
        party.tick();
        // A new path starts at the feet, and would come back in under 0.2 s.
        #[cfg(feature = "serde")]
        assert!(serde_json::to_value(party.navigator(0)).unwrap()["route"]["search_in"].is_null());
        assert!(party.time < 2.0);
    }
}

#[test]
fn a_shifted_mesh_serves_as_it_did_and_has_nothing_to_bake_again() {
    let (mut party, shift) = (terraces().baked(), v(-300.3, 20.1, 500.7));
    let [start, goal] = [v(1.0, 0.0, 7.5), v(49.0, 0.0, 7.5)].map(|point| party.mesh().nearest_point(point).unwrap());
    party.add(start).go_to(goal);
    party.run(2.0);
    shift_world(&mut party.world, shift);
    party.npcs[0].shift_origin(shift);
    party.meshes[0].shift_origin(shift);
    assert_eq!(rebake(&mut party), 0);
    party.until_all(Status::Done, 15.0);
    assert_at(party.feet(0), goal + shift, 0.1);
}

#[test]
fn a_bad_region_is_refused_by_name_and_changes_nothing() {
    let mut party = with_region(plain(60.0), strip(0.0, 20.0));
    let before = party.mesh().clone();
    let huge = Aabb::new(Vector::splat(-4000.0), Vector::splat(4000.0));
    for region in [strip(Real::NAN, 1.0), strip(5.0, 1.0), strip(1.0e6, 1.1e6), huge] {
        assert_names(party.meshes[0].load_region(&View::from(&party.world), region), "region");
    }
    party.meshes[0].unload_region(strip(Real::NAN, 1.0));
    assert_same(party.mesh(), &before);
}

#[test]
fn ground_that_two_regions_overlap_on_stays_until_both_are_unloaded() {
    let mut party = with_region(plain(60.0), strip(0.0, 50.0));
    load(&mut party, strip(25.0, 75.0));
    party.meshes[0].unload_region(strip(0.0, 50.0));
    assert_same(party.mesh(), with_region(plain(60.0), strip(25.0, 75.0)).mesh());
}

#[test]
fn a_region_of_endless_height_is_no_wider_where_z_is_up() {
    let mut world = PhysicsWorld { gravity: Vector::NEG_Z * 9.81, ..PhysicsWorld::default() };
    world.insert_collider(ColliderBuilder::cuboid(200.0, 200.0, 0.5), None);
    let mut config = WalkerConfig::default();
    config.up = Vector::Z;
    let column = Aabb::new(v(1.0, 1.0, Real::NEG_INFINITY), v(8.0, 8.0, Real::INFINITY));
    let mesh = NavMesh::bake_region(&View::from(&world), &config, column).unwrap();
    assert!(mesh.polygons().count() > 0 && mesh.polygons().flatten().all(|corner| corner.length() < 1.5 * TILE));
}

#[test]
fn a_whole_mesh_that_is_baked_again_from_an_empty_world_is_kept() {
    let mut party = Party::among(60.0, &[block([-5.0, -1.0, -5.0], [5.0, 0.0, 5.0])]).baked();
    let before = party.mesh().clone();
    assert_names(party.meshes[0].rebake(&View::from(&PhysicsWorld::default())), "colliders");
    assert_same(party.mesh(), &before);
}

#[test]
fn a_small_region_loads_as_quickly_beside_a_large_one_on_the_same_floor() {
    let steps = [20.0, 400.0].map(|length| {
        let party = with_region(plain(60.0), strip(0.0, length));
        let mut bake = party.mesh().begin_load(&View::from(&party.world), strip(-40.0, -30.0)).unwrap();
        (1..).find(|_| bake.advance(1).is_err() || bake.is_done()).unwrap()
    });
    assert_eq!(steps[0], steps[1]);
}

#[test]
fn in_a_region_that_is_not_loaded_it_waits_until_that_is() {
    for start in [35.0, 2.0] {
        let mut party = with_region(plain(60.0), strip(50.0, 70.0));
        party.add(Vector::X * start).go_to(Vector::X * 25.0);
        party.run(2.0);
        assert_eq!(party.status(0), Status::Unreachable);
        assert_at(party.feet(0), Vector::X * start, 0.05);
        load(&mut party, strip(0.0, 50.0));
        party.until_all(Status::Done, 8.0);
    }
}

#[test]
fn of_two_regions_over_the_same_ground_the_one_that_is_not_unloaded_stays() {
    let upstairs = strip(0.0, 9.0).translated(Vector::Y * 20.0);
    let mut party = with_region(plain(60.0), strip(0.0, 9.0));
    load(&mut party, upstairs);
    for (region, is_left) in [(upstairs, true), (strip(0.0, 9.0), false)] {
        party.meshes[0].unload_region(region);
        assert_eq!(party.mesh().nearest_point(Vector::X).is_some(), is_left);
    }
}

#[test]
fn a_box_that_was_never_loaded_unloads_every_tile_that_it_touches() {
    let mut party = Party::among(60.0, &[block([0.0, -1.0, -10.0], [60.0, 0.0, 10.0])]).baked();
    party.meshes[0].unload_region(Aabb::new(v(30.0, -1.0, -10.0), v(31.0, 1.0, 10.0)));
    assert_eq!(rebake(&mut party), 0);
    assert!(!party.mesh().path(Vector::X, Vector::X * 59.0).unwrap().reaches_goal);
    party.meshes[0].unload_region(Aabb::new(Vector::splat(-99.0), Vector::splat(99.0)));
    assert_eq!((rebake(&mut party), party.mesh().polygons().count()), (0, 0));
}
