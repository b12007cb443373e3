//! Dashing: a burst of speed over a set distance. It is one push, so whatever it runs into can stop it.

use rapier3d::prelude::{Real, Vector};

use crate::math::capped;
use crate::packed::packed;
use crate::walker::config::DashConfig;

/// Less than this share of a tick is rounding, which must not make a dash last a tick longer.
const TIME_ROUNDING: Real = 1.0e-3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Dash {
    is_pressed: bool,
    is_active: bool,
    /// What is left of the dash while it is active, and of the cooldown afterwards.
    time_left: Real,
    air_dashes_used: u8,
}

packed!(struct Dash { is_pressed, is_active, time_left, air_dashes_used });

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

    pub fn is_possible(&self, config: &DashConfig, is_on_foot: bool) -> bool {
        let has_air_dash = u32::from(self.air_dashes_used) < config.air_dashes;
        config.distance > 0.0 && self.is_ready() && (is_on_foot || has_air_dash)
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

    /// Starts a dash, and returns its speed.
    pub fn start(&mut self, config: &DashConfig, is_on_foot: bool) -> Real {
        self.is_active = true;
        self.time_left = config.duration;
        self.air_dashes_used = self.air_dashes_used.saturating_add(u8::from(!is_on_foot));
        config.distance / config.duration
    }

    /// Runs the timer, and returns this tick's mean `velocity`. A dash that ends part-way through the tick spends the
    /// rest of it at `exit_speed`.
    pub fn pass_time(&mut self, dt: Real, velocity: Vector, exit_speed: Real) -> Vector {
        let time_left = self.time_left;
        self.time_left = (time_left - dt).max(0.0);
        if self.is_active && time_left < dt {
            capped(velocity, exit_speed).lerp(velocity, time_left / dt)
        } else {
            velocity
        }
    }

    /// Ends the dash, if there is one, and returns `velocity` slowed to `exit_speed`.
    pub fn end(&mut self, config: &DashConfig, velocity: Vector, exit_speed: Real) -> Vector {
        if !std::mem::take(&mut self.is_active) {
            return velocity;
        }
        self.time_left = config.cooldown;
        capped(velocity, exit_speed)
    }

    /// Stops its timers. Only a landing gives back its air dashes.
    pub fn forget(&mut self) {
        self.is_active = false;
        self.time_left = 0.0;
    }
}
