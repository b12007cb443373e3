//! Off walkable ground: falling, sliding, being wedged and landing.

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use super::sense::{Obstacles, Search, Stance, Surroundings};
use super::update::Travel;
use super::{Ground, Support, Tick, Walker};

/// How long a fall must be stalled before the walker counts as wedged, in seconds.
const WEDGE_TIME: Real = 0.1;

impl Walker {
    /// One tick in the air, which may end on the ground. `push` is what the solver did to the last one.
    pub(super) fn fly(&mut self, tick: &Tick, push: Vector) -> Travel {
        if self.memory.support == Support::Unknown {
            return Travel { velocity: self.memory.velocity + tick.up * self.memory.rise, ..Travel::default() };
        }
        let rise_before = self.memory.rise;
        let wanted = self.ballistic_velocity(tick);
        let mut search = Search::falling(tick, wanted, self.memory.carry, self.height());
        let near = Surroundings::gather_with_walkers(tick, search.region(tick).merged(&self.reach(tick, wanted)))
            .or_unindexed(self.memory.lookout.begin_search());
        let mut obstacles = Obstacles::sense(&near, self.stance(&search, wanted));

        let mut glide = obstacles.glide(wanted);
        search = Search::falling(tick, glide.velocity, self.memory.carry, self.height());
        let mut result = near.footing(&search);
        if let Some(slope) = result.steep.filter(|_| result.found.is_none()) {
            obstacles.add_slope(&slope, &search);
            glide = obstacles.glide(wanted);
            search = Search::falling(tick, glide.velocity, self.memory.carry, self.height());
            result = near.footing(&search);
        }
        let shove = obstacles.shove(tick.flatten(wanted), &self.config);

        if let Some(footing) = result.found {
            let (carry, was_wedged) = (self.memory.carry, self.memory.support == Support::Wedged);
            let travel = self.step_onto(tick, &footing, &search);
            let relative = search.velocity + tick.up * rise_before + carry - self.memory.carry;
            // The rest of the fall adds to the speed that the tick began with.
            let (closing, gained) = (relative.dot(footing.normal).min(0.0), tick.gravity.dot(tick.up) * footing.height);
            if !was_wedged {
                self.report_landing(tick, (closing * closing + 2.0 * gained.max(0.0)).sqrt());
            }
            return Travel { shove, ..travel };
        }

        let change = glide.velocity - wanted;
        self.memory.rise += change.dot(tick.up);
        if glide.resting_on.is_some() || change.dot(tick.up) != 0.0 {
            self.memory.velocity = tick.flatten(glide.velocity);
        }
        let held_by_solver = push.dot(tick.up) > -0.25 * tick.gravity.dot(tick.up) * tick.dt;
        self.note_support(tick, glide.resting_on, glide.touching > 1 || held_by_solver, glide.velocity + push);
        Travel { velocity: glide.velocity + glide.nudge, contact: None, shove }
    }

    /// The mean velocity over this tick if nothing is in the way.
    fn ballistic_velocity(&mut self, tick: &Tick) -> Vector {
        if self.is_dashing() {
            self.memory.rise = 0.0;
            return self.memory.velocity;
        }
        self.memory.velocity += tick.flatten(tick.gravity) * tick.dt;
        self.memory.velocity + tick.up * self.fall(tick)
    }

    fn note_support(&mut self, tick: &Tick, resting_on: Option<(Ground, Support)>, propped: bool, velocity: Vector) {
        let pull = -tick.gravity.dot(tick.up);
        let still = velocity.dot(tick.up).abs() < 0.1 * tick.unit + pull * tick.dt;
        let asleep = tick.body.is_sleeping() && self.memory.support == Support::Wedged && resting_on.is_some();
        let stalled = pull > 0.0 && (propped && still || asleep) && !self.is_dashing();
        self.memory.stalled_for = if stalled { (self.memory.stalled_for + tick.dt).min(1.0) } else { 0.0 };
        self.memory.ground = resting_on.map(|(ground, _)| ground);
        self.memory.support = match resting_on {
            _ if self.memory.stalled_for >= WEDGE_TIME => Support::Wedged,
            Some((_, support)) => support,
            None => Support::Air,
        };
    }

    /// The space that the body could sweep in this tick, relative to the feet.
    pub(super) fn reach(&self, tick: &Tick, velocity: Vector) -> Aabb {
        let (shift, width) = (velocity * tick.dt, tick.radius.max(tick.knee / 2.0) + 2.0 * tick.tolerance());
        let (stride, rise) = (tick.flatten(shift).length(), shift.dot(tick.up));
        tick.column(Vector::ZERO, width + stride, rise.min(0.0), self.height() + rise.max(stride) + tick.tolerance())
    }

    pub(super) fn stance(&self, search: &Search, velocity: Vector) -> Stance {
        let Search { level, gradient, height, on_ground, .. } = *search;
        Stance { level, gradient, height, on_ground, velocity, carry: self.memory.carry, shins: self.config.body.shins }
    }
}
