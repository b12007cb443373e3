//! One scene being played: input in, fixed ticks, and a camera. Nothing here needs a graphics adapter.

use crate::art::Sketch;
use crate::camera::Viewpoint;
use crate::input::{Command, Input, script};
use crate::player::Player;
use crate::scenes::{Programme, Scene};
use crate::settings::Settings;
use crate::stage::{Member, Stage};
use crate::world_copy::copy_of;
use footwork::{Error, Stick};
use rapier3d::prelude::*;
use std::collections::VecDeque;
use web_time::Instant;

/// The length of a tick in seconds.
pub const TICK: f32 = 1.0 / 60.0;
/// The player's track is kept for this many ticks.
pub const TRACK_TICKS: usize = 600;

/// The player after one tick, in m/s and metres.
#[derive(Clone, Copy)]
pub struct Sample {
    pub speed: f32,
    pub height: f32,
}

/// All that changes in a game as it is played, to go back to.
pub struct Moment {
    pub ticks: u64,
    world: PhysicsWorld,
    members: Vec<Vec<Member>>,
    scene: Box<dyn Scene>,
    player: Player,
    camera: Viewpoint,
    track: VecDeque<Sample>,
    settings: Settings,
}

impl Moment {
    /// A game cannot go back to before its people appeared, as their models stay.
    pub fn fits(&self, game: &Game) -> bool {
        self.members.len() == game.stage.troupes.len()
    }
}

pub struct Game {
    pub name: &'static str,
    pub stage: Stage,
    pub scene: Box<dyn Scene>,
    pub player: Player,
    pub camera: Viewpoint,
    /// How far between the last two ticks to draw.
    pub tick_fraction: f32,
    /// What a tick has lately cost, for all controllers and rapier's step.
    pub tick_seconds: f32,
    pub shows_debug_lines: bool,
    /// Whether the user's level is coloured by slope, in place of its own look.
    pub shows_slopes: bool,
    /// How many have been played.
    pub ticks: u64,
    /// The newest is last.
    pub track: VecDeque<Sample>,
    settings: Settings,
    stick: Stick,
}

impl Game {
    /// Starts the programme's current scene.
    pub fn new(programme: &Programme, settings: &Settings) -> Result<Self, Error> {
        let mut stage = Stage::default();
        stage.world.integration_parameters.dt = TICK;
        // The player comes first, so that the scene can aim things at them.
        let mut player = Player::spawn(&mut stage.world, settings.walker)?;
        let scene = programme.build(&mut stage, &player)?;
        player.put_at(&mut stage.world, stage.start)?;
        let camera = Viewpoint::new(stage.framing, settings.camera);
        let mut game = Self {
            name: programme.name(),
            stage,
            scene,
            player,
            camera,
            tick_fraction: 1.0,
            tick_seconds: 0.0,
            shows_debug_lines: false,
            shows_slopes: false,
            ticks: 0,
            track: VecDeque::new(),
            settings: *settings,
            stick: Stick::ZERO,
        };
        game.tune(settings)?;
        // The camera and clicks cast rays, which see nothing until the world has been stepped.
        game.play_tick(&Input::default())?;
        game.tick_seconds = 0.0;
        Ok(game)
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn tune(&mut self, settings: &Settings) -> Result<(), Error> {
        self.settings = *settings;
        self.camera.tune(settings.camera);
        self.player.tune(settings)?;
        self.scene.tune(&mut self.stage, settings)
    }

    pub fn moment(&self) -> Moment {
        Moment {
            ticks: self.ticks,
            world: copy_of(&self.stage.world),
            members: self.stage.troupes.iter().map(|troupe| troupe.members.clone()).collect(),
            scene: self.scene.copy(),
            player: self.player.clone(),
            camera: self.camera.clone(),
            track: self.track.clone(),
            settings: self.settings,
        }
    }

    /// It takes that moment's settings too. The player keeps their figure and their point of view.
    pub fn go_back_to(&mut self, moment: &Moment) {
        let Moment { ticks, world, members, scene, player, camera, track, settings } = moment;
        (self.ticks, self.stage.world, self.scene) = (*ticks, copy_of(world), scene.copy());
        (self.camera, self.track, self.settings) = (camera.clone(), track.clone(), *settings);
        self.stage.troupes.iter_mut().zip(members).for_each(|(troupe, members)| troupe.members.clone_from(members));
        let now = std::mem::replace(&mut self.player, player.clone());
        (self.player.puppet, self.player.is_first_person) = (now.puppet, now.is_first_person);
    }

    /// Takes a frame's input. `clicked` is the direction from the eye to where the player clicked, if they did.
    pub fn take_input(&mut self, input: &Input, clicked: Option<Vector>) {
        self.camera.orbit(input.look);
        self.camera.zoom(input.zoom_steps);
        self.stick = input.stick;
        self.player.press_buttons(input);
        if input.pressed.contains(&Command::Act) {
            self.scene.act(&mut self.stage, &mut self.player);
        }
        if let Some(direction) = clicked {
            self.scene.click(&mut self.stage, &self.player, Ray::new(self.camera.eye(), direction));
        }
    }

    pub fn tick(&mut self) -> Result<(), Error> {
        let started = Instant::now();
        self.player.steer(self.stick, self.camera.forward());
        self.scene.give_controls(&mut self.stage.world, &mut self.player)?;
        self.scene.update(&mut self.stage, &mut self.player);
        self.scene.step(&mut self.stage.world, &mut self.player)?;
        let cost = started.elapsed().as_secs_f32();
        self.tick_seconds += (cost - self.tick_seconds) * if self.tick_seconds == 0.0 { 1.0 } else { 0.05 };

        self.stage.record_poses();
        self.stage.follow_gaits(self.scene.walkers(), self.player.feet());
        self.player.record_step(&self.stage.world)?;
        self.ticks += 1;
        self.track.drain(..self.track.len().saturating_sub(TRACK_TICKS));
        self.track.push_back(Sample { speed: self.player.hero.walker.ground_speed(), height: self.player.feet().y });
        if std::mem::take(&mut self.stage.has_new_start) || self.player.feet().y < self.stage.lowest {
            let Stage { world, start, framing, .. } = &mut self.stage;
            self.player.put_at(world, *start)?;
            self.camera = Viewpoint::new(*framing, self.settings.camera);
        }
        Ok(())
    }

    /// Moves what goes by frames and not by ticks. `played` of the frame's `dt` seconds have passed in the game.
    pub fn animate(&mut self, tick_fraction: f32, played: f32, dt: f32) {
        let world = &self.stage.world;
        self.tick_fraction = tick_fraction;
        if played > 0.0 {
            self.player.animate(world, tick_fraction, played);
        }
        let followed = self.camera.follow(world, &self.player, tick_fraction, dt);
        self.stage.note_faults(followed.err());
    }

    /// What the player of a headless run does in this tick.
    pub fn scripted_input(&mut self, tick: u64) -> Input {
        let Some(mut input) = self.scene.demonstrate(&self.stage.world, &self.player) else {
            return script::input_at(tick);
        };
        // A scene steers as if the camera looked along −Z, but that turns with a ship.
        let way = input.stick.direction(Vector::NEG_Z, Vector::Y);
        let ahead = self.camera.forward().with_y(0.0).normalize_or_zero();
        input.stick = Stick::new(way.dot(ahead.cross(Vector::Y)), way.dot(ahead));
        input
    }

    /// Plays a frame that holds exactly one tick.
    pub fn play_tick(&mut self, input: &Input) -> Result<(), Error> {
        self.take_input(input, None);
        self.tick()?;
        self.animate(1.0, TICK, TICK);
        Ok(())
    }

    pub fn sketch(&self) -> Sketch {
        let mut sketch = Sketch::default();
        self.scene.sketch(&self.stage.world, &self.player, &mut sketch);
        if self.shows_debug_lines {
            self.scene.sketch_debug_lines(&self.stage.world, &mut sketch);
            self.player.sketch_debug_lines(&self.stage.world, self.tick_fraction, &mut sketch);
        }
        sketch
    }
}
