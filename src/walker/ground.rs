//! Keeping the feet on walkable ground: slopes, stairs and ledges.

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use super::sense::{Footing, Obstacles, Search, Surroundings};
use super::update::Travel;
use super::{Support, Tick, Walker};
use crate::math::{capped, within};
use crate::{Error, check};

/// What a walker can stand on and step over.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct GroundConfig {
    /// The steepest ground that it can stand on, in radians. It slides down anything steeper. Default: 50°.
    pub slope_limit: Real,
    /// The highest step that it walks up, in metres. The collider rides this far above the feet. Default: 0.4.
    pub step_height: Real,
    /// The deepest drop that it follows without falling, in metres. With `None` it flies off every crest and
    /// stair. Default: 0.4.
    pub snap_distance: Option<Real>,
}

impl Default for GroundConfig {
    fn default() -> Self {
        Self { slope_limit: Real::to_radians(50.0), step_height: 0.4, snap_distance: Some(0.4) }
    }
}

impl GroundConfig {
    pub(super) fn validate(&self) -> Result<(), Error> {
        check::between("ground.slope_limit", self.slope_limit, 0.0, Real::to_radians(89.0))?;
        check::not_negative("ground.step_height", self.step_height)?;
        check::not_negative("ground.snap_distance", self.snap_distance.unwrap_or(0.0))
    }
}

/// What is under a walker's feet.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Ground {
    /// The collider underfoot.
    pub collider: ColliderHandle,

    /// The point in the world that the feet are held to.
    pub point: Vector,
    /// The surface's unit normal. On the very edge of a step or a ledge, it is the up direction.
    pub normal: Vector,
    /// Whether the walker can stand there, as opposed to being too steep.
    pub walkable: bool,
}

/// The feet go up or down a step at this share of the walking speed, while the stride shortens to `STEP_PACE`. That
/// is steeper than the steepest stairs, and about as fast along the slope as the walker is on the level.
const CLIMB_SHARE: Real = 0.92;
const STEP_PACE: Real = 0.72;
/// The least speed at which they do, in units a second.
pub(super) const SLOWEST_CLIMB: Real = 2.0;

impl Walker {
    /// Makes sure that the remembered ground is still there, and looks for one if there is no memory to go by.
    #[inline]
    pub(super) fn check_ground(&mut self, tick: &Tick) -> Result<(), Error> {
        if !tick.view.colliders.contains(self.collider) {
            return Err(Error::UnfitBody { body: self.body, reason: "the walker's collider has been removed" });
        }
        let is_stale = |ground: &Ground| {
            let reach = 2.0 * tick.knee + self.config.ground.snap_distance.unwrap_or(0.0);
            ground.point.distance_squared(tick.feet) > reach * reach || !tick.view.colliders.contains(ground.collider)
        };
        if self.memory.support == Support::Unknown || self.memory.footing().is_some_and(is_stale) {
            self.find_feet(tick);
        }
        Ok(())
    }

    #[cold]
    fn find_feet(&mut self, tick: &Tick) {
        let search = Search::standing(tick);
        let near = Surroundings::gather_unindexed(tick, search.region(tick));
        let was_unsure = self.memory.support == Support::Unknown && self.memory.stalled_for > 0.0;
        self.memory.lookout.distrust_index();
        (self.memory.stalled_for, self.memory.rise) = (0.0, 0.0);
        match near.footing(&search).found {
            Some(footing) => {
                if self.memory.support == Support::Unknown {
                    // It starts out moving with its ground, whatever that is doing.
                    self.memory.ground = None;
                }
                self.stand_on(tick, &footing, Vector::ZERO);
            }
            // The ground may be too new to have been seen: wait one step for it.
            None if !near.is_complete() && !was_unsure => {
                (self.memory.support, self.memory.stalled_for) = (Support::Unknown, tick.dt)
            }
            None => self.memory.support = Support::Air,
        }
    }

    /// The height of the ground above the feet, which is not zero while they catch up with a step.
    #[inline]
    fn lag(&self, tick: &Tick, ground: &Ground) -> Real {
        (ground.point - tick.feet).dot(ground.normal) / ground.normal.dot(tick.up).max(0.01)
    }

    #[inline]
    fn climb_speed(&self, tick: &Tick) -> Real {
        // Pressing down on an edge shoves the walker aside, and that speed must not make it press harder.
        let most = if self.is_dashing() { Real::MAX } else { self.config.stride.speed };
        (CLIMB_SHARE * self.memory.velocity.length().min(most)).max(SLOWEST_CLIMB * tick.unit)
    }

    /// The share of `velocity` that is left for level travel, once the slope and any step have had theirs.
    #[inline]
    pub(super) fn pace(&self, tick: &Tick, velocity: Vector) -> Real {
        let Some(ground) = self.memory.footing() else { return 1.0 };
        let (squared, climb) = (velocity.length_squared(), tick.gradient(ground.normal).dot(velocity));
        let on_slope =
            if climb == 0.0 { 1.0 } else { (squared / (squared + climb * climb).max(1.0e-30)).sqrt().max(0.01) };
        let lag = self.lag(tick, ground).abs() - tick.tolerance();
        if lag <= 0.0 {
            return on_slope;
        }
        let effort = lag.min(self.climb_speed(tick) * tick.dt) / (self.climb_speed(tick) * tick.dt);
        on_slope.min(1.0 - (1.0 - STEP_PACE) * effort)
    }

    /// One tick on the ground, which may end off it.
    #[inline]
    pub(super) fn follow_ground(&mut self, tick: &Tick) -> Travel {
        let Some(ground) = self.memory.ground else { return self.fly(tick, Vector::ZERO) };
        let wanted = self.memory.velocity * self.pace(tick, self.memory.velocity);
        let mut search = self.search_from(tick, &ground, wanted);
        let is_open = self.memory.lookout.finds_open(tick, &ground, wanted, search.height);
        self.memory.lookout.pass_time(tick.dt);
        if is_open && let Some(footing) = search.on_open_ground(tick, ground.collider) {
            return self.step_onto(tick, &footing, &search);
        }

        let near = Surroundings::gather(tick, search.region(tick).merged(&self.reach(tick, wanted)))
            .or_unindexed(self.memory.lookout.begin_search());
        let mut obstacles = Obstacles::sense(&near, self.stance(&search, wanted));
        search = self.search_from(tick, &ground, obstacles.slide(wanted));
        let mut result = near.footing(&search);
        if let Some(barrier) = result.barrier {
            obstacles.add_barrier(barrier);
            search = self.search_from(tick, &ground, obstacles.slide(wanted));
            result = near.footing(&search);
        }
        let shove = obstacles.shove(wanted, &self.config);
        if search.velocity != wanted && !self.is_dashing() {
            // A wall stops a shove for good.
            let share = search.velocity.length() / wanted.length();
            self.memory.velocity =
                capped(self.memory.velocity, (self.memory.velocity.length() * share).max(self.config.stride.speed));
        }
        match result.found {
            Some(footing) => {
                let mut travel = self.step_onto(tick, &footing, &search);
                travel.velocity -= tick.up * obstacles.excess_rise(travel.velocity);
                Travel { shove, ..travel }
            }
            None if result.barrier.is_some() => Travel { shove, ..self.stand_still(tick, &ground) },
            None => {
                let rise = search.gradient.dot(search.velocity);
                self.take_off(tick, rise);
                self.fly(tick, Vector::ZERO)
            }
        }
    }

    fn stand_still(&mut self, tick: &Tick, ground: &Ground) -> Travel {
        let point = ground.point + self.memory.carry * tick.dt;
        self.memory.ground = Some(Ground { point, ..*ground });
        let rise = within(self.lag(tick, ground) * tick.inv_dt, self.climb_speed(tick));
        Travel { velocity: tick.up * rise, contact: Some(ground.point), shove: None }
    }

    #[inline]
    fn search_from(&self, tick: &Tick, ground: &Ground, velocity: Vector) -> Search {
        let (gradient, level) = (tick.gradient(ground.normal), self.lag(tick, ground));
        let stride = velocity.length() * tick.dt;
        let along_slope = gradient.dot(velocity) * tick.dt;
        let drop = match self.config.ground.snap_distance {
            // A stride longer than the foot can pass over a whole stair.
            Some(snap) if stride > tick.foot_radius() => snap + stride * tick.slope_tan.min(2.0),
            Some(snap) => snap - along_slope.min(0.0),
            None => -along_slope - 0.5 * tick.gravity.dot(tick.up) * tick.dt * tick.dt,
        };
        // Ground that moves is never quite where it was expected.
        let slack = if self.memory.carry == Vector::ZERO { 0.1 * tick.tolerance() } else { tick.tolerance() };
        Search {
            velocity,
            stride,
            gradient,
            level,
            drop: drop + slack,
            height: self.height(),
            on_ground: true,
            snaps: self.config.ground.snap_distance.is_some(),
            carry: self.memory.carry,
        }
    }

    /// Moves to `footing`, as fast as the feet can rise or sink.
    #[inline]
    pub(super) fn step_onto(&mut self, tick: &Tick, footing: &Footing, search: &Search) -> Travel {
        let (mut footing, mut velocity) = (*footing, search.velocity);
        let mut rise = footing.height * tick.inv_dt;
        if rise.abs() > SLOWEST_CLIMB * tick.unit && (search.on_ground || rise > 0.0) {
            rise = self.restrain(tick, search, &mut footing, &mut velocity);
        }
        let lift = self.stand_on(tick, &footing, velocity * tick.dt);
        Travel { velocity: velocity + tick.up * (rise + lift), contact: Some(tick.feet + footing.contact), shove: None }
    }

    /// Keeps a steep move near the walking speed, and returns its upward part. It may shorten the stride.
    fn restrain(&self, tick: &Tick, search: &Search, footing: &mut Footing, velocity: &mut Vector) -> Real {
        let (least, gradient) = (SLOWEST_CLIMB * tick.unit, tick.gradient(footing.normal));
        let fastest = self.memory.velocity.length() + least;
        let (old_slope, new_slope) = (search.gradient.dot(*velocity), gradient.dot(*velocity));
        let along_new_slope = (velocity.length_squared() + new_slope * new_slope).sqrt();
        if along_new_slope > fastest {
            // The stride was measured for the old slope. Stop short, on whichever of the two is then underfoot.
            let share = fastest / along_new_slope;
            let on_new = footing.height - new_slope * (1.0 - share) * tick.dt;
            let on_old = search.level + old_slope * share * tick.dt;
            footing.height = if new_slope > old_slope {
                on_new.max(on_old.min(footing.height))
            } else {
                on_new.min(on_old.max(footing.height))
            };
            *velocity *= share;
        }
        let usual = self.climb_speed(tick).max(old_slope.abs().max(new_slope.abs()) + least);
        let spare = (fastest * fastest - velocity.length_squared()).max(least * least).sqrt();
        within(footing.height * tick.inv_dt, usual.min(spare))
    }

    /// Takes `footing` as the ground, `stride` from here. Returns how much faster it rises than the last ground did.
    #[inline]
    fn stand_on(&mut self, tick: &Tick, footing: &Footing, stride: Vector) -> Real {
        let (before, body) = (self.memory.carry, footing.body);
        if self
            .memory
            .footing()
            .is_none_or(|ground| ground.collider != footing.collider && tick.body_under(ground) != body)
        {
            let mover = body.and_then(|body| tick.view.bodies.get(body)).filter(|body| !body.is_fixed());
            self.memory.carry = mover.map_or(Vector::ZERO, |mover| self.motion_of(tick, mover).0);
            self.memory.ground_commanded_early = false;
            if self.memory.ground.is_some() || self.memory.support != Support::Unknown {
                self.memory.velocity += tick.flatten(before - self.memory.carry);
            }
        }
        let lift = (self.memory.carry - before).dot(tick.up);
        let moved =
            if self.memory.support == Support::Unknown { Vector::ZERO } else { (before + tick.up * lift) * tick.dt };
        let point = tick.feet + stride + tick.up * footing.height + moved;
        self.memory.ground = Some(Ground { collider: footing.collider, point, normal: footing.normal, walkable: true });
        (self.memory.support, self.memory.rise) = (Support::Ground, 0.0);
        lift
    }

    /// Leaves the ground, or starts a new arc in the air, going up at `rise`.
    pub(super) fn take_off(&mut self, tick: &Tick, rise: Real) {
        self.memory.velocity *= self.pace(tick, self.memory.velocity);
        (self.memory.support, self.memory.rise, self.memory.stalled_for) = (Support::Air, rise, 0.0);
        self.memory.lookout.expire();
    }
}
