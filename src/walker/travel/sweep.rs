//! What a walker that is off the ground meets in one tick.

use rapier3d::prelude::*;

use super::outcome::Travel;
use crate::walker::hits::Hits;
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
    /// It is large, so it is made here and then [run](Self::run) where it stands.
    #[inline(always)]
    pub fn new(tick: &'a Tick<'a>, wanted: Vector, platform_velocity: Vector) -> Self {
        let search = Search::falling(tick, wanted, platform_velocity);
        Self { obstacles: Obstacles::new(tick, &search, wanted), clipped: Clipped::free(wanted), search, footing: None }
    }

    pub fn run(&mut self, tick: &'a Tick<'a>, cache: &mut OpenGroundCache) {
        let Self { obstacles, clipped, search, footing } = self;
        let unhindered = *search;
        let search_at = |velocity: Vector| Search::falling(tick, velocity, unhindered.platform_velocity);
        let through_world = clipped.velocity + unhindered.platform_velocity;
        let is_open = cache.finds_clear(tick, None, through_world);
        cache.pass_time(tick.view, tick.body, &tick.config);
        if is_open && !cache.has_walker_near() {
            return;
        }
        let mut near = Surroundings::new(
            tick,
            Scope { walkers: true, only_walkers: is_open, unindexed: cache.begin_search(), ..Scope::default() },
        );
        near.gather_for_tick(search, clipped.velocity, cache.shortlist());
        obstacles.sense(&near);

        *clipped = obstacles.clip_airborne();
        *search = search_at(clipped.velocity);
        let mut found = near.find_footing(search);
        if found.footing.is_none() && (found.steep.is_some() || found.barrier.is_some()) {
            found.steep.inspect(|slope| obstacles.add_slope(slope, search));
            found.barrier.inspect(|barrier| obstacles.add_barrier(*barrier));
            *clipped = obstacles.clip_airborne();
            *search = search_at(clipped.velocity);
            found = near.find_footing(search);
        }
        // Its fall was stopped at the crease, so it is the wanted fall that reaches it.
        let whole_fall = Search { drop: search.drop.max(unhindered.drop), ..*search };
        let crease = obstacles.crease(&whole_fall, found.footing.as_ref());
        *footing = crease.map(|crease| crease.footing).or(found.footing);
    }

    /// Adds to `travel` and `hits` what the walker did to the obstacles, and they to it.
    #[inline]
    pub fn describe(&self, acceleration: Vector, travel: &mut Travel, hits: &mut Hits) {
        travel.shove = self.obstacles.shove();
        travel.is_crushed = self.obstacles.crush(self.footing.map(|footing| footing.height));
        self.obstacles.add_hits(self.clipped.velocity, acceleration, hits);
    }
}
