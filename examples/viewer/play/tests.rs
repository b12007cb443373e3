use super::*;
use crate::game::TICK;
use crate::input::{Input, script};
use crate::read::tests::Scratch;
use crate::read::tests::model::Model;
use crate::scenes::SCENES;
use clap::Parser;
use footwork::{Stick, WalkerState};
use rapier3d::prelude::*;

const FLOOR: &str = "v -20 0 -20\nv -20 0 20\nv 20 0 20\nv 20 0 -20\nf 1 2 3 4\n";

fn start(flags: &str) -> Play {
    Play::new(&Options::parse_from(["viewer"].into_iter().chain(flags.split_whitespace()))).unwrap()
}

fn frame(play: &mut Play, input: &Input) {
    play.apply_tuning();
    play.game.take_input(input, None);
    // A tick that the machine has held up must not be taken for a huge crowd's.
    play.game.tick_seconds = 0.0;
    play.timeline.play(&mut play.game, TICK, u64::MAX, |_| {}).unwrap();
}

fn push_on(play: &mut Play, frames: usize) {
    (0..frames).for_each(|_| frame(play, &Input { stick: Stick::new(0.0, 1.0), ..Input::default() }));
}

fn drop_on(play: &mut Play, name: &str, contents: impl AsRef<[u8]>) {
    play.open(vec![Source::on_disk(&Scratch::new().write(name, contents))]);
}

fn in_level(text: &str) -> Play {
    let mut play = start("");
    drop_on(&mut play, "a.obj", text);
    assert_eq!(play.game.name, "level", "{:?}", play.notes);
    play
}

fn put_at(play: &mut Play, feet: [f32; 3]) {
    let sight_line = Ray::new(Vector::from(feet) + Vector::new(0.0, 0.5, 0.5), Vector::new(0.0, -1.0, -1.0));
    let Game { scene, stage, player, .. } = &mut play.game;
    scene.click(stage, player, sight_line);
    frame(play, &Input::default());
}

#[test]
fn every_scene_goes_the_same_way_again_after_a_rewind() {
    for scene in SCENES {
        let mut play = start(&format!("--scene {} --agents 12", scene.name));
        let play_to = |play: &mut Play, ticks: u64| {
            while play.game.ticks < ticks {
                let input = script::input_at(play.game.ticks);
                play.timeline.step();
                frame(play, &input);
            }
            Vec::from_iter(play.game.stage.world.bodies.iter().map(|(_, body)| *body.position()))
        };
        let first_time = play_to(&mut play, 200);
        play.timeline.rewind_to(&mut play.game, 185.0 * TICK);
        assert_eq!(play.game.ticks, 15);
        assert!(play_to(&mut play, 200) == first_time, "{}", scene.name);
    }
}

#[test]
fn it_rewinds_ten_seconds_and_no_more_and_plays_on_with_the_new_settings() {
    let mut play = in_level(&FLOOR.replace("20", "200"));
    push_on(&mut play, 900);
    let (feet, ticks) = (play.game.player.feet(), play.game.ticks);
    (0..12).for_each(|_| play.obey(Command::Rewind));
    assert!((ticks - play.game.ticks).abs_diff(600) < 8 && (play.game.player.feet().distance(feet) - 50.0).abs() < 0.7);
    play.tuning.settings.walker.stride.speed = 2.0;
    play.obey(Command::Pause);
    push_on(&mut play, 30);
    assert!((play.game.player.hero.walker.ground_speed() - 2.0).abs() < 0.01);
    assert_eq!(play.timeline.rewound_by(&play.game), 0.0);
}

#[test]
fn a_pause_a_step_and_slow_motion_play_so_many_ticks() {
    let mut play = start("");
    for (command, expected) in
        [(Command::Pause, 0), (Command::Step, 1), (Command::Pause, 40), (Command::SlowMotion, 10)]
    {
        let before = play.game.ticks;
        play.obey(command);
        push_on(&mut play, 40);
        assert!((play.game.ticks - before).abs_diff(expected) <= expected / 10, "{command:?}");
    }
}

#[test]
fn a_dropped_file_is_taken_for_what_it_is_and_a_bad_one_changes_nothing() {
    let mut play = start("");
    let usual = play.tuning.settings;
    for (name, contents, words) in [
        ("a.toml", "[walker.stride]\nspeed = 2\n[camera]\ndistance = -1", "line 4, camera.distance"),
        ("a.obj", "v 0 0", "line 1"),
        ("a.png", "picture", ".toml"),
    ] {
        drop_on(&mut play, name, contents);
        let note = play.notes.pop().unwrap();
        assert!(note.contains(words) && play.tuning.settings == usual && !play.has_new_stage, "{note}");
    }
    drop_on(&mut play, "a.glb", Model::figure(&[("Walk", 0.5, 0.9)]).glb());
    assert!(play.game.player.puppet.is_some() && play.game.name == "course");
    drop_on(&mut play, "a.obj", FLOOR);
    drop_on(&mut play, "a.toml", "[walker.stride]\nspeed = 2\n[abilities.flying]\nspeed = 3");
    push_on(&mut play, 30);
    let hero = &play.game.player.hero;
    assert!((hero.walker.ground_speed() - 2.0).abs() < 0.01 && hero.abilities.1.config().speed == 3.0);
    assert!(play.game.player.puppet.is_some() && play.game.name == "level");
}

#[test]
fn a_click_moves_the_start_for_good() {
    let mut play = in_level(FLOOR);
    put_at(&mut play, [7.0, 0.0, -3.0]);
    for _ in 0..2 {
        assert!(play.game.player.feet().abs_diff_eq(Vector::new(7.0, 0.0, -3.0), 0.01));
        play.obey(Command::Restart);
    }
}

#[test]
fn water_ladders_and_ropes_work_by_their_names() {
    let water = "o Water\nv -9 1.7 -9\nv -9 1.7 9\nv 9 1.7 9\nv 9 1.7 -9\nf -4 -3 -2 -1\n";
    let leaning_ladder = "o Ladder\nv -0.3 0 -2\nv 0.3 0 -2\nv 0.3 6 -3\nv -0.3 6 -3\nf -4 -3 -2 -1\n";
    let rope = "o Rope\nv -0.02 1 -2.5\nv 0.02 1 -2.5\nv 0 9 -2.5\nf -3 -2 -1\n";
    for (part, state) in
        [(water, WalkerState::Swimming), (leaning_ladder, WalkerState::Climbing), (rope, WalkerState::Swinging)]
    {
        let mut play = in_level(&format!("{FLOOR}{part}"));
        put_at(&mut play, [0.0; 3]);
        push_on(&mut play, 15);
        let held = Vec::from_iter((state == WalkerState::Swinging).then_some(Command::Jump));
        (0..45).for_each(|_| {
            frame(&mut play, &Input { stick: Stick::new(0.0, 1.0), held: held.clone(), ..Input::default() })
        });
        assert_eq!(play.game.player.hero.walker.state(), state, "{}", play.game.player.trace());
    }
}

#[test]
fn the_start_is_on_the_island_and_the_sea_reaches_its_bed_under_the_waves() {
    let island = "v 10 3 10\nv 10 3 14\nv 14 3 14\nv 14 3 10\nf -4 -3 -2 -1\n";
    let sea = "o Water\ng Mesh1\nv -20 2.8 -20\nv -20 2.3 20\nv 20 2.8 20\nv 20 2.3 -20\nf -4 -3 -2 -1\n";
    let mut play = in_level(&format!("{FLOOR}{island}{sea}"));
    assert!((play.game.player.feet().y - 3.0).abs() < 0.01, "{}", play.game.player.trace());
    put_at(&mut play, [0.0; 3]);
    push_on(&mut play, 10);
    assert_eq!(play.game.player.hero.walker.state(), WalkerState::Swimming);
}

#[test]
fn a_level_that_is_refused_can_be_opened_again_at_another_scale() {
    let (mut play, folder) = (start(""), Scratch::new());
    play.open(vec![Source::on_disk(&folder.write("a.obj", FLOOR.replace("20", "20000")))]);
    assert_eq!(play.game.name, "course");
    play.load_level(play.art[0].clone(), Placing { scale: 0.001, ..Placing::default() });
    assert_eq!(play.game.name, "level");
}

#[test]
fn a_character_grows_with_the_walker() {
    let mut play = start("");
    drop_on(&mut play, "a.glb", Model::figure(&[("Walk", 0.5, 0.9)]).glb());
    play.tuning.settings.walker.body.height = 2.7;
    push_on(&mut play, 1);
    // The model is 0.9 m tall.
    assert!(play.costume.unwrap().notes().iter().any(|note| note.contains("Walk (1.5 m/s")));
}

#[test]
fn each_motions_settings_change_its_scene() {
    type Change = fn(&mut crate::settings::Motions);
    let changes: [(&str, Change); 4] = [
        ("planes", |it| it.homing.speed = 3.0),
        ("planes", |it| it.path_move.bank_angle = 0.0),
        ("orbits", |it| it.orbit.period = 3.0),
        ("orbits", |it| it.circle_move.easing = footwork::Easing::Linear),
    ];
    for (scene, change) in changes {
        let poses = [false, true].map(|is_changed| {
            let mut play = start(&format!("--scene {scene}"));
            is_changed.then(|| change(&mut play.tuning.settings.motions));
            (0..60).for_each(|tick| frame(&mut play, &script::input_at(tick)));
            Vec::from_iter(play.game.stage.world.bodies.iter().map(|(_, body)| *body.position()))
        });
        assert_eq!(poses[0].iter().zip(&poses[1]).filter(|(old, new)| old != new).count(), 1, "{scene}");
    }
}
