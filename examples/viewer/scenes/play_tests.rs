//! Plays each scene with no graphics, as a player would.

use super::*;
use crate::game::{Game, TICK};
use crate::input::{Command, Input, script};
use footwork::{Stick, WalkerState};

fn start(scene: &str) -> Game {
    let game = Game::new(&Programme::new(Some(scene), None, Some(60)), &Settings::default()).unwrap();
    assert_eq!(game.name, scene);
    game
}

/// Starts the course with the player somewhere on it, facing −Z.
fn start_course_at(feet: impl Into<Vector>) -> Game {
    let mut game = start("course");
    game.player.hero.walker.teleport(&mut game.stage.world, feet).unwrap();
    play(&mut game, 0.3, &Input::default());
    game
}

fn play(game: &mut Game, seconds: f32, input: &Input) {
    for _ in 0..(seconds / TICK).round() as u32 {
        game.play_tick(input).unwrap();
    }
}

fn pushing(x: f32, y: f32) -> Input {
    Input { stick: Stick::new(x, y), ..Input::default() }
}

fn act(game: &mut Game) {
    game.play_tick(&Input { pressed: vec![Command::Act], ..Input::default() }).unwrap();
}

#[track_caller]
fn assert_stands_at_height(game: &Game, height: f32) {
    let is_there = (game.player.feet().y - height).abs() < 0.03;
    assert!(is_there && game.player.hero.walker.is_grounded(), "{}", game.player.trace());
}

#[test]
fn the_script_runs_laps_of_every_scene_without_an_error() {
    for Listing { name, .. } in SCENES {
        let mut game = start(name);
        let mut travelled = 0.0;
        for tick in 0..1200 {
            game.play_tick(&script::input_at(tick)).unwrap_or_else(|error| panic!("{name}: {error}"));
            travelled += game.player.hero.walker.ground_speed() * TICK;
        }
        assert!(game.stage.fault.is_none(), "{name}: {:?}", game.stage.fault);
        assert!(travelled > 40.0, "{name}: {travelled} m");
    }
}

#[test]
fn the_scenes_go_round_in_both_directions() {
    let mut programme = Programme::new(None, None, Some(0));
    programme = programme.advanced(-1);
    assert_eq!(programme.name(), SCENES[SCENES.len() - 1].name);
    programme = programme.advanced(1);
    assert_eq!(programme.name(), "course");
}

#[test]
fn falling_off_the_world_puts_the_player_back() {
    let mut game = start_course_at([40.0, 0.0, 0.0]);
    play(&mut game, 3.0, &Input::default());
    assert!(game.player.feet().distance(game.stage.start.feet) < 0.05, "{}", game.player.trace());
}

#[test]
fn the_stairs_and_all_but_the_steepest_ramp_lead_up_to_the_terrace() {
    for (x, reaches_top) in [(-16.2, true), (-13.4, true), (-10.6, true), (-7.8, false), (-4.9, true)] {
        let mut game = start_course_at([x, if x < -16.0 { 0.6 } else { 0.0 }, -2.0]);
        play(&mut game, 2.0, &pushing(0.0, 1.0));
        assert_eq!(game.player.feet().y > 2.3, reaches_top, "{}", game.player.trace());
    }
}

#[test]
fn the_tunnel_lets_the_player_through_only_when_crouched() {
    for (held, gets_through) in [(vec![], false), (vec![Command::Crouch], true)] {
        let mut game = start_course_at([-1.0, 0.0, 0.0]);
        play(&mut game, 3.0, &Input { held, ..pushing(0.0, 1.0) });
        assert_eq!(game.player.feet().z < -6.0, gets_through, "{}", game.player.trace());
    }
}

#[test]
fn the_lift_carries_the_player_to_the_deck() {
    let mut game = start_course_at([8.5, 0.1, -11.0]);
    play(&mut game, 3.7, &Input::default());
    assert_stands_at_height(&game, 4.0);
}

#[test]
fn the_moving_platform_carries_the_player_to_the_tower() {
    let mut game = start_course_at([-5.0, 2.4, -14.6]);
    play(&mut game, 4.0, &Input::default());
    play(&mut game, 0.6, &pushing(0.0, -1.0));
    play(&mut game, 2.0, &Input::default());
    assert_stands_at_height(&game, 2.4);
    assert!(game.player.feet().x > 3.0, "{}", game.player.trace());
}

#[test]
fn the_seesaw_tips_under_the_player() {
    let mut game = start_course_at([7.0, 1.3, -4.5]);
    play(&mut game, 3.0, &Input::default());
    assert!((0.2..0.5).contains(&game.player.feet().y), "{}", game.player.trace());
}

#[test]
fn one_way_platforms_are_jumped_up_through_and_dropped_down_through() {
    let mut game = start_course_at([12.0, 0.0, -7.6]);
    assert_stands_at_height(&game, 0.0);
    for height in [1.0, 2.0, 3.0] {
        play(&mut game, 1.0, &Input { held: vec![Command::Jump], ..Input::default() });
        play(&mut game, 0.2, &Input::default());
        assert_stands_at_height(&game, height);
    }
    for height in [2.0, 1.0, 0.0, 0.0] {
        // Long enough for the walker to fall asleep first.
        play(&mut game, 3.0, &Input::default());
        act(&mut game);
        play(&mut game, 1.0, &Input::default());
        assert_stands_at_height(&game, height);
    }
}

#[test]
fn the_player_can_walk_to_the_underside_of_the_planet() {
    let mut game = start("planet");
    let radius = game.player.feet().length();
    let reaches_underside = (0..1200).any(|_| {
        game.play_tick(&pushing(0.0, 1.0)).unwrap();
        game.player.feet().y < -0.9 * radius
    });
    assert!(reaches_underside && game.player.up().y < -0.8, "{}", game.player.trace());
}

fn reading(game: &Game, name: &str) -> String {
    game.scene.readings().into_iter().find(|(row, _)| *row == name).expect(name).1
}

#[test]
fn a_click_on_the_ground_throws_a_plane_that_arrives_there() {
    let mut game = start("planes");
    let spot = Vector::new(-3.0, 0.0, -4.0);
    game.take_input(&Input::default(), Some((spot - game.camera.eye()).normalize()));
    let arrives = (0..600).any(|_| {
        play(&mut game, TICK, &Input::default());
        reading(&game, "Arrivals") == "1"
    });
    let is_there = |(_, body): (_, &RigidBody)| body.is_dynamic() && body.translation().distance(spot) < 1.0;
    assert!(arrives && game.stage.world.rigid_bodies().any(is_there));
}

#[test]
fn planes_are_reused_however_many_are_thrown() {
    let mut game = start("planes");
    for throw in 1..=12 {
        // Away from the boxes, and from the plane before.
        play(&mut game, 0.4, &pushing(-0.5 + throw as f32 / 12.0, -0.4));
        act(&mut game);
        play(&mut game, 7.0, &Input::default());
        assert_eq!(reading(&game, "Arrivals"), throw.to_string());
    }
    assert!(game.stage.fault.is_none(), "{:?}", game.stage.fault);
}

#[test]
fn locking_on_circles_the_post_until_it_is_let_go() {
    let mut game = start("orbits");
    play(&mut game, 0.6, &pushing(0.0, 1.0));
    play(&mut game, 0.5, &Input::default());
    let range = game.player.feet().length();
    act(&mut game);
    play(&mut game, 1.0, &pushing(1.0, 0.0));
    let feet = game.player.feet();
    assert!((feet.length() - range).abs() < 0.1 && feet.z < 0.0, "{}", game.player.trace());
    act(&mut game);
    play(&mut game, 0.8, &pushing(0.0, -1.0));
    let to_camera = -game.camera.forward().with_y(0.0).normalize();
    assert!(game.player.facing().dot(to_camera) > 0.99, "{}", game.player.trace());
}

#[test]
fn the_crate_can_be_pushed_into_the_orbit_and_blocks_it() {
    let mut game = start("orbits");
    game.player.hero.walker.teleport(&mut game.stage.world, [-2.2, 0.0, 1.0]).unwrap();
    let pushed_far_enough = (0..600).any(|_| {
        play(&mut game, TICK, &pushing(0.0, 0.5));
        game.player.feet().z < -2.9
    });
    assert!(pushed_far_enough, "{}", game.player.trace());
    play(&mut game, 0.5, &pushing(0.0, -1.0));
    play(&mut game, 10.0, &Input::default());
    assert_eq!(reading(&game, "Red orbiter"), "Blocked");
}

#[test]
fn the_crowd_has_as_many_agents_as_were_asked_for() {
    for agents in [0, 1, 25] {
        let game = Game::new(&Programme::new(Some("crowd"), None, Some(agents)), &Settings::default()).unwrap();
        assert_eq!(game.stage.troupes.iter().map(|troupe| troupe.members.len()).sum::<usize>(), agents);
    }
}

#[test]
fn the_player_skids_on_the_ice_wades_through_the_mud_and_rides_the_belt() {
    let mut game = start_course_at([-12.0, 0.08, 11.0]);
    play(&mut game, 1.0, &pushing(0.0, 1.0));
    play(&mut game, 0.5, &Input::default());
    assert!((game.player.hero.walker.ground_speed() - 1.0).abs() < 0.1, "{}", game.player.trace());

    let mut game = start_course_at([1.6, 0.08, 2.0]);
    play(&mut game, 1.0, &pushing(0.0, 1.0));
    assert!((game.player.hero.walker.ground_speed() - 1.5).abs() < 0.05, "{}", game.player.trace());

    let mut game = start_course_at([2.5, 0.08, 9.0]);
    play(&mut game, 1.7, &Input::default());
    assert!((game.player.feet().z - 5.0).abs() < 0.1, "{}", game.player.trace());
}

#[test]
fn the_jump_pad_throws_the_player_onto_the_terrace() {
    let mut game = start_course_at([-5.8, 0.0, 6.0]);
    play(&mut game, 1.0, &pushing(0.0, 1.0));
    play(&mut game, 2.0, &Input::default());
    assert_stands_at_height(&game, 2.4);
}

#[test]
fn sprinting_is_faster_while_it_is_held() {
    let mut game = start_course_at([20.0, 0.0, 10.0]);
    for (held, speed) in [(vec![Command::Sprint], 8.0), (vec![], 5.0)] {
        play(&mut game, 0.5, &Input { held, ..pushing(0.0, 1.0) });
        assert!((game.player.hero.walker.ground_speed() - speed).abs() < 0.05, "{}", game.player.trace());
    }
}

#[test]
fn a_scripted_stick_crosses_the_parkour_scene_with_every_ability() {
    use WalkerState::*;
    let mut game = start("parkour");
    let mut states = vec![(0, Idle)];
    for tick in 0..4800 {
        let input = game.scripted_input(tick);
        game.play_tick(&input).unwrap();
        let state = game.player.hero.walker.state();
        if states.last().is_some_and(|(_, last)| *last != state) {
            println!("{tick}: {}", game.player.trace());
            states.push((tick, state));
        }
    }
    assert_eq!(game.scene.readings()[0], ("Rings", "12 of 12".to_owned()), "{}", game.player.trace());
    let parkour = [CrouchSliding, WallRunning, Vaulting, FreeClimbing, Swinging, Zipping];
    for wanted in [[Hanging, Mantling, Climbing, WallSliding, Swimming, Flying], parkour].concat() {
        assert!(states.iter().any(|(_, state)| *state == wanted), "it was never {wanted:?}");
    }
}

#[test]
fn the_player_picks_up_a_crate_and_throws_it() {
    let mut game = start_course_at([-0.5, 0.0, 10.5]);
    act(&mut game);
    play(&mut game, 0.6, &Input::default());
    let load = game.player.hero.abilities.0.load().unwrap();
    assert!(game.stage.world.bodies[load].translation().y > 0.9);
    act(&mut game);
    play(&mut game, 0.4, &Input::default());
    assert!(game.stage.world.bodies[load].translation().z < 8.0);
}

#[test]
fn the_player_rides_the_cart_and_gets_up_on_it() {
    let mut game = start_course_at([-12.0, 0.0, 15.6]);
    act(&mut game);
    play(&mut game, 2.5, &pushing(0.0, 1.0));
    assert!(game.player.feet().x > -9.0 && game.player.feet().z == 17.0, "{}", game.player.trace());
    act(&mut game);
    play(&mut game, 2.0, &Input::default());
    assert_stands_at_height(&game, 0.35);
}

#[test]
fn the_boom_knocks_the_player_into_a_ragdoll_that_gets_up() {
    let mut game = start_course_at([5.0, 0.0, 15.2]);
    play(&mut game, 1.0, &Input::default());
    assert!(game.player.is_hidden && game.player.hero.walker.state() == WalkerState::Suspended);
    play(&mut game, 5.0, &Input::default());
    assert_stands_at_height(&game, 0.0);
    assert!(!game.player.is_hidden && game.player.feet().distance(Vector::new(5.0, 0.0, 15.2)) > 2.0);
}

#[test]
fn the_player_can_fly_in_every_scene_and_come_down_again() {
    for Listing { name, .. } in SCENES {
        let mut game = start(name);
        let ground = game.player.feet();
        let toggle = Input { pressed: vec![Command::ToggleFlying], ..Input::default() };
        game.play_tick(&toggle).unwrap();
        play(&mut game, 1.0, &Input { held: vec![Command::Jump], ..Input::default() });
        assert!(game.player.feet().distance(ground) > 4.0, "{name}: {}", game.player.trace());
        game.play_tick(&toggle).unwrap();
        play(&mut game, 3.0, &Input::default());
        assert!(game.player.hero.walker.is_grounded(), "{name}: {}", game.player.trace());
    }
}

#[test]
fn in_first_person_the_camera_is_at_the_eye_and_the_player_faces_its_way() {
    let mut game = start("course");
    let look = rapier3d::glamx::Vec2::X * std::f32::consts::FRAC_PI_2;
    game.play_tick(&Input { pressed: vec![Command::ToggleFirstPerson], look, ..Input::default() }).unwrap();
    assert!(game.player.facing().abs_diff_eq(Vector::X, 1e-3), "{}", game.player.trace());
    assert!(game.camera.eye().abs_diff_eq(game.player.feet() + Vector::Y * 1.67, 0.01), "{}", game.camera.eye());
}

#[test]
fn townsfolk_swim_ride_the_lift_and_pass_the_locked_door_while_the_crew_walk_the_ferry() {
    let mut game = start("town");
    let (mut has_swum, mut has_ridden, mut has_entered) = (false, false, false);
    let mut crew_range = [f32::MAX, f32::MIN];
    for _ in 0..240 {
        play(&mut game, 0.5, &Input::default());
        let Stage { world, troupes, .. } = &game.stage;
        let [.., ferry, crew, folk] = &troupes[..] else { panic!("the town has a ferry, a crew and folk") };
        for feet in folk.members.iter().map(|one| world.bodies[one.body].translation()) {
            let is_within_tower = (feet - Vector::new(-8.0, feet.y, -3.0)).abs().max_element() < 1.8;
            has_swum |= feet.y < -1.0;
            has_ridden |= is_within_tower && feet.y > 4.0;
            has_entered |= is_within_tower && feet.y < 1.0;
        }
        let hand = world.bodies[crew.members[0].body].translation() - world.bodies[ferry.members[0].body].translation();
        assert!((hand.y - 0.6).abs() < 0.1, "{hand}");
        crew_range = [crew_range[0].min(hand.x), crew_range[1].max(hand.x)];
    }
    assert_eq!([has_swum, has_ridden, has_entered], [true; 3]);
    assert!(crew_range[0] < -2.5 && crew_range[1] > 2.5, "{crew_range:?}");
    assert!(game.stage.fault.is_none());
}

#[test]
fn the_townsfolk_come_from_everywhere_when_they_are_called() {
    let mut game = start("town");
    play(&mut game, 5.0, &Input::default());
    act(&mut game);
    play(&mut game, 29.5, &Input::default());
    let folk = &game.stage.troupes.last().unwrap().members;
    let near =
        folk.iter().filter(|one| game.stage.world.bodies[one.body].translation().distance(game.player.feet()) < 12.0);
    assert!(folk.len() == 60 && near.count() >= 54);
    assert!(game.stage.fault.is_none());
}

/// The feet of the town's guard and of the player's companion.
fn guard_and_companion(game: &Game) -> [Vector; 2] {
    let [.., guard, companion, _, _, _] = &game.stage.troupes[..] else { panic!("the town has five troupes") };
    [guard, companion].map(|troupe| game.stage.world.bodies[troupe.members[0].body].translation())
}

#[test]
fn the_guard_makes_a_round_and_returns_to_its_post() {
    let mut game = start("town");
    let off_post = |game: &Game| guard_and_companion(game)[0].distance(super::town::guard::POST);
    let distances: Vec<_> = (0..60).map(|_| (play(&mut game, 1.0, &Input::default()), off_post(&game)).1).collect();
    let furthest = distances.iter().position(|distance| *distance > 18.0).expect("it goes round the terrace");
    assert!(distances[furthest..].iter().any(|distance| *distance < 0.2), "{distances:?}");
}

#[test]
fn the_companion_follows_the_player_and_makes_way() {
    let mut game = start("town");
    let start = game.player.feet();
    for (x, seconds) in [(1.0, 0.8), (-1.0, 1.6)] {
        play(&mut game, seconds, &pushing(x, 0.0));
        play(&mut game, 3.0, &Input::default());
        let gap = guard_and_companion(&game)[1].distance(game.player.feet());
        assert!((1.7..2.4).contains(&gap), "{gap}");
    }
    assert!(game.player.feet().distance(start) > 2.5, "the player has come back past it");
}

#[test]
fn a_click_sends_two_dozen_to_stand_in_rows() {
    let mut game = start("town");
    let middle = Vector::Z * 14.0;
    game.scene.click(&mut game.stage, &game.player, Ray::new(middle + Vector::Y * 9.0, Vector::NEG_Y));
    let is_in_slot = |feet: Vector| {
        let place = (feet - middle) / 1.2 + Vector::new(0.5, 0.0, 0.5);
        (place - place.round()).length() < 0.25 && (feet - middle).abs().cmplt(Vector::new(3.6, 1.0, 2.4)).all()
    };
    // Now and then one steps aside for a passer-by.
    let are_all_in_slots = |_| {
        play(&mut game, 1.0, &Input::default());
        let folk = &game.stage.troupes.last().unwrap().members;
        folk.iter().filter(|one| is_in_slot(game.stage.world.bodies[one.body].translation())).count() >= 24
    };
    assert!((0..28).any(are_all_in_slots));
}

#[test]
fn over_the_network_only_the_servers_trap_corrects_the_player() {
    let mut game = start("network");
    let corrections = |game: &Game| game.scene.readings().into_iter().find(|(name, _)| *name == "Corrected").unwrap().1;
    let go_to = |game: &mut Game, goal: Vector, seconds: f32| {
        for _ in 0..(seconds / TICK) as u32 {
            let way = (goal - game.player.feet()).with_y(0.0).clamp_length_max(1.0);
            game.play_tick(&pushing(way.x, -way.z)).unwrap();
        }
    };
    // The lift is down again after 7 s, and up 4 s later.
    go_to(&mut game, Vector::new(-7.0, 0.0, -3.0), 7.1);
    go_to(&mut game, Vector::new(-7.0, 0.0, -6.0), 4.5);
    assert_stands_at_height(&game, 4.0);
    assert_eq!(corrections(&game), "0 times");
    go_to(&mut game, Vector::new(6.0, 0.0, -2.0), 4.0);
    go_to(&mut game, Vector::new(6.0, 0.0, -4.0), 1.5);
    assert_ne!(corrections(&game), "0 times");
}
