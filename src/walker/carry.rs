//! Ground that moves: riding it, and weighing on it.

use rapier3d::prelude::*;

use super::{Ground, Tick, Walker};
use crate::integrator::{coming_move, has_queued_move};
use crate::math::{capped, rotate_about, sin_cos};
use crate::{Load, Plan};

/// Ground lighter than the walker takes it along at once up to this speed, in units a second...
const LIGHT_GROUND_SPEED: Real = 2.5;
/// ...and beyond it only at this acceleration, so a box that is kicked from under it does not fling it.
const LIGHT_GROUND_GRIP: Real = 15.0;
/// A load of many times a body's own weight is more than the solver can hold still.
const MAX_MASS_RATIO: Real = 10.0;

impl<'a> Tick<'a> {
    pub fn body_under(&self, ground: &Ground) -> Option<RigidBodyHandle> {
        self.view.colliders.get(ground.collider)?.parent()
    }

    /// The body that moves `collider`, unless it is fixed.
    #[inline]
    pub fn mover_of(&self, collider: &Collider) -> Option<&'a RigidBody> {
        self.view.parent_of(collider).filter(|body| !body.is_fixed())
    }
}

impl Walker {
    /// Matches `carry` to the ground's coming move, and returns the angle that the ground will turn the walker by.
    #[inline]
    pub(super) fn ride_ground(&mut self, tick: &Tick) -> Real {
        let Some(ground) = self.memory.footing() else { return 0.0 };
        let Some(mover) = tick.view.colliders.get(ground.collider).and_then(|collider| tick.mover_of(collider)) else {
            self.memory.carry = Vector::ZERO;
            return 0.0;
        };
        // With no move queued, a body that is always commanded by now has stopped.
        let queued = has_queued_move(mover);
        let stopped = std::mem::replace(&mut self.memory.ground_commanded_early, queued) && !queued;
        let (carry, yaw) = if stopped { (Vector::ZERO, 0.0) } else { self.motion_of(tick, mover) };
        self.memory.carry = carry;
        if yaw != 0.0 {
            self.memory.velocity = rotate_about(self.memory.velocity, tick.up, sin_cos(yaw));
        }
        yaw
    }

    /// The velocity and this tick's yaw that `mover` passes on to a walker that stands on it.
    pub(super) fn motion_of(&self, tick: &Tick, mover: &RigidBody) -> (Vector, Real) {
        let (shift, turn) = coming_move(mover, tick.feet, tick.dt);
        let (velocity, yaw) = (shift * tick.inv_dt, turn.dot(tick.up));
        if !mover.is_dynamic() || mover.mass() >= self.config.body.mass {
            return (velocity, yaw);
        }
        let grip = self.memory.carry.length() + LIGHT_GROUND_GRIP * tick.unit * tick.dt;
        (capped(velocity, grip.max(LIGHT_GROUND_SPEED * tick.unit)), crate::math::within(yaw, 3.0 * tick.dt))
    }

    /// Adds the walker's weight at `contact` to the plan, and takes it off wherever it was before.
    #[inline]
    pub(super) fn weigh_on_ground(&mut self, tick: &Tick, contact: Option<Vector>, plan: Plan) -> Plan {
        let new = contact.and_then(|contact| {
            let handle = tick.body_under(self.memory.footing()?)?;
            let ground = tick.view.bodies.get(handle).filter(|body| body.is_dynamic())?;
            let mass = self.config.body.mass.min(MAX_MASS_RATIO * ground.mass());
            Some(Load::new(handle, tick.gravity * mass, contact - ground.center_of_mass()))
        });
        match (self.memory.load, new) {
            (None, None) => plan,
            // Changing a force wakes the body, so small changes are let go.
            (Some(old), Some(new)) if old.is_near(&new, tick.skin()) && !old.is_wiped(tick.view.bodies) => plan,
            (old, new) => {
                self.memory.load = new;
                plan.with_load(old, new)
            }
        }
    }
}
