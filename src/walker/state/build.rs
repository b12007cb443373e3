//! Which body is the walker's, and the settings that it is built to.

use rapier3d::prelude::*;

use crate::math::{closed_share, is_zero, sin_cos, turned};
use crate::walker::config::tolerances::TOLERANCE;
use crate::walker::config::{PaceConfig, Size, WalkerConfig};
use crate::world::walker_marks::is_foreign;
use crate::{Error, View};

/// Added to the slope limit, in radians. Without it a slope that is exactly at the limit flickers across it.
const SLOPE_MARGIN: Real = 2.0e-3;
const FOREIGN: &str =
    "it is not a walker's body; to bring a walker from another world, spawn one and `restore` a snapshot";
const THICK_SKIN: &str =
    "its collider's `contact_skin` is more than `ground.step_height`, so its feet cannot reach the ground";

#[derive(Clone, Debug, PartialEq)]
pub struct Build {
    body: RigidBodyHandle,
    collider: ColliderHandle,
    /// Where the feet are in the body's frame.
    local_feet: Vector,
    config: WalkerConfig,
    constants: Constants,
}

/// Values that follow from the settings and the time step, and are too dear to work out each tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Constants {
    dt: Real,
    /// The share of the angle left that one tick turns through.
    pub turn_share: Real,
    /// Of the steepest walkable slope.
    pub slope_cos: Real,
    pub slope_tan: Real,
    /// Whether its pace is the same whichever way it goes.
    pub has_even_pace: bool,
}

/// A walker that has yet to work them out, as after a load, equals one that has.
impl PartialEq for Constants {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Build {
    pub fn new(body: RigidBodyHandle, collider: ColliderHandle, local_feet: Vector, config: WalkerConfig) -> Self {
        Self { body, collider, local_feet, config, constants: Constants::default() }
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
            let (slope_sin, slope_cos) = sin_cos(self.config.ground.slope_limit + SLOPE_MARGIN);
            let turn_share = closed_share(self.config.turn.gain, dt);
            self.constants = Constants {
                dt,
                turn_share,
                slope_cos,
                slope_tan: slope_sin / slope_cos,
                has_even_pace: self.config.pace == PaceConfig::default(),
            };
        }
    }

    /// `config` must have been checked.
    pub fn set_config(&mut self, config: WalkerConfig) {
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
    pub fn check_handles(&self, view: &View<'_>) -> Result<(), Error> {
        let named = view.bodies.get(self.body).zip(view.colliders.get(self.collider));
        if named.is_some_and(|(body, collider)| is_foreign(self.body, body, collider)) {
            return Err(Error::UnfitBody { body: self.body, reason: FOREIGN });
        }
        Ok(())
    }

    /// Its body and its collider, if they are there and fit to walk.
    pub fn find_in<'a>(&self, view: &View<'a>) -> Result<(&'a RigidBody, &'a Collider), Error> {
        self.check_handles(view)?;
        let body = view.movable(self.body, false)?;
        Ok((body, self.collider_of(view, body)?))
    }

    /// Its collider, if that is there and fit to walk on `body`.
    #[inline]
    pub fn collider_of<'a>(&self, view: &View<'a>, body: &RigidBody) -> Result<&'a Collider, Error> {
        let reason = match view.colliders.get(self.collider) {
            None => "the walker's collider has been removed",
            Some(collider) if is_foreign(self.body, body, collider) => FOREIGN,
            Some(collider)
                if collider.contact_skin() > 0.0
                    && collider.contact_skin()
                        > self.config.ground.step_height + TOLERANCE * self.config.size(false).unit =>
            {
                THICK_SKIN
            }
            Some(collider) => return Ok(collider),
        };
        Err(Error::UnfitBody { body: self.body, reason })
    }

    /// The shape that `collider` should have.
    pub fn shape_for(&self, collider: &Collider, size: Size) -> SharedShape {
        let offset = collider.position_wrt_parent().unwrap_or(&Pose::IDENTITY);
        self.config.capsule(size, &offset.inv_mul(&Pose::from_translation(self.local_feet)))
    }
}
