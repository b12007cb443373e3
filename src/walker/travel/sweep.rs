//! What a walker that is off the ground meets in one tick.

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use super::outcome::Travel;
use crate::walker::sense::{Clipped, Footing, Obstacles, OpenGroundCache, Scope, Search, Surroundings};
use crate::walker::tick::Tick;

pub(super) struct Sweep<'a> {
    obstacles: Obstacles<'a>,
    pub clipped: Clipped,
    /// The search for ground along the clipped velocity, and the walkable ground that the feet reach.
    pub search: Search,
    pub footing: Option<Footing>,
}

impl<'a> Sweep<'a> {
    #[inline]
    pub fn new(tick: &'a Tick<'a>, wanted: Vector, platform_velocity: Vector, cache: &mut OpenGroundCache) -> Self {
        let search_at = |velocity: Vector| Search::falling(tick, velocity, platform_velocity);
        let mut search = search_at(wanted);
        let region = search.region(tick).merged(&Obstacles::region(tick, wanted));
        let near = Surroundings::gather(
            tick,
            &region,
            Scope { walkers: true, unindexed: cache.begin_search(), resting_on: None },
        );
        let mut obstacles = Obstacles::sense(&near, &search, wanted);

        let mut clipped = obstacles.clip_airborne();
        search = search_at(clipped.velocity);
        let mut found = near.find_footing(&search);
        if found.footing.is_none() && (found.steep.is_some() || found.barrier.is_some()) {
            found.steep.inspect(|slope| obstacles.add_slope(slope, &search));
            found.barrier.inspect(|barrier| obstacles.add_barrier(*barrier));
            clipped = obstacles.clip_airborne();
            search = search_at(clipped.velocity);
            found = near.find_footing(&search);
        }
        // Its fall was stopped at the crease, so it is the wanted fall that reaches it.
        let unhindered = Search { drop: search.drop.max(search_at(wanted).drop), ..search };
        let crease = obstacles.crease(&unhindered, found.footing.as_ref());
        Self { obstacles, clipped, search, footing: crease.map(|crease| crease.footing).or(found.footing) }
    }

    /// Adds to `travel` what the walker did to the obstacles, and they to it.
    #[inline]
    pub fn describe(&self, acceleration: Vector, travel: &mut Travel) {
        travel.shove = self.obstacles.shove();
        travel.is_crushed = self.obstacles.crush(self.footing.map(|footing| footing.height));
        self.obstacles.add_hits(self.clipped.velocity, acceleration, &mut travel.hits);
    }
}
