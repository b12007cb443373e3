//! Hashes that tell whether colliders have changed.

use rapier3d::prelude::*;

/// The golden ratio's fraction, whose bits have no pattern.
const ODD_SCRAMBLER: u32 = 0x9e37_79b9;

/// A hash of where a collider is, and what it collides with. One that `is_carried` is measured on its body.
#[inline(always)]
pub fn stamp_of(handle: ColliderHandle, collider: &Collider, is_carried: bool) -> u32 {
    let groups =
        |groups: InteractionGroups| groups.memberships.bits().wrapping_add(groups.filter.bits().rotate_left(7));
    let solidity = groups(collider.collision_groups()).wrapping_add(groups(collider.solver_groups()).rotate_left(13));
    let (index, _) = handle.into_raw_parts();
    let pose = collider.position_wrt_parent().filter(|_| is_carried).unwrap_or(collider.position());
    let hash = with_position(solidity ^ u32::from(collider.is_sensor()) ^ index << 1, pose.translation);
    pose.rotation.to_array().into_iter().fold(hash, mix)
}

/// The same with its size, as a new shape could reach under the feet.
pub fn stamp_with_size(handle: ColliderHandle, collider: &Collider, is_carried: bool) -> u32 {
    let bounds = collider.shape().compute_local_aabb();
    let hash = with_position(with_position(stamp_of(handle, collider, is_carried), bounds.mins), bounds.maxs);
    // These are added up, so without a scramble two equal and opposite moves would cancel.
    let hash = (hash ^ hash >> 16).wrapping_mul(ODD_SCRAMBLER);
    hash ^ hash >> 15
}

#[inline(always)]
pub fn with_position(hash: u32, position: Vector) -> u32 {
    position.to_array().into_iter().fold(hash, mix)
}

#[inline(always)]
fn mix(hash: u32, number: Real) -> u32 {
    hash.rotate_left(3).wrapping_add(number.to_bits())
}
