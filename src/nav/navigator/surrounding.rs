//! Taking a place on a ring round a target, evenly with the other walkers who are there.

use std::f32::consts::{PI, TAU};

use rapier3d::glamx::Vec2;
use rapier3d::prelude::{Real, Vector};

use super::choice::Choice;
use super::goal::Goal;
use super::terrain::Terrain;
use crate::math::{LevelAxes, atan2, sin_cos};

/// How often it looks where the others are, in seconds.
const INTERVAL: Real = 0.1;
/// A walker is one of the ring if it is within this many times the distance, and this many radii more.
const RING_WIDTH: Real = 1.5;
const RING_RADII: Real = 3.0;
/// It aims no further round than this many radians, so that it goes round the target and not through it.
const FURTHEST_ROUND: Real = 0.8;

impl Choice {
    /// Its place on the ring.
    pub(super) fn surround(&mut self, terrain: &Terrain<'_>, target: &Goal, distance: Real) -> Vector {
        self.next_in -= terrain.senses.dt();
        if self.next_in <= 0.0 {
            (self.offset, self.next_in) = (None, INTERVAL);
        }
        target.point + *self.offset.get_or_insert_with(|| offset_on_ring(terrain, target, distance))
    }
}

fn offset_on_ring(terrain: &Terrain<'_>, target: &Goal, distance: Real) -> Vector {
    let (senses, level) = (terrain.senses, LevelAxes::shared(terrain.senses.up()));
    let body = senses.walker().config().body;
    let own = level.project(senses.feet() - target.point).normalize_or(Vec2::X);
    let reach = RING_WIDTH * distance + RING_RADII * body.radius;
    // Angles are from its own, which is the first.
    let mut angles = vec![0.0];
    if target.gap(senses) < reach {
        senses.each_movable(target.point - senses.up() * body.height, reach, 2.0 * body.height, |other| {
            let offset = level.project(other.rigid_body.translation() - target.point);
            let is_main = other.rigid_body.colliders().first().and_then(|it| senses.view().colliders().get(*it));
            let is_member = other.is_walker && Some(other.body) != target.body && offset.length() < reach;
            if is_member && is_main.is_some_and(|main| std::ptr::eq(main, other.collider)) {
                angles.push(atan2(own.perp_dot(offset), own.dot(offset)).rem_euclid(TAU));
            }
        });
    }
    angles.sort_by(Real::total_cmp);
    // Of all even rings that keep their order, this is the one that moves them least. Each works out the same one.
    let count = angles.len() as Real;
    let turn = angles.iter().sum::<Real>() / count - PI * (count - 1.0) / count;
    let (sin, cos) = sin_cos(turn.clamp(-FURTHEST_ROUND, FURTHEST_ROUND));
    let offset = level.to_world(Vec2::new(cos, sin).rotate(own));
    terrain.end_from(target.point, offset, distance) - target.point
}
