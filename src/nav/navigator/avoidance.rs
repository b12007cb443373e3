//! Finding a way through other walkers.
//!
//! A navigator cannot ask the others what they mean to do. It goes by their velocities, and by their facings when
//! they are held up. Every rule is the same for all of them, so meetings resolve with no random number.

use rapier3d::glamx::Vec2;
use rapier3d::prelude::{Real, Vector};

use super::crowd::{AGAINST, ALONG, Crowd, Disc, KeptOff, Manner};
use super::heading::best_heading;
use super::opposition::Opposition;
use super::preference::Preference;
use super::terrain::Terrain;
use crate::Controller;
use crate::check::is_sane;
use crate::math::{greater, sin_cos};

/// How often it looks round in a crush, in seconds, and in how many turns a crowd does so. With room, it waits for as long as
/// it would take to meet another, up to this many seconds.
pub(super) const INTERVAL: Real = 0.045;
const TURNS: u32 = 3;
const LONGEST_INTERVAL: Real = 0.14;
/// How far it looks, at most, in seconds of its top speed and in radii more. In a crowd it looks this many times as far as
/// it need, and as that thins, this many times as far at each look.
const SIGHT: Real = 0.8;
const SIGHT_RADII: Real = 5.0;
const SIGHT_MARGIN: Real = 1.15;
const SIGHT_GROWTH: Real = 1.6;
/// It keeps to a lane for this many seconds after it has seen this many coming the other way.
const TRAFFIC_TIME: Real = 3.0;
const LEAST_TRAFFIC: usize = 2;
/// It queues this many radii behind one that has stopped, and backs off this many times as fast as it would walk on.
/// A queue that is packed tight could not let anyone out.
const QUEUE_GAP: Real = 1.0;
const QUEUE_STRENGTH: Real = 1.7;
/// In a queue it backs off at no more than this share of its speed, or the queue would surge to and fro.
const FASTEST_BACKING: Real = 0.3;
/// Held up for this many seconds, it nudges those who stand still.
const NUDGES_AFTER: Real = 0.1;
/// After this many it pushes them. It keeps nudging for this many once it gets going.
const PUSHES_AFTER: Real = 1.5;
const NUDGING_TIME: Real = 0.6;
/// A follower looks for room this many places round its target each way, and goes there at this share of its speed or more.
const PLACES_ROUND: u8 = 5;
const SEEKING_PACE: Real = 0.4;
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(super) struct Avoidance {
    /// The velocity that it last chose, if that was not the one that it preferred.
    detour: Option<Vector>,
    next_look_in: Real,
    /// How far it last needed to look, or zero before its first look.
    sight: Real,
    /// For how much longer it counts as being in traffic, in seconds.
    traffic_for: Real,
    /// For how much longer it goes on nudging, so that it gets right through a gap.
    nudging_for: Real,
    opposition: Opposition,
    has_seen_props: bool,
}

impl Avoidance {
    /// The velocity to go at instead of the preferred one, if there is need.
    pub fn detour(&mut self, terrain: &Terrain<'_>, preference: &Preference) -> Option<Vector> {
        let senses = terrain.senses;
        self.traffic_for = (self.traffic_for - senses.dt()).max(0.0);
        self.next_look_in -= senses.dt();
        if self.next_look_in <= 0.5 * senses.dt() {
            let (index, _) = senses.walker().body().into_raw_parts();
            let share = if self.sight == 0.0 { (index % TURNS + 1) as Real / TURNS as Real } else { 1.0 };
            let crowd = self.look(terrain, preference);
            let to_meet = |disc: &Disc| {
                let coming = greater(-disc.velocity.dot(disc.offset) / (disc.gap + disc.radius), 0.0);
                disc.gap / (terrain.top_speed + coming)
            };
            let interval = greater(crowd.discs.iter().map(to_meet).fold(LONGEST_INTERVAL, Real::min), INTERVAL);
            // Its timers are charged for the wait that it now begins, and for however much the last one overran.
            let elapsed = interval - std::mem::replace(&mut self.next_look_in, interval * share);
            self.detour = self.choose(&crowd, preference, elapsed);
        }
        self.detour
    }

    #[inline]
    fn look<'a>(&mut self, terrain: &'a Terrain<'a>, preference: &Preference) -> Crowd<'a> {
        let radius = terrain.senses.walker().config().body.radius;
        let furthest = SIGHT * terrain.top_speed + SIGHT_RADII * radius;
        let sight = if self.sight > 0.0 { self.sight.min(furthest) } else { furthest };
        let crowd = Crowd::look(terrain, sight, preference.clearance, preference.target_body);
        let furthest_seen = crowd.discs.last().filter(|_| crowd.discs.is_full());
        self.sight =
            furthest_seen.map_or(SIGHT_GROWTH * sight, |last| SIGHT_MARGIN * last.offset.length()).max(2.0 * radius);
        self.has_seen_props = crowd.has_props;
        crowd
    }

    fn choose(&mut self, crowd: &Crowd<'_>, preference: &Preference, elapsed: Real) -> Option<Vector> {
        if crowd.discs.is_empty() {
            self.opposition.clear();
            return None;
        }

        let preferred = crowd.level.project(preference.velocity);
        let (way, speed) =
            preference.awaited.map_or(preferred, |awaited| crowd.level.project(awaited)).normalize_and_length();
        if crowd.discs.iter().filter(|disc| disc.facing.dot(way) < AGAINST && !disc.is_still).count() >= LEAST_TRAFFIC {
            self.traffic_for = TRAFFIC_TIME;
        }
        self.opposition.find_opponent(crowd, way, preference.held_up_for > PUSHES_AFTER);
        let is_held_up = preference.held_up_for > NUDGES_AFTER;
        self.nudging_for = if is_held_up { NUDGING_TIME } else { (self.nudging_for - elapsed).max(0.0) };
        let nudges = preference.may_nudge && preference.awaited.is_none() && self.nudging_for > 0.0;

        let manner = match nudges {
            true if preference.held_up_for > PUSHES_AFTER => Manner::Pushing,
            true => Manner::Nudging,
            false => Manner::Polite,
        };

        let is_link_stood_on = || {
            let start = preference.to_link.map(|distance| way * distance);
            start.is_some_and(|start| crowd.discs.iter().any(|disc| disc.offset.distance(start) < disc.radius))
        };
        let to_place = preference.kept_off.and_then(|target| free_place_round(crowd, &target));
        let mut wanted = match to_place {
            _ if preferred == Vec2::ZERO => Vec2::ZERO,
            Some(offset) => {
                let pace = preferred.length().max(SEEKING_PACE * crowd.terrain.top_speed);
                best_heading(crowd, offset.normalize_or(way) * pace, offset.length(), false)
            }
            // There is no going round one who stands on the start of its link.
            None if nudges && is_link_stood_on() => preferred,
            None => best_heading(crowd, preferred, preference.distance, nudges),
        };
        if speed > 0.0 {
            wanted += queueing(crowd, way, speed) * speed;
            wanted -= way * (wanted.dot(way) + FASTEST_BACKING * speed).min(0.0);
            wanted += self.opposition.giving_way(crowd, way, preference, elapsed) * speed;
        }
        // Its own way may run right along an edge, and needs no check.
        let is_unhindered = wanted == preferred && crowd.is_clear_of_others(preferred, preference.kept_off);
        (!is_unhindered).then(|| crowd.level.to_world(crowd.allowed(wanted, manner, preference.kept_off)))
    }

    pub fn is_detouring(&self) -> bool {
        self.detour.is_some()
    }

    #[cfg(feature = "navigation")]
    pub fn is_in_traffic(&self) -> bool {
        self.traffic_for > 0.0
    }

    /// The level vector to the one that holds it up, face to face.
    pub fn way_to_opponent(&self) -> Option<Vector> {
        self.opposition.to_opponent.filter(|_| self.nudging_for == NUDGING_TIME)
    }

    pub fn has_seen_props(&self) -> bool {
        self.has_seen_props
    }

    pub fn is_sane(&self) -> bool {
        self.detour.is_none_or(is_sane)
            && self.opposition.is_sane()
            && self.next_look_in <= LONGEST_INTERVAL
            && (self.sight + self.traffic_for + self.nudging_for).is_finite()
    }
}

/// The shares of its speed by which it keeps back from those ahead who go its way, and are slower.
fn queueing(crowd: &Crowd<'_>, way: Vec2, speed: Real) -> Vec2 {
    let range = QUEUE_GAP * crowd.terrain.senses.walker().config().body.radius;
    let ahead = crowd.discs.iter().filter(|disc| disc.gap < range && !disc.is_still && disc.facing.dot(way) > ALONG);
    let keeping_back = |disc: &Disc| {
        let towards = disc.offset.normalize_or_zero();
        let slowness = (1.0 - disc.velocity.dot(way) / speed).clamp(0.0, 1.5);
        (towards.dot(way) > ALONG).then(|| towards * (-QUEUE_STRENGTH * (1.0 - disc.gap / range) * slowness))
    };
    ahead.filter_map(keeping_back).sum()
}

/// The way to the nearest place that is free at its distance from `target`, if the one straight ahead is taken.
fn free_place_round(crowd: &Crowd<'_>, target: &KeptOff) -> Option<Vec2> {
    let way = crowd.level.project(target.way);
    let width = 2.0 * crowd.terrain.senses.walker().config().body.radius + crowd.clearance;
    let place_at = |places: Real| {
        let (sin, cos) = sin_cos(places * 0.5 * width / target.distance);
        way * (target.gap + target.distance) - Vec2::new(cos, sin).rotate(way) * target.distance
    };
    let is_free = |place: &Vec2| {
        crowd.discs.iter().all(|disc| disc.offset.distance(*place) > disc.radius + 0.5 * crowd.clearance)
    };
    let others = (1..=2 * PLACES_ROUND).flat_map(|places| [-1.0, 1.0].map(|side| place_at(side * Real::from(places))));
    let is_on_ground = |place: &Vec2| {
        crowd.terrain.edge_along(crowd.level.to_world(place.normalize_or(way)), place.length()).is_none()
    };
    (target.gap > 0.0 && !is_free(&place_at(0.0))).then(|| others.filter(is_free).find(is_on_ground)).flatten()
}
