//! The line where two steep things meet, which is ground as steep as that line.

use rapier3d::prelude::*;

use super::contacts::{Contact, Contacts, Kind};
use crate::walker::config::tolerances::{GENTLE_SPEED, WALL_LEAN};
use crate::walker::sense::{Footing, GroundQuery, Stance};

/// Faces at a smaller sine than this to each other are too nearly one for their crease to be anywhere in particular.
const LEAST_ANGLE: Real = 0.05;
/// A walker within this many tolerances of a crease, sideways, is in it. It covers the clearance kept from walls.
const IN_CREASE: Real = 2.0;

pub struct Crease {
    pub footing: Footing,
    /// The level move that puts the walker right on the line.
    correction: Vector,
}

impl Crease {
    /// `velocity`, bent so that it eases the walker onto the line.
    pub fn centred(&self, stance: &Stance, velocity: Vector) -> Vector {
        let easing = GENTLE_SPEED * stance.unit;
        let centring = (self.correction * stance.inv_dt).clamp_length_max(easing);
        (velocity + centring).clamp_length_max(velocity.length().max(easing))
    }
}

impl Contacts<'_> {
    /// The crease that holds the walker at the end of `query`, unless the ground that was `found` there is above it.
    pub fn crease(&self, query: &GroundQuery, found: Option<&Footing>) -> Option<Crease> {
        let stance = self.stance;
        let is_side = |contact: &&Contact| {
            let is_steep =
                contact.kind == Kind::Face || (contact.kind == Kind::Passable && self.lean_of(contact) > WALL_LEAN);
            // What can be pushed is no way up from a floor. The flank of a ball would drag the feet round with it.
            is_steep && !(contact.is_dynamic && found.is_some())
        };
        let mut highest: Option<Crease> = None;
        for (index, first) in self.list.iter().enumerate().filter(|(_, first)| is_side(first)) {
            for second in self.list[..index].iter().filter(is_side) {
                let crease =
                    self.crease_between(first, second, query).filter(|crease| query.reaches(stance, &crease.footing));
                highest = crease
                    .filter(|it| highest.as_ref().is_none_or(|best| it.footing.height > best.footing.height))
                    .or(highest);
            }
        }
        // Where a crease rises out of a floor, the walker that pushes that way takes it.
        highest.filter(|crease| {
            let climbs = stance.gradient(crease.footing.normal).dot(self.wanted) > 0.0;
            let margin = if climbs && query.on_ground { -stance.skin() } else { stance.skin() };
            let is_on_line = crease.correction.length() <= stance.skin();
            found.is_none_or(|found| is_on_line && crease.footing.height > found.height + margin)
        })
    }

    fn crease_between(&self, first: &Contact, second: &Contact, query: &GroundQuery) -> Option<Crease> {
        let stance = self.stance;
        if self.lean_of(first).max(self.lean_of(second)) <= WALL_LEAN {
            return None;
        }
        let (line, sine) = first.normal.cross(second.normal).normalize_and_length();
        let normal = stance.up.reject_from_normalized(line).try_normalize()?;
        let across = line.cross(normal);
        // They hold it up only if they are on opposite sides of it.
        let [first_side, second_side] = [first, second].map(|side| side.normal.dot(across));
        if sine < LEAST_ANGLE || !stance.is_walkable(normal) || first_side * second_side >= 0.0 {
            return None;
        }

        // Solve for the sideways and the upward move that close both gaps.
        let gap_after =
            |side: &Contact| side.gap + (query.velocity - stance.flatten(side.velocity)).dot(side.normal) * stance.dt;
        let (first_lean, second_lean) = (self.lean_of(first), self.lean_of(second));
        let determinant = first_side * second_lean - second_side * first_lean;
        let sideways = (gap_after(second) * first_lean - gap_after(first) * second_lean) / determinant;
        let height = (gap_after(first) * second_side - gap_after(second) * first_side) / determinant;
        let opens_upwards = determinant * first_side > 0.0;
        if !(opens_upwards
            && sideways.abs() <= IN_CREASE * stance.tolerance()
            && height <= query.ground_height + stance.step)
        {
            return None;
        }
        let bearer = if first_lean > second_lean { first } else { second };
        let footing = Footing {
            collider: bearer.collider,
            body: stance.body_of(bearer.collider),
            height,
            normal,
            contact: bearer.point,
        };
        Some(Crease { footing, correction: across * sideways })
    }
}
