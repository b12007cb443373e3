//! Backing out of a passage for one who comes the other way. Its own goal waits meanwhile.

use rapier3d::prelude::{Real, Vector};

use super::goal::{Goal, Purpose};
use super::route::Route;
use super::single_file::{Verdict, judge};
use super::terrain::Terrain;
use crate::Target;

/// While it faces someone, it judges this often who should back out, in seconds.
const INTERVAL: Real = 0.3;
/// One that should hold its ground backs out after this many seconds, as the other cannot or will not.
const HOLDING_TIME: Real = 1.6;
/// Each level of priority adds this many seconds to its waits, which outlasts that.
const HOLDING_PER_LEVEL: Real = HOLDING_TIME + 1.0;
/// It is out within this many radii of its refuge, or within this many if it has been held up for this many seconds.
const AT_REFUGE: Real = 1.5;
const NEAR_REFUGE: Real = 6.0;
const HELD_UP: Real = 0.7;
/// Anywhere else it gives up after getting nowhere for this many seconds.
const LONGEST_STALL: Real = 6.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Retreat {
    pub refuge: Option<Target>,
    /// How long it has held its ground where two cannot pass.
    held_for: Option<Real>,
    next_look_in: Real,
}

impl Retreat {
    /// Goes by the level vector to the one that it is held up by, face to face. Returns whether it begins to back out.
    pub fn consider(
        &mut self,
        terrain: &Terrain<'_>,
        route: &Route,
        to_opponent: Option<Vector>,
        priority: u8,
    ) -> bool {
        self.next_look_in = (self.next_look_in - terrain.senses.dt()).max(0.0);
        let Some(to_opponent) = to_opponent.filter(|_| self.refuge.is_none()) else {
            self.held_for.take_if(|_| self.next_look_in == 0.0);
            return false;
        };
        if self.next_look_in > 0.0 {
            return false;
        }
        let held_for = self.held_for.map_or(0.0, |seconds| seconds + INTERVAL);
        let waited = held_for - Real::from(priority) * HOLDING_PER_LEVEL;
        let (held_for, refuge) = match judge(terrain, to_opponent, &route.next_walk(usize::MAX).0) {
            Verdict::CanPass => (None, None),
            Verdict::Holds(refuge) => (Some(held_for), refuge.filter(|_| waited > HOLDING_TIME)),
            Verdict::BacksOut(refuge) => (Some(held_for), Some(refuge).filter(|_| waited >= 0.0)),
        };
        *self = Self { refuge: refuge.map(|point| terrain.target_at(point)), held_for, next_look_in: INTERVAL };
        self.refuge.is_some()
    }

    /// Its refuge, until it is out of the way or finds that to be covered.
    pub fn goal(&mut self, terrain: &Terrain<'_>, stalled_for: Real, is_covered: bool) -> Option<Goal> {
        let senses = terrain.senses;
        let reach = if stalled_for > HELD_UP { NEAR_REFUGE } else { AT_REFUGE } * senses.walker().config().body.radius;
        let goal = Goal::on(senses, self.refuge?, None).ok();
        let is_there = |goal: &Goal| goal.gap(senses) <= reach && goal.is_level(senses);
        let goal = goal.filter(|goal| !is_there(goal) && stalled_for < LONGEST_STALL && !is_covered);
        if goal.is_none() {
            *self = Self::default();
        }
        goal.map(|goal| Goal { body: None, purpose: Purpose::Retreat, ..goal })
    }

    /// Whether this has settled who gives way, so that it need not step back as it would in the open.
    pub fn is_in_single_file(&self) -> bool {
        self.refuge.is_some() || self.held_for.is_some()
    }

    pub fn is_holding(&self) -> bool {
        self.refuge.is_none() && self.held_for.is_some()
    }

    pub fn is_sane(&self) -> bool {
        self.refuge.is_none_or(|refuge| refuge.is_finite())
            && self.held_for.is_none_or(Real::is_finite)
            && self.next_look_in <= INTERVAL
    }
}
