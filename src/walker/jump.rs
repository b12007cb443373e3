//! Jumping: variable height, coyote time, buffering and air jumps.

use rapier3d::prelude::Real;

use super::{Tick, Walker, WalkerEvent};
use crate::{Error, check};

/// How a walker jumps.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct JumpConfig {
    /// How far the feet rise while the button is held, in metres. Zero turns jumping off. Default: 1.2.
    pub height: Real,
    /// How many times harder gravity pulls on the way up once the button is let go. The lightest tap reaches
    /// `height` divided by this, so 1 makes every jump the same. Default: 6.
    pub release_gravity_factor: Real,
    /// How long after walking off a ledge a jump still works, in seconds. Default: 0.15.
    pub coyote_time: Real,
    /// How long before landing a press still counts, in seconds. Default: 0.15.
    pub buffer_time: Real,
    /// How many more jumps it has between landings. More than 255 is as many as it likes. Default: 0.
    pub air_jumps: u32,
}

impl Default for JumpConfig {
    fn default() -> Self {
        Self { height: 1.2, release_gravity_factor: 6.0, coyote_time: 0.15, buffer_time: 0.15, air_jumps: 0 }
    }
}

impl JumpConfig {
    pub(super) fn validate(&self) -> Result<(), Error> {
        check::between("jump.height", self.height, 0.0, 1.0e6)?;
        check::between("jump.release_gravity_factor", self.release_gravity_factor, 1.0, 1.0e3)?;
        check::not_negative("jump.coyote_time", self.coyote_time)?;
        check::not_negative("jump.buffer_time", self.buffer_time)
    }
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct JumpMemory {
    buffered_for: Real,
    coyote_for: Real,
    air_jumps_used: u8,
    /// Whether it is on the way up from a jump, which letting go cuts short.
    pub rising: bool,
}

impl JumpMemory {
    /// Something else has thrown the walker, so there is no jump to cut short and no ledge to jump late from.
    pub fn interrupt(&mut self) {
        (self.rising, self.coyote_for) = (false, 0.0);
    }

    #[inline]
    pub fn is_settled(&self) -> bool {
        self.buffered_for <= 0.0
    }

    pub fn is_sane(&self) -> bool {
        self.buffered_for.is_finite() && self.coyote_for.is_finite()
    }
}

impl Walker {
    #[inline]
    pub(super) fn jump(&mut self, tick: &Tick) {
        let (grounded, pressed) = (self.is_grounded(), std::mem::take(&mut self.intent.jump_pressed));
        let (config, jump) = (&self.config.jump, &mut self.memory.jump);
        let wanted = pressed || jump.buffered_for > 0.0;
        jump.buffered_for = if pressed { config.buffer_time } else { (jump.buffered_for - tick.dt).max(0.0) };
        let has_footing = grounded || jump.coyote_for > 0.0;
        if grounded {
            (jump.coyote_for, jump.air_jumps_used, jump.rising) = (config.coyote_time, 0, false);
        } else {
            jump.coyote_for = (jump.coyote_for - tick.dt).max(0.0);
        }
        let can_jump = config.height > 0.0 && self.memory.stunned_for <= 0.0;
        if !(wanted && can_jump && (has_footing || u32::from(jump.air_jumps_used) < config.air_jumps)) {
            return;
        }
        let air_jumps_used = jump.air_jumps_used.saturating_add(u8::from(!has_footing));
        *jump = JumpMemory { air_jumps_used, rising: true, ..JumpMemory::default() };
        // With nothing to pull it back no speed is the right one, so it pushes off as it would on Earth.
        let pull = Some(-tick.gravity.dot(tick.up)).filter(|pull| *pull > 0.0).unwrap_or(9.81 * tick.unit);
        let rise = (2.0 * pull * config.height).sqrt();
        self.end_dash();
        self.take_off(tick, rise);
        self.events.push(WalkerEvent::Jumped);
    }

    /// Moves the upward speed on by one tick of gravity, and returns its mean over the tick.
    pub(super) fn fall(&mut self, tick: &Tick) -> Real {
        let (before, gravity) = (self.memory.rise, tick.gravity.dot(tick.up));
        self.memory.jump.rising &= before > 0.0;
        let cut_short = self.memory.jump.rising && !self.intent.jump_held && gravity < 0.0;
        // The extra pull lasts only until the top, which may come part-way through the tick.
        let hard = gravity * self.config.jump.release_gravity_factor;
        let hard_time = if cut_short { (before / -hard).min(tick.dt) } else { 0.0 };
        let (middle, plain_time) = (before + hard * hard_time, tick.dt - hard_time);
        self.memory.rise = middle + gravity * plain_time;
        ((before + middle) * hard_time + (middle + self.memory.rise) * plain_time) * 0.5 * tick.inv_dt
    }
}
