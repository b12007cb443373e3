//! The part of the world that is recorded round a player, and that a replay works in.

use rapier3d::prelude::*;

use crate::net::history::{BodyState, History, in_order, movers_in};
use crate::net::nearby::Nearby;
use crate::net::player::Replayed;
use crate::net::rewind::{LocalIndex, Rewind};
use crate::world::joints::Carried;
use crate::world::local_step::reach_of_step;
use crate::{AsPhysics, Physics, View, Walker, check};

/// It records the bodies within this many of the walker's heights, and as many more as it goes in this many seconds.
const RECORDED_HEIGHTS: Real = 2.5;
const RECORDED_TIME: Real = 0.25;
/// Dynamic bodies within this many of a player's heights take part in its steps.
const STEPPED_HEIGHTS: Real = 1.5;
/// A joint gives by no more than this many length units.
const MOST_SLACK: Real = 0.05;

pub struct Scene {
    pub rewind: Rewind,
    index: LocalIndex,
    /// The players' bodies, and those that the server has spoken of.
    pub players: Vec<RigidBodyHandle>,
    pub corrected: Vec<RigidBodyHandle>,
}

impl Scene {
    /// It has what was recorded from `tick` on, and what is now in `regions`.
    pub fn new(
        view: &View<'_>,
        history: &History,
        tick: u64,
        regions: &[Aabb],
        player: RigidBodyHandle,
        nearby: &Nearby<'_>,
    ) -> Self {
        let players: Vec<_> =
            [player].into_iter().chain(nearby.players.iter().map(|(other, _)| other.body())).collect();
        let corrected: Vec<_> = nearby.bodies.iter().map(|(handle, _)| *handle).collect();
        let present = regions.iter().flat_map(|region| movers_in(view, region));
        let all = history.bodies_from(tick).chain(present).chain(corrected.iter().copied());
        let rewind = Rewind::of(view, &in_order(all.filter(|body| !players.contains(body)).collect()));
        Self { rewind, index: LocalIndex::default(), players, corrected }
    }

    /// The world with these bodies where they have been put, and an index that reaches to `regions`.
    pub fn enter<'a>(&'a mut self, physics: &'a mut Physics<'_>, regions: &[Aabb], dt: Real) -> Physics<'a> {
        let view = physics.view();
        let regions = [regions, &self.regions_round_corrected(&view)].concat();
        self.rewind.update_index(&mut self.index, &view, &regions, &self.players);
        physics.as_physics().with_dt(dt).with_index(&self.index.tree)
    }

    /// The bodies that take part in the next step of `players`.
    pub fn bodies_near(&self, view: &View<'_>, players: &[&mut dyn Replayed]) -> Vec<RigidBodyHandle> {
        let round_players = players.iter().map(|player| region_round(player.walker(), view, STEPPED_HEIGHTS, view.dt));
        let regions: Vec<_> = round_players.chain(self.regions_round_corrected(view)).collect();
        self.rewind.dynamic_in(view, &regions)
    }

    /// They hold what the corrected bodies may touch.
    fn regions_round_corrected(&self, view: &View<'_>) -> Vec<Aabb> {
        self.corrected.iter().filter_map(|body| reach_of_step(view, &view.bodies[*body])).collect()
    }
}

/// A restore puts a load just where its joint asks, but the solver lets that give a little. This puts it as it was
/// recorded against its `carrier` when `tick` began, if it was held so then.
pub fn give_loads_their_slack(physics: &mut Physics<'_>, history: &History, carrier: RigidBodyHandle, tick: u64) {
    let view = physics.view();
    let (Some(then), now) = (history.recorded(carrier, tick), BodyState::of(&view.bodies[carrier])) else {
        return;
    };
    let as_recorded = |load: Carried<'_>| {
        let state = history.recorded(load.handle, tick)?;
        let offset = then.pose.inv_mul(&state.pose);
        let is_held_so =
            offset.translation.distance(load.offset.translation) < MOST_SLACK * view.parameters.length_unit;
        is_held_so.then_some((load.handle, now.pose * offset, state.velocity - then.velocity + now.velocity))
    };
    for (load, pose, velocity) in view.carried_by(carrier).filter_map(as_recorded).collect::<Vec<_>>() {
        physics.put_alone(load, pose, velocity);
    }
}

pub fn recorded_region(walker: &Walker, view: &View<'_>) -> Aabb {
    region_round(walker, view, RECORDED_HEIGHTS, RECORDED_TIME)
}

/// The box that reaches so many of a walker's `heights` from its feet, and as far again as it goes in so many `seconds`.
fn region_round(walker: &Walker, view: &View<'_>, heights: Real, seconds: Real) -> Aabb {
    let (feet, velocity) = (walker.feet(view.bodies), walker.velocity(view.bodies));
    let [feet, velocity] = [feet, velocity].map(|it| it.filter(|it| check::is_sane(*it)).unwrap_or_default());
    let speed = velocity.length().min(view.parameters.max_linear_velocity());
    Aabb::from_half_extents(feet, Vector::splat(heights * walker.config().body.height + speed * seconds))
}
