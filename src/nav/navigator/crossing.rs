//! Getting across a link.

use rapier3d::prelude::{Real, Vector};

use super::drop_guard::Guard;
use super::pace::{drive, is_settled, time_to_fall, top_speed};
use super::route::Crossing;
use crate::math::{capped, flatten};
use crate::nav::link::LadderSides;
use crate::nav::mesh::{RUN_UP, leap_length};
use crate::{LinkKind, Movement, Senses, WalkerState};

/// It has failed if it takes this many seconds longer than it would at the lesser of this share of its top speed and
/// this many m/s, for a default walker.
const GRACE_TIME: Real = 1.5;
const SLOWEST_SHARE: Real = 0.5;
const SLOWEST: Real = 1.0;
/// It is across once it stands within this many radii of the far end, which it is on the very lip of a ledge.
const LANDING_REACH: Real = 4.0;
/// It aims to be over the far end after this share of the time that it has left in the air.
const EARLY: Real = 0.8;
/// It steps off an edge at no less than this many m/s, for a default walker. Faster, it could overshoot a small landing.
const STEPPING_OFF: Real = 1.2;

#[derive(PartialEq)]
pub(super) enum Outcome {
    Going,
    Across,
    Failed,
}

impl Crossing {
    pub(super) fn advance(
        &mut self,
        senses: &Senses<'_>,
        movement: &mut Movement<'_>,
        max_drop: Option<Real>,
    ) -> Outcome {
        let walker = senses.walker();
        let up = senses.up();
        let remaining = self.to - senses.feet();
        let (way, distance) = flatten(remaining, up).normalize_and_length();
        self.seconds += senses.dt();
        self.has_left_ground |= !is_settled(senses);
        // A dive takes it far below the height that it floats at.
        let is_level = remaining.dot(up).abs() < walker.config().ground.step_height.max(walker.config().body.radius)
            || (walker.state() == WalkerState::Swimming
                && remaining.dot(up) > 0.0
                && self.to.dot(up) < self.from.dot(up));
        let is_near = distance < LANDING_REACH * walker.config().body.radius && is_level;
        // The feet take a low drop without leaving the ground.
        let is_down = self.kind == LinkKind::Drop && remaining.dot(up) > 0.25 * (self.to - self.from).dot(up);
        if is_settled(senses) && (self.has_left_ground || self.kind == LinkKind::Walk || is_down) && is_near {
            return Outcome::Across;
        }
        // From a ledge part of the way up, it jumps again.
        let has_gained = (senses.feet() - self.from).dot(up) > walker.config().ground.step_height;
        if self.kind == LinkKind::Mantle && walker.is_grounded() && has_gained && remaining.dot(up) > 0.0 {
            self.has_left_ground = false;
        }
        let has_come_down = is_settled(senses) && self.has_left_ground && self.kind != LinkKind::Walk;
        let slowest = (SLOWEST_SHARE * top_speed(senses, movement)).min(SLOWEST * senses.scale());
        let is_overdue = (self.seconds - GRACE_TIME) * slowest > self.from.distance(self.to);
        if has_come_down || (is_overdue && walker.state() != WalkerState::Climbing) {
            return Outcome::Failed;
        }

        if !matches!(self.kind, LinkKind::Ladder | LinkKind::ClimbOut) {
            movement.keep_off_ladders();
        }
        let onward = flatten(self.to - self.from, up).normalize_or_zero();
        let top_speed = top_speed(senses, movement);
        let velocity = match self.kind {
            LinkKind::Ladder => return self.climb_ladder(senses, movement, onward),
            LinkKind::Mantle | LinkKind::ClimbOut => {
                if self.kind == LinkKind::Mantle && walker.is_grounded() {
                    movement.jump();
                }
                if remaining.dot(up) < 0.0 { self.velocity_to_land(senses) } else { at_lip(senses, way) * top_speed }
            }
            LinkKind::Game => Vector::ZERO,
            LinkKind::Walk => {
                max_drop.map_or(way, |max_drop| Guard::by_rays(senses, max_drop).safe_part(way)) * top_speed
            }
            LinkKind::Drop if walker.is_grounded() => {
                onward * (distance / time_to_fall(senses, 0.0, -remaining.dot(up))).max(STEPPING_OFF * senses.scale())
            }
            LinkKind::Jump if walker.is_grounded() => {
                let seconds = time_to_fall(senses, senses.jump_speed(), -remaining.dot(up));
                let is_in_reach =
                    distance <= leap_length(walker.config(), senses.relative_velocity().dot(way), top_speed, seconds);
                let run = (senses.feet() + senses.relative_velocity() * senses.dt() - self.from).dot(onward);
                // The game's own links may start on the very edge.
                let is_at_edge = self.id.is_some() || run > RUN_UP * walker.config().body.radius;
                if is_in_reach || is_at_edge || !walker.hits().is_empty() {
                    movement.jump();
                }
                way * if is_in_reach { distance / seconds } else { top_speed }
            }
            LinkKind::Drop | LinkKind::Jump => self.velocity_to_land(senses),
        };
        drive(senses, movement, capped(velocity, top_speed), onward);
        Outcome::Going
    }

    /// Makes for the start of its ladder instead.
    pub(super) fn turn_back(&mut self, up: Vector) {
        let sides = self.sides(up);
        self.ladder =
            Some(LadderSides { starts_in_front: sides.ends_in_front, ends_in_front: sides.starts_in_front, ..sides });
        (self.from, self.to, self.seconds, self.is_turned_back) = (self.to, self.from, 0.0, true);
    }

    fn sides(&self, up: Vector) -> LadderSides {
        let (goes_up, onward) =
            ((self.to - self.from).dot(up) > 0.0, flatten(self.to - self.from, up).normalize_or_zero());
        self.ladder.unwrap_or(LadderSides {
            front: if goes_up { -onward } else { onward },
            starts_in_front: goes_up,
            ends_in_front: !goes_up,
        })
    }

    /// The level velocity that has it over the far end a little before it comes down to that.
    fn velocity_to_land(&self, senses: &Senses<'_>) -> Vector {
        let (up, remaining) = (senses.up(), self.to - senses.feet());
        flatten(remaining, up) / (EARLY * time_to_fall(senses, senses.relative_velocity().dot(up), -remaining.dot(up)))
    }

    fn climb_ladder(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>, onward: Vector) -> Outcome {
        let (walker, top_speed) = (senses.walker(), top_speed(senses, movement));
        let LadderSides { front, starts_in_front, ends_in_front } = self.sides(senses.up());
        let (above_end, step) = ((senses.feet() - self.to).dot(senses.up()), walker.config().ground.step_height);
        let is_by_end = above_end.abs() < (senses.feet() - self.from).dot(senses.up()).abs();
        let velocity = if walker.state() == WalkerState::Climbing {
            // A floor that is behind its back, across a hatch, takes a jump.
            if ends_in_front
                && (0.0..step).contains(&above_end)
                && senses.ground_under(senses.feet(), 2.0 * step).is_none()
            {
                movement.jump();
            }
            front * if ends_in_front && above_end > 0.0 { top_speed } else { -top_speed }
        } else if is_by_end {
            capped(self.velocity_to_land(senses), top_speed)
        } else {
            front * if starts_in_front { -top_speed } else { top_speed }
        };
        drive(senses, movement, velocity, if velocity == Vector::ZERO { onward } else { velocity });
        Outcome::Going
    }
}

/// The way to push to get up a wall that is about `way`. Pushed at a slant, it would slide along that.
fn at_lip(senses: &Senses<'_>, way: Vector) -> Vector {
    if senses.walker().state() == WalkerState::Hanging {
        return senses.facing();
    }
    let config = senses.walker().config();
    let waist = senses.feet() + senses.up() * (0.5 * config.body.height);
    let wall = senses.cast_ray(waist, way, LANDING_REACH * config.body.radius);
    wall.and_then(|wall| flatten(-wall.normal, senses.up()).try_normalize()).unwrap_or(way)
}
