//! A thin translation from gilrs's events into our own.

use std::fmt;
use std::time::Duration;

use gilrs::ev::filter::{Filter, axis_dpad_to_button};
use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};
use gilrs::{Axis, Button, EventType, Gamepad, Gilrs, GilrsBuilder};
use rapier3d::prelude::Real;

use super::{PadAxis, PadButton, PadEvent, Pads};

/// The machine has no gamepad support. Other input is not affected.
#[derive(Clone, Debug, thiserror::Error)]
#[error("gamepads are not available: {cause}")]
pub struct GamepadsUnavailable {
    cause: String,
}

/// The machine's gamepads, read through gilrs. Pads can come and go at any time.
///
/// On Linux, building this needs the `libudev-dev` package.
///
/// ```no_run
/// use footwork::input::{Gamepads, PadButton};
///
/// let mut gamepads = Gamepads::new()?;
/// // each frame
/// let pad = gamepads.poll();
/// let (stick, jump) = (pad.left_stick(), pad.is_down(PadButton::South));
/// # Ok::<(), footwork::input::GamepadsUnavailable>(())
/// ```
pub struct Gamepads {
    gilrs: Gilrs,
    pads: Pads,
    /// An effect stops when it is dropped.
    rumble: Option<Effect>,
}

impl Gamepads {
    /// Starts listening.
    ///
    /// # Errors
    /// If the machine has no gamepad support. Having no pad plugged in is not an error.
    pub fn new() -> Result<Self, GamepadsUnavailable> {
        // The default filters would add a second dead zone to ours.
        match GilrsBuilder::new().with_default_filters(false).build() {
            Ok(gilrs) => Ok(Self { gilrs, pads: Pads::new(), rumble: None }),
            Err(error) => Err(GamepadsUnavailable { cause: error.to_string() }),
        }
    }

    /// Takes in all that has happened since the last call. Call it once a frame.
    pub fn poll(&mut self) -> &Pads {
        self.pads.begin_frame();
        while let Some(event) = self.gilrs.next_event().filter_ev(&axis_dpad_to_button, &mut self.gilrs) {
            // The d-pad filter reads the state that it left behind.
            self.gilrs.update(&event);
            if let Some(translated) = translate(event.event) {
                self.pads.handle(event.id.into(), translated);
            }
        }
        &self.pads
    }

    /// The state as of the last [`poll`](Self::poll).
    pub fn pads(&self) -> &Pads {
        &self.pads
    }

    /// The state, to set its dead zone.
    pub fn pads_mut(&mut self) -> &mut Pads {
        &mut self.pads
    }

    /// The name of the pad that was used last.
    pub fn active_name(&self) -> Option<String> {
        self.active().map(|pad| pad.name().to_owned())
    }

    /// Shakes the pad that was used last, with a `strength` from 0 to 1. Returns whether it could.
    pub fn rumble(&mut self, strength: Real, duration: Duration) -> bool {
        let Some(id) = self.active().filter(Gamepad::is_ff_supported).map(|pad| pad.id()) else { return false };
        let play_for = Ticks::from_ms(duration.as_millis().clamp(1, 60_000) as u32);
        let effect = BaseEffect {
            kind: BaseEffectType::Strong { magnitude: (strength * Real::from(u16::MAX)) as u16 },
            scheduling: Replay { play_for, ..Replay::default() },
            ..BaseEffect::default()
        };
        let mut builder = EffectBuilder::new();
        self.rumble =
            builder.add_effect(effect).gamepads(&[id]).repeat(Repeat::For(play_for)).finish(&mut self.gilrs).ok();
        self.rumble.as_ref().is_some_and(|effect| effect.play().is_ok())
    }

    fn active(&self) -> Option<Gamepad<'_>> {
        self.gilrs.gamepads().find(|(id, _)| Some(usize::from(*id)) == self.pads.active()).map(|(_, pad)| pad)
    }
}

impl fmt::Debug for Gamepads {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gamepads").field("pads", &self.pads).finish_non_exhaustive()
    }
}

fn translate(event: EventType) -> Option<PadEvent> {
    match event {
        EventType::AxisChanged(axis, value, _) => Some(PadEvent::Moved(translate_axis(axis)?, value)),
        EventType::ButtonPressed(button, _) => translate_button(button).map(PadEvent::Pressed),
        EventType::ButtonReleased(button, _) => translate_button(button).map(PadEvent::Released),
        EventType::Disconnected => Some(PadEvent::Disconnected),
        _ => None,
    }
}

fn translate_axis(axis: Axis) -> Option<PadAxis> {
    Some(match axis {
        Axis::LeftStickX => PadAxis::LeftX,
        Axis::LeftStickY => PadAxis::LeftY,
        Axis::RightStickX => PadAxis::RightX,
        Axis::RightStickY => PadAxis::RightY,
        _ => return None,
    })
}

fn translate_button(button: Button) -> Option<PadButton> {
    Some(match button {
        Button::South => PadButton::South,
        Button::East => PadButton::East,
        Button::North => PadButton::North,
        Button::West => PadButton::West,
        Button::LeftTrigger => PadButton::LeftBumper,
        Button::RightTrigger => PadButton::RightBumper,
        Button::LeftTrigger2 => PadButton::LeftTrigger,
        Button::RightTrigger2 => PadButton::RightTrigger,
        Button::Select => PadButton::Select,
        Button::Start => PadButton::Start,
        Button::LeftThumb => PadButton::LeftStick,
        Button::RightThumb => PadButton::RightStick,
        Button::DPadUp => PadButton::Up,
        Button::DPadDown => PadButton::Down,
        Button::DPadLeft => PadButton::Left,
        Button::DPadRight => PadButton::Right,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gilrs_events_reach_the_pads_with_their_raw_values() {
        let code = Button::South.to_nec().unwrap();
        let moved = translate(EventType::AxisChanged(Axis::LeftStickY, 0.16, code));
        assert_eq!(moved, Some(PadEvent::Moved(PadAxis::LeftY, 0.16)));
        assert_eq!(translate(EventType::ButtonPressed(Button::South, code)), Some(PadEvent::Pressed(PadButton::South)));
        assert_eq!(translate(EventType::Disconnected), Some(PadEvent::Disconnected));
        assert_eq!(translate(EventType::AxisChanged(Axis::LeftZ, -1.0, code)), None);
    }
}
