//! Telling the events that are for the panel from those that are for the game.

use crate::host;
use kiss3d::egui::{Order, pos2};
use kiss3d::event::{Action, TouchAction, WindowEvent};
use kiss3d::window::Window;
use std::collections::HashMap;

/// Kiss3d gives egui a notch of the wheel as less than a row.
const SCROLL_GAIN: f64 = 5.0;

#[derive(Default)]
pub struct Sorter {
    cursor: (f64, f64),
    /// Those that are down, and whether each came down on the panel.
    fingers: HashMap<u64, bool>,
}

impl Sorter {
    /// Keys are the game's unless text is being typed. A drag belongs to where it began.
    pub fn sort(&mut self, window: &Window, is_mouse_captured: bool) -> Vec<WindowEvent> {
        let (context, scale) = (window.egui_context(), window.scale_factor());
        let is_on_panel = |(x, y): (f64, f64)| {
            let layer = context.layer_id_at(pos2((x / scale) as f32, (y / scale) as f32));
            !is_mouse_captured && layer.is_some_and(|layer| layer.order != Order::Background)
        };
        let (is_typing, mut for_game) = (context.text_edit_focused(), Vec::new());
        for mut event in window.events().iter() {
            let (is_games, is_panels) = match &mut event.value {
                WindowEvent::Key(_, Action::Release, _) => (true, true),
                WindowEvent::Key(..) | WindowEvent::Char(_) => (!is_typing, is_typing),
                WindowEvent::CursorPos(x, y, _) => {
                    self.cursor = (*x, *y);
                    // A page also reports each finger as the cursor.
                    (true, !is_mouse_captured && self.fingers.is_empty())
                }
                WindowEvent::MouseButton(_, Action::Press, _) => (!is_on_panel(self.cursor), !is_mouse_captured),
                WindowEvent::Scroll(_, up, _) if is_on_panel(self.cursor) => {
                    *up *= SCROLL_GAIN;
                    (false, true)
                }
                WindowEvent::Touch(finger, x, y, action, _) => {
                    (*x, *y) = (*x * host::touch_scale(window), *y * host::touch_scale(window));
                    let is_panels = *self.fingers.entry(*finger).or_insert_with(|| is_on_panel((*x, *y)));
                    if matches!(action, TouchAction::End | TouchAction::Cancel) {
                        self.fingers.remove(finger);
                    }
                    (!is_panels, is_panels)
                }
                _ => (true, true),
            };
            event.inhibited = !is_panels;
            for_game.extend(is_games.then_some(event.value));
        }
        for_game
    }
}
