//! Which body is the walker's, and the settings that it is built to.

use rapier3d::prelude::*;

use super::config::WalkerConfig;
use super::config::marks::{is_foreign, is_shins};
use crate::math::{PI, closed_share, is_zero, rotation_by, sin_cos, turned};
use crate::world::plan::{Reshape, SensorChange};
use crate::{Error, Plan, View};

/// Added to the slope limit, in radians. Without it a slope that is exactly at the limit flickers across it.
const SLOPE_MARGIN: Real = 2.0e-3;
/// Sizes that differ by less than this, in units, are the same.
pub(super) const SIZE_ROUNDING: Real = 1.0e-3;
const FOREIGN: &str =
    "it is not a walker's body; to bring a walker from another world, spawn one and `restore` a snapshot";

#[derive(Clone, Debug)]
pub(super) struct Build {
    body: RigidBodyHandle,
    collider: ColliderHandle,
    /// Where the feet are in the body's frame.
    local_feet: Vector,
    config: WalkerConfig,
    constants: Constants,
    /// Whether the collider has yet to be given a new size or mass.
    needs_reshaping: bool,
    /// Likewise for the shins.
    needs_new_shins: bool,
    /// Whether they have just been turned on, so that the body is given a sensor if it has none.
    may_add_shins: bool,
}

/// Values that follow from the settings and the time step, and are too dear to work out each tick.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Constants {
    dt: Real,
    /// The share of the angle left that one tick turns through.
    pub turn_share: Real,
    /// The cosine of the steepest walkable slope.
    pub slope_cos: Real,
}

impl Build {
    pub fn new(body: RigidBodyHandle, collider: ColliderHandle, local_feet: Vector, config: WalkerConfig) -> Self {
        Self {
            body,
            collider,
            local_feet,
            config,
            constants: Constants::default(),
            needs_reshaping: false,
            needs_new_shins: false,
            may_add_shins: false,
        }
    }

    #[inline]
    pub fn body(&self) -> RigidBodyHandle {
        self.body
    }

    #[inline]
    pub fn collider(&self) -> ColliderHandle {
        self.collider
    }

    #[inline]
    pub fn local_feet(&self) -> Vector {
        self.local_feet
    }

    #[inline]
    pub fn config(&self) -> &WalkerConfig {
        &self.config
    }

    /// As of the last [`prepare`](Self::prepare).
    #[inline]
    pub fn constants(&self) -> &Constants {
        &self.constants
    }

    /// Gets ready for a tick of `dt` seconds.
    #[inline]
    pub fn prepare(&mut self, dt: Real) {
        if self.constants.dt != dt {
            let (_, slope_cos) = sin_cos(self.config.ground.slope_limit + SLOPE_MARGIN);
            self.constants = Constants { dt, turn_share: closed_share(self.config.turn.gain, dt), slope_cos };
        }
    }

    /// `config` must have been checked.
    pub fn set_config(&mut self, config: WalkerConfig) {
        let shape = |config: &WalkerConfig| (config.body, config.ground.step_height, config.crouch.height_factor);
        self.needs_reshaping |= shape(&config) != shape(&self.config);
        self.needs_new_shins |= shape(&config) != shape(&self.config) && (config.body.shins || self.config.body.shins);
        self.may_add_shins |= config.body.shins && !self.config.body.shins;
        self.config = config;
        self.constants = Constants::default();
    }

    /// `up` must be a unit vector.
    pub fn set_up(&mut self, up: Vector) {
        self.config.up = up;
    }

    #[inline]
    pub fn feet_of(&self, body: &RigidBody) -> Vector {
        if is_zero(self.local_feet) { body.translation() } else { body.position() * self.local_feet }
    }

    /// The level unit vector that `body` faces along.
    #[inline]
    pub fn facing_of(&self, body: &RigidBody) -> Vector {
        let facing = turned(*body.rotation(), self.config.body.local_forward.into())
            .reject_from_normalized(self.config.up.into());
        let length = facing.length();
        if length > 0.0 { (facing / length).into() } else { self.config.up.any_orthonormal_vector() }
    }

    /// Refuses handles that name something else. Those that name nothing pass.
    #[inline]
    pub fn check_handles(&self, view: &View<'_>) -> Result<(), Error> {
        let named = view.bodies.get(self.body).zip(view.colliders.get(self.collider));
        if named.is_some_and(|(body, collider)| is_foreign(self.body, body, collider)) {
            return Err(Error::UnfitBody { body: self.body, reason: FOREIGN });
        }
        Ok(())
    }

    /// Its body and its collider, if they are there and fit to walk.
    #[inline]
    pub fn find_in<'a>(&self, view: &View<'a>) -> Result<(&'a RigidBody, &'a Collider), Error> {
        self.check_handles(view)?;
        let body = view.movable(self.body, false)?;
        let removed = || Error::UnfitBody { body: self.body, reason: "the walker's collider has been removed" };
        Ok((body, view.colliders.get(self.collider).ok_or_else(removed)?))
    }

    /// Whether `collider` is `height` tall already.
    pub fn has_shaped(&self, collider: &Collider, height: Real) -> bool {
        let length = |shape: &dyn Shape| shape.as_capsule().map(Capsule::height);
        let lengths = length(collider.shape()).zip(length(&*self.shape_for(collider, height)));
        lengths.is_some_and(|(found, wanted)| (found - wanted).abs() < SIZE_ROUNDING * self.config.unit())
    }

    /// The shape that `collider` should have, for a walker `height` tall.
    pub fn shape_for(&self, collider: &Collider, height: Real) -> SharedShape {
        let offset = collider.position_wrt_parent().unwrap_or(&Pose::IDENTITY);
        self.config.capsule(height, &offset.inv_mul(&Pose::from_translation(self.local_feet)))
    }

    #[inline]
    pub fn needs_reshaping(&self) -> bool {
        self.needs_reshaping
    }

    pub fn request_reshaping(&mut self) {
        self.needs_reshaping = true;
    }

    /// Adds to `plan` the change that makes the collider `height` tall.
    #[cold]
    pub fn reshape(&mut self, view: &View<'_>, height: Real, plan: &mut Plan) {
        self.needs_reshaping = false;
        let Some(collider) = view.colliders.get(self.collider) else { return };
        // Rapier keeps a contact until the collider moves, whatever its shape. A half turn about the capsule's own
        // axis is a move that changes nothing else.
        let half_turn = rotation_by(self.config.body.local_up * PI);
        let about_feet = Pose::from_parts(self.local_feet - half_turn * self.local_feet, half_turn);
        let offset = collider.position_wrt_parent().map(|offset| about_feet * offset);
        let reshape = Reshape {
            collider: self.collider,
            shape: self.shape_for(collider, height),
            mass: Some(self.config.body.mass),
            offset: offset.map(|offset| Pose::from_parts(offset.translation, offset.rotation.normalize())),
            sensor: std::mem::take(&mut self.needs_new_shins).then(|| self.change_of_shins(view, collider)).flatten(),
        };
        plan.set_reshape(reshape);
        plan.set_wake(true);
    }

    fn change_of_shins(&mut self, view: &View<'_>, capsule: &Collider) -> Option<SensorChange> {
        let may_add = std::mem::take(&mut self.may_add_shins);
        let colliders = view.bodies.get(self.body)?.colliders();
        let existing = colliders.iter().copied().find(|handle| view.colliders.get(*handle).is_some_and(is_shins));
        let shins = self.config.shin_builder();
        match (existing, self.config.body.shins) {
            (Some(handle), true) => Some(SensorChange::Enable(handle, shins.shape)),
            (Some(handle), false) => Some(SensorChange::Disable(handle)),
            (None, true) if may_add => {
                let placed = shins.translation(self.local_feet).collision_groups(capsule.collision_groups());
                Some(SensorChange::Insert(Box::new(placed.user_data(capsule.user_data).build())))
            }
            (None, _) => None,
        }
    }
}

#[cfg(feature = "serde")]
impl Build {
    /// What it holds besides its handles and settings.
    pub fn flags(&self) -> [bool; 3] {
        [self.needs_reshaping, self.needs_new_shins, self.may_add_shins]
    }

    pub fn with_flags(self, [needs_reshaping, needs_new_shins, may_add_shins]: [bool; 3]) -> Self {
        Self { needs_reshaping, needs_new_shins, may_add_shins, ..self }
    }
}
