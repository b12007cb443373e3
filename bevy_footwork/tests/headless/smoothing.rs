//! Fixed ticks on a display of another rate.

use crate::rig::*;

#[track_caller]
fn assert_even(places: &[Vec3], stride: Vec3) {
    places.windows(2).for_each(|pair| assert_at(pair[1] - pair[0], stride, 0.02 * stride.length()));
}

fn runner(game: &mut Game, more: impl Bundle) -> Entity {
    let hero = game.spawn((WalkerSettings::default(), more));
    game.film(hero, 10);
    game.walker(hero).walk(Vec3::X);
    game.film(hero, 150);
    hero
}

#[test]
fn a_walker_moves_evenly_at_any_frame_rate_with_or_without_a_model_or_a_parent() {
    for rate in [144.0, 50.0] {
        for kind in 0..3 {
            let mut game = Game::at_frame_rate(rate);
            let level = game.spawn(Transform::from_xyz(-20.0, 0.0, 3.0));
            let hero = match kind {
                0 => runner(&mut game, ()),
                1 => runner(&mut game, children![Transform::default()]),
                _ => runner(&mut game, ChildOf(level)),
            };
            assert_even(&game.film(hero, 144), Vec3::X * 5.0 / rate);
            game.assert_no_faults();
        }
    }
}

#[test]
fn smoothing_changes_nothing_in_the_simulation() {
    let ends = [true, false].map(|smooths| {
        let mut game = Game::at_frame_rate(144.0);
        let hero = game.spawn((WalkerSettings::default(), children![Transform::default()]));
        if !smooths {
            game.entity(hero).insert(Unsmoothed);
        }
        game.film(hero, 10);
        game.walker(hero).walk(Vec3::X);
        game.walker(hero).set_jump(true);
        game.film(hero, 200);
        *game.body(hero).position()
    });
    assert_eq!(ends[0], ends[1]);
}

#[test]
fn platforms_of_each_kind_and_their_riders_move_evenly() {
    let mut game = Game::at_frame_rate(144.0);
    let deck = |z: f32| (Collider::cuboid(2.0, 0.1, 2.0), Transform::from_xyz(0.0, 1.0, z));
    let driven = game.spawn((deck(0.0), RigidBody::KinematicVelocityBased, Velocity::linear(Vec3::X * 2.0)));
    let placed = game.spawn((deck(9.0), RigidBody::KinematicPositionBased));
    let place =
        move |mut transforms: Query<&mut Transform>| transforms.get_mut(placed).unwrap().translation.x += 2.0 * DT;
    game.0.add_systems(FixedUpdate, place.before(PhysicsSet::SyncBackend));
    let rider = game.spawn((WalkerSettings::default(), Transform::from_xyz(0.0, 1.1, 0.0)));
    game.film(rider, 144);
    for entity in [driven, placed, rider] {
        assert_even(&game.film(entity, 50), Vec3::X * 2.0 / 144.0);
    }
}

#[test]
fn a_platform_that_the_game_moves_in_each_frame_goes_at_the_games_speed() {
    let mut game = Game::at_frame_rate(144.0);
    let deck = game.spawn((Collider::cuboid(2.0, 0.1, 2.0), RigidBody::KinematicPositionBased, Transform::default()));
    game.0.add_systems(Update, move |mut transforms: Query<&mut Transform>| {
        transforms.get_mut(deck).unwrap().translation.x += 0.01;
    });
    game.film(deck, 10);
    assert_even(&game.film(deck, 144), Vec3::X * 0.01);
}

#[test]
fn a_walker_that_the_game_turns_in_each_frame_still_moves_evenly() {
    let mut game = Game::at_frame_rate(144.0);
    let hero = runner(&mut game, ());
    game.0.add_systems(Update, move |mut transforms: Query<&mut Transform>, time: Res<Time>| {
        transforms.get_mut(hero).unwrap().look_to(Vec3::new(1.0, 0.0, 1.0e-4 * time.elapsed_secs()), Vec3::Y);
    });
    assert_even(&game.film(hero, 144), Vec3::X * 5.0 / 144.0);
}

#[test]
fn a_teleport_shows_by_the_next_frame_and_never_on_the_way() {
    let far = Vec3::Z * 30.0;
    for (frames, by_transform) in [0, 1, 2].into_iter().flat_map(|frames| [(frames, false), (frames, true)]) {
        let mut game = Game::at_frame_rate(144.0);
        let hero = runner(&mut game, ());
        game.film(hero, frames);
        match by_transform {
            true => game.get_mut::<Transform>(hero).translation = far,
            false => with_character(game.0.world_mut(), hero, |it, physics| it.walker.teleport(physics, far))
                .unwrap()
                .unwrap(),
        }
        game.film(hero, 10).into_iter().for_each(|place| assert_at(place, far, 0.3));
    }
}

#[test]
fn a_shift_of_the_origin_between_ticks_moves_what_is_drawn_by_just_that() {
    let offset = Vec3::new(0.0, -8.0, 16.0);
    for frames in 0..3 {
        let mut game = Game::at_frame_rate(144.0);
        let hero = runner(&mut game, ());
        let mut places = game.film(hero, 5 + frames);
        game.once(move |mut commands: Commands, mut roots: Query<&mut Transform, Without<ChildOf>>| {
            roots.iter_mut().for_each(|mut transform| transform.translation += offset);
            commands.trigger(ShiftOrigin(offset));
        });
        places.extend(game.film(hero, 20).into_iter().map(|place| place - offset));
        assert_even(&places, Vec3::X * 5.0 / 144.0);
    }
}

#[test]
fn a_body_at_rest_is_not_marked_as_changed() {
    let mut game = Game::at_frame_rate(144.0);
    let hero = game.spawn(WalkerSettings::default());
    game.film(hero, 600);
    let changed_at = |game: &mut Game| game.entity(hero).get_ref::<Transform>().unwrap().last_changed();
    let before = changed_at(&mut game);
    game.film(hero, 20);
    assert_eq!(changed_at(&mut game), before);
}
