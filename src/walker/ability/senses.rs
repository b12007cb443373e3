//! What an ability may read.

use std::fmt;

use rapier3d::prelude::*;

use crate::walker::parts::Walker;
use crate::walker::tick::Tick;
use crate::{View, check};

/// The walker and the world, as the last step left them. Nothing is worked out until it is asked for.
pub struct Senses<'a> {
    walker: &'a Walker,
    view: &'a View<'a>,
    body: &'a RigidBody,
}

/// A point on a collider that [`Senses`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SensedPoint {
    /// The collider.
    pub collider: ColliderHandle,
    /// Its body, if it has one.
    pub body: Option<RigidBodyHandle>,
    /// The point, in the world.
    pub point: Vector,
    /// The unit normal there, on the side that it was seen from.
    pub normal: Vector,
}

impl<'a> Senses<'a> {
    #[inline]
    pub(in crate::walker) fn new(walker: &'a Walker, view: &'a View<'a>, body: &'a RigidBody) -> Self {
        Self { walker, view, body }
    }

    /// The walker, for its settings and for its reports of the last tick. Those hold no events.
    #[inline]
    pub fn walker(&self) -> &'a Walker {
        self.walker
    }

    /// The world.
    #[inline]
    pub fn view(&self) -> &'a View<'a> {
        self.view
    }

    /// The length of this tick in seconds, which is more than zero.
    #[inline]
    pub fn dt(&self) -> Real {
        self.view.dt
    }

    /// The walker's unit up direction.
    #[inline]
    pub fn up(&self) -> Vector {
        self.walker.config().up
    }

    /// The gravity that the walker feels, in m/s².
    pub fn gravity(&self) -> Vector {
        self.walker.intent.gravity(self.view, self.body)
    }

    /// Where its feet are.
    #[inline]
    pub fn feet(&self) -> Vector {
        self.walker.build.feet_of(self.body)
    }

    /// The level unit vector that it faces along.
    pub fn facing(&self) -> Vector {
        self.walker.build.facing_of(self.body)
    }

    /// How it moved through the world in the last step, with any push since, in m/s.
    #[inline]
    pub fn velocity(&self) -> Vector {
        self.walker.motor.world_velocity(self.body)
    }

    /// The same, relative to [what carries it](Walker::ground_velocity). A launch is given in these terms.
    pub fn relative_velocity(&self) -> Vector {
        self.velocity() - self.walker.ground_velocity()
    }

    /// The first thing that would stop the walker, within `length` metres of `origin` along `direction`.
    ///
    /// There is none if an argument is not finite or `direction` is zero.
    pub fn cast_ray(
        &self,
        origin: impl Into<Vector>,
        direction: impl Into<Vector>,
        length: Real,
    ) -> Option<SensedPoint> {
        let ray = Ray::new(
            Some(origin.into()).filter(|origin| check::is_sane(*origin))?,
            check::as_direction(direction.into())?,
        );
        let own = self.view.colliders.get(self.walker.collider()).filter(|_| length >= 0.0 && length.is_finite())?;
        let tick = self.tick();
        let is_solid = |handle: ColliderHandle, collider: &Collider| tick.senses(own, handle, collider);
        let queries = self.view.queries(QueryFilter::new());
        let (collider, hit) =
            queries.with_filter(QueryFilter::new().predicate(&is_solid)).cast_ray_and_get_normal(&ray, length, true)?;
        let normal = hit.normal.normalize_or(-ray.dir);
        Some(SensedPoint { collider, body: tick.body_of(collider), point: ray.point_at(hit.time_of_impact), normal })
    }

    fn tick(&self) -> Tick<'a> {
        Tick::new(self.view, self.body, &self.walker.build, self.gravity(), self.walker.height())
    }
}

impl fmt::Debug for Senses<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Senses").field("feet", &self.feet()).field("view", self.view).finish_non_exhaustive()
    }
}
