//! The panel for tuning, in egui, and the box that shows notes and errors.

mod choice;
mod events;
mod files;
mod plots;
mod sliders;

use crate::input::Command;
use crate::options::Options;
use crate::play::Play;
use crate::settings::PRESETS;
use crate::timeline::{LONGEST_REWIND, MOST_BODIES};
use choice::choice;
use events::Sorter;
use files::Files;
use kiss3d::egui::{self, Align2, CollapsingHeader, Context, ScrollArea, Slider, Ui};
use kiss3d::event::WindowEvent;
use kiss3d::window::Window;
use sliders::Sliders;

/// In points.
const WIDTH: f32 = 330.0;
const MARGIN: f32 = 10.0;
const OPENER: [f32; 2] = [76.0, 40.0];
/// The height of a window's title and frame.
const FRAME: f32 = 50.0;
/// In a narrower window it starts as a button, as it would hide the player.
const ROOMY_WIDTH: f32 = 900.0;
const MOST_NOTES: usize = 100;

pub struct Panel {
    sorter: Sorter,
    sliders: Sliders,
    files: Files,
    notes: Vec<String>,
    /// Until the user chooses, it goes by the window's width.
    is_open: Option<bool>,
}

impl Panel {
    pub fn new(options: &Options) -> Self {
        let (sorter, sliders, notes) = Default::default();
        Self { sorter, sliders, files: Files::new(options), notes, is_open: None }
    }

    /// Leaves egui the window's events that are meant for it, and returns those that are for the game.
    pub fn take_own_events(&mut self, window: &Window, is_mouse_captured: bool) -> Vec<WindowEvent> {
        self.sorter.sort(window, is_mouse_captured)
    }

    /// Shows `notes` until they are closed.
    pub fn show_notes(&mut self, notes: Vec<String>) {
        self.notes.extend(notes);
        self.notes.drain(..self.notes.len().saturating_sub(MOST_NOTES));
    }

    pub fn is_showing(&self, note: &String) -> bool {
        self.notes.contains(note)
    }

    /// Returns the commands of the buttons that were pressed.
    pub fn show(&mut self, context: &Context, play: &mut Play, is_shown: bool) -> Vec<Command> {
        let (room, mut commands) = (context.content_rect().size(), Vec::new());
        let was_open = self.is_open.unwrap_or(room.x >= ROOMY_WIDTH);
        let (mut is_open, corner) = (was_open, [-MARGIN, MARGIN]);
        if is_shown && !was_open {
            let area = egui::Area::new("opener".into()).anchor(Align2::RIGHT_TOP, corner);
            is_open = area.show(context, |ui| ui.add_sized(OPENER, egui::Button::new("Tuning")).clicked()).inner;
        } else if is_shown {
            let window = egui::Window::new("Tuning").anchor(Align2::RIGHT_TOP, corner).auto_sized();
            window.collapsible(false).open(&mut is_open).show(context, |ui| {
                ui.set_width(WIDTH.min(room.x - 4.0 * MARGIN));
                let height = room.y - 2.0 * MARGIN - FRAME;
                ScrollArea::vertical()
                    .max_height(height)
                    .min_scrolled_height(height)
                    .show(ui, |ui| self.contents(ui, play, &mut commands));
            });
        }
        if is_open != was_open {
            self.is_open = Some(is_open);
        }
        self.notes_box(context, is_shown && is_open && room.x >= ROOMY_WIDTH);
        commands
    }

    fn contents(&mut self, ui: &mut Ui, play: &mut Play, commands: &mut Vec<Command>) {
        let mut button = |ui: &mut Ui, label: &str, is_on: bool, command| {
            commands.extend(ui.add(egui::Button::new(label).selected(is_on)).clicked().then_some(command));
        };
        ui.horizontal_wrapped(|ui| {
            if let Some(index) = choice(ui, "scene", play.programme.name(), play.programme.names()) {
                play.show(play.programme.at(index));
            }
            button(ui, "Restart", false, Command::Restart);
            button(ui, "First person", play.game.player.is_first_person, Command::ToggleFirstPerson);
            button(ui, "Lines", play.game.shows_debug_lines, Command::ToggleDebugLines);
        });
        ui.horizontal(|ui| {
            button(ui, "Pause", play.timeline.is_paused, Command::Pause);
            button(ui, "Step", false, Command::Step);
            ui.add(Slider::new(&mut play.timeline.speed, 0.05..=1.0).suffix("×").text("speed"));
        });
        rewinder(ui, play);
        plots::show(ui, &play.game.track);
        ui.separator();
        ui.horizontal_wrapped(|ui| {
            let tuning = &mut play.tuning;
            if let Some(index) = choice(ui, "preset", PRESETS[tuning.preset()].name, PRESETS.map(|it| it.name)) {
                tuning.take_preset(index);
            }
            if ui.button("Reset all").clicked() {
                tuning.reset();
            }
            button(ui, "As Rust", false, Command::PrintSettings);
        });
        self.files.settings_row(ui, play);
        self.sliders.show(ui, &mut play.tuning);
        CollapsingHeader::new("your own art").show(ui, |ui| {
            self.files.art_rows(ui, play);
            if play.game.stage.level.is_some() {
                button(ui, "Colour by slope", play.game.shows_slopes, Command::ToggleSlopes);
            }
        });
    }

    fn notes_box(&mut self, context: &Context, is_beside_panel: bool) {
        let aside = if is_beside_panel { 0.5 * WIDTH + MARGIN } else { 0.0 };
        let (room, mut is_open) = (context.content_rect().size(), !self.notes.is_empty());
        if is_open {
            let window = egui::Window::new("Notes").anchor(Align2::CENTER_BOTTOM, [-aside, -MARGIN]).auto_sized();
            window.collapsible(false).open(&mut is_open).show(context, |ui| {
                ui.set_width((1.5 * WIDTH).min(room.x - 4.0 * MARGIN));
                ScrollArea::vertical()
                    .max_height(0.25 * room.y)
                    .stick_to_bottom(true)
                    .show(ui, |ui| ui.label(self.notes.join("\n")));
            });
        }
        self.notes.retain(|_| is_open);
    }
}

fn rewinder(ui: &mut Ui, play: &mut Play) {
    let mut seconds = 0.0 - play.timeline.rewound_by(&play.game);
    let response = ui.scope(|ui| {
        ui.spacing_mut().slider_width = 0.6 * ui.available_width();
        let slider = Slider::new(&mut seconds, -LONGEST_REWIND..=0.0).fixed_decimals(1).suffix(" s").text("rewind");
        ui.add_enabled(play.timeline.can_rewind(), slider.clamping(egui::SliderClamping::Edits))
    });
    if response.inner.on_disabled_hover_text(format!("A scene of over {MOST_BODIES} bodies is not recorded")).changed()
    {
        play.timeline.rewind_to(&mut play.game, -seconds);
    }
}
