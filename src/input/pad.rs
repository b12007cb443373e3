//! One gamepad's state.

use rapier3d::prelude::Real;

use super::{PadAxis, PadButton};
use crate::Stick;

/// An axis that moves by less than this has not been moved by a hand.
const JITTER: Real = 0.1;
/// A worn stick does not drift this far.
const DELIBERATE_TILT: Real = 0.5;
/// A trigger goes down past the first of these, and comes up below the second. Some unlisted pads report a centred
/// stick in its place, so both are above zero.
const TRIGGER_DOWN: Real = 0.5;
const TRIGGER_UP: Real = 0.3;
const STICK_AXES: usize = 4;

/// One gamepad's sticks and buttons, out of [`Pads`](super::Pads).
#[derive(Clone, Debug)]
pub struct Pad {
    id: usize,
    dead_zone: Real,
    axes: [Axis; STICK_AXES],
    down: u32,
    pressed: u32,
    /// Whether it has ever done more than drift would.
    is_in_hand: bool,
}

#[derive(Clone, Copy, Debug)]
struct Axis {
    value: Real,
    /// Its value when it last moved further than jitter would take it.
    settled: Option<Real>,
    is_inverted: bool,
}

/// How sure a sign of a player an event is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sign {
    None,
    /// A tilt that could be drift.
    Slight,
    Deliberate,
}

impl Pad {
    /// One that has reported nothing.
    pub(super) const fn at_rest(dead_zone: Real) -> Self {
        let axis = Axis { value: 0.0, settled: None, is_inverted: false };
        Self { id: 0, dead_zone, axes: [axis; STICK_AXES], down: 0, pressed: 0, is_in_hand: false }
    }

    pub(super) fn numbered(&self, id: usize) -> Self {
        Self { id, ..self.clone() }
    }

    /// The number that its events came with.
    pub fn id(&self) -> usize {
        self.id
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
        (self.down | self.pressed) & bit(button) != 0
    }

    /// Whether `button` went down during this frame.
    pub fn was_pressed(&self, button: PadButton) -> bool {
        self.pressed & bit(button) != 0
    }

    /// Turns one of its sticks' axes round, or back again, until it is unplugged. A trigger is left as it is.
    pub fn set_inverted(&mut self, axis: PadAxis, is_inverted: bool) {
        if let Some(axis) = self.axes.get_mut(axis as usize) {
            axis.is_inverted = is_inverted;
        }
    }

    fn stick(&self, x: PadAxis, y: PadAxis) -> Stick {
        let [x, y] = [x, y]
            .map(|axis| self.axes[axis as usize])
            .map(|axis| if axis.is_inverted { -axis.value } else { axis.value });
        Stick::new(x, y).with_dead_zone(self.dead_zone)
    }

    pub(super) fn tilt(&self) -> Real {
        self.left_stick().length().max(self.right_stick().length())
    }

    pub(super) fn is_in_hand(&self) -> bool {
        self.is_in_hand
    }

    pub(super) fn set_dead_zone(&mut self, radius: Real) {
        self.dead_zone = radius;
    }

    pub(super) fn begin_frame(&mut self) {
        self.pressed = 0;
    }

    pub(super) fn press(&mut self, button: PadButton) -> Sign {
        self.down |= bit(button);
        self.pressed |= bit(button);
        self.is_in_hand = true;
        Sign::Deliberate
    }

    pub(super) fn release(&mut self, button: PadButton) -> Sign {
        self.down &= !bit(button);
        Sign::None
    }

    pub(super) fn move_axis(&mut self, axis: PadAxis, value: Real) -> Sign {
        match axis {
            _ if !value.is_finite() => Sign::None,
            PadAxis::LeftTrigger => self.pull(PadButton::LeftTrigger, value),
            PadAxis::RightTrigger => self.pull(PadButton::RightTrigger, value),
            _ => self.tilt_axis(axis as usize, value),
        }
    }

    fn pull(&mut self, trigger: PadButton, value: Real) -> Sign {
        match self.down & bit(trigger) != 0 {
            false if value > TRIGGER_DOWN => self.press(trigger),
            true if value < TRIGGER_UP => self.release(trigger),
            _ => Sign::None,
        }
    }

    fn tilt_axis(&mut self, index: usize, value: Real) -> Sign {
        let axis = &mut self.axes[index];
        axis.value = value;
        // Pedals, and some keyboards and mice, pass for pads whose axes rest at the end of their travel.
        let rest = if value < -1.0 + JITTER { value } else { 0.0 };
        let settled = axis.settled.get_or_insert(rest);
        if (value - *settled).abs() <= JITTER {
            return Sign::None;
        }
        *settled = value;
        if value.abs() <= self.dead_zone {
            return Sign::None;
        }
        let is_deliberate = value.abs() >= DELIBERATE_TILT;
        self.is_in_hand |= is_deliberate;
        if is_deliberate { Sign::Deliberate } else { Sign::Slight }
    }
}

fn bit(button: PadButton) -> u32 {
    1 << button as u32
}
