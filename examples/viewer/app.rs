//! The frame loop, with a window or without.

use crate::display::{Display, save_frame};
use crate::game::{Game, TICK};
use crate::hud::{Hud, pixels_per_unit};
use crate::input::{Command, Controls, Device, Input};
use crate::level::Level;
use crate::options::Options;
use crate::render::{Lens, Renderer};
use crate::scenes::Programme;
use crate::tuning::Tuning;
use footwork::input::{FixedClock, Gamepads, Pads};
use kiss3d::window::Window;
use std::error::Error;
use std::io::Write;
use std::path::Path;
use std::time::{Duration, Instant};

const HEADLESS_TICKS: u64 = 120;
const HEADLESS_PICTURE: &str = "footwork.png";
/// In m/s: a little faster than the landing from an ordinary jump.
const HARD_LANDING: f32 = 7.0;

pub fn run(options: &Options) -> Result<(), Box<dyn Error>> {
    // A bad level is reported before any window opens.
    let level = options.level.as_deref().map(Level::load).transpose()?;
    let scene = options.scene.as_deref().or(options.agents.and(Some("crowd")));
    let programme = Programme::new(scene, level, options.agents);
    let Display { window, is_headless } = Display::open(options.size, options.headless)?;
    let mut app = App::new(window, programme, options.trace)?;
    app.game.shows_debug_lines = options.debug_lines;

    let mut picture = options.screenshot.as_deref();
    if is_headless {
        app.play_script(options.ticks.unwrap_or(HEADLESS_TICKS))?;
        picture = picture.or(Some(Path::new(HEADLESS_PICTURE)));
    } else {
        app.play_live(options.ticks.unwrap_or(u64::MAX))?;
    }
    picture.map_or(Ok(()), |path| app.save_picture(path))
}

struct App {
    programme: Programme,
    game: Game,
    tuning: Tuning,
    controls: Controls,
    shows_help: bool,
    traces: bool,
    renderer: Renderer,
    /// Last, because it must outlive the nodes that were made with its graphics device.
    window: Window,
}

impl App {
    fn new(mut window: Window, programme: Programme, traces: bool) -> Result<Self, footwork::Error> {
        let tuning = Tuning::default();
        let game = Game::new(&programme, tuning.config())?;
        let controls = Controls::new(pixels_per_unit(window.size().as_vec2()))?;
        let renderer = Renderer::new(&mut window, &game.stage);
        Ok(Self { programme, game, tuning, controls, shows_help: true, traces, renderer, window })
    }

    /// Draws only the last frame, since software rendering is far slower than the physics.
    fn play_script(&mut self, ticks: u64) -> Result<(), footwork::Error> {
        for tick in 0..ticks {
            let input = self.game.scripted_input(tick);
            self.game.play_tick(&input)?;
        }
        self.draw(Device::Script);
        Ok(())
    }

    fn play_live(&mut self, mut ticks_left: u64) -> Result<(), footwork::Error> {
        let mut gamepads = Gamepads::new().inspect_err(|error| eprintln!("Note: {error}. Use the mouse or keys.")).ok();
        let no_pads = Pads::new();
        let mut clock = FixedClock::new(TICK)?;
        let mut last_frame = Instant::now();
        loop {
            let dt = std::mem::replace(&mut last_frame, Instant::now()).elapsed().as_secs_f32();
            let pads = gamepads.as_mut().map_or(&no_pads, Gamepads::poll);
            let input = self.controls.read(self.window.events().iter().map(|event| event.value), pads, dt.min(0.25));
            self.obey(&input)?;

            let lens = Lens::new(&self.game.camera, self.window.size().as_vec2());
            self.game.take_input(&input, input.click.map(|pixel| lens.direction_through(pixel)));
            // Where ticks cost more than they simulate, as in a huge crowd, catching up would only stall the frames.
            let affordable = if self.game.tick_seconds > TICK { 1 } else { ticks_left };
            for _ in 0..u64::from(clock.advance(dt)).min(affordable).min(ticks_left) {
                self.game.tick()?;
                ticks_left -= 1;
                if let Some((gamepads, impact)) = gamepads.as_mut().zip(self.game.player.landing_speed())
                    && impact > HARD_LANDING
                    && input.device == Device::Gamepad
                {
                    gamepads.rumble((impact / (2.0 * HARD_LANDING)).min(1.0), Duration::from_millis(160));
                }
            }
            self.game.animate(clock.fraction(), dt);

            if !self.draw(input.device) || ticks_left == 0 || input.pressed.contains(&Command::Quit) {
                return Ok(());
            }
        }
    }

    /// Carries out the commands that are for the viewer and not for the walker.
    fn obey(&mut self, input: &Input) -> Result<(), footwork::Error> {
        for command in &input.pressed {
            match command {
                Command::NextScene => self.change_scene(1)?,
                Command::PreviousScene => self.change_scene(-1)?,
                Command::Restart => self.change_scene(0)?,
                Command::ToggleDebugLines => self.game.shows_debug_lines ^= true,
                Command::ToggleHelp => self.shows_help ^= true,
                Command::NextSetting => self.tuning.choose(1),
                Command::PreviousSetting => self.tuning.choose(-1),
                Command::RaiseSetting => self.tune(1.0)?,
                Command::LowerSetting => self.tune(-1.0)?,
                Command::PrintSettings => say(&self.tuning.as_rust()),
                _ => {}
            }
        }
        Ok(())
    }

    fn change_scene(&mut self, by: isize) -> Result<(), footwork::Error> {
        self.programme.advance(by);
        let shows_debug_lines = self.game.shows_debug_lines;
        let is_first_person = self.game.player.is_first_person;
        self.game = Game::new(&self.programme, self.tuning.config())?;
        self.game.player.is_first_person = is_first_person;
        self.game.shows_debug_lines = shows_debug_lines;
        self.renderer = Renderer::new(&mut self.window, &self.game.stage);
        Ok(())
    }

    fn tune(&mut self, steps: f32) -> Result<(), footwork::Error> {
        self.tuning.adjust(steps);
        self.game.player.hero.walker.set_config(self.tuning.config())
    }

    fn draw(&mut self, device: Device) -> bool {
        if let Some(fault) = self.game.stage.fault.take() {
            eprintln!("Warning: {fault}");
        }
        let (game, tuning, shows_help) = (&self.game, &self.tuning, self.shows_help);
        let hud = Hud { game, tuning, device, touch_stick: self.controls.touch_stick(), shows_help };
        let is_open = self.renderer.draw(&mut self.window, game, |painter, lens| hud.paint(painter, lens));
        if self.traces {
            say(&format!("scene={} device={device:?} {}", game.name, game.player.trace()));
        }
        is_open
    }

    fn save_picture(&self, path: &Path) -> Result<(), Box<dyn Error>> {
        let path = std::path::absolute(path)?;
        save_frame(&self.window, &path).map_err(|error| format!("cannot save {}: {error}", path.display()))?;
        say(&format!("Saved the picture to {}", path.display()));
        Ok(())
    }
}

/// Unlike `println!`, carries on when the output is a pipe that has closed.
fn say(line: &str) {
    writeln!(std::io::stdout(), "{line}").ok();
}
