//! Pressing crouch in the air hangs for a moment, dives, and knocks loose things away on landing.

use footwork::{Ability, CancelReason, Movement, Senses, WalkerState};

pub const WINDING_UP: WalkerState = WalkerState::Own(1);
pub const DIVING: WalkerState = WalkerState::Own(2);
/// In seconds, m/s, metres and m/s.
const WIND_UP_TIME: f32 = 0.2;
const DIVE_SPEED: f32 = 20.0;
const BLAST_REACH: f32 = 3.0;
const BLAST_SPEED: f32 = 4.0;

#[derive(Clone, Debug, Default)]
pub struct GroundPound {
    seconds: Option<f32>,
    was_crouch_held: bool,
}

impl Ability for GroundPound {
    fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        let is_pressed =
            !std::mem::replace(&mut self.was_crouch_held, movement.is_crouch_held()) && self.was_crouch_held;
        if !senses.walker().is_grounded() {
            self.seconds = self.seconds.or(is_pressed.then_some(0.0)).map(|seconds| seconds + senses.dt());
            let Some(is_diving) = self.seconds.map(|seconds| seconds > WIND_UP_TIME) else { return };
            movement.set_velocity(senses.up() * if is_diving { -DIVE_SPEED } else { 0.0 });
            movement.claim(if is_diving { DIVING } else { WINDING_UP });
        } else if self.seconds.take().is_some() {
            senses.each_neighbour(BLAST_REACH, |it| {
                let impulse = (it.offset.normalize_or_zero() + senses.up()) * BLAST_SPEED * it.rigid_body.mass();
                movement.push(it.body, impulse, it.rigid_body.center_of_mass());
            });
        }
    }

    fn cancel(&mut self, _: CancelReason) {
        self.seconds = None;
    }
}
