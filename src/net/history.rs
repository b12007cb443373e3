//! Where the bodies near a player were in recent ticks.

use std::collections::VecDeque;

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use crate::View;
use crate::math::{rotation_by, turn_between};

/// Whatever the time step, it holds no more ticks than this.
pub const MOST_TICKS: usize = 2048;
/// In length units and radians together: the speed of a body that is all but still, and the move that it may have made.
const RESTING_SPEED: Real = 0.01;
pub const RESTING_MOVE: Real = 0.001;

/// What a step changes in a body, and the move that is queued for one that is position-based.
#[derive(Clone, Copy, Debug)]
pub struct BodyState {
    pub pose: Pose,
    pub next_pose: Pose,
    pub velocity: RigidBodyVelocity<Real>,
    pub activation: RigidBodyActivation,
}

impl BodyState {
    pub fn of(body: &RigidBody) -> Self {
        let next_pose = *if body.is_kinematic() { body.next_position() } else { body.position() };
        Self { pose: *body.position(), next_pose, velocity: *body.vels(), activation: *body.activation() }
    }

    /// Whether both are all but still, and in one place.
    pub fn is_resting_as(&self, other: &Self, length_unit: Real) -> bool {
        let is_slow =
            |it: &Self| it.velocity.linvel.length() / length_unit + it.velocity.angvel.length() < RESTING_SPEED;
        let moved = self.pose.translation.distance(other.pose.translation) / length_unit
            + turn_between(self.pose.rotation, other.pose.rotation).length();
        is_slow(self) && is_slow(other) && moved < RESTING_MOVE
    }

    /// As it was so many `seconds` earlier, if it has kept its speed and its turn about this `centre` in its own frame.
    fn earlier_by(self, seconds: Real, centre: Vector) -> Self {
        let RigidBodyVelocity { linvel, angvel } = self.velocity;
        let rotation = (rotation_by(angvel * -seconds) * self.pose.rotation).normalize();
        let pose = Pose::from_parts(self.pose * centre - linvel * seconds, rotation).prepend_translation(-centre);
        Self { pose, next_pose: pose * self.pose.inv_mul(&self.next_pose), ..self }
    }
}

/// The bodies as each of some ticks began. Those ticks follow one another.
#[derive(Clone, Debug, Default)]
pub struct History {
    first_tick: u64,
    /// For each, the region that was looked in, and its bodies in the order of their handles.
    ticks: VecDeque<(Aabb, Vec<(RigidBodyHandle, BodyState)>)>,
}

impl History {
    /// Adds `tick`, with the bodies that could move in `region`, and keeps so many ticks `at_most`.
    /// If it does not follow the last tick, those before it are dropped.
    pub fn record(&mut self, view: &View<'_>, tick: u64, region: &Aabb, at_most: usize) {
        if self.ticks.is_empty() || self.end() != tick {
            *self = Self { first_tick: tick, ticks: VecDeque::new() };
        }
        self.forget_before(tick.saturating_sub(at_most.clamp(1, MOST_TICKS) as u64 - 1));
        let state_of = |handle: RigidBodyHandle| (handle, BodyState::of(&view.bodies[handle]));
        self.ticks.push_back((*region, movers_in(view, region).into_iter().map(state_of).collect()));
    }

    pub fn forget_before(&mut self, tick: u64) {
        let count = tick.saturating_sub(self.first_tick).min(self.ticks.len() as u64);
        self.ticks.drain(..count as usize);
        self.first_tick += count;
    }

    pub fn shift_origin(&mut self, offset: Vector) {
        for (region, bodies) in &mut self.ticks {
            *region = region.translated(offset);
            for (_, state) in bodies {
                state.pose.translation += offset;
                state.next_pose.translation += offset;
            }
        }
    }

    /// The tick after the last one that it has.
    pub fn end(&self) -> u64 {
        self.first_tick.saturating_add(self.ticks.len() as u64)
    }

    /// Every body that it has from `tick` on, some of them many times.
    pub fn bodies_from(&self, tick: u64) -> impl Iterator<Item = RigidBodyHandle> {
        self.from(tick).flat_map(|(_, bodies)| bodies).map(|(handle, _)| *handle)
    }

    /// How a body was as `tick` began. If it was not recorded then, that is worked out from when it next was, or else
    /// from how it is `now`, which is at the [`end`](Self::end).
    pub fn state_at(&self, view: &View<'_>, handle: RigidBodyHandle, tick: u64, now: BodyState) -> BodyState {
        let recorded =
            self.from(tick).find_map(|(later, bodies)| Some((later, bodies[index_of(bodies, handle).ok()?].1)));
        match recorded.unwrap_or((self.end(), now)) {
            (later, state) if later <= tick => state,
            (later, state) => {
                state.earlier_by((later - tick) as Real * view.dt, view.bodies[handle].local_center_of_mass())
            }
        }
    }

    pub fn recorded(&self, body: RigidBodyHandle, tick: u64) -> Option<BodyState> {
        let (_, bodies) = self.ticks.get(self.index_at(tick)?)?;
        Some(bodies[index_of(bodies, body).ok()?].1)
    }

    /// Puts right what it has of a body at `tick`.
    pub fn amend(&mut self, handle: RigidBodyHandle, tick: u64, state: BodyState) {
        let Some((_, bodies)) = self.index_at(tick).and_then(|index| self.ticks.get_mut(index)) else { return };
        match index_of(bodies, handle) {
            Ok(index) => bodies[index].1 = state,
            Err(index) => bodies.insert(index, (handle, state)),
        }
    }

    /// Whether `body` would have been recorded at `tick` if it had been where it now is, and was not. It is newer than that.
    pub fn lacks(&self, view: &View<'_>, body: RigidBodyHandle, tick: u64) -> bool {
        let Some((region, bodies)) = self.index_at(tick).and_then(|index| self.ticks.get(index)) else { return false };
        index_of(bodies, body).is_err() && is_in_any(view, body, &[*region])
    }

    fn index_at(&self, tick: u64) -> Option<usize> {
        tick.checked_sub(self.first_tick)?.try_into().ok()
    }

    fn from(&self, tick: u64) -> impl Iterator<Item = (u64, &[(RigidBodyHandle, BodyState)])> {
        let skipped = tick.saturating_sub(self.first_tick).min(self.ticks.len() as u64) as usize;
        self.ticks
            .iter()
            .enumerate()
            .skip(skipped)
            .map(|(index, (_, bodies))| (self.first_tick + index as u64, &bodies[..]))
    }
}

fn index_of(bodies: &[(RigidBodyHandle, BodyState)], handle: RigidBodyHandle) -> Result<usize, usize> {
    bodies.binary_search_by_key(&handle.into_raw_parts(), |(handle, _)| handle.into_raw_parts())
}

/// The bodies that are not fixed and have a collider in `region`, in the order of their handles.
pub fn movers_in(view: &View<'_>, region: &Aabb) -> Vec<RigidBodyHandle> {
    let queries = view.queries(QueryFilter::exclude_fixed());
    in_order(queries.intersect_aabb_conservative(*region).filter_map(|(_, collider)| collider.parent()).collect())
}

/// Whether `body` has a collider in any of `regions`.
pub fn is_in_any(view: &View<'_>, body: RigidBodyHandle, regions: &[Aabb]) -> bool {
    let mut parts = view.bodies[body].colliders().iter().map(|part| view.colliders[*part].compute_aabb());
    parts.any(|bounds| regions.iter().any(|region| region.intersects(&bounds)))
}

/// Each of them once.
pub fn in_order(mut handles: Vec<RigidBodyHandle>) -> Vec<RigidBodyHandle> {
    handles.sort_unstable_by_key(|handle| handle.into_raw_parts());
    handles.dedup();
    handles
}
