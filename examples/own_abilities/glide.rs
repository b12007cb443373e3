//! Holding jump on the way down opens a glider.

use footwork::{Ability, CancelReason, Movement, Senses, WalkerEvent, WalkerState};

/// The game's own number for the sound of the glider opening.
pub const OPENED: WalkerEvent = WalkerEvent::Custom(1);
/// In m/s.
const SINK_SPEED: f32 = 1.5;

#[derive(Clone, Debug, Default)]
pub struct Glide {
    pub is_open: bool,
}

impl Ability for Glide {
    fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        let is_falling = !senses.walker().is_grounded() && senses.velocity().dot(senses.up()) < 0.0;
        let was_open = std::mem::replace(&mut self.is_open, is_falling && movement.is_jump_held());
        if !self.is_open {
            return;
        }
        if !was_open {
            movement.announce(OPENED);
        }
        movement.limit_fall(SINK_SPEED);
        movement.scale_speed(1.4);
        movement.claim(WalkerState::Custom);
    }

    fn cancel(&mut self, _: CancelReason) {
        self.is_open = false;
    }
}
