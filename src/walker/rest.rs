//! Sleeping. Nothing touches the ground, so rapier will not wake a walker whose floor moves: that is our job.

use rapier3d::prelude::*;

use super::intent::Steering;
use super::sense::cast_at_shape;
use super::{Tick, Walker, WalkerState};
use crate::View;
use crate::integrator::has_queued_move;

impl Walker {
    /// Whether the walker is asleep and nothing calls for a closer look in this tick.
    #[inline(always)]
    pub(super) fn sleeps_on(&mut self, view: &View<'_>, body: &RigidBody) -> bool {
        if !(body.is_sleeping() && self.is_at_rest()) {
            return false;
        }
        let Some(ground) = self.memory.footing() else { return false };
        let Some(collider) = view.colliders.get(ground.collider) else { return false };
        let moves = |body: &RigidBody| body.is_moving() && !body.is_sleeping() || has_queued_move(body);
        let undisturbed = self.memory.lookout.is_undisturbed(collider, body.translation())
            && collider.is_enabled()
            && view.allows_ground(self.body, ground.collider, collider)
            && !view.parent_of(collider).is_some_and(moves);
        if undisturbed {
            self.memory.lookout.pass_time(view.dt);
        }
        undisturbed && (!self.memory.lookout.is_due() || self.finds_all_as_it_was(view, body, collider))
    }

    #[inline(always)]
    fn is_at_rest(&self) -> bool {
        let memory = &self.memory;
        matches!(self.intent.steering, Steering::Released)
            && self.intent.asks_only_to_steer()
            && (memory.state == WalkerState::Idle)
                & (memory.crouching == self.intent.crouch_held)
                & !memory.needs_reshaping
            && memory.dash.is_settled()
    }

    /// Checks that nothing has come near, and that the ground has not been dug away.
    #[inline(never)]
    fn finds_all_as_it_was(&mut self, view: &View<'_>, body: &RigidBody, collider: &Collider) -> bool {
        self.constants.refresh(&self.config, view.dt);
        let tick = Tick::new(self, view, body);
        let under = cast_at_shape(
            collider.shape(),
            &tick.pose_of(collider),
            Ray::new(tick.up * tick.knee, -tick.up),
            2.0 * tick.knee,
        );
        view.colliders.contains(self.collider)
            && under.is_some_and(|hit| (hit.distance - tick.knee).abs() < tick.skin())
            && self.memory.lookout.doze(&tick, collider)
    }

    /// Whether to hold off rapier's sleep timer, which takes slow movement for rest.
    #[inline]
    pub(super) fn stays_awake(&mut self, tick: &Tick, velocity: Vector, turn: Vector, heading: Vector) -> bool {
        if heading != Vector::ZERO || !self.is_grounded() {
            return true;
        }
        // Far from the origin, rounding alone leaves the feet a little off.
        let slack = 2.0e-4 * tick.unit + 4.0 * Real::EPSILON * tick.feet.abs().dot(tick.up.abs());
        let carried = self.memory.carry.length_squared() > 1.0e-5 * tick.unit * tick.unit;
        let moves = carried || (velocity * tick.dt).length_squared() > slack * slack || turn.length_squared() > 1.0e-8;
        if !moves
            && tick.body.is_sleeping()
            && let Some(collider) = self.memory.footing().and_then(|ground| tick.view.colliders.get(ground.collider))
        {
            self.memory.lookout.doze(tick, collider);
        }
        moves
    }
}
