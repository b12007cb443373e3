//! How walkers and their colliders are recognised.

use rapier3d::prelude::*;

/// This rule outranks all the others, so our zero holds whatever the other collider asks for.
pub const ZERO_WINS: CoefficientCombineRule = CoefficientCombineRule::GeometricMean;

/// Whether a collider is a walker's, or is made like one. Walkers do not stand on each other.
///
/// A game may give a walker friction or bounce, so the lack of either will do.
#[inline]
pub fn is_walker(collider: &Collider, bodies: &RigidBodySet) -> bool {
    let is_frictionless = collider.friction_combine_rule() == ZERO_WINS && collider.friction() == 0.0;
    let is_bounceless = || collider.restitution_combine_rule() == ZERO_WINS && collider.restitution() == 0.0;
    (is_frictionless || is_bounceless())
        && collider
            .parent()
            .and_then(|body| bodies.get(body))
            .is_some_and(|body| body.is_dynamic() && body.locked_axes().contains(LockedAxes::ROTATION_LOCKED))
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
