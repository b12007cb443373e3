//! Keeping the head out of a roof where the ground changes its slope.
//!
//! A roof's own constraint takes the ground to go on as it is. The feet may find it higher than that.

use rapier3d::prelude::*;

use super::contacts::{Contact, Contacts, Kind};
use crate::walker::config::tolerances::{GENTLE_SPEED, WALL_LEAN};
use crate::walker::sense::{Barrier, Footing, Surroundings};

impl Contacts<'_> {
    /// What keeps a walker from going onto `footing` at a level `velocity`, if its head would be deeper in a roof there.
    pub fn barrier_under_roof(&self, near: &Surroundings, velocity: Vector, footing: &Footing) -> Option<Barrier> {
        let stance = self.stance;
        let shift = velocity * stance.dt + stance.up * footing.height;
        let gap_there = |roof: &Contact| roof.gap + shift.dot(roof.normal);
        let is_roof = |contact: &&Contact| {
            contact.kind == Kind::Face && !contact.is_dynamic && self.lean_of(contact) < -WALL_LEAN
        };
        // The slack goes by the stride. A fixed one would add up, tick after tick.
        let slack = WALL_LEAN * velocity.length() * stance.dt + stance.height_rounding();
        let roof = (self.list.iter().filter(is_roof))
            .filter(|roof| gap_there(roof) < self.gap_when_standing(roof).min(-stance.skin()) - slack)
            .min_by(|a, b| gap_there(a).total_cmp(&gap_there(b)))
            .filter(|_| near.has_roof_within(shift + stance.up * stance.neck(), stance.rounding()))?;

        let opening = stance.flatten(roof.normal) + stance.gradient(footing.normal) * self.lean_of(roof);
        let (normal, allowance) = match opening.normalize_and_length() {
            (normal, length) if length > WALL_LEAN => {
                (normal, gap_there(roof) * stance.inv_dt / length - velocity.dot(normal))
            }
            _ => (-velocity.normalize_or_zero(), 0.0),
        };
        let allowance = allowance.max(-GENTLE_SPEED * stance.unit);
        Some(Barrier { normal, allowance, collider: roof.collider, point: roof.point })
    }
}
