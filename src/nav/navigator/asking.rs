//! Deciding that a navigator needs a new path, and getting one.

use rapier3d::prelude::{Pose, Real, Vector};

use super::crowd::share_of;
use super::gangway::way_by_gangway;
use super::goal::Goal;
use super::pace::is_settled;
use super::route::{PathRequest, Route};
use super::trip::Trip;
use crate::Senses;
use crate::math::flatten;
use crate::nav::link::{Barrier, Link, Waypoint};
use crate::nav::mesh::{Given, Place};
use crate::nav::query::{PlacedMesh, length_through};

/// How often it looks for a short cut and checks that it is still on its way, in seconds.
const CHECK_INTERVAL: Real = 0.2;
/// Pushed this many radii from its segment, it must still see the next waypoint or find a new path.
pub(super) const STRAYED: Real = 1.5;
/// Within this many radii of its goal, it heads there wherever it is pushed.
const LAST_STEPS: Real = 4.0;
/// A goal that has moved by this share of the distance to it needs a new path.
const GOAL_DRIFT: Real = 0.2;
/// A path is found in full for this many tiles, and the next stretch is asked for with this many to go.
const STRETCH_TILES: Real = 6.0;
const LEAST_TILES_LEFT: Real = 2.0;
/// A search looks at about this many polygons. It never waits for its turn for more than this many seconds.
const USUAL_SEARCH: Real = 115.0;
const LONGEST_WAIT: Real = 0.18;
/// It doubts its way after each this many seconds of getting nowhere: a link within this many radii, or else the ground for
/// this many radii to either side.
const DOUBT_INTERVAL: Real = 2.5;
const QUEUE_LENGTH: Real = 25.0;
const DOUBT_WIDTH: Real = 6.0;

impl Route {
    /// Takes in any change to the mesh, and goes along with any move that it has made, which it returns.
    pub(super) fn keep_up_with(&mut self, mesh: &PlacedMesh<'_>) -> Option<Pose> {
        let request = self.request.as_mut()?;
        if request.mesh_version != mesh.graph.version() {
            let has_same_tiles = !request.tiles.is_empty() && mesh.has_generations(&request.tiles);
            // Where it cannot get to, a change anywhere may have opened a way.
            request.is_stale |= !(has_same_tiles && request.reaches_goal);
            request.mesh_version = mesh.graph.version();
            if !has_same_tiles {
                // It may be another mesh, in another place.
                request.mesh_pose = mesh.pose;
            }
        }
        let change = (request.mesh_pose != mesh.pose).then(|| mesh.pose * request.mesh_pose.inverse())?;
        self.move_by(&change);
        self.request.as_mut()?.mesh_pose = mesh.pose;
        Some(change)
    }

    /// Asks for a new path if it needs one, and gets it if its turn has come.
    pub(super) fn see_to_path(&mut self, senses: &Senses<'_>, trip: &Trip<'_>) {
        self.next_check_in -= senses.dt();
        self.search_in.iter_mut().for_each(|seconds| *seconds -= senses.dt());
        if !is_settled(senses) {
            return;
        }
        self.doubt_way(trip);
        self.link_onto_mesh(trip);
        if self.search_in.is_none() && self.needs_path(senses, trip) {
            self.ask_for_path(senses, trip);
        }
        if self.search_in.take_if(|seconds| *seconds <= 0.0).is_some() {
            self.search(senses, trip);
        }
    }

    /// When it has long got nowhere, it tries another way: past a link that a crowd is queueing for, or round whatever the mesh
    /// does not know of, such as a wind.
    fn doubt_way(&mut self, trip: &Trip<'_>) {
        let (senses, radius) = (trip.terrain.senses, trip.terrain.senses.walker().config().body.radius);
        let doubts_by = |seconds: Real| (seconds / DOUBT_INTERVAL) as u32;
        let is_due = doubts_by(trip.stalled_for + senses.dt()) > doubts_by(trip.stalled_for);
        let Some(next) = self.waypoints.last().filter(|_| is_due && trip.terrain.top_speed > 0.0) else { return };
        if trip.is_among_others || self.is_off_mesh {
            let link = self.waypoints.iter().rev().find_map(|waypoint| waypoint.link);
            let is_queued_for = |link: &Link| {
                link.from.distance(senses.feet()) < QUEUE_LENGTH * radius && !self.failures.contains(&link.from)
            };
            if let Some(link) = link.filter(is_queued_for) {
                self.note_failure(link.from);
            }
        } else if let Some(way) = flatten(next.point - senses.feet(), senses.up()).try_normalize() {
            let middle = senses.feet() + way * radius;
            let ends = [1.0, -1.0].map(|side| middle + way.cross(senses.up()) * (side * DOUBT_WIDTH * radius));
            self.add_barrier(Barrier { ends, body: None, place: middle });
        }
    }

    fn needs_path(&mut self, senses: &Senses<'_>, trip: &Trip<'_>) -> bool {
        let Some(request) = self.request.as_ref().filter(|request| !request.is_stale) else { return true };
        if self.waypoints.is_empty() || self.has_goal_moved(senses, trip) {
            return true;
        }
        if self.next_check_in > 0.0 {
            return false;
        }
        self.next_check_in = CHECK_INTERVAL;
        self.is_off_mesh = trip.terrain.offset_from_mesh().is_none();
        let least_left = LEAST_TILES_LEFT * trip.placed.graph.grid.tile_size();
        (request.rest.is_some() && self.length_from(senses.feet()) < least_left) || !self.keeps_to_path(senses, trip)
    }

    /// How far it is through its waypoints.
    pub(super) fn length_from(&self, feet: Vector) -> Real {
        length_through([feet].into_iter().chain(self.waypoints.iter().rev().map(|waypoint| waypoint.point)))
    }

    pub(super) fn has_goal_moved(&self, senses: &Senses<'_>, trip: &Trip<'_>) -> bool {
        let radius = senses.walker().config().body.radius;
        let allowed = |request: &PathRequest| (GOAL_DRIFT * request.goal.distance(senses.feet())).max(radius);
        let has_changed_level =
            |shift: Vector| shift.dot(senses.up()).abs() > 0.5 * senses.walker().config().body.height;
        self.request.as_ref().is_some_and(|request| {
            request.goal.distance(trip.goal.point) > allowed(request)
                || has_changed_level(request.goal - trip.goal.point)
        })
    }

    /// Cuts out the next waypoint if it can see past that, and returns whether its path still serves.
    fn keeps_to_path(&mut self, senses: &Senses<'_>, trip: &Trip<'_>) -> bool {
        let (feet, traveller) = (senses.feet(), trip.traveller(self));
        if let [.., after, Waypoint { link: None, point }] = *self.waypoints
            && trip.placed.has_short_cut(&traveller, feet, Some(point), after.point)
        {
            self.waypoints.pop();
            self.segment_start = feet;
            return true;
        }
        // The last few steps may lead beyond the mesh, from where a new path would go a long way round.
        let is_almost_there = self.waypoints.len() == 1
            && self.request.as_ref().is_some_and(|request| request.reaches_goal && request.rest.is_none())
            && trip.goal.point.distance(feet) < LAST_STEPS * senses.walker().config().body.radius;
        if is_almost_there && !trip.is_blocked {
            return true;
        }
        let Some((next, off)) = self.waypoints.last().zip(self.offset_from_segment(senses)) else { return false };
        let body = senses.walker().config().body;
        let has_strayed = flatten(off, senses.up()).length() > STRAYED * body.radius
            || off.dot(senses.up()).abs() > 0.5 * body.height;
        !(has_strayed || trip.is_blocked) || trip.placed.is_in_sight(&traveller, feet, next.point)
    }

    /// From the straight line that it should be on to its feet.
    pub(super) fn offset_from_segment(&self, senses: &Senses<'_>) -> Option<Vector> {
        let (whole, from_start) =
            (self.waypoints.last()?.point - self.segment_start, senses.feet() - self.segment_start);
        let segment = flatten(whole, senses.up());
        Some(
            from_start
                - whole * (from_start.dot(segment) / segment.length_squared().max(Real::MIN_POSITIVE)).clamp(0.0, 1.0),
        )
    }

    fn ask_for_path(&mut self, senses: &Senses<'_>, trip: &Trip<'_>) {
        let (feet, goal) = (senses.feet(), trip.goal.point);
        let is_straight = || trip.placed.has_short_cut(&trip.traveller(self), feet, None, goal);
        if trip.placed.graph.cheap_links().next().is_none() && is_straight() && !trip.terrain.is_on_other_mesh(goal) {
            return self.take_path(senses, vec![Waypoint::at(goal)], request_for(trip));
        }
        // On the way to another place, the old path is of no use meanwhile.
        if self.request.as_ref().is_some_and(|request| 2.0 * request.goal.distance(goal) > request.goal.distance(feet))
        {
            self.forget_path();
        }
        // A crowd that is given new goals together must not search in one tick.
        let ticks = (USUAL_SEARCH / trip.config.search_steps as Real - 1.0).max(0.0);
        self.search_in = Some(share_of(senses) * (ticks * senses.dt()).min(LONGEST_WAIT));
    }

    /// In a region that is not loaded, it waits where it is.
    fn search(&mut self, senses: &Senses<'_>, trip: &Trip<'_>) {
        let (goal, length) = (trip.goal, STRETCH_TILES * trip.placed.graph.grid.tile_size());
        let traveller = trip.traveller(self);
        let is_loaded = |point: Vector| trip.chosen.mesh.covers(point);
        if !trip.placed.in_mesh(senses.feet()).is_some_and(is_loaded) && trip.placed.under(senses.feet()).is_none() {
            let request = PathRequest { reaches_goal: false, ..request_for(trip) };
            return self.take_path(senses, vec![Waypoint::at(senses.feet())], request);
        }
        // With no mesh anywhere near, or only the swimmers' over its head, all that it can do is head straight there.
        let is_overhead = |(id, point): &Place| {
            let height = (trip.placed.pose * *point - senses.feet()).dot(senses.up());
            trip.placed.graph.polygon(*id).1.ground.is_water
                && !traveller.skills.swims
                && height > 0.5 * senses.walker().config().body.height
        };
        let start = trip.placed.locate(senses.feet(), Given::AtFeet).filter(|start| !is_overhead(start));
        let stretch_from = |start| {
            way_by_gangway(trip, &traveller, start, length)
                .or_else(|| trip.placed.stretch(&traveller, start, goal.point, length))
        };
        let Some(mut stretch) = start.and_then(stretch_from) else {
            return self.take_path(senses, vec![Waypoint::at(goal.point)], request_for(trip));
        };
        stretch.waypoints.reverse();
        // The mesh's margin, in which a goal counts as on it, is wider than a thin wall.
        let is_walled_off = |end: &Waypoint| {
            Goal { point: end.point + flatten(goal.point - end.point, senses.up()), ..*goal }
                .is_hidden_from(senses, end.point)
        };
        stretch.reaches_goal &= stretch.rest.is_some() || !stretch.waypoints.first().is_some_and(is_walled_off);
        let request = PathRequest {
            reaches_goal: stretch.reaches_goal,
            rest: stretch.rest,
            tiles: stretch.tiles,
            ..request_for(trip)
        };
        self.take_path(senses, stretch.waypoints, request);
        self.next_check_in = 0.0;
    }

    fn take_path(&mut self, senses: &Senses<'_>, waypoints: Vec<Waypoint>, request: PathRequest) {
        (self.waypoints, self.request) = (waypoints, Some(request));
        (self.segment_start, self.is_off_mesh) = (senses.feet(), true);
        self.next_check_in = CHECK_INTERVAL;
    }
}

/// For a path that goes straight to the goal.
fn request_for(trip: &Trip<'_>) -> PathRequest {
    PathRequest {
        goal: trip.goal.point,
        reaches_goal: true,
        rest: None,
        tiles: Vec::new(),
        mesh_version: trip.placed.graph.version(),
        mesh_pose: trip.placed.pose,
        is_stale: false,
    }
}
