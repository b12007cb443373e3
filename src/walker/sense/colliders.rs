//! Which colliders are a walker's business.

use rapier3d::prelude::*;

use crate::geometry::tree::all_leaves_in;
use crate::walker::tick::Tick;

impl<'a> Tick<'a> {
    /// The walker's capsule, which the chain has checked is still there.
    #[inline]
    pub fn own_collider(&self) -> &'a Collider {
        &self.view.colliders[self.collider]
    }

    /// Whether rapier would notice the walker's collider `own` meeting `collider`, solid or not.
    #[inline]
    pub fn interacts(&self, own: &Collider, collider: &Collider) -> bool {
        collider.parent() != Some(self.handle)
            && collider.is_enabled()
            && own.collision_groups().test(collider.collision_groups())
            && self.have_collision_types(own, collider)
    }

    #[inline]
    fn have_collision_types(&self, own: &Collider, collider: &Collider) -> bool {
        let types = own.active_collision_types() | collider.active_collision_types();
        let its_type = || self.view.parent_of(collider).map_or(RigidBodyType::Fixed, RigidBody::body_type);
        types.contains(ActiveCollisionTypes::default()) || types.test(RigidBodyType::Dynamic, its_type())
    }

    /// Whether the walker's contacts and weight can move `body`.
    #[inline]
    pub fn can_move(&self, body: &RigidBody) -> bool {
        body.is_dynamic() && body.dominance_group() <= self.body.dominance_group()
    }

    /// Whether rapier lets the walker push `body` as if it weighed nothing.
    #[inline]
    pub fn dominates(&self, body: &RigidBody) -> bool {
        body.dominance_group() < self.body.dominance_group()
    }

    /// Whether another walker's capsule is too short to meet this one's side on, so that the solver cannot part them.
    #[inline(always)]
    pub fn overlooks(&self, walker: &Collider) -> bool {
        let TypedShape::Capsule(capsule) = walker.shape().as_typed_shape() else { return false };
        let top = |end: Vector| (walker.position() * end - self.feet).dot(self.up) + capsule.radius;
        capsule.radius < self.radius && top(capsule.segment.a).max(top(capsule.segment.b)) < self.knee
    }

    /// Whether rapier would stop this walker at `collider`, hooks aside.
    #[inline]
    pub fn collides(&self, own: &Collider, collider: &Collider) -> bool {
        !collider.is_sensor()
            && self.interacts(own, collider)
            && own.solver_groups().test(collider.solver_groups())
            && !collider.parent().is_some_and(|body| self.view.joint_hides(self.handle, body))
    }

    /// Whether the walker may stand on `collider` or steer round it.
    #[inline]
    pub fn senses(&self, own: &Collider, handle: ColliderHandle, collider: &Collider) -> bool {
        self.collides(own, collider) && self.view.allows_ground(self.handle, handle, collider)
    }

    /// Whether `holds` for all the colliders in the broad phase that may overlap `region`, which is in the world.
    #[inline]
    pub fn all_indexed_in(&self, region: &Aabb, mut holds: impl FnMut(ColliderHandle, &'a Collider) -> bool) -> bool {
        let (own, _) = self.collider.into_raw_parts();
        all_leaves_in(self.view.tree(), region, &mut |leaf| {
            leaf == own
                || self.view.colliders.get_unknown_gen(leaf).is_none_or(|(collider, handle)| holds(handle, collider))
        })
    }

    /// Calls `visit` with each of those colliders.
    #[inline]
    pub fn each_indexed_in(&self, region: &Aabb, mut visit: impl FnMut(ColliderHandle, &'a Collider)) {
        self.all_indexed_in(region, |handle, collider| {
            visit(handle, collider);
            true
        });
    }
}
