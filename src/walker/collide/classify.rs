//! What kind of contact one piece of a collider makes, and how far off it is.

use rapier3d::prelude::*;

use super::contacts::{Contact, Contacts, Kind};
use crate::geometry::piece::Piece;
use crate::walker::config::tolerances::{CEILING_LEAN, SAME_WAY, WALL_LEAN};
use crate::walker::sense::{GroundQuery, MOST_CLEARANCE, Source, Surroundings, is_leap};
use crate::world::walker_marks::is_firm_walker;

/// Another walker is underfoot if its normal leans up by more than this. Beside it, the solver decides who shoves whom.
const UNDERFOOT: Real = 0.1;
/// A contact is kept if it is within this many strides, as sliding along one can lead to another.
const STRIDES_AHEAD: Real = 1.5;
/// How often the place where the capsule meets an edge is refined. With none, an edge that it clears would deflect it.
const REFINEMENTS: usize = 3;
/// The clearance from a wall is this many of rapier's prediction distances.
const CLEARANCE_MARGIN: Real = 1.1;

/// A piece's nearest point to the capsule.
#[derive(Clone, Copy)]
pub(super) struct Nearest {
    point: Vector,
    normal: Vector,
    gap: Real,
}

impl Contacts<'_> {
    /// The contact that `piece` makes, unless it is floor or out of reach.
    pub(super) fn examine(
        &self,
        near: &Surroundings,
        piece: &Piece,
        source: &Source,
        nearest: Nearest,
    ) -> Option<Contact> {
        let stance = self.stance;
        let lean = nearest.normal.dot(stance.up);
        // The solver lets a walker shove any other, and root motion would do so without limit.
        let stops_at_walker = source.is_walker
            && (self.query.on_ground || lean <= UNDERFOOT)
            && (is_firm_walker(source.collider, stance.view.bodies, stance.view.colliders)
                || (self.is_exact && !stance.overlooks(source.collider)));
        let (kind, mut nearest) = if stops_at_walker {
            (nearest.point.dot(stance.up) > 0.0)
                .then_some((if lean > WALL_LEAN { Kind::Edge } else { Kind::Face }, nearest))?
        } else if source.is_walker && self.query.on_ground {
            (Kind::Kicked, self.nearest_to_shins(piece)?)
        } else if source.is_walker {
            (lean > UNDERFOOT).then_some((Kind::Walker, nearest))?
        } else if source.is_loose && stance.config.body.shins && lean > WALL_LEAN {
            (Kind::Kicked, self.nearest_to_shins(piece)?)
        } else if lean < -WALL_LEAN {
            (Kind::Face, self.as_overhang(near, piece, source, nearest))
        } else if lean <= WALL_LEAN {
            self.as_wall(source, nearest)
        } else if source.is_loose {
            (nearest.point.dot(stance.up) > stance.step).then_some((Kind::Edge, nearest))?
        } else {
            self.below_knee(near, piece, source, nearest)?
        };
        if nearest.gap - source.skin - near.own_skin
            >= STRIDES_AHEAD * (self.wanted.length() * stance.dt + self.approach) + stance.radius
        {
            return None;
        }
        // Another walker stops its own turn at this one, so the swing of its load is no motion to give way to.
        let axis = source.mover.filter(|_| source.is_walker).map(|body| body.center_of_mass() - stance.feet);
        let mut velocity = self.velocity_of(source.mover, axis.unwrap_or(nearest.point));
        if kind == Kind::Walker {
            // It is something to land on and slip off, but it must not throw the walker.
            velocity = stance.up * velocity.dot(stance.up).min(0.0);
        }
        let nearest_now = nearest.point;
        if !self.query.on_ground && (kind == Kind::Edge || lean < -WALL_LEAN) {
            nearest = self.where_it_meets(piece, nearest, (self.wanted - velocity) * stance.dt);
        }
        let Nearest { point, normal, gap } = nearest;
        let skin = source.skin + near.own_skin;
        let point = point + skin * if kind == Kind::Edge { stance.flatten(normal).normalize_or_zero() } else { normal };
        let outweighs = |body: &RigidBody| body.mass() > stance.body.mass() && !stance.dominates(body);
        let is_dynamic = source.is_dynamic && !stops_at_walker;
        let is_heavy = !stops_at_walker && (!is_dynamic || source.mover.is_some_and(outweighs));
        let is_leap = source.mover.is_some_and(|body| is_leap(stance, body, velocity.dot(normal)));
        Some(Contact {
            kind,
            collider: source.handle,
            point,
            nearest: nearest_now,
            normal,
            gap: gap - skin,
            velocity,
            is_dynamic,
            is_heavy,
            is_leap,
        })
    }

    fn as_wall(&self, source: &Source, nearest: Nearest) -> (Kind, Nearest) {
        let hooks = source.collider.active_hooks() | self.stance.own.active_hooks();
        let gap = nearest.gap + self.stance.skin() - self.wall_clearance(source, nearest.normal);
        (if hooks.is_empty() { Kind::Face } else { Kind::Passable }, Nearest { gap, ..nearest })
    }

    /// A mesh that overhangs has seams as a wall does. A rim gets no clearance, nor a roof while the feet are out past
    /// a stair, or a door or a stairwell that the walker just fits would stop it.
    fn as_overhang(&self, near: &Surroundings, piece: &Piece, source: &Source, nearest: Nearest) -> Nearest {
        let stance = self.stance;
        let face = piece.triangle_normal(nearest.normal).filter(|normal| normal.dot(nearest.normal) > SAME_WAY);
        let is_on_slant = face.is_some_and(|normal| stance.flatten(normal).length() > WALL_LEAN);
        let is_wall = nearest.normal.dot(stance.up) > -CEILING_LEAN;
        let is_over_ground = || {
            let base = stance.flatten(self.wanted) * stance.dt + stance.up * stance.knee;
            let rise = self.query.gradient.dot(self.wanted) * stance.dt;
            near.blocks(base, -stance.up, stance.knee - rise + stance.tolerance())
        };
        let keeps_clear = is_on_slant && self.query.on_ground && (is_wall || is_over_ground());
        let clearance = if keeps_clear { self.wall_clearance(source, nearest.normal) } else { 0.0 };
        Nearest { gap: nearest.gap - (clearance - self.stance.skin()).max(0.0), ..nearest }
    }

    /// The distance to keep from a face while sliding along it: just out of the solver's sight, as it would brake for
    /// the seams ahead. Where the game listens for collisions, the walker must touch.
    fn wall_clearance(&self, source: &Source, normal: Vector) -> Real {
        let stance = self.stance;
        let events = source.collider.active_events() | stance.own.active_events();
        if !events.is_empty() || source.is_dynamic {
            return 0.0;
        }
        let along = self.wanted - normal * self.wanted.dot(normal);
        let full =
            (CLEARANCE_MARGIN * stance.view.parameters.prediction_distance()).min(MOST_CLEARANCE * stance.radius);
        full * (along.length() / stance.unit).min(1.0)
    }

    /// For a capsule that has moved by `shift`. The point is still relative to where the feet are now.
    pub(super) fn nearest_to_capsule(&self, piece: &Piece, shift: Vector) -> Option<Nearest> {
        let stance = self.stance;
        let towards_axis = |point: Vector| stance.towards_axis(point - shift);
        let mut point = piece.nearest(shift + stance.up * stance.knee)?;
        if (point - shift).dot(stance.up) > stance.knee + stance.skin() {
            let from_head = piece.nearest(shift + stance.up * stance.neck())?;
            if towards_axis(from_head).length_squared() < towards_axis(point).length_squared() {
                point = from_head;
            }
        }
        let (normal, distance) = towards_axis(point).normalize_and_length();
        let gap = distance - stance.radius - stance.skin() - shift.dot(normal);
        (distance > stance.rounding()).then_some(Nearest { point, normal, gap })
    }

    /// Moves `nearest` on to where a move by `shift` meets the piece, or comes closest to it.
    fn where_it_meets(&self, piece: &Piece, mut nearest: Nearest, shift: Vector) -> Nearest {
        for _ in 0..REFINEMENTS {
            let closing = -shift.dot(nearest.normal);
            if nearest.gap <= 0.0 || closing <= nearest.gap {
                break;
            }
            nearest = self.nearest_to_capsule(piece, shift * (nearest.gap / closing)).unwrap_or(nearest);
        }
        nearest
    }

    fn nearest_to_shins(&self, piece: &Piece) -> Option<Nearest> {
        let stance = self.stance;
        let point = piece.nearest(stance.up * (0.5 * stance.step).min(stance.radius))?;
        let (normal, distance) = stance.flatten(-point).normalize_and_length();
        (distance > 0.0 && point.dot(stance.up) > 0.0).then_some(Nearest {
            point,
            normal,
            gap: distance - stance.radius,
        })
    }

    /// Sorts what is below the knee into ground, things to step over, steep faces and edges.
    fn below_knee(
        &self,
        near: &Surroundings,
        piece: &Piece,
        source: &Source,
        nearest: Nearest,
    ) -> Option<(Kind, Nearest)> {
        let stance = self.stance;
        let GroundQuery { on_ground, ground_height, gradient, .. } = self.query;
        let point = nearest.point;
        let ground_height = ground_height - source.skin;
        let above_ground = point.dot(stance.up) - ground_height - gradient.dot(point);
        if on_ground && above_ground <= -stance.tolerance() {
            return None;
        }
        let knee = stance.up * stance.knee;
        if let Some(normal) = piece.face_at(knee, point, stance.up, stance.skin()) {
            if stance.is_walkable(normal) {
                return None;
            }
            // On a moderate slope the feet would sink in before the capsule touched.
            let capsule_gap = (knee - point).dot(normal) - stance.radius - self.wall_clearance(source, normal);
            let mut feet_gap = -point.dot(normal);
            // A face that ends or curves away above the feet has not been sunk into.
            if feet_gap < -stance.skin() && !near.blocks(knee, -stance.up, stance.knee) {
                feet_gap = 0.0;
            }
            let is_low = on_ground && !near.is_tall(point, normal, ground_height);
            let kind = if is_low { Kind::Passable } else { Kind::Face };
            return Some((kind, Nearest { point, normal, gap: capsule_gap.min(feet_gap) }));
        }
        // A walkable triangle further up a slope is no step: its plane leads back to the feet.
        let ramp = piece.triangle_normal(nearest.normal).filter(|normal| stance.is_walkable(*normal));
        let ramp_rise = ramp.map_or(Real::MAX, |normal| point.dot(normal) / normal.dot(stance.up) - ground_height);
        // The feet look for ground where it is now, so a faller would drop past an edge that is rushing in under it.
        let is_rushing =
            |body| stance.flatten(self.velocity_of(Some(body), point)).length() * stance.dt > stance.foot_radius();
        let fall = if !on_ground && source.mover.is_some_and(is_rushing) { self.query.drop.max(0.0) } else { 0.0 };
        (above_ground.min(ramp_rise) + fall > stance.step + stance.rounding()).then_some((Kind::Edge, nearest))
    }
}
