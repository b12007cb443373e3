//! Getting onto a link when it is safe to, and off it again.

use rapier3d::prelude::{Real, Vector};

use super::bearing::Bearing;
use super::crossing::Outcome;
use super::following::LINK_SPEED;
use super::pace::{is_settled, speed_for};
use super::progress::Progress;
use super::route::{Crossing, Route};
use super::trip::Trip;
use super::turns::{Turn, is_as_baked, turn_at};
use crate::math::flatten;
use crate::nav::link::{Link, Waypoint};
use crate::nav::mesh::{Given, leap_length};
use crate::{LinkKind, Movement, WalkerState};

/// It looks to its turn from this many radii off, stands back to this many, and may start from within this many.
const APPROACH: Real = 7.0;
const STANDING_BACK: Real = 4.0;
const LINK_REACH: Real = 0.8;
/// A jump that it could not make from a standstill starts from within this share of that, or this if something keeps it off.
const LONG_JUMP_REACH: Real = 0.2;
const HINDERED_REACH: Real = 0.45;
/// It leaps at no more than this share of its speed, with no more than this share sideways, facing within this cosine.
const FASTEST_LEAP: Real = 0.6;
const MOST_ASTRAY: Real = 0.15;
const FACING_IT: Real = 0.9;

impl Route {
    /// Where to head, if the start of a link is near. It begins to cross that once it is there, and it is its turn.
    pub(super) fn approach_link(&mut self, trip: &Trip<'_>) -> Option<Bearing> {
        let (senses, top_speed) = (trip.terrain.senses, trip.terrain.top_speed);
        let (body, up) = (senses.walker().config().body, senses.up());
        let [.., _, Waypoint { link: Some(baked), point }] = *self.waypoints else { return None };
        let is_near = flatten(point - senses.feet(), up).length() < APPROACH * body.radius;
        if !(is_near && (point - senses.feet()).dot(up).abs() < 0.5 * body.height && is_settled(senses)) {
            return None;
        }
        let (link, turn) = turn_at(trip, baked);
        let (way, distance) = flatten(link.from - senses.feet(), up).normalize_and_length();
        let (onward, length) = flatten(link.to - link.from, up).normalize_and_length();
        let waiting =
            |velocity: Vector| Some(Bearing { velocity, awaited: Some(onward * top_speed), ..Bearing::default() });
        // A long jump needs all of its run-up.
        let is_long_jump = link.kind == LinkKind::Jump && {
            let (config, rise) = (senses.walker().config(), (link.to - link.from).dot(up));
            let seconds = config.air.time_in_air(trip.chosen.traveller.pull, senses.jump_speed(), -rise);
            flatten(link.to - senses.feet(), up).length().max(length) > leap_length(config, 0.0, top_speed, seconds)
        };
        let share = match (is_long_jump, senses.walker().hits().is_empty()) {
            (true, true) => LONG_JUMP_REACH,
            (true, false) => HINDERED_REACH,
            (false, _) => 1.0,
        };
        let is_at_start = distance < share * LINK_REACH * body.radius;
        match turn {
            Turn::StandBack | Turn::Taken => {
                if turn == Turn::Taken && !self.failures.contains(&baked.from) {
                    self.note_failure(baked.from);
                }
                let away = (onward.cross(up) * (way.dot(up.cross(onward))).signum() - onward - way).normalize_or_zero();
                return waiting(
                    away * speed_for(senses, (STANDING_BACK * body.radius - distance).max(0.0), 0.0)
                        .min(0.5 * top_speed),
                );
            }
            Turn::Wait if is_at_start => return waiting(Vector::ZERO),
            Turn::Go if is_at_start && !is_poised(trip, &link, onward) => return waiting(Vector::ZERO),
            Turn::Go if is_at_start => self.start_on(trip, baked, link),
            Turn::Go | Turn::Wait => {
                let is_stopping = turn == Turn::Wait || link.kind == LinkKind::Game || way.dot(onward) < FACING_IT;
                let speed = speed_for(senses, distance, if is_stopping { 0.0 } else { LINK_SPEED * top_speed });
                return Some(Bearing {
                    velocity: way * speed,
                    straight_for: distance,
                    leads_to_link: true,
                    ..Bearing::default()
                });
            }
        }
        Some(Bearing::default())
    }

    /// Begins its path with a jump, if it is stuck beside the mesh and below that, as in a trench that is too narrow to be baked.
    pub(super) fn link_onto_mesh(&mut self, trip: &Trip<'_>) {
        let (senses, feet) = (trip.terrain.senses, trip.terrain.senses.feet());
        let is_on_it =
            |next: &Waypoint| next.link.is_some() && next.point.distance(feet) < senses.walker().config().body.radius;
        if !(trip.is_blocked && self.is_off_mesh) || self.waypoints.last().is_none_or(is_on_it) {
            return;
        }
        let Some((_, nearest)) = trip.placed.locate(feet, Given::AtFeet) else { return };
        let link = Link::new(feet, trip.placed.pose * nearest, LinkKind::Jump);
        let is_over_step = (link.to - feet).dot(senses.up()) > senses.walker().config().ground.step_height;
        if is_over_step && trip.placed.can_take(&trip.traveller(self), &link) {
            self.waypoints.extend([Waypoint::at(link.to), Waypoint { point: feet, link: Some(link) }]);
            self.segment_start = feet;
        }
    }

    /// `link` is the `baked` one, or that moved along its edge.
    fn start_on(&mut self, trip: &Trip<'_>, baked: Link, link: Link) {
        // It or the mesh may have changed since the path was found.
        let is_stale = self.request.as_ref().is_none_or(|request| request.is_stale);
        if is_stale || !trip.placed.can_take(&trip.traveller(self), &baked) {
            self.forget_path();
        } else if !is_as_baked(trip, &link) {
            self.shun_next_link();
        } else {
            self.crossing = Some(Crossing { moved_by: link.from - baked.from, ..Crossing::new(link) });
            self.waypoints.pop();
            self.waypoints.last_mut().into_iter().for_each(|end| end.point = link.to);
        }
    }

    /// Goes on across any link that it is on, and returns whether it still is.
    pub(super) fn crosses_link(
        &mut self,
        movement: &mut Movement<'_>,
        trip: &Trip<'_>,
        progress: &mut Progress,
    ) -> bool {
        let senses = trip.terrain.senses;
        let Some(crossing) = &mut self.crossing else { return false };
        if crossing.kind == LinkKind::Game {
            // Once the game has begun to take it across, only the game can end that.
            let is_at_start =
                crossing.from.distance(senses.feet()) < 2.0 * LINK_REACH * senses.walker().config().body.radius;
            let is_wanted =
                !self.waypoints.is_empty() && crossing.id.is_some_and(|id| trip.chosen.mesh.is_link_enabled(id));
            if is_at_start && !is_wanted {
                self.crossing = None;
                self.forget_path();
            }
            *progress = Progress::default();
            return self.crossing.is_some();
        }
        let is_climbing = senses.walker().state() == WalkerState::Climbing;
        let to_end = crossing.to - senses.feet();
        let way = if is_climbing { senses.up() * to_end.dot(senses.up()) } else { to_end };
        progress.watch(trip.terrain, way.normalize_or_zero() * trip.terrain.top_speed, Vector::ZERO);
        let height_from = |end: Vector| (trip.goal.point - end).dot(senses.up()).abs();
        let is_recalled = self.waypoints.is_empty() && height_from(crossing.from) < height_from(crossing.to);
        let outcome = if is_climbing && progress.is_blocked() && crossing.seconds > trip.stalled_for.min(3.0) {
            Outcome::Failed
        } else {
            crossing.advance(senses, movement, trip.config.max_drop)
        };
        let start = crossing.from - crossing.moved_by;
        if is_climbing
            && crossing.kind == LinkKind::Ladder
            && (outcome == Outcome::Failed || (is_recalled && !crossing.is_turned_back))
        {
            crossing.turn_back(senses.up());
            *progress = Progress::default();
            if outcome == Outcome::Failed {
                self.note_failure(start);
            }
            return true;
        }
        if outcome == Outcome::Failed {
            self.note_failure(start);
        }
        if outcome != Outcome::Going {
            self.crossing = None;
            self.segment_start = senses.feet();
            self.next_check_in = 0.0;
        }
        outcome == Outcome::Going
    }

    /// Leaves a ladder or a ledge that it has caught by chance: downwards if the ground is near, or if it cannot get up.
    pub(super) fn gets_off_hold(
        &mut self,
        movement: &mut Movement<'_>,
        trip: &Trip<'_>,
        progress: &mut Progress,
    ) -> bool {
        let senses = trip.terrain.senses;
        let state = senses.walker().state();
        if !matches!(state, WalkerState::Climbing | WalkerState::Hanging) {
            return false;
        }
        self.forget_path();
        progress.watch(trip.terrain, senses.up() * trip.terrain.top_speed, Vector::ZERO);
        let body = senses.walker().config().body;
        let depth =
            if trip.is_blocked { trip.config.max_drop.unwrap_or(Real::from(u16::MAX)) } else { 0.5 * body.height };
        let has_ground = senses.ground_under(senses.feet(), depth).is_some();
        let goes_down = state == WalkerState::Climbing && (has_ground || trip.is_blocked);
        movement.steer(if goes_down { -senses.facing() } else { senses.facing() });
        if state == WalkerState::Hanging && trip.is_blocked && has_ground {
            movement.set_crouch(true);
        }
        true
    }
}

/// Whether its speed and its facing would let it leave the ground along `onward`, and land where it means to.
fn is_poised(trip: &Trip<'_>, link: &Link, onward: Vector) -> bool {
    let (senses, top_speed) = (trip.terrain.senses, trip.terrain.top_speed);
    let velocity = flatten(senses.relative_velocity(), senses.up());
    let astray = velocity - onward * velocity.dot(onward).clamp(0.0, FASTEST_LEAP * top_speed);
    let is_afloat_or_carried = !senses.walker().is_grounded() || trip.stalled_for > 1.0;
    link.kind == LinkKind::Game
        || is_afloat_or_carried
        || (astray.length() <= MOST_ASTRAY * top_speed
            && (link.kind != LinkKind::Jump || senses.facing().dot(onward) > FACING_IT))
}
