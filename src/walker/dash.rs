//! Dashing: a burst of speed over a set distance.

use rapier3d::prelude::{Real, Vector};

use super::turn::Course;
use super::{Tick, Walker, WalkerEvent};
use crate::math::capped;
use crate::{Error, check};

/// How a walker dashes. A dash holds its height in the air, and a jump ends it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct DashConfig {
    /// How far it goes, in metres. Default: 3.
    pub distance: Real,
    /// How long that takes, in seconds. Default: 0.2.
    pub duration: Real,
    /// The wait from the end of one dash to the next, in seconds. Default: 0.4.
    pub cooldown: Real,
    /// How many dashes it has between landings. More than 255 is as many as it likes. Default: 1.
    pub air_dashes: u32,
}

impl Default for DashConfig {
    fn default() -> Self {
        Self { distance: 3.0, duration: 0.2, cooldown: 0.4, air_dashes: 1 }
    }
}

impl DashConfig {
    pub(super) fn validate(&self) -> Result<(), Error> {
        check::between("dash.distance", self.distance, 0.0, 1.0e6)?;
        check::between("dash.duration", self.duration, 0.01, 1.0e6)?;
        check::not_negative("dash.cooldown", self.cooldown)
    }
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct DashMemory {
    active: bool,
    /// What is left of the dash while it is active, and of the cooldown afterwards.
    time_left: Real,
    air_dashes_used: u8,
}

impl DashMemory {
    #[inline]
    pub fn is_settled(&self) -> bool {
        !self.active && self.time_left <= 0.0
    }

    pub fn is_sane(&self) -> bool {
        self.time_left.is_finite()
    }
}

impl Walker {
    #[inline]
    pub(super) fn is_dashing(&self) -> bool {
        self.memory.dash.active
    }

    /// A dash is one push and then a glide, so whatever it runs into can stop it.
    #[inline]
    pub(super) fn run_dash(&mut self, tick: &Tick, course: &Course) {
        // A press that comes with a jump waits a tick, so that the dash begins in the air.
        let (grounded, pressed) =
            (self.is_grounded(), self.events.is_empty() && std::mem::take(&mut self.intent.dash_pressed));
        if grounded {
            self.memory.dash.air_dashes_used = 0;
        }
        if !pressed && self.memory.dash.is_settled() {
            return;
        }
        if self.is_dashing() && self.memory.dash.time_left <= 1.0e-3 * tick.dt {
            self.end_dash();
            self.memory.velocity = capped(self.memory.velocity, course.velocity.length());
        }
        let (config, dash) = (&self.config.dash, &mut self.memory.dash);
        let may = dash.is_settled() && (grounded || u32::from(dash.air_dashes_used) < config.air_dashes);
        if pressed && may && self.memory.stunned_for <= 0.0 && config.distance > 0.0 {
            let air_dashes_used = dash.air_dashes_used.saturating_add(u8::from(!grounded));
            *dash = DashMemory { active: true, time_left: config.duration, air_dashes_used };
            self.memory.velocity = course.heading.normalize_or(tick.facing) * (config.distance / config.duration);
            self.memory.jump.interrupt();
            self.events.push(WalkerEvent::Dashed);
        }
        let dash = &mut self.memory.dash;
        if dash.active && dash.time_left < tick.dt {
            // It ends part-way through this tick.
            let after: Vector = capped(self.memory.velocity, course.velocity.length());
            self.memory.velocity = after.lerp(self.memory.velocity, dash.time_left * tick.inv_dt);
        }
        dash.time_left = (dash.time_left - tick.dt).max(0.0);
    }

    pub(super) fn end_dash(&mut self) {
        if std::mem::take(&mut self.memory.dash.active) {
            self.memory.dash.time_left = self.config.dash.cooldown;
            self.memory.velocity = capped(self.memory.velocity, self.top_speed());
        }
    }
}
