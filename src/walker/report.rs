//! What the last update has to tell the game.

use arrayvec::ArrayVec;
use rapier3d::prelude::Real;

use super::config::WalkerConfig;
use super::state::{WalkerEvent, WalkerHit, WalkerState};
use crate::View;

/// As many as can press on a walker from all round.
const MOST_HITS: usize = 6;
/// Room for what a plain walker can say in one tick, so that only abilities can make the list grow.
const USUAL_EVENTS: usize = 4;
/// A hit whose normal is this near to one of the last tick's, as a cosine, is the same hit going on.
const SAME_HIT: Real = 0.95;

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

pub(super) type Hits = ArrayVec<WalkerHit, MOST_HITS>;

/// Adds `hit`, unless the list has it already or is full of harder ones.
pub(super) fn add_hit(hits: &mut Hits, hit: WalkerHit) {
    if hits.iter().any(|known| known.collider == hit.collider && known.normal.dot(hit.normal) > SAME_HIT) {
        return;
    }
    if hits.try_push(hit).is_err()
        && let Some(softest) = hits.iter_mut().min_by(|a, b| a.speed.total_cmp(&b.speed))
        && softest.speed < hit.speed
    {
        *softest = hit;
    }
}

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
    landing_for: Real,
    ground_speed: Real,
    is_crushed: bool,
    events: Vec<WalkerEvent>,
    hits: Vec<WalkerHit>,
}

impl Default for Report {
    fn default() -> Self {
        Self {
            state: WalkerState::Idle,
            landing_for: 0.0,
            ground_speed: 0.0,
            is_crushed: false,
            events: Vec::with_capacity(USUAL_EVENTS),
            hits: Vec::with_capacity(MOST_HITS),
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
        &self.hits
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

    pub fn announce_landing(&mut self, impact_speed: Real, unit: Real) {
        self.landing_for = if impact_speed > SOFT_LANDING * unit { LANDING_TIME } else { 0.0 };
        self.announce(WalkerEvent::Landed { impact_speed });
    }

    #[inline]
    pub fn set_ground_speed(&mut self, speed: Real) {
        self.ground_speed = speed;
    }

    /// Notes a tick in which nothing was in the way.
    #[inline]
    pub fn set_clear(&mut self) {
        self.hits.clear();
        self.is_crushed = false;
    }

    /// Whether `hit` is one of the last tick's going on. One wall can be many colliders, unless they are loose.
    #[inline]
    pub fn was_pressing(&self, view: &View<'_>, hit: &WalkerHit) -> bool {
        let body_of = |collider| view.colliders.get(collider).and_then(|collider| view.parent_of(collider));
        let is_scenery = |collider| !body_of(collider).is_some_and(|body| body.is_dynamic());
        let mut from_same_side = self.hits.iter().filter(|earlier| earlier.normal.dot(hit.normal) > SAME_HIT);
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
        self.hits.clear();
        self.hits.extend_from_slice(hits);
        self.is_crushed = is_crushed;
    }

    /// Notes a tick that took no time, in which a hit must not seem to happen again.
    pub fn pause(&mut self) {
        self.hits.iter_mut().for_each(|hit| hit.speed = 0.0);
    }

    /// Forgets all but its state, so that the next change is announced from that.
    pub fn forget(&mut self) {
        self.landing_for = 0.0;
        self.ground_speed = 0.0;
        self.set_clear();
    }

    #[inline(always)]
    pub fn end_tick(&mut self, activity: Activity, config: &WalkerConfig, dt: Real) {
        let state = match activity {
            Activity::Is(state) => state,
            Activity::OnFoot if self.landing_for > 0.0 => WalkerState::Landing,
            Activity::OnFoot => self.gait(config),
            Activity::Airborne { vertical_speed, is_jump } => {
                let is_thrown =
                    is_jump || self.state == WalkerState::Jumping || vertical_speed > THROWN_SPEED * config.unit();
                if is_thrown && vertical_speed > 0.0 { WalkerState::Jumping } else { WalkerState::Falling }
            }
        };
        self.landing_for = (self.landing_for - dt).max(0.0);
        if state != self.state {
            self.announce(WalkerEvent::StateChanged { from: self.state, to: state });
            self.state = state;
        }
    }

    #[inline(always)]
    fn gait(&self, config: &WalkerConfig) -> WalkerState {
        let (walk, run) = match self.state {
            WalkerState::Running => (WALK_STOPS, RUN_STOPS),
            WalkerState::Walking => (WALK_STOPS, RUN_STARTS),
            _ => (WALK_STARTS, RUN_STARTS),
        };
        let full_speed = config.stride.speed.max(LEAST_FULL_SPEED * config.unit());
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
        Self { state, landing_for, ground_speed, events, ..Self::default() }
    }

    pub fn is_sane(&self) -> bool {
        let is_sound = |hit: &WalkerHit| hit.point.is_finite() && hit.normal.is_finite() && hit.speed.is_finite();
        self.landing_for.is_finite() && self.ground_speed.is_finite() && self.hits.iter().all(is_sound)
    }
}
