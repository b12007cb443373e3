//! What a walker tells the game's animation and sound.

use rapier3d::prelude::Real;

use super::{Support, Tick, Walker};

/// What a walker is doing. Crouching is reported apart, by [`Walker::is_crouching`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum WalkerState {
    /// Standing still on its ground, which may itself be moving.
    #[default]
    Idle,
    /// Moving at up to about 60% of its full speed.
    Walking,
    /// Moving faster than that.
    Running,
    /// In the air, on the way up.
    Jumping,
    /// In the air, on the way down.
    Falling,
    /// On the ground for the first moment after a fall.
    Landing,
    /// On ground that is too steep to stand on.
    Sliding,
    /// In a dash.
    Dashing,
    /// Out of control after [`Walker::knock_back`].
    Stunned,
}

/// Something that happened to a walker in one update.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum WalkerEvent {
    /// It jumped, from the ground or in the air.
    Jumped,
    /// It came down on walkable ground.
    #[non_exhaustive]
    Landed {
        /// How fast it met the ground, in m/s.
        impact_speed: Real,
    },
    /// It began a dash.
    Dashed,
    /// Its [`state`](Walker::state) changed.
    #[non_exhaustive]
    StateChanged {
        /// The state before this update.
        from: WalkerState,
        /// The state now.
        to: WalkerState,
    },
}

const LANDING_TIME: Real = 0.12;

impl Walker {
    pub(super) fn report_landing(&mut self, tick: &Tick, impact_speed: Real) {
        self.memory.landing_for = if impact_speed > tick.unit { LANDING_TIME } else { 0.0 };
        self.events.push(WalkerEvent::Landed { impact_speed });
    }

    #[inline(always)]
    pub(super) fn report_state(&mut self, dt: Real) {
        let (from, to) = (self.memory.state, self.current_state());
        self.memory.landing_for = (self.memory.landing_for - dt).max(0.0);
        if from != to {
            self.memory.state = to;
            self.events.push(WalkerEvent::StateChanged { from, to });
        }
    }

    #[inline]
    fn current_state(&self) -> WalkerState {
        use WalkerState::*;
        let memory = &self.memory;
        match memory.support {
            _ if memory.stunned_for > 0.0 => Stunned,
            _ if self.is_dashing() => Dashing,
            Support::Unknown => memory.state,
            Support::Steep if !memory.jump.rising => Sliding,
            Support::Air | Support::Slipping | Support::Steep => {
                let thrown = memory.jump.rising || memory.state == Jumping || memory.rise > self.config.unit();
                if thrown && memory.rise > 0.0 { Jumping } else { Falling }
            }
            Support::Ground | Support::Wedged if memory.landing_for > 0.0 => Landing,
            Support::Ground | Support::Wedged => {
                // Each threshold is lower on the way down than on the way up, so that no speed flickers across it.
                let (walk, run) = match memory.state {
                    Running => (0.004, 0.52),
                    Walking => (0.004, 0.62),
                    _ => (0.008, 0.62),
                };
                let full = self.config.stride.speed.max(0.1 * self.config.unit());
                match memory.ground_speed {
                    speed if speed > run * full => Running,
                    speed if speed > walk * full => Walking,
                    _ => Idle,
                }
            }
        }
    }
}
