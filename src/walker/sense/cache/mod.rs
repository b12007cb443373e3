//! Knowing when there is nothing to look at.
//!
//! Now and then a walker surveys a wider [`area`] than it needs. If its [`company`] there keeps still, and a few planes
//! can hide all that is not smooth floor ([`boundary`]), then for a moment a single ray at that floor finds all that a
//! full search would. In the air, not even that is needed.

mod area;
mod boundary;
mod company;
mod findings;
mod fine;
mod floor;
mod hindrances;
mod outline;
mod patch;
mod stamp;
#[cfg(feature = "serde")]
mod stored;
mod underfoot;

use area::{Place, Reach};
use company::{Company, MOVER_MARGIN, NOBODY, Sights};
use findings::Findings;
use rapier3d::glamx::Vec3A;
use rapier3d::prelude::*;
use stamp::{stamp_of, with_position};
pub use underfoot::Underfoot;

use super::shortlist::Shortlist;
use crate::View;
use crate::geometry::ray::Hit;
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
/// A crowd looks round in this many turns. Neighbours in memory share one, which is kinder to the processor's cache.
const TURNS: u32 = 12;
const WALKERS_IN_A_RUN: u32 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum CacheState {
    /// It has not looked round since it jumped or was changed.
    #[default]
    Unknown,
    /// The same, and rapier's index may lack the ground.
    Unindexed,
    /// Every tick needs a full search.
    Busy,
    /// The findings hold, although their boundaries may leave it no room.
    Open,
    /// Nothing is needed while the findings' stamps hold: of its own pose and its ground's, and of what is nearby.
    Asleep,
}

#[derive(Clone, Debug, Default)]
pub struct OpenGroundCache {
    state: CacheState,
    findings: Findings,
    /// Seconds until it next checks its company.
    time_left: Real,
    /// Seconds until it must survey the ground again too.
    area_time_left: Real,
    /// How many colliders the world had in the last tick. Only a change matters, so it may wrap round.
    colliders: u16,
    /// As of the last check.
    sights: Sights,
    /// For the ticks that do need a search.
    shortlist: Box<Shortlist>,
}

impl OpenGroundCache {
    #[inline]
    pub fn shortlist(&mut self) -> &mut Shortlist {
        &mut self.shortlist
    }

    pub fn expire(&mut self) {
        if self.state != CacheState::Unindexed {
            self.state = CacheState::Unknown;
        }
    }

    /// Makes a sleeping walker look again.
    pub fn invalidate_sleep(&mut self) {
        if self.state == CacheState::Asleep {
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
        if self.is_open() {
            self.state = CacheState::Busy;
        }
    }

    #[inline(always)]
    pub fn is_open(&self) -> bool {
        self.state == CacheState::Open
    }

    /// Whether it is known that no sensor is within a unit of the walker.
    #[inline]
    pub fn is_clear_of_sensors(&self) -> bool {
        !self.sights.has_sensor() && matches!(self.state, CacheState::Open | CacheState::Asleep)
    }

    /// Whether it is known that there is nothing but the ground and other walkers, for as far as any search goes.
    #[inline]
    pub fn has_only_ground(&self) -> bool {
        self.is_open() && self.findings.neighbours == NOBODY
    }

    /// Whether it is known that no other walker can be touching it in the air.
    #[inline]
    pub fn is_aloft_clear_of_walkers(&self) -> bool {
        self.is_open() && self.findings.is_aloft() && !self.sights.has_walker()
    }

    /// Whether there is another walker in air that is otherwise clear.
    #[inline]
    pub fn has_walker_near(&self) -> bool {
        self.sights.has_walker()
    }

    /// Whether feet at `point` were last found to be near something, so that a move from there is unlikely to be clear.
    #[inline(always)]
    pub fn is_hindered(&self, ground: Option<Underfoot<'_>>, point: Vec3A) -> bool {
        self.findings.hinders(ground, point)
    }

    /// Whether a move between two points is clear, over `ground` or else through the air.
    /// It is `None` if it is time to look round again.
    #[inline(always)]
    pub fn is_known_clear(&self, ground: Option<Underfoot<'_>>, from: Vec3A, to: Vec3A) -> Option<bool> {
        let place = self.place_of(ground, from, to);
        (self.time_left > 0.0 && place != Place::Outside).then_some(place == Place::Clear)
    }

    #[inline(always)]
    fn place_of(&self, ground: Option<Underfoot<'_>>, from: Vec3A, to: Vec3A) -> Place {
        if self.is_open() { self.findings.place_of(ground, from, to) } else { Place::Outside }
    }

    /// Whether this tick's move at `velocity` is clear, over `ground` or else through the air. It looks round again if
    /// that is due.
    pub(in crate::walker) fn finds_clear<'a>(
        &mut self,
        tick: &'a Tick<'a>,
        ground: Option<Underfoot<'a>>,
        velocity: Vector,
    ) -> bool {
        let from = Vec3A::from(tick.feet);
        let to = from + Vec3A::from(velocity) * tick.dt;
        let place = self.place_of(ground, from, to);
        let is_inside = place != Place::Outside;
        let stands = match self.state {
            CacheState::Unindexed => true,
            CacheState::Busy => self.time_left > 0.0,
            _ if self.time_left > 0.0 => is_inside,
            _ => is_inside && !self.needs_survey(place) && self.recheck_company(tick, ground),
        };
        if stands {
            return place == Place::Clear;
        }
        self.look_round(tick, ground, velocity);
        self.place_of(ground, from, to) == Place::Clear
    }

    /// Old findings do no harm while they only call for a full search, as they do for a walker that leans on a wall.
    fn needs_survey(&self, place: Place) -> bool {
        self.area_time_left <= 0.0 && place == Place::Clear
    }

    /// Returns whether its company is as it was, so that the findings stand.
    #[inline(never)]
    fn recheck_company(&mut self, tick: &Tick, ground: Option<Underfoot<'_>>) -> bool {
        let company = self.findings.company_now(tick, ground);
        self.sights = company.sights;
        self.renew(tick, CacheState::Open);
        company.stamp == Some(self.findings.neighbours)
    }

    #[inline(never)]
    fn look_round<'a>(&mut self, tick: &'a Tick<'a>, ground: Option<Underfoot<'a>>, velocity: Vector) {
        let is_first = ground.is_some() && !self.is_open();
        let seconds = AREA_TIME * if is_first { turn_of(tick) } else { 1.0 };
        let reach = Reach::along(tick, velocity, ground.is_none(), seconds.max(tick.dt));
        let company = self.findings.survey(tick, ground, reach);
        self.sights = company.sights;
        self.renew(tick, if company.stamp.is_some() { CacheState::Open } else { CacheState::Busy });
        self.area_time_left = seconds;
    }

    fn renew(&mut self, tick: &Tick, state: CacheState) {
        let interval = match state {
            CacheState::Open => INTERVAL,
            CacheState::Asleep => SLEEP_INTERVAL,
            _ => AREA_TIME,
        };
        let share = if state == self.state || state == CacheState::Open { 1.0 } else { turn_of(tick) };
        self.state = state;
        self.time_left = (interval - TICKS_LOST * tick.dt).max(0.0) * share;
    }

    /// Whether clear ground under `point` is in the plane that the feet were last on, so that it needs no ray.
    #[inline(always)]
    pub fn is_same_plane(&self, ground: Underfoot<'_>, point: Vec3A) -> bool {
        let Findings { area, patch, .. } = &self.findings;
        ground.mover.is_none() && patch.plane.allow(area.offset_of(ground.collider.position(), point), area.range)
    }

    /// Casts a ray, which is relative to `feet`, down at clear ground. The feet must then be put on what it hits.
    #[inline]
    pub fn cast(&mut self, ground: Underfoot<'_>, feet: Vector, ray: Ray, length: Real) -> Option<Hit> {
        let Findings { area, patch, .. } = &mut self.findings;
        let pose = ground.collider.position().append_translation(-feet);
        patch.cast(ground.collider.shape(), &pose, ray, length, ground.mover.is_none().then_some(area))
    }

    /// Notes whether the ray just cast, which is here in the world, found the ground where the last plane said that it
    /// would be. A fine mesh that keeps doing so is taken to go on for the level vector `ahead`.
    #[inline]
    pub fn note_evenness(&mut self, ground: Underfoot<'_>, ray: Ray, is_even: bool, ahead: impl FnOnce() -> Vector) {
        let Findings { area, patch, .. } = &mut self.findings;
        if is_even {
            patch.widen_plane(ground.collider.position(), ray, ahead, area);
        } else {
            patch.note_bump();
        }
    }

    /// For a tick that may put the feet anywhere.
    pub fn forget_plane(&mut self) {
        self.findings.patch.forget_plane();
    }

    /// Ends a tick.
    #[inline]
    pub fn pass_time(&mut self, view: &View<'_>, body: &RigidBody, config: &WalkerConfig) {
        count_down(&mut self.time_left, view.dt);
        count_down(&mut self.area_time_left, view.dt);
        let colliders = view.colliders.len() as u16;
        let added = colliders.wrapping_sub(std::mem::replace(&mut self.colliders, colliders)).cast_signed();
        if added != 0 && self.is_open() {
            self.expect_newcomers(view, body, config, added.max(0) as usize);
        }
    }

    /// A new collider is in rapier's index only after the coming step, so it checks its company then.
    #[inline(never)]
    fn expect_newcomers(&mut self, view: &View<'_>, body: &RigidBody, config: &WalkerConfig, added: usize) {
        let reach = 2.0 * self.findings.area.range + config.body.height + MOVER_MARGIN * config.unit();
        if view.may_have_newcomer_in(&Aabb::from_half_extents(body.translation(), Vector::splat(reach)), added) {
            self.time_left = 0.0;
        }
    }

    /// Whether a sleeping walker and its ground are where they were when it fell asleep.
    #[inline]
    pub fn is_undisturbed(&self, handle: ColliderHandle, ground: &Collider, position: Vector) -> bool {
        self.state == CacheState::Asleep
            && self.findings.stamp == with_position(stamp_of(handle, ground, false), position)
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
        self.sights = company.sights;
        let Some(neighbours) = company.stamp else {
            self.invalidate_sleep();
            return false;
        };
        let position = tick.body.translation();
        let is_as_it_was = self.is_undisturbed(handle, ground, position) && neighbours == self.findings.neighbours;
        let stamp = with_position(stamp_of(handle, ground, false), position);
        self.findings = Findings { stamp, neighbours, ..Findings::default() };
        self.renew(tick, CacheState::Asleep);
        is_as_it_was
    }
}

/// The share of its first interval that this walker waits, so that a crowd does not all look round in the same tick.
fn turn_of(tick: &Tick) -> Real {
    let (index, _) = tick.handle.into_raw_parts();
    (index / WALKERS_IN_A_RUN % TURNS + 1) as Real / TURNS as Real
}
