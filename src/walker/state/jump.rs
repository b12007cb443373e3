//! Jumping: variable height, coyote time, buffering and air jumps.

use rapier3d::prelude::Real;

use crate::math::greater;
use crate::packed::packed;
use crate::walker::config::{JumpConfig, WalkerConfig};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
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
    /// It is past the top, and has yet to land.
    Descending,
}

packed!(enum Rise { 0 => Over, 1 => WhileHeld, 2 => Full, 3 => Descending });

/// How many times harder gravity pulls above, within and below `apex_speed` of no vertical speed.
#[derive(Clone, Copy)]
pub struct GravityFactors {
    pub rising: Real,
    pub at_apex: Real,
    pub falling: Real,
    pub apex_speed: Real,
}

impl GravityFactors {
    pub const PLAIN: Self = Self { rising: 1.0, at_apex: 1.0, falling: 1.0, apex_speed: 0.0 };

    /// No more down than up. A swing would otherwise gain height each time.
    pub fn for_swing(self) -> Self {
        Self { falling: self.falling.min(self.rising), ..self }
    }
}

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
        matches!(self.rise, Rise::WhileHeld | Rise::Full)
    }

    /// Letting go of the button cuts a jump short.
    #[inline]
    pub fn gravity_factors(&self, config: &WalkerConfig) -> GravityFactors {
        let air = &config.air;
        let is_cut_short = self.rise == Rise::WhileHeld && !self.is_held;
        let rising = air.rise_gravity_factor * if is_cut_short { config.jump.release_gravity_factor } else { 1.0 };
        let has_apex = self.rise == Rise::Full || (self.rise != Rise::Over && self.is_held);
        let apex_speed = if has_apex { air.apex_speed } else { 0.0 };
        GravityFactors { rising, at_apex: air.apex_gravity_factor, falling: air.fall_gravity_factor, apex_speed }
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

    /// One that is buffered already stays so.
    pub fn forget_new_press(&mut self) {
        self.is_pressed = false;
    }

    pub fn discard_press(&mut self) {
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

    /// Notes when a jump has stopped going up.
    #[inline]
    pub fn note_vertical_speed(&mut self, speed: Real) {
        if speed <= 0.0 && self.is_rising() {
            self.rise = Rise::Descending;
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
