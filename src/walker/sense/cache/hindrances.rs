//! Finding the planes that keep an area clear of the walls, steps and ceilings in it.
//!
//! A convex piece has a plane that it lies wholly behind. While the feet are in front of all such planes, with room for
//! the body, nothing can be in the way, and one plane serves for all the pieces of a wall.

use arrayvec::ArrayVec;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use super::area::Reach;
use super::boundary::Boundaries;
use crate::geometry::piece::{Piece, each_piece};
use crate::math::greater;
use crate::walker::sense::obstacles::MOST_CLEARANCE;
use crate::walker::tick::Tick;

/// With more pieces than this in an area, finding its boundaries would cost more than they save.
const MOST_PIECES: usize = 64;
/// A piece that comes less far than this through a plane, in skins, is behind it. The pieces of a wall all do.
const FLUSH: Real = 0.2;
/// The same for a plane underfoot, in steps.
const BUMP: Real = 0.3;
/// A piece that is lower than this many steps is out of the capsule's way, and matters only to the foot.
const LOW: Real = 0.8;

/// How far the walker's axis keeps from the plane of a wall.
pub(in crate::walker) fn distance_kept(tick: &Tick) -> Real {
    tick.radius + margin(tick)
}

fn margin(tick: &Tick) -> Real {
    tick.own_collider().contact_skin() + MOST_CLEARANCE * tick.radius + tick.tolerance()
}

/// A plane that a piece is behind.
#[derive(Clone, Copy)]
struct Plane {
    normal: Vector,
    /// How far the feet may go against the normal.
    clearance: Real,
}

/// A piece that is not floor.
#[derive(Clone, Copy)]
struct Hindrance<'a> {
    piece: Piece<'a>,
    /// To this piece, the body is a cylinder of this radius from the feet to the top of the head.
    radius: Real,
    /// The gap to keep from it.
    margin: Real,
}

impl Hindrance<'_> {
    #[inline(always)]
    fn plane_along(&self, normal: Vector, tick: &Tick) -> Plane {
        let lean = normal.dot(tick.up);
        let body = self.radius * greater(1.0 - lean * lean, 0.0).sqrt() + tick.height * greater(-lean, 0.0);
        Plane { normal, clearance: -self.piece.reach_along(normal) - body - self.margin }
    }
}

pub struct Hindrances<'a> {
    tick: &'a Tick<'a>,
    reach: Reach,
    margin: Real,
    is_on_ground: bool,
    /// Whether the feet will keep their height, so that what is low now will stay so.
    is_floor_level: bool,
    /// Each with the plane that leaves the walker most room.
    list: ArrayVec<(Hindrance<'a>, Plane), MOST_PIECES>,
    is_too_full: bool,
}

impl<'a> Hindrances<'a> {
    #[inline(always)]
    pub(in crate::walker) fn new(tick: &'a Tick<'a>, reach: Reach, is_on_ground: bool) -> Self {
        Self {
            tick,
            reach,
            margin: margin(tick),
            is_on_ground,
            is_floor_level: false,
            list: ArrayVec::new(),
            is_too_full: false,
        }
    }

    /// Starts again, for a floor that is level or is not.
    pub fn restart(&mut self, is_floor_level: bool) {
        self.is_floor_level = is_floor_level;
        self.list.clear();
        self.is_too_full = false;
    }

    /// Adds all of `collider` that is in `space`.
    pub fn add_collider(&mut self, collider: &'a Collider, space: &Aabb) {
        let skin = collider.contact_skin();
        let region = space.loosened(skin + self.margin);
        each_piece(collider.shape(), &self.tick.pose_of(collider), &region, |piece| self.add(piece, skin));
    }

    /// Things rest on `piece` at a distance of `skin`.
    pub fn add(&mut self, piece: &Piece<'a>, skin: Real) {
        if self.is_too_full {
            return;
        }
        let tick = self.tick;
        let top = if self.is_floor_level { piece.reach_along(tick.up) + skin } else { Real::MAX };
        let is_low = top < LOW * tick.step;
        let radius = if is_low { tick.foot_radius() } else { tick.radius };
        let hindrance = Hindrance { piece: *piece, radius, margin: self.margin + skin };
        if let Some(plane) = self.plane_for(&hindrance) {
            self.is_too_full = self.list.try_push((hindrance, plane)).is_err();
        }
    }

    /// The best of a few likely planes, or `None` if one of them shows that the piece is beyond the area.
    #[inline]
    fn plane_for(&self, hindrance: &Hindrance) -> Option<Plane> {
        let tick = self.tick;
        let knee = tick.up * tick.knee;
        let along =
            |normal: Vector| Some(hindrance.plane_along(normal, tick)).filter(|plane| !self.is_beyond_area(plane));
        let better = |first: Plane, second: Plane| if second.clearance > first.clearance { second } else { first };
        let mut best = along(-tick.up)?;
        let over = along(tick.up)?;
        // Feet that follow the ground will not rise clear of what they are not clear of already.
        if over.clearance > 0.0 || !self.is_on_ground {
            best = better(best, over);
        }
        if let Piece::Triangle(facet) = &hindrance.piece
            && facet.has_area()
        {
            best = better(best, along(facet.normal_towards(knee))?);
            // A floor's own plane is as good as any.
            if tick.is_walkable(best.normal) && best.clearance > -tick.step {
                return Some(best);
            }
        }
        let away = hindrance.piece.nearest(knee).and_then(|nearest| tick.flatten(-nearest).try_normalize());
        away.map_or(Some(best), |away| Some(better(best, along(away)?)))
    }

    #[inline(always)]
    fn is_beyond_area(&self, plane: &Plane) -> bool {
        plane.clearance + plane.normal.dot(self.reach.centre) > self.reach.range
    }

    /// The few planes that hide them all, in a frame that has this `rotation`.
    pub fn boundaries(&mut self, rotation: Rotation) -> Boundaries {
        let mut boundaries = Boundaries::EVERYWHERE;
        for stored in &mut boundaries.0 {
            let Some(plane) = self.take_nearest() else { break };
            let offset = -plane.clearance - plane.normal.dot(self.reach.centre);
            *stored = Boundaries::plane((rotation.inverse() * plane.normal).into(), offset, self.reach.range);
        }
        if self.list.is_empty() && !self.is_too_full { boundaries } else { Boundaries::NOWHERE }
    }

    /// Takes out the nearest piece and all that its plane hides. A plane underfoot is raised to hide bumps too.
    fn take_nearest(&mut self) -> Option<Plane> {
        let tick = self.tick;
        let planes = self.list.iter().map(|(_, plane)| *plane);
        let mut nearest = planes.min_by(|a, b| a.clearance.total_cmp(&b.clearance))?;
        let least =
            nearest.clearance - if tick.is_walkable(nearest.normal) { BUMP * tick.step } else { FLUSH * tick.skin() };
        self.list.retain(|(hindrance, _)| {
            let clearance = hindrance.plane_along(nearest.normal, tick).clearance;
            let is_hidden = clearance >= least;
            if is_hidden {
                nearest.clearance = nearest.clearance.min(clearance);
            }
            !is_hidden
        });
        Some(nearest)
    }
}
