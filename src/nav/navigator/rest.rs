//! A navigator that has stopped, and what sets it off again.

use rapier3d::prelude::{Real, Vector};

use super::goal::{Goal, Purpose, STANDING};
use super::packing::has_thinned;
use super::terrain::Terrain;
use crate::Senses;
use crate::check::is_sane;

/// Behind a crowd, it looks whether that has gone once in this many seconds for each radius that it is short, up to this many.
const VACANCY_RATE: Real = 0.08;
const LONGEST_VACANCY: Real = 1.0;
/// Where it is stuck it tries again this often, in seconds.
pub(super) const RETRY_INTERVAL: Real = 2.0;
/// It looks this often whether the mesh that has its goal has come alongside.
pub(super) const DOCKING_INTERVAL: Real = 0.4;
/// It goes back once it is this many radii further from its goal: from a point, from a body, from as near as it can get, and from
/// behind a crowd.
const POINT_SLACK: Real = 0.35;
const BODY_SLACK: Real = 0.3;
const SHORT_SLACK: Real = 3.0;
pub(super) const CROWD_SLACK: Real = 8.0;
/// A follower lets this share of its distance more open up.
const FOLLOWING_SLACK: Real = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Rest {
    pub is_at_goal: bool,
    /// Where the goal then was.
    pub goal: Vector,
    /// How far short of its place, as others may have been there first.
    pub gap: Real,
    /// How soon it next looks whether what stopped it has gone.
    pub next_look_in: Option<Real>,
    /// From the goal to the place that a crowd had, if it stopped behind one.
    #[cfg_attr(feature = "serde", serde(default))]
    pub to_crowd: Option<Vector>,
}

/// Why it sets off again.
#[derive(PartialEq)]
pub(super) enum Cause {
    /// It and its goal have been parted.
    Parted,
    /// It has been jostled, or there is room nearer in. That is not worth a second arrival.
    Adjusting,
    Retrying,
}

pub(super) fn vacancy_interval(senses: &Senses<'_>, place: Vector) -> Real {
    (VACANCY_RATE * place.distance(senses.feet()) / senses.walker().config().body.radius).min(LONGEST_VACANCY)
}

impl Rest {
    /// It `may_have_new_way` if its mesh has changed.
    pub fn cause_to_leave(&mut self, terrain: &Terrain<'_>, goal: &Goal, may_have_new_way: bool) -> Option<Cause> {
        let (senses, radius) = (terrain.senses, terrain.senses.walker().config().body.radius);
        let (further, moved) = (goal.gap(senses) - self.gap, goal.point - self.goal);
        let is_leaving = goal.velocity.dot(goal.way(senses)) > 2.0 * STANDING * senses.scale()
            && goal.gap(senses) > 0.0
            && !goal.is_standing(senses);
        let has_changed_level = moved.dot(senses.up()).abs() > 0.5 * senses.walker().config().body.height;
        // Where the goal was goes along with a deck only if that has a mesh.
        let is_comparable = terrain.body_of_mesh().is_some() || senses.walker().ground_velocity() == Vector::ZERO;
        let has_goal_moved = moved.length() > radius && is_comparable;
        let has_lost_goal = if self.is_at_goal { !goal.is_level(senses) } else { may_have_new_way || has_goal_moved };
        if has_lost_goal || further > CROWD_SLACK * radius || (self.is_at_goal && is_leaving && further > 0.0) {
            return Some(Cause::Parted);
        }
        let slack = if !self.is_at_goal {
            SHORT_SLACK * radius
        } else if goal.distance > 0.0 {
            BODY_SLACK * radius + FOLLOWING_SLACK * goal.distance
        } else {
            POINT_SLACK * radius
        };
        if has_changed_level || (self.to_crowd.is_none() && further > slack) {
            return Some(Cause::Adjusting);
        }
        let seconds = self.next_look_in.as_mut()?;
        *seconds -= senses.dt();
        if *seconds > 0.0 {
            return None;
        }
        let (place, has_room) = match self.to_crowd.map(|offset| goal.point + offset) {
            Some(place) => (place, has_thinned(senses, place)),
            None if self.is_at_goal && goal.purpose == Purpose::Stop => {
                (goal.point, senses.has_room(goal.point, false))
            }
            None => return Some(Cause::Retrying),
        };
        // The cause must last, as it may be making way just now.
        *seconds = if has_room { 0.0 } else { vacancy_interval(senses, place) };
        has_room.then_some(Cause::Adjusting)
    }

    pub fn is_sane(&self) -> bool {
        is_sane(self.goal)
            && self.to_crowd.is_none_or(is_sane)
            && (self.gap + self.next_look_in.unwrap_or(0.0)).is_finite()
    }
}
