//! The stage of a tick that takes in how the move went, and tells the game.

use rapier3d::prelude::*;

use super::Tick;
use crate::walker::collide::Travel;
use crate::walker::config::tolerances::GENTLE_SPEED;
use crate::walker::parts::Parts;
use crate::walker::sense::pushes;
use crate::walker::state::{Activity, HeldBy, HitList, Touching, WalkerState};

impl Tick<'_> {
    /// `claimed` is the state that an ability has asked for.
    #[inline]
    pub(super) fn report(
        &mut self,
        travel: &Travel,
        found: &mut HitList,
        push: Vector,
        ground_speed: Real,
        claimed: Option<WalkerState>,
    ) {
        let stance = &self.stance;
        let Parts { memory, hits, events, reshaping, .. } = self.parts;
        // The end of a moment's slip is no landing, as far as the game is told.
        if let Some(impact_speed) = travel.impact_speed.filter(|_| !memory.support.is_in_grace()) {
            memory.report.note_landing(impact_speed, stance.unit, events);
        }
        memory.support.end_tick(travel.held_by, travel.impact_speed.is_some(), !hits.as_slice().is_empty(), stance.dt);

        let is_pushed = pushes::is_felt(stance, push);
        let is_only_leant_on =
            || found.is_empty() && memory.support.is_firm() && push.length() <= GENTLE_SPEED * stance.unit;
        if !(is_pushed && is_only_leant_on() && hits.keep_once()) {
            if is_pushed {
                pushes::add_hits(stance, &reshaping.contact_pose(stance.own), hits, found);
            }
            hits.replace(stance.view, found);
        }

        // A capsule that gives way to a press cannot be squeezed out of it, or pushed through the floor.
        if let Some(headroom) = travel.headroom {
            memory.posture.squash_to(stance.size().squashed_to(headroom));
            reshaping.note_new_size();
        }
        let activity = self.activity(claimed);
        let Parts { memory, events, .. } = self.parts;
        memory.report.note_move(ground_speed, travel.is_crushed || memory.posture.is_crushed(stance.config));
        memory.report.end_tick(activity, stance.unit, stance.dt, events);
    }

    #[inline]
    fn activity(&self, claimed: Option<WalkerState>) -> Activity {
        let memory = &self.parts.memory;
        let forced = [(memory.stun.is_active(), WalkerState::Stunned), (memory.dash.is_active(), WalkerState::Dashing)];
        if let Some(state) = forced.into_iter().find_map(|(holds, state)| holds.then_some(state)).or(claimed) {
            return Activity::Is(state);
        }
        let is_jump = memory.jump.is_rising();
        match memory.support.held_by() {
            HeldBy::Unknown | HeldBy::Awaited => Activity::Undecided,
            HeldBy::Ability => Activity::Is(WalkerState::Custom),
            HeldBy::Ground(_) | HeldBy::Wedge(_) => Activity::OnFoot { full_speed: self.stance.config.stride.speed },
            HeldBy::Nothing { .. } if memory.support.is_in_grace() => Activity::Undecided,
            HeldBy::Nothing { touching: Touching::Face(_), .. } if !is_jump => Activity::Is(WalkerState::Sliding),
            HeldBy::Nothing { .. } => Activity::Airborne { vertical_speed: memory.motor.vertical(), is_jump },
        }
    }
}
