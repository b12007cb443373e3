//! Walkers, motions, forces and origin shifts.

use crate::rig::*;

#[test]
fn a_walker_runs_and_jumps_under_either_time_step_mode() {
    for mut game in [Game::new(), Game::with(RapierPhysicsPlugin::default(), TimestepMode::default())] {
        let hero = game.spawn_walker(Vec3::ZERO, Velocity::default());
        game.walker(hero).walk(Vec3::X);
        game.run(1.0);
        let start = game.place(hero);
        game.take::<WalkerMessage>();
        game.walker(hero).set_jump(true);
        game.run(DT);
        assert!(
            game.take::<WalkerMessage>()
                .iter()
                .any(|message| message.entity == hero && message.event == WalkerEvent::Jumped)
        );
        assert!((game.peak(hero, 1.5) - 1.2).abs() < 0.03);
        assert_at(game.place(hero), start + Vec3::X * 5.0 * 1.5, 0.15);
        assert_at(*game.get::<Transform>(hero).forward(), Vec3::X, 0.01);
        assert!(game.take::<FootworkFault>().is_empty());
    }
}

#[test]
fn pausing_mid_jump_pauses_the_walker_and_its_timers() {
    let places = [0.0, 2.0].map(|pause| {
        let mut game = Game::new();
        let hero = game.spawn_walker(Vec3::ZERO, ());
        game.walker(hero).set_jump(true);
        game.run(0.1);
        game.walker(hero).dash();
        game.run(0.05);
        game.set_running(false);
        game.run(pause);
        game.set_running(true);
        game.run(0.3);
        game.place(hero)
    });
    assert!(places[0].y > 0.1 && places[0].z < -2.0, "{places:?}");
    assert_at(places[1], places[0], 1e-4);
}

#[test]
fn a_pallet_feels_its_riders_and_the_games_force_until_they_are_despawned() {
    let mut game = Game::new();
    let pallet = game.spawn_pallet();
    let riders = [-0.7, 0.7].map(|x| game.spawn_walker(Vec3::new(x, 0.2, 0.0), ()));
    for tick in 0..60 {
        // Setting it makes Bevy reset the body's forces.
        if tick < 40 || tick % 7 == 0 {
            game.0.world_mut().get_mut::<ExternalForce>(pallet).unwrap().force = Vec3::X * 30.0;
        }
        game.run(DT);
        assert_at(game.force_on(pallet), Vec3::new(30.0, -2.0 * WEIGHT, 0.0), 0.5);
    }
    for (rider, left) in riders.into_iter().zip([1.0, 0.0]) {
        game.0.world_mut().despawn(rider);
        game.run(0.1);
        assert_at(game.force_on(pallet), Vec3::new(30.0, -left * WEIGHT, 0.0), 0.5);
    }
}

#[test]
fn a_time_step_mode_that_cannot_work_is_named() {
    for (mode, words) in [
        (TimestepMode::Fixed { dt: DT, substeps: 2 }, "`substeps`"),
        (TimestepMode::Interpolated { dt: DT, time_scale: 1.0, substeps: 1 }, "Interpolated"),
    ] {
        let mut game = Game::with(RapierPhysicsPlugin::default(), mode);
        game.spawn_walker(Vec3::ZERO, ());
        assert!(game.take::<FootworkFault>().iter().any(|fault| fault.error.to_string().contains(words)));
    }
}

#[test]
fn bad_settings_are_reported_and_mended_ones_take_effect() {
    let mut game = Game::new();
    let hero = game.spawn((WalkerSettings(WalkerConfig::default().with_speed(-1.0)), Transform::default()));
    game.run(DT);
    assert!(
        game.take::<FootworkFault>()
            .iter()
            .any(|fault| fault.entity == Some(hero) && fault.error.to_string().contains("speed"))
    );
    for speed in [2.0, 7.0] {
        game.0.world_mut().get_mut::<WalkerSettings>(hero).unwrap().stride.speed = speed;
        game.run(DT);
        game.walker(hero).walk(Vec3::NEG_Z);
        game.run(0.5);
        assert!((game.walker(hero).ground_speed() - speed).abs() < 0.01);
    }
}

#[test]
fn a_plane_homes_on_an_entity_and_a_moon_circles_one() {
    let mut game = Game::new();
    let marker = game.spawn(Transform::from_xyz(4.0, 3.0, 2.0));
    let planet =
        game.spawn((RigidBody::KinematicVelocityBased, Velocity::linear(Vec3::Z), Transform::from_xyz(0.0, 9.0, 0.0)));
    let plane = (RigidBody::Dynamic, Collider::ball(0.1), Transform::from_xyz(-3.0, 2.0, 0.0));
    let plane = game.spawn((plane, StartMotion::homing(HomingConfig::default()), Targeting::Entity(marker)));
    let moon = game.spawn((
        StartMotion::orbit(OrbitConfig::default().with_period(8.0)),
        Targeting::Entity(planet),
        Transform::from_xyz(2.0, 9.0, 0.0),
    ));
    game.run(4.0);
    assert_eq!(game.get::<Controlled<Homing>>(plane).status(), Status::Done);
    assert_at(game.place(plane), game.place(marker), 0.16);
    assert_at(game.place(moon), game.place(planet) - Vec3::X * 2.0, 0.05);

    game.0.world_mut().despawn(planet);
    game.run(0.1);
    assert_eq!(game.get::<Controlled<Orbit>>(moon).status(), Status::TargetLost);
}

#[test]
fn a_walker_rides_a_lift_on_a_path() {
    let mut game = Game::new();
    let lift = StartMotion::new(|body| PathMove::line(body, Vec3::new(3.0, 5.0, 0.0), 3.0));
    game.spawn((lift, Collider::cuboid(1.0, 0.1, 1.0), Transform::from_xyz(0.0, 1.0, 0.0)));
    let hero = game.spawn_walker(Vec3::Y * 1.1, ());
    game.run(3.5);
    assert_at(game.place(hero), Vec3::new(3.0, 5.1, 0.0), 0.1);
}

#[test]
fn abilities_and_surfaces_are_components() {
    let mut game = Game::new();
    game.spawn((Collider::cuboid(2.0, 2.0, 9.0), Transform::from_xyz(0.0, 2.0, -10.0)));
    game.spawn((
        Collider::cuboid(0.4, 2.0, 0.05),
        Sensor,
        ColliderSurface(Surface::ladder()),
        Transform::from_xyz(0.0, 2.0, -0.95),
    ));
    let climber = game.spawn_walker(Vec3::ZERO, Uses(Traversal::default()));
    game.walker(climber).walk(Vec3::NEG_Z);
    let hopper = game.spawn_walker(Vec3::X * 9.0, Uses(Hop));
    assert!((game.peak(hopper, 2.5) - 1.2).abs() < 0.03);
    assert!((game.place(climber).y - 4.0).abs() < 0.01, "{}", game.place(climber));
}

#[test]
fn a_navigator_finds_its_way_round_a_wall_to_an_entity() {
    let mut game = Game::new();
    game.spawn((Collider::cuboid(4.0, 2.0, 0.2), Transform::from_xyz(0.0, 2.0, -3.0)));
    let goal = game.spawn(Transform::from_xyz(0.0, 0.0, -6.0));
    game.run(DT);
    let bake =
        |mut physics: FootworkPhysics| physics.with(|physics| NavMesh::bake(&physics.view(), &WalkerConfig::default()));
    let mesh = game.once(bake).unwrap().unwrap();
    game.0.insert_resource(LevelNavMesh(mesh));
    let npc = game.spawn_walker(Vec3::ZERO, (Uses(Navigator::default()), Targeting::Entity(goal)));
    game.run(5.0);
    assert_at(game.place(npc), game.place(goal), 0.1);
    assert_eq!(game.get::<Uses<Navigator>>(npc).status(), Status::Done);
}

#[test]
fn a_teleport_reaches_the_transform() {
    let mut game = Game::new();
    let hero = game.spawn_walker(Vec3::ZERO, ());
    let teleport = |mut hero: Single<&mut Controlled<Walker>>, mut physics: FootworkPhysics| {
        physics.with(|physics| hero.teleport(physics, Vec3::X * 9.0))
    };
    game.once(teleport).unwrap().unwrap();
    game.run(0.1);
    assert_at(game.place(hero), Vec3::X * 9.0, 0.01);
}

#[test]
fn an_origin_shift_reaches_motions_navigators_and_their_targets() {
    let offset = Vec3::new(300.0, -20.0, 0.0);
    let mut game = Game::new();
    let drone = StartMotion::new(|body| PathMove::line(body, Vec3::splat(7.0), 2.0));
    let drone = game.spawn((drone, Transform::from_xyz(0.0, 7.0, 0.0)));
    let moon = (StartMotion::orbit(OrbitConfig::default()), Targeting::Point(Vec3::Y * 5.0));
    let moon = game.spawn((moon, Transform::from_xyz(2.0, 5.0, 0.0)));
    let sent = game.spawn_walker(Vec3::ZERO, (Uses(Navigator::default()), Targeting::Point(Vec3::X * 6.0)));
    let mut navigator = Navigator::default();
    navigator.go_to(Vec3::Z * 9.0);
    let told = game.spawn_walker(Vec3::Z * 3.0, Uses(navigator));
    game.run(0.5);

    let shift = move |mut commands: Commands, mut transforms: Query<&mut Transform>| {
        transforms.iter_mut().for_each(|mut transform| transform.translation += offset);
        commands.trigger(ShiftOrigin(Vec3::NAN));
        commands.trigger(ShiftOrigin(offset));
    };
    game.once(shift);
    game.run(2.0);
    assert_at(game.place(drone), Vec3::splat(7.0) + offset, 0.01);
    assert_at(game.place(moon), Vec3::new(0.0, 5.0, 2.0) + offset, 0.1);
    assert_at(game.place(sent), Vec3::X * 6.0 + offset, 0.1);
    assert_at(game.place(told), Vec3::Z * 9.0 + offset, 0.1);
    assert!(game.take::<FootworkFault>().is_empty());
}

#[test]
fn a_disabled_rider_weighs_nothing_until_it_is_enabled_again() {
    let mut game = Game::new();
    let pallet = game.spawn_pallet();
    game.0.world_mut().entity_mut(pallet).remove::<ExternalForce>();
    let rider = game.spawn_walker(Vec3::Y * 0.2, ());
    game.run(0.2);
    game.0.world_mut().entity_mut(rider).insert(RigidBodyDisabled);
    game.run(0.1);
    assert_at(game.force_on(pallet), Vec3::ZERO, 0.5);
    game.0.world_mut().entity_mut(rider).remove::<RigidBodyDisabled>();
    game.run(0.2);
    assert_at(game.force_on(pallet), Vec3::NEG_Y * WEIGHT, 0.5);
    assert!(game.take::<FootworkFault>().is_empty());
}

#[test]
fn a_despawned_walker_takes_its_shins_with_it() {
    let mut game = Game::new();
    let mut settings = WalkerSettings::default();
    settings.body.shins = true;
    let hero = game.spawn(settings);
    let colliders = |game: &mut Game| {
        game.run(0.1);
        let world = game.0.world_mut();
        world.query::<&RapierContextColliders>().single(world).unwrap().colliders.len()
    };
    assert_eq!(colliders(&mut game), 3);
    game.0.world_mut().despawn(hero);
    assert_eq!(colliders(&mut game), 1);
}

#[test]
fn a_new_motion_replaces_the_old_one() {
    let mut game = Game::new();
    let moon = (StartMotion::orbit(OrbitConfig::default()), Targeting::Point(Vec3::Y * 5.0));
    let moon = game.spawn((moon, Transform::from_xyz(2.0, 5.0, 0.0)));
    game.run(0.5);
    game.0.world_mut().entity_mut(moon).insert(StartMotion::new(|body| PathMove::line(body, Vec3::splat(7.0), 1.0)));
    game.run(1.2);
    assert_at(game.place(moon), Vec3::splat(7.0), 0.01);
}
