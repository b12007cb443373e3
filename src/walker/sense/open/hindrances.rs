//! Finding the planes that keep an extent clear of the walls, steps and ceilings in it.
//!
//! A convex piece has a plane that it lies wholly behind. While the feet are in front of all such planes, with room for
//! the body, nothing can be in the way, and one plane serves for all the pieces of a wall.

use arrayvec::ArrayVec;
use rapier3d::glamx::Vec3A;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use super::extent::{Extent, gap_kept};
use crate::geometry::piece::{Piece, each_piece};
use crate::math::greater;
use crate::packed::packed;
use crate::walker::sense::stance::Stance;

/// Enough for a floor and a corner.
const MOST_BOUNDARIES: usize = 3;
/// With more pieces than this in an extent, finding its boundaries would cost more than they save.
const MOST_PIECES: usize = 64;
/// A piece that comes less far than this through a plane underfoot, in steps, is behind it.
const BUMP: Real = 0.3;
/// A piece that is lower than this many steps is out of the capsule's way, and matters only to the foot.
const LOW: Real = 0.8;

/// It allows the points that are at least `offset` along `normal`, from the centre of the extent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Boundary {
    normal: Vector,
    offset: Real,
}

packed!(struct Boundary { normal, offset });

pub type Boundaries = ArrayVec<Boundary, MOST_BOUNDARIES>;

impl Boundary {
    #[inline]
    pub fn allows(&self, point: Vec3A) -> bool {
        point.dot(self.normal.into()) >= self.offset
    }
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
    fn plane_along(&self, normal: Vector, stance: &Stance) -> Plane {
        let lean = normal.dot(stance.up);
        let body = self.radius * greater(1.0 - lean * lean, 0.0).sqrt() + stance.height * greater(-lean, 0.0);
        Plane { normal, clearance: -self.piece.reach_along(normal) - body - self.margin }
    }
}

pub struct Hindrances<'a> {
    stance: &'a Stance<'a>,
    extent: Extent,
    margin: Real,
    is_on_ground: bool,
    /// Whether the feet will keep their height, so that what is low now will stay so.
    is_floor_level: bool,
    /// Each with the plane that leaves the walker most room.
    list: ArrayVec<(Hindrance<'a>, Plane), MOST_PIECES>,
    is_too_full: bool,
}

impl<'a> Hindrances<'a> {
    #[inline]
    pub fn new(stance: &'a Stance<'a>, extent: Extent, is_on_ground: bool) -> Self {
        Self {
            stance,
            extent,
            margin: gap_kept(stance),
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
        each_piece(collider.shape(), &self.stance.pose_of(collider), &region, |piece| self.add(piece, skin));
    }

    /// Things rest on `piece` at a distance of `skin`.
    pub fn add(&mut self, piece: &Piece<'a>, skin: Real) {
        if self.is_too_full {
            return;
        }
        let stance = self.stance;
        let top = if self.is_floor_level { piece.reach_along(stance.up) + skin } else { Real::MAX };
        let is_low = top < LOW * stance.step;
        let radius = if is_low { stance.foot_radius() } else { stance.radius };
        let hindrance = Hindrance { piece: *piece, radius, margin: self.margin + skin };
        if let Some(plane) = self.plane_for(&hindrance) {
            self.is_too_full = self.list.try_push((hindrance, plane)).is_err();
        }
    }

    /// The best of a few likely planes, or `None` if one of them shows that the piece is beyond the extent.
    #[inline]
    fn plane_for(&self, hindrance: &Hindrance) -> Option<Plane> {
        let stance = self.stance;
        let knee = stance.up * stance.knee;
        let along =
            |normal: Vector| Some(hindrance.plane_along(normal, stance)).filter(|plane| !self.is_beyond_extent(plane));
        let better = |first: Plane, second: Plane| if second.clearance > first.clearance { second } else { first };
        let mut best = along(-stance.up)?;
        let over = along(stance.up)?;
        // Feet that follow the ground will not rise clear of what they are not clear of already.
        if over.clearance > 0.0 || !self.is_on_ground {
            best = better(best, over);
        }
        if let Piece::Triangle(facet) = &hindrance.piece
            && facet.has_area()
        {
            best = better(best, along(facet.normal_towards(knee))?);
            // A floor's own plane is as good as any.
            if stance.is_walkable(best.normal) && best.clearance > -stance.step {
                return Some(best);
            }
        }
        let away = hindrance.piece.nearest(knee).and_then(|nearest| stance.flatten(-nearest).try_normalize());
        away.map_or(Some(best), |away| Some(better(best, along(away)?)))
    }

    #[inline]
    fn is_beyond_extent(&self, plane: &Plane) -> bool {
        plane.clearance + plane.normal.dot(self.extent.centre) > self.extent.range
    }

    /// The few planes that hide them all, if a few can, in a frame that has this `rotation`.
    pub fn boundaries(&mut self, rotation: Rotation) -> Option<Boundaries> {
        let mut boundaries = Boundaries::new();
        while !boundaries.is_full()
            && let Some(plane) = self.take_nearest()
        {
            let offset = -plane.clearance - plane.normal.dot(self.extent.centre);
            // Nothing is in front of a plane that is beyond the far side.
            if offset > self.extent.range {
                return None;
            }
            boundaries.push(Boundary { normal: rotation.inverse() * plane.normal, offset });
        }
        (self.list.is_empty() && !self.is_too_full).then_some(boundaries)
    }

    /// Takes out the nearest piece and all that its plane hides. A plane underfoot is raised to hide bumps too.
    fn take_nearest(&mut self) -> Option<Plane> {
        let stance = self.stance;
        let planes = self.list.iter().map(|(_, plane)| *plane);
        let mut nearest = planes.min_by(|a, b| a.clearance.total_cmp(&b.clearance))?;
        let least =
            nearest.clearance - if stance.is_walkable(nearest.normal) { BUMP * stance.step } else { stance.rounding() };
        self.list.retain(|(hindrance, _)| {
            let clearance = hindrance.plane_along(nearest.normal, stance).clearance;
            let is_hidden = clearance >= least;
            if is_hidden {
                nearest.clearance = nearest.clearance.min(clearance);
            }
            !is_hidden
        });
        Some(nearest)
    }
}
