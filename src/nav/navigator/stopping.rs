//! Coming to rest, and what a navigator does there.

use rapier3d::prelude::{Real, Vector};

use super::Navigator;
use super::arrival::is_kept_off_by_mover;
use super::bearing::Bearing;
use super::goal::{Goal, Purpose, STANDING};
use super::making_way::WARNING_TIME;
use super::pace::{drive, is_settled, turn_on_spot};
use super::packing::is_packed;
use super::rest::{CROWD_SLACK, Cause, DOCKING_INTERVAL, RETRY_INTERVAL, Rest, vacancy_interval};
use super::terrain::Terrain;
use crate::math::capped;
use crate::{Movement, Senses, WalkerEvent};

/// While it gets nowhere, it asks this often whether a crowd has its goal, in seconds. It stops once that has held so many
/// times running.
const CROWD_INTERVAL: Real = 0.15;
const CROWD_CHECKS: u8 = 4;
/// There is room for many round a body, so there it first tries for this many seconds to find some.
const SEEKING_ROOM: Real = 1.0;
/// It tries for this many seconds to move one who is not right on its place. It is beside that within this many radii.
const INSISTING_TIME: Real = 4.0;
const BESIDE: Real = 2.3;

impl Navigator {
    /// The place that it is bound for, if a crowd has had that for a while, and whether it is the goal.
    pub(super) fn place_that_crowd_has(&mut self, senses: &Senses<'_>, goal: &Goal) -> Option<(Vector, bool)> {
        let stalled_for = self.progress.stalled_for() - if goal.distance > 0.0 { SEEKING_ROOM } else { 0.0 };
        let checks_by = |seconds: Real| (seconds / CROWD_INTERVAL) as u32;
        if checks_by(stalled_for + senses.dt()) == checks_by(stalled_for) {
            return None;
        }
        let (place, is_goal) =
            self.route.destination().map_or((goal.point - goal.way(senses) * goal.distance, true), |end| (end, false));
        // One who is only over the place may be asked to move, unless this one has been moved off it for that very reason.
        let is_beside =
            self.has_announced && place.distance(senses.feet()) < BESIDE * senses.walker().config().body.radius;
        let right_on = goal.distance == 0.0 && !is_beside && stalled_for < INSISTING_TIME;
        let is_crowded =
            self.avoidance.is_detouring() && goal.is_standing(senses) && is_packed(senses, place, right_on);
        self.crowded_checks = if is_crowded { self.crowded_checks.saturating_add(1) } else { 0 };
        (self.crowded_checks >= CROWD_CHECKS)
            .then(|| (place, is_goal && goal.is_level(senses) && goal.purpose != Purpose::MakeDo))
    }

    pub(super) fn arrive(
        &mut self,
        terrain: &Terrain<'_>,
        movement: &mut Movement<'_>,
        goal: &Goal,
        is_at_goal: bool,
        crowded_place: Option<Vector>,
    ) {
        let senses = terrain.senses;
        if is_at_goal && !goal.is_lost && !std::mem::replace(&mut self.has_announced, goal.purpose != Purpose::Pass) {
            movement.announce(WalkerEvent::Arrived);
        }
        let was_stopped = self.progress.is_blocked() || !self.route.failures.is_empty();
        let is_covered = std::mem::take(&mut self.is_goal_covered);
        (self.progress, self.crowded_checks, self.bypass) = Default::default();
        if goal.purpose == Purpose::Pass && self.lap.goes_on(senses, is_at_goal, self.task.stop_count()) {
            self.task.pass_stop();
            self.route.forget_obstacles();
            self.last_seen = None;
            // It keeps its stride for the one tick until it has the next stop in view.
            return drive(senses, movement, self.guarded(terrain, terrain.level_velocity()), Vector::ZERO);
        }
        self.avoidance = Default::default();
        self.route.waypoints.clear();
        self.route.search_in = None;
        let awaits_deck = !is_at_goal && terrain.is_on_other_mesh(goal.point);
        let crowded_place = crowded_place.filter(|_| !awaits_deck);
        let next_look_in = match crowded_place {
            Some(place) => Some(vacancy_interval(senses, place)),
            None if awaits_deck => Some(DOCKING_INTERVAL),
            None if is_at_goal && is_kept_off_by_mover(senses, goal) => Some(vacancy_interval(senses, goal.point)),
            None => (((was_stopped || is_covered) && !is_at_goal) || goal.purpose == Purpose::Pass)
                .then_some(RETRY_INTERVAL),
        };
        let to_crowd = crowded_place.map(|place| place - goal.point);
        self.rest = Some(Rest { is_at_goal, goal: goal.point, gap: goal.gap(senses).max(0.0), next_look_in, to_crowd });
        drive(senses, movement, Vector::ZERO, Vector::ZERO);
    }

    /// Whether it has stopped, and has no cause to set off again. Meanwhile it makes way, and faces as it was told to.
    pub(super) fn stays_at_rest(&mut self, terrain: &Terrain<'_>, movement: &mut Movement<'_>, goal: &Goal) -> bool {
        let senses = terrain.senses;
        let may_have_new_way = self.keep_up_with_mesh(terrain);
        let Some(rest) = &mut self.rest else { return false };
        let cause = rest.cause_to_leave(terrain, goal, may_have_new_way);
        let is_target_coming = !goal.is_standing(senses)
            && -goal.velocity.dot(goal.way(senses)) * WARNING_TIME
                > goal.gap(senses) + goal.distance - 2.0 * senses.walker().config().body.radius;
        let kept_off = goal.kept_off(senses).filter(|_| !is_target_coming);
        let may_make_way =
            self.config.makes_way && is_settled(senses) && (is_target_coming || self.making_way.is_wanted(senses));
        if may_make_way && self.makes_way(terrain, movement, goal.body.filter(|_| is_target_coming), kept_off) {
            let is_leaving = self.making_way.is_moving() && self.rest.is_some_and(|rest| rest.to_crowd.is_none());
            self.is_displaced = cause.is_some() || is_leaving;
            self.progress.watch(terrain, Vector::ZERO, Vector::ZERO);
            return true;
        }
        self.progress = Default::default();
        let was_displaced = std::mem::take(&mut self.is_displaced);
        if let Some(cause) = cause {
            self.has_announced &= was_displaced || cause != Cause::Parted;
            self.making_way = Default::default();
            if cause == Cause::Retrying {
                self.route.forget_obstacles();
            }
            return false;
        }
        let aim = self.aim_from(senses).or(self.final_facing.filter(|_| self.rest.is_some_and(|rest| rest.is_at_goal)));
        if goal.velocity.length() > STANDING * senses.scale()
            && goal.is_standing(senses)
            && self.rest.is_some_and(|rest| rest.is_at_goal && rest.to_crowd.is_none())
        {
            let velocity = capped(Bearing::straight_to(senses, goal).velocity, terrain.top_speed);
            drive(senses, movement, self.guarded(terrain, velocity), aim.unwrap_or(velocity));
            return true;
        }
        turn_on_spot(senses, movement, aim);
        true
    }

    /// Sets off, once it has a path. One that waits for another mesh to come alongside stays where it is until then.
    pub(super) fn leave_rest(&mut self, terrain: &Terrain<'_>, movement: &mut Movement<'_>, goal: &Goal) -> bool {
        let senses = terrain.senses;
        let Some(rest) = self.rest else { return true };
        let is_near = |end: Vector| end.distance(senses.feet()) < CROWD_SLACK * senses.walker().config().body.radius;
        if !rest.is_at_goal && self.route.destination().is_some_and(is_near) && terrain.is_on_other_mesh(goal.point) {
            self.arrive(terrain, movement, goal, false, None);
        } else if rest.is_at_goal || !self.route.awaits_path() {
            self.rest = None;
        }
        self.rest.is_none()
    }

    /// Goes along with its mesh, and returns whether that has changed so as to need a new path.
    #[cfg_attr(not(feature = "navigation"), allow(unused_variables))]
    pub(super) fn keep_up_with_mesh(&mut self, terrain: &Terrain<'_>) -> bool {
        #[cfg(feature = "navigation")]
        if let Some(mesh) = &terrain.mesh {
            let change = self.route.keep_up_with(&mesh.placed);
            self.route.note_abilities(mesh.traveller.abilities());
            self.rest.iter_mut().zip(change).for_each(|(rest, change)| rest.goal = change * rest.goal);
            // One that turned back from its way round whenever a gate or a lift moved might never get anywhere.
            if self.progress.is_blocked() || self.rest.is_some() {
                self.route.lift_barriers(terrain.senses);
            }
            return self.route.request.as_ref().is_none_or(|request| request.is_stale);
        }
        false
    }

    /// The way to what it aims at, if that is still there.
    pub(super) fn aim_from(&self, senses: &Senses<'_>) -> Option<Vector> {
        Some(self.aim?.position(senses.view())? - senses.feet()).filter(|way| way.is_finite())
    }
}
