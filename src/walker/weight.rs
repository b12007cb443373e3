//! The walker's weight on dynamic ground, which its capsule never touches.

use rapier3d::prelude::*;

use super::tick::Tick;
use crate::{Load, Plan};

/// A load of many times a body's own weight is more than the solver can hold still.
const MAX_MASS_RATIO: Real = 10.0;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Weight {
    /// The force that is now on the body underfoot.
    load: Option<Load>,
}

impl Weight {
    /// Adds to `plan` the walker's weight at a point on a collider, and takes it off wherever it was before.
    #[inline]
    pub fn rest_on(&mut self, tick: &Tick, place: Option<(ColliderHandle, Vector)>, plan: Plan) -> Plan {
        let new = place.and_then(|(collider, point)| {
            let handle = tick.body_of(collider)?;
            let ground = tick.view.bodies.get(handle).filter(|body| body.is_dynamic())?;
            let mass = tick.config.body.mass.min(MAX_MASS_RATIO * ground.mass());
            Some(Load::new(handle, tick.gravity * mass, point - ground.center_of_mass()))
        });
        match (self.load, new) {
            (None, None) => plan,
            // Changing a force wakes the body, so small changes are let go.
            (Some(old), Some(new)) if old.is_near(&new, tick.skin()) && !old.is_wiped(tick.view.bodies) => plan,
            (old, new) => {
                self.load = new;
                plan.with_load(old, new)
            }
        }
    }

    /// Adds to `plan` taking the weight off.
    pub fn lift(&mut self, plan: Plan) -> Plan {
        plan.with_load(self.load.take(), None)
    }
}

#[cfg(feature = "serde")]
impl Weight {
    pub fn restored(load: Option<Load>) -> Self {
        Self { load }
    }

    pub fn is_sane(&self) -> bool {
        self.load.is_none_or(|load| load.is_finite())
    }
}
