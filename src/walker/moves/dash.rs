//! Dashing: a burst of speed over a set distance. It is one push, so whatever it runs into can stop it.

use rapier3d::prelude::{Real, Vector};

use crate::math::capped;
use crate::walker::config::DashConfig;
use crate::walker::motor::Motor;

/// Less than this share of a tick is rounding, which must not make a dash last a tick longer.
const TIME_ROUNDING: Real = 1.0e-3;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Dash {
    is_pressed: bool,
    is_active: bool,
    /// What is left of the dash while it is active, and of the cooldown afterwards.
    time_left: Real,
    air_dashes_used: u8,
}

impl Dash {
    pub fn press(&mut self) {
        self.is_pressed = true;
    }

    #[inline]
    pub fn take_press(&mut self) -> bool {
        std::mem::take(&mut self.is_pressed)
    }

    #[inline]
    pub fn is_active(&self) -> bool {
        self.is_active
    }

    /// Whether it has no press to answer and no timer to run.
    #[inline]
    pub fn is_idle(&self) -> bool {
        !self.is_pressed && self.is_ready()
    }

    #[inline]
    fn is_ready(&self) -> bool {
        !self.is_active && self.time_left <= 0.0
    }

    pub fn is_possible(&self, config: &DashConfig, is_grounded: bool) -> bool {
        let has_air_dash = u32::from(self.air_dashes_used) < config.air_dashes;
        config.distance > 0.0 && self.is_ready() && (is_grounded || has_air_dash)
    }

    #[inline]
    pub fn refund_air_dashes(&mut self) {
        self.air_dashes_used = 0;
    }

    /// Whether it is still active, but its time has run out.
    #[inline]
    pub fn is_spent(&self, dt: Real) -> bool {
        self.is_active && self.time_left <= TIME_ROUNDING * dt
    }

    /// Dashes along the unit vector `direction`.
    pub fn start(&mut self, config: &DashConfig, is_grounded: bool, direction: Vector, motor: &mut Motor) {
        self.is_active = true;
        self.time_left = config.duration;
        self.air_dashes_used = self.air_dashes_used.saturating_add(u8::from(!is_grounded));
        motor.set_own(direction * (config.distance / config.duration));
        motor.set_coasting(false);
    }

    /// Runs the timer. A dash that ends part-way through the tick spends the rest of it at `exit_speed`.
    #[inline]
    pub fn pass_time(&mut self, dt: Real, exit_speed: Real, motor: &mut Motor) {
        if self.is_active && self.time_left < dt {
            motor.set_own(capped(motor.own(), exit_speed).lerp(motor.own(), self.time_left / dt));
        }
        self.time_left = (self.time_left - dt).max(0.0);
    }

    /// Ends the dash, if there is one, at no more than `exit_speed`.
    pub fn end(&mut self, config: &DashConfig, exit_speed: Real, motor: &mut Motor) {
        if std::mem::take(&mut self.is_active) {
            self.time_left = config.cooldown;
            motor.limit_own(exit_speed);
        }
    }

    /// Forgets all but the button.
    pub fn forget(&mut self) {
        *self = Self { is_pressed: self.is_pressed, ..Self::default() };
    }
}

#[cfg(feature = "serde")]
impl Dash {
    pub(in crate::walker) fn pack(&mut self, packer: &mut crate::walker::snapshot::Packer) {
        packer.flag(&mut self.is_pressed);
        packer.flag(&mut self.is_active);
        packer.number(&mut self.time_left);
        packer.count(&mut self.air_dashes_used, u8::BITS);
    }

    pub fn restored(is_pressed: bool, is_active: bool, time_left: Real, air_dashes_used: u8) -> Self {
        Self { is_pressed, is_active, time_left, air_dashes_used }
    }

    pub fn is_sane(&self) -> bool {
        self.time_left.is_finite()
    }
}
