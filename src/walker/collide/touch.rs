//! What the game is told of the contacts: which the walker runs into, and whether they leave it room.

use rapier3d::prelude::*;

use super::constraints::FLAT_ROOF;
use super::contacts::{Contact, Contacts, Kind};
use super::solver::{Constraints, solve_level};
use crate::walker::config::tolerances::{CEILING_LEAN, CRUSH_DEPTH, REST_SPEED};
use crate::walker::sense::{Barrier, GroundQuery, Stance, Surroundings, has_loads};
use crate::walker::state::{HitList, WalkerHit, add_hit};
use crate::world::joints::MOST_MASS_RATIO;

/// Adds the walls that a walker is right against, and that its level `velocity` on its `platform` leads into.
pub fn add_walls_pressed(stance: &Stance, velocity: Vector, platform: Vector, hits: &mut HitList) {
    let mut contacts = Contacts::new(stance, &GroundQuery::falling(stance, velocity, platform), velocity);
    contacts.sense(&Surroundings::within(stance, &contacts.region()));
    if has_loads(stance) {
        contacts.add_those_of_loads(0.0);
    }
    let is_wall = |contact: &Contact| contact.normal.dot(stance.up).abs() < CEILING_LEAN;
    contacts.list.retain(|contact| is_wall(contact) && contact.gap <= 2.0 * stance.tolerance());
    contacts.list.iter_mut().for_each(|contact| contact.gap = 0.0);
    contacts.add_hits(None, velocity, Vector::ZERO, hits);
}

impl Contacts<'_> {
    /// Adds what stood in the way of a tick that was clipped to `velocity`, and in which the walker had `acceleration`.
    pub fn add_hits(&self, barrier: Option<Barrier>, velocity: Vector, acceleration: Vector, hits: &mut HitList) {
        let stance = self.stance;
        for (index, contact) in self.list.iter().enumerate() {
            let Some((normal, gap)) = self.stop_at(contact, velocity) else { continue };
            let closing = (contact.velocity - self.wanted).dot(normal).max(REST_SPEED * stance.unit);
            // The wanted velocity is the one half-way through the tick.
            let from_midway = gap.max(0.0) / closing - 0.5 * stance.dt;
            // Nearer things may already have turned it aside.
            let mut nearer = Constraints::new();
            self.constrain(index, barrier, &mut nearer);
            let approach = solve_level(stance, &nearer, self.wanted);
            let speed = (contact.velocity - approach - acceleration * from_midway).dot(normal).max(0.0);
            // They may also have kept it from where it would have met this.
            let miss = |point: Vector| stance.towards_axis(point - velocity * stance.dt).length();
            let is_short_of_it = miss(contact.nearest) + stance.tolerance() < miss(contact.point);
            let point = stance.feet + if is_short_of_it { contact.nearest } else { contact.point };
            add_hit(hits, WalkerHit { collider: contact.collider, point, normal, speed });
        }
        if let Some(Barrier { normal, allowance, collider, point }) = barrier.filter(|_| hits.is_empty()) {
            let speed = -self.wanted.dot(normal);
            let is_stopped = speed > allowance.max(0.0) + REST_SPEED * stance.unit;
            hits.extend(is_stopped.then_some(WalkerHit { collider, point: stance.feet + point, normal, speed }));
        }
    }

    /// The normal and the gap at which `contact` has had a hand in clipping the tick to `velocity`, if it has.
    fn stop_at(&self, contact: &Contact, velocity: Vector) -> Option<(Vector, Real)> {
        let stance = self.stance;
        let closing = |normal: Vector| (contact.velocity - self.wanted).dot(normal);
        let closes = |normal: Vector| closing(normal) > REST_SPEED * stance.unit;
        let touches = |(normal, gap): (Vector, Real), velocity: Vector| {
            gap - (contact.velocity - velocity).dot(normal) * stance.dt <= stance.tolerance()
        };
        let stops = |&(normal, gap): &(Vector, Real)| {
            closes(normal) && closing(normal) * stance.dt > gap && touches((normal, gap), velocity)
        };
        let as_it_is = Some((contact.normal, contact.gap));
        match contact.kind {
            Kind::Face | Kind::Kicked => as_it_is.filter(stops),
            // It may be the turn that is stopped.
            Kind::Load => as_it_is.filter(|way| contact.gap < -stance.rounding() || stops(way)),
            Kind::Edge => as_it_is
                .filter(|way| !self.query.on_ground && stops(way))
                .or_else(|| Some(self.level_approach(contact)).filter(stops)),
            // The walker has slipped off it, so they may be apart again.
            Kind::Walker => as_it_is
                .filter(|way| touches(*way, self.wanted) && (closes(way.0) || closes(self.level_approach(contact).0))),
            Kind::Passable => None,
        }
    }

    /// Whether a ceiling and the ground, or two things that face each other, are too close together for the walker.
    pub fn crush(&self, ground_height: Option<Real>) -> bool {
        let least_room = -CRUSH_DEPTH * self.stance.unit;
        let pressing = || self.list.iter().filter_map(|contact| Some((contact, self.room_to(contact)?)));
        // A roof that comes down on a load presses the feet into the ground.
        let is_on_load = |contact: &Contact| contact.kind == Kind::Load && self.lean_of(contact) < -FLAT_ROOF;
        let is_pressed_down = |roof: &Contact| {
            is_on_load(roof)
                && roof.gap < self.stance.tolerance()
                && ground_height.is_some_and(|height| -height < least_room)
                && self.stance.mover(self.stance.body_of(roof.collider)).is_some()
        };
        self.list.iter().any(is_pressed_down)
            || pressing().any(|(contact, room)| {
                let downwards = -self.lean_of(contact);
                let is_too_low = downwards > CEILING_LEAN
                    && ground_height.is_some_and(|height| room / downwards - height < least_room);
                let is_opposed = |(other, its_room): (&Contact, Real)| {
                    other.normal.dot(contact.normal) < -CEILING_LEAN && room + its_room < least_room
                };
                is_too_low || (room < 0.0 && pressing().any(is_opposed))
            })
    }

    /// The height over its ground that is left after this tick, if a flat ceiling is coming down on it or crushes it.
    pub fn headroom(&self, ground_height: Real) -> Option<Real> {
        let stance = self.stance;
        let is_too_heavy = |contact: &Contact| {
            stance
                .mover(stance.body_of(contact.collider))
                .is_some_and(|body| body.mass() > MOST_MASS_RATIO * stance.body.mass())
        };
        let is_roof =
            |contact: &&Contact| self.lean_of(contact) < -FLAT_ROOF && (!contact.is_dynamic || is_too_heavy(contact));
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
            Kind::Walker | Kind::Kicked | Kind::Load => false,
            Kind::Passable => (stance.view.contacts_of(stance.collider)).any(|pair| {
                [pair.collider1, pair.collider2].contains(&contact.collider) && pair.has_any_active_contact()
            }),
        };
        is_solid.then(|| stance.towards_axis(contact.point).dot(contact.normal) - stance.radius)
    }
}
