//! Where a walker is as a tick begins, and how large. Everything that senses or moves works from this.

use rapier3d::glamx::{Mat3A, Vec3A};
use rapier3d::prelude::*;

use crate::View;
use crate::geometry::column::Column;
use crate::math::{TAU, flatten, greater, rotation_by, turn_between, turn_onto, turned};
use crate::walker::config::tolerances::{LEAST_LEAN, ROUNDING, SKIN, TOLERANCE};
use crate::walker::config::{Size, WalkerConfig};
use crate::walker::state::{Build, Memory};
use crate::world::changes::coming_pose;

/// How far from its centre an edge can hold a walker up, as a share of its radius.
const FOOT_SHARE: Real = 2.0 / 3.0;
/// A body whose up axis is within the root of this of the world's is upright.
const UPRIGHT_SQUARED: Real = 1.0e-10;
/// How fast a body that is not is tipped back, in rad/s.
const RIGHTING_RATE: Real = TAU;

#[derive(Clone, Copy)]
pub struct Stance<'a> {
    pub view: &'a View<'a>,
    pub handle: RigidBodyHandle,
    pub body: &'a RigidBody,
    pub collider: ColliderHandle,
    /// The capsule that `collider` names.
    pub own: &'a Collider,
    pub config: &'a WalkerConfig,
    pub dt: Real,
    pub inv_dt: Real,
    pub up: Vector,
    /// The gravity that the walker should feel.
    pub gravity: Vector,
    pub feet: Vector,
    /// The level unit vector that it faces along.
    pub facing: Vector,
    /// Whether the body's up axis is the world's. Otherwise it is being tipped back.
    pub is_upright: bool,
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
    /// Whether it takes in what the game has edited since the last step, which rapier's index does not show yet.
    pub sees_edits: bool,
    /// Whether it is dropping through one-way platforms. Its capsule's mark says so only once the plan is applied.
    pub is_dropping: bool,
    /// The walkable ground that it stood on as the tick began. Only one-way surfaces ask, so without surfaces it is `None`.
    pub last_ground: Option<ColliderHandle>,
    /// Whether one-way platforms are as they would be for a walker at `feet`, wherever its body is.
    pub is_imagined: bool,
    /// There is none unless something solid is fixed to it, besides its capsule.
    pub load_lift: Option<LoadLift>,
}

/// How a walker stands clear of its ground, so that its loads do not scrape on stairs and slopes.
#[derive(Clone, Copy)]
pub struct LoadLift {
    /// How much longer its legs are taken to be.
    pub extra: Real,
    /// The least that its body must rise in this tick.
    pub least_rise: Real,
}

impl<'a> Stance<'a> {
    #[inline(always)]
    pub fn new(view: &'a View<'a>, body: &'a RigidBody, own: &'a Collider, build: &'a Build, memory: &Memory) -> Self {
        let config = build.config();
        let size = memory.posture.size(config);
        let axis = |local: Vector| turned(*body.rotation(), local.into());
        let is_upright = axis(config.body.local_up).distance_squared(config.up.into()) < UPRIGHT_SQUARED;
        Self {
            view,
            handle: build.body(),
            body,
            collider: build.collider(),
            own,
            config,
            dt: view.dt,
            inv_dt: 1.0 / view.dt,
            up: config.up,
            gravity: memory.intent.gravity(view, body),
            feet: build.feet_of(body),
            facing: if is_upright { axis(config.body.local_forward).into() } else { build.facing_of(body) },
            is_upright,
            unit: size.unit,
            height: size.height,
            radius: size.radius,
            knee: size.knee(),
            step: size.step,
            slope_cos: build.constants().slope_cos,
            slope_tan: build.constants().slope_tan,
            sees_edits: false,
            is_dropping: memory.drop_through.is_active(),
            last_ground: memory.support.walkable().filter(|_| view.has_surfaces()).map(|ground| ground.collider),
            is_imagined: false,
            load_lift: None,
        }
    }

    pub fn size(&self) -> Size {
        Size { height: self.height, radius: self.radius, step: self.step, unit: self.unit }
    }

    /// Whether it has been pressed flat. It then only lies on its ground, or falls.
    #[inline]
    pub fn is_flat(&self) -> bool {
        self.size().is_flat()
    }

    pub fn with_size(self, size: Size) -> Self {
        Self { unit: size.unit, height: size.height, radius: size.radius, knee: size.knee(), step: size.step, ..self }
    }

    /// With its body where it is, and its feet lower.
    pub fn with_load_lift(self, lift: LoadLift) -> Self {
        let LoadLift { extra, .. } = lift;
        Self {
            feet: self.feet - self.up * extra,
            knee: self.knee + extra,
            height: self.height + extra,
            load_lift: Some(lift),
            ..self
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
        self.flatten(normal) * (-1.0 / greater(normal.dot(self.up), LEAST_LEAN))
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

    /// The unit for what other things do. They are no slower for a small walker.
    #[inline]
    pub fn outside_unit(&self) -> Real {
        self.unit.max(self.view.parameters.length_unit)
    }

    pub fn foot_radius(&self) -> Real {
        self.radius * FOOT_SHARE
    }

    #[inline]
    pub fn rounding(&self) -> Real {
        ROUNDING * self.unit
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
        if self.is_upright { self.up * yaw } else { self.righting_turn(yaw) }
    }

    /// A point on the axis that it turns about, in the body's frame. While it is upright, that is level with the centre
    /// of mass, and so is most often the same point.
    #[inline]
    pub fn pivot(&self, local_feet: Vector) -> Vector {
        let along_axis =
            (self.body.local_center_of_mass() - local_feet).project_onto_normalized(self.config.body.local_up);
        if self.is_upright { local_feet + along_axis } else { local_feet }
    }

    #[cold]
    fn righting_turn(&self, yaw: Real) -> Vector {
        let (axis, angle) = turn_onto(*self.body.rotation() * self.config.body.local_up, self.up, self.facing);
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
        let pose =
            if self.sees_edits { coming_pose(collider, self.view.parent_of(collider)) } else { *collider.position() };
        pose.append_translation(-self.feet)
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
