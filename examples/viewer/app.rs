//! The frame loop, in a window or on a page.

use crate::host::{self, Mouse};
use crate::hud::{Hud, pixels_per_unit};
use crate::input::{Command, Controls, Device, Input};
use crate::options::Options;
use crate::panel::Panel;
use crate::play::Play;
use crate::render::{Lens, Renderer};
use footwork::input::{Gamepads, Pads};
use kiss3d::event::{Action, MouseButton, WindowEvent};
use kiss3d::window::Window;
use std::time::Duration;
use web_time::Instant;

/// In m/s: a little faster than the landing from an ordinary jump.
const HARD_LANDING: f32 = 7.0;
const CAPTURED_RADIANS_PER_POINT: f32 = 0.003;

pub struct App {
    pub play: Play,
    controls: Controls,
    mouse: Mouse,
    panel: Panel,
    shows_help: bool,
    traces: bool,
    renderer: Renderer,
    /// Last, because it must outlive the nodes that were made with its graphics device.
    pub window: Window,
}

impl App {
    /// Nothing here may fail: kiss3d panics if a window is dropped before its first frame.
    pub fn new(mut window: Window, play: Play, controls: Controls, options: &Options) -> Self {
        let (renderer, panel) = (Renderer::new(&mut window, &play.game), Panel::new(options));
        Self {
            play,
            controls,
            mouse: Mouse::default(),
            panel,
            shows_help: true,
            traces: options.trace,
            renderer,
            window,
        }
    }

    pub async fn play_live(&mut self, options: &Options) {
        let (mut gamepads, no_pads) = (open_gamepads(options), Pads::new());
        let mut ticks_left = options.ticks.unwrap_or(u64::MAX);
        let mut last_frame = Instant::now();
        loop {
            host::wait_for_frame(last_frame.elapsed());
            let dt = std::mem::replace(&mut last_frame, Instant::now()).elapsed().as_secs_f32();
            let mut input = self.read_input(gamepads.as_mut().map_or(&no_pads, Gamepads::poll), dt.min(0.25));
            let quits = host::CAN_QUIT && input.pressed.contains(&Command::Quit) && !self.mouse.is_captured();
            self.take_panel_and_files(&mut input);

            let Play { game, timeline, .. } = &mut self.play;
            let lens = Lens::new(game.camera.pose(), self.window.size().as_vec2());
            let was_first_person = game.player.is_first_person;
            game.take_input(&input, input.click.map(|pixel| lens.direction_through(pixel)));
            if game.player.is_first_person != was_first_person || input.pressed.contains(&Command::Quit) {
                let uses_mouse = matches!(input.device, Device::Keyboard | Device::Mouse);
                self.mouse.capture(&self.window, game.player.is_first_person && !was_first_person && uses_mouse);
            }
            let outcome = timeline.play(game, dt, ticks_left, |game| {
                ticks_left -= 1;
                if let Some((gamepads, impact)) = gamepads.as_mut().zip(game.player.landing_speed())
                    && impact > HARD_LANDING
                    && input.device == Device::Gamepad
                {
                    gamepads.rumble((impact / (2.0 * HARD_LANDING)).min(1.0), Duration::from_millis(160));
                }
            });
            game.stage.note_faults(outcome.err());

            if !self.draw(input.device).await || ticks_left == 0 || quits {
                return;
            }
        }
    }

    fn read_input(&mut self, pads: &Pads, dt: f32) -> Input {
        let (size, is_captured) = (self.window.size().as_vec2(), self.mouse.is_captured());
        let resized = self.controls.set_window(size, pixels_per_unit(&self.window));
        self.play.game.stage.note_faults(resized.err());
        let mut events = self.panel.take_own_events(&self.window, is_captured);
        let motion = self.mouse.motion(&self.window, &events);
        let is_click =
            |event: &WindowEvent| matches!(event, WindowEvent::MouseButton(MouseButton::Button1, Action::Press, _));
        let has_clicked = events.iter().any(is_click);
        let captures = has_clicked && !is_captured && self.play.game.player.is_first_person;
        if captures {
            self.mouse.capture(&self.window, true);
        }
        if is_captured || captures {
            events.retain(|event| {
                !matches!(event, WindowEvent::CursorPos(..) | WindowEvent::MouseButton(_, Action::Press, _))
            });
        }
        let mut input = self.controls.read(events, pads, dt);
        input.look += motion.with_y(-motion.y) * CAPTURED_RADIANS_PER_POINT;
        input.click = input.click.or((is_captured && has_clicked).then_some(0.5 * size));
        input
    }

    /// The panel's buttons give commands, as keys do.
    fn take_panel_and_files(&mut self, input: &mut Input) {
        let Self { window, panel, play, shows_help, .. } = self;
        *shows_help ^= input.pressed.contains(&Command::ToggleHelp);
        play.open(host::take_files(window));
        window.draw_ui(|context| input.pressed.extend(panel.show(context, play, *shows_help)));
        input.pressed.iter().for_each(|command| play.obey(*command));
        if input.pressed.contains(&Command::PrintSettings) {
            host::say(&play.tuning.as_rust());
            panel.show_notes(vec![play.tuning.as_rust()]);
        }
        play.apply_tuning();
    }

    /// Returns false once the window has been closed.
    pub async fn draw(&mut self, device: Device) -> bool {
        let Self { play, window, renderer, controls, panel, shows_help, .. } = self;
        // A fault may come again in every tick.
        let fault = play.game.stage.fault.take().map(|fault| format!("Warning: {fault}"));
        play.notes.extend(fault.filter(|fault| !panel.is_showing(fault)));
        play.notes.iter().for_each(|note| host::note(note));
        panel.show_notes(std::mem::take(&mut play.notes));
        if std::mem::take(&mut play.has_new_stage) {
            *renderer = Renderer::new(window, &play.game);
        }
        let hud = Hud { play, device, controls, shows_help: *shows_help };
        let is_open = renderer.draw(window, &play.game, |painter, lens| hud.paint(painter, lens)).await;
        if self.traces {
            let (game, size) = (&play.game, window.size());
            host::say(&format!(
                "scene={} device={device:?} size={}x{} {}",
                game.name,
                size.x,
                size.y,
                game.player.trace()
            ));
        }
        is_open
    }
}

fn open_gamepads(options: &Options) -> Option<Gamepads> {
    let mut gamepads =
        Gamepads::new().inspect_err(|error| host::note(&format!("Note: {error}. Use the mouse or keys."))).ok()?;
    options.invert.iter().for_each(|axis| gamepads.pads_mut().set_inverted(*axis, true));
    Some(gamepads)
}
