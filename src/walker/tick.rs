//! What every step of one update works from.

use rapier3d::prelude::*;

use super::{Walker, WalkerConfig};
use crate::View;
use crate::math::{closed_share, flatten, sin_cos};

/// Values that follow from the settings and the time step, and are too dear to work out each tick.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Constants {
    #[cfg_attr(feature = "serde", serde(skip))]
    dt: Real,
    /// The share of the angle left that one tick turns through.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub turn_share: Real,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub slope_cos: Real,
}

impl Constants {
    #[inline]
    pub fn refresh(&mut self, config: &WalkerConfig, dt: Real) {
        if self.dt != dt {
            // The margin keeps a slope that is exactly at the limit from flickering across it.
            let (_, slope_cos) = sin_cos(config.ground.slope_limit + 2.0e-3);
            *self = Self { dt, turn_share: closed_share(config.turn.gain, dt), slope_cos };
        }
    }
}

pub(super) struct Tick<'a> {
    pub view: &'a View<'a>,
    pub handle: RigidBodyHandle,
    pub body: &'a RigidBody,
    pub collider: ColliderHandle,
    pub dt: Real,
    pub inv_dt: Real,
    pub up: Vector,
    /// The gravity that the walker should feel.
    pub gravity: Vector,
    pub feet: Vector,
    /// The level unit vector that it faces along.
    pub facing: Vector,
    pub unit: Real,
    pub radius: Real,
    pub knee: Real,
    pub step: Real,
    pub slope_cos: Real,
    pub slope_tan: Real,
}

impl<'a> Tick<'a> {
    #[inline]
    pub fn new(walker: &Walker, view: &'a View<'a>, body: &'a RigidBody) -> Self {
        let (config, pose, slope_cos) = (&walker.config, body.position(), walker.constants.slope_cos);
        let facing = flatten(pose.rotation * config.body.local_forward, config.up);
        Self {
            view,
            handle: walker.body,
            body,
            collider: walker.collider,
            dt: view.dt,
            inv_dt: 1.0 / view.dt,
            up: config.up,
            gravity: walker.intent.gravity.unwrap_or(view.gravity * body.gravity_scale()),
            feet: if walker.local_feet == Vector::ZERO { pose.translation } else { pose * walker.local_feet },
            facing: facing.try_normalize().unwrap_or_else(|| config.up.any_orthonormal_vector()),
            unit: config.unit(),
            radius: config.body.radius,
            knee: config.knee_height(),
            step: config.ground.step_height,
            slope_cos,
            slope_tan: (1.0 - slope_cos * slope_cos).sqrt() / slope_cos,
        }
    }

    #[inline]
    pub fn flatten(&self, vector: Vector) -> Vector {
        flatten(vector, self.up)
    }

    #[inline]
    pub fn is_walkable(&self, normal: Vector) -> bool {
        normal.dot(self.up) >= self.slope_cos
    }

    /// The level vector that points up a surface, as long as its rise over run.
    #[inline]
    pub fn gradient(&self, normal: Vector) -> Vector {
        self.flatten(normal) * (-1.0 / normal.dot(self.up).max(0.01))
    }

    /// Whether the capsule, not the feet, would be first to touch the steepest walkable slope.
    pub fn capsule_meets_slopes(&self) -> bool {
        self.knee * self.slope_cos < self.radius + self.skin()
    }

    /// How far from its centre the walker can be held up by an edge.
    pub fn foot_radius(&self) -> Real {
        self.radius * (2.0 / 3.0)
    }

    /// The gap that it keeps from what it senses. It is within rapier's contact distance, so events still fire.
    #[inline]
    pub fn skin(&self) -> Real {
        0.005 * self.unit
    }

    /// Differences in height below this are not steps.
    #[inline]
    pub fn tolerance(&self) -> Real {
        0.02 * self.unit
    }
}
