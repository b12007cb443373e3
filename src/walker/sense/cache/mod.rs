//! Knowing when there is nothing to look at.
//!
//! Now and then a walker surveys a wider [`area`] than it needs. If its [`company`] there keeps still, and a few planes
//! can hide all that is not smooth floor ([`boundary`]), then for a moment a single ray at that floor finds all that a
//! full search would.

mod area;
mod boundary;
mod company;
mod fine;
mod outline;
mod patch;
mod stamp;
#[cfg(feature = "serde")]
mod stored;
mod survey;

use area::{Area, Place, Reach};
use arrayvec::ArrayVec;
use boundary::{Boundaries, Hindrances};
use company::{Company, MOVER_MARGIN, NOBODY};
pub use patch::GroundPatch;
use rapier3d::glamx::Vec3A;
use rapier3d::prelude::*;
use stamp::{stamp_of, with_position};
use survey::Survey;

use crate::View;
use crate::math::count_down;
use crate::walker::config::WalkerConfig;
use crate::walker::tick::Tick;

/// How long what it has made of the ground is trusted, in seconds.
const AREA_TIME: Real = 0.24;
/// The longest that a collider which comes near can go unseen, in seconds, awake and asleep.
const INTERVAL: Real = 0.1;
const SLEEP_INTERVAL: Real = 0.25;
/// Of that time, up to a tick passes before rapier indexes the collider, and up to another before the next update.
const TICKS_LOST: Real = 1.9;
/// The area is this many times as long as the coming path, and this many units more. With less, a walker that turns
/// or speeds up would leave it early.
const PATH_MARGIN: Real = 1.1;
const LEAST_RANGE: Real = 0.1;
/// An area of more than this range, in units, would hold too much to be worth a look.
const MOST_RANGE: Real = 4.0;
/// Likewise one with more colliders than this.
const MOST_NEIGHBOURS: usize = 32;
/// A crowd looks round in this many turns. Neighbours in memory share one, which is kinder to the processor's cache.
const TURNS: u32 = 12;
const WALKERS_IN_A_RUN: u32 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum CacheState {
    /// It has not looked round since it last landed or was changed.
    #[default]
    Unknown,
    /// The same, and rapier's index may lack the ground.
    Unindexed,
    /// Every tick needs a full search.
    Busy,
    /// One ray serves in `area`, while the ground and the colliders round it keep these stamps. In the air, with no ground,
    /// nothing is needed there.
    Open { area: Area, patch: GroundPatch, stamp: u32, neighbours: u32 },
    /// Nothing is needed while these stamps hold: of its own pose and its ground's, and of what is nearby.
    Asleep { poses: u32, neighbours: u32 },
}

#[derive(Clone, Copy, Debug, Default)]
pub struct OpenGroundCache {
    state: CacheState,
    /// Seconds until the next look round.
    time_left: Real,
    /// Seconds until that must take in the ground again, as well as what is near.
    area_time_left: Real,
    /// How many colliders the world had in the last tick. Only a change matters, so it may wrap round.
    colliders: u16,
    /// Whether the last look round came across a sensor.
    saw_sensor: bool,
}

impl OpenGroundCache {
    pub fn expire(&mut self) {
        if self.state != CacheState::Unindexed {
            self.state = CacheState::Unknown;
        }
    }

    /// Makes a sleeping walker look again.
    pub fn invalidate_sleep(&mut self) {
        if matches!(self.state, CacheState::Asleep { .. }) {
            self.expire();
        }
    }

    pub fn distrust_index(&mut self) {
        self.state = CacheState::Unindexed;
    }

    /// Returns whether a full search should go beyond rapier's index, as only the first one need.
    pub fn begin_search(&mut self) -> bool {
        let distrusts = self.state == CacheState::Unindexed;
        if distrusts {
            self.state = CacheState::Unknown;
        }
        distrusts
    }

    /// Notes that one ray did not serve after all.
    pub fn close(&mut self) {
        if matches!(self.state, CacheState::Open { .. }) {
            self.state = CacheState::Busy;
        }
    }

    /// Whether it is known that no sensor is within a unit of the walker.
    #[inline]
    pub fn is_clear_of_sensors(&self) -> bool {
        !self.saw_sensor && matches!(self.state, CacheState::Open { .. } | CacheState::Asleep { .. })
    }

    /// The ground's patch, if the last look round found it open.
    #[inline(always)]
    pub fn patch(&mut self) -> Option<&mut GroundPatch> {
        if let CacheState::Open { patch, .. } = &mut self.state { Some(patch) } else { None }
    }

    /// Whether the ground is open for a move between two points, or `None` if it is time to look round again.
    #[inline(always)]
    pub fn verdict(&self, ground: Underfoot<'_>, from: Vec3A, to: Vec3A) -> Option<bool> {
        let place = self.place_of(Some(ground), from, to);
        (self.time_left > 0.0 && place != Place::Outside).then_some(place == Place::Clear)
    }

    #[inline(always)]
    fn place_of(&self, ground: Option<Underfoot<'_>>, from: Vec3A, to: Vec3A) -> Place {
        match &self.state {
            CacheState::Open { area, stamp, .. } if *stamp == stamp_for(ground) => {
                area.place_of(frame_of(ground), from, to)
            }
            _ => Place::Outside,
        }
    }

    /// Whether the last look round found nothing but the ground and other walkers, for as far as any search goes.
    #[inline]
    pub fn is_alone(&self) -> bool {
        matches!(self.state, CacheState::Open { neighbours: NOBODY, .. })
    }

    /// Ends a tick.
    #[inline]
    pub fn pass_time(&mut self, view: &View<'_>, body: &RigidBody, config: &WalkerConfig) {
        count_down(&mut self.time_left, view.dt);
        count_down(&mut self.area_time_left, view.dt);
        let colliders = view.colliders.len() as u16;
        if std::mem::replace(&mut self.colliders, colliders) != colliders {
            self.expect_newcomers(view, body, config);
        }
    }

    /// A new collider is in rapier's index only after the coming step, so it looks round then.
    #[inline(never)]
    fn expect_newcomers(&mut self, view: &View<'_>, body: &RigidBody, config: &WalkerConfig) {
        let CacheState::Open { area, .. } = &self.state else { return };
        let reach = 2.0 * area.range + config.body.height + MOVER_MARGIN * config.unit();
        if view.may_have_newcomer_in(&Aabb::from_half_extents(body.translation(), Vector::splat(reach))) {
            self.time_left = 0.0;
        }
    }

    /// The ground's patch, if it is open for this tick at `velocity`. It looks round again if that is due.
    pub(in crate::walker) fn open_patch(
        &mut self,
        tick: &Tick,
        ground: ColliderHandle,
        velocity: Vector,
    ) -> Option<&mut GroundPatch> {
        let is_clear = self.is_clear(tick, Some(Underfoot::new(tick.view, ground)?), velocity);
        self.patch().filter(|_| is_clear)
    }

    /// Likewise whether the air is, for a walker that moves through the world at `velocity`.
    pub(in crate::walker) fn finds_open_air(&mut self, tick: &Tick, velocity: Vector) -> bool {
        self.is_clear(tick, None, velocity)
    }

    fn is_clear<'a>(&mut self, tick: &'a Tick<'a>, ground: Option<Underfoot<'a>>, velocity: Vector) -> bool {
        let from = Vec3A::from(tick.feet);
        let to = from + Vec3A::from(velocity) * tick.dt;
        let place = self.place_of(ground, from, to);
        let is_inside = place != Place::Outside;
        let stands = match self.state {
            CacheState::Unindexed => true,
            CacheState::Busy => self.time_left > 0.0,
            _ if self.time_left > 0.0 => is_inside,
            _ => is_inside && self.area_time_left > 0.0 && self.renew_if_unchanged(tick, ground),
        };
        if stands {
            return place == Place::Clear;
        }
        self.look_round(tick, ground, velocity);
        self.place_of(ground, from, to) == Place::Clear
    }

    /// Returns whether its company is as it was, so that the area stands.
    #[inline(never)]
    fn renew_if_unchanged(&mut self, tick: &Tick, ground: Option<Underfoot<'_>>) -> bool {
        let CacheState::Open { area, neighbours, .. } = self.state else { return false };
        let space = area.reach(tick, frame_of(ground)).space(tick);
        let company = Company::in_space(tick, ground, &space, INTERVAL, |_| {});
        self.saw_sensor = company.has_sensor;
        self.renew(tick, self.state);
        company.stamp == Some(neighbours)
    }

    #[inline(never)]
    fn look_round<'a>(&mut self, tick: &'a Tick<'a>, ground: Option<Underfoot<'a>>, velocity: Vector) {
        // The area is centred half-way along the coming path.
        let seconds = AREA_TIME.max(tick.dt);
        let fall = if ground.is_none() { tick.gravity * (0.5 * seconds) } else { Vector::ZERO };
        let centre = (velocity + fall) * (0.5 * seconds);
        let reach = Reach { centre, range: PATH_MARGIN * centre.length() + LEAST_RANGE * tick.unit };
        let is_worth_it = ground.is_some() || reach.range <= MOST_RANGE * tick.unit;
        let open = is_worth_it.then(|| self.survey(tick, ground, reach)).flatten();
        self.renew(tick, open.unwrap_or(CacheState::Busy));
        self.area_time_left = AREA_TIME;
    }

    fn survey<'a>(&mut self, tick: &'a Tick<'a>, ground: Option<Underfoot<'a>>, reach: Reach) -> Option<CacheState> {
        let space = reach.space(tick);
        let mut others = ArrayVec::<_, MOST_NEIGHBOURS>::new();
        let mut has_all = true;
        let company =
            Company::in_space(tick, ground, &space, INTERVAL, |other| has_all &= others.try_push(other).is_ok());
        self.saw_sensor = company.has_sensor;
        let neighbours = company.stamp.filter(|_| has_all)?;

        let mut hindrances = Hindrances::new(tick, reach);
        let last_triangle = self.patch().map_or(0, |patch| patch.triangle());
        let patch = match ground {
            Some(ground) => Survey { tick, ground, reach, last_triangle }.patch(&mut hindrances),
            None => Some(GroundPatch::Smooth),
        };
        let frame = frame_of(ground);
        let boundaries = patch.map_or(Boundaries::CLOSED, |_| {
            others.iter().for_each(|other| hindrances.add_collider(other, &space));
            hindrances.boundaries(frame.rotation)
        });
        let area = Area::new(tick, frame, reach, boundaries);
        Some(CacheState::Open {
            area,
            patch: patch.unwrap_or(GroundPatch::Smooth),
            stamp: stamp_for(ground),
            neighbours,
        })
    }

    /// The first interval differs from walker to walker, so that a crowd does not all look round in the same tick.
    fn renew(&mut self, tick: &Tick, state: CacheState) {
        let interval = match state {
            CacheState::Open { .. } => INTERVAL,
            CacheState::Asleep { .. } => SLEEP_INTERVAL,
            _ => AREA_TIME,
        };
        let is_first = std::mem::discriminant(&self.state) != std::mem::discriminant(&state);
        let (index, _) = tick.handle.into_raw_parts();
        let turn = index / WALKERS_IN_A_RUN % TURNS + 1;
        let share = if is_first { turn as Real / TURNS as Real } else { 1.0 };
        self.state = state;
        self.time_left = (interval - TICKS_LOST * tick.dt).max(0.0) * share;
    }

    /// Whether a sleeping walker and its ground are where they were when it fell asleep.
    #[inline]
    pub fn is_undisturbed(&self, handle: ColliderHandle, ground: &Collider, position: Vector) -> bool {
        matches!(self.state, CacheState::Asleep { poses, .. } if poses == with_position(stamp_of(handle, ground, false), position))
    }

    #[inline]
    pub fn is_due(&self) -> bool {
        self.time_left <= 0.0
    }

    /// Whether a sleeping walker should check again that its ground has not been reshaped, which it then must.
    pub fn takes_ground_check(&mut self) -> bool {
        let is_due = self.area_time_left <= 0.0;
        if is_due {
            self.area_time_left = SLEEP_INTERVAL;
        }
        is_due
    }

    /// Lets a sleeping walker skip the next ticks, unless something that could slide underfoot is moving nearby.
    /// Returns whether it can, and all is as it was the last time.
    pub(in crate::walker) fn record_sleep(&mut self, tick: &Tick, handle: ColliderHandle, ground: &Collider) -> bool {
        let company = Company::round_sleeper(tick);
        self.saw_sensor = company.has_sensor;
        let Some(neighbours) = company.stamp else {
            self.invalidate_sleep();
            return false;
        };
        let before = self.state;
        let poses = with_position(stamp_of(handle, ground, false), tick.body.translation());
        self.renew(tick, CacheState::Asleep { poses, neighbours });
        before == self.state
    }
}

/// The collider that a walker stands on.
#[derive(Clone, Copy)]
pub struct Underfoot<'a> {
    pub handle: ColliderHandle,
    pub collider: &'a Collider,
    /// Its body, unless that is fixed.
    pub mover: Option<&'a RigidBody>,
}

impl<'a> Underfoot<'a> {
    #[inline(always)]
    pub fn new(view: &View<'a>, handle: ColliderHandle) -> Option<Self> {
        let collider = view.colliders.get(handle)?;
        Some(Self { handle, collider, mover: view.parent_of(collider).filter(|body| !body.is_fixed()) })
    }
}

#[inline(always)]
fn frame_of<'a>(ground: Option<Underfoot<'a>>) -> &'a Pose {
    ground.map_or(&Pose::IDENTITY, |ground| ground.collider.position())
}

/// The air's is even and any ground's is odd, so that neither passes for the other.
#[inline(always)]
fn stamp_for(ground: Option<Underfoot<'_>>) -> u32 {
    ground.map_or(0, |ground| stamp_of(ground.handle, ground.collider, ground.mover.is_some()).rotate_left(1) | 1)
}
