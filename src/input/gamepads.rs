//! A thin translation from gilrs's events into our own.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use gilrs::ev::filter::{Filter, axis_dpad_to_button};
use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};
use gilrs::{Axis, Button, EventType, Gamepad, Gilrs, GilrsBuilder, MappingSource};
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
    /// The latest for each pad. An effect stops when it is dropped.
    rumbles: BTreeMap<usize, Effect>,
}

impl Gamepads {
    /// Starts listening.
    ///
    /// # Errors
    /// If the machine has no gamepad support. Having no pad plugged in is not an error.
    pub fn new() -> Result<Self, GamepadsUnavailable> {
        // The default filters would add a second dead zone to ours.
        match GilrsBuilder::new().with_default_filters(false).build() {
            Ok(gilrs) => Ok(Self { gilrs, pads: Pads::new(), rumbles: BTreeMap::new() }),
            Err(error) => Err(GamepadsUnavailable { cause: error.to_string() }),
        }
    }

    /// Takes in all that has happened since the last call. Call it once a frame.
    pub fn poll(&mut self) -> &Pads {
        self.pads.begin_frame();
        while let Some(event) = self.gilrs.next_event().filter_ev(&axis_dpad_to_button, &mut self.gilrs) {
            // The d-pad filter reads the state that it left behind.
            self.gilrs.update(&event);
            let is_listed = self.gilrs.gamepad(event.id).mapping_source() == MappingSource::SdlMappings;
            if let Some(translated) = translate(event.event, is_listed) {
                self.pads.handle(event.id.into(), translated);
            }
        }
        &self.pads
    }

    /// The state as of the last [`poll`](Self::poll).
    pub fn pads(&self) -> &Pads {
        &self.pads
    }

    /// The state, to set its dead zone or invert its axes.
    pub fn pads_mut(&mut self) -> &mut Pads {
        &mut self.pads
    }

    /// The name of the pad that was used last.
    pub fn active_name(&self) -> Option<String> {
        self.name_of(self.pads.active()?)
    }

    /// The name of the pad numbered `id`.
    pub fn name_of(&self, id: usize) -> Option<String> {
        self.gamepad(id).map(|pad| pad.name().to_owned())
    }

    /// Shakes the pad that was used last, with a `strength` from 0 to 1. Returns whether it could.
    pub fn rumble(&mut self, strength: Real, duration: Duration) -> bool {
        self.pads.active().is_some_and(|id| self.rumble_pad(id, strength, duration))
    }

    /// Likewise the pad numbered `id`. The `duration` is rounded up to a twentieth of a second.
    pub fn rumble_pad(&mut self, id: usize, strength: Real, duration: Duration) -> bool {
        let Some(pad) = self.gamepad(id).filter(Gamepad::is_ff_supported).map(|pad| pad.id()) else { return false };
        let scheduling = schedule(duration);
        let kind = BaseEffectType::Strong { magnitude: (strength * Real::from(u16::MAX)) as u16 };
        let mut builder = EffectBuilder::new();
        builder.add_effect(BaseEffect { kind, scheduling, ..BaseEffect::default() }).gamepads(&[pad]);
        let Ok(effect) = builder.repeat(Repeat::For(scheduling.play_for)).finish(&mut self.gilrs) else { return false };
        let plays = effect.play().is_ok();
        self.rumbles.insert(id, effect);
        plays
    }

    fn gamepad(&self, id: usize) -> Option<Gamepad<'_>> {
        self.gilrs.gamepads().find(|(known, _)| usize::from(*known) == id).map(|(_, pad)| pad)
    }
}

/// Gilrs stops an effect two ticks late, so those must fall in a pause and not in a repeat.
fn schedule(duration: Duration) -> Replay {
    const PAUSE_MS: u32 = 200;
    let play_for = Ticks::from_ms(duration.as_millis().clamp(1, 60_000) as u32);
    Replay { play_for, with_delay: Ticks::from_ms(PAUSE_MS), ..Replay::default() }
}

impl fmt::Debug for Gamepads {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gamepads").field("pads", &self.pads).finish_non_exhaustive()
    }
}

/// A pad that is not listed in gilrs's table of mappings sends its triggers as axes.
fn translate(event: EventType, is_listed: bool) -> Option<PadEvent> {
    match event {
        EventType::AxisChanged(Axis::LeftZ | Axis::RightZ, ..) if is_listed => None,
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
        Axis::LeftZ => PadAxis::LeftTrigger,
        Axis::RightZ => PadAxis::RightTrigger,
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
        let translate = |event| translate(event, true);
        let moved = translate(EventType::AxisChanged(Axis::LeftStickY, 0.16, code));
        assert_eq!(moved, Some(PadEvent::Moved(PadAxis::LeftY, 0.16)));
        assert_eq!(translate(EventType::ButtonPressed(Button::South, code)), Some(PadEvent::Pressed(PadButton::South)));
        assert_eq!(translate(EventType::Disconnected), Some(PadEvent::Disconnected));
        assert_eq!(translate(EventType::AxisChanged(Axis::LeftZ, -1.0, code)), None);
    }

    #[test]
    fn an_unlisted_pad_keeps_its_triggers() {
        let pulled = EventType::AxisChanged(Axis::RightZ, 1.0, Button::South.to_nec().unwrap());
        assert_eq!(translate(pulled, false), Some(PadEvent::Moved(PadAxis::RightTrigger, 1.0)));
    }

    #[test]
    fn a_rumble_is_silent_for_the_two_ticks_that_it_overruns() {
        let replay = schedule(Duration::from_millis(150));
        assert_eq!(replay.play_for, Ticks::from_ms(150));
        assert!(replay.dur() >= Ticks::from_ms(250));
    }
}
