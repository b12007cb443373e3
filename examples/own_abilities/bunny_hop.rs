//! Holding jump hops again on each landing, and each hop is faster than the last.

use footwork::{Ability, Movement, Senses};

/// In m/s.
const GAIN: f32 = 0.8;
const TOP_SPEED: f32 = 12.0;

#[derive(Clone, Debug, Default)]
pub struct BunnyHop;

impl Ability for BunnyHop {
    fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        if movement.is_jump_held() && senses.walker().is_grounded() {
            let way = movement.direction().reject_from_normalized(senses.up()).normalize_or_zero();
            let speed = senses.relative_velocity().dot(way).max(0.0);
            movement.set_velocity(way * (speed + GAIN).min(TOP_SPEED));
            movement.jump();
        }
    }
}
