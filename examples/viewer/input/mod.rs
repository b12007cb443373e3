//! From the keyboard, the mouse, fingers and pads to one [`Input`] a frame.

mod bindings;
mod buttons;
mod keyboard;
mod pointer;
pub mod script;

pub use bindings::{Command, HELP};

use bindings::BINDINGS;
use buttons::{Button, Buttons};
use footwork::Stick;
use footwork::input::{PadButton, Pads, TouchStick};
use keyboard::Keyboard;
use kiss3d::event::WindowEvent;
use pointer::Pointer;
use rapier3d::glamx::Vec2;

/// Radians a second at full tilt, across and up.
const PAD_LOOK_RATE: Vec2 = Vec2::new(2.8, 1.6);
const HELD_ZOOM_STEPS_PER_SECOND: f32 = 8.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Device {
    #[default]
    Keyboard,
    Mouse,
    Touch,
    Gamepad,
    Script,
}

/// What the player asked for during one frame.
#[derive(Default)]
pub struct Input {
    /// The one used last.
    pub device: Device,
    pub stick: Stick,
    /// Radians to turn the view right and up.
    pub look: Vec2,
    pub zoom_steps: f32,
    /// The pixel of a click or tap that did not become a drag.
    pub click: Option<Vec2>,
    /// Includes a tap that began and ended within the frame.
    pub held: Vec<Command>,
    pub pressed: Vec<Command>,
}

pub struct Controls {
    keyboard: Keyboard,
    pointer: Pointer,
    buttons: Buttons,
    device: Device,
}

impl Controls {
    /// `device` is the one to expect.
    pub fn new(device: Device) -> Result<Self, footwork::Error> {
        Ok(Self { keyboard: Keyboard::default(), pointer: Pointer::new(1.0)?, buttons: Buttons::default(), device })
    }

    /// For a window of so many `pixels`, with `scale` of those to one of the HUD's units.
    pub fn set_window(&mut self, pixels: Vec2, scale: f32) -> Result<(), footwork::Error> {
        self.buttons.place(pixels, scale);
        self.pointer.set_scale(scale)
    }

    pub fn buttons(&self) -> &[Button] {
        &self.buttons.0
    }

    pub fn touch_stick(&self) -> &TouchStick {
        self.pointer.touch_stick()
    }

    pub fn read(&mut self, events: impl IntoIterator<Item = WindowEvent>, pads: &Pads, dt: f32) -> Input {
        let mut input = Input { device: self.device, ..Input::default() };
        self.keyboard.begin_frame();
        for event in events {
            self.keyboard.handle(event, &mut input);
            match self.buttons.handle(event) {
                Some(command) => {
                    input.device = Device::Touch;
                    input.pressed.push(command);
                    input.held.extend((command != Command::Sprint).then_some(command));
                }
                None => self.pointer.handle(event, &mut input),
            }
        }
        input.held.extend(self.buttons().iter().filter(|button| button.is_down()).map(|button| button.command));

        self.keyboard.pass_time(dt);

        for (command, keys, buttons) in BINDINGS {
            let pad_holds = holds_chord(pads, buttons);
            let pad_pressed = pad_holds && buttons.iter().any(|&button| pads.was_pressed(button));
            if pad_holds || keys.iter().any(|&key| self.keyboard.is_down(key)) {
                input.held.push(command);
            }
            if pad_pressed || keys.iter().any(|&key| self.keyboard.was_pressed(key)) {
                input.pressed.push(command);
            }
            if pad_pressed {
                input.device = Device::Gamepad;
            }
        }

        let (left, right) = (pads.left_stick(), pads.right_stick());
        if left != Stick::ZERO || right != Stick::ZERO {
            input.device = Device::Gamepad;
        }
        let sticks = [left, self.touch_stick().stick(), self.keyboard.stick()];
        input.stick = sticks.into_iter().max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
        input.look += Vec2::new(right.x(), right.y()) * PAD_LOOK_RATE * dt;
        let zoom = |command| f32::from(input.held.contains(&command)) * HELD_ZOOM_STEPS_PER_SECOND * dt;
        input.zoom_steps += zoom(Command::ZoomIn) - zoom(Command::ZoomOut);
        self.device = input.device;
        input
    }
}

/// Whether all of `buttons` are down, and not as part of a longer chord.
fn holds_chord(pads: &Pads, buttons: &[PadButton]) -> bool {
    let is_down = |chord: &[PadButton]| chord.iter().all(|&button| pads.is_down(button));
    let extends =
        |chord: &[PadButton]| chord.len() > buttons.len() && buttons.iter().all(|button| chord.contains(button));
    is_down(buttons) && !BINDINGS.iter().any(|(_, _, chord)| extends(chord) && is_down(chord))
}

#[cfg(test)]
mod tests;
