//! The frame loop, with a window or without.

use crate::display::{Display, save_frame};
use crate::game::{Game, TICK};
use crate::hud::{Hud, pixels_per_unit};
use crate::input::{Command, Controls, Device, Input};
use crate::level::Level;
use crate::options::Options;
use crate::puppet::{Costume, Puppet};
use crate::read::warn;
use crate::render::{Lens, Renderer};
use crate::scenes::Programme;
use crate::tuning::Tuning;
use footwork::input::{FixedClock, Gamepads, PadAxis, Pads};
use kiss3d::window::Window;
use std::error::Error;
use std::io::Write;
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

const HEADLESS_TICKS: u64 = 120;
const HEADLESS_PICTURE: &str = "footwork.png";
/// In m/s: a little faster than the landing from an ordinary jump.
const HARD_LANDING: f32 = 7.0;
/// Nothing waits for the display while the window is minimised, so frames would spin a core.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);

pub fn run(options: &Options) -> Result<(), Box<dyn Error>> {
    // A bad file is reported before any window opens.
    let level = options.level.as_deref().map(|path| load_level(path, options)).transpose()?;
    let costume = options.character.as_deref().map(|path| load_costume(path, options)).transpose()?;
    let scene = options.scene.as_deref().or(options.agents.and(Some("crowd")));
    let programme = Programme::new(scene, level, options.agents);
    let Display { window, is_headless } = Display::open(options.size, options.headless)?;
    let mut app = App::new(window, programme, costume, Tuning::of_preset(&options.preset), options.trace)?;
    app.game.shows_slopes = options.slopes;
    app.game.shows_debug_lines = options.debug_lines;

    let mut picture = options.screenshot.as_deref();
    if is_headless {
        app.play_script(options.ticks.unwrap_or(HEADLESS_TICKS))?;
        picture = picture.or(Some(Path::new(HEADLESS_PICTURE)));
    } else {
        app.play_live(options.ticks.unwrap_or(u64::MAX), open_gamepads(&options.invert))?;
    }
    picture.map_or(Ok(()), |path| app.save_picture(path))
}

fn load_level(path: &Path, options: &Options) -> Result<Level, Box<dyn Error>> {
    let level = Level::load(path, options.placing, options.start)?;
    warn(path, &level.warnings);
    Ok(level)
}

fn load_costume(path: &Path, options: &Options) -> Result<Rc<Costume>, Box<dyn Error>> {
    let costume = Costume::load(path, &options.clip, Tuning::default().config().body.height)?;
    warn(path, &costume.file.warnings);
    say(&format!("The clips for {}, which --clip STATE=CLIP changes:", path.display()));
    costume.cast_list().iter().for_each(|line| say(line));
    Ok(Rc::new(costume))
}

fn open_gamepads(inverted: &[PadAxis]) -> Option<Gamepads> {
    let mut gamepads = Gamepads::new().inspect_err(|error| eprintln!("Note: {error}. Use the mouse or keys.")).ok()?;
    inverted.iter().for_each(|axis| gamepads.pads_mut().set_inverted(*axis, true));
    Some(gamepads)
}

struct App {
    programme: Programme,
    costume: Option<Rc<Costume>>,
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
    fn new(
        mut window: Window,
        programme: Programme,
        costume: Option<Rc<Costume>>,
        tuning: Tuning,
        traces: bool,
    ) -> Result<Self, footwork::Error> {
        let mut game = Game::new(&programme, tuning.config())?;
        game.player.puppet = costume.clone().map(Puppet::new);
        let controls = Controls::new(pixels_per_unit(window.size().as_vec2()))?;
        let renderer = Renderer::new(&mut window, &game);
        Ok(Self { programme, costume, game, tuning, controls, shows_help: true, traces, renderer, window })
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

    fn play_live(&mut self, mut ticks_left: u64, mut gamepads: Option<Gamepads>) -> Result<(), footwork::Error> {
        let no_pads = Pads::new();
        let mut clock = FixedClock::new(TICK)?;
        let mut last_frame = Instant::now();
        loop {
            std::thread::sleep(SHORTEST_FRAME.saturating_sub(last_frame.elapsed()));
            let dt = std::mem::replace(&mut last_frame, Instant::now()).elapsed().as_secs_f32();
            let pads = gamepads.as_mut().map_or(&no_pads, Gamepads::poll);
            self.controls.set_scale(pixels_per_unit(self.window.size().as_vec2()))?;
            let input = self.controls.read(self.window.events().iter().map(|event| event.value), pads, dt.min(0.25));
            self.obey(&input)?;

            let lens = Lens::new(self.game.camera.pose(), self.window.size().as_vec2());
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
                Command::ToggleSlopes => self.game.shows_slopes ^= true,
                Command::ToggleHelp => self.shows_help ^= true,
                Command::NextSetting => self.tuning.choose(1),
                Command::PreviousSetting => self.tuning.choose(-1),
                Command::RaiseSetting => self.tune(1.0)?,
                Command::LowerSetting => self.tune(-1.0)?,
                Command::NextPreset => {
                    self.tuning.take_next_preset();
                    self.apply_tuning()?;
                }
                Command::PrintSettings => say(&self.tuning.as_rust()),
                _ => {}
            }
        }
        Ok(())
    }

    fn change_scene(&mut self, by: isize) -> Result<(), footwork::Error> {
        self.programme.advance(by);
        let old = std::mem::replace(&mut self.game, Game::new(&self.programme, self.tuning.config())?);
        self.game.player.puppet = self.costume.clone().map(Puppet::new);
        self.game.player.is_first_person = old.player.is_first_person;
        self.game.shows_debug_lines = old.shows_debug_lines;
        self.game.shows_slopes = old.shows_slopes;
        self.renderer = Renderer::new(&mut self.window, &self.game);
        Ok(())
    }

    fn tune(&mut self, steps: f32) -> Result<(), footwork::Error> {
        self.tuning.adjust(steps);
        self.apply_tuning()
    }

    fn apply_tuning(&mut self) -> Result<(), footwork::Error> {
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
