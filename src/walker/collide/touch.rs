//! What the game is told of the contacts: which the walker runs into, and whether they leave it room.

use rapier3d::prelude::*;

use super::constraints::FLAT_ROOF;
use super::contacts::{Contact, Contacts, Kind};
use super::solver::{Constraints, solve_level};
use crate::walker::config::tolerances::{CEILING_LEAN, CRUSH_DEPTH, REST_SPEED};
use crate::walker::sense::Barrier;
use crate::walker::state::{HitList, WalkerHit, add_hit};

impl Contacts<'_> {
    /// Adds what stood in the way of a tick that was clipped to `velocity`, and in which the walker had `acceleration`.
    pub fn add_hits(&self, barrier: Option<Barrier>, velocity: Vector, acceleration: Vector, hits: &mut HitList) {
        let stance = self.stance;
        for (index, contact) in self.list.iter().enumerate().filter(|(_, contact)| contact.kind != Kind::Passable) {
            let stops_as_wall = contact.kind == Kind::Edge && self.query.on_ground;
            let (normal, gap) =
                if stops_as_wall { self.level_approach(contact) } else { (contact.normal, contact.gap) };
            let closing = (contact.velocity - self.wanted).dot(normal);
            let gap_after = gap - (contact.velocity - velocity).dot(normal) * stance.dt;
            if closing <= REST_SPEED * stance.unit || closing * stance.dt <= gap || gap_after > stance.tolerance() {
                continue;
            }
            // The wanted velocity is the one half-way through the tick.
            let from_midway = gap.max(0.0) / closing - 0.5 * stance.dt;
            // Nearer things may already have turned it aside.
            let mut nearer = Constraints::new();
            self.constrain(index, barrier, &mut nearer);
            let approach = solve_level(stance, &nearer, self.wanted);
            let speed = (contact.velocity - approach - acceleration * from_midway).dot(normal).max(0.0);
            add_hit(hits, WalkerHit { collider: contact.collider, point: stance.feet + contact.point, normal, speed });
        }
    }

    /// Whether a ceiling and the ground, or two things that face each other, are too close together for the walker.
    pub fn crush(&self, ground_height: Option<Real>) -> bool {
        let least_room = -CRUSH_DEPTH * self.stance.unit;
        let pressing = || self.list.iter().filter_map(|contact| Some((contact, self.room_to(contact)?)));
        pressing().any(|(contact, room)| {
            let downwards = -self.lean_of(contact);
            let is_too_low =
                downwards > CEILING_LEAN && ground_height.is_some_and(|height| room / downwards - height < least_room);
            let is_opposed = |(other, its_room): (&Contact, Real)| {
                other.normal.dot(contact.normal) < -CEILING_LEAN && room + its_room < least_room
            };
            is_too_low || (room < 0.0 && pressing().any(is_opposed))
        })
    }

    /// The height over its ground that is left after this tick, if a flat ceiling is coming down on it or crushes it.
    pub fn headroom(&self, ground_height: Real) -> Option<Real> {
        let stance = self.stance;
        let is_roof = |contact: &&Contact| !contact.is_dynamic && self.lean_of(contact) < -FLAT_ROOF;
        let height_under = |roof: &Contact| {
            let closing = if roof.is_leap { 0.0 } else { roof.velocity.dot(roof.normal) };
            let spare = (self.room_to(roof)? - closing * stance.dt) / -self.lean_of(roof) - ground_height;
            let least_spare = if closing > REST_SPEED * stance.unit { 0.0 } else { -CRUSH_DEPTH * stance.unit };
            (spare < least_spare).then(|| stance.height + spare - stance.skin())
        };
        self.list.iter().filter(is_roof).filter_map(height_under).reduce(Real::min)
    }

    /// The distance from the capsule to `contact`, if that can press on it.
    fn room_to(&self, contact: &Contact) -> Option<Real> {
        let stance = self.stance;
        let is_solid = match contact.kind {
            Kind::Face | Kind::Edge => true,
            Kind::Walker | Kind::Kicked => false,
            Kind::Passable => {
                let pair = stance.view.narrow_phase.contact_pair(stance.collider, contact.collider);
                pair.is_some_and(ContactPair::has_any_active_contact)
            }
        };
        is_solid.then(|| stance.towards_axis(contact.point).dot(contact.normal) - stance.radius)
    }
}
