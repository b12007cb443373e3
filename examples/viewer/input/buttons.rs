//! The buttons on a touch screen.

use super::Command;
use kiss3d::event::{TouchAction, WindowEvent};
use rapier3d::glamx::Vec2;

/// Each with its middle, from the bottom right corner, and its radius, in the HUD's units.
const LAYOUT: [(Command, &str, Vec2, f32); 5] = [
    (Command::Jump, "Jump", Vec2::new(85.0, 85.0), 56.0),
    (Command::Crouch, "Crouch", Vec2::new(200.0, 60.0), 38.0),
    (Command::Dash, "Dash", Vec2::new(180.0, 160.0), 38.0),
    (Command::Act, "Act", Vec2::new(68.0, 200.0), 38.0),
    (Command::Sprint, "Sprint", Vec2::new(68.0, 295.0), 38.0),
];
/// A thumb may miss a button by this share of its radius.
const LEEWAY: f32 = 0.2;

/// In pixels.
pub struct Button {
    pub command: Command,
    pub label: &'static str,
    pub middle: Vec2,
    pub radius: f32,
    finger: Option<u64>,
    /// Sprint stays on until it is pressed again, as the thumb is needed to jump.
    is_latched: bool,
}

impl Button {
    pub fn is_down(&self) -> bool {
        self.is_latched || (self.finger.is_some() && self.command != Command::Sprint)
    }
}

pub struct Buttons(pub [Button; LAYOUT.len()]);

impl Default for Buttons {
    fn default() -> Self {
        let unplaced = |(command, label, ..): (Command, &'static str, Vec2, f32)| Button {
            command,
            label,
            middle: Vec2::ZERO,
            radius: 0.0,
            finger: None,
            is_latched: false,
        };
        Self(LAYOUT.map(unplaced))
    }
}

impl Buttons {
    pub fn place(&mut self, window: Vec2, scale: f32) {
        for (button, (.., from_corner, radius)) in self.0.iter_mut().zip(LAYOUT) {
            (button.middle, button.radius) = (window - from_corner * scale, radius * scale);
        }
    }

    /// Returns the command of a button that `event` presses. Its finger then does nothing else.
    pub fn handle(&mut self, event: WindowEvent) -> Option<Command> {
        let WindowEvent::Touch(finger, x, y, action, _) = event else { return None };
        if action != TouchAction::Move {
            self.0.iter_mut().for_each(|button| _ = button.finger.take_if(|known| *known == finger));
        }
        let place = Vec2::new(x as f32, y as f32);
        let is_pressed =
            |it: &&mut Button| action == TouchAction::Start && it.middle.distance(place) < (1.0 + LEEWAY) * it.radius;
        let button = self.0.iter_mut().find(is_pressed)?;
        button.finger = Some(finger);
        button.is_latched ^= button.command == Command::Sprint;
        Some(button.command)
    }
}
