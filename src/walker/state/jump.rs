//! Jumping: variable height, coyote time, buffering and air jumps.

use rapier3d::prelude::Real;

use crate::math::greater;
use crate::packed::packed;
use crate::walker::config::JumpConfig;

#[derive(Clone, Copy, Debug, Default)]
pub struct Jump {
    is_held: bool,
    is_pressed: bool,
    buffered_for: Real,
    coyote_for: Real,
    air_jumps_used: u8,
    rise: Rise,
}

packed!(struct Jump { is_held, is_pressed, buffered_for, coyote_for, air_jumps_used, rise });

/// Whether it is on the way up from a jump.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Rise {
    #[default]
    Over,
    WhileHeld,
    /// An ability made this jump, so the button does not cut it short.
    Full,
}

packed!(enum Rise { 0 => Over, 1 => WhileHeld, 2 => Full });

impl Jump {
    #[inline]
    pub fn set_button(&mut self, held: bool) {
        self.is_pressed |= held && !self.is_held;
        self.is_held = held;
    }

    #[inline]
    pub fn is_held(&self) -> bool {
        self.is_held
    }

    /// Whether a press is waiting to become a jump.
    #[inline]
    pub fn is_wanted(&self) -> bool {
        self.is_pressed || self.buffered_for > 0.0
    }

    pub fn is_rising(&self) -> bool {
        self.rise != Rise::Over
    }

    /// How many times harder gravity pulls on the way up. Letting go of the button cuts a jump short.
    #[inline]
    pub fn gravity_factor(&self, config: &JumpConfig) -> Real {
        if self.rise == Rise::WhileHeld && !self.is_held { config.release_gravity_factor } else { 1.0 }
    }

    pub fn was_from_air(&self) -> bool {
        self.air_jumps_used > 0
    }

    pub fn is_possible(&self, config: &JumpConfig, is_on_foot: bool) -> bool {
        let has_air_jump = u32::from(self.air_jumps_used) < config.air_jumps;
        config.height > 0.0 && (self.can_push_off(is_on_foot) || has_air_jump)
    }

    fn can_push_off(&self, is_on_foot: bool) -> bool {
        is_on_foot || self.coyote_for > 0.0
    }

    pub fn drop_press(&mut self) {
        self.is_pressed = false;
        self.buffered_for = 0.0;
    }

    /// Jumps if it can, and returns whether it did.
    pub fn start(&mut self, config: &JumpConfig, is_on_foot: bool, is_full: bool) -> bool {
        if !self.is_possible(config, is_on_foot) {
            return false;
        }
        let air_jumps_used = if self.can_push_off(is_on_foot) { 0 } else { self.air_jumps_used.saturating_add(1) };
        let rise = if is_full { Rise::Full } else { Rise::WhileHeld };
        *self = Self { is_held: self.is_held, air_jumps_used, rise, ..Self::default() };
        true
    }

    /// Runs the timers, for a tick in which it did not jump.
    #[inline]
    pub fn pass_time(&mut self, config: &JumpConfig, is_on_foot: bool, dt: Real) {
        let is_pressed = std::mem::take(&mut self.is_pressed);
        self.buffered_for =
            if is_pressed && config.height > 0.0 { config.buffer_time } else { greater(self.buffered_for - dt, 0.0) };
        self.coyote_for = if is_on_foot { config.coyote_time } else { greater(self.coyote_for - dt, 0.0) };
        if is_on_foot {
            self.refund_air_jumps();
            self.rise = Rise::Over;
        }
    }

    pub fn refund_air_jumps(&mut self) {
        self.air_jumps_used = 0;
    }

    /// A jump is over once it has stopped going up.
    #[inline]
    pub fn note_vertical_speed(&mut self, speed: Real) {
        if speed <= 0.0 {
            self.rise = Rise::Over;
        }
    }

    /// Something else has thrown the walker, so there is no jump to cut short and no ledge to jump late from.
    pub fn interrupt(&mut self) {
        self.rise = Rise::Over;
        self.coyote_for = 0.0;
    }

    /// Stops its timers. Only a landing gives back its air jumps.
    pub fn forget(&mut self) {
        self.interrupt();
        self.buffered_for = 0.0;
    }
}
