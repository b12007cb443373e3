//! Gamepad state, apart from any backend.

use rapier3d::prelude::Real;

use crate::{Error, Stick, check};

/// A gamepad's buttons, named for where they sit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PadButton {
    /// The bottom face button: A on an Xbox pad, cross on a PlayStation pad.
    South,
    /// The right face button.
    East,
    /// The top face button.
    North,
    /// The left face button.
    West,
    /// The left shoulder button.
    LeftBumper,
    /// The right shoulder button.
    RightBumper,
    /// The left trigger, as a button.
    LeftTrigger,
    /// The right trigger, as a button.
    RightTrigger,
    /// The left of the two middle buttons.
    Select,
    /// The right of the two middle buttons.
    Start,
    /// The left stick, pressed in.
    LeftStick,
    /// The right stick, pressed in.
    RightStick,
    /// Up on the d-pad.
    Up,
    /// Down on the d-pad.
    Down,
    /// Left on the d-pad.
    Left,
    /// Right on the d-pad.
    Right,
}

/// A gamepad's stick axes. Right and away from the player are positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PadAxis {
    /// The left stick, sideways.
    LeftX,
    /// The left stick, forwards.
    LeftY,
    /// The right stick, sideways.
    RightX,
    /// The right stick, forwards.
    RightY,
}

/// Something that happened on one pad. A pad needs no event to be plugged in: it works from its first use.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum PadEvent {
    /// An axis moved to a raw value from −1 to 1, with no dead zone.
    Moved(PadAxis, Real),
    /// A button went down.
    Pressed(PadButton),
    /// A button came up.
    Released(PadButton),
    /// The pad was unplugged.
    Disconnected,
}

/// The sticks and buttons of whichever pad was used last.
///
/// Each frame, call [`begin_frame`](Self::begin_frame) and then [`handle`](Self::handle) each event.
/// `Gamepads` does that from gilrs.
#[derive(Clone, Debug)]
pub struct Pads {
    pads: Vec<Pad>,
    active: Option<usize>,
    dead_zone: Real,
}

#[derive(Clone, Copy, Debug, Default)]
struct Pad {
    id: usize,
    axes: [Real; 4],
    /// Each axis's value when it last moved further than jitter would take it.
    settled: [Option<Real>; 4],
    down: u32,
    pressed: u32,
}

impl Pad {
    /// Returns whether a hand moved the axis.
    fn set_axis(&mut self, axis: usize, value: Real, dead_zone: Real) -> bool {
        const JITTER: Real = 0.1;
        self.axes[axis] = value;
        // Pedals, and some keyboards and mice, pass for pads whose axes rest at the end of their travel.
        let rest = if value < -1.0 + JITTER { value } else { 0.0 };
        let settled = self.settled[axis].get_or_insert(rest);
        let moved = (value - *settled).abs() > JITTER;
        if moved {
            *settled = value;
        }
        moved && value.abs() > dead_zone
    }
}

impl Default for Pads {
    fn default() -> Self {
        Self { pads: Vec::new(), active: None, dead_zone: 0.15 }
    }
}

impl Pads {
    /// No pads yet, and a dead zone of 0.15.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the radial dead zone of both sticks.
    ///
    /// # Errors
    /// If `radius` is not from 0 to 0.99.
    pub fn set_dead_zone(&mut self, radius: Real) -> Result<(), Error> {
        check::between("dead_zone", radius, 0.0, 0.99)?;
        self.dead_zone = radius;
        Ok(())
    }

    /// Forgets the last frame's presses.
    pub fn begin_frame(&mut self) {
        self.pads.iter_mut().for_each(|pad| pad.pressed = 0);
    }

    /// Takes in an event from the pad numbered `id`.
    pub fn handle(&mut self, id: usize, event: PadEvent) {
        let index = self.pads.iter().position(|pad| pad.id == id).unwrap_or_else(|| {
            self.pads.push(Pad { id, ..Pad::default() });
            self.pads.len() - 1
        });
        let pad = &mut self.pads[index];
        match event {
            PadEvent::Moved(axis, value) => {
                if value.is_finite() && pad.set_axis(axis as usize, value, self.dead_zone) {
                    self.active = Some(id);
                }
            }
            PadEvent::Pressed(button) => {
                pad.down |= bit(button);
                pad.pressed |= bit(button);
                self.active = Some(id);
            }
            PadEvent::Released(button) => pad.down &= !bit(button),
            PadEvent::Disconnected => {
                self.pads.swap_remove(index);
                self.active.take_if(|active| *active == id);
            }
        }
    }

    /// The number of the pad that was used last, while it is plugged in.
    pub fn active(&self) -> Option<usize> {
        self.active
    }

    /// The left stick, with the dead zone applied.
    pub fn left_stick(&self) -> Stick {
        self.stick(PadAxis::LeftX, PadAxis::LeftY)
    }

    /// The right stick, with the dead zone applied.
    pub fn right_stick(&self) -> Stick {
        self.stick(PadAxis::RightX, PadAxis::RightY)
    }

    /// Whether `button` is held. A tap that began and ended within this frame counts, so that none is lost.
    pub fn is_down(&self, button: PadButton) -> bool {
        self.pad().is_some_and(|pad| (pad.down | pad.pressed) & bit(button) != 0)
    }

    /// Whether `button` went down during this frame.
    pub fn was_pressed(&self, button: PadButton) -> bool {
        self.pad().is_some_and(|pad| pad.pressed & bit(button) != 0)
    }

    fn pad(&self) -> Option<&Pad> {
        self.pads.iter().find(|pad| Some(pad.id) == self.active)
    }

    fn stick(&self, x: PadAxis, y: PadAxis) -> Stick {
        let raw = self.pad().map_or(Stick::ZERO, |pad| Stick::new(pad.axes[x as usize], pad.axes[y as usize]));
        raw.with_dead_zone(self.dead_zone)
    }
}

fn bit(button: PadButton) -> u32 {
    1 << button as u32
}
