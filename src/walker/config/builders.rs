//! The walker's rigid body and colliders.

use rapier3d::prelude::*;

use super::{Size, WalkerConfig};
use crate::math::{rotation_by, turn_onto};
use crate::world::walker_marks::{Marks, ZERO_WINS};

/// How far above the feet the shins stop, in units. Any lower, and rapier pairs them with level ground.
const SHIN_CLEARANCE: Real = 0.08;

/// The builders that [`Walker::spawn`](crate::Walker::spawn) uses. Add groups, hooks or `user_data` to them, insert
/// them yourself, and [`attach`](crate::Walker::attach).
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
        ColliderBuilder::new(self.capsule(self.size(false), &Pose::IDENTITY))
            .mass(self.body.mass)
            .friction(0.0)
            .friction_combine_rule(ZERO_WINS)
            .restitution(Marks { is_firm: self.push.is_firm, is_dropping: false }.restitution())
            .restitution_combine_rule(ZERO_WINS)
    }

    /// A weightless sensor that fills the gap under the capsule, for [`BodyConfig::shins`](crate::BodyConfig::shins).
    pub fn shin_builder(&self) -> ColliderBuilder {
        self.shins(self.size(false))
    }

    pub(in crate::walker) fn shins(&self, size: Size) -> ColliderBuilder {
        let clearance = (SHIN_CLEARANCE * size.unit).min(size.step / 2.0);
        let up = self.body.local_up.normalize_or_zero();
        ColliderBuilder::new(SharedShape::capsule(up * (clearance + size.radius), up * size.knee(), size.radius))
            .sensor(true)
            .density(0.0)
            .friction_combine_rule(ZERO_WINS)
    }

    /// The collider's shape, for feet that have the pose `feet` in the collider's frame.
    pub(in crate::walker) fn capsule(&self, size: Size, feet: &Pose) -> SharedShape {
        let up = self.body.local_up.normalize_or_zero();
        SharedShape::capsule(feet * (up * size.knee()), feet * (up * size.neck()), size.radius)
    }

    /// `rotation`, tipped until the model's up is the world's.
    pub(in crate::walker) fn upright(&self, rotation: Rotation) -> Rotation {
        let body_up = rotation * self.body.local_up.normalize_or(Vector::Y);
        let (axis, angle) = turn_onto(body_up, self.up.normalize_or(Vector::Y), rotation * self.body.local_forward);
        (rotation_by(axis * angle) * rotation).normalize()
    }
}
