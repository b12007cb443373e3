//! Falling asleep, and skipping ticks while nothing changes.

use rapier3d::prelude::*;

use super::Tick;
use crate::View;
use crate::walker::collide::Travel;
use crate::walker::config::tolerances::{NOISE_SPEED, REST_SPEED, ROUNDING};
use crate::walker::parts::{Parts, Walker};
use crate::walker::sense::{Stance, Underfoot};
use crate::walker::state::{Ground, Orders, Steering};
use crate::world::integrator::has_queued_move;

/// A turn in a tick of less than the root of this, in radians, is none.
const NO_TURN_SQUARED: Real = 1.0e-8;
/// Resting feet may still settle by this many units in a tick.
const SETTLING_STRIDE: Real = 0.2 * ROUNDING;
/// A dynamic body under a load is never stiller than this, in units a second.
const TREMBLING_SPEED: Real = 3.0 * NOISE_SPEED;

impl Parts {
    /// Whether a tick has nothing to do, so long as the world stays as it is.
    #[inline(always)]
    fn is_idle(&self, orders: &Orders) -> bool {
        let steering = orders.steering.as_ref().unwrap_or(self.memory.intent.steering());
        matches!(steering, Steering::Released)
            && Orders { steering: None, speed_scale: 1.0, crouch: None, ..*orders } == Orders::NONE
            && self.memory.is_idle(orders.crouch)
            && !self.reshaping.is_due()
    }
}

impl Walker {
    /// Whether a walker whose body is asleep can skip this tick.
    ///
    /// It is inlined so that a walker with no abilities does not compare orders that are known to be none.
    #[inline(always)]
    pub(super) fn sleeps_on(&mut self, view: &View<'_>, body: &RigidBody, orders: &Orders) -> bool {
        self.parts.is_idle(orders) && self.is_left_alone(view, body)
    }

    #[inline(never)]
    fn is_left_alone(&mut self, view: &View<'_>, body: &RigidBody) -> bool {
        let Some(ground) = self.parts.memory.support.walkable() else { return false };
        let Some(underfoot) = Underfoot::new(view, ground.collider) else { return false };
        let moves = |body: &RigidBody| (body.is_moving() && !body.is_sleeping()) || has_queued_move(body);
        self.cache.sleep.is_undisturbed(body, underfoot)
            && view.allows_ground(self.build.body(), underfoot.handle, underfoot.collider)
            && !underfoot.mover.is_some_and(moves)
            && (!view.has_surfaces() || self.is_held_by_surface(view, body, ground, underfoot.collider))
            && (!self.cache.sleep.pass_time(view.dt) || self.finds_all_as_it_was(view, body, underfoot))
    }

    /// Whether the surface neither carries it off nor lets it slip.
    fn is_held_by_surface(&self, view: &View<'_>, body: &RigidBody, ground: &Ground, collider: &Collider) -> bool {
        let along_slope =
            || self.parts.memory.intent.gravity(view, body).reject_from_normalized(ground.normal).length();
        view.surface_of(ground.collider, collider).is_ok_and(|surface| {
            surface.velocity() == Vector::ZERO && surface.traction().is_none_or(|traction| traction >= along_slope())
        })
    }

    #[inline(never)]
    fn finds_all_as_it_was(&mut self, view: &View<'_>, body: &RigidBody, ground: Underfoot<'_>) -> bool {
        self.build.collider_of(view, body).is_ok_and(|own| {
            self.cache.sleep.finds_all_as_it_was(&Stance::new(view, body, own, &self.build, &self.parts.memory), ground)
        })
    }
}

impl Tick<'_> {
    /// Whether a walker that is not steered must hold off rapier's sleep timer, which takes slow movement for rest.
    pub(super) fn stays_awake(&mut self, velocity: Vector, turn: Vector, travel: &Travel, orders: &Orders) -> bool {
        let stance = &self.stance;
        let memory = &self.parts.memory;
        let settling = SETTLING_STRIDE * stance.unit + stance.height_rounding();
        let is_carried = (memory.motor.platform() + memory.motor.drift()).length() > TREMBLING_SPEED * stance.unit;
        let is_nudged =
            !self.parts.hits.as_slice().is_empty() && stance.flatten(velocity).length() > REST_SPEED * stance.unit;
        let moves = is_carried
            || is_nudged
            || velocity.length() * stance.dt > settling
            || turn.length_squared() > NO_TURN_SQUARED;
        if moves || !memory.support.is_on_foot() || travel.is_crushed {
            return true;
        }
        if stance.body.is_sleeping()
            && self.parts.is_idle(orders)
            && let Some(ground) = memory.support.walkable()
            && let Some(underfoot) = Underfoot::new(stance.view, ground.collider)
        {
            self.cache.fall_asleep(stance, underfoot, ground.point);
        }
        false
    }
}
