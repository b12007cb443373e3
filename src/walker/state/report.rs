//! What a walker tells the game of itself. Nothing here changes how it moves.

use rapier3d::prelude::Real;

use super::reported::{WalkerEvent, WalkerState};
use crate::math::{count_down, greater};
use crate::packed::packed;
use crate::walker::config::tolerances::GENTLE_SPEED;

/// For this many seconds after a change, the ground cannot send it back to a state or on to a like one.
/// Rough ground would make animations flicker.
const SETTLING_TIME: Real = 0.1;
/// How long `Landing` lasts, in seconds.
const LANDING_TIME: Real = 0.12;
/// The shares of full speed at which a gait starts and stops. They differ so that no speed flickers between gaits.
const WALK_STARTS: Real = 0.008;
const WALK_STOPS: Real = 0.004;
const RUN_STARTS: Real = 0.62;
const RUN_STOPS: Real = 0.52;
/// The full speed that gaits go by is at least this, in units a second, or rounding would make a rooted walker run.
const LEAST_FULL_SPEED: Real = 0.1;

/// What a walker is up to, which decides its state.
#[derive(Clone, Copy)]
pub enum Activity {
    /// Something has settled the state already.
    Is(WalkerState),
    /// It cannot tell yet, so the state stays as it is.
    Undecided,
    /// `full_speed` is that in its settings.
    OnFoot {
        full_speed: Real,
    },
    Airborne {
        vertical_speed: Real,
        is_jump: bool,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Report {
    state: WalkerState,
    /// A bit for each state that it has lately left, and how much longer it may not go back to them.
    left_states: u8,
    settling_for: Real,
    /// How much of `LANDING_TIME` is left.
    landing_for: Real,
    ground_speed: Real,
    is_crushed: bool,
}

packed!(struct Report { state, left_states, settling_for, landing_for, ground_speed, is_crushed });

impl Report {
    #[inline]
    pub fn state(&self) -> WalkerState {
        self.state
    }

    pub fn ground_speed(&self) -> Real {
        self.ground_speed
    }

    pub fn is_crushed(&self) -> bool {
        self.is_crushed
    }

    /// Whether a tick of standing still would tell the game nothing new.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.state == WalkerState::Idle
    }

    /// Sets the state between ticks.
    pub fn force(&mut self, state: WalkerState) {
        *self = Self { state, ..Self::default() };
    }

    pub fn note_landing(&mut self, impact_speed: Real, unit: Real, events: &mut Vec<WalkerEvent>) {
        self.landing_for = if impact_speed > GENTLE_SPEED * unit { LANDING_TIME } else { 0.0 };
        events.push(WalkerEvent::Landed { impact_speed });
    }

    #[inline]
    pub fn note_move(&mut self, ground_speed: Real, is_crushed: bool) {
        self.ground_speed = ground_speed;
        self.is_crushed = is_crushed;
    }

    /// Forgets all but its state, so that the next change is announced from that.
    pub fn forget(&mut self) {
        *self = Self { state: self.state, ..Self::default() };
    }

    #[inline]
    pub fn end_tick(&mut self, activity: Activity, unit: Real, dt: Real, events: &mut Vec<WalkerEvent>) {
        let state = match activity {
            Activity::Is(state) => {
                self.landing_for = 0.0;
                state
            }
            Activity::Undecided => self.state,
            Activity::OnFoot { .. } if self.landing_for > 0.0 => WalkerState::Landing,
            Activity::OnFoot { full_speed } => self.gait(greater(full_speed, LEAST_FULL_SPEED * unit)),
            Activity::Airborne { vertical_speed, is_jump } => {
                let is_thrown = is_jump || self.state == WalkerState::Jumping || vertical_speed > GENTLE_SPEED * unit;
                if is_thrown && vertical_speed > 0.0 { WalkerState::Jumping } else { WalkerState::Falling }
            }
        };
        count_down(&mut self.landing_for, dt);
        count_down(&mut self.settling_for, dt);
        if state != self.state {
            self.change_to(state, events);
        }
    }

    fn change_to(&mut self, state: WalkerState, events: &mut Vec<WalkerEvent>) {
        use WalkerState::{Falling, Idle, Jumping, Running, Sliding, Walking};
        let bit = |state| place_among_unforced(state).map_or(0, |place| 1 << place);
        if self.settling_for == 0.0 {
            self.left_states = 0;
        }
        let has_jumped = events.contains(&WalkerEvent::Jumped);
        let goes_back = self.left_states & bit(state) != 0 && bit(self.state) != 0 && !has_jumped;
        let is_more_of_the_same = matches!(
            (self.state, state),
            (Idle | Walking | Running, Idle | Walking | Running) | (Jumping | Falling | Sliding, Falling | Sliding)
        );
        if goes_back || (is_more_of_the_same && self.settling_for > 0.0) {
            return;
        }
        events.push(WalkerEvent::StateChanged { from: self.state, to: state });
        self.left_states |= bit(self.state);
        self.settling_for = SETTLING_TIME;
        self.state = state;
    }

    #[inline]
    fn gait(&self, full_speed: Real) -> WalkerState {
        let (walk, run) = match self.state {
            // Wading ashore is no start from rest.
            WalkerState::Running | WalkerState::Swimming => (WALK_STOPS, RUN_STOPS),
            WalkerState::Walking => (WALK_STOPS, RUN_STARTS),
            _ => (WALK_STARTS, RUN_STARTS),
        };
        match self.ground_speed {
            speed if speed > run * full_speed => WalkerState::Running,
            speed if speed > walk * full_speed => WalkerState::Walking,
            _ => WalkerState::Idle,
        }
    }
}

/// Numbers the states that the ground decides, and so could make flicker. The game or an ability decides the others.
fn place_among_unforced(state: WalkerState) -> Option<u8> {
    use WalkerState::*;
    match state {
        Idle => Some(0),
        Walking => Some(1),
        Running => Some(2),
        Jumping => Some(3),
        Falling => Some(4),
        Landing => Some(5),
        Sliding => Some(6),
        _ => None,
    }
}
