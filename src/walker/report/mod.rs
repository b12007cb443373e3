//! What the last update has to tell the game.

mod memory;

pub(super) use memory::ReportMemory;
use rapier3d::prelude::Real;

use super::config::WalkerConfig;
use super::hits::{Hits, SAME_HIT};
use super::state::{WalkerEvent, WalkerHit, WalkerState};
use crate::View;
use crate::math::{count_down, greater};

/// Room for what a plain walker can say in one tick, so that only abilities can make the list grow.
const USUAL_EVENTS: usize = 4;
/// For this many seconds after a change, the ground cannot send it back to a state or on to a like one.
/// Rough ground would make animations flicker.
const SETTLING_TIME: Real = 0.1;
/// A footing that is found again within this many seconds was never lost, as far as the game is told.
const SCRAMBLE_TIME: Real = 0.15;
/// For this many seconds after a landing, any loss of footing is such a scramble. Stepping stones would flicker.
const UNSTEADY_TIME: Real = 0.3;
const LANDING_TIME: Real = 0.12;
/// A slower landing than this, in units a second, has no `Landing` state.
const SOFT_LANDING: Real = 1.0;
/// Rising slower than this, in units a second, is not `Jumping` unless it began as a jump.
const THROWN_SPEED: Real = 1.0;
/// The shares of full speed at which a gait starts and stops. They differ so that no speed flickers between gaits.
const WALK_STARTS: Real = 0.008;
const WALK_STOPS: Real = 0.004;
const RUN_STARTS: Real = 0.62;
const RUN_STOPS: Real = 0.52;
/// The full speed that gaits go by is at least this, in units a second, or rounding would make a rooted walker run.
const LEAST_FULL_SPEED: Real = 0.1;

/// What a walker is up to, which decides its state.
#[derive(Clone, Copy)]
pub(super) enum Activity {
    /// Something has settled the state already.
    Is(WalkerState),
    OnFoot,
    Airborne {
        vertical_speed: Real,
        is_jump: bool,
    },
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Report {
    state: WalkerState,
    /// A bit for each state that it has lately left, and how much longer it may not go back to them.
    left_states: u8,
    settling_for: Real,
    /// How much longer it counts as grounded, having lost its footing on rough ground or in a jostle.
    scrambling_for: Real,
    /// How much of `UNSTEADY_TIME` is left, and whether the landing that began it was hard enough to show.
    unsteady_for: Real,
    landed_hard: bool,
    ground_speed: Real,
    is_crushed: bool,
    events: Vec<WalkerEvent>,
    hits: Box<Hits>,
    /// Without this they count for nothing, so that a tick with none need not go to the heap.
    has_hits: bool,
    /// Whether they were found in the last tick.
    are_hits_fresh: bool,
}

impl Default for Report {
    fn default() -> Self {
        Self {
            state: WalkerState::Idle,
            left_states: 0,
            settling_for: 0.0,
            scrambling_for: 0.0,
            unsteady_for: 0.0,
            landed_hard: false,
            ground_speed: 0.0,
            is_crushed: false,
            events: Vec::with_capacity(USUAL_EVENTS),
            hits: Box::default(),
            has_hits: false,
            are_hits_fresh: false,
        }
    }
}

impl Report {
    #[inline]
    pub fn state(&self) -> WalkerState {
        self.state
    }

    pub fn ground_speed(&self) -> Real {
        self.ground_speed
    }

    #[inline]
    pub fn is_crushed(&self) -> bool {
        self.is_crushed
    }

    pub fn events(&self) -> &[WalkerEvent] {
        &self.events
    }

    #[inline]
    pub fn hits(&self) -> &[WalkerHit] {
        if self.has_hits { &self.hits } else { &[] }
    }

    #[inline]
    pub fn begin_tick(&mut self) {
        self.events.clear();
    }

    pub fn announce(&mut self, event: WalkerEvent) {
        self.events.push(event);
    }

    /// Exchanges its list of events with `other`, so that abilities can add to it while they read the walker.
    #[inline]
    pub fn swap_events(&mut self, other: &mut Vec<WalkerEvent>) {
        std::mem::swap(&mut self.events, other);
    }

    #[inline]
    pub fn is_scrambling(&self) -> bool {
        self.scrambling_for > 0.0
    }

    pub fn begin_scramble(&mut self) {
        self.scrambling_for = SCRAMBLE_TIME;
    }

    #[inline]
    pub fn end_scramble(&mut self) {
        self.scrambling_for = 0.0;
    }

    /// Whether it has only just landed.
    pub fn is_unsteady(&self) -> bool {
        self.unsteady_for > 0.0
    }

    /// The end of a scramble is not announced.
    pub fn note_landing(&mut self, impact_speed: Real, unit: Real) {
        self.unsteady_for = UNSTEADY_TIME;
        self.landed_hard = !self.is_scrambling() && impact_speed > SOFT_LANDING * unit;
        if !self.is_scrambling() {
            self.announce(WalkerEvent::Landed { impact_speed });
        }
    }

    #[inline]
    pub fn set_ground_speed(&mut self, speed: Real) {
        self.ground_speed = speed;
    }

    /// Notes a tick in which nothing was in the way.
    #[inline]
    pub fn set_clear(&mut self) {
        self.has_hits = false;
        self.is_crushed = false;
    }

    /// Whether `hit` is one of the last tick's going on. One wall can be many colliders, unless they are loose.
    #[inline]
    pub fn was_pressing(&self, view: &View<'_>, hit: &WalkerHit) -> bool {
        let body_of = |collider| view.colliders.get(collider).and_then(|collider| view.parent_of(collider));
        let is_scenery = |collider| !body_of(collider).is_some_and(|body| body.is_dynamic());
        let mut from_same_side = self.hits().iter().filter(|earlier| earlier.normal.dot(hit.normal) > SAME_HIT);
        from_same_side.any(|earlier| {
            earlier.collider == hit.collider || (is_scenery(earlier.collider) && is_scenery(hit.collider))
        })
    }

    /// Notes what was in the way in this tick.
    pub fn set_contacts(&mut self, view: &View<'_>, hits: &mut Hits, is_crushed: bool) {
        for hit in hits.iter_mut() {
            if hit.speed > 0.0 && self.was_pressing(view, hit) {
                hit.speed = 0.0;
            }
        }
        self.has_hits = !hits.is_empty();
        if self.has_hits {
            self.hits.clear();
            self.hits.extend(hits.iter().copied());
        }
        self.are_hits_fresh = true;
        self.is_crushed = is_crushed;
    }

    /// For a walker that is only being leant on: lets the last tick's hits stand for one more, and returns whether it
    /// did. In a dense crowd, finding them costs as much as the rest of the tick.
    #[inline]
    pub fn keeps_hits(&mut self) -> bool {
        let keeps = std::mem::take(&mut self.are_hits_fresh) && self.hits().len() > 1 && !self.is_crushed;
        if keeps {
            self.pause();
        }
        keeps
    }

    /// Notes a tick that took no time, in which a hit must not seem to happen again.
    pub fn pause(&mut self) {
        self.hits.iter_mut().for_each(|hit| hit.speed = 0.0);
    }

    /// Forgets all but its state, so that the next change is announced from that.
    pub fn forget(&mut self) {
        self.settling_for = 0.0;
        self.end_scramble();
        self.unsteady_for = 0.0;
        self.ground_speed = 0.0;
        self.set_clear();
    }

    #[inline(always)]
    pub fn end_tick(&mut self, activity: Activity, config: &WalkerConfig, dt: Real) {
        let state = match activity {
            Activity::Is(state) => state,
            Activity::OnFoot if self.landed_hard && self.unsteady_for > UNSTEADY_TIME - LANDING_TIME => {
                WalkerState::Landing
            }
            Activity::OnFoot => self.gait(config),
            Activity::Airborne { vertical_speed, is_jump } => {
                let is_thrown =
                    is_jump || self.state == WalkerState::Jumping || vertical_speed > THROWN_SPEED * config.unit();
                if is_thrown && vertical_speed > 0.0 { WalkerState::Jumping } else { WalkerState::Falling }
            }
        };
        count_down(&mut self.unsteady_for, dt);
        count_down(&mut self.settling_for, dt);
        count_down(&mut self.scrambling_for, dt);
        if state != self.state {
            self.change_to(state);
        }
    }

    fn change_to(&mut self, state: WalkerState) {
        use WalkerState::{Falling, Idle, Jumping, Landing, Running, Sliding, Walking};
        // Other states come of what the game or an ability does, and have no bit.
        let bit = |state| {
            [Idle, Walking, Running, Jumping, Falling, Landing, Sliding]
                .iter()
                .position(|known| *known == state)
                .map_or(0, |place| 1 << place)
        };
        if self.settling_for == 0.0 {
            self.left_states = 0;
        }
        let has_jumped = self.events.contains(&WalkerEvent::Jumped);
        let goes_back = self.left_states & bit(state) != 0 && bit(self.state) != 0 && !has_jumped;
        let is_more_of_the_same = matches!(
            (self.state, state),
            (Idle | Walking | Running, Idle | Walking | Running) | (Jumping | Falling | Sliding, Falling | Sliding)
        );
        if goes_back || (is_more_of_the_same && self.settling_for > 0.0) {
            return;
        }
        self.announce(WalkerEvent::StateChanged { from: self.state, to: state });
        self.left_states |= bit(self.state);
        self.settling_for = SETTLING_TIME;
        self.state = state;
    }

    #[inline(always)]
    fn gait(&self, config: &WalkerConfig) -> WalkerState {
        let (walk, run) = match self.state {
            // Wading ashore is no start from rest.
            WalkerState::Running | WalkerState::Swimming => (WALK_STOPS, RUN_STOPS),
            WalkerState::Walking => (WALK_STOPS, RUN_STARTS),
            _ => (WALK_STARTS, RUN_STARTS),
        };
        let full_speed = greater(config.stride.speed, LEAST_FULL_SPEED * config.unit());
        match self.ground_speed {
            speed if speed > run * full_speed => WalkerState::Running,
            speed if speed > walk * full_speed => WalkerState::Walking,
            _ => WalkerState::Idle,
        }
    }
}

#[cfg(feature = "serde")]
impl Report {
    pub fn restored(state: WalkerState, landing_for: Real, ground_speed: Real, events: Vec<WalkerEvent>) -> Self {
        let landed_hard = landing_for != 0.0;
        let unsteady_for = if landed_hard { landing_for + (UNSTEADY_TIME - LANDING_TIME) } else { 0.0 };
        Self { state, unsteady_for, landed_hard, ground_speed, events, ..Self::default() }
    }

    pub fn is_sane(&self) -> bool {
        let is_sound = |hit: &WalkerHit| hit.point.is_finite() && hit.normal.is_finite() && hit.speed.is_finite();
        self.settling_for.is_finite()
            && self.scrambling_for <= SCRAMBLE_TIME
            && self.unsteady_for.is_finite()
            && self.ground_speed.is_finite()
            && self.hits.iter().all(is_sound)
    }
}
