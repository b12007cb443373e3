//! A hook that flies along the aim and reels the walker in. Jump lets go.

use footwork::{Ability, CancelReason, Movement, Senses, WalkerState};
use rapier3d::prelude::Vector;

/// In metres, and m/s.
const RANGE: f32 = 30.0;
const NEAR_ENOUGH: f32 = 1.2;
const REEL_SPEED: f32 = 12.0;

#[derive(Clone, Debug, Default)]
pub struct Grapple {
    aim: Option<Vector>,
    pub hook: Option<Vector>,
}

impl Grapple {
    pub fn fire(&mut self, aim: Vector) {
        self.aim = Some(aim);
    }
}

impl Ability for Grapple {
    fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        let chest = senses.feet() + senses.up() * 0.7 * senses.walker().height();
        if let Some(aim) = self.aim.take() {
            self.hook = senses.cast_ray(chest, aim, RANGE).map(|struck| struck.point);
        }
        let Some(hook) = self.hook else { return };
        let rope = hook - chest;
        if rope.length() < NEAR_ENOUGH || movement.take_jump() {
            self.hook = None;
            return;
        }
        movement.move_freely(rope.normalize() * REEL_SPEED);
        movement.face(rope);
        movement.claim(WalkerState::Custom);
    }

    fn cancel(&mut self, _: CancelReason) {
        *self = Self::default();
    }

    fn shift_origin(&mut self, offset: Vector) {
        self.hook = self.hook.map(|hook| hook + offset);
    }
}
