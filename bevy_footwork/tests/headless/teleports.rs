//! Moving a walker by a call or by its `Transform`.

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
fn a_nudge_a_turn_and_a_move_with_a_velocity_do_the_same_from_steering() {
    #[derive(Resource)]
    struct Edit(fn(&mut Transform, &mut Velocity));

    fn edit(edit: If<Res<Edit>>, hero: Single<(&mut Transform, &mut Velocity)>, mut commands: Commands) {
        let (mut transform, mut velocity) = hero.into_inner();
        (edit.0.0)(&mut transform, &mut velocity);
        commands.remove_resource::<Edit>();
    }

    let mut game = Game::new();
    game.0.add_systems(FixedUpdate, edit.in_set(FootworkSet::Steer));
    let hero = faller(&mut game, Velocity::default());
    game.0.insert_resource(Edit(|transform, _| {
        transform.translation.x += 0.3;
        transform.look_to(Vec3::X, Vec3::Y);
    }));
    game.run(0.1);
    assert!((game.place(hero).x - 60.3).abs() < 0.001 && game.body(hero).linvel().y < -29.0);
    assert_at(*game.get::<Transform>(hero).forward(), Vec3::X, 0.001);

    game.0.insert_resource(Edit(|transform, velocity| {
        (transform.translation, velocity.linear) = (Vec3::Y * 20.0, Vec3::Y * 9.81);
    }));
    assert!((game.peak(hero, 1.5) - (20.0 + 0.5 * 9.81)).abs() < 0.1);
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
fn a_walker_with_a_model_respawns_from_any_schedule() {
    #[derive(Resource)]
    struct Respawn;

    fn respawn(_: If<Res<Respawn>>, mut hero: Single<&mut Transform, With<WalkerSettings>>, mut commands: Commands) {
        hero.translation = Vec3::X * 20.0;
        commands.remove_resource::<Respawn>();
    }

    for (case, rate) in (0..6).flat_map(|case| [(case, 30.0), (case, 144.0)]) {
        let mut game = if case == 0 { Game::with(default(), default()) } else { Game::at_frame_rate(rate) };
        match case {
            0 | 1 => game.0.add_systems(Update, respawn),
            2 => game.0.add_systems(PreUpdate, respawn),
            3 => game.0.add_systems(Last, respawn),
            4 => game.0.add_systems(FixedUpdate, respawn.before(PhysicsSet::SyncBackend)),
            _ => game.0.add_systems(FixedUpdate, respawn.in_set(FootworkSet::Steer)),
        };
        let hero = game.spawn((WalkerSettings::default(), children![Transform::default()]));
        game.film(hero, 30);
        game.0.insert_resource(Respawn);
        assert_at(game.film(hero, 10)[9], Vec3::X * 20.0, 0.01);
    }
}

#[test]
fn a_teleport_is_not_undone_by_a_turn_a_shift_of_the_origin_or_a_pause() {
    let (far, offset) = (Vec3::X * 20.0, Vec3::Z * 8.0);
    for case in 0..3 {
        let mut game = Game::at_frame_rate(60.0);
        let hero = game.spawn(WalkerSettings::default());
        game.run(0.5);
        with_character(game.0.world_mut(), hero, |hero, physics| hero.walker.teleport(physics, far)).unwrap().unwrap();
        match case {
            0 => game.get_mut::<Transform>(hero).rotate_y(1.0),
            1 => game.once(move |mut commands: Commands, mut roots: Query<&mut Transform>| {
                roots.iter_mut().for_each(|mut transform| transform.translation += offset);
                commands.trigger(ShiftOrigin(offset));
            }),
            _ => game.set_running(false),
        }
        game.run(0.5);
        assert_at(game.place(hero), if case == 1 { far + offset } else { far }, 0.01);
        let turn = game.get::<Transform>(hero).rotation.angle_between(Quat::IDENTITY);
        assert!((turn - if case == 0 { 1.0 } else { 0.0 }).abs() < 0.01);
    }
}

#[test]
fn it_leaves_a_seat_on_a_ship_for_the_place_that_resume_gives_and_says_so() {
    let (seat, aisle) = (Vec3::new(3.0, 2.0, 3.0), Vec3::new(4.0, 1.0, 3.0));
    for is_child in [false, true] {
        let mut game = Game::new();
        let ship =
            game.spawn((RigidBody::KinematicVelocityBased, Velocity::linear(Vec3::X * 3.0), Transform::default()));
        game.block([-9.0, 0.5, -9.0], [9.0, 1.0, 9.0], ChildOf(ship));
        let hero = game.spawn_walker(Vec3::Y, ());
        game.run(0.5);
        game.take::<WalkerMessage>();
        with_character(game.0.world_mut(), hero, |hero, physics| hero.walker.suspend(physics)).unwrap().unwrap();
        for _ in 0..30 {
            game.run(DT);
            let place = game.place(ship);
            match is_child {
                true => game.entity(hero).insert((ChildOf(ship), Transform::from_translation(seat))),
                false => game.entity(hero).insert(Transform::from_translation(place + seat)),
            };
        }
        game.entity(hero).remove::<ChildOf>();
        let near = game.place(ship) + aisle;
        with_character(game.0.world_mut(), hero, |hero, physics| hero.walker.resume(physics, near)).unwrap().unwrap();
        game.run(1.0);
        assert_at(game.place(hero) - game.place(ship), aisle, 0.06);
        let events: Vec<_> = game.take::<WalkerMessage>().iter().map(|message| message.event).collect();
        let (idle, suspended) = (WalkerState::Idle, WalkerState::Suspended);
        assert_eq!(events, [WalkerEvent::state_changed(idle, suspended), WalkerEvent::state_changed(suspended, idle)]);
        game.assert_no_faults();
    }
}
