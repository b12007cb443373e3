//! Frame rates, time steps and pauses.

use crate::rig::*;

#[test]
fn the_manuals_set_up_gives_the_speed_in_the_settings_at_any_frame_rate() {
    for rate in [30, 60, 240] {
        let mut game = Game::at_frame_rate(rate as f32);
        let hero = game.spawn(WalkerSettings::default());
        game.film(hero, rate / 10);
        game.walker(hero).walk(Vec3::X);
        game.film(hero, rate);
        let places = game.film(hero, rate + 1);
        assert_at(places[rate] - places[0], Vec3::X * 5.0, 0.01);
        game.assert_no_faults();
    }
}

#[test]
fn a_step_that_does_not_match_the_clock_is_reported_with_the_speed_that_it_gives() {
    let mut slow = Game::with(RapierPhysicsPlugin::default(), TimestepMode::default());
    slow.set_frame_rate(30.0);
    slow.run(0.5);
    slow.assert_fault("50% of its speed");

    let mut fast = Game::at_frame_rate(60.0);
    fast.0.insert_resource(Time::<Fixed>::default());
    fast.run(0.1);
    fast.assert_fault("107% of its speed");
}

#[test]
fn a_hitch_or_slow_motion_is_no_mismatch() {
    let mut game = Game::with(RapierPhysicsPlugin::default(), TimestepMode::default());
    for rate in [10.0, 144.0, 10.0] {
        game.set_frame_rate(rate);
        game.run(0.2);
    }
    game.assert_no_faults();

    let mut game = Game::at_frame_rate(60.0);
    game.0.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(0.25);
    game.run(1.0);
    game.assert_no_faults();
}

#[test]
fn a_jump_or_a_dash_that_is_tapped_in_either_kind_of_pause_is_forgotten() {
    let stop_clock = |game: &mut Game, is_running: bool| {
        let mut time = game.0.world_mut().resource_mut::<Time<Virtual>>();
        if is_running { time.unpause() } else { time.pause() }
    };
    for set_running in [Game::set_running, stop_clock] {
        let mut game = Game::new();
        let hero = game.spawn_walker(Vec3::ZERO, ());
        game.run(0.2);
        set_running(&mut game, false);
        for is_held in [false, true, false] {
            game.walker(hero).set_jump(is_held);
            game.walker(hero).dash();
            game.run(DT);
        }
        set_running(&mut game, true);
        game.film(hero, 30).into_iter().for_each(|place| assert_at(place, Vec3::ZERO, 0.001));

        game.walker(hero).set_jump(true);
        assert!((game.peak(hero, 1.0) - 1.2).abs() < 0.03);
    }
}

#[test]
fn a_tap_between_two_ticks_still_jumps() {
    let mut game = Game::at_frame_rate(1000.0);
    let hero = game.spawn(WalkerSettings::default());
    game.film(hero, 105);
    for is_held in [true, false] {
        game.walker(hero).set_jump(is_held);
        game.film(hero, 1);
    }
    assert!(game.film(hero, 100)[99].y > 0.1);
}

#[test]
fn the_press_that_ends_a_pause_is_no_jump() {
    let mut game = Game::at_frame_rate(144.0);
    let hero = game.spawn(WalkerSettings::default());
    game.film(hero, 30);
    game.0.world_mut().resource_mut::<Time<Virtual>>().pause();
    game.film(hero, 10);
    game.walker(hero).set_jump(true);
    game.0.world_mut().resource_mut::<Time<Virtual>>().unpause();
    game.film(hero, 60).into_iter().for_each(|place| assert_at(place, Vec3::ZERO, 0.001));
}

#[test]
fn a_tick_in_the_frame_in_which_the_clock_is_stopped_still_sends_its_messages() {
    let mut game = Game::new();
    game.0.add_systems(PreUpdate, |mut time: ResMut<Time<Virtual>>| time.pause());
    game.0.add_systems(Update, |mut time: ResMut<Time<Virtual>>| time.unpause());
    game.spawn_walker(Vec3::Y, ());
    game.run(1.0);
    assert!(game.take::<WalkerMessage>().iter().any(|it| matches!(it.event, WalkerEvent::Landed { .. })));
}
