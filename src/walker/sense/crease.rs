//! The line where two steep things meet, which is ground as steep as that line.

use rapier3d::prelude::*;

use super::clip::EASING_SPEED;
use super::obstacles::{Kind, Obstacle, Obstacles, UPRIGHT};
use super::search::{Footing, Search};
use crate::walker::tick::Tick;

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
    pub(in crate::walker) fn centred(&self, tick: &Tick, velocity: Vector) -> Vector {
        let easing = EASING_SPEED * tick.unit;
        let centring = (self.correction * tick.inv_dt).clamp_length_max(easing);
        (velocity + centring).clamp_length_max(velocity.length().max(easing))
    }
}

impl Obstacles<'_> {
    /// The crease that holds the walker at the end of `search`, unless the ground that was `found` there is above it.
    pub fn crease(&self, search: &Search, found: Option<&Footing>) -> Option<Crease> {
        let tick = self.tick;
        let is_side = |obstacle: &&Obstacle| matches!(obstacle.kind, Kind::Face | Kind::Bevel);
        let mut highest: Option<Crease> = None;
        for (index, first) in self.list.iter().enumerate().filter(|(_, first)| is_side(first)) {
            for second in self.list[..index].iter().filter(is_side) {
                let crease =
                    self.crease_between(first, second, search).filter(|crease| search.reaches(tick, &crease.footing));
                highest = crease
                    .filter(|it| highest.as_ref().is_none_or(|best| it.footing.height > best.footing.height))
                    .or(highest);
            }
        }
        // Where a crease rises out of a floor, the walker that pushes that way takes it.
        highest.filter(|crease| {
            let climbs = tick.gradient(crease.footing.normal).dot(self.wanted) > 0.0;
            let margin = if climbs && search.on_ground { -tick.skin() } else { tick.skin() };
            let is_on_line = crease.correction.length() <= tick.skin();
            found.is_none_or(|found| is_on_line && crease.footing.height > found.height + margin)
        })
    }

    fn crease_between(&self, first: &Obstacle, second: &Obstacle, search: &Search) -> Option<Crease> {
        let tick = self.tick;
        if self.lean_of(first).max(self.lean_of(second)) <= UPRIGHT {
            return None;
        }
        let (line, sine) = first.normal.cross(second.normal).normalize_and_length();
        let normal = tick.up.reject_from_normalized(line).try_normalize()?;
        let across = line.cross(normal);
        // They hold it up only if they are on opposite sides of it.
        let [first_side, second_side] = [first, second].map(|side| side.normal.dot(across));
        if sine < LEAST_ANGLE || !tick.is_walkable(normal) || first_side * second_side >= 0.0 {
            return None;
        }

        // Solve for the sideways and the upward move that close both gaps.
        let gap_after =
            |side: &Obstacle| side.gap + (search.velocity - tick.flatten(side.velocity)).dot(side.normal) * tick.dt;
        let (first_lean, second_lean) = (self.lean_of(first), self.lean_of(second));
        let determinant = first_side * second_lean - second_side * first_lean;
        let sideways = (gap_after(second) * first_lean - gap_after(first) * second_lean) / determinant;
        let height = (gap_after(first) * second_side - gap_after(second) * first_side) / determinant;
        let opens_upwards = determinant * first_side > 0.0;
        if !(opens_upwards
            && sideways.abs() <= IN_CREASE * tick.tolerance()
            && height <= search.ground_height + tick.step)
        {
            return None;
        }
        let bearer = if first_lean > second_lean { first } else { second };
        let footing = Footing {
            collider: bearer.collider,
            body: tick.body_of(bearer.collider),
            height,
            normal,
            contact: bearer.point,
        };
        Some(Crease { footing, correction: across * sideways })
    }
}
