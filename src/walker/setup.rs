//! Making a walker, moving it by hand and changing its settings.

use rapier3d::prelude::*;

use super::config::WalkerConfig;
use super::config::tolerances::ROUNDING;
use super::parts::Walker;
use super::state::Build;
use crate::math::{flatten, rotation_by, unit_signed_angle};
use crate::world::integrator::unlocked_axes;
use crate::world::walker_marks::ZERO_WINS;
use crate::{AsPhysics, Error, Physics, check};

/// A lock on an axis matters only if the up direction has more than this along it.
const AXIS_ROUNDING: Real = 1.0e-3;

impl Walker {
    /// Inserts a body with its origin at `feet`, and its collider, and returns their controller.
    ///
    /// # Errors
    /// If a setting or `feet` is out of range. Nothing has then been inserted.
    pub fn spawn(physics: &mut dyn AsPhysics, feet: impl Into<Vector>, config: WalkerConfig) -> Result<Self, Error> {
        Self::spawn_moving(physics, feet, Vector::ZERO, config)
    }

    /// Like [`spawn`](Self::spawn), for a walker that starts over something that moves at `velocity`, such as a train.
    ///
    /// It moves and steers as if it had just jumped from that.
    ///
    /// # Errors
    /// If a setting or an argument is out of range. Nothing has then been inserted.
    pub fn spawn_moving(
        physics: &mut dyn AsPhysics,
        feet: impl Into<Vector>,
        velocity: impl Into<Vector>,
        config: WalkerConfig,
    ) -> Result<Self, Error> {
        let config = config.checked()?;
        let (feet, velocity) = (feet.into(), velocity.into());
        check::vector("feet", feet)?;
        check::vector("velocity", velocity)?;
        let Physics { bodies, colliders, .. } = physics.as_physics();
        let body = bodies.insert(config.body_builder(feet).linvel(velocity));
        let collider = colliders.insert_with_parent(config.collider_builder(), body, bodies);
        if config.body.shins {
            colliders.insert_with_parent(config.shin_builder(), body, bodies);
        }
        Ok(Self::new(Build::new(body, collider, Vector::ZERO, config), velocity))
    }

    /// Takes charge of the game's own dynamic body. It inserts nothing, and makes these lasting changes:
    ///
    /// - The body's rotations are locked, fast rotation is allowed and gyroscopic forces are turned off.
    /// - Its largest solid collider is given the shape and mass in `config`, and no friction or bounce. It keeps its
    ///   groups, hooks, events and `user_data`, and the other colliders are left alone.
    ///
    /// The feet are at the body's origin, or at the bottom of that collider if it reaches lower, as a capsule
    /// centred on the origin does. A collider that already has the walker's shape is taken to ride a step above them.
    ///
    /// # Errors
    /// If a setting is out of range, or the body is missing, disabled, not dynamic, locked against moving or without
    /// a solid collider. Nothing has then been changed.
    pub fn attach(physics: &mut dyn AsPhysics, body: RigidBodyHandle, config: WalkerConfig) -> Result<Self, Error> {
        Self::attach_to(physics, body, config, None)
    }

    /// Like [`attach`](Self::attach), but it is this `collider` of the body that becomes the capsule, however large the others are.
    ///
    /// # Errors
    /// As for `attach`, or if `collider` is not a solid collider of `body`.
    pub fn attach_with_collider(
        physics: &mut dyn AsPhysics,
        body: RigidBodyHandle,
        collider: ColliderHandle,
        config: WalkerConfig,
    ) -> Result<Self, Error> {
        Self::attach_to(physics, body, config, Some(collider))
    }

    fn attach_to(
        physics: &mut dyn AsPhysics,
        body: RigidBodyHandle,
        config: WalkerConfig,
        chosen: Option<ColliderHandle>,
    ) -> Result<Self, Error> {
        let config = config.checked()?;
        let physics = physics.as_physics();
        let rigid_body = physics.view().movable(body, false)?;
        let unfit = |reason| Error::UnfitBody { body, reason };
        if (unlocked_axes(rigid_body) * config.up).distance(config.up) > AXIS_ROUNDING {
            return Err(unfit("it is locked against moving up and down"));
        }
        let (handle, collider) = (rigid_body.colliders().iter().copied())
            .filter(|handle| chosen.is_none_or(|chosen| chosen == *handle))
            .filter_map(|handle| Some((handle, physics.colliders.get(handle)?)))
            .filter(|(_, collider)| !collider.is_sensor() && collider.is_enabled())
            .min_by(|(_, a), (_, b)| b.volume().total_cmp(&a.volume()))
            .ok_or_else(|| match chosen {
                Some(_) => unfit("the collider that was named is not a solid one of its own"),
                None => unfit("it has no solid collider; add `WalkerConfig::collider_builder()`"),
            })?;
        let feet = feet_under(collider, &config);
        if !check::is_sane(feet) {
            return Err(unfit("its collider has no bottom"));
        }
        let build = Build::new(body, handle, feet, config);

        let collider = &mut physics.colliders[handle];
        collider.set_shape(build.shape_for(collider, config.size(false)));
        collider.set_mass(config.body.mass);
        collider.set_friction(0.0);
        collider.set_friction_combine_rule(ZERO_WINS);
        collider.set_restitution(0.0);
        collider.set_restitution_combine_rule(ZERO_WINS);
        let rigid_body = &mut physics.bodies[body];
        rigid_body.set_locked_axes(rigid_body.locked_axes() | LockedAxes::ROTATION_LOCKED, true);
        rigid_body.set_allow_fast_rotation(true);
        rigid_body.enable_gyroscopic_forces(false);
        rigid_body.recompute_mass_properties_from_colliders(physics.colliders);
        Ok(Self::new(build, Vector::ZERO))
    }

    /// Changes the settings. A new mass reaches the colliders at the next update, and so does a new size if there is
    /// room for it. Otherwise the walker grows once there is, as it does when it stands up.
    ///
    /// Turning shins on inserts their sensor, with the capsule's groups and `user_data`, unless the body
    /// [has one](WalkerConfig::shin_builder).
    ///
    /// `up` is replaced too, so start from [`config`](Self::config) to keep one from [`set_up`](Self::set_up).
    ///
    /// # Errors
    /// If a setting is out of range. The old settings then stay.
    pub fn set_config(&mut self, config: WalkerConfig) -> Result<(), Error> {
        self.reconfigure(config.checked()?);
        Ok(())
    }

    /// Puts the feet at `feet`, upright and at rest, and forgets the ground and any knock-back. Steering is kept, and
    /// air jumps and dashes come back only when it stands.
    ///
    /// # Errors
    /// If `feet` is not finite or the body is gone. Nothing has then been changed.
    pub fn teleport(&mut self, physics: &mut dyn AsPhysics, feet: impl Into<Vector>) -> Result<(), Error> {
        self.teleport_facing(physics, feet, Vector::ZERO)
    }

    /// Like [`teleport`](Self::teleport), and turns the walker to face along `facing`, unless that has no level part.
    ///
    /// # Errors
    /// If `feet` or `facing` is not finite or the body is gone. Nothing has then been changed.
    pub fn teleport_facing(
        &mut self,
        physics: &mut dyn AsPhysics,
        feet: impl Into<Vector>,
        facing: impl Into<Vector>,
    ) -> Result<(), Error> {
        self.teleport_moving(physics, feet, facing, Vector::ZERO)
    }

    /// Like [`teleport_facing`](Self::teleport_facing), to a place over something that moves at `velocity`.
    ///
    /// It moves and steers as if it had just jumped from that.
    ///
    /// # Errors
    /// If an argument is not finite or the body is gone. Nothing has then been changed.
    pub fn teleport_moving(
        &mut self,
        physics: &mut dyn AsPhysics,
        feet: impl Into<Vector>,
        facing: impl Into<Vector>,
        velocity: impl Into<Vector>,
    ) -> Result<(), Error> {
        let (feet, facing, velocity) = (feet.into(), facing.into(), velocity.into());
        check::vector("feet", feet)?;
        check::vector("facing", facing)?;
        check::vector("velocity", velocity)?;
        let mut physics = physics.as_physics();
        self.build.check_handles(&physics.view())?;
        let handle = self.build.body();
        let body = physics.bodies.get(handle).ok_or(Error::BodyMissing(handle))?;
        let config = self.build.config();
        let mut rotation = config.upright(*body.rotation());
        if let Some(facing) = check::as_direction(flatten(facing, config.up)) {
            let angle = unit_signed_angle(rotation * config.body.local_forward, facing, config.up);
            rotation = (rotation_by(config.up * angle) * rotation).normalize();
        }
        let pose = Pose::from_parts(feet - rotation * self.build.local_feet(), rotation);
        physics.put(handle, pose, RigidBodyVelocity::new(velocity, Vector::ZERO));
        self.arrive(physics.bodies, velocity).apply_to(&mut physics)
    }
}

/// Where the feet are in the body's frame, given the collider that the game made.
fn feet_under(collider: &Collider, config: &WalkerConfig) -> Vector {
    let up = config.body.local_up;
    let rounding = ROUNDING * config.size(false).unit;
    let offset = collider.position_wrt_parent().unwrap_or(&Pose::IDENTITY);
    let bounds = collider.shape().compute_aabb(offset);
    let half_height = bounds.half_extents().dot(up.abs());
    let rides = collider.shape().as_capsule().is_some_and(|capsule| {
        (capsule.radius - config.body.radius).abs() < rounding
            && (2.0 * half_height + config.ground.step_height - config.body.height).abs() < rounding
    });
    let bottom = bounds.center().dot(up) - half_height - if rides { config.ground.step_height } else { 0.0 };
    let feet = flatten(bounds.center(), up) + up * bottom.min(0.0);
    if feet.length() < rounding { Vector::ZERO } else { feet }
}
