//! The walker's rigid body and colliders.

use rapier3d::prelude::*;

use super::WalkerConfig;
use crate::math::{rotation_by, turn_onto};
use crate::{Error, check};

/// A walker's size, mass and axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct BodyConfig {
    /// From the feet to the top of the head, in metres: at least a step's height plus two radii. Default: 1.8.
    pub height: Real,
    /// How near it can come to a wall, in metres. It stands on a ledge until its centre is two thirds of this past
    /// the edge. Default: 0.3.
    pub radius: Real,
    /// In kilograms. With the acceleration it sets how hard the walker can push. Default: 80.
    pub mass: Real,
    /// Whether it trips low triggers and kicks loose things that its collider passes over. Triggers need the sensor
    /// from [`WalkerConfig::shin_builder`], which `spawn` adds if this is on. Default: off.
    pub shins: bool,
    /// The axis of the model that points up. Default: +Y.
    pub local_up: Vector,
    /// The axis of the model that points ahead. Default: −Z.
    pub local_forward: Vector,
}

impl Default for BodyConfig {
    fn default() -> Self {
        Self { height: 1.8, radius: 0.3, mass: 80.0, shins: false, local_up: Vector::Y, local_forward: Vector::NEG_Z }
    }
}

impl BodyConfig {
    pub(super) fn validate(&self, step_height: Real) -> Result<(), Error> {
        check::positive("body.height", self.height)?;
        check::between("body.radius", self.radius, 1.0e-4, (self.height / 2.0).min(1.0e5))?;
        check::positive("body.mass", self.mass)?;
        check::direction("body.local_up", self.local_up)?;
        check::across("body.local_forward", self.local_forward, "body.local_up", self.local_up)?;
        let room = self.height - 2.0 * self.radius;
        let allowed = format_args!("from 0 to {room}, which is `body.height` less twice `body.radius`");
        check::require(step_height <= room + 1.0e-5 * self.height, "ground.step_height", step_height, allowed)
    }
}

/// The builders that [`Walker::spawn`](super::Walker::spawn) uses. Add groups, hooks or `user_data` to them, insert
/// them yourself, and [`attach`](super::Walker::attach).
impl WalkerConfig {
    /// An upright dynamic body, with its origin at `feet` and its rotations locked.
    pub fn body_builder(&self, feet: impl Into<Vector>) -> RigidBodyBuilder {
        RigidBodyBuilder::dynamic()
            .pose(Pose::from_parts(feet.into(), self.upright(Rotation::IDENTITY)))
            .lock_rotations()
            .allow_fast_rotation(true)
            .gyroscopic_forces_enabled(false)
    }

    /// A frictionless capsule that rides a step's height above the feet.
    pub fn collider_builder(&self) -> ColliderBuilder {
        ColliderBuilder::new(self.capsule(self.body.height, &Pose::IDENTITY))
            .mass(self.body.mass)
            .friction(0.0)
            .friction_combine_rule(ZERO_WINS)
            .restitution(0.0)
            .restitution_combine_rule(ZERO_WINS)
    }

    /// A weightless sensor that fills the gap under the capsule, for [`BodyConfig::shins`].
    pub fn shin_builder(&self) -> ColliderBuilder {
        // Stopping short of the feet keeps it from pairing with level ground.
        let clearance = (0.08 * self.unit()).min(self.ground.step_height / 2.0);
        let (up, radius) = (self.body.local_up.normalize_or_zero(), self.body.radius);
        let (low, high) = (up * (clearance + radius), up * (self.ground.step_height + radius));
        ColliderBuilder::new(SharedShape::capsule(low, high, radius)).sensor(true).density(0.0)
    }

    /// The collider's shape for a walker `height` tall, whose feet have the pose `feet` in the collider's frame.
    pub(super) fn capsule(&self, height: Real, feet: &Pose) -> SharedShape {
        let (up, knee) = (self.body.local_up.normalize_or_zero(), self.knee_height());
        let head = (height - self.body.radius).max(knee);
        SharedShape::capsule(feet * (up * knee), feet * (up * head), self.body.radius)
    }

    /// The height of the centre of the capsule's lower cap.
    #[inline]
    pub(super) fn knee_height(&self) -> Real {
        self.ground.step_height + self.body.radius
    }

    /// `rotation`, tipped until the model's up is the world's.
    pub(super) fn upright(&self, rotation: Rotation) -> Rotation {
        let body_up = rotation * self.body.local_up.normalize_or(Vector::Y);
        let (axis, angle) = turn_onto(body_up, self.up.normalize_or(Vector::Y), rotation * self.body.local_forward);
        (rotation_by(axis * angle) * rotation).normalize()
    }
}

/// This rule outranks all the others, so our zero holds whatever the other collider asks for.
pub(super) const ZERO_WINS: CoefficientCombineRule = CoefficientCombineRule::GeometricMean;

/// Whether a collider is a walker's, or is made like one. Walkers do not stand on each other.
#[inline]
pub(super) fn is_walker(collider: &Collider, bodies: &RigidBodySet) -> bool {
    collider.friction() == 0.0
        && collider.friction_combine_rule() == ZERO_WINS
        && collider
            .parent()
            .and_then(|body| bodies.get(body))
            .is_some_and(|body| body.is_dynamic() && body.locked_axes().contains(LockedAxes::ROTATION_LOCKED))
}
