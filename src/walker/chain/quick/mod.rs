//! The tick that most walkers take most of the time: steering over open [`ground`], or through open [`air`].
//!
//! It runs the steps of the full tick that have anything to do there, through the same functions, and searches for
//! nothing. At anything else it gives up, having changed nothing but the cache.

mod air;
mod ground;
#[cfg(test)]
mod tests;

use rapier3d::glamx::Vec3A;
use rapier3d::prelude::*;

use crate::View;
use crate::math::{is_zero, turned};
use crate::walker::orders::Orders;
use crate::walker::parts::Walker;
use crate::walker::sense::Underfoot;
use crate::walker::steer::Plane;
use crate::walker::support::{Support, Touching};
use crate::walker::tick::UPRIGHT_SQUARED;
use crate::world::plan::Velocities;

/// A centre of mass further from the axis than the root of this share of its height swings out in a turn.
const BALANCED_SQUARED: Real = 1.0e-10;

impl Walker {
    #[inline(always)]
    pub(super) fn plan_quickly(&mut self, view: &View<'_>, body: &RigidBody, orders: &Orders) -> Option<Velocities> {
        match self.support {
            Support::Ground(ground) => self.walk_quickly(view, body, orders, ground),
            Support::Airborne { touching: Touching::Nothing, .. } => self.fall_quickly(view, body, orders),
            _ => None,
        }
    }

    /// Whether the body is upright, balanced over its feet, and pressed to the ground by gravity alone.
    ///
    /// Fast rotation is the cheapest sign that it is a walker's. The full path looks closer.
    #[inline(always)]
    fn stands_plainly(&self, view: &View<'_>, body: &RigidBody) -> bool {
        let config = self.build.config();
        let up = Vec3A::from(config.up);
        let local_up = Vec3A::from(config.body.local_up);
        let arm = Vec3A::from(body.local_center_of_mass()) - Vec3A::from(self.build.local_feet());
        turned(*body.rotation(), local_up).distance_squared(up) < UPRIGHT_SQUARED
            && arm.cross(local_up).length_squared() <= BALANCED_SQUARED * arm.length_squared()
            && Vec3A::from(self.intent.gravity(view, body)).dot(up) <= 0.0
            && is_zero(body.user_force())
            && body.is_fast_rotation_allowed()
            && is_zero(self.motor.drift())
            && config.ground.snap_distance.is_some()
    }

    /// The plane to steer in, for a body that stands plainly.
    #[inline(always)]
    fn upright_plane(&self, body: &RigidBody) -> Plane {
        let config = self.build.config();
        Plane::new(turned(*body.rotation(), config.body.local_forward.into()), config.up)
    }

    /// Whether nothing is in the way of a tick at `velocity`, over `ground` or else through the air.
    #[inline(always)]
    fn is_way_clear(
        &mut self,
        view: &View<'_>,
        body: &RigidBody,
        ground: Option<Underfoot<'_>>,
        feet: Vec3A,
        velocity: Vec3A,
    ) -> bool {
        let is_clear = self.cache.is_known_clear(ground, feet, feet + velocity * view.dt);
        is_clear.unwrap_or_else(|| self.looks_ahead(view, body, ground, velocity))
    }

    #[inline(never)]
    fn looks_ahead(
        &mut self,
        view: &View<'_>,
        body: &RigidBody,
        ground: Option<Underfoot<'_>>,
        velocity: Vec3A,
    ) -> bool {
        let tick = self.tick(view, body);
        view.colliders.contains(tick.collider) && self.cache.finds_clear(&tick, ground, velocity.into())
    }
}
