//! Getting across a link.

use rapier3d::prelude::{Real, Vector};

use super::drop_guard::safe_part;
use super::pace::{drive, top_speed};
use super::route::Crossing;
use crate::math::{capped, flatten};
use crate::{LinkKind, Movement, Senses};

/// It has failed if it takes this many seconds longer than it would at the lesser of this share of its top speed and
/// this many m/s, for a default walker.
const GRACE_TIME: Real = 1.5;
const SLOWEST_SHARE: Real = 0.5;
const SLOWEST: Real = 1.0;
/// It is across once it stands within this many radii of the far end.
const LANDING_REACH: Real = 3.0;
/// It aims to be over the far end after this share of the time that it has left in the air.
const EARLY: Real = 0.8;
/// It steps off an edge at no less than this share of its top speed.
const STEPPING_OFF: Real = 0.4;

#[derive(PartialEq)]
pub(super) enum Outcome {
    Going,
    Across,
    Failed,
}

impl Crossing {
    pub(super) fn new(kind: LinkKind, from: Vector, to: Vector) -> Self {
        Self { kind, from, to, seconds: 0.0, has_left_ground: false }
    }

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
        self.has_left_ground |= !walker.is_grounded();
        let is_near =
            distance < LANDING_REACH * walker.config().body.radius && remaining.dot(up).abs() < 0.5 * walker.height();
        if walker.is_grounded() && (self.has_left_ground || self.kind == LinkKind::Walk) && is_near {
            return Outcome::Across;
        }
        let has_come_down = walker.is_grounded() && self.has_left_ground && self.kind != LinkKind::Walk;
        let slowest = (SLOWEST_SHARE * top_speed(senses, movement)).min(SLOWEST * senses.scale());
        if has_come_down || (self.seconds - GRACE_TIME) * slowest > self.from.distance(self.to) {
            return Outcome::Failed;
        }

        let onward = flatten(self.to - self.from, up).normalize_or_zero();
        let top_speed = top_speed(senses, movement);
        let velocity = match self.kind {
            LinkKind::Ladder => onward * top_speed,
            LinkKind::Walk => max_drop.map_or(way, |max_drop| safe_part(senses, way, max_drop)) * top_speed,
            LinkKind::Drop if walker.is_grounded() => {
                onward * (distance / time_to_fall(senses, 0.0, -remaining.dot(up))).max(STEPPING_OFF * top_speed)
            }
            LinkKind::Jump if walker.is_grounded() => {
                movement.jump();
                way * (distance / time_to_fall(senses, senses.jump_speed(), -remaining.dot(up)))
            }
            LinkKind::Drop | LinkKind::Jump => {
                way * (distance
                    / (EARLY * time_to_fall(senses, senses.relative_velocity().dot(up), -remaining.dot(up))))
            }
        };
        drive(senses, movement, capped(velocity, top_speed), onward);
        Outcome::Going
    }
}

/// How long it takes to come down `drop`, from rising at `rise`, or else to reach its top.
/// It is never less than two ticks.
fn time_to_fall(senses: &Senses<'_>, rise: Real, drop: Real) -> Real {
    let pull = -senses.gravity().dot(senses.up());
    senses.walker().config().air.time_in_air(pull, rise, drop).max(2.0 * senses.dt())
}
