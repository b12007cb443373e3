//! Which keys are down.
//!
//! On Wayland and macOS a key that is let go in another window sends no release, and kiss3d does not report the loss of
//! focus. So all keys are let go at a sign of it.

use super::{Device, Input};
use footwork::Stick;
use kiss3d::event::{Action, Key, WindowEvent};

/// These begin a switch of windows, and the viewer has no other use for them.
const SWITCHING_KEYS: [Key; 4] = [Key::LAlt, Key::RAlt, Key::LWin, Key::RWin];
/// A key that has been repeating, and then does not for this many seconds, is no longer heard.
const LONGEST_SILENCE: f32 = 0.7;

#[derive(Default)]
pub struct Keyboard {
    down: Vec<Key>,
    pressed_this_frame: Vec<Key>,
    /// The seconds since a key repeated, unless another has moved since, which may rightly end that.
    silent_for: Option<f32>,
}

impl Keyboard {
    pub fn begin_frame(&mut self) {
        self.pressed_this_frame.clear();
    }

    pub fn handle(&mut self, event: WindowEvent, input: &mut Input) {
        let WindowEvent::Key(key, action, _) = event else { return };
        self.silent_for = None;
        match action {
            Action::Press if SWITCHING_KEYS.contains(&key) => self.down.clear(),
            // Key repeat arrives as more presses.
            Action::Press if self.down.contains(&key) => self.silent_for = Some(0.0),
            Action::Press => {
                self.down.push(key);
                self.pressed_this_frame.push(key);
                input.device = Device::Keyboard;
            }
            Action::Release => self.down.retain(|&held| held != key),
        }
    }

    pub fn pass_time(&mut self, dt: f32) {
        self.silent_for = self.silent_for.map(|seconds| seconds + dt);
        if self.silent_for.take_if(|seconds| *seconds > LONGEST_SILENCE).is_some() {
            self.down.clear();
        }
    }

    pub fn was_pressed(&self, key: Key) -> bool {
        self.pressed_this_frame.contains(&key)
    }

    pub fn is_down(&self, key: Key) -> bool {
        self.down.contains(&key) || self.was_pressed(key)
    }

    pub fn stick(&self) -> Stick {
        let tilt = |keys: [Key; 2]| f32::from(keys.into_iter().any(|key| self.is_down(key)));
        Stick::new(
            tilt([Key::D, Key::Right]) - tilt([Key::A, Key::Left]),
            tilt([Key::W, Key::Up]) - tilt([Key::S, Key::Down]),
        )
    }
}
