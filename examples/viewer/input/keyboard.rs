//! Which keys are down.

use super::{Device, Input};
use footwork::Stick;
use kiss3d::event::{Action, Key, WindowEvent};

#[derive(Default)]
pub struct Keyboard {
    down: Vec<Key>,
    pressed_this_frame: Vec<Key>,
}

impl Keyboard {
    pub fn begin_frame(&mut self) {
        self.pressed_this_frame.clear();
    }

    pub fn handle(&mut self, event: WindowEvent, input: &mut Input) {
        match event {
            // Key repeat arrives as more presses.
            WindowEvent::Key(key, Action::Press, _) if !self.down.contains(&key) => {
                self.down.push(key);
                self.pressed_this_frame.push(key);
                input.device = Device::Keyboard;
            }
            WindowEvent::Key(key, Action::Release, _) => self.down.retain(|&held| held != key),
            _ => {}
        }
    }

    pub fn was_pressed(&self, key: Key) -> bool {
        self.pressed_this_frame.contains(&key)
    }

    pub fn is_down(&self, key: Key) -> bool {
        self.down.contains(&key) || self.was_pressed(key)
    }

    pub fn stick(&self) -> Stick {
        let axis = |less, more| f32::from(self.is_down(more)) - f32::from(self.is_down(less));
        Stick::new(axis(Key::A, Key::D), axis(Key::S, Key::W))
    }
}
