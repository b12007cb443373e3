//! Knowing when there is nothing to look at.
//!
//! Now and then a walker makes a [`survey`] of a wider ball of space than it needs. If what is near keeps still, and a
//! few planes can hide all that is not smooth floor, then for a moment a single ray at that floor finds all that a full
//! search would. On a flat floor or in the air, not even that is needed.

mod extent;
mod fine;
mod floor;
mod hindrances;
mod outline;
mod patch;
mod survey;

use extent::Extent;
pub use extent::MOST_CLEARANCE;
use rapier3d::prelude::*;
use survey::{Clearance, Survey};

use super::nearby::{first_share, wait_for};
use super::query::Footing;
use super::stance::Stance;
use super::underfoot::{Foothold, Underfoot};
use crate::math::count_down;
use crate::packed::packed;
use crate::walker::config::tolerances::LOOK_INTERVAL;

/// How long a survey is trusted, in seconds, while the looks in between find no change.
const SURVEY_TIME: Real = 0.24;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct OpenSpace {
    /// There is none if it has yet to look, or if something near can move.
    survey: Option<Survey>,
    /// Seconds until it looks at what is near again, and until it surveys the ground again too.
    look_in: Real,
    survey_in: Real,
    /// How many colliders the world had in the last tick. Only a change matters, so it may wrap round.
    collider_count: u16,
    /// Whether rapier's index may not show the world as the walker will find it in the coming tick.
    distrusts_index: bool,
    /// Whether the last survey found that nothing near could move.
    was_calm: bool,
}

packed!(struct OpenSpace { survey, look_in, survey_in, collider_count, distrusts_index, was_calm }
    if |open| open.look_in.max(open.survey_in) <= SURVEY_TIME);

impl OpenSpace {
    pub fn expire(&mut self) {
        self.survey = None;
        self.look_in = 0.0;
    }

    /// For a tick that searches in full, whatever a survey would say.
    pub fn go_without(&mut self) {
        self.expire();
        self.was_calm = false;
    }

    pub fn hasten_look(&mut self, seconds: Real) {
        count_down(&mut self.look_in, seconds);
    }

    pub fn distrust_index(&mut self) {
        self.go_without();
        self.distrusts_index = true;
    }

    #[inline]
    pub fn distrusts_index(&self) -> bool {
        self.distrusts_index
    }

    #[inline]
    pub fn was_calm(&self) -> bool {
        self.was_calm
    }

    /// Whether all that this tick knows of its surroundings was found in this tick.
    pub fn has_just_looked(&self, stance: &Stance) -> bool {
        self.survey.is_none() || self.look_in >= wait_for(stance, LOOK_INTERVAL)
    }

    #[inline]
    pub fn is_clear_of_sensors(&self) -> bool {
        self.survey.as_ref().is_some_and(|survey| !survey.nearby.has_sensor)
    }

    /// Whether it is known that there is nothing but the ground and other walkers, for as far as any search goes.
    pub fn has_only_ground(&self) -> bool {
        self.survey.as_ref().is_some_and(|survey| !survey.nearby.has_solid)
    }

    /// Whether it is known that no other walker can be touching it in the air.
    #[inline]
    pub fn is_alone_in_air(&self) -> bool {
        self.survey.as_ref().is_some_and(|survey| survey.is_of_air() && !survey.nearby.has_walker)
    }

    /// Makes the next tick look at its ground, which may have become too steep.
    pub fn forget_plane(&mut self) {
        self.survey.iter_mut().for_each(|survey| survey.patch.forget_plane());
    }

    /// Where the feet are after a tick at the level `velocity`, in a frame at `platform`, if there is nothing to find but
    /// smooth `ground`.
    #[inline(always)]
    pub fn footing<'a>(
        &mut self,
        stance: &'a Stance<'a>,
        ground: &Foothold<'a>,
        velocity: Vector,
        platform: Vector,
    ) -> Option<Footing> {
        let along_slope = velocity + stance.up * ground.gradient.dot(velocity);
        let is_clear = self.is_clear(stance, Some(ground.underfoot), along_slope);
        let patch = &mut self.survey.as_mut()?.patch;
        if !is_clear {
            patch.forget_plane();
            return None;
        }
        let is_allowed = stance.is_allowed(ground.underfoot.handle, ground.underfoot.collider);
        let footing = if is_allowed { patch.footing(stance, ground, velocity, platform) } else { None };
        if footing.is_none() {
            self.survey = None;
        }
        footing
    }

    /// Whether nothing but other walkers can be in the way of a tick through the air at `velocity`.
    #[inline]
    pub fn is_air_clear<'a>(&mut self, stance: &'a Stance<'a>, velocity: Vector) -> bool {
        // The solver does not stop the feet, so ground that appears under them must be seen at once.
        self.is_clear(stance, None, velocity)
            && (velocity.dot(stance.up) >= 0.0 || stance.can_drop_by(velocity * stance.dt, self.is_alone_in_air()))
    }

    /// Whether this tick's move at `velocity` is clear, over `ground` or else through the air.
    #[inline]
    fn is_clear<'a>(&mut self, stance: &'a Stance<'a>, ground: Option<Underfoot<'a>>, velocity: Vector) -> bool {
        if stance.sees_edits {
            self.expire();
            return false;
        }
        let clearance = self.survey.as_ref().map(|survey| survey.clearance(stance, ground, velocity));
        if self.look_in > 0.0 && clearance != Some(Clearance::Unsurveyed) {
            return clearance == Some(Clearance::Clear);
        }
        self.look_round(stance, ground, velocity, clearance) == Some(Clearance::Clear)
    }

    /// Returns the `clearance` of the move, or what has become of it.
    #[inline(never)]
    fn look_round<'a>(
        &mut self,
        stance: &'a Stance<'a>,
        ground: Option<Underfoot<'a>>,
        velocity: Vector,
        clearance: Option<Clearance>,
    ) -> Option<Clearance> {
        self.look_in = wait_for(stance, LOOK_INTERVAL);
        // An old survey does no harm while it only calls for a full search, as it does for a walker that leans on a wall.
        let may_stand =
            clearance == Some(Clearance::Hindered) || (clearance == Some(Clearance::Clear) && self.survey_in > 0.0);
        if may_stand && self.survey.as_mut().is_some_and(|survey| survey.still_holds(stance, ground)) {
            return clearance;
        }
        let is_first = self.survey.is_none();
        self.survey_in = SURVEY_TIME * if is_first && ground.is_some() { first_share(stance) } else { 1.0 };
        let extent = Extent::along(stance, velocity, ground.is_none(), self.survey_in.max(stance.dt));
        self.survey = Survey::new(stance, ground, extent, self.survey.as_ref());
        self.was_calm = self.survey.is_some();
        if !self.was_calm {
            self.look_in = wait_for(stance, SURVEY_TIME) * if is_first { 1.0 } else { first_share(stance) };
        }
        self.survey.as_ref().map(|survey| survey.clearance(stance, ground, velocity))
    }

    /// Ends a tick.
    #[inline]
    pub fn pass_time(&mut self, stance: &Stance) {
        count_down(&mut self.look_in, stance.dt);
        count_down(&mut self.survey_in, stance.dt);
        self.distrusts_index = false;
        let count = stance.view.colliders.len() as u16;
        let inserted = count.wrapping_sub(std::mem::replace(&mut self.collider_count, count)).cast_signed();
        if inserted != 0 {
            self.expect_new_colliders(stance, inserted.max(0) as usize);
        }
    }

    /// A new collider is in rapier's index only after the coming step, so it looks round then.
    #[inline(never)]
    fn expect_new_colliders(&mut self, stance: &Stance, inserted: usize) {
        let Some(survey) = &self.survey else { return };
        let reach = 2.0 * survey.range() + stance.height + stance.mover_margin();
        if stance
            .view
            .edits()
            .may_have_inserted_in(&Aabb::from_half_extents(stance.feet, Vector::splat(reach)), inserted)
        {
            self.look_in = 0.0;
        }
    }
}
