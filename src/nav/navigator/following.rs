//! Keeping to a path.

use rapier3d::prelude::{Real, Vector};

use super::arrival::NEAR_ENOUGH;
use super::asking::STRAYED;
use super::bearing::Bearing;
use super::bodies::{body_underfoot, is_fixed};
use super::goal::{Goal, Purpose};
use super::pace::{braking, is_settled, speed_for};
use super::progress::Progress;
use super::route::Route;
use super::trip::Trip;
use crate::math::flatten;
use crate::nav::link::Waypoint;
use crate::{LinkKind, Movement, Senses, WalkerState};

/// It has reached a corner within this many radii.
const CORNER_REACH: Real = 0.5;
/// It comes up to a link at this share of its speed.
pub(super) const LINK_SPEED: Real = 0.3;
/// It slows for a corner so as to swing no more than this many radii wide.
const OVERSHOOT: Real = 0.7;

impl Route {
    /// Where to head. There is none while it is on a link, a ladder or a ledge, which steer for themselves.
    pub(super) fn bearing(
        &mut self,
        movement: &mut Movement<'_>,
        trip: &Trip<'_>,
        progress: &mut Progress,
    ) -> Option<Bearing> {
        let senses = trip.terrain.senses;
        if self.crosses_link(movement, trip, progress) || self.gets_off_hold(movement, trip, progress) {
            return None;
        }
        // Water that the mesh was not told of has no paths.
        if senses.walker().state() == WalkerState::Swimming && trip.chosen.underfoot().is_none() {
            self.forget_path();
            return Some(Bearing::straight_to(senses, trip.goal));
        }
        self.see_to_path(senses, trip);
        self.pass_corners(senses);
        if let Some(bearing) = self.approach_link(trip) {
            return (!self.crosses_link(movement, trip, progress))
                .then_some(bearing)
                .inspect(|_| movement.keep_off_ladders());
        }
        if senses.walker().is_grounded() || (is_settled(senses) && !trip.is_blocked) {
            movement.keep_off_ladders();
        }
        let underfoot = body_underfoot(senses);
        self.is_off_mesh |= underfoot != trip.chosen.mesh.body() && !is_fixed(senses, underfoot);
        let mut bearing = self.head_for_waypoint(senses, trip);
        if self.is_off_mesh {
            bearing.safe_for = 0.0;
        }
        let in_lane = |way: Vector| Bearing { velocity: way * trip.terrain.top_speed, safe_for: 0.0, ..bearing };
        Some(self.way_to_lane(trip).map_or(bearing, in_lane))
    }

    /// How much further it has to walk to where it will stop.
    /// It is worked out only when that may be before the last segment.
    fn gap_along(&self, senses: &Senses<'_>, goal: Option<&Goal>) -> Option<Real> {
        let short_by = goal.map_or(0.0, |goal| goal.distance);
        let may_be_soon = short_by > 0.0 || self.waypoints.len() == 2;
        (may_be_soon && self.waypoints.iter().all(|waypoint| waypoint.link.is_none())).then(|| {
            let points = self.waypoints.iter().rev().map(|waypoint| waypoint.point).chain(goal.map(|goal| goal.point));
            let segments = points.scan(senses.feet(), |last, point| Some(point - std::mem::replace(last, point)));
            segments.map(|segment| flatten(segment, senses.up()).length()).sum::<Real>() - short_by
        })
    }

    fn pass_corners(&mut self, senses: &Senses<'_>) {
        let body = senses.walker().config().body;
        while let [.., _, Waypoint { point, link: None }] = *self.waypoints {
            let offset = point - senses.feet();
            let is_near = |radii: Real| {
                flatten(offset, senses.up()).length() < radii * body.radius
                    && offset.dot(senses.up()).abs() < 0.5 * body.height
            };
            let has_overshot = offset.dot(point - self.segment_start) < 0.0 && is_near(2.0 * STRAYED);
            if !(is_near(CORNER_REACH) || has_overshot) {
                return;
            }
            self.waypoints.pop();
            self.segment_start = point;
        }
    }

    fn head_for_waypoint(&self, senses: &Senses<'_>, trip: &Trip<'_>) -> Bearing {
        let (request, goal) = (self.request.as_ref(), trip.goal);
        let is_last_stretch = request.is_some_and(|request| request.rest.is_none());
        let ends_near_enough =
            self.waypoints.first().is_some_and(|end| end.point.distance(goal.point) <= goal.distance);
        let reaches_goal = is_last_stretch && (ends_near_enough || request.is_some_and(|request| request.reaches_goal));
        // It must not stop while a new path may be on its way.
        let is_final =
            is_last_stretch && self.search_in.is_none() && is_settled(senses) && !self.has_goal_moved(senses, trip);
        let (after, next) = match *self.waypoints {
            [] => return Bearing { reaches_goal, ..Bearing::default() },
            [end] => {
                let stop = Goal {
                    purpose: if goal.purpose == Purpose::Pass { goal.purpose } else { Purpose::Stop },
                    ..Goal::at(end.point)
                };
                let bearing = Bearing::straight_to(senses, if reaches_goal { goal } else { &stop });
                let leaves_mesh = reaches_goal
                    && flatten(goal.point - end.point, senses.up()).length() > NEAR_ENOUGH * senses.scale();
                let safe_for =
                    if trip.is_blocked || goal.body.is_some() || leaves_mesh { 0.0 } else { stop.gap(senses) };
                return Bearing { reaches_goal, gap: bearing.gap.filter(|_| is_final), safe_for, ..bearing };
            }
            [.., after, next] => (after, next),
        };
        let (way, distance) = flatten(next.point - senses.feet(), senses.up()).normalize_and_length();
        let onward = flatten(after.point - next.point, senses.up()).normalize_or(way);
        let sharpness = if way.dot(onward) > 0.0 { way.cross(onward).length() } else { 1.0 };
        let swing = OVERSHOOT * senses.walker().config().body.radius;
        let final_speed = match next.link.map(|link| link.kind) {
            Some(LinkKind::Game) => 0.0,
            Some(_) => LINK_SPEED * trip.terrain.top_speed,
            None => (2.0 * braking(senses) * swing).sqrt() / sharpness.max(Real::EPSILON),
        };
        // It must not overshoot the end by way of a corner just before that.
        let gap = self.gap_along(senses, Some(goal).filter(|_| reaches_goal));
        let stopping = gap.map_or(Real::MAX, |gap| speed_for(senses, gap.max(0.0), 0.0));
        // A corner stays where it is while a belt carries the walker back.
        let carried = if trip.chosen.mesh.body().is_none() { senses.walker().ground_velocity() } else { Vector::ZERO };
        let velocity = way * (speed_for(senses, distance, final_speed).min(stopping) - carried.dot(way).min(0.0));
        let is_on_segment =
            self.offset_from_segment(senses).is_some_and(|off| flatten(off, senses.up()).length() < 0.5 * swing);
        let safe_for = if is_on_segment && !trip.is_blocked { distance } else { 0.0 };
        Bearing {
            velocity,
            awaited: None,
            straight_for: distance,
            leads_to_link: false,
            gap: gap.filter(|_| reaches_goal && is_final),
            reaches_goal,
            safe_for,
        }
    }
}
