//! What a game does to a walker's entity by Bevy's and rapier's own means.

use bevy::ecs::entity_disabling::Disabled;

use crate::rig::*;

#[test]
fn a_large_hitbox_on_a_child_is_left_alone() {
    let mut game = Game::new();
    let hero = game.spawn(WalkerSettings::default());
    let hitbox = game.block([-1.0, 0.5, -1.0], [1.0, 2.5, 1.0], ChildOf(hero));
    game.run(0.5);
    assert_eq!(game.walker(hero).collider(), game.get::<RapierColliderHandle>(hero).0);
    let colliders = game.get::<RapierContextColliders>(game.get::<RapierContextEntityLink>(hero).0);
    let shape = colliders.colliders[game.get::<RapierColliderHandle>(hitbox).0].shape();
    assert_eq!(shape.as_cuboid().map(|cuboid| cuboid.half_extents), Some(Vec3::ONE));
    assert_at(game.place(hero), Vec3::ZERO, 0.01);
}

#[test]
fn a_disabled_entity_stops_and_weighs_nothing_until_it_is_enabled_again() {
    let mut game = Game::new();
    let pallet = game.spawn_pallet();
    let rider = game.spawn_walker(Vec3::Y * 0.2, ());
    let runner = game.spawn_walker(Vec3::Z * 9.0, ());
    let drone = StartMotion::new(|body| PathMove::line(body, Vec3::new(9.0, 5.0, 0.0), 2.0));
    let drone = game.spawn((drone, Transform::from_xyz(0.0, 5.0, 0.0)));
    game.walker(runner).walk(Vec3::X);
    game.run(1.0);
    let all = [rider, runner, drone];
    let places = all.map(|entity| game.body(entity).translation());
    all.iter().for_each(|entity| _ = game.entity(*entity).insert(Disabled));
    game.run(5.0);
    assert_eq!(all.map(|entity| game.body(entity).translation()), places);
    assert_at(game.force_on(pallet), Vec3::ZERO, 0.5);

    all.iter().for_each(|entity| _ = game.entity(*entity).remove::<Disabled>());
    game.run(1.2);
    assert_at(game.force_on(pallet), Vec3::NEG_Y * WEIGHT, 0.5);
    assert_at(game.place(runner), places[1] + Vec3::X * 6.0, 0.6);
    assert_at(game.place(drone), Vec3::new(9.0, 5.0, 0.0), 0.01);
    game.assert_no_faults();
}

#[test]
fn a_collider_that_is_marked_as_changed_keeps_a_crouched_or_scaled_size() {
    let top = |game: &Game, hero| {
        let colliders = game.get::<RapierContextColliders>(game.get::<RapierContextEntityLink>(hero).0);
        colliders.colliders[game.get::<RapierColliderHandle>(hero).0].compute_aabb().maxs.y
    };
    let mut game = Game::new();
    let [croucher, giant] = [0.0, 9.0].map(|x| game.spawn_walker(Vec3::X * x, ()));
    game.walker(croucher).set_crouch(true);
    game.get_mut::<WalkerSettings>(giant).0 = WalkerConfig::default().scaled(2.0);
    game.run(0.5);
    for (hero, height) in [(croucher, 1.8 * WalkerConfig::default().crouch.height_factor), (giant, 3.6)] {
        game.get_mut::<Collider>(hero).set_changed();
        game.run(0.1);
        assert!((top(&game, hero) - height).abs() < 0.01, "{}", top(&game, hero));
    }
}

#[test]
fn a_surface_on_a_parent_holds_for_its_colliders_unless_one_has_its_own() {
    let mut game = Game::new();
    let mud = game.spawn((Transform::default(), ColliderSurface(Surface::default().with_speed_factor(0.5))));
    let part = game.spawn((Transform::default(), ChildOf(mud)));
    game.block([-2.0, 0.0, -1.0], [20.0, 1.0, 1.0], ChildOf(part));
    game.block([-2.0, 0.0, 8.0], [20.0, 1.0, 10.0], (ChildOf(part), ColliderSurface::default()));
    for (z, speed) in [(0.0, 2.5), (9.0, 5.0)] {
        let hero = game.spawn_walker(Vec3::new(0.0, 1.0, z), ());
        game.walker(hero).walk(Vec3::X);
        game.run(1.0);
        assert!((game.walker(hero).ground_speed() - speed).abs() < 0.01);
    }
}

#[test]
fn its_ground_and_what_it_runs_into_are_given_as_entities() {
    let mut game = Game::new();
    game.keep::<HitMessage>();
    let ship = game.spawn((RigidBody::KinematicVelocityBased, Transform::default()));
    let deck = game.block([-3.0, 0.0, -3.0], [3.0, 1.0, 3.0], ChildOf(ship));
    let mast = game.block([1.0, 1.0, -1.0], [2.0, 5.0, 1.0], ChildOf(ship));
    let hero = game.spawn_walker(Vec3::Y, ());
    game.walker(hero).walk(Vec3::X);
    game.run(1.0);
    let ground = *game.get::<WalkerGround>(hero);
    assert_eq!((ground.collider, ground.body), (Some(deck), Some(ship)));
    let hits = game.take::<HitMessage>();
    assert!(!hits.is_empty() && hits.iter().all(|hit| (hit.entity, hit.collider) == (hero, mast)), "{hits:?}");
}

#[test]
fn a_controller_can_be_put_back_for_a_rollback_but_not_onto_another_entity() {
    let mut game = Game::new();
    let [first, second] = [0.0, 9.0].map(|x| game.spawn_walker(Vec3::X * x, ()));
    game.walker(first).walk(Vec3::Z);
    let saved = game.get::<Controlled<Walker>>(first).clone();
    game.walker(first).walk(Vec3::ZERO);
    assert_ne!(*game.get::<Controlled<Walker>>(first), saved);
    game.entity(second).insert(saved.clone());
    game.run(0.5);
    assert_at(game.place(first), Vec3::ZERO, 0.01);

    game.entity(first).insert(saved.clone());
    assert_eq!(*game.get::<Controlled<Walker>>(first), saved);
    game.run(1.0);
    assert!(game.place(first).z > 3.0);
    assert_at(game.place(second), Vec3::X * 9.0, 0.01);
    game.assert_no_faults();
}

#[test]
fn a_context_gets_the_capsule_dispatcher_unless_it_has_the_games_own() {
    use bevy_rapier3d::parry::query::{DefaultQueryDispatcher, QueryDispatcher};
    // The stock dispatcher makes a manifold for each triangle in the capsule's box, and ours for each that touches.
    let manifolds = |simulation: RapierContextSimulation| {
        let mut game = Game::new();
        let context = RapierContextEntityLink(game.spawn((simulation, RapierConfiguration::new(1.0))));
        let slope = vec![Vec3::new(-9.0, -4.5, -9.0), Vec3::new(-9.0, -4.5, 9.0), Vec3::new(9.0, 4.5, 0.0)];
        game.spawn((Collider::trimesh(slope, vec![[0, 1, 2]]).unwrap(), Transform::default(), context));
        game.spawn_walker(Vec3::ZERO, context);
        game.run(0.1);
        let pairs = game.get::<RapierContextSimulation>(context.0).narrow_phase.contact_pairs();
        pairs.map(|pair| pair.manifolds().len()).sum::<usize>()
    };
    assert_eq!(manifolds(RapierContextSimulation::default()), 0);
    let own = DefaultQueryDispatcher.chain(DefaultQueryDispatcher);
    assert_eq!(manifolds(RapierContextSimulation::with_query_dispatcher(own)), 1);
}

#[test]
fn a_door_or_a_statue_that_was_only_a_collider_takes_that_along_when_it_starts_to_move() {
    let mut game = Game::new();
    let door = game.block([1.0, 0.0, -2.0], [1.2, 3.0, 2.0], ());
    game.block([0.2, -1.5, -2.0], [0.4, 1.5, 2.0], ChildOf(door));
    let statue = game.block([-0.3, 0.0, -0.3], [0.3, 0.2, 0.3], ());
    game.run(0.1);
    game.entity(door).insert(StartMotion::new(|body| PathMove::line(body, Vec3::new(1.1, 6.0, 0.0), 0.5)));
    game.entity(statue).insert(WalkerSettings::default());
    game.run(0.6);
    game.walker(statue).walk(Vec3::X);
    game.run(1.0);
    assert!(game.place(statue).x > 3.0, "{}", game.place(statue));
    game.assert_no_faults();
}

#[test]
fn a_walker_that_is_the_child_of_a_ship_is_a_fault() {
    let mut game = Game::new();
    let ship = game.spawn((RigidBody::KinematicVelocityBased, Transform::default()));
    game.spawn_walker(Vec3::ZERO, ChildOf(ship));
    game.run(DT);
    game.assert_fault("remove its `ChildOf`");
}

#[test]
fn a_disabled_entity_stays_out_when_its_body_alone_is_enabled() {
    let mut game = Game::new();
    let hero = game.spawn_walker(Vec3::ZERO, ());
    game.entity(hero).insert(RigidBodyDisabled);
    game.run(0.1);
    game.entity(hero).insert(Disabled).remove::<RigidBodyDisabled>();
    game.run(0.1);
    assert!(!game.body(hero).is_enabled());
    game.entity(hero).remove::<Disabled>();
    game.run(0.1);
    assert!(game.body(hero).is_enabled());
}

#[test]
fn settings_that_are_made_bad_are_a_fault_in_each_tick_until_they_are_mended() {
    let mut game = Game::new();
    let hero = game.spawn_walker(Vec3::ZERO, ());
    for (height, faults) in [(-1.0, 6), (1.5, 0)] {
        game.get_mut::<WalkerSettings>(hero).body.height = height;
        game.run(6.0 * DT);
        assert_eq!(game.faults().len(), faults);
    }
}

#[test]
fn a_disabled_door_is_out_of_the_way_until_it_is_enabled_again() {
    for kind in [None, Some(RigidBody::Fixed), Some(RigidBody::KinematicVelocityBased)] {
        let mut game = Game::new();
        let door = game.block([2.0, 0.0, -3.0], [2.2, 3.0, 3.0], ());
        kind.into_iter().for_each(|kind| _ = game.entity(door).insert(kind));
        let hero = game.spawn_walker(Vec3::ZERO, ());
        game.entity(door).insert(Disabled);
        game.walker(hero).walk(Vec3::X);
        game.run(1.5);
        assert!(game.place(hero).x > 4.0, "{}", game.place(hero));

        game.entity(door).remove::<Disabled>();
        game.walker(hero).walk(Vec3::NEG_X);
        game.run(3.0);
        assert!((2.2..2.6).contains(&game.place(hero).x), "{}", game.place(hero));
    }
}
