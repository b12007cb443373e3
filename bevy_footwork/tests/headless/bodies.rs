//! What a game does to a walker's entity by Bevy's and rapier's own means.

use bevy::ecs::entity_disabling::Disabled;

use crate::rig::*;

/// It is going down at about 30 m/s, beside the floor.
fn faller(game: &mut Game, more: impl Bundle) -> Entity {
    let hero = game.spawn_walker(Vec3::X * 60.0, more);
    game.run(3.1);
    assert!(game.body(hero).linvel().y < -29.0);
    hero
}

#[track_caller]
fn assert_falls_from_rest(game: &mut Game, hero: Entity, start: Vec3) {
    game.run(0.5);
    assert_at(game.place(hero), start - Vec3::Y * 0.5 * 9.81 * 0.5 * 0.5, 0.05);
    game.assert_no_faults();
}

#[test]
fn a_teleport_or_a_restore_between_ticks_ends_a_fall_in_spite_of_a_velocity_component() {
    for restores in [false, true] {
        let mut game = Game::new();
        let hero = game.spawn_walker(Vec3::Y * 20.0, Velocity::default());
        let snapshot = game.once(|mut hero: Single<&mut Controlled<Walker>>, mut physics: FootworkPhysics| {
            physics.with(|physics| {
                hero.teleport(physics, Vec3::Y * 20.0).unwrap();
                let snapshot = hero.snapshot(&physics.view()).unwrap();
                hero.teleport(physics, Vec3::X * 60.0).map(|()| snapshot).unwrap()
            })
        });
        game.run(3.1);
        game.once(move |mut hero: Single<&mut Controlled<Walker>>, mut physics: FootworkPhysics| {
            physics.with(|physics| match restores {
                true => hero.restore(physics, snapshot.as_ref().unwrap()).unwrap(),
                false => hero.teleport(physics, Vec3::Y * 20.0).unwrap(),
            })
        });
        assert_falls_from_rest(&mut game, hero, Vec3::Y * 20.0);
    }
}

#[test]
fn a_respawn_by_writing_the_transform_ends_a_fall() {
    for has_velocity in [false, true] {
        let mut game = Game::new();
        let hero = if has_velocity { faller(&mut game, Velocity::default()) } else { faller(&mut game, ()) };
        game.get_mut::<Transform>(hero).translation = Vec3::Y * 20.0;
        assert_falls_from_rest(&mut game, hero, Vec3::Y * 20.0);
    }
}

#[test]
fn a_nudge_keeps_its_speed_and_a_velocity_that_is_set_with_a_move_is_obeyed() {
    let mut game = Game::new();
    let hero = faller(&mut game, Velocity::default());
    game.get_mut::<Transform>(hero).translation.x += 0.3;
    game.run(DT);
    assert!(game.body(hero).linvel().y < -29.0);

    game.entity(hero).insert((Transform::from_xyz(0.0, 20.0, 0.0), Velocity::linear(Vec3::Y * 9.81)));
    assert!((game.peak(hero, 1.5) - (20.0 + 0.5 * 9.81)).abs() < 0.1);
}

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
fn a_pooled_walker_comes_back_where_it_was_put_while_it_was_disabled() {
    let mut game = Game::new();
    let hero = faller(&mut game, ());
    game.entity(hero).insert((Disabled, Transform::from_xyz(0.0, 20.0, 0.0)));
    game.run(0.2);
    game.entity(hero).remove::<Disabled>();
    assert_falls_from_rest(&mut game, hero, Vec3::Y * 20.0);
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
    assert!(!hits.is_empty() && hits.iter().all(|hit| (hit.entity, hit.other) == (hero, mast)), "{hits:?}");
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
