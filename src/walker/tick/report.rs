//! The stage of a tick that tells the game how the move went.

use rapier3d::prelude::*;

use super::Tick;
use crate::walker::collide::Travel;
use crate::walker::config::tolerances::GENTLE_SPEED;
use crate::walker::parts::Parts;
use crate::walker::sense::pushes;
use crate::walker::state::{Activity, HeldBy, HitList, Touching, WalkerEvent, WalkerState};

impl Tick<'_> {
    /// `measured`, less any of a shove that it `found` no room to go along with.
    #[inline]
    pub(super) fn speed_made_good(&self, measured: Real, push: Vector, travel: &Travel, found: &HitList) -> Real {
        let is_cornered = !found.is_empty() && push.length() > GENTLE_SPEED * self.stance.unit;
        if is_cornered { measured.min((travel.velocity - self.parts.memory.motor.drift()).length()) } else { measured }
    }

    /// A dash is at its full speed in the very tick that announces it.
    #[cold]
    pub(super) fn speed_of_dash(&self, measured: Real, travel: &Travel) -> Real {
        let speed = self.stance.flatten(travel.velocity - self.parts.memory.motor.drift()).length();
        if self.parts.events.contains(&WalkerEvent::Dashed) { speed } else { measured }
    }

    /// Adds what has pushed it to what the move `found`.
    #[inline]
    pub(super) fn report_hits(&mut self, found: &mut HitList, push: Vector) {
        let stance = &self.stance;
        let Parts { memory, hits, .. } = self.parts;
        if pushes::is_felt(stance, push) {
            let is_shove = push.length() > GENTLE_SPEED * stance.unit;
            if !is_shove && found.is_empty() && memory.support.is_on_foot() && hits.keep_once() {
                return;
            }
            pushes::add_hits(stance, hits, found);
            if is_shove && found.is_empty() && !stance.view.has_impulse_joint(stance.handle) {
                found.extend(pushes::hit_by_legs(stance, push));
            }
        }
        hits.replace(stance.view, found);
    }

    /// Only one that `was_off_ground`, as far as the game knew, can land. `claimed` is an ability's state.
    #[inline]
    pub(super) fn report_state(
        &mut self,
        travel: &Travel,
        ground_speed: Real,
        was_off_ground: bool,
        claimed: Option<WalkerState>,
    ) {
        let activity = self.activity(claimed);
        let stance = &self.stance;
        let Parts { memory, events, .. } = self.parts;
        if let Some(impact_speed) = travel.impact_speed.filter(|_| was_off_ground) {
            memory.report.note_landing(impact_speed, stance.unit, events);
        }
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
        let was_forced = forced.iter().any(|(_, state)| *state == memory.report.state());
        let is_jump = memory.jump.is_rising();
        let on_foot = Activity::OnFoot { full_speed: self.stance.config.stride.speed };
        match memory.support.held_by() {
            HeldBy::Unknown | HeldBy::Awaited => Activity::Undecided,
            HeldBy::Ability => Activity::Is(WalkerState::Custom),
            HeldBy::Ground(_) | HeldBy::Wedge(_) => on_foot,
            // A dash or a stun that has ended must not last as long as the grace.
            HeldBy::Nothing { .. } if memory.support.is_in_grace() && was_forced => on_foot,
            HeldBy::Nothing { .. } if memory.support.is_in_grace() => Activity::Undecided,
            HeldBy::Nothing { touching: Touching::Face(_), .. } if !is_jump => Activity::Is(WalkerState::Sliding),
            HeldBy::Nothing { .. } => Activity::Airborne { vertical_speed: memory.motor.vertical(), is_jump },
        }
    }
}
