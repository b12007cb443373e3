//! How walkers and their colliders are recognised.

use rapier3d::prelude::*;

/// This rule outranks all the others, so our zero holds whatever the other collider asks for.
pub const ZERO_WINS: CoefficientCombineRule = CoefficientCombineRule::GeometricMean;

/// The restitution of a firm walker, which others can read. It is far too small to bounce.
const FIRM_MARK: Real = 1.0e-30;

pub fn restitution_for(is_firm: bool) -> Real {
    if is_firm { FIRM_MARK } else { 0.0 }
}

#[inline]
pub fn has_firm_mark(capsule: &Collider) -> bool {
    capsule.restitution() == FIRM_MARK
}

/// Whether a walker's collider is a firm one's. Only the capsule has the mark, and it speaks for the rest of the body.
#[inline]
pub fn is_firm_walker(walker: &Collider, bodies: &RigidBodySet, colliders: &ColliderSet) -> bool {
    let parts = walker.parent().and_then(|body| bodies.get(body)).map_or(&[][..], RigidBody::colliders);
    has_firm_mark(walker)
        || (parts.len() > 1 && parts.iter().any(|part| colliders.get(*part).is_some_and(has_firm_mark)))
}

/// Whether a collider is a walker's, or is made like one. Walkers do not stand on each other.
///
/// Locked rotations that may also be fast mark a walker's body, and so all of its colliders.
#[inline]
pub fn is_walker(collider: &Collider, bodies: &RigidBodySet) -> bool {
    let is_frictionless = collider.friction_combine_rule() == ZERO_WINS && collider.friction() == 0.0;
    let is_bounceless = || collider.restitution_combine_rule() == ZERO_WINS && collider.restitution() <= FIRM_MARK;
    collider.parent().and_then(|body| bodies.get(body)).is_some_and(|body| {
        let is_upright = body.is_dynamic() && body.locked_axes().contains(LockedAxes::ROTATION_LOCKED);
        is_upright && (body.is_fast_rotation_allowed() || is_frictionless || is_bounceless())
    })
}

/// Whether one of a walker's colliders is its capsule, and not its shins or a part that the game added.
pub fn is_capsule_of_walker(collider: &Collider) -> bool {
    collider.restitution_combine_rule() == ZERO_WINS
}

/// Whether a collider was made by [`shin_builder`](crate::WalkerConfig::shin_builder).
pub fn is_shins(collider: &Collider) -> bool {
    collider.is_sensor() && collider.friction_combine_rule() == ZERO_WINS
}

/// Whether `collider` is not the one that a walker made of `body`, as when the handles came from another world.
///
/// A game may change a walker's shape, friction or locks, so any two of those will pass.
#[inline]
pub fn is_foreign(handle: RigidBodyHandle, body: &RigidBody, collider: &Collider) -> bool {
    let is_frictionless = collider.friction_combine_rule() == ZERO_WINS;
    let is_locked = body.locked_axes().contains(LockedAxes::ROTATION_LOCKED);
    let is_capsule = || collider.shape().shape_type() == ShapeType::Capsule;
    let passes = (is_frictionless && is_locked) || ((is_frictionless || is_locked) && is_capsule());
    collider.parent() != Some(handle) || !passes
}
