//! The mouse and fingers. The left button or the first finger works the stick; the right or a second one looks.

use super::{Device, Input};
use footwork::input::TouchStick;
use kiss3d::event::{Action, MouseButton, TouchAction, WindowEvent};
use rapier3d::glamx::Vec2;

/// Lengths are in the HUD's units.
const STICK_RADIUS: f32 = 80.0;
/// A press that strays no further than this is a click.
const CLICK_SLOP: f32 = 8.0;
const LOOK_RADIANS_PER_UNIT: f32 = 0.005;
/// The mouse's buttons count as fingers, with numbers that no finger has.
const LEFT_BUTTON: u64 = u64::MAX;
const RIGHT_BUTTON: u64 = u64::MAX - 1;

pub struct Pointer {
    stick: TouchStick,
    scale: f32,
    cursor: Vec2,
    /// The pointer on the stick and where it landed, while its press could still be a click.
    click: Option<(u64, Vec2)>,
    /// The pointer that turns the camera and where it was last.
    look: Option<(u64, Vec2)>,
}

impl Pointer {
    pub fn new(scale: f32) -> Result<Self, footwork::Error> {
        Ok(Self { stick: TouchStick::new(STICK_RADIUS * scale)?, scale, cursor: Vec2::ZERO, click: None, look: None })
    }

    pub fn set_scale(&mut self, scale: f32) -> Result<(), footwork::Error> {
        self.scale = scale;
        self.stick.set_radius(STICK_RADIUS * scale)
    }

    pub fn touch_stick(&self) -> &TouchStick {
        &self.stick
    }

    pub fn handle(&mut self, event: WindowEvent, input: &mut Input) {
        match event {
            WindowEvent::CursorPos(x, y, _) => {
                self.cursor = Vec2::new(x as f32, y as f32);
                self.drag(LEFT_BUTTON, self.cursor, input);
                self.drag(RIGHT_BUTTON, self.cursor, input);
            }
            WindowEvent::MouseButton(button @ (MouseButton::Button1 | MouseButton::Button2), action, _) => {
                let pointer = if button == MouseButton::Button1 { LEFT_BUTTON } else { RIGHT_BUTTON };
                input.device = Device::Mouse;
                match action {
                    Action::Press => self.press(pointer, self.cursor),
                    Action::Release => input.click = self.release(pointer).or(input.click),
                }
            }
            // kiss3d reports a notch of the wheel as 10.
            WindowEvent::Scroll(_, up, _) => input.zoom_steps += (up as f32 / 10.0).clamp(-3.0, 3.0),
            WindowEvent::Touch(finger, x, y, action, _) => {
                let position = Vec2::new(x as f32, y as f32);
                input.device = Device::Touch;
                match action {
                    TouchAction::Start => self.press(finger, position),
                    TouchAction::Move => self.drag(finger, position, input),
                    TouchAction::End => input.click = self.release(finger).or(input.click),
                    TouchAction::Cancel => _ = self.release(finger),
                }
            }
            _ => {}
        }
    }

    fn press(&mut self, pointer: u64, position: Vec2) {
        if pointer != RIGHT_BUTTON && self.stick.press(pointer, position) {
            self.click = Some((pointer, position));
        } else {
            self.look = Some((pointer, position));
        }
    }

    fn drag(&mut self, pointer: u64, position: Vec2, input: &mut Input) {
        self.stick.drag(pointer, position);
        self.click.take_if(|(owner, start)| *owner == pointer && start.distance(position) > CLICK_SLOP * self.scale);
        if let Some((_, last)) = self.look.as_mut().filter(|(owner, _)| *owner == pointer) {
            input.look += (position - *last) * Vec2::new(1.0, -1.0) * LOOK_RADIANS_PER_UNIT / self.scale;
            *last = position;
        }
    }

    /// Gives the place of the click, if the press was one.
    fn release(&mut self, pointer: u64) -> Option<Vec2> {
        self.stick.release(pointer);
        self.look.take_if(|(owner, _)| *owner == pointer);
        self.click.take_if(|(owner, _)| *owner == pointer).map(|(_, position)| position)
    }
}
