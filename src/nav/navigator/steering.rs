//! One tick of a navigator: find the way, see if it is there, avoid others, and keep off drops.

use rapier3d::prelude::{Real, Vector};

use super::arrival::{
    gap_to, has_been_left, has_thinned, is_crowded_out, is_level_with, is_there, is_up_against, is_vacant,
};
use super::avoidance::{Avoidance, Preference};
use super::bearing::Bearing;
use super::drop_guard::safe_part;
use super::pace::{drive, top_speed};
use super::progress::Progress;
use super::task::Goal;
use super::{Navigator, Rest};
use crate::math::capped;
use crate::{Movement, Senses, WalkerEvent, WalkerState};

/// Once it is stalled, it asks this often whether a crowd has its goal, in seconds.
const CROWD_CHECK_INTERVAL: Real = 0.3;
/// Once it has stopped behind a crowd, it asks this often whether that has gone, in seconds.
const VACANCY_CHECK_INTERVAL: Real = 1.0;
/// Held up by scenery on a path for this many seconds, it tries one jump.
const HOP_AFTER: Real = 0.9;
/// It faces the way that it goes, unless it is slowed to less than this share.
/// Its facing then tells others what it wants.
const HELD_UP: Real = 0.5;

impl Navigator {
    pub(super) fn pursue(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>, goal: &Goal) {
        self.last_seen = Some(goal.point);
        self.is_target_lost = goal.is_lost;
        let Some(bearing) = self.bearing(senses, movement, goal) else { return };
        let has_arrived = bearing
            .gap
            .is_some_and(|gap| is_there(senses, goal, gap) || is_up_against(senses, gap, self.progress.stalled_for()));
        let is_at_goal = bearing.reaches_goal && is_level_with(senses, goal);
        let is_on_its_feet = senses.walker().is_grounded() || senses.walker().state() == WalkerState::Swimming;
        let is_crowded_out = self.has_been_crowded_out(senses, goal);
        if (has_arrived && is_on_its_feet) || is_crowded_out {
            let next_look_in = is_crowded_out.then_some(VACANCY_CHECK_INTERVAL);
            return self.arrive(
                senses,
                movement,
                goal,
                Rest { is_at_goal, goal: goal.point, gap: gap_to(senses, goal).max(0.0), next_look_in },
            );
        }

        let top_speed = top_speed(senses, movement);
        let preferred = capped(bearing.velocity, top_speed);
        self.progress.watch(senses, preferred);
        let detour = self.config.clearance.and_then(|clearance| {
            let distance = bearing.gap.unwrap_or(Real::MAX);
            let stalled_for = self.progress.stalled_for();
            self.avoidance.detour(
                senses,
                &Preference {
                    velocity: preferred,
                    top_speed,
                    distance,
                    clearance,
                    stalled_for,
                    target_body: goal.body,
                },
            )
        });
        let mut velocity = detour.unwrap_or(preferred);
        let may_fall = senses.walker().is_grounded() && (detour.is_some() || !bearing.is_safe);
        if let Some(max_drop) = self.config.max_drop.filter(|_| may_fall) {
            velocity = safe_part(senses, velocity, max_drop);
        }
        // A mesh's cells may round away a lip that the walker cannot step over.
        if self.route.request.is_some()
            && velocity == preferred
            && self.progress.has_just_stalled_for(HOP_AFTER, senses.dt())
        {
            movement.jump();
        }
        let is_held_up = velocity.dot(preferred) < HELD_UP * preferred.length_squared();
        let aim = self.avoidance.retreat().unwrap_or(if is_held_up { preferred } else { velocity });
        drive(senses, movement, velocity, aim);
    }

    /// Whether it has stopped, and has no cause to set off again. It `may_have_new_way` if its mesh has changed.
    fn stays_at_rest(&mut self, senses: &Senses<'_>, goal: &Goal, may_have_new_way: bool) -> bool {
        let Some(rest) = &mut self.rest else { return false };
        let mut is_due = false;
        if let Some(seconds) = &mut rest.next_look_in {
            is_due = *seconds <= 0.0;
            *seconds = if is_due { VACANCY_CHECK_INTERVAL } else { *seconds - senses.dt() };
        }
        let has_goal_moved = rest.goal.distance(goal.point) > senses.walker().config().body.radius;
        let has_cause = if rest.is_at_goal { !is_level_with(senses, goal) } else { may_have_new_way || has_goal_moved };
        let has_way_in = || is_vacant(senses, goal) || has_thinned(senses, goal, self.config.clearance.unwrap_or(0.0));
        let sets_off = has_cause || has_been_left(senses, goal, rest.gap) || (is_due && has_way_in());
        self.rest.take_if(|_| sets_off).is_none()
    }

    fn has_been_crowded_out(&self, senses: &Senses<'_>, goal: &Goal) -> bool {
        let checks_by = |seconds: Real| (seconds / CROWD_CHECK_INTERVAL) as u32;
        let stalled_for = self.progress.stalled_for();
        checks_by(stalled_for + senses.dt()) > checks_by(stalled_for)
            && self.avoidance.is_detouring()
            && is_level_with(senses, goal)
            && is_crowded_out(senses, goal, self.config.clearance.unwrap_or(0.0))
    }

    fn arrive(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>, goal: &Goal, rest: Rest) {
        self.progress = Progress::default();
        if rest.is_at_goal && !goal.is_lost {
            movement.announce(WalkerEvent::Arrived);
        }
        if goal.is_waypoint {
            self.task.pass_stop();
            self.last_seen = None;
            // It keeps its stride for the one tick until it has the next stop in view.
            return drive(senses, movement, senses.relative_velocity(), Vector::ZERO);
        }
        self.avoidance = Avoidance::default();
        self.route.waypoints.clear();
        self.route.search_in = None;
        self.rest = Some(rest);
    }

    /// Where to head. There is none while it is at rest, or on a link, which steers for itself.
    #[cfg_attr(not(feature = "navigation"), allow(unused_variables))]
    fn bearing(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>, goal: &Goal) -> Option<Bearing> {
        #[cfg(feature = "navigation")]
        if let Some((mesh, placed)) = super::trip::mesh_for(senses).map_err(|error| movement.fail(error)).ok()? {
            let change = self.route.keep_up_with(&placed);
            self.rest.iter_mut().zip(change).for_each(|(rest, change)| rest.goal = change * rest.goal);
            if self.stays_at_rest(senses, goal, self.route.request.as_ref().is_none_or(|request| request.is_stale)) {
                return None;
            }
            let trip = super::trip::Trip {
                mesh,
                placed,
                goal,
                config: &self.config,
                area_costs: &self.area_costs,
                top_speed: top_speed(senses, movement),
                is_stalled: self.progress.is_blocked(),
            };
            return self.route.bearing(senses, movement, &trip);
        }
        // On a lift it may be over no mesh at all.
        let is_busy = self.route.awaited_link().is_some() || self.stays_at_rest(senses, goal, false);
        (!is_busy).then(|| Bearing::straight_to(senses, goal))
    }
}
