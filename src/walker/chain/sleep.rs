//! Sleeping. Nothing touches the ground, so rapier will not wake a walker whose floor moves: that is our job.

use rapier3d::prelude::*;

use crate::View;
use crate::geometry::ray::cast_at_shape;
use crate::walker::intent::Steering;
use crate::walker::orders::Orders;
use crate::walker::parts::Walker;
use crate::walker::state::WalkerState;
use crate::walker::support::Ground;
use crate::walker::tick::Tick;
use crate::world::integrator::has_queued_move;

/// A move of less than this in a tick, in units, is the feet settling. It must not keep the walker awake.
const SETTLING: Real = 2.0e-4;
/// Ground slower than the root of this, in units a second, is still. A dynamic body under a load is never quite so.
const STILL_GROUND_SQUARED: Real = 1.0e-5;
/// A turn in a tick of less than the root of this, in radians, is none.
const NO_TURN_SQUARED: Real = 1.0e-8;

impl Walker {
    /// Whether nothing calls for a closer look at a sleeping walker in this tick.
    #[inline(always)]
    pub(super) fn sleeps_on(&mut self, view: &View<'_>, body: &RigidBody, orders: &Orders) -> bool {
        let is_idle = matches!(self.steering(orders), Steering::Released) && self.report.state() == WalkerState::Idle;
        let Some(ground) = self.support.walkable().filter(|_| is_idle) else { return false };
        let Some(collider) = view.colliders.get(ground.collider) else { return false };
        let moves = |body: &RigidBody| (body.is_moving() && !body.is_sleeping()) || has_queued_move(body);
        let is_undisturbed = self.cache.is_undisturbed(ground.collider, collider, body.translation())
            && collider.is_enabled()
            && view.allows_ground(self.build.body(), ground.collider, collider)
            && !view.parent_of(collider).is_some_and(moves)
            && (!view.has_surfaces() || self.is_held_by_surface(view, body, ground, collider));
        if !is_undisturbed {
            return false;
        }
        let handle = ground.collider;
        self.cache.pass_time(view, body, self.build.config());
        !self.cache.is_due() || self.finds_all_as_it_was(view, body, handle, collider)
    }

    /// Whether the surface neither carries it off nor lets it slip.
    #[inline(never)]
    fn is_held_by_surface(&self, view: &View<'_>, body: &RigidBody, ground: &Ground, collider: &Collider) -> bool {
        let along_slope = self.intent.gravity(view, body).reject_from_normalized(ground.normal).length();
        view.surface_of(ground.collider, collider).is_ok_and(|surface| {
            surface.velocity() == Vector::ZERO && surface.traction().is_none_or(|traction| traction >= along_slope)
        })
    }

    /// Checks that nothing has come near, and that the ground has not been dug away.
    #[inline(never)]
    fn finds_all_as_it_was(
        &mut self,
        view: &View<'_>,
        body: &RigidBody,
        handle: ColliderHandle,
        ground: &Collider,
    ) -> bool {
        let tick = self.tick(view, body);
        let is_ground_there = || {
            let ray = Ray::new(tick.up * tick.knee, -tick.up);
            let underfoot = cast_at_shape(ground.shape(), &tick.pose_of(ground), ray, 2.0 * tick.knee);
            underfoot.is_some_and(|hit| (hit.distance - tick.knee).abs() < tick.skin())
        };
        view.colliders.contains(tick.collider)
            && (!self.cache.takes_ground_check() || is_ground_there())
            && self.cache.record_sleep(&tick, handle, ground)
    }

    /// Whether to hold off rapier's sleep timer, which takes slow movement for rest.
    #[inline]
    pub(super) fn stays_awake(&mut self, tick: &Tick, velocity: Vector, turn: Vector, is_steered: bool) -> bool {
        if is_steered || !self.support.is_firm() || self.report.is_crushed() {
            return true;
        }
        let slack = SETTLING * tick.unit + tick.height_rounding();
        let is_carried = (self.motor.platform() + self.motor.drift()).length_squared()
            > STILL_GROUND_SQUARED * tick.unit * tick.unit;
        let moves = is_carried
            || (velocity * tick.dt).length_squared() > slack * slack
            || turn.length_squared() > NO_TURN_SQUARED;
        if !moves
            && tick.body.is_sleeping()
            && let Some(ground) = self.support.walkable()
            && let Some(collider) = tick.view.colliders.get(ground.collider)
        {
            self.cache.record_sleep(tick, ground.collider, collider);
        }
        moves
    }
}
