//! Keeping what is fixed to a walker out of walls, as it moves and as it turns.

use arrayvec::ArrayVec;
use rapier3d::parry::query;
use rapier3d::prelude::*;

use super::contacts::{Contact, Contacts, Kind, MOST_CONTACTS};
use crate::geometry::piece::Piece;
use crate::math::{rotation_by, within};
use crate::walker::config::tolerances::SAME_WAY;
use crate::walker::sense::{GroundQuery, Scope, Source, Stance, Surroundings, each_load_piece, meets, reach_of};

/// The fastest that it backs off a wall to let a load turn, in units a second.
pub const MAKING_ROOM_SPEED: Real = 0.4;
/// A turn is tried in parts of this many radians, so that a load cannot swing through a wall and out again.
const PART_OF_TURN: Real = 0.2;
/// The fastest that a turn swings a carried body, in units a second. Its joint would pass on the jerk of a faster one.
const SWING_SPEED: Real = 12.0;
/// Two contacts face each other if their normals are within this cosine of opposite.
const OPPOSED: Real = 0.9;
const BISECTIONS: usize = 12;

/// The nearest collider that a load could be leaning on, with `normal` as the way out of it.
pub fn nearest_to_loads(stance: &Stance, normal: Vector) -> Option<ColliderHandle> {
    let mut contacts = Contacts::new(stance, &GroundQuery::falling(stance, Vector::ZERO, Vector::ZERO), Vector::ZERO);
    contacts.add_those_of_loads(0.0);
    contacts.list.iter().find(|contact| contact.normal.dot(normal) > 0.0).map(|contact| contact.collider)
}

impl Contacts<'_> {
    /// Adds the contacts of the walker's loads, and returns as much of the turn by `yaw` as they leave room for.
    #[cold]
    pub fn add_those_of_loads(&mut self, mut yaw: Real) -> Real {
        let stance = self.stance;
        let is_over = |piece: &Piece, ground: &Contact| {
            let aside = |own: Vector| (own - ground.point).reject_from_normalized(ground.normal).length();
            piece.nearest(ground.point).is_none_or(|own| aside(own) < stance.tolerance())
        };
        let mut found = ArrayVec::<(Piece, Contact), { 2 * MOST_CONTACTS }>::new();
        each_load_piece(stance, |load, piece| {
            let radius = reach_of(stance, piece, 0.0);
            let is_jointed = load.parent() != Some(stance.handle);
            // If the solver stopped a falling load on a ledge, its joint would throw the walker back up.
            let would_bounce = is_jointed && !self.query.on_ground;
            if is_jointed {
                yaw = within(yaw, SWING_SPEED * stance.unit * stance.dt / radius);
            }
            let travel = self.wanted.length() * stance.dt + self.approach + stance.radius;
            let (low, high) = (-piece.reach_along(-stance.up) - travel, piece.reach_along(stance.up) + travel);
            let region = stance.column(Vector::ZERO, radius + travel, low, high);
            let mut own = Contacts::new(stance, &self.query, self.wanted);
            let mut near = Surroundings::new(stance, Scope { walkers: true, ..Scope::default() });
            near.gather(&region);
            near.each_piece(&region, |obstacle, source| {
                let contact = self.contact_between(piece, obstacle, source, travel + radius * yaw.abs(), would_bounce);
                match contact.filter(|_| meets(load, source.collider)) {
                    // The walker rises to clear ground, and a turn must wait for that.
                    Some(ground) if stance.is_walkable(ground.normal) && !(would_bounce && is_over(piece, &ground)) => {
                        yaw = self.turn_within(piece, &ground, self.room_after_backing_off(&ground), yaw);
                    }
                    Some(wall) => own.add(wall),
                    None => {}
                }
            });
            found.extend(own.list.into_iter().take(found.remaining_capacity()).map(|contact| (*piece, contact)));
        });
        for (piece, contact) in &found {
            // Between two walls it cannot back off one to make room, and would jam.
            let mut others =
                found.iter().map(|(_, other)| other).chain(self.list.iter().filter(|other| other.is_solid()));
            let is_hemmed_in = others.any(|it| it.normal.dot(contact.normal) < -OPPOSED && it.gap < stance.skin());
            let room = if is_hemmed_in { contact.gap.max(0.0) } else { self.room_after_backing_off(contact) };
            yaw = self.turn_within(piece, contact, room, yaw);
        }
        for (piece, contact) in &found {
            self.add(Contact { gap: contact.gap - self.swing(piece, contact, yaw), ..*contact });
        }
        yaw
    }

    /// The contact of a `load`'s piece with an `obstacle` within `reach`, unless that can be pushed, or is below
    /// it and further than it `may_land` on.
    fn contact_between(
        &self,
        load: &Piece,
        obstacle: &Piece,
        source: &Source,
        reach: Real,
        may_land: bool,
    ) -> Option<Contact> {
        let stance = self.stance;
        // Out of the solver's sight, a wall has no friction.
        let clearance = stance.view.parameters.prediction_distance() + stance.rounding() + source.skin;
        // It waits at a riser until it has risen clear. Once it touched, friction could keep it from rising.
        let underside = -load.reach_along(-stance.up);
        let is_light = source.is_dynamic
            && !source.is_walker
            && source.mover.is_some_and(|body| body.mass() <= stance.body.mass());
        let drop = if may_land { (-self.wanted.dot(stance.up) * stance.dt).max(0.0) + 2.0 * clearance } else { 0.0 };
        if is_light || obstacle.reach_along(stance.up) <= underside - drop {
            return None;
        }
        let met = obstacle
            .as_shape(|pose, shape| load.as_shape(|own_pose, own| query::contact(pose, shape, own_pose, own, reach)));
        let query::Contact { point1: point, normal1: normal, .. } = met.ok()??;
        // Rapier's normal wavers where two faces are flat against each other.
        let is_face = |face: &Vector| stance.is_walkable(*face) || face.dot(normal) > SAME_WAY;
        let normal = obstacle.triangle_normal(normal).filter(is_face).unwrap_or(normal);
        let gap = -load.reach_along(-normal) - point.dot(normal) - clearance;
        Some(Contact {
            kind: Kind::Load,
            collider: source.handle,
            point,
            nearest: point,
            normal,
            // Backing off from so little would make it creep down a leaning wall. Another walker must push it, as it
            // would the capsule.
            gap: if gap > -stance.skin() || source.is_walker { gap.max(0.0) } else { gap },
            velocity: if source.is_walker { Vector::ZERO } else { self.velocity_of(source.mover, point) },
            is_dynamic: false,
            is_heavy: true,
            is_leap: false,
        })
    }

    /// How much nearer to `contact` a turn by `yaw` brings `piece`.
    fn swing(&self, piece: &Piece, contact: &Contact, yaw: Real) -> Real {
        piece.reach_along(rotation_by(self.stance.up * -yaw) * -contact.normal) - piece.reach_along(-contact.normal)
    }

    /// How much nearer to `contact` a turn may bring a load, if the walker moves away meanwhile.
    fn room_after_backing_off(&self, contact: &Contact) -> Real {
        let stance = self.stance;
        let leaving = self.wanted.dot(contact.normal).max(MAKING_ROOM_SPEED * stance.unit);
        (contact.gap + leaving * stance.dt).max(0.1 * stance.rounding())
    }

    /// As much of `yaw` as brings `piece` no more than `room` nearer to `contact`.
    fn turn_within(&self, piece: &Piece, contact: &Contact, room: Real, yaw: Real) -> Real {
        let fits = |yaw: Real| self.swing(piece, contact, yaw) <= room;
        let parts = (yaw.abs() / PART_OF_TURN).ceil();
        let mut tries = (1..=parts as u32).map(|part| yaw * part as Real / parts);
        let Some(mut too_far) = tries.find(|yaw| !fits(*yaw)) else { return yaw };
        let mut clear = too_far - yaw / parts;
        for _ in 0..BISECTIONS {
            let middle = clear.midpoint(too_far);
            *if fits(middle) { &mut clear } else { &mut too_far } = middle;
        }
        clear
    }
}
