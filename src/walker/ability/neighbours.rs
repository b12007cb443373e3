//! The loose bodies round a walker.

use rapier3d::prelude::*;

use super::senses::Senses;
use crate::View;
use crate::check::is_sane;
use crate::math::flatten;
use crate::world::movers::capsule_of;
use crate::world::walker_marks::is_walker;

/// A dynamic body that [`Senses::each_neighbour`] found, seen as an upright cylinder.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Neighbour<'a> {
    /// Its handle.
    pub body: RigidBodyHandle,
    /// The body itself, for its velocity and its rotation.
    pub rigid_body: &'a RigidBody,
    /// The level vector from the walker's axis to its own.
    pub offset: Vector,
    /// In metres.
    pub radius: Real,
    /// Whether it is another walker.
    pub is_walker: bool,
}

/// A collider that [`Senses::each_movable`] found.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Movable<'a> {
    /// The handle of its body, which is dynamic or kinematic.
    pub body: RigidBodyHandle,
    /// The body itself.
    pub rigid_body: &'a RigidBody,
    /// Its shape and its place.
    pub collider: &'a Collider,
    /// Whether it is part of another walker.
    pub is_walker: bool,
}

impl<'a> Movable<'a> {
    #[inline]
    pub(super) fn of(collider: &'a Collider, view: &View<'a>) -> Option<Self> {
        let (body, rigid_body) = (collider.parent()?, view.parent_of(collider).filter(|body| !body.is_fixed())?);
        Some(Self { body, rigid_body, collider, is_walker: is_walker(collider, view.bodies) })
    }
}

impl std::fmt::Debug for Movable<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Movable").field("body", &self.body).field("is_walker", &self.is_walker).finish_non_exhaustive()
    }
}

impl<'a> Senses<'a> {
    /// Calls `visit` with each collider that is not fixed and would stop the walker, in or near an upright column. That
    /// has its foot at `base`, and a `radius` and a `height` in metres.
    pub fn each_movable(
        &self,
        base: impl Into<Vector>,
        radius: Real,
        height: Real,
        mut visit: impl FnMut(Movable<'a>),
    ) {
        let is_size = |length: Real| length >= 0.0 && is_sane(Vector::X * length);
        let Some(stance) = self.stance_at(base.into()).filter(|_| is_size(radius) && is_size(height)) else { return };
        stance.each_collider_in(&stance.column(stance.feet, radius, 0.0, height).aabb(), |_, collider| {
            Movable::of(collider, stance.view).filter(|_| stance.collides(collider)).into_iter().for_each(&mut visit);
        });
    }

    /// `movable` as a neighbour, unless the walker stands on it or would step over it.
    #[inline]
    pub fn as_neighbour(&self, movable: Movable<'a>) -> Option<Neighbour<'a>> {
        let Movable { body, rigid_body, collider, is_walker } = movable;
        let (feet, up, walker) = (self.feet(), self.up(), self.walker());
        let (centre, radius) = match capsule_of(collider).filter(|_| is_walker) {
            Some(capsule) => capsule,
            None => {
                let bounds = collider.compute_aabb();
                let top = (bounds.center() - feet).dot(up) + bounds.half_extents().dot(up.abs());
                let ground = walker.ground().and_then(|ground| self.view().colliders.get(ground.collider));
                if top <= walker.size().step || ground.is_some_and(|ground| std::ptr::eq(ground, collider)) {
                    return None;
                }
                (bounds.center(), flatten(bounds.half_extents(), up).length())
            }
        };
        Some(Neighbour { body, rigid_body, offset: flatten(centre - feet, up), radius, is_walker })
    }

    /// Calls `visit` with each dynamic body that the walker could run into, within about `reach` metres of its axis.
    ///
    /// Other walkers are among them. What it would step over is not, and nor is what it stands on.
    pub fn each_neighbour(&self, reach: Real, mut visit: impl FnMut(Neighbour<'a>)) {
        self.each_movable(self.feet(), reach, self.walker().height(), |movable| {
            if let Some(neighbour) = movable.rigid_body.is_dynamic().then(|| self.as_neighbour(movable)).flatten() {
                visit(neighbour);
            }
        });
    }
}
