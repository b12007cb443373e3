//! Taking a place on a ring round a target, evenly with the other walkers who are there.

use std::f32::consts::TAU;

use rapier3d::glamx::Vec2;
use rapier3d::prelude::{Collider, Ray, Real, Vector};

use super::bodies::is_fixed;
use super::choice::Choice;
use super::goal::Goal;
use super::obstacles::solids_of;
use super::terrain::Terrain;
use crate::math::{LevelAxes, atan2, flatten, sin_cos};

/// How often it looks where the others are, in seconds.
const INTERVAL: Real = 0.1;
/// A walker is one of the ring if it is within this many times the distance, and this many radii more.
const RING_WIDTH: Real = 1.5;
const RING_RADII: Real = 3.0;
/// The ring is tried in this many sectors, and they share out those that can be stood in.
const SECTORS: u8 = 24;
/// It aims no further round than this many sectors, so that it goes round the target and not through it.
const FURTHEST_ROUND: Real = 3.0;
/// The ring keeps this many radii outside a target that is too large for it.
const OUTSIDE_TARGET: Real = 2.0;

impl Choice {
    /// Its place on the ring.
    pub(super) fn surround(&mut self, terrain: &Terrain<'_>, target: &Goal, distance: Real) -> Vector {
        self.next_in -= terrain.senses.dt();
        if self.next_in <= 0.0 {
            (self.offset, self.next_in) = (None, INTERVAL);
        }
        target.point + *self.offset.get_or_insert_with(|| Ring { terrain, target, distance }.own_place() - target.point)
    }
}

/// Places round it are counted in sectors, from an axis that every walker shares.
struct Ring<'a> {
    terrain: &'a Terrain<'a>,
    target: &'a Goal,
    distance: Real,
}

impl Ring<'_> {
    fn own_place(&self) -> Vector {
        let senses = self.terrain.senses;
        let own = self.sector_of(senses.feet());
        let is_free = |sector: &u8| self.free_place_at(Real::from(*sector) + 0.5).is_some();
        let free: Vec<_> = (0..SECTORS).filter(is_free).map(Real::from).collect();
        if free.is_empty() {
            return self.terrain.end_from(self.target.point, self.way_at(own), self.distance);
        }
        // With the other sectors cut out, what is left is a shorter ring.
        let length = free.len() as Real;
        let along = |sector: Real| free.iter().map(|first| (sector - first).clamp(0.0, 1.0)).sum::<Real>();
        let from_own = |other: Vector| (along(self.sector_of(other)) - along(own)).rem_euclid(length);
        let others: Vec<_> = self.other_members().into_iter().map(from_own).collect();
        // Of all even rings that keep their order, this is the one that moves them least. Each works out the same one.
        let count = (others.len() + 1) as Real;
        let turn = (others.iter().sum::<Real>() - 0.5 * length * (count - 1.0)) / count;
        let place = (along(own) + turn.clamp(-FURTHEST_ROUND, FURTHEST_ROUND)).rem_euclid(length);
        let first = free[(place as usize).min(free.len() - 1)];
        let place = self.free_place_at(first + place.fract()).or_else(|| self.free_place_at(first + 0.5));
        place.unwrap_or(senses.feet())
    }

    fn sector_of(&self, point: Vector) -> Real {
        let offset = LevelAxes::shared(self.terrain.senses.up()).project(point - self.target.point);
        atan2(offset.y, offset.x).rem_euclid(TAU) * Real::from(SECTORS) / TAU
    }

    fn way_at(&self, sector: Real) -> Vector {
        let (sin, cos) = sin_cos(sector * TAU / Real::from(SECTORS));
        LevelAxes::shared(self.terrain.senses.up()).to_world(Vec2::new(cos, sin))
    }

    /// How far out the ring is along `way`.
    fn radius_along(&self, way: Vector) -> Real {
        let (senses, body) = (self.terrain.senses, self.terrain.senses.walker().config().body);
        let depth_of = |solid: &Collider| {
            let bounds = solid.compute_aabb();
            let far = bounds.center().distance(self.target.point) + bounds.half_extents().length();
            let level = self.target.point + senses.up() * (bounds.center() - self.target.point).dot(senses.up());
            Some(far - solid.shape().cast_ray(solid.position(), &Ray::new(level + way * far, -way), far, true)?)
        };
        // A place on a deck is not within its body.
        let solids = solids_of(senses, self.target.body);
        let is_within = solids.clone().any(|solid| solid.shape().contains_point(solid.position(), self.chest()));
        let solids = solids.filter(|_| is_within);
        solids.filter_map(depth_of).map(|depth| depth + OUTSIDE_TARGET * body.radius).fold(self.distance, Real::max)
    }

    /// A point that is within a target, whether that is given at its feet or at its middle.
    fn chest(&self) -> Vector {
        let senses = self.terrain.senses;
        let config = senses.walker().config();
        self.target.point + senses.up() * (config.ground.step_height + 0.5 * config.body.radius)
    }

    /// Where it would stand, if there is ground and no wall hides the target from there.
    fn free_place_at(&self, sector: Real) -> Option<Vector> {
        let (senses, way) = (self.terrain.senses, self.way_at(sector));
        let radius = self.radius_along(way);
        let place = self.terrain.ground_below(self.target.point + way * radius)?;
        let hit = senses.cast_ray(self.chest() + way * radius, -way, radius);
        let is_wall = |collider: &Collider| {
            is_fixed(senses, collider.parent()) && !collider.shape().contains_point(collider.position(), self.chest())
        };
        let other = hit.filter(|hit| hit.body.is_none() || hit.body != self.target.body);
        (!other.and_then(|hit| senses.view().colliders().get(hit.collider)).is_some_and(is_wall)).then_some(place)
    }

    fn other_members(&self) -> Vec<Vector> {
        let (senses, body) = (self.terrain.senses, self.terrain.senses.walker().config().body);
        let reach_along = |way: Vector| RING_WIDTH * self.radius_along(way) + RING_RADII * body.radius;
        let is_near = |feet: Vector| {
            let (way, distance) = flatten(feet - self.target.point, senses.up()).normalize_and_length();
            distance < reach_along(way)
        };
        let mut members = Vec::new();
        if is_near(senses.feet()) {
            let reach = (0..SECTORS).map(|sector| reach_along(self.way_at(sector.into()))).fold(0.0, Real::max);
            senses.each_movable(self.target.point - senses.up() * body.height, reach, 2.0 * body.height, |other| {
                let main = other.rigid_body.colliders().first().and_then(|it| senses.view().colliders().get(*it));
                let is_main = main.is_some_and(|main| std::ptr::eq(main, other.collider));
                let is_walker = other.is_walker && is_main && Some(other.body) != self.target.body;
                members.extend(Some(other.rigid_body.translation()).filter(|feet| is_walker && is_near(*feet)));
            });
        }
        members
    }
}
