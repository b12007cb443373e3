//! How walkers and their colliders are recognised.

use rapier3d::prelude::*;

/// This rule outranks all the others, so our zero holds whatever the other collider asks for.
pub const ZERO_WINS: CoefficientCombineRule = CoefficientCombineRule::GeometricMean;

/// A capsule's restitution holds its [`Marks`], as a multiple of this. It is far too small to bounce.
const MARK: Real = 1.0e-30;
const ALL_MARKS: Real = 3.0 * MARK;

/// What a walker's capsule tells other walkers and contact hooks, which cannot see its controller.
#[derive(Clone, Copy)]
pub struct Marks {
    /// Other walkers stop at it.
    pub is_firm: bool,
    /// It passes through every one-way platform.
    pub is_dropping: bool,
}

impl Marks {
    #[inline]
    pub fn of(capsule: &Collider) -> Self {
        let is = |marks: Real| capsule.restitution() == marks;
        Self { is_firm: is(MARK) || is(ALL_MARKS), is_dropping: is(2.0 * MARK) || is(ALL_MARKS) }
    }

    #[inline]
    pub fn restitution(self) -> Real {
        [0.0, MARK, 2.0 * MARK, ALL_MARKS][usize::from(self.is_firm) + 2 * usize::from(self.is_dropping)]
    }

    /// The restitution to give `capsule`, if it needs another. With no marks to bear, it keeps one of the game's.
    #[inline]
    pub fn change_to(self, capsule: &Collider) -> Option<Real> {
        let (present, wanted) = (capsule.restitution(), self.restitution());
        (present != wanted && (wanted != 0.0 || present <= ALL_MARKS)).then_some(wanted)
    }
}

/// Whether a walker's collider is a firm one's. Only the capsule has the mark, and it speaks for the rest of the body.
#[inline]
pub fn is_firm_walker(walker: &Collider, bodies: &RigidBodySet, colliders: &ColliderSet) -> bool {
    let parts = walker.parent().and_then(|body| bodies.get(body)).map_or(&[][..], RigidBody::colliders);
    let has_firm_mark = |part: &Collider| Marks::of(part).is_firm;
    has_firm_mark(walker)
        || (parts.len() > 1 && parts.iter().any(|part| colliders.get(*part).is_some_and(has_firm_mark)))
}

/// Whether a collider is a walker's, or is made like one. Walkers do not stand on each other.
///
/// Locked rotations that may also be fast mark a walker's body, and so all of its colliders.
#[inline]
pub fn is_walker(collider: &Collider, bodies: &RigidBodySet) -> bool {
    let is_frictionless = collider.friction_combine_rule() == ZERO_WINS && collider.friction() == 0.0;
    let is_bounceless = || collider.restitution_combine_rule() == ZERO_WINS && collider.restitution() <= ALL_MARKS;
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
