//! What every step of one update works from.

use rapier3d::glamx::{Mat3A, Vec3A};
use rapier3d::prelude::*;

use super::build::Build;
use super::config::WalkerConfig;
use super::support::Ground;
use crate::View;
use crate::geometry::column::Column;
use crate::math::{TAU, flatten, rotation_by, turn_between, turn_onto, turned};

/// The gap that a walker keeps from what it senses, in units. It is within rapier's contact distance, so events fire.
const SKIN: Real = 0.005;
/// Differences in height below this are not steps, in units. Without it every seam would be one.
const TOLERANCE: Real = 0.02;
/// How far from its centre an edge can hold a walker up, as a share of its radius.
const FOOT_SHARE: Real = 2.0 / 3.0;
/// A wall is taken to lean this much, as the cosine of its slope, so that its gradient is finite.
pub(super) const LEAST_LEAN: Real = 0.01;
/// A body whose up axis is within the root of this of the world's is upright.
pub(super) const UPRIGHT_SQUARED: Real = 1.0e-10;
/// How fast a body that is not is tipped back, in rad/s.
const RIGHTING_RATE: Real = TAU;

pub(super) struct Tick<'a> {
    pub view: &'a View<'a>,
    pub handle: RigidBodyHandle,
    pub body: &'a RigidBody,
    pub collider: ColliderHandle,
    pub config: WalkerConfig,
    pub dt: Real,
    pub inv_dt: Real,
    pub up: Vector,
    /// The gravity that the walker should feel.
    pub gravity: Vector,
    pub feet: Vector,
    /// The level unit vector that it faces along.
    pub facing: Vector,
    /// A metre, scaled with the walker. Lengths and speeds that are said to be in units are multiplied by it.
    pub unit: Real,
    /// Its height as it now stands or crouches.
    pub height: Real,
    pub radius: Real,
    /// The height of the centre of the capsule's lower cap.
    pub knee: Real,
    pub step: Real,
    pub slope_cos: Real,
    pub slope_tan: Real,
}

impl<'a> Tick<'a> {
    #[inline]
    pub fn new(view: &'a View<'a>, body: &'a RigidBody, build: &Build, gravity: Vector, height: Real) -> Self {
        let config = build.config();
        let slope_cos = build.constants().slope_cos;
        Self {
            view,
            handle: build.body(),
            body,
            collider: build.collider(),
            config: *config,
            dt: view.dt,
            inv_dt: 1.0 / view.dt,
            up: config.up,
            gravity,
            feet: build.feet_of(body),
            facing: build.facing_of(body),
            unit: config.unit(),
            height,
            radius: config.body.radius,
            knee: config.knee_height(),
            step: config.ground.step_height,
            slope_cos,
            slope_tan: (1.0 - slope_cos * slope_cos).sqrt() / slope_cos,
        }
    }

    /// The level part of `vector`.
    #[inline]
    pub fn flatten(&self, vector: Vector) -> Vector {
        flatten(vector, self.up)
    }

    /// How hard gravity pulls down. It is negative if it pulls up.
    #[inline]
    pub fn pull(&self) -> Real {
        -self.gravity.dot(self.up)
    }

    #[inline]
    pub fn is_walkable(&self, normal: Vector) -> bool {
        normal.dot(self.up) >= self.slope_cos
    }

    /// The level vector that points up a surface, as long as its rise over run.
    #[inline]
    pub fn gradient(&self, normal: Vector) -> Vector {
        self.flatten(normal) * (-1.0 / normal.dot(self.up).max(LEAST_LEAN))
    }

    /// The height of `ground` above the feet, which is not zero while they catch up with a step.
    #[inline]
    pub fn height_of(&self, ground: &Ground) -> Real {
        (ground.point - self.feet).dot(ground.normal) / ground.normal.dot(self.up).max(LEAST_LEAN)
    }

    /// The height of the centre of the capsule's upper cap.
    #[inline]
    pub fn neck(&self) -> Real {
        (self.height - self.radius).max(self.knee)
    }

    /// The shortest way from `point`, which is relative to the feet, to the capsule's axis.
    #[inline]
    pub fn towards_axis(&self, point: Vector) -> Vector {
        self.up * point.dot(self.up).min(self.neck()).max(self.knee) - point
    }

    /// Whether the capsule, not the feet, would be first to touch the steepest walkable slope.
    pub fn capsule_meets_slopes(&self) -> bool {
        self.knee * self.slope_cos < self.radius + self.skin()
    }

    /// How far from its axis the walker can be stopped: by a wall at its radius, or by a slope at its feet.
    #[inline]
    pub fn half_width(&self) -> Real {
        self.radius.max(self.knee / 2.0)
    }

    pub fn foot_radius(&self) -> Real {
        self.radius * FOOT_SHARE
    }

    #[inline]
    pub fn skin(&self) -> Real {
        SKIN * self.unit
    }

    #[inline]
    pub fn tolerance(&self) -> Real {
        TOLERANCE * self.unit
    }

    /// How far off its height rounding alone can put the feet, which matters far from the origin.
    #[inline]
    pub fn height_rounding(&self) -> Real {
        4.0 * Real::EPSILON * self.feet.abs().dot(self.up.abs())
    }

    /// The whole turn for this tick: `yaw` about the up axis, and a tip towards upright.
    #[inline]
    pub fn turn_with(&self, yaw: Real) -> Vector {
        let body_up = Vector::from(turned(*self.body.rotation(), self.config.body.local_up.into()));
        if body_up.distance_squared(self.up) < UPRIGHT_SQUARED {
            return self.up * yaw;
        }
        let (axis, angle) = turn_onto(body_up, self.up, self.facing);
        let tip = rotation_by(axis * angle.min(RIGHTING_RATE * self.dt));
        turn_between(Rotation::IDENTITY, rotation_by(self.up * yaw) * tip)
    }

    /// The upright cylinder from `low` to `high` above `base`.
    #[inline]
    pub fn column(&self, base: Vector, radius: Real, low: Real, high: Real) -> Column {
        Column { up: self.up, base, radius, low, high }
    }

    /// The turn that makes up +Y, unless it is that already.
    #[inline]
    pub fn upright_axes(&self) -> Option<Mat3A> {
        (self.up != Vector::Y).then(|| {
            let (x, z) = Vec3A::from(self.up).any_orthonormal_pair();
            Mat3A::from_cols(x, self.up.into(), z).transpose()
        })
    }

    /// A collider's pose, relative to the feet.
    #[inline]
    pub fn pose_of(&self, collider: &Collider) -> Pose {
        collider.position().append_translation(-self.feet)
    }

    /// The body that `collider` is part of.
    #[inline]
    pub fn body_of(&self, collider: ColliderHandle) -> Option<RigidBodyHandle> {
        self.view.colliders.get(collider)?.parent()
    }

    /// `body`, unless it is fixed.
    #[inline]
    pub fn mover(&self, body: Option<RigidBodyHandle>) -> Option<&'a RigidBody> {
        self.view.bodies.get(body?).filter(|body| !body.is_fixed())
    }
}
