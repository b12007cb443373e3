//! A place to fly at, circle or face.

use rapier3d::prelude::*;

use crate::packed::packed;
use crate::world::integrator::coming_move;
use crate::{Error, View, check};

/// A fixed point, or a point that moves with a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Target {
    /// A point in the world.
    Point(Vector),
    /// A body's origin. A spawned walker's origin is at its feet, so aim at one with [`Target::OnBody`].
    Body(RigidBodyHandle),
    /// A point given in a body's own frame.
    OnBody(RigidBodyHandle, Vector),
}

packed!(enum Target { 0 => Point(point), 1 => Body(body), 2 => OnBody(body, point) });

impl Target {
    /// The body that the target moves with.
    pub fn body(&self) -> Option<RigidBodyHandle> {
        match *self {
            Self::Point(_) => None,
            Self::Body(body) | Self::OnBody(body, _) => Some(body),
        }
    }

    /// Where the target is now, or `None` if its body has been removed.
    #[inline]
    pub fn position(&self, view: &View<'_>) -> Option<Vector> {
        match *self {
            Self::Point(point) => Some(point),
            Self::Body(body) => Some(view.bodies.get(body)?.translation()),
            Self::OnBody(body, point) => Some(view.bodies.get(body)?.position() * point),
        }
    }

    /// How far the coming step will move the target, which is now at `position`, by its body's velocity.
    #[inline]
    pub(crate) fn coming_shift(&self, view: &View<'_>, position: Vector) -> Vector {
        // A disabled body keeps its velocity, but goes nowhere.
        let body =
            self.body().and_then(|body| view.bodies.get(body)).filter(|body| body.is_enabled() && !body.is_fixed());
        body.map(|body| coming_move(view, body, position).0).filter(|shift| check::is_sane(*shift)).unwrap_or_default()
    }

    /// Whether `other` is this target, give or take `reach`. A moving point may be given anew each tick.
    pub(crate) fn is_near(&self, other: &Self, reach: Real) -> bool {
        let place = |target: &Self| match *target {
            Self::Point(point) | Self::OnBody(_, point) => point,
            Self::Body(_) => Vector::ZERO,
        };
        self.body() == other.body() && place(self).distance(place(other)) <= reach
    }

    pub(crate) fn is_finite(&self) -> bool {
        match *self {
            Self::Point(point) | Self::OnBody(_, point) => check::is_sane(point),
            Self::Body(_) => true,
        }
    }

    /// Checks that `follower` can follow this target.
    #[inline]
    pub(crate) fn validate(&self, follower: RigidBodyHandle) -> Result<(), Error> {
        match *self {
            _ if self.body() == Some(follower) => Err(Error::TargetIsSelf(follower)),
            Self::Point(point) | Self::OnBody(_, point) => check::vector("target", point),
            Self::Body(_) => Ok(()),
        }
    }
}

impl From<Vector> for Target {
    fn from(point: Vector) -> Self {
        Self::Point(point)
    }
}

impl From<RigidBodyHandle> for Target {
    fn from(body: RigidBodyHandle) -> Self {
        Self::Body(body)
    }
}
