//! Giving the game each event once, though its tick is run many times.

use std::mem::discriminant;

use rapier3d::prelude::Real;

use crate::{View, Walker, WalkerEvent, WalkerState};

/// A correction may move an event by this many seconds, and it is still the same event.
const SAME_EVENT: Real = 0.2;

#[derive(Clone, Copy, Debug)]
struct Entry {
    tick: u64,
    event: WalkerEvent,
    /// Whether a replay has undone it, so that it may yet happen again.
    is_undone: bool,
}

/// What the game has been told of a predicted walker.
#[derive(Clone, Debug, Default)]
pub struct Told {
    entries: Vec<Entry>,
    /// What happened only in a replay, and waits for the next update.
    late: Vec<WalkerEvent>,
    /// The state that the game last knew of, if a correction has changed that.
    state: Option<WalkerState>,
    /// How fast it was falling as this replay began, unless that has had a landing.
    fall_speed: Option<Real>,
}

/// How a walker was before a correction.
#[derive(Clone, Copy)]
pub struct Before {
    state: WalkerState,
    fall_speed: Option<Real>,
}

impl Before {
    pub fn of(walker: &Walker, view: &View<'_>) -> Self {
        let (state, rise) = (walker.state(), walker.velocity_past_ground(view.bodies).dot(walker.config().up));
        Self {
            state,
            fall_speed: matches!(state, WalkerState::Jumping | WalkerState::Falling).then_some((-rise).max(0.0)),
        }
    }
}

impl Told {
    /// A replay is about to run the ticks after `tick`.
    pub fn undo_after(&mut self, tick: u64, before: Before) {
        self.entries.iter_mut().for_each(|entry| entry.is_undone |= entry.tick > tick);
        self.state.get_or_insert(before.state);
        self.fall_speed = before.fall_speed;
    }

    /// Takes in the `events` of a `tick` in a replay that began after `start`.
    pub fn replay(&mut self, events: &[WalkerEvent], start: u64, tick: u64, dt: Real) {
        for event in events.iter().filter(|event| !is_change_of_state(event)) {
            self.fall_speed.take_if(|_| matches!(event, WalkerEvent::Landed { .. }));
            // The server may be about to do what the client did just before.
            if self.is_new(*event, tick, |entry| entry.is_undone || entry.tick <= start, dt) {
                self.late.push(*event);
            }
        }
    }

    /// A landing may have been over by the time of the snapshot, so that the replay has not met it.
    pub fn end_replay(&mut self, walker: &Walker, start: u64, tick: u64, dt: Real) {
        if let Some(speed) = self.fall_speed.take().filter(|_| walker.is_grounded()) {
            self.replay(&[WalkerEvent::landed(speed)], start, tick, dt);
        }
    }

    /// Makes the `events` of a real tick into those to give. The walker was in `state` as that began.
    pub fn sift(&mut self, events: &mut Vec<WalkerEvent>, state: WalkerState, tick: u64, dt: Real) {
        events.retain(|event| is_change_of_state(event) || self.is_new(*event, tick, |entry| entry.is_undone, dt));
        let from = self.state.take().filter(|from| *from != state);
        let mut change = from.map(|from| WalkerEvent::StateChanged { from, to: state });
        // If this tick takes it on to the state that the game knows of, neither change is news.
        if let Some(back) =
            events.iter().position(|it| matches!(it, WalkerEvent::StateChanged { to, .. } if Some(*to) == from))
        {
            events.remove(back);
            change = None;
        }
        events.splice(..0, self.late.drain(..).chain(change));
    }

    pub fn forget_before(&mut self, tick: u64, dt: Real) {
        self.entries.retain(|entry| tick.saturating_sub(entry.tick) as Real * dt <= SAME_EVENT);
    }

    /// Notes `event`, and returns whether it is not one of those that `may_be_it`.
    fn is_new(&mut self, event: WalkerEvent, tick: u64, may_be_it: impl Fn(&Entry) -> bool, dt: Real) -> bool {
        let is_it = |entry: &&mut Entry| {
            is_alike(entry.event, event) && may_be_it(entry) && entry.tick.abs_diff(tick) as Real * dt <= SAME_EVENT
        };
        let entry = Entry { tick, event, is_undone: false };
        let known = self.entries.iter_mut().filter(is_it).min_by_key(|it| (!it.is_undone, it.tick.abs_diff(tick)));
        let is_new = known.map(|known| *known = entry).is_none();
        self.entries.extend(is_new.then_some(entry));
        is_new
    }
}

fn is_change_of_state(event: &WalkerEvent) -> bool {
    matches!(event, WalkerEvent::StateChanged { .. })
}

/// Speeds may differ.
fn is_alike(first: WalkerEvent, second: WalkerEvent) -> bool {
    if let WalkerEvent::Custom(_) = first { first == second } else { discriminant(&first) == discriminant(&second) }
}
