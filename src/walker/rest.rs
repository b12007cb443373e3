//! Sleeping. Nothing touches the ground, so rapier will not wake a walker whose floor moves: that is our job.

use rapier3d::prelude::*;

use super::{Tick, Walker, WalkerState};
use crate::View;
use crate::integrator::has_queued_move;

impl Walker {
    /// Whether the walker is asleep and nothing calls for a closer look in this tick.
    #[inline]
    pub(super) fn sleeps_on(&mut self, view: &View<'_>, body: &RigidBody) -> bool {
        if !(body.is_sleeping() && self.is_at_rest()) {
            return false;
        }
        let Some(ground) = self.memory.footing() else { return false };
        let Some(collider) = view.colliders.get(ground.collider) else { return false };
        let moves = |body: &RigidBody| body.is_moving() && !body.is_sleeping() || has_queued_move(body);
        let undisturbed = collider.is_enabled()
            && !collider.is_sensor()
            && view.allows_ground(self.body, ground.collider, collider)
            && !view.parent_of(collider).is_some_and(moves);
        undisturbed && self.memory.lookout.dozes(view.dt, collider.position(), body.translation())
    }

    #[inline]
    fn is_at_rest(&self) -> bool {
        let memory = &self.memory;
        self.intent.is_idle()
            && memory.state == WalkerState::Idle
            && memory.dash.is_settled()
            && memory.crouching == self.intent.crouch_held
            && !memory.needs_reshaping
    }

    /// Whether to hold off rapier's sleep timer, which takes slow movement for rest.
    #[inline]
    pub(super) fn stays_awake(&mut self, tick: &Tick, velocity: Vector, turn: Vector, heading: Vector) -> bool {
        if heading != Vector::ZERO || !self.is_grounded() {
            return true;
        }
        // Far from the origin, rounding alone leaves the feet a little off.
        let slack = 2.0e-4 * tick.unit + 4.0 * Real::EPSILON * tick.feet.dot(tick.up.abs()).abs();
        let carried = self.memory.carry.length_squared() > 1.0e-5 * tick.unit * tick.unit;
        let moves = carried || (velocity * tick.dt).length_squared() > slack * slack || turn.length_squared() > 1.0e-8;
        if !moves && tick.body.is_sleeping() {
            self.settle_down(tick);
        }
        moves
    }

    #[cold]
    fn settle_down(&mut self, tick: &Tick) {
        if let Some(collider) = self.memory.footing().and_then(|ground| tick.view.colliders.get(ground.collider)) {
            self.memory.lookout.doze_off(tick, collider.position());
        }
    }
}
