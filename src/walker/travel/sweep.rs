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
        let near = Surroundings::gather(tick, &region, Scope { walkers: true, unindexed: cache.begin_search() });
        let mut obstacles = Obstacles::sense(&near, &search, wanted);

        let mut clipped = obstacles.clip_airborne();
        search = search_at(clipped.velocity);
        let mut found = near.find_footing(&search);
        if let (Some(slope), None) = (found.steep, found.footing) {
            obstacles.add_slope(&slope, &search);
            clipped = obstacles.clip_airborne();
            search = search_at(clipped.velocity);
            found = near.find_footing(&search);
        }
        Self { obstacles, clipped, search, footing: found.footing }
    }

    /// Adds to `travel` what the walker did to the obstacles, and they to it.
    #[inline]
    pub fn describe(&self, acceleration: Vector, travel: &mut Travel) {
        travel.shove = self.obstacles.shove();
        travel.is_crushed = self.obstacles.crush(self.footing.map(|footing| footing.height));
        self.obstacles.add_hits(self.clipped.velocity, acceleration, &mut travel.hits);
    }
}
