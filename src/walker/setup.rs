//! Making a walker, moving it by hand and changing its settings.

use rapier3d::prelude::*;

use super::body::ZERO_WINS;
use super::{Memory, Walker, WalkerConfig};
use crate::integrator::unlocked_axes;
use crate::math::{flatten, rotation_by, unit_signed_angle};
use crate::{AsPhysics, Error, Physics, Plan, check};

impl Walker {
    /// Inserts a body with its origin at `feet`, and its collider, and returns their controller.
    ///
    /// # Errors
    /// If a setting or `feet` is out of range. Nothing has then been inserted.
    pub fn spawn(physics: &mut dyn AsPhysics, feet: impl Into<Vector>, config: WalkerConfig) -> Result<Self, Error> {
        let (config, feet) = (config.checked()?, feet.into());
        check::vector("feet", feet)?;
        let Physics { bodies, colliders, .. } = physics.as_physics();
        let body = bodies.insert(config.body_builder(feet));
        let collider = colliders.insert_with_parent(config.collider_builder(), body, bodies);
        if config.body.shins {
            colliders.insert_with_parent(config.shin_builder(), body, bodies);
        }
        Ok(Self::new(body, collider, Vector::ZERO, config))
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
        let config = config.checked()?;
        let physics = physics.as_physics();
        let rigid_body = physics.view().movable(body, false)?;
        let unfit = |reason| Error::UnfitBody { body, reason };
        if (unlocked_axes(rigid_body) * config.up).distance(config.up) > 1.0e-3 {
            return Err(unfit("it is locked against moving up and down"));
        }
        let (handle, collider) = (rigid_body.colliders().iter())
            .filter_map(|&handle| Some((handle, physics.colliders.get(handle)?)))
            .filter(|(_, collider)| !collider.is_sensor() && collider.is_enabled())
            .min_by(|(_, a), (_, b)| b.volume().total_cmp(&a.volume()))
            .ok_or_else(|| unfit("it has no solid collider; add `WalkerConfig::collider_builder()`"))?;
        let feet = feet_under(collider, &config);
        if !check::is_sane(feet) {
            return Err(unfit("its collider has no bottom"));
        }
        let walker = Self::new(body, handle, feet, config);

        let collider = &mut physics.colliders[handle];
        collider.set_shape(walker.shape_for(collider));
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
        Ok(walker)
    }

    /// Changes the settings. A new size or mass reaches the collider at the next update.
    ///
    /// `up` is replaced too, so start from [`config`](Self::config) to keep one from [`set_up`](Self::set_up).
    ///
    /// # Errors
    /// If a setting is out of range. The old settings then stay.
    pub fn set_config(&mut self, config: WalkerConfig) -> Result<(), Error> {
        let config = config.checked()?;
        let build = |config: &WalkerConfig| (config.body, config.ground.step_height, config.crouch.height_factor);
        self.memory.needs_reshaping |= build(&config) != build(&self.config);
        if config.up != self.config.up {
            self.memory.tip(self.config.up, config.up);
        }
        self.config = config;
        self.constants = Default::default();
        self.memory.lookout.expire();
        Ok(())
    }

    /// Puts the feet at `feet`, upright and at rest, and forgets the ground and any knock-back. Steering is kept.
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
        let (feet, facing, up) = (feet.into(), facing.into(), self.config.up);
        check::vector("feet", feet)?;
        check::vector("facing", facing)?;
        let mut physics = physics.as_physics();
        let body = physics.bodies.get_mut(self.body).ok_or(Error::BodyMissing(self.body))?;
        let mut rotation = self.config.upright(*body.rotation());
        if let Some(facing) = check::as_direction(flatten(facing, up)) {
            let angle = unit_signed_angle(rotation * self.config.body.local_forward, facing, up);
            rotation = (rotation_by(up * angle) * rotation).normalize();
        }
        body.set_position(Pose::from_parts(feet - rotation * self.local_feet, rotation), true);
        body.set_vels(RigidBodyVelocity::zero(), true);
        self.intent.forget_place();
        self.forget().apply_to(&mut physics)
    }

    /// Starts afresh, and gives the plan that takes the walker's weight off its ground.
    pub(super) fn forget(&mut self) -> Plan {
        let Memory { load, crouching, needs_reshaping, state, .. } = self.memory;
        self.memory = Memory { crouching, needs_reshaping, state, ..Memory::default() };
        Plan::new(self.body).with_load(load, None)
    }

    /// The shape that the walker's collider should have now.
    pub(super) fn shape_for(&self, collider: &Collider) -> SharedShape {
        let offset = collider.position_wrt_parent().unwrap_or(&Pose::IDENTITY);
        self.config.capsule(self.height(), &offset.inv_mul(&Pose::from_translation(self.local_feet)))
    }
}

/// Where the feet are in the body's frame, given the collider that the game made.
fn feet_under(collider: &Collider, config: &WalkerConfig) -> Vector {
    let (up, tolerance) = (config.body.local_up, 1.0e-3 * config.unit());
    let offset = collider.position_wrt_parent().unwrap_or(&Pose::IDENTITY);
    let bounds = collider.shape().compute_aabb(offset);
    let (middle, half_height) = (bounds.center().dot(up), bounds.half_extents().dot(up.abs()));
    let rides = collider.shape().as_capsule().is_some_and(|capsule| {
        (capsule.radius - config.body.radius).abs() < tolerance
            && (2.0 * half_height + config.ground.step_height - config.body.height).abs() < tolerance
    });
    let level = middle - half_height - if rides { config.ground.step_height } else { 0.0 };
    let feet = flatten(bounds.center(), up) + up * level.min(0.0);
    if feet.length() < tolerance { Vector::ZERO } else { feet }
}
