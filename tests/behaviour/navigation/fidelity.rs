//! A mesh says what the walker can do, no more and no less.

use super::party::{MUD, Party};
use crate::rig::*;

fn yard(height: Real) -> Block {
    block([-6.0, -1.0, -6.0], [6.0, height, 6.0])
}

fn can_walk(party: &Party, from: Vector, to: Vector) -> bool {
    let path = party.mesh().path(from, to).unwrap();
    path.reaches_goal && path.corners.iter().all(|corner| corner.link.is_none())
}

#[test]
fn a_kerb_is_walked_if_it_is_no_higher_than_a_step_whatever_the_floors_height() {
    for (floor, (kerb, is_step)) in pairs(&[0.0, 0.01, 0.025, -7.333], &[(0.39, true), (0.4, true), (0.41, false)]) {
        let party = Party::among(
            60.0,
            &[block([-6.0, -9.0, -6.0], [6.0, floor, 6.0]), block([-6.0, -9.0, -6.0], [6.0, floor + kerb, 0.0])],
        )
        .baked();
        assert_eq!(can_walk(&party, v(0.0, floor, 3.0), v(0.0, floor + kerb, -3.0)), is_step, "{kerb} m on {floor}");
    }
}

#[test]
fn a_kerb_is_too_high_whatever_the_steepest_slope_and_with_a_rug_at_its_foot() {
    let kerb = |height: Real| block([-6.0, 0.0, -6.0], [6.0, height, 0.0]);
    for (step, degrees, height) in [(0.1, 50.0, 0.12), (0.1, 50.0, 0.23), (0.4, 75.0, 0.7), (0.4, 82.0, 0.5)] {
        let mut party = Party::among(60.0, &[yard(0.0), kerb(height)]);
        (party.config.ground.step_height, party.config.ground.slope_limit) = (step, Real::to_radians(degrees));
        let mut slope = Party::among(60.0, &[yard(0.0), ramp(Vector::ZERO, degrees - 1.0, 30.0)]);
        slope.config = party.config;
        assert!(!can_walk(&party.baked(), Vector::Z * 3.0, v(0.0, height, -3.0)), "{height} m with a step of {step}");
        assert!(can_walk(&slope.baked(), Vector::Z * 3.0, v(0.0, 2.0 * (degrees - 1.0).to_radians().tan(), -2.0)));
    }
    let rug = block([-6.0, 0.0, -6.0], [6.0, 0.03, 0.06]);
    let [kerb, rug] = [kerb(0.42), rug].map(|(half, pose)| (half, pose.append_translation(Vector::Z * 0.07)));
    assert!(!can_walk(&Party::among(60.0, &[yard(0.0), kerb, rug]).baked(), Vector::Z * 3.0, v(0.0, 0.42, -3.0)));
}

#[test]
fn it_jumps_onto_a_ledge_that_is_a_little_higher_than_its_jump() {
    at_each_rate_for(pairs(&[1.3, 1.4, 1.5], &[0.0, 33.0]), |rate, (height, degrees)| {
        let mut party =
            Party::among(rate, &[yard(0.0), turned(block([-4.0, 0.0, -4.0], [4.0, height, 0.0]), degrees)]).baked();
        let turn = Rotation::from_rotation_y(Real::to_radians(degrees));
        party.add(turn * Vector::Z * 3.0).go_to(turn * v(0.0, height, -2.0));
        party.until_all(Status::Done, 4.0);
    });
}

fn wall_with_door(width: Real, degrees: Real, offset: Real) -> Vec<Block> {
    let sides = [block([-12.0, 0.0, -0.1], [offset, 4.0, 0.1]), block([offset + width, 0.0, -0.1], [12.0, 4.0, 0.1])];
    [yard(0.0)].into_iter().chain(sides.map(|side| turned(side, degrees))).collect()
}

#[test]
fn a_door_of_80_cm_is_always_found_and_one_narrower_than_the_walker_never() {
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..60 {
        let (degrees, offset) =
            (if round < 8 { 0.0 } else { between(&mut rng, 0.0, 90.0) }, between(&mut rng, -2.0, 1.0));
        let side = Rotation::from_rotation_y(degrees.to_radians()) * Vector::Z * 3.0;
        let [mut wide, narrow] = [[0.8, 0.8, 0.87, 0.95][round % 4], 0.58]
            .map(|width| Party::among(60.0, &wall_with_door(width, degrees, offset)).baked());
        assert_eq!(
            [&wide, &narrow].map(|it| can_walk(it, side, -side)),
            [true, false],
            "at {degrees}°, {offset} m along"
        );
        wide.add(side).go_to(-side);
        wide.until_all(Status::Done, 4.0);
    }
}

#[test]
fn a_contact_skin_narrows_a_door_and_raises_a_floor() {
    for (width, is_open) in [(1.3, true), (0.95, false)] {
        let colliders = colliders_of(Make::Cuboid, &wall_with_door(width, 10.0, 0.0));
        let party = Party::with_colliders(60.0, colliders.into_iter().map(|it| it.contact_skin(0.2)).collect()).baked();
        assert_eq!(can_walk(&party, Vector::Z * 3.0, Vector::Z * -3.0), is_open);
        assert_near(party.mesh().nearest_point(v(0.0, 0.5, 3.0)).unwrap().y, 0.2, 0.02);
    }
}

#[test]
fn there_is_no_mesh_inside_a_closed_block_but_there_is_in_a_closed_arena() {
    let solid = block([-3.0, 0.0, -3.0], [3.0, 4.0, 3.0]);
    let apart = [colliders_of(Make::Cuboid, &[yard(0.0)]), colliders_of(Make::Mesh, &[solid])].concat();
    for colliders in [apart, colliders_of(Make::Mesh, &[yard(0.0), solid])] {
        let party = Party::with_colliders(60.0, colliders).baked();
        assert!(party.mesh().polygons().flatten().all(|it| it.y > 3.9 || level(it).abs().max_element() > 3.0));
    }
    let arena = Party::with_colliders(60.0, colliders_of(Make::Mesh, &[solid])).baked();
    assert!(can_walk(&arena, Vector::X * 2.0, Vector::X * -2.0));
    let dais = block([-2.0, 0.0, -2.0], [2.0, 0.6, 2.0]);
    let apart = [colliders_of(Make::Mesh, &[solid]), colliders_of(Make::Cuboid, &[dais])].concat();
    for colliders in [apart, colliders_of(Make::Mesh, &[solid, dais])] {
        let arena = Party::with_colliders(60.0, colliders).baked();
        assert_at(arena.mesh().nearest_point(Vector::Y * 0.6).unwrap(), Vector::Y * 0.6, 0.02);
    }
}

#[test]
fn a_large_closed_block_that_loses_a_wall_is_a_hall_all_the_way_in() {
    let (corners, sides) = Cuboid::new(v(25.0, 3.0, 25.0)).to_trimesh();
    let is_wall = |side: &[u32; 3]| side.iter().all(|corner| corners[*corner as usize].x > 0.0);
    let open = sides.iter().copied().filter(|side| !is_wall(side)).collect();
    let mut party = Party::among(60.0, &[block([-30.0, -1.0, -30.0], [30.0, 0.0, 30.0])]);
    let hall = party.world.insert_collider(ColliderBuilder::trimesh(corners.clone(), sides.clone()).unwrap(), None);
    let mut party = party.baked();
    for (sides, is_open) in [(open, true), (sides, false)] {
        party.world.colliders[hall].set_shape(SharedShape::trimesh(corners.clone(), sides).unwrap());
        party.meshes[0].rebake(&View::from(&party.world)).unwrap();
        assert_eq!(party.mesh().nearest_point(Vector::ZERO).unwrap().length() < 0.1, is_open);
    }
}

#[test]
fn a_ramp_that_is_swapped_for_its_mirror_image_is_baked_again() {
    let wedge =
        |way: Real| [v(-4.0 * way, 0.0, -4.0), v(-4.0 * way, 0.0, 4.0), v(4.0 * way, 3.0, 0.0), v(4.0 * way, 0.0, 0.0)];
    let makes: [fn([Vector; 4]) -> SharedShape; 2] =
        [|[a, b, c, _]| SharedShape::triangle(a, b, c), |all| SharedShape::round_convex_hull(&all, 0.01).unwrap()];
    for make in makes {
        let mut party = Party::among(60.0, &[yard(0.0)]);
        let ramp = party.world.insert_collider(ColliderBuilder::new(make(wedge(1.0))), None);
        let mut party = party.baked();
        party.world.colliders[ramp].set_shape(make(wedge(-1.0)));
        party.meshes[0].rebake(&View::from(&party.world)).unwrap();
        assert_near(party.mesh().nearest_point(v(-2.0, 2.3, 0.0)).unwrap().y, 2.25, 0.15);
    }
}

#[test]
fn it_finds_the_ramps_up_a_hundred_storeys() {
    let mut blocks = Vec::new();
    for storey in 0..100 {
        let (height, degrees) = (2.5 * storey as Real, 180.0 * (storey % 2) as Real);
        let parts = [block([-2.0, height - 0.2, 2.0], [2.0, height, 3.6]), ramp(v(0.0, height, 2.0), 32.0, 4.72)];
        let (half, pose) = parts[1];
        let flight = (v(0.8, 0.05, half.z), pose.prepend_translation(v(1.1, half.y - 0.05, 0.0)));
        blocks.extend(
            [parts[0], flight]
                .map(|part| turned(part, degrees))
                .map(|(half, pose)| (half, pose.append_translation(v(4.8, 0.0, 4.8)))),
        );
    }
    let party = Party::among(60.0, &blocks).baked();
    let path = party.mesh().path(v(4.8, 0.0, 7.6), v(4.8, 247.5, 2.0)).unwrap();
    assert!(path.reaches_goal && path.corners.iter().all(|corner| corner.link.is_none()), "{:?}", path.corners.last());
}

#[test]
fn a_door_whose_body_was_only_just_enabled_is_shut() {
    let mut party = Party::among(60.0, &wall_with_door(2.0, 0.0, 0.0));
    let (door, _) = party
        .world
        .insert(RigidBodyBuilder::fixed().enabled(false), cuboid_of(block([0.0, 0.0, -0.1], [2.0, 4.0, 0.1])));
    party.world.step();
    let mut party = party.baked();
    for is_shut in [true, false] {
        party.world.bodies[door].set_enabled(is_shut);
        party.meshes[0].rebake(&View::from(&party.world)).unwrap();
        assert_eq!(can_walk(&party, Vector::Z * 3.0, Vector::Z * -3.0), !is_shut);
        party.world.step();
    }
}

/// Platforms of every height, with gaps between them, on a floor of any kind.
fn generated_yard(rate: Real, seed: u64) -> Party {
    let mut rng = fastrand::Rng::with_seed(seed);
    let platform = |_| {
        let place = v(between(&mut rng, -7.0, 7.0), 0.0, between(&mut rng, -7.0, 7.0));
        let half = v(between(&mut rng, 0.7, 2.2), between(&mut rng, 0.2, 3.2), between(&mut rng, 0.7, 2.2));
        (half, Pose::from_parts(place, Rotation::from_rotation_y(between(&mut rng, 0.0, PI))))
    };
    let platforms: Vec<_> = (0..8).map(platform).collect();
    let mut colliders = colliders_of(MAKES[seed as usize % MAKES.len()], &platforms);
    colliders.push(terrain(seed.is_multiple_of(2), 12, 2.0, |_, _| 0.0));
    let mut party = Party::with_colliders(rate, colliders);
    party.config = [WalkerConfig::default, WalkerConfig::adventure, WalkerConfig::platformer, WalkerConfig::shooter]
        [seed as usize / 2 % 4]();
    party.baked()
}

#[test]
fn a_walker_makes_every_link_of_generated_yards_at_the_first_try() {
    let seeds = std::env::var("FOOTWORK_YARDS").map_or(8, |count| count.parse().unwrap());
    let (mut tried, mut faults) = (0, Vec::new());
    for seed in 0..seeds {
        let mut party = generated_yard([30.0, 60.0, 144.0, 60.0, 240.0][seed as usize % 5], seed);
        for link in party.mesh().links().collect::<Vec<_>>() {
            let mut config = NavigatorConfig::default();
            config.max_drop = None;
            party.add(link.from).set_config(config).unwrap();
            party.npcs[0].abilities.3 = (link.kind == LinkKind::Mantle).then(LedgeGrab::default);
            party.navigator(0).go_to(link.to);
            let (start, mut lowest, mut jumps) = (party.time, Real::MAX, 0);
            while party.status(0) != Status::Done && party.time < start + 6.0 {
                party.tick();
                lowest = lowest.min(party.feet(0).y);
                jumps += party.npcs[0].walker.events().iter().filter(|event| **event == WalkerEvent::Jumped).count();
            }
            // It may have found a cheaper way, which has at most one more jump.
            if party.feet(0).distance(link.to) > 0.45 || jumps > 2 {
                faults.push(format!(
                    "yard {seed}: {link:?} ended at {} after {jumps} jumps, down to {lowest}",
                    party.feet(0)
                ));
            }
            tried += 1;
            party.world.remove_body(party.npcs.remove(0).body());
        }
    }
    assert!(faults.is_empty() && tried > 300, "{} of {tried}:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn in_generated_yards_a_walker_goes_straight_where_the_mesh_says_and_is_stopped_where_it_says() {
    let mut rng = fastrand::Rng::with_seed(2);
    for seed in 0..8 {
        let party = generated_yard(60.0, seed);
        let (mesh, config) = (party.mesh().clone(), party.config);
        let mut rig = Rig::in_world(party.world, Vector::X * 11.0, config);
        for _ in 0..40 {
            let [from, to] = [(); 2].map(|()| mesh.random_point(Vector::X * 11.0, 30.0, rng.u64(..)).unwrap());
            let (way, stop) = (level(to - from).normalize(), mesh.raycast(from, to).unwrap_or(to));
            rig.walker.teleport(&mut rig.world, from).unwrap();
            rig.walker.first_person(way * 0.5, way);
            rig.until(20.0, |rig| (stop - rig.feet()).dot(way) < 0.1);
            assert_at(level(rig.feet()), level(stop), 0.25);
        }
    }
}

#[test]
fn it_goes_under_a_roof_that_it_fits_under_and_round_one_that_it_does_not() {
    // A walker keeps 5 mm off what it senses.
    for (floor, roof) in pairs(&[0.0, 0.004, -7.333], &[1.785, 1.798, 1.803, 1.807, 1.815]) {
        let ground = block([-6.0, -9.0, -6.0], [6.0, floor, 6.0]);
        let mut party = Party::among(60.0, &[ground, block([-3.0, floor + roof, -1.0], [3.0, 9.0, 1.0])]).baked();
        let (start, goal) = (v(0.0, floor, 3.0), v(0.0, floor, -3.0));
        assert_eq!(party.mesh().raycast(start, goal).is_none(), roof > 1.805, "{roof} m over {floor}");
        party.add(start).go_to(goal);
        party.until_all(Status::Done, 2.5);
    }
}

#[test]
fn it_goes_round_mud_if_that_is_quicker() {
    // At a quarter of its speed, 6 m of mud takes 4.8 s. The way round the wide patch takes over 8 s.
    for (half_width, limit) in [(3.0, 3.2), (22.0, 6.5)] {
        let mud = cuboid_of(block([-half_width, -0.5, -3.0], [half_width, 0.02, 3.0])).user_data(MUD);
        let ground = cuboid_of(block([-26.0, -1.0, -6.0], [26.0, 0.0, 6.0]));
        let mut party = Party::with_colliders(60.0, vec![ground, mud]).baked();
        party.add(Vector::Z * 5.0).go_to(Vector::Z * -5.0);
        party.watch_until_all(Status::Done, limit, |party| {
            let ground = party.npcs[0].walker.ground().map(|ground| party.world.colliders[ground.collider].user_data);
            assert!(ground != Some(MUD) || half_width > 3.0, "it is in the mud at {}", party.feet(0));
        });
    }
}

#[test]
fn it_does_not_plan_under_the_ridge_of_a_beam_that_is_a_little_too_low() {
    for z in [0.0, 0.02, 0.1] {
        let beam = (v(3.0, 0.5, 0.5), Pose::new(v(0.0, 1.797 + Real::sqrt(0.5), z), Vector::X * FRAC_PI_2 / 2.0));
        let party = Party::among(60.0, &[yard(0.0), beam]).baked();
        assert!(party.mesh().raycast(Vector::Z * 3.0, Vector::Z * -3.0).is_some(), "at {z}");
    }
}

#[test]
fn a_door_that_is_hardly_wider_than_the_walker_is_passed_if_the_mesh_goes_through_it() {
    for (width, offset) in pairs(&[0.6, 0.62, 0.64, 0.66, 0.7], &[0.0, 0.05]) {
        let wall =
            |side: Real| (v(3.0, 2.0, 0.2), Pose::from_translation(v(offset + side * (3.0 + width / 2.0), 2.0, 0.0)));
        let mut party =
            Party::among(60.0, &[block([-5.0, -1.0, -5.0], [5.0, 0.0, 5.0]), wall(-1.0), wall(1.0)]).baked();
        let (start, goal) = (v(1.0, 0.0, 3.0), v(0.0, 0.0, -3.0));
        let has_way = party.mesh().path(start, goal).unwrap().reaches_goal;
        party.add(start).go_to(goal);
        println!("for {width} m at {offset}");
        party.until_all(if has_way { Status::Done } else { Status::Unreachable }, 10.0);
    }
}
