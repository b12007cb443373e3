//! What the game has changed in the world.
//!
//! Rapier flags what is edited until its next step, and only that step brings its index and its colliders' poses up to
//! date. So an edit from before the update shows as a flag. One from between the update and the step leaves no flag
//! for us to see, and shows only in a [`Fingerprint`].

use std::sync::OnceLock;

use rapier3d::data::HasModifiedFlag;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::prelude::*;

use crate::geometry::piece::{Piece, each_piece};
use crate::geometry::tree::all_leaves_in;
use crate::packed::packed;

/// One controller can afford to read the flags of this many colliders and bodies, and a batch this many for each controller.
const MOST_TO_SCAN: usize = 512;
const MOST_FOR_EACH_CONTROLLER: usize = 8;

/// Whether the coming step will find `collider`, which is part of `parent`, other than the last one left it.
#[inline]
pub(crate) fn is_edited(collider: &Collider, parent: Option<&RigidBody>) -> bool {
    // Setting a velocity flags a body too, and that is no edit to its colliders.
    let differs = |parent: &RigidBody| {
        parent.is_enabled() != collider.is_enabled() || coming_pose(collider, Some(parent)) != *collider.position()
    };
    collider.has_modified_flag() || parent.is_some_and(|parent| parent.has_modified_flag() && differs(parent))
}

/// Where `collider` will be as the coming step begins.
pub(crate) fn coming_pose(collider: &Collider, parent: Option<&RigidBody>) -> Pose {
    parent.zip(collider.position_wrt_parent()).map_or(*collider.position(), |(body, offset)| body.position() * offset)
}

/// Whether `collider` will take part in the coming step.
#[inline]
pub(crate) fn will_be_enabled(collider: &Collider, parent: Option<&RigidBody>) -> bool {
    // Rapier does not say why a collider is off, but it ignores `set_enabled(true)` for one that its body turned off.
    let is_off_by_parent = || {
        let mut copy = collider.clone();
        copy.set_enabled(true);
        !copy.is_enabled()
    };
    parent.is_none_or(RigidBody::is_enabled) && (collider.is_enabled() || is_off_by_parent())
}

/// The edited colliders and a tree of their boxes, found once for a whole batch when first asked for.
#[derive(Default)]
pub(crate) struct EditList(OnceLock<(Vec<ColliderHandle>, Bvh)>);

impl EditList {
    pub fn is_worth_making(bodies: &RigidBodySet, colliders: &ColliderSet, controllers: usize) -> bool {
        colliders.len().max(bodies.len()) <= MOST_TO_SCAN.max(controllers.saturating_mul(MOST_FOR_EACH_CONTROLLER))
    }
}

/// The colliders that have been edited since the last step, and will take part in the next.
#[derive(Clone, Copy)]
pub(crate) struct Edits<'a> {
    pub bodies: &'a RigidBodySet,
    pub colliders: &'a ColliderSet,
    pub list: Option<&'a EditList>,
    /// Whether the view's own tree has taken them in.
    pub are_indexed: bool,
}

impl<'a> Edits<'a> {
    /// Whether they are in the view's tree already, or can be found in a time that does not grow with the world.
    pub fn are_known(&self) -> bool {
        self.are_indexed || self.are_listed()
    }

    /// Whether [`all_in`](Self::all_in) finds them.
    pub fn are_listed(&self) -> bool {
        !self.are_indexed && (self.colliders.len().max(self.bodies.len()) <= MOST_TO_SCAN || self.list.is_some())
    }

    /// Whether `holds` for all the known ones that may overlap `region`.
    pub fn all_in(&self, region: &Aabb, holds: &mut dyn FnMut(ColliderHandle, &'a Collider) -> bool) -> bool {
        let mut test = |handle: ColliderHandle| holds(handle, &self.colliders[handle]);
        match self.listed() {
            Some((handles, tree)) => all_leaves_in(tree, region, &mut |leaf| test(handles[leaf as usize])),
            None => {
                !self.are_listed() || self.scan().all(|(handle, bounds)| !bounds.intersects(region) || test(handle))
            }
        }
    }

    /// Whether one of so many `inserted` colliders may overlap `region`.
    ///
    /// If fewer than that are flagged, the rest came between an update and its step, and may be anywhere.
    pub fn may_have_inserted_in(&self, region: &Aabb, inserted: usize) -> bool {
        self.listed()
            .is_none_or(|(handles, tree)| handles.len() < inserted || !all_leaves_in(tree, region, &mut |_| false))
    }

    fn listed(&self) -> Option<&'a (Vec<ColliderHandle>, Bvh)> {
        let make = || {
            let (handles, boxes): (_, Vec<_>) = self.scan().unzip();
            (handles, Bvh::from_leaves(BvhBuildStrategy::default(), &boxes))
        };
        Some(self.list?.0.get_or_init(make))
    }

    fn scan(&self) -> impl Iterator<Item = (ColliderHandle, Aabb)> {
        // Reading each set in its own order is quicker than fetching each collider's body.
        let flagged = self.colliders.iter().filter(|(_, collider)| collider.has_modified_flag());
        let on_flagged_bodies = (self.bodies.iter().filter(|(_, body)| body.has_modified_flag()))
            .flat_map(|(_, body)| body.colliders())
            .filter_map(|handle| Some((*handle, self.colliders.get(*handle).filter(|it| !it.has_modified_flag())?)));
        flagged.chain(on_flagged_bodies).filter_map(|(handle, collider)| {
            let parent = collider.parent().and_then(|parent| self.bodies.get(parent));
            (is_edited(collider, parent) && will_be_enabled(collider, parent)).then(|| {
                let bounds = collider.shape().compute_aabb(&coming_pose(collider, parent));
                (handle, bounds.loosened(collider.contact_skin()))
            })
        })
    }
}

/// A hash that differs once something has changed. It is made of values, so it is the same after a load.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Fingerprint {
    hash: u64,
}

packed!(struct Fingerprint { hash });

impl Fingerprint {
    /// Of which collider it is, where, what it collides with, and its shape's size or number of parts.
    ///
    /// One that `is_carried` is measured on its body, so that sailing does not change it.
    #[inline(always)]
    pub fn of(handle: ColliderHandle, collider: &Collider, is_carried: bool) -> Self {
        Self::of_shape(handle, collider, collider.shape().as_typed_shape(), is_carried)
    }

    /// Likewise, for a caller that has the collider's `shape` already, which takes a call through `dyn Shape`.
    #[inline(always)]
    pub fn of_shape(handle: ColliderHandle, collider: &Collider, shape: TypedShape<'_>, is_carried: bool) -> Self {
        let pose = collider.position_wrt_parent().filter(|_| is_carried).unwrap_or(collider.position());
        let groups = |groups: InteractionGroups| [groups.memberships.bits(), groups.filter.bits()];
        let [x, y, z, w] = pose.rotation.to_array().map(Real::to_bits);
        let placed = (Self { hash: collider.is_sensor().into() }.with(handle.into_raw_parts().into()))
            .with(groups(collider.collision_groups()))
            .with(groups(collider.solver_groups()))
            .with([x, y])
            .with([z, w])
            .with_points([pose.translation]);
        match shape {
            TypedShape::Cuboid(cuboid) => placed.with_points([cuboid.half_extents]),
            TypedShape::TriMesh(mesh) => placed.with([mesh.indices().len() as u32, mesh.vertices().len() as u32]),
            TypedShape::Compound(compound) => placed.with([compound.shapes().len() as u32, 0]),
            _ => {
                let bounds = collider.shape().compute_local_aabb();
                placed.with_points([bounds.mins, bounds.maxs])
            }
        }
    }

    /// Takes in each piece of `collider` that may overlap `region`, which is in the world.
    pub fn with_pieces(mut self, collider: &Collider, region: &Aabb) -> Self {
        let local = region.transform_by(&collider.position().inverse());
        each_piece(collider.shape(), &Pose::IDENTITY, &local, |piece| {
            self = self.with_points(match piece {
                Piece::Triangle(facet) => facet.corners.map(Vector::from),
                Piece::Cuboid(pose, cuboid) => [pose.translation, pose.rotation.xyz(), cuboid.half_extents],
                Piece::Solid(pose, shape) => [pose.translation, pose.rotation.xyz(), shape.compute_local_aabb().maxs],
            });
        });
        self
    }

    #[inline]
    pub fn with_points<const COUNT: usize>(self, points: [Vector; COUNT]) -> Self {
        let bits = |point: Vector| point.to_array().map(Real::to_bits);
        points.into_iter().map(bits).fold(self, |hash, [x, y, z]| hash.with([x, y]).with([z, 0]))
    }

    /// Of both, in either order, since rapier's index may reorder its colliders.
    pub fn and(self, other: Self) -> Self {
        /// The golden ratio's fraction. Without a scramble, two equal and opposite moves would cancel.
        const SCRAMBLER: u64 = 0x9e37_79b9_7f4a_7c15;
        let scrambled = (other.hash ^ other.hash >> 32).wrapping_mul(SCRAMBLER);
        Self { hash: self.hash.wrapping_add(scrambled ^ scrambled >> 32) }
    }

    #[inline]
    fn with(self, [low, high]: [u32; 2]) -> Self {
        Self { hash: self.hash.rotate_left(7).wrapping_add(u64::from(high) << 32 | u64::from(low)) }
    }
}

/// Rapier reuses the contacts of two colliders that have moved as one, although those with fixed things hold points in
/// the world. It would kick whatever touches a wall. Any other change to a collider makes it find them again.
pub fn renew_contacts(collider: &mut Collider) {
    let groups = collider.solver_groups();
    collider.set_solver_groups(groups.with_filter(groups.filter ^ Group::GROUP_1));
    collider.set_solver_groups(groups);
}
