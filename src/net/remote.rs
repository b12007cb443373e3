//! Showing another player from its snapshots.

use std::collections::BTreeMap;

use rapier3d::prelude::*;

use super::easing::Offset;
use super::history::{BodyState, History, movers_in};
use super::player::HasParts;
use super::restoring::restore;
use super::snapshot::WalkerSnapshot;
use crate::abilities::settings_methods;
use crate::geometry::piece::distance_to;
use crate::math::within;
use crate::stored::stored;
use crate::world::walker_marks::is_walker;
use crate::{AsPhysics, Controller, Error, View, Walker, check};

/// It keeps this many snapshots, and the poses of decks for this many seconds.
const MOST_SNAPSHOTS: usize = 256;
const HISTORY_TIME: Real = 2.0;
/// Its clock closes a gap over this many seconds, and runs no more than this share fast or slow. It leaps a gap of this many.
const CLOCK_TIME: Real = 3.0;
const MOST_SLEW: Real = 0.1;
const CLOCK_LEAP: Real = 0.5;
/// With no newer snapshot, it goes on as it was for this many seconds.
const LONGEST_GUESS: Real = 0.15;
/// Two snapshots that are this many times further apart than their speed explains, and a radius more, have a teleport between them.
const TELEPORT_FACTOR: Real = 3.0;
/// What is within this many radii of its shins may be carrying it.
const DECK_REACH: Real = 1.5;
/// A dynamic deck has at least this many times its mass. A lighter body would be elsewhere on the server.
const DECK_MASS: Real = 3.0;
/// It makes up a gap over this many seconds: after a wrong guess of up to so many heights, or as it boards a deck, which
/// is ahead of where it was by the delay.
const CATCHING_UP_TIME: Real = 0.5;
const LONGEST_CATCH_UP: Real = 3.0;

/// How a [`RemotePlayer`] is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RemoteConfig {
    /// How far behind a snapshot that has just come it is shown, in seconds. Default: 0.14, which outlasts one lost snapshot at 20 Hz.
    pub delay: Real,
}

stored!(settings RemoteConfig, format 1 { delay: Real });

impl Default for RemoteConfig {
    fn default() -> Self {
        Self { delay: 0.14 }
    }
}

impl RemoteConfig {
    /// Checks every setting.
    ///
    /// # Errors
    /// [`Error::InvalidSetting`], for the first setting that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check::between("remote.delay", self.delay, 0.0, 1.0)
    }
}

/// Moves the client's copy of another player evenly between that one's snapshots, a little in the past.
///
/// One that was on a deck is shown in the same place on the deck as it is now. The copy is a [`Walker`] that is never
/// updated, but has the state, the ground and the velocity that a [`Gait`](crate::Gait) needs.
#[derive(Clone, Debug, Default)]
pub struct RemotePlayer {
    config: RemoteConfig,
    snapshots: BTreeMap<u64, WalkerSnapshot>,
    clock: Option<Clock>,
    history: History,
    deck: Option<RigidBodyHandle>,
    offset: Offset,
    /// The tick of its newest snapshot, if it was last shown beyond that.
    guessed_from: Option<u64>,
    /// The first tick after each recent shift of the origin, and by how much that was.
    shifts: Vec<(u64, Vector)>,
}

settings_methods!(RemotePlayer, RemoteConfig);

impl RemotePlayer {
    /// Takes in the server's `snapshot` after the step of `tick`, in any order. For a character, give its
    /// [walker's](crate::CharacterSnapshot::walker).
    pub fn receive(&mut self, tick: u64, snapshot: &WalkerSnapshot) {
        let offset = self.shifts.iter().filter(|(first, _)| tick < *first).map(|(_, offset)| offset).sum();
        self.snapshots.entry(tick).or_insert(shifted(snapshot, offset));
        if self.snapshots.len() > MOST_SNAPSHOTS {
            self.snapshots.pop_first();
        }
    }

    /// Puts `walker` where it is to be shown. Call it after the step of each `tick`, which is numbered as the server's are.
    ///
    /// Until a snapshot of an earlier tick has come, the walker stands where it is.
    ///
    /// # Errors
    /// If the walker cannot be [restored](Walker::restore).
    pub fn follow(&mut self, physics: &mut dyn AsPhysics, walker: &mut Walker, tick: u64) -> Result<(), Error> {
        let physics = &mut physics.as_physics();
        let view = physics.view();
        let body = walker.body_in(&view)?;
        let feet = walker.build().feet_of(body);
        if !view.advances()? {
            return Ok(());
        }
        let (reach, kept) = (Vector::splat(2.0 * walker.config().body.height), (HISTORY_TIME / view.dt) as usize);
        self.history.record(&view, tick.saturating_add(1), &Aabb::from_half_extents(feet, reach), kept);
        self.snapshots.retain(|later, _| later.saturating_sub(tick) <= kept as u64);
        self.shifts.retain(|(first, _)| tick.saturating_sub(*first) <= kept as u64);
        let Some(moment) = self.advance_clock(tick, view.dt) else { return walker.update(physics) };

        let deck = self.deck_under(&view, walker, moment.earlier);
        let shown = self.shown_on(&view, walker, &moment, deck);
        if deck != self.deck && moment.is_under_way {
            let before = self.shown_on(&view, walker, &moment, self.deck);
            self.offset.absorb(before.pose(), shown.pose(), CATCHING_UP_TIME);
        }
        let guessed_from = std::mem::replace(&mut self.guessed_from, (moment.share > 1.0).then_some(moment.later));
        let has_news = guessed_from.is_some_and(|tick| tick != moment.later);
        if has_news && feet.distance(shown.feet()) < LONGEST_CATCH_UP * walker.config().body.height {
            self.offset = Offset::default();
            self.offset.absorb(Pose::from_parts(feet, *body.rotation()), shown.pose(), CATCHING_UP_TIME);
        }
        self.deck = deck;
        self.offset.pass_time(view.dt);
        restore(walker, physics, shown.with_pose(self.offset.applied_to(shown.pose())).parts())
    }

    /// Adds `offset` to what it holds, and to the snapshots of past ticks that have yet to come. The server must shift
    /// between the same two ticks. See [`Controller::shift_origin`](crate::Controller::shift_origin).
    pub fn shift_origin(&mut self, offset: impl Into<Vector>) {
        let Some(offset) = Some(offset.into()).filter(|offset| check::is_sane(*offset)) else { return };
        self.snapshots.values_mut().for_each(|snapshot| *snapshot = shifted(snapshot, offset));
        self.history.shift_origin(offset);
        self.shifts.push((self.history.end().saturating_sub(1), offset));
    }

    fn advance_clock(&mut self, tick: u64, dt: Real) -> Option<Moment> {
        let newest = *self.snapshots.range(..=tick).next_back()?.0;
        let last = self.clock.take();
        // A snapshot tells how late they come only as it arrives.
        let wanted = last
            .filter(|it| it.newest == newest)
            .map_or((tick - newest) as Real + self.config.delay / dt, |it| it.wanted);
        let last = last.map(|it| it.lag).filter(|lag| (wanted - lag).abs() * dt < CLOCK_LEAP);
        let lag = last.map_or(wanted, |lag| lag + within((wanted - lag) * dt / CLOCK_TIME, MOST_SLEW));
        self.clock = Some(Clock { lag, wanted, newest });

        let is_past = |earlier: &u64| *earlier <= tick && (tick - earlier) as Real >= lag;
        // Past the newest, the last two still tell how it was moving.
        let earlier = self.snapshots.keys().rev().filter(|it| **it < newest).copied().find(is_past);
        let earlier = earlier.or(self.snapshots.keys().next().copied())?;
        self.snapshots.retain(|tick, _| *tick >= earlier);
        let later = self.snapshots.range(earlier..=newest).nth(1).map_or(earlier, |(tick, _)| *tick);
        let span = (later - earlier) as Real;
        let passed = ((tick - earlier) as Real - lag).clamp(0.0, span + LONGEST_GUESS / dt);
        Some(Moment {
            earlier,
            later,
            share: if span > 0.0 { passed / span } else { 0.0 },
            is_under_way: last.is_some(),
        })
    }

    /// What takes a place on `deck` after `tick` to that place now.
    fn carriage(&self, view: &View<'_>, deck: Option<RigidBodyHandle>, tick: u64) -> Pose {
        let Some((handle, body)) = deck.and_then(|deck| Some((deck, view.bodies.get(deck)?))) else {
            return Pose::IDENTITY;
        };
        body.position()
            * self.history.state_at(view, handle, tick.saturating_add(1), BodyState::of(body)).pose.inverse()
    }

    fn shown_on(
        &self,
        view: &View<'_>,
        walker: &Walker,
        moment: &Moment,
        deck: Option<RigidBodyHandle>,
    ) -> WalkerSnapshot {
        let [from, to] = [moment.earlier, moment.later]
            .map(|tick| self.snapshots[&tick].carried_by(self.carriage(view, deck, tick), walker.config().up));
        let speed = from.velocity().length().max(to.velocity().length()).max(walker.config().stride.speed);
        let explained = TELEPORT_FACTOR * speed * (moment.later - moment.earlier) as Real * view.dt;
        let nearer = if moment.share < 0.5 { from } else { to };
        if from.feet().distance(to.feet()) > explained + walker.config().body.radius {
            return nearer;
        }
        let rotation = from.rotation().lerp(to.rotation(), moment.share.min(1.0));
        nearer.with_pose(Pose::from_parts(from.feet().lerp(to.feet(), moment.share), rotation))
    }

    /// The body that carried it at `tick`: of those that it touched, the one that moved most as its own ground did.
    /// In the air it keeps to its last.
    fn deck_under(&self, view: &View<'_>, walker: &Walker, tick: u64) -> Option<RigidBodyHandle> {
        let (snapshot, config) = (&self.snapshots[&tick], walker.config());
        let (shins, reach) = (snapshot.feet() + config.up * config.body.radius, DECK_REACH * config.body.radius);
        let touches = |deck: Option<RigidBodyHandle>| {
            let place = self.carriage(view, deck, tick) * shins;
            let mut is_near = false;
            view.each_collider_near(&Aabb::from_half_extents(place, Vector::splat(reach)), |_, it| {
                let body = it.parent().filter(|body| !view.bodies[*body].is_fixed());
                is_near |= body == deck
                    && !is_walker(it, view.bodies)
                    && distance_to(it.shape(), it.position(), place, reach).is_some();
            });
            is_near
        };
        let miss = |deck: &Option<RigidBodyHandle>| {
            let velocity = deck.map_or(Vector::ZERO, |deck| {
                let (body, then) = (&view.bodies[deck], tick.saturating_add(1));
                let then = self.history.state_at(view, deck, then, BodyState::of(body));
                then.velocity.velocity_at_point(snapshot.feet(), then.pose * body.local_center_of_mass())
            });
            velocity.distance(snapshot.ground_velocity())
        };
        let age = self.history.end().saturating_sub(tick) as Real * view.dt;
        let since = snapshot.ground_velocity().length() * age.min(HISTORY_TIME);
        let near = movers_in(view, &Aabb::from_half_extents(shins, Vector::splat(config.body.height + since)));
        let last = self.deck.filter(|deck| view.bodies.contains(*deck));
        let is_firm = |body: &RigidBody| !body.is_dynamic() || body.mass() >= DECK_MASS * config.body.mass;
        let decks = [last, None].into_iter().chain(near.into_iter().filter(|it| is_firm(&view.bodies[*it])).map(Some));
        decks.filter(|deck| touches(*deck)).min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or(last)
    }
}

fn shifted(snapshot: &WalkerSnapshot, offset: Vector) -> WalkerSnapshot {
    snapshot.with_pose(snapshot.pose().append_translation(offset))
}

#[derive(Clone, Copy, Debug)]
struct Clock {
    /// How many ticks before the client's own it is shown, and how many the `newest` snapshot asked for.
    lag: Real,
    wanted: Real,
    newest: u64,
}

/// A time between two snapshots, or a little after them.
struct Moment {
    earlier: u64,
    later: u64,
    share: Real,
    /// Whether it follows on from the last that was shown.
    is_under_way: bool,
}
