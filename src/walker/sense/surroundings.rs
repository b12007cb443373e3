//! The colliders near a walker that it may sense.

use arrayvec::ArrayVec;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use super::piece::{Piece, each_piece};
use super::ray::{Hit, leaves_in, ray_bounds};
use crate::walker::Tick;
use crate::walker::body::is_walker;

/// Rapier indexes a new collider only when it steps. Up to this many colliders, we can afford to look at them all.
const MOST_TO_SCAN: usize = 512;

/// A collider that the walker senses.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub handle: ColliderHandle,
    pub collider: &'a Collider,
    /// Its body, unless that is fixed.
    pub mover: Option<&'a RigidBody>,
    pub is_walker: bool,
    /// Whether it would roll or skid away from a foot.
    pub is_loose: bool,
}

impl Source<'_> {
    pub fn is_ground(&self) -> bool {
        !(self.is_walker || self.is_loose)
    }
}

pub struct Surroundings<'a> {
    pub tick: &'a Tick<'a>,
    /// Relative to the feet.
    pub region: Aabb,
    sources: ArrayVec<Source<'a>, 24>,
    /// Whether there were too many to keep, so that each question must find them again.
    overflowed: bool,
    with_walkers: bool,
    scans_all: bool,
}

impl<'a> Tick<'a> {
    /// The box round an upright cylinder, from `low` to `high` above `base`.
    #[inline]
    pub fn column(&self, base: Vector, radius: Real, low: Real, high: Real) -> Aabb {
        let (bottom, top) = (base + self.up * low, base + self.up * high);
        let across = (Vector::ONE - self.up * self.up).max(Vector::ZERO).map(Real::sqrt) * radius;
        Aabb::new(bottom.min(top) - across, bottom.max(top) + across)
    }

    /// A collider's pose, relative to the feet.
    #[inline]
    pub fn pose_of(&self, collider: &Collider) -> Pose {
        collider.position().append_translation(-self.feet)
    }

    /// Whether rapier would stop this walker at `collider`, hooks aside.
    #[inline]
    pub fn collides(&self, own: &Collider, collider: &Collider) -> bool {
        collider.parent() != Some(self.handle)
            && !collider.is_sensor()
            && collider.is_enabled()
            && own.collision_groups().test(collider.collision_groups())
            && own.solver_groups().test(collider.solver_groups())
    }

    /// Whether the walker may stand on `collider` or steer round it.
    #[inline]
    pub fn senses(&self, own: &Collider, handle: ColliderHandle, collider: &Collider) -> bool {
        self.collides(own, collider) && self.view.allows_ground(self.handle, handle, collider)
    }

    /// The colliders in the broad phase that may overlap `region`, which is in world coordinates.
    #[inline]
    pub fn indexed_in(&self, region: &Aabb) -> impl Iterator<Item = (ColliderHandle, &'a Collider)> + use<'a> {
        let (colliders, own) = (self.view.colliders, self.collider.into_raw_parts().0);
        let leaves = leaves_in(self.view.tree(), region).filter(move |leaf| *leaf != own);
        leaves.filter_map(|leaf| colliders.get_unknown_gen(leaf)).map(|(collider, handle)| (handle, collider))
    }
}

impl<'a> Surroundings<'a> {
    pub fn gather(tick: &'a Tick<'a>, region: Aabb) -> Self {
        Self::new(tick, region, false, false)
    }

    pub fn gather_with_walkers(tick: &'a Tick<'a>, region: Aabb) -> Self {
        Self::new(tick, region, true, false)
    }

    /// Also finds colliders that were inserted since the last step, if the world is small enough.
    pub fn gather_unindexed(tick: &'a Tick<'a>, region: Aabb) -> Self {
        Self::new(tick, region, false, tick.view.colliders.len() <= MOST_TO_SCAN)
    }

    pub fn or_unindexed(self, needed: bool) -> Self {
        let needed = needed && self.tick.view.colliders.len() <= MOST_TO_SCAN;
        if needed { Self::new(self.tick, self.region, self.with_walkers, true) } else { self }
    }

    /// Whether even the newest colliders are among them.
    pub fn is_complete(&self) -> bool {
        self.scans_all
    }

    fn new(tick: &'a Tick<'a>, region: Aabb, with_walkers: bool, scans_all: bool) -> Self {
        let mut near = Self { tick, region, sources: ArrayVec::new(), overflowed: false, with_walkers, scans_all };
        let (mut sources, mut overflowed) = (ArrayVec::new(), false);
        near.find_sources(&region, &mut |source| overflowed |= sources.try_push(*source).is_err());
        (near.sources, near.overflowed) = (sources, overflowed);
        near
    }

    fn find_sources(&self, region: &Aabb, visit: &mut dyn FnMut(&Source<'a>)) {
        let (tick, region) = (self.tick, region.translated(self.tick.feet));
        let (colliders, own) = (tick.view.colliders, &tick.view.colliders[tick.collider]);
        let mut consider = |handle: ColliderHandle| {
            let collider = &colliders[handle];
            let is_walker = is_walker(collider, tick.view.bodies);
            if (self.with_walkers || !is_walker) && tick.senses(own, handle, collider) {
                let mover = tick.mover_of(collider);
                let is_loose = !is_walker && mover.is_some_and(|body| is_loose(tick, body, collider));
                visit(&Source { handle, collider, mover, is_walker, is_loose });
            }
        };
        if self.scans_all {
            let overlapping = colliders.iter().filter(|(_, collider)| collider.compute_aabb().intersects(&region));
            overlapping.for_each(|(handle, _)| consider(handle));
        } else {
            tick.indexed_in(&region).for_each(|(handle, _)| consider(handle));
        }
    }

    /// Calls `visit` with each piece that may overlap `region`.
    pub fn each_piece(&self, region: &Aabb, mut visit: impl FnMut(&Piece<'_>, &Source<'a>)) {
        let mut visit_source = |source: &Source<'a>| {
            let pose = self.tick.pose_of(source.collider);
            each_piece(source.collider.shape(), &pose, region, &mut |piece| visit(piece, source));
        };
        if self.overflowed {
            self.find_sources(region, &mut visit_source)
        } else {
            self.sources.iter().for_each(visit_source)
        }
    }

    /// Calls `visit` wherever a ray meets something that could be ground.
    pub fn each_hit(&self, origin: Vector, direction: Vector, length: Real, mut visit: impl FnMut(Hit, &Source<'a>)) {
        self.each_piece(&ray_bounds(&Ray::new(origin, direction), length), |piece, source| {
            if let Some(hit) = piece.cast(origin, direction, length).filter(|_| source.is_ground()) {
                visit(hit, source);
            }
        });
    }

    /// Whether a ray begins in, or meets, something that could be ground.
    pub fn blocks(&self, origin: Vector, direction: Vector, length: Real) -> bool {
        let mut blocked = false;
        self.each_hit(origin, direction, length, |_, _| blocked = true);
        blocked
    }
}

/// A light dynamic body that is round, or smaller than a foot.
fn is_loose(tick: &Tick, body: &RigidBody, collider: &Collider) -> bool {
    let round = || matches!(collider.shape().shape_type(), ShapeType::Ball | ShapeType::Capsule);
    let small = || collider.shape().compute_local_aabb().extents().max_element() < 0.9 * tick.radius;
    body.is_dynamic() && body.mass() < tick.body.mass() && body.colliders().len() == 1 && (round() || small())
}
