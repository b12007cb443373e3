//! Knowing when there is nothing to look at.
//!
//! Now and then a walker checks a wider area than it needs. If that holds one fixed, smooth collider and nothing else
//! but other walkers, then for a moment a single ray at that collider finds all that a full search would.

#[cfg(feature = "serde")]
mod stored;

use rapier3d::glamx::Vec3A;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use super::patch::{Area, GroundPatch};
use crate::View;
use crate::math::count_down;
use crate::walker::body::is_walker;
use crate::walker::support::Ground;
use crate::walker::tick::Tick;

/// How long what it has made of the ground is trusted, in seconds.
const AREA_TIME: Real = 0.24;
/// The longest that a collider which comes near can go unseen, in seconds, awake and asleep.
const INTERVAL: Real = 0.1;
const SLEEP_INTERVAL: Real = 0.25;
/// Of that time, up to a tick passes before rapier indexes the collider, and up to another before the next update.
const TICKS_LOST: Real = 1.9;
/// How far off it looks for things that move, in units: enough for what comes at 10 m/s, or 4 m/s while asleep.
const MOVER_MARGIN: Real = 1.0;
/// The area is this many times as long as the coming path, and this many units more. With less, a walker that turns
/// or speeds up would leave it early.
const PATH_MARGIN: Real = 1.1;
const LEAST_RANGE: Real = 0.1;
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
    /// One ray serves within `range` of `centre`, while the ground's pose and groups keep this stamp.
    Open { centre: Vector, range: Real, stamp: u32, patch: GroundPatch },
    /// Nothing is needed while these fingerprints hold: of its own pose and its ground's, and of what is nearby.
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

    /// Notes that this tick needs a full search, and returns whether that should go beyond rapier's index.
    pub fn begin_search(&mut self) -> bool {
        let distrusts = self.state == CacheState::Unindexed;
        match self.state {
            CacheState::Unindexed => self.state = CacheState::Unknown,
            CacheState::Open { .. } => self.state = CacheState::Busy,
            _ => {}
        }
        distrusts
    }

    /// Whether it is known that no sensor is within a unit of the walker.
    #[inline]
    pub fn is_clear_of_sensors(&self) -> bool {
        !self.saw_sensor && matches!(self.state, CacheState::Open { .. } | CacheState::Asleep { .. })
    }

    /// The ground's patch and the middle of the area, if the last look round found it open.
    #[inline(always)]
    pub fn patch(&mut self) -> Option<(&mut GroundPatch, Vector)> {
        if let CacheState::Open { patch, centre, .. } = &mut self.state { Some((patch, *centre)) } else { None }
    }

    /// Whether the last look round found open ground, and still holds for a tick that ends at `next`.
    #[inline(always)]
    pub fn holds_at(&self, ground: &Collider, next: Vec3A) -> bool {
        self.time_left > 0.0 && self.area_round(ground, next).is_some()
    }

    /// The middle and the range of the open area, if `next` is in it and the ground is as it was.
    #[inline(always)]
    fn area_round(&self, ground: &Collider, next: Vec3A) -> Option<(Vector, Real)> {
        let CacheState::Open { centre, range, stamp, .. } = self.state else { return None };
        (stamp == fingerprint(ground) && next.distance_squared(centre.into()) <= range * range)
            .then_some((centre, range))
    }

    /// Ends a tick.
    #[inline]
    pub fn pass_time(&mut self, view: &View<'_>) {
        count_down(&mut self.time_left, view.dt);
        count_down(&mut self.area_time_left, view.dt);
        // A new collider is in rapier's index only after the coming step.
        let colliders = view.colliders.len() as u16;
        if std::mem::replace(&mut self.colliders, colliders) != colliders
            && matches!(self.state, CacheState::Open { .. })
        {
            self.time_left = 0.0;
        }
    }

    /// Whether the ground is open for this tick at `velocity`. It looks round again if that is due.
    pub(in crate::walker) fn finds_open(&mut self, tick: &Tick, ground: &Ground, velocity: Vector) -> bool {
        let Some(underfoot) = tick.view.colliders.get(ground.collider) else { return false };
        match (self.state, self.area_round(underfoot, (tick.feet + velocity * tick.dt).into())) {
            (CacheState::Unindexed, _) => false,
            (CacheState::Busy, _) if self.time_left > 0.0 => false,
            (_, Some(_)) if self.time_left > 0.0 => true,
            (state, Some((centre, range))) if self.area_time_left > 0.0 => {
                let space = space_over(tick, Area { centre: centre - tick.feet, range });
                let is_alone = self.is_alone(tick, ground, underfoot, &space);
                self.renew(tick, if is_alone { state } else { CacheState::Busy });
                is_alone
            }
            _ => self.look_round(tick, ground, underfoot, velocity),
        }
    }

    /// Forgets which triangle the feet are over, for a tick that may end on another.
    pub fn forget_plane(&mut self) {
        self.patch().into_iter().for_each(|(patch, _)| patch.forget_plane());
    }

    fn look_round(&mut self, tick: &Tick, ground: &Ground, underfoot: &Collider, velocity: Vector) -> bool {
        // The area is centred half-way along the coming path.
        let centre = velocity * (0.5 * AREA_TIME.max(tick.dt));
        let area = Area { centre, range: PATH_MARGIN * centre.length() + LEAST_RANGE * tick.unit };
        let space = space_over(tick, area);
        let patch = self
            .is_alone(tick, ground, underfoot, &space)
            .then(|| GroundPatch::of(tick, ground, underfoot, &space, area))
            .flatten();
        let stamp = fingerprint(underfoot);
        let open = |patch| CacheState::Open { centre: tick.feet + centre, range: area.range, stamp, patch };
        self.renew(tick, patch.map_or(CacheState::Busy, open));
        self.area_time_left = AREA_TIME;
        patch.is_some()
    }

    /// Whether fixed ground is all that matters in `space`, and nothing that moves is near it.
    fn is_alone(&mut self, tick: &Tick, ground: &Ground, underfoot: &Collider, space: &Aabb) -> bool {
        let own = tick.own_collider();
        let space = space.translated(tick.feet).loosened(own.contact_skin());
        self.saw_sensor = false;
        // The game's filter is left out, as it may change its mind at any time.
        let is_harmless = |handle: ColliderHandle, collider: &Collider| {
            self.saw_sensor |= is_other_sensor(tick, collider);
            handle == ground.collider
                || is_left_to_solver(tick, collider)
                || !tick.collides(own, collider)
                || (tick.mover(collider.parent()).is_none() && !collider.compute_collision_aabb(0.0).intersects(&space))
        };
        tick.mover(underfoot.parent()).is_none()
            && tick.collides(own, underfoot)
            && tick.all_indexed_in(&space.loosened(MOVER_MARGIN * tick.unit), is_harmless)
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
    pub fn is_undisturbed(&self, ground: &Collider, position: Vector) -> bool {
        matches!(self.state, CacheState::Asleep { poses, .. } if poses == with_position(fingerprint(ground), position))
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
    pub(in crate::walker) fn record_sleep(&mut self, tick: &Tick, ground: &Collider) -> bool {
        let margin = MOVER_MARGIN * tick.unit;
        let region = tick.column(tick.feet, tick.radius + margin, -margin, tick.knee);
        let own = tick.own_collider();
        let mut neighbours = 0_u32;
        self.saw_sensor = false;
        let is_all_still = tick.all_indexed_in(&region, |handle, collider| {
            self.saw_sensor |= is_other_sensor(tick, collider);
            if is_left_to_solver(tick, collider) || !tick.senses(own, handle, collider) {
                return true;
            }
            let (index, _) = handle.into_raw_parts();
            // Its size is in the hash too, as a new shape could reach under the feet.
            let bounds = collider.shape().compute_local_aabb();
            let hash = with_position(with_position(fingerprint(collider), bounds.mins), bounds.maxs);
            neighbours = neighbours.wrapping_add(hash ^ index);
            tick.mover(collider.parent()).is_none_or(RigidBody::is_sleeping)
        });
        if !is_all_still {
            self.invalidate_sleep();
            return false;
        }
        let before = self.state;
        let now = CacheState::Asleep { poses: with_position(fingerprint(ground), tick.body.translation()), neighbours };
        self.renew(tick, now);
        before == now
    }
}

/// The space that the body could take up while its feet are in `area`.
fn space_over(tick: &Tick, area: Area) -> Aabb {
    let width = area.range + tick.half_width() + tick.tolerance();
    tick.column(area.centre, width, -area.range - tick.tolerance(), tick.height + area.range)
}

#[inline]
fn is_other_sensor(tick: &Tick, collider: &Collider) -> bool {
    collider.is_sensor() && collider.parent() != Some(tick.handle)
}

#[inline]
fn is_left_to_solver(tick: &Tick, collider: &Collider) -> bool {
    is_walker(collider, tick.view.bodies) && !tick.overlooks(collider)
}

/// A hash of where a collider is, and what it collides with.
#[inline(always)]
fn fingerprint(collider: &Collider) -> u32 {
    let groups =
        |groups: InteractionGroups| groups.memberships.bits().wrapping_add(groups.filter.bits().rotate_left(7));
    let solidity = groups(collider.collision_groups()).wrapping_add(groups(collider.solver_groups()).rotate_left(13));
    let hash = with_position(solidity ^ u32::from(collider.is_sensor()), collider.translation());
    collider.rotation().to_array().into_iter().fold(hash, mix)
}

#[inline(always)]
fn with_position(hash: u32, position: Vector) -> u32 {
    position.to_array().into_iter().fold(hash, mix)
}

#[inline(always)]
fn mix(hash: u32, number: Real) -> u32 {
    hash.rotate_left(3).wrapping_add(number.to_bits())
}
