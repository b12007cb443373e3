//! Asking a mesh for a path, and keeping to it.

use rapier3d::prelude::{Real, Vector};

use super::NavigatorConfig;
use super::bearing::Bearing;
use super::crossing::Outcome;
use super::pace::{braking, speed_for};
use super::route::{Crossing, PathRequest, Route};
use super::task::Goal;
use crate::math::flatten;
use crate::nav::mesh::NavLink;
use crate::{LinkKind, Movement, NavMesh, PathCorner, Senses, WalkerState};

/// How often it looks for a short cut and checks that it is still on its way, in seconds.
const CHECK_INTERVAL: Real = 0.12;
/// It has reached a corner within this many radii, and the start of a link within this many and under this share of its
/// speed.
const CORNER_REACH: Real = 0.5;
const LINK_REACH: Real = 0.8;
const LINK_SPEED: Real = 0.3;
/// It slows for a corner so as to swing no more than this many radii wide.
const OVERSHOOT: Real = 0.7;
/// Pushed this many radii from its segment, it must still see the next corner or find a new path.
const STRAYED: Real = 1.5;
/// A goal that has moved by this share of the distance to it needs a new path.
const GOAL_DRIFT: Real = 0.2;
/// It gives up on a link after failing at it this often, and remembers this many failures.
const MOST_TRIES: usize = 2;
const MOST_FAILURES: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Trip<'a> {
    pub mesh: &'a NavMesh,
    pub goal: &'a Goal,
    pub config: &'a NavigatorConfig,
    pub is_stalled: bool,
}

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
        match senses.walker().state() {
            WalkerState::Swimming => {
                self.forget_path();
                return Some(Bearing::straight_to(senses, trip.goal));
            }
            // On a ladder that is no part of its way, it climbs off the top. So do two that have met on one.
            WalkerState::Climbing => {
                self.forget_path();
                movement.steer(senses.facing());
                return None;
            }
            _ => {}
        }
        self.next_check_in -= senses.dt();
        if self.search.is_none() && senses.walker().is_grounded() && self.needs_path(senses, trip) {
            self.ask_for_path(senses, trip);
        }
        self.go_on_searching(senses, trip);
        self.pass_corners(senses);
        if self.crosses_link(senses, movement, trip) {
            return None;
        }
        Some(self.head_for_corner(senses, trip))
    }

    fn crosses_link(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>, trip: &Trip<'_>) -> bool {
        let Some(crossing) = &mut self.crossing else { return false };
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

    fn needs_path(&mut self, senses: &Senses<'_>, trip: &Trip<'_>) -> bool {
        if self.request.is_none_or(|request| request.mesh_version != trip.mesh.version()) {
            return true;
        }
        if self.corners.is_empty() || self.has_goal_moved(senses, trip) {
            return true;
        }
        if self.next_check_in > 0.0 {
            return false;
        }
        self.next_check_in = CHECK_INTERVAL;
        !self.keeps_to_path(senses, trip)
    }

    fn has_goal_moved(&self, senses: &Senses<'_>, trip: &Trip<'_>) -> bool {
        let radius = senses.walker().config().body.radius;
        let allowed = |request: &PathRequest| (GOAL_DRIFT * request.goal.distance(senses.feet())).max(radius);
        self.request.is_some_and(|request| request.goal.distance(trip.goal.point) > allowed(&request))
    }

    /// How much further it has to walk to where it will stop.
    /// It is worked out only when that may be before the last segment.
    fn gap_along(&self, senses: &Senses<'_>, goal: Option<&Goal>) -> Option<Real> {
        let short_by = goal.map_or(0.0, |goal| goal.distance);
        let may_be_soon = short_by > 0.0 || self.corners.len() == 2;
        (may_be_soon && self.corners.iter().all(|corner| corner.link.is_none())).then(|| {
            let points = self.corners.iter().rev().map(|corner| corner.point).chain(goal.map(|goal| goal.point));
            let segments = points.scan(senses.feet(), |last, point| Some(point - std::mem::replace(last, point)));
            segments.map(|segment| flatten(segment, senses.up()).length()).sum::<Real>() - short_by
        })
    }

    /// Cuts out the next corner if it can see past that, and returns whether its path still serves.
    fn keeps_to_path(&mut self, senses: &Senses<'_>, trip: &Trip<'_>) -> bool {
        let feet = senses.feet();
        if let [.., after, PathCorner { link: None, .. }] = *self.corners
            && trip.mesh.has_short_cut(feet, after.point)
        {
            self.corners.pop();
            self.segment_start = feet;
            return true;
        }
        let Some(next) = self.corners.last() else { return false };
        let segment = flatten(next.point - self.segment_start, senses.up());
        let from_start = feet - self.segment_start;
        let share = (from_start.dot(segment) / segment.length_squared().max(Real::MIN_POSITIVE)).clamp(0.0, 1.0);
        let off = from_start - (next.point - self.segment_start) * share;
        let body = senses.walker().config().body;
        let has_strayed = flatten(off, senses.up()).length() > STRAYED * body.radius
            || off.dot(senses.up()).abs() > 0.5 * body.height;
        !(has_strayed || trip.is_stalled) || trip.mesh.is_in_sight(feet, next.point)
    }

    fn ask_for_path(&mut self, senses: &Senses<'_>, trip: &Trip<'_>) {
        // On the way to another place, the old path is of no use meanwhile.
        if self
            .request
            .is_some_and(|request| 2.0 * request.goal.distance(trip.goal.point) > request.goal.distance(senses.feet()))
        {
            self.corners.clear();
        }
        self.request =
            Some(PathRequest { goal: trip.goal.point, mesh_version: trip.mesh.version(), reaches_goal: true });
        self.next_check_in = CHECK_INTERVAL;
        self.segment_start = senses.feet();
        if !trip.mesh.has_short_cut(senses.feet(), trip.goal.point) {
            self.search = trip.mesh.begin_search(senses.feet(), trip.goal.point);
        }
        // With no mesh anywhere near, all that it can do is head straight there.
        if self.search.is_none() {
            self.corners.clear();
            self.corners.push(PathCorner { point: trip.goal.point, link: None });
        }
    }

    fn go_on_searching(&mut self, senses: &Senses<'_>, trip: &Trip<'_>) {
        let (Some(search), Some(request)) = (&mut self.search, &mut self.request) else { return self.search = None };
        if search.mesh_version != trip.mesh.version() {
            self.search = None;
            self.request = None;
            return;
        }
        let allows = |link: &NavLink| {
            let drop = (link.from - link.to).dot(senses.up());
            let is_allowed = match link.kind {
                LinkKind::Ladder => trip.config.climbs_ladders,
                _ => trip.config.max_drop.is_none_or(|max_drop| drop <= max_drop),
            };
            is_allowed && self.failures.iter().filter(|start| **start == link.from).count() < MOST_TRIES
        };
        if let Some(path) = trip.mesh.search_on(search, trip.config.search_steps, &allows) {
            let is_beside_goal = |end: &PathCorner| end.point.distance(request.goal) <= trip.goal.distance;
            request.reaches_goal = path.reaches_goal || path.corners.last().is_some_and(is_beside_goal);
            self.corners = path.corners;
            self.corners.reverse();
            self.search = None;
            self.segment_start = senses.feet();
            self.next_check_in = 0.0;
        }
    }

    fn pass_corners(&mut self, senses: &Senses<'_>) {
        let config = senses.walker().config();
        while let [.., after, next] = *self.corners {
            let offset = next.point - senses.feet();
            let distance = flatten(offset, senses.up()).length();
            let is_near = |radii: Real| {
                distance < radii * config.body.radius && offset.dot(senses.up()).abs() < 0.5 * config.body.height
            };
            let has_overshot = offset.dot(next.point - self.segment_start) < 0.0 && is_near(2.0 * STRAYED);
            match next.link {
                None if is_near(CORNER_REACH) || has_overshot => {}
                Some(kind) if is_near(LINK_REACH) && senses.walker().is_grounded() => {
                    self.crossing = Some(Crossing::new(kind, next.point, after.point));
                    self.corners.pop();
                    // A path that is still being found would start on this side.
                    if self.search.is_some() {
                        self.forget_path();
                    }
                    return;
                }
                _ => return,
            }
            self.corners.pop();
            self.segment_start = next.point;
        }
    }

    fn head_for_corner(&self, senses: &Senses<'_>, trip: &Trip<'_>) -> Bearing {
        let reaches_goal = self.request.is_some_and(|request| request.reaches_goal);
        let (after, next) = match *self.corners {
            [] => return Bearing { velocity: Vector::ZERO, gap: None, reaches_goal, is_safe: true },
            [_] if reaches_goal => return Bearing::straight_to(senses, trip.goal),
            [end] => {
                let end = Goal { point: end.point, velocity: Vector::ZERO, distance: 0.0, body: None, ..*trip.goal };
                let bearing = Bearing::straight_to(senses, &end);
                // It must not give up on a goal that has moved since it was found to be out of reach.
                let gap = bearing.gap.filter(|_| !self.has_goal_moved(senses, trip));
                return Bearing { reaches_goal, gap, ..bearing };
            }
            [.., after, next] => (after, next),
        };
        let config = senses.walker().config();
        let (way, distance) = flatten(next.point - senses.feet(), senses.up()).normalize_and_length();
        let onward = flatten(after.point - next.point, senses.up()).normalize_or(way);
        let sharpness = if way.dot(onward) > 0.0 { way.cross(onward).length() } else { 1.0 };
        let cornering = (2.0 * braking(senses) * OVERSHOOT * config.body.radius).sqrt() / sharpness.max(Real::EPSILON);
        let final_speed = if next.link.is_some() { LINK_SPEED * config.stride.speed } else { cornering };
        // It must not overshoot the end by way of a corner just before that.
        let gap = self.gap_along(senses, Some(trip.goal).filter(|_| reaches_goal));
        let stopping = gap.map_or(Real::MAX, |gap| speed_for(senses, gap.max(0.0), 0.0));
        let velocity = way * speed_for(senses, distance, final_speed).min(stopping);
        Bearing { velocity, gap: gap.filter(|_| reaches_goal), reaches_goal, is_safe: !trip.is_stalled }
    }
}
