//! Crouching at a run starts a slide, which speeds up downhill and ends once it is slow.

use footwork::{Ability, CancelReason, Movement, Senses, WalkerState};

pub const SLIDING: WalkerState = WalkerState::Own(0);
/// In m/s, and m/s².
const STARTING_SPEED: f32 = 4.0;
const ENDING_SPEED: f32 = 1.5;
const FRICTION: f32 = 2.0;

#[derive(Clone, Debug, Default)]
pub struct Slide {
    is_sliding: bool,
}

impl Ability for Slide {
    fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        let (way, speed) = senses.relative_velocity().normalize_and_length();
        let least_speed = if self.is_sliding { ENDING_SPEED } else { STARTING_SPEED };
        self.is_sliding = movement.is_crouch_held() && senses.walker().is_grounded() && speed > least_speed;
        if self.is_sliding {
            // On the ground, only the part along the slope counts.
            movement.accelerate(senses.gravity() - way * FRICTION);
            movement.claim(SLIDING);
        }
    }

    fn cancel(&mut self, _: CancelReason) {
        self.is_sliding = false;
    }
}
