//! Finding the planes that keep an area clear of the walls, steps and ceilings in it.
//!
//! A convex piece has a plane that it lies wholly behind. While the feet are in front of all such planes, with room for
//! the body, nothing can be in the way, and one plane serves for all the pieces of a wall.

use arrayvec::ArrayVec;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use super::area::Reach;
use super::boundary::Boundaries;
use crate::math::greater;
use crate::walker::sense::obstacles::MOST_CLEARANCE;
use crate::walker::sense::piece::{Piece, each_piece};
use crate::walker::tick::Tick;

/// With more pieces than this in an area, finding its boundaries would cost more than they save.
const MOST_PIECES: usize = 64;
/// A piece that comes less far than this through a plane, in skins, is behind it. The pieces of a wall all do.
const FLUSH: Real = 0.2;
/// The same for a plane underfoot, in steps.
const BUMP: Real = 0.3;

/// A plane that a piece is behind, relative to the feet.
#[derive(Clone, Copy)]
struct Plane {
    normal: Vector,
    /// How far along that the piece reaches.
    reach: Real,
    /// How far the feet may go against the normal.
    clearance: Real,
}

/// The pieces that are not floor, each with its skin and the plane that leaves the walker most room.
pub struct Hindrances<'a> {
    tick: &'a Tick<'a>,
    reach: Reach,
    own_skin: Real,
    list: ArrayVec<(Piece<'a>, Real, Plane), MOST_PIECES>,
    is_too_full: bool,
}

impl<'a> Hindrances<'a> {
    #[inline(always)]
    pub(in crate::walker) fn new(tick: &'a Tick<'a>, reach: Reach) -> Self {
        Self { tick, reach, own_skin: tick.own_collider().contact_skin(), list: ArrayVec::new(), is_too_full: false }
    }

    /// Adds all of `collider` that is in `space`.
    pub fn add_collider(&mut self, collider: &'a Collider, space: &Aabb) {
        let skin = collider.contact_skin();
        let region = space.loosened(skin + self.own_skin);
        each_piece(collider.shape(), &self.tick.pose_of(collider), &region, |piece| self.add(piece, skin));
    }

    /// Things rest on `piece` at a distance of `skin`.
    pub fn add(&mut self, piece: &Piece<'a>, skin: Real) {
        if self.is_too_full {
            return;
        }
        if let Some(plane) = self.plane_for(piece, skin) {
            self.is_too_full = self.list.try_push((*piece, skin, plane)).is_err();
        }
    }

    /// The best of a few likely planes, or `None` if one of them shows that `piece` is beyond the area.
    fn plane_for(&self, piece: &Piece, skin: Real) -> Option<Plane> {
        let up = self.tick.up;
        let knee = up * self.tick.knee;
        let along =
            |normal: Vector| Some(self.plane_along(normal, piece, skin)).filter(|plane| !self.is_beyond_area(plane));
        let better = |first: Plane, second: Plane| if second.clearance > first.clearance { second } else { first };
        let own = along(if let Piece::Triangle(facet) = piece { facet.normal_towards(knee) } else { Vector::ZERO })?;
        let best = better(better(own, along(-up)?), along(up)?);
        let nearest = piece.nearest(knee).unwrap_or_default();
        Some(better(best, along(self.tick.flatten(-nearest).normalize_or_zero())?))
    }

    #[inline(always)]
    fn plane_along(&self, normal: Vector, piece: &Piece, skin: Real) -> Plane {
        let tick = self.tick;
        let reach = if normal == Vector::ZERO { Real::MAX } else { piece.reach_along(normal) + skin };
        // The body is taken to be a cylinder from the feet to the top of the head.
        let lean = normal.dot(tick.up);
        let body = tick.half_width() * greater(1.0 - lean * lean, 0.0).sqrt() + tick.height * greater(-lean, 0.0);
        Plane {
            normal,
            reach,
            clearance: -reach - body - self.own_skin - MOST_CLEARANCE * tick.radius - tick.tolerance(),
        }
    }

    #[inline(always)]
    fn is_beyond_area(&self, plane: &Plane) -> bool {
        plane.clearance + plane.normal.dot(self.reach.centre) > self.reach.range
    }

    /// The few planes that hide them all, in a frame that has this `rotation`.
    pub fn boundaries(&mut self, rotation: Rotation) -> Boundaries {
        let mut boundaries = Boundaries::default();
        for stored in &mut boundaries.0 {
            let Some(plane) = self.take_nearest() else { break };
            let offset = -plane.clearance - plane.normal.dot(self.reach.centre);
            *stored = Boundaries::plane((rotation.inverse() * plane.normal).into(), offset, self.reach.range);
        }
        if self.list.is_empty() && !self.is_too_full { boundaries } else { Boundaries::CLOSED }
    }

    /// Takes out the nearest piece and all that its plane hides. A plane underfoot is raised to hide bumps too.
    fn take_nearest(&mut self) -> Option<Plane> {
        let tick = self.tick;
        let planes = self.list.iter().map(|(_, _, plane)| *plane);
        let nearest = planes.min_by(|a, b| a.clearance.total_cmp(&b.clearance))?;
        let give = if tick.is_walkable(nearest.normal) { BUMP * tick.step } else { FLUSH * tick.skin() };
        let mut furthest = 0.0;
        self.list.retain(|(piece, skin, _)| {
            let beyond = piece.reach_along(nearest.normal) + *skin - nearest.reach;
            furthest = if beyond <= give { greater(furthest, beyond) } else { furthest };
            beyond > give
        });
        Some(Plane { clearance: nearest.clearance - furthest, ..nearest })
    }
}
