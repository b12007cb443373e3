//! What each contact allows of the walker's velocity.

use rapier3d::prelude::*;

use super::contacts::{Contact, Contacts, Kind};
use super::loads::MAKING_ROOM_SPEED;
use super::solver::{Binds, Constraint, Constraints};
use crate::walker::config::tolerances::{BRACING_SPEED, CEILING_LEAN, GENTLE_SPEED, REST_SPEED, WALL_LEAN};
use crate::walker::sense::{Barrier, pushes};

/// How far the capsule may sink into a dynamic body, in radii. With none, the solver would never push it.
const DYNAMIC_GIVE: Real = 1.0 / 3.0;
/// A push that changes a walker's speed by less than this in a tick may be lost in the solver's noise, in units a second.
const FEEBLE_SPEED: Real = 0.02;
/// A ceiling whose normal points down by more than this is too flat to back out from under.
pub const FLAT_ROOF: Real = 0.98;

impl Contacts<'_> {
    /// Lists the constraints of the `nearest` few contacts, and of a `barrier` that the ground sets.
    pub fn constrain(&self, nearest: usize, barrier: Option<Barrier>, constraints: &mut Constraints) {
        let level = |normal, least_speed| Constraint { normal, least_speed, binds: Binds::Level };
        constraints.clear();
        // The way out must be faster than the solver's, which may be through the floor.
        constraints.extend(self.escape.map(|way| level(way, BRACING_SPEED * self.stance.unit)));
        constraints.extend(barrier.map(|barrier| level(barrier.normal, -self.allowance_at(barrier))));
        for contact in &self.list[..nearest] {
            constraints.extend(self.level_limit_of(contact).map(|(normal, allowance)| level(normal, -allowance)));
            if self.limits_rise(contact) {
                let least_speed = contact.velocity.dot(contact.normal) - contact.gap.max(0.0) * self.stance.inv_dt;
                constraints.push(Constraint { normal: contact.normal, least_speed, binds: Binds::Whole });
            }
        }
    }

    /// Whether the walker must not rise or fall into `contact`.
    fn limits_rise(&self, contact: &Contact) -> bool {
        let lean = self.lean_of(contact);
        contact.is_solid()
            && match self.query.on_ground {
                // Its legs can lift what is loose, and a ceiling that is nearly a wall stops it side on.
                true => !contact.is_dynamic && !(-CEILING_LEAN..=WALL_LEAN).contains(&lean),
                false => !contact.is_dynamic || lean > WALL_LEAN,
            }
    }

    /// A level normal, and the speed that the walker may have against it.
    fn level_limit_of(&self, contact: &Contact) -> Option<(Vector, Real)> {
        let stance = self.stance;
        let lean = self.lean_of(contact);
        let (normal, allowance) = match contact.kind {
            Kind::Edge => {
                let (normal, gap) = self.level_approach(contact);
                (normal, gap * stance.inv_dt - contact.velocity.dot(normal))
            }
            Kind::Face => {
                let give = if contact.is_dynamic && lean <= WALL_LEAN { self.give_of(contact) } else { 0.0 };
                let gap = self.gap_when_standing(contact) + give;
                let rise = if self.query.on_ground { 0.0 } else { self.wanted.dot(stance.up) };
                let allowance = gap * stance.inv_dt + lean * rise - contact.velocity.dot(contact.normal);
                (stance.flatten(contact.normal) + self.query.gradient * lean, allowance)
            }
            Kind::Load => {
                let (normal, length) = stance.flatten(contact.normal).normalize_and_length();
                let leaving = if self.query.on_ground { 0.0 } else { (lean * self.wanted.dot(stance.up)).max(0.0) };
                let room = self.gap_when_standing(contact) * stance.inv_dt + leaving;
                let allowance = room.max(-MAKING_ROOM_SPEED * stance.unit) / length;
                return (lean.abs() < FLAT_ROOF).then(|| (normal, allowance - contact.velocity.dot(normal)));
            }
            Kind::Walker | Kind::Kicked | Kind::Passable => return None,
        };
        let (normal, length) = normal.normalize_and_length();
        (length > WALL_LEAN).then(|| (normal, self.with_retreat(contact, normal, allowance / length)))
    }

    /// How far the capsule may go into a dynamic body, for the solver to push that.
    fn give_of(&self, contact: &Contact) -> Real {
        let stance = self.stance;
        let most = DYNAMIC_GIVE * stance.radius;
        let mass = stance.body.mass();
        // Steering cannot limit the force of root motion, or one that is too feeble to feel.
        let is_limited_here = |strength: &Real| self.is_exact || strength * stance.dt < FEEBLE_SPEED * stance.unit;
        let Some(strength) = stance.config.strength(mass).filter(is_limited_here) else { return most };
        let its_mass = stance.mover(stance.body_of(contact.collider)).map_or(Real::MAX, RigidBody::mass);
        (strength * stance.dt * stance.dt * (1.0 + mass / its_mass) - contact.gap.min(0.0)).min(most)
    }

    /// Feet that are below their ground will come up, and the head with them.
    pub fn gap_when_standing(&self, contact: &Contact) -> Real {
        contact.gap + self.lean_of(contact).min(0.0) * self.query.ground_height.max(0.0)
    }

    /// The allowance against the level `normal`, which is negative where the walker must give way.
    ///
    /// The solver would move it too, but by the capsule's round ends: over a rail, under a beam or into a slope.
    fn with_retreat(&self, contact: &Contact, normal: Vector, allowance: Real) -> Real {
        let stance = self.stance;
        let approach = contact.velocity.dot(normal);
        if !contact.is_heavy || contact.is_leap {
            return allowance.max(0.0);
        }
        let is_slanted = contact.kind == Kind::Edge
            || (self.lean_of(contact).abs() > WALL_LEAN && self.lean_of(contact) > -FLAT_ROOF);
        if !(self.query.on_ground && is_slanted && allowance * stance.dt < stance.tolerance()) {
            return allowance.max(-approach);
        }
        let pressure = self.pressure_against(normal);
        let is_forced_in = pressure > 0.0 || self.gap_when_standing(contact) < -stance.tolerance() - stance.skin();
        // An edge that keeps resting feet from coming down would let them creep there instead.
        let drop_into = self.lean_of(contact).max(0.0) * (-self.query.ground_height).max(0.0);
        let holds_it_up =
            drop_into > contact.gap.max(0.0) + stance.rounding() && self.wanted.length() < REST_SPEED * stance.unit;
        let easing = if is_forced_in || holds_it_up { GENTLE_SPEED * stance.unit } else { 0.0 };
        (allowance.max(-approach - easing) - pressure).max(-approach - BRACING_SPEED * stance.unit)
    }

    /// The speed that other bodies will add against `normal`. It expects to be pressed as hard as it just was.
    pub fn pressure_against(&self, normal: Vector) -> Real {
        (-pushes::push_from_bodies(self.stance).dot(normal)).max(0.0)
    }

    /// A barrier holds even if the walker is shoved.
    fn allowance_at(&self, barrier: Barrier) -> Real {
        let stance = self.stance;
        let is_against = self.query.on_ground && barrier.allowance * stance.dt < stance.tolerance();
        let pressure = if is_against { self.pressure_against(barrier.normal) } else { 0.0 };
        barrier.allowance - pressure.min(BRACING_SPEED * stance.unit)
    }
}
