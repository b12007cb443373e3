//! One tick's move among things: contacts, then constraints, then a solve, then the footing where that leads.

use rapier3d::prelude::*;

use super::contacts::Contacts;
use super::crease::Crease;
use super::resting::Clipped;
use super::solver::{Constraints, solve_level, solve_whole};
use super::travel::{Drive, Travel};
use crate::walker::sense::{Barrier, Footing, GroundAnswer, GroundQuery, Scope, SenseCache, Stance, Surroundings};
use crate::walker::state::HitList;

pub struct Slide<'a> {
    pub contacts: Contacts<'a>,
    yaw: Real,
    pub constraints: Constraints,
    /// The limit that the ground set on a first try, if it set one.
    barrier: Option<Barrier>,
    pub clipped: Clipped,
    /// The question about the ground along the clipped velocity, and its answer.
    pub query: GroundQuery,
    pub answer: GroundAnswer,
    /// It holds the walker in place of the answer's footing.
    pub crease: Option<Crease>,
}

impl<'a> Slide<'a> {
    /// `query` is for the `wanted` velocity. A slide is large, so it is made here and then run where it stands.
    #[inline]
    pub fn new(stance: &'a Stance<'a>, query: GroundQuery, wanted: Vector, drive: &Drive) -> Self {
        Self {
            contacts: Contacts { is_exact: drive.is_exact, ..Contacts::new(stance, &query, wanted) },
            yaw: drive.yaw,
            constraints: Constraints::new(),
            barrier: None,
            clipped: Clipped::free(wanted),
            query,
            answer: GroundAnswer::default(),
            crease: None,
        }
    }

    /// Runs it for a walker that is off the ground.
    #[inline]
    pub fn run_in_air(&mut self, scope: Scope, cache: &mut SenseCache) {
        let (stance, platform) = (self.contacts.stance, self.query.platform_velocity);
        self.run(scope, cache, &|velocity| GroundQuery::falling(stance, velocity, platform));
    }

    /// `query_at` gives the question about the ground for another velocity.
    pub fn run(&mut self, scope: Scope, cache: &mut SenseCache, query_at: &dyn Fn(Vector) -> GroundQuery) {
        let stance = self.contacts.stance;
        let on_ground = self.query.on_ground;
        let platform = self.query.platform_velocity;
        if !scope.only_ground {
            let of_movers = if cache.open.was_calm() { 0.0 } else { stance.longest_move_nearby(platform) };
            self.contacts.approach = of_movers.max(platform.length() * stance.dt);
        }
        let mut near = Surroundings::new(stance, scope);
        near.gather_for_tick(&self.query, &self.contacts.region(), &mut cache.shortlist);
        self.contacts.sense(&near);
        if stance.load_lift.is_some() {
            self.yaw = self.contacts.add_those_of_loads(self.yaw);
        }
        self.solve(&near, query_at);

        // The ground where that leads may be too steep or have no headroom, which takes a second solve.
        let GroundAnswer { footing, steep, barrier } = self.answer;
        let under_roof =
            || self.contacts.barrier_under_roof(&near, self.query.velocity, &footing.filter(|_| on_ground)?);
        let barrier = barrier.or_else(under_roof);
        if let Some(slope) = steep.filter(|_| on_ground || footing.is_none()) {
            self.contacts.add_slope(&slope, &self.query);
        }
        self.crease = self.find_crease();
        let is_hindered = match on_ground {
            true => barrier.is_some() && self.crease.is_none(),
            false => footing.is_none() && (steep.is_some() || barrier.is_some()),
        };
        if is_hindered {
            self.barrier = barrier;
            self.solve(&near, query_at);
            self.crease = self.find_crease();
        }
    }

    fn solve(&mut self, near: &Surroundings<'a>, query_at: &dyn Fn(Vector) -> GroundQuery) {
        let Self { contacts, constraints, .. } = self;
        let Contacts { stance, wanted, .. } = *contacts;
        contacts.constrain(contacts.list.len(), self.barrier, constraints);
        let past_walls = solve_level(stance, constraints, wanted);
        self.clipped = if contacts.query.on_ground {
            Clipped::free(past_walls)
        } else {
            // A closing wedge must not shoot the walker out.
            let solid = contacts.list.iter().filter(|contact| contact.is_solid());
            let fastest_squared = solid.map(|contact| contact.velocity.length_squared()).fold(0.0, Real::max);
            contacts.settle(solve_whole(
                stance,
                constraints,
                past_walls,
                (wanted.length_squared() + fastest_squared).sqrt(),
            ))
        };
        self.query = query_at(self.clipped.velocity);
        self.answer = near.find_footing(&self.query);
    }

    fn find_crease(&self) -> Option<Crease> {
        // A fall is stopped at the crease, so it is the wanted fall that reaches it.
        let wanted_drop = if self.query.on_ground { Real::MIN } else { self.contacts.query.drop };
        let query = GroundQuery { drop: self.query.drop.max(wanted_drop), ..self.query };
        self.contacts.crease(&query, self.answer.footing.as_ref())
    }

    /// What holds the feet at the end of the tick.
    #[inline]
    pub fn footing(&self) -> Option<Footing> {
        self.crease.as_ref().map(|crease| crease.footing).or(self.answer.footing)
    }

    /// Adds to `travel` and `hits` what the walker did to the contacts, and they to it, with its feet `ground_height`
    /// below their ground.
    #[inline]
    pub fn describe(&self, ground_height: Option<Real>, acceleration: Vector, travel: &mut Travel, hits: &mut HitList) {
        travel.yaw = self.yaw;
        if !self.contacts.list.is_empty() {
            travel.shove = self.contacts.shove();
            travel.is_crushed = self.contacts.crush(ground_height);
            travel.headroom = ground_height.and_then(|height| self.contacts.headroom(height));
            self.contacts.add_hits(self.barrier, self.clipped.velocity, acceleration, hits);
        }
    }
}
