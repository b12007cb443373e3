//! What the game is told of the obstacles: which the walker runs into, and whether they leave it room.

use rapier3d::prelude::*;

use super::clip::CEILING;
use super::obstacles::{Kind, Obstacle, Obstacles};
use crate::walker::hits::{Hits, add_hit};
use crate::walker::state::WalkerHit;

/// Closing slower than this, in units a second, is rounding. Without it, running along a wall would hit it.
const LEAST_CLOSING: Real = 0.01;
/// With this much less room than it needs, in units, a walker is crushed. It is more than the solver ever lets it sink.
const CRUSH_DEPTH: Real = 0.05;

impl Obstacles<'_> {
    /// Adds what stood in the way of a tick that was clipped to `velocity`, and in which the walker had `acceleration`.
    pub(in crate::walker) fn add_hits(&self, velocity: Vector, acceleration: Vector, hits: &mut Hits) {
        let tick = self.tick;
        for (index, obstacle) in
            self.list.iter().enumerate().filter(|(_, obstacle)| !matches!(obstacle.kind, Kind::Hooked | Kind::Bevel))
        {
            let stops_as_wall = obstacle.kind == Kind::Edge && self.search.on_ground;
            let (normal, gap) =
                if stops_as_wall { self.level_approach(obstacle) } else { (obstacle.normal, obstacle.gap) };
            let closing = (obstacle.velocity - self.wanted).dot(normal);
            let gap_after = gap - (obstacle.velocity - velocity).dot(normal) * tick.dt;
            if closing <= LEAST_CLOSING * tick.unit || closing * tick.dt <= gap || gap_after > tick.tolerance() {
                continue;
            }
            // The wanted velocity is the one half-way through the tick.
            let from_midway = gap.max(0.0) / closing - 0.5 * tick.dt;
            // Nearer things may already have turned it aside.
            let rise = self.wanted.dot(tick.up);
            let approach = self.clip_horizontal(&self.list[..index], tick.flatten(self.wanted), rise) + tick.up * rise;
            let speed = (obstacle.velocity - approach - acceleration * from_midway).dot(normal).max(0.0);
            add_hit(hits, WalkerHit { collider: obstacle.collider, point: tick.feet + obstacle.point, normal, speed });
        }
    }

    /// Whether a ceiling and the ground, or two things that face each other, are too close together for the walker.
    pub fn crush(&self, ground_height: Option<Real>) -> bool {
        let least_room = -CRUSH_DEPTH * self.tick.unit;
        let pressing = || self.list.iter().filter_map(|obstacle| Some((obstacle, self.room_to(obstacle)?)));
        pressing().any(|(obstacle, room)| {
            let downwards = -self.lean_of(obstacle);
            let is_too_low =
                downwards > CEILING && ground_height.is_some_and(|height| room / downwards - height < least_room);
            let is_opposed = |(other, its_room): (&Obstacle, Real)| {
                other.normal.dot(obstacle.normal) < -CEILING && room + its_room < least_room
            };
            is_too_low || (room < 0.0 && pressing().any(is_opposed))
        })
    }

    /// The distance from the capsule to `obstacle`, if that can press on it.
    fn room_to(&self, obstacle: &Obstacle) -> Option<Real> {
        let tick = self.tick;
        let is_solid = match obstacle.kind {
            Kind::Face | Kind::Edge => true,
            Kind::Walker | Kind::ShortWalker | Kind::Loose | Kind::Bevel => false,
            Kind::Hooked => {
                let pair = tick.view.narrow_phase.contact_pair(tick.collider, obstacle.collider);
                pair.is_some_and(ContactPair::has_any_active_contact)
            }
        };
        is_solid.then(|| tick.towards_axis(obstacle.point).dot(obstacle.normal) - tick.radius)
    }
}
