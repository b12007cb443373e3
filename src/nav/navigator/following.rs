//! Keeping to a path.

use rapier3d::prelude::{Real, Vector};

use super::asking::STRAYED;
use super::bearing::Bearing;
use super::crossing::Outcome;
use super::pace::{braking, speed_for};
use super::route::{Crossing, Route};
use super::task::Goal;
use super::trip::{Trip, is_settled};
use crate::math::flatten;
use crate::{LinkKind, Movement, Senses, WalkerState};

/// It has reached a corner within this many radii, and the start of a link within this many and under this share of its
/// speed.
const CORNER_REACH: Real = 0.5;
const LINK_REACH: Real = 0.8;
const LINK_SPEED: Real = 0.3;
/// It slows for a corner so as to swing no more than this many radii wide.
const OVERSHOOT: Real = 0.7;
/// It remembers this many failures at links.
const MOST_FAILURES: usize = 16;

impl Route {
    /// Where to head. There is none while it is on a link, which steers for itself.
    pub(super) fn bearing(
        &mut self,
        senses: &Senses<'_>,
        movement: &mut Movement<'_>,
        trip: &Trip<'_>,
    ) -> Option<Bearing> {
        if self.crosses_link(senses, movement, trip) {
            return None;
        }
        // On a ladder that is no part of its way, it climbs off the top. So do two that have met on one.
        if senses.walker().state() == WalkerState::Climbing {
            self.forget_path();
            movement.steer(senses.facing());
            return None;
        }
        // Water that the mesh was not told of has no paths.
        if senses.walker().state() == WalkerState::Swimming && trip.placed.under(senses.feet()).is_none() {
            self.forget_path();
            return Some(Bearing::straight_to(senses, trip.goal));
        }
        self.see_to_path(senses, trip);
        self.pass_waypoints(senses, trip);
        if self.crosses_link(senses, movement, trip) {
            return None;
        }
        Some(self.head_for_waypoint(senses, trip))
    }

    fn crosses_link(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>, trip: &Trip<'_>) -> bool {
        let Some(crossing) = &mut self.crossing else { return false };
        if crossing.kind == LinkKind::Game {
            // Once the game has begun to take it across, only the game can end that.
            let is_at_start =
                crossing.from.distance(senses.feet()) < 2.0 * LINK_REACH * senses.walker().config().body.radius;
            let is_wanted = !self.waypoints.is_empty() && crossing.id.is_some_and(|id| trip.mesh.is_link_enabled(id));
            if is_at_start && !is_wanted {
                self.crossing = None;
                self.forget_path();
            }
            return self.crossing.is_some();
        }
        let outcome = crossing.advance(senses, movement, trip.config.max_drop);
        if outcome == Outcome::Failed {
            self.failures.truncate(MOST_FAILURES - 1);
            self.failures.insert(0, crossing.from);
            self.forget_path();
        }
        if outcome != Outcome::Going {
            self.crossing = None;
            self.segment_start = senses.feet();
            self.next_check_in = 0.0;
        }
        outcome == Outcome::Going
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

    fn pass_waypoints(&mut self, senses: &Senses<'_>, trip: &Trip<'_>) {
        let config = senses.walker().config();
        while let [.., _, next] = *self.waypoints {
            let offset = next.point - senses.feet();
            let distance = flatten(offset, senses.up()).length();
            let is_near = |radii: Real| {
                distance < radii * config.body.radius && offset.dot(senses.up()).abs() < 0.5 * config.body.height
            };
            let has_overshot = offset.dot(next.point - self.segment_start) < 0.0 && is_near(2.0 * STRAYED);
            match next.link {
                None if is_near(CORNER_REACH) || has_overshot => {}
                Some(link) if is_near(LINK_REACH) && is_settled(senses) => {
                    // It or the mesh may have changed since the path was found.
                    let is_stale = self.request.as_ref().is_none_or(|request| request.is_stale);
                    if is_stale || !trip.placed.can_take(&trip.traveller(senses, &self.failures), &link) {
                        return self.forget_path();
                    }
                    self.crossing = Some(Crossing::new(link));
                    self.waypoints.pop();
                    return;
                }
                _ => return,
            }
            self.waypoints.pop();
            self.segment_start = next.point;
        }
    }

    fn head_for_waypoint(&self, senses: &Senses<'_>, trip: &Trip<'_>) -> Bearing {
        let request = self.request.as_ref();
        let is_last_stretch = request.is_some_and(|request| request.rest.is_none());
        let reaches_goal = is_last_stretch && request.is_some_and(|request| request.reaches_goal);
        let (after, next) = match *self.waypoints {
            [] => return Bearing { velocity: Vector::ZERO, gap: None, reaches_goal, is_safe: true },
            [_] if reaches_goal => return Bearing::straight_to(senses, trip.goal),
            [end] => {
                let end = Goal { point: end.point, velocity: Vector::ZERO, distance: 0.0, body: None, ..*trip.goal };
                let bearing = Bearing::straight_to(senses, &end);
                // It must not give up on a goal while a new path may be on its way.
                let is_final = is_last_stretch && self.search_in.is_none() && !self.has_goal_moved(senses, trip);
                return Bearing { reaches_goal, gap: bearing.gap.filter(|_| is_final), ..bearing };
            }
            [.., after, next] => (after, next),
        };
        let config = senses.walker().config();
        let (way, distance) = flatten(next.point - senses.feet(), senses.up()).normalize_and_length();
        let onward = flatten(after.point - next.point, senses.up()).normalize_or(way);
        let sharpness = if way.dot(onward) > 0.0 { way.cross(onward).length() } else { 1.0 };
        let cornering = (2.0 * braking(senses) * OVERSHOOT * config.body.radius).sqrt() / sharpness.max(Real::EPSILON);
        let final_speed = match next.link.map(|link| link.kind) {
            Some(LinkKind::Game) => 0.0,
            Some(_) => LINK_SPEED * config.stride.speed,
            None => cornering,
        };
        // It must not overshoot the end by way of a corner just before that.
        let gap = self.gap_along(senses, Some(trip.goal).filter(|_| reaches_goal));
        let stopping = gap.map_or(Real::MAX, |gap| speed_for(senses, gap.max(0.0), 0.0));
        let velocity = way * speed_for(senses, distance, final_speed).min(stopping);
        Bearing { velocity, gap: gap.filter(|_| reaches_goal), reaches_goal, is_safe: !trip.is_stalled }
    }
}
