//! Gamepad state, apart from any backend.

use rapier3d::prelude::Real;

use super::pad::{Pad, Sign};
use super::{PadAxis, PadButton, PadEvent};
use crate::{Error, Stick, check};

/// The sticks and buttons of whichever pad was used last, and [of each pad apart](Self::iter).
///
/// Each frame, call [`begin_frame`](Self::begin_frame) and then [`handle`](Self::handle) each event.
/// `Gamepads` does that from gilrs.
///
/// It takes a press, or half a stick's travel, for one pad to take over from another that is in use. A worn stick that
/// drifts cannot.
#[derive(Clone, Debug)]
pub struct Pads {
    pads: Vec<Pad>,
    active: Option<usize>,
    /// How a new pad starts out. It also answers while there is none.
    unused: Pad,
}

impl Default for Pads {
    fn default() -> Self {
        Self { pads: Vec::new(), active: None, unused: Pad::at_rest(0.15) }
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
        self.present_and_future().for_each(|pad| pad.set_dead_zone(radius));
        Ok(())
    }

    /// Turns a stick's axis round, or back again, on every pad and on those to come.
    pub fn set_inverted(&mut self, axis: PadAxis, is_inverted: bool) {
        self.present_and_future().for_each(|pad| pad.set_inverted(axis, is_inverted));
    }

    fn present_and_future(&mut self) -> impl Iterator<Item = &mut Pad> {
        self.pads.iter_mut().chain([&mut self.unused])
    }

    /// Forgets the last frame's presses.
    pub fn begin_frame(&mut self) {
        self.pads.iter_mut().for_each(Pad::begin_frame);
    }

    /// Takes in an event from the pad numbered `id`.
    pub fn handle(&mut self, id: usize, event: PadEvent) {
        let index = self.pads.iter().position(|pad| pad.id() == id).unwrap_or_else(|| {
            self.pads.push(self.unused.numbered(id));
            self.pads.len() - 1
        });
        let pad = &mut self.pads[index];
        let sign = match event {
            PadEvent::Moved(axis, value) => pad.move_axis(axis, value),
            PadEvent::Pressed(button) => pad.press(button),
            PadEvent::Released(button) => pad.release(button),
            PadEvent::Disconnected => {
                self.pads.remove(index);
                self.active.take_if(|active| *active == id);
                return;
            }
        };
        // What is active may itself be only drifting.
        let outdoes_active = || !self.active_pad().is_in_hand() && self.pads[index].tilt() > self.active_pad().tilt();
        if sign == Sign::Deliberate || (sign == Sign::Slight && outdoes_active()) {
            self.active = Some(id);
        }
    }

    /// The number of the pad that was used last, while it is plugged in.
    pub fn active(&self) -> Option<usize> {
        self.active
    }

    /// Each pad that has reported anything and is still plugged in, in the order that they first did.
    ///
    /// ```
    /// use footwork::input::{PadButton, PadEvent, Pads};
    ///
    /// let mut pads = Pads::new();
    /// pads.handle(4, PadEvent::Pressed(PadButton::Start));
    /// let joining: Vec<_> = pads.iter().filter(|pad| pad.was_pressed(PadButton::Start)).map(|pad| pad.id()).collect();
    /// assert_eq!(joining, [4]);
    /// ```
    pub fn iter(&self) -> impl Iterator<Item = &Pad> {
        self.pads.iter()
    }

    /// The pad numbered `id`, while it is plugged in.
    pub fn get(&self, id: usize) -> Option<&Pad> {
        self.pads.iter().find(|pad| pad.id() == id)
    }

    /// The same, to invert its axes.
    pub fn get_mut(&mut self, id: usize) -> Option<&mut Pad> {
        self.pads.iter_mut().find(|pad| pad.id() == id)
    }

    /// The left stick, with the dead zone applied.
    pub fn left_stick(&self) -> Stick {
        self.active_pad().left_stick()
    }

    /// The right stick, with the dead zone applied.
    pub fn right_stick(&self) -> Stick {
        self.active_pad().right_stick()
    }

    /// Whether `button` is held. A tap that began and ended within this frame counts, so that none is lost.
    pub fn is_down(&self, button: PadButton) -> bool {
        self.active_pad().is_down(button)
    }

    /// Whether `button` went down during this frame.
    pub fn was_pressed(&self, button: PadButton) -> bool {
        self.active_pad().was_pressed(button)
    }

    fn active_pad(&self) -> &Pad {
        self.active.and_then(|id| self.get(id)).unwrap_or(&self.unused)
    }
}
