//! Meshes that bake and keep up by themselves.

use crate::rig::*;

const BEYOND: Vec3 = Vec3::new(0.0, 0.0, -6.0);

/// A wall right across a yard, with a narrow gap in the middle and a wide one at +X.
fn yard(plugin: FootworkPlugin) -> Game {
    let mut game = Game::with_plugin(plugin);
    let floor = game.once(|floor: Single<Entity, With<Collider>>| *floor);
    game.entity(floor).insert(Collider::cuboid(9.0, 0.5, 9.0));
    for [from, to] in [[-9.0, -0.6], [0.6, 5.0], [8.0, 9.0]] {
        game.block([from, 0.0, -3.2], [to, 9.0, -2.8], ());
    }
    game
}

fn shut_door(game: &mut Game) -> Entity {
    game.block([-9.0, 0.0, -3.1], [9.0, 9.0, -2.9], ())
}

fn task() -> impl Bundle {
    (Uses(Navigator::default()), Targeting::Point(BEYOND))
}

fn meshes(game: &mut Game) -> Vec<NavMesh> {
    game.once(|mut physics: FootworkPhysics| physics.with(|physics| physics.view().nav_meshes().to_vec())).unwrap()
}

fn is_open(mesh: &NavMesh) -> bool {
    mesh.path(Vec3::ZERO, BEYOND).is_some_and(|path| path.reaches_goal)
}

/// Runs ticks while another thread bakes, and returns how many that took.
fn wait_for(game: &mut Game, mut is_done: impl FnMut(&mut Game) -> bool) -> usize {
    let tick = |_: &usize| {
        game.run(DT);
        std::thread::sleep(Duration::from_millis(2));
        is_done(game)
    };
    (1..50_000).find(tick).expect("the bake never ended")
}

#[test]
fn a_mesh_is_baked_while_ticks_go_on_and_again_when_a_door_is_despawned() {
    let mut game = yard(FootworkPlugin::default());
    game.0.insert_resource(NavBaking::default());
    let door = shut_door(&mut game);
    let npc = game.spawn((WalkerSettings::default(), Transform::from_xyz(3.0, 0.0, 0.0), task()));
    assert!(wait_for(&mut game, |game| !meshes(game).is_empty()) > 1);
    game.run(3.0);
    assert_eq!(game.get::<Uses<Navigator>>(npc).status(), Status::Unreachable);

    game.entity(door).despawn();
    wait_for(&mut game, |game| is_open(&meshes(game)[0]));
    game.run(4.0);
    assert_at(game.place(npc), BEYOND, 0.2);
    game.assert_no_faults();
}

#[test]
fn a_door_that_is_moved_disabled_or_made_a_sensor_opens_the_way() {
    let changes: [fn(&mut EntityWorldMut); 5] = [
        |door| _ = door.insert(bevy::ecs::entity_disabling::Disabled),
        |door| _ = door.insert(Transform::from_xyz(0.0, 20.0, 0.0)),
        |door| _ = door.insert(ColliderDisabled),
        |door| _ = door.insert(Sensor),
        |door| _ = door.insert(Collider::ball(0.1)),
    ];
    for change in changes {
        let mut game = yard(FootworkPlugin::default());
        let door = shut_door(&mut game);
        game.spawn_walker(Vec3::ZERO, task());
        assert!(!is_open(&meshes(&mut game)[0]));
        change(&mut game.entity(door));
        game.run(0.25);
        assert!(is_open(&meshes(&mut game)[0]));
    }
}

#[test]
fn each_size_gets_a_mesh_and_near_sizes_share_one() {
    let mut game = yard(FootworkPlugin::default());
    let [_, small, giant] = [(0.95, -6.0), (1.0, 0.0), (2.0, 2.0)].map(|(scale, x)| {
        let goal = Targeting::Point(BEYOND + Vec3::X * x);
        let settings = WalkerSettings(WalkerConfig::default().scaled(scale));
        game.spawn((settings, Transform::from_xyz(x, 0.0, 0.0), Uses(Navigator::default()), goal))
    });
    let furthest = |places: Vec<Vec3>| places.iter().map(|place| place.x).fold(0.0, f32::max);
    assert!(furthest(game.film(giant, 300)) > 5.0);
    assert_at(game.place(giant), BEYOND + Vec3::X * 2.0, 0.4);
    assert_at(game.place(small), BEYOND, 0.4);
    assert_eq!(meshes(&mut game).len(), 2);
    game.assert_no_faults();
}

#[test]
fn one_that_fits_no_mesh_and_will_get_none_is_a_fault() {
    let mut game = yard(FootworkPlugin::default());
    game.spawn((WalkerSettings::default(), Transform::default(), task()));
    let mut leaning = WalkerConfig::default().scaled(2.0);
    leaning.up = Vec3::new(0.2, 1.0, 0.0).normalize();
    game.spawn((WalkerSettings(leaning), Transform::from_xyz(3.0, 0.0, 0.0), task()));
    game.run(0.5);
    game.assert_fault("mesh");
}

#[test]
fn the_games_own_mesh_can_be_edited_beside_the_physics_and_keeps_its_links_as_it_is_kept_up() {
    let mut game = yard(FootworkPlugin::default());
    let door = shut_door(&mut game);
    game.run(DT);
    let bake = |mut physics: FootworkPhysics| physics.with(|it| NavMesh::bake(&it.view(), &WalkerConfig::default()));
    let mesh = game.once(bake).unwrap().unwrap();
    game.0.insert_resource(LevelNavMesh(mesh)).insert_resource(NavBaking::InBackground);
    game.spawn_walker(Vec3::ZERO, task());
    let link = game.once(|mut mesh: ResMut<LevelNavMesh>, mut physics: FootworkPhysics| {
        physics.with(|physics| mesh.rebake(&physics.view())).unwrap().unwrap();
        mesh.add_link(Vec3::new(-7.0, 0.0, 7.0), Vec3::splat(7.0).with_y(0.0), LinkKind::Game).unwrap()
    });
    // A game that touches its mesh in every frame must not hold a bake off for ever.
    game.0.add_systems(Update, move |mut mesh: ResMut<LevelNavMesh>| _ = mesh.set_link_enabled(link, true));
    game.entity(door).despawn();
    wait_for(&mut game, |game| is_open(game.0.world().resource::<LevelNavMesh>()));
    assert!(game.0.world().resource::<LevelNavMesh>().is_link_enabled(link));
    assert_eq!(meshes(&mut game).len(), 1);
    game.assert_no_faults();
}

#[test]
fn a_deck_has_a_mesh_of_the_games_own() {
    let mut game = Game::new();
    let ship = (RigidBody::KinematicVelocityBased, Velocity::linear(Vec3::X), Transform::from_xyz(0.0, 5.0, 0.0));
    let ship = game.spawn(ship);
    game.block([-6.0, -1.0, -8.0], [6.0, 0.0, 2.0], ChildOf(ship));
    game.block([-6.0, 0.0, -3.2], [3.0, 3.0, -2.8], ChildOf(ship));
    game.0.insert_resource(NavBaking::Off);
    game.run(DT);
    let body = game.get::<RapierRigidBodyHandle>(ship).0;
    let deck = game.once(move |mut physics: FootworkPhysics| {
        physics.with(|physics| NavMesh::bake_on_body(&physics.view(), &WalkerConfig::default(), body))
    });
    game.entity(ship).insert(OwnNavMesh(deck.unwrap().unwrap()));
    let sailor = game.spawn_walker(Vec3::Y * 5.0, (Uses(Navigator::default()), Targeting::OnEntity(ship, BEYOND)));
    game.run(5.0);
    assert_at(game.place(sailor), game.place(ship) + BEYOND, 0.25);
    assert_eq!(meshes(&mut game).len(), 1);

    game.entity(ship).despawn();
    game.run(DT);
    assert!(meshes(&mut game).is_empty());
}

#[test]
fn a_follower_keeps_its_distance_from_its_targeting_in_a_tuple_too() {
    let mut follower = Navigator::default();
    follower.follow(Vec3::ZERO, 3.0);
    for is_in_tuple in [false, true] {
        let mut game = yard(FootworkPlugin::default().with_ability::<(Navigator, Traversal)>());
        let leader = game.spawn_walker(Vec3::new(-4.0, 0.0, -8.0), ());
        let npc = game.spawn_walker(Vec3::new(-4.0, 0.0, 0.0), Targeting::Entity(leader));
        match is_in_tuple {
            true => game.entity(npc).insert(Uses((follower.clone(), Traversal::default()))),
            false => game.entity(npc).insert(Uses(follower.clone())),
        };
        game.run(5.0);
        let distance = game.place(npc).distance(game.place(leader));
        assert!((2.7..3.5).contains(&distance), "{distance}");
    }
}

#[test]
fn a_mesh_goes_along_with_a_shift_of_the_origin_even_in_mid_bake() {
    let offset = Vec3::new(100.0, 7.0, 0.0);
    let mut game = yard(FootworkPlugin::default());
    game.0.insert_resource(NavBaking::InBackground);
    game.spawn_walker(Vec3::ZERO, Uses(Navigator::default()));
    game.once(move |mut commands: Commands, mut roots: Query<&mut Transform>| {
        roots.iter_mut().for_each(|mut transform| transform.translation += offset);
        commands.trigger(ShiftOrigin(offset));
    });
    wait_for(&mut game, |game| !meshes(game).is_empty());
    assert!(meshes(&mut game)[0].path(offset, BEYOND + offset).unwrap().reaches_goal);
}

#[test]
fn nothing_is_baked_for_a_level_with_no_navigator() {
    let mut game = yard(FootworkPlugin::default());
    game.spawn_walker(Vec3::ZERO, Uses(Traversal::default()));
    game.run(0.5);
    assert!(meshes(&mut game).is_empty());
}
