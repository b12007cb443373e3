//! What a mesh makes of colliders.

use super::party::Party;
use crate::rig::*;

fn yard() -> Block {
    block([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0])
}

fn is_joined(party: &Party, from: Vector, to: Vector) -> bool {
    party.mesh().path(from, to).unwrap().reaches_goal
}

/// Whether a walker that cannot jump, with `change` made to it, can get from one end of `blocks` to `goal`.
fn can_pass(blocks: &[Block], goal: Vector, change: impl Fn(&mut WalkerConfig)) -> bool {
    let mut party = Party::among(60.0, &[&[yard()], blocks].concat());
    party.config.jump.height = 0.0;
    change(&mut party.config);
    is_joined(&party.baked(), Vector::Z * 5.0, goal)
}

#[test]
fn its_limits_are_the_walkers() {
    let goal = Vector::Z * -5.0;
    let door = [block([-9.0, 0.0, -0.2], [-0.6, 3.0, 0.2]), block([0.6, 0.0, -0.2], [9.0, 3.0, 0.2])];
    assert!(can_pass(&door, goal, |config| config.body.radius = 0.4));
    assert!(!can_pass(&door, goal, |config| config.body.radius = 0.65));
    let lintel = [block([-9.0, 1.9, -1.0], [9.0, 5.0, 1.0])];
    assert!(can_pass(&lintel, goal, |config| config.body.height = 1.8));
    assert!(!can_pass(&lintel, goal, |config| config.body.height = 2.0));
    let step = [block([-9.0, 0.0, -9.0], [9.0, 0.45, 0.0])];
    assert!(can_pass(&step, goal + Vector::Y * 0.45, |config| config.ground.step_height = 0.5));
    assert!(!can_pass(&step, goal + Vector::Y * 0.45, |config| config.ground.step_height = 0.35));
    let slope = [ramp(Vector::ZERO, 35.0, 10.0)];
    let up_it = goal + Vector::Y * 5.0 * Real::tan(35.0f32.to_radians());
    assert!(can_pass(&slope, up_it, |config| config.ground.slope_limit = 40.0f32.to_radians()));
    assert!(!can_pass(&slope, up_it, |config| config.ground.slope_limit = 30.0f32.to_radians()));
}

#[test]
fn a_path_goes_round_every_shape() {
    let mut shapes = vec![
        ColliderBuilder::ball(2.5),
        ColliderBuilder::cylinder(3.0, 2.0),
        ColliderBuilder::capsule_y(3.0, 2.0),
        ColliderBuilder::cone(9.0, 4.0),
        ColliderBuilder::round_cuboid(1.5, 3.0, 1.5, 0.5),
        voxels(1.0, 4, |cell| (-2..2).contains(&cell.x) && (-2..2).contains(&cell.z)),
    ];
    shapes.extend(MAKES.into_iter().flat_map(|make| colliders_of(make, &[block([-2.0, -1.0, -2.0], [2.0, 4.0, 2.0])])));
    let floors = [
        cuboid_of(yard()),
        ColliderBuilder::new(SharedShape::halfspace(Vector::Y)),
        terrain(false, 9, 2.0, |_, _| 0.0),
    ];
    for (shape, ground) in shapes.into_iter().zip(floors.into_iter().cycle()) {
        let kind = shape.shape.shape_type();
        let party = Party::with_colliders(60.0, vec![ground, shape]).baked();
        let path = party.mesh().path(Vector::X * -6.0, Vector::X * 6.0).unwrap();
        let widest = path.corners.iter().map(|corner| corner.point.z.abs()).fold(0.0, Real::max);
        assert!(path.reaches_goal && (2.1..3.5).contains(&widest), "{kind:?}: {path:?}");
    }
}

#[test]
fn a_boundary_wall_may_be_any_height() {
    for half_height in [1.0e3, 1.0e4, 1.0e6] {
        let walls = vec![cuboid_of(yard()), ColliderBuilder::cuboid(9.0, half_height, 1.0)];
        let party = Party::with_colliders(60.0, walls).baked();
        assert!(is_joined(&party, v(-5.0, 0.0, 5.0), v(5.0, 0.0, 5.0)));
        assert!(!is_joined(&party, Vector::Z * 5.0, Vector::Z * -5.0));
    }
}

#[test]
fn either_winding_is_a_floor() {
    for triangle in [[0, 1, 2], [0, 2, 1]] {
        let corners = vec![v(-9.0, 0.0, -9.0), v(9.0, 0.0, -9.0), v(0.0, 0.0, 9.0)];
        let party =
            Party::with_colliders(60.0, vec![ColliderBuilder::trimesh(corners, vec![triangle]).unwrap()]).baked();
        assert_at(party.mesh().nearest_point(Vector::Y).unwrap(), Vector::ZERO, 0.05);
    }
}

#[test]
fn it_finds_the_stairs_to_the_storey_overhead_whichever_way_is_up() {
    for up in [Vector::Y, Vector::Z, Vector::NEG_Y, v(1.0, 2.0, -3.0).normalize()] {
        let turn = Rotation::from_rotation_arc(Vector::Y, up);
        let mut blocks = vec![yard(), block([2.0, 2.8, -9.0], [9.0, 3.0, 9.0])];
        blocks.extend((1..=15).map(|step| block([0.0, 0.0, -9.0], [2.0, 0.2 * step as Real, -0.3 * step as Real])));
        let blocks: Vec<_> = blocks.into_iter().map(|(half, pose)| (half, Pose::from_rotation(turn) * pose)).collect();
        let mut party = Party::among(60.0, &blocks);
        party.world.gravity = up * -GRAVITY;
        party.config.up = up;
        let mut party = party.baked();
        party.add(turn * v(6.0, 0.0, 5.0)).go_to(turn * v(6.0, 3.0, 5.0));
        party.until_all(Status::Done, 10.0);
        assert_at(party.feet(0), turn * v(6.0, 3.0, 5.0), 0.1);
    }
}

#[test]
fn courtyards_with_pillars_bake_whole_and_alike_each_time() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..12 {
        let mut any_place = || v(between(&mut rng, -8.0, 8.0), 0.0, between(&mut rng, -8.0, 8.0));
        let pillars: Vec<_> = (0..14).map(|_| any_place()).collect();
        let mut blocks = vec![yard()];
        blocks.extend(pillars.iter().map(|place| (v(0.1, 3.0, 0.1), Pose::from_translation(*place))));
        let [party, again] = [(); 2].map(|()| Party::among(60.0, &blocks).baked());
        assert!(party.mesh().triangles().eq(again.mesh().triangles()) && party.mesh().links().eq(again.mesh().links()));
        for place in (0..100).map(|_| any_place()) {
            let room = pillars.iter().map(|pillar| pillar.distance(place)).fold(Real::MAX, Real::min);
            let off_mesh = level(party.mesh().nearest_point(place).unwrap() - place).length();
            assert!(room < 0.9 || off_mesh < 0.01, "{place} is {off_mesh} m off the mesh");
            assert!(room > 0.25 || off_mesh > 0.0, "{place} is in a pillar");
        }
    }
}

#[test]
fn a_level_that_cannot_be_baked_is_refused_by_name() {
    let bake =
        |colliders| NavMesh::bake(&View::from(&Party::with_colliders(60.0, colliders).world), &WalkerConfig::default());
    let says = |colliders, words: &str| {
        let message = bake(colliders).unwrap_err().to_string();
        assert!(message.contains("colliders") && message.contains(words), "{message}");
    };
    says(vec![], "empty");
    says(vec![ColliderBuilder::cuboid(5000.0, 1.0, 5000.0)], "262144 tiles");
    let slab = |index: u8| ColliderBuilder::cuboid(1.0, 0.1, 1.0).translation(Vector::Y * 200.0 * Real::from(index));
    says((0..70).map(slab).collect(), "too tall");
    says(vec![terrain(false, 2, 1.0, |x, _| if x > 0.0 { Real::NAN } else { 0.0 })], "NaN");

    let mut party = Party::among(60.0, &[yard()]).baked();
    let mesh = &mut party.meshes[0];
    assert_names(mesh.add_link(Vector::ZERO, Vector::X * 50.0, LinkKind::Jump), "to");
    assert_names(mesh.set_cost(&View::from(&party.world), Aabb::new(-Vector::ONE, Vector::ONE), 0.5), "cost");
    assert_eq!(mesh.path(Vector::NAN, Vector::ZERO), None);
    assert_eq!(mesh.nearest_point(Vector::X * 1.0e9), None);
}
