//! Finding a way through other walkers.
//!
//! A navigator cannot ask the others what they mean to do. It goes by their velocities, and by their facings when
//! they are held up. Every rule is the same for all of them, so meetings resolve with no random number.

use rapier3d::glamx::Vec2;
use rapier3d::prelude::{Real, RigidBodyHandle, Vector};

use super::crowd::{Crowd, Disc, KeptOff, Manner, has_right_of_way};
use super::heading::best_heading;
use super::terrain::Terrain;
use crate::Controller;
use crate::check::is_sane;
use crate::math::sin_cos;

/// How often it looks round, in seconds, and in how many turns a crowd does so.
pub(super) const INTERVAL: Real = 0.045;
const TURNS: u32 = 3;
/// How far it looks, at most, in seconds of its top speed and in radii more. In a crowd it looks this many times as far as
/// it need.
const SIGHT: Real = 0.8;
const SIGHT_RADII: Real = 5.0;
const SIGHT_MARGIN: Real = 1.3;
/// Facings that are within this cosine of its way go with it, and those beyond this one go against it.
const ALONG: Real = 0.3;
const AGAINST: Real = -0.15;
/// It keeps to a lane for this many seconds after it has seen this many coming the other way.
const TRAFFIC_TIME: Real = 3.0;
const LEAST_TRAFFIC: usize = 2;
/// It queues this many radii behind one that has stopped, and backs off this many times as fast as it would walk on.
/// A queue that is packed tight could not let anyone out.
const QUEUE_GAP: Real = 1.0;
const QUEUE_STRENGTH: Real = 1.7;
/// In a queue it backs off at no more than this share of its speed, or the queue would surge to and fro.
const FASTEST_BACKING: Real = 0.3;
/// It gives way to one that is within this many radii, and whose line passes within this many, at these shares of its speed.
const YIELDING_GAP: Real = 3.0;
const YIELDING_WIDTH: Real = 1.0;
const ASIDE: Real = 1.7;
const BACK: Real = 2.0;
/// Held up for this many seconds, it gives way to those with right of way, and nudges those who stand still.
const HELD_UP_AFTER: Real = 0.25;
const NUDGES_AFTER: Real = 0.1;
/// After this many it pushes them. It keeps nudging for this many once it gets going.
const PUSHES_AFTER: Real = 1.5;
const NUDGING_TIME: Real = 0.6;
/// A follower looks for room this many places round its target each way, and goes there at this share of its speed or more.
const PLACES_ROUND: u8 = 5;
const SEEKING_PACE: Real = 0.4;
/// Face to face for this many seconds, it gives way to anyone. Each level of priority adds this many to both waits.
const PATIENCE: Real = 1.2;
const PRIORITY_TIME: Real = 1.5;
/// If the other does not move within this many seconds, it is not coming, and is not given way to for this many.
const ANSWER_TIME: Real = 0.25;
const INSISTING_TIME: Real = 4.0;

/// What a navigator would do with nobody about.
#[derive(Clone, Copy)]
pub(super) struct Preference {
    /// Level, and relative to its ground.
    pub velocity: Vector,
    /// The velocity that it would go at, if it is waiting for its turn.
    pub awaited: Option<Vector>,
    /// How far it has left to go. What is beyond that is not in its way.
    pub distance: Real,
    /// How far it is to the start of a link, if that is near.
    pub to_link: Option<Real>,
    pub clearance: Real,
    pub priority: u8,
    /// How long it has gone slower than it means to, in seconds.
    pub held_up_for: Real,
    /// Whether those who stand in its way have no better claim to be there.
    pub may_nudge: bool,
    /// Whether it steps out of the line of those who have right of way.
    pub gives_way: bool,
    pub target_body: Option<RigidBodyHandle>,
    pub kept_off: Option<KeptOff>,
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(super) struct Avoidance {
    /// The velocity that it last chose, if that was not the one that it preferred.
    detour: Option<Vector>,
    next_look_in: Real,
    /// How far it last needed to look, or zero before its first look.
    sight: Real,
    /// For how much longer it counts as being in traffic, and how long someone has been in its face, in seconds.
    traffic_for: Real,
    opposed_for: Real,
    /// For how much longer it goes on nudging, so that it gets right through a gap.
    nudging_for: Real,
    /// How long it has left room for one that has not taken it. While this is negative, it leaves none for those who stand still.
    unanswered_for: Real,
    /// The level vector to its opponent.
    to_opponent: Option<Vector>,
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
            let elapsed = INTERVAL - self.next_look_in;
            self.next_look_in = INTERVAL * share;
            self.detour = self.choose(terrain, preference, elapsed);
        }
        self.detour
    }

    fn choose(&mut self, terrain: &Terrain<'_>, preference: &Preference, elapsed: Real) -> Option<Vector> {
        let radius = terrain.senses.walker().config().body.radius;
        let furthest = SIGHT * terrain.top_speed + SIGHT_RADII * radius;
        let sight = if self.sight > 0.0 { self.sight.min(furthest) } else { furthest };
        let crowd = Crowd::look(terrain, sight, preference.clearance, preference.target_body);
        let needed = crowd.discs.last().filter(|_| crowd.discs.is_full()).map_or(sight, |last| last.offset.length());
        self.sight = (SIGHT_MARGIN * needed).max(2.0 * radius);
        self.has_seen_props = crowd.has_props;
        if crowd.discs.is_empty() {
            (self.opposed_for, self.to_opponent) = (0.0, None);
            return None;
        }

        let preferred = crowd.level.project(preference.velocity);
        let (way, speed) =
            preference.awaited.map_or(preferred, |awaited| crowd.level.project(awaited)).normalize_and_length();
        if crowd.discs.iter().filter(|disc| disc.facing.dot(way) < AGAINST && !disc.is_still).count() >= LEAST_TRAFFIC {
            self.traffic_for = TRAFFIC_TIME;
        }
        self.to_opponent = self.opponent(&crowd, way, preference).map(|disc| crowd.level.to_world(disc.offset));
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
        let to_place = preference.kept_off.and_then(|target| free_place_round(&crowd, &target));
        let mut wanted = match to_place {
            _ if preferred == Vec2::ZERO => Vec2::ZERO,
            Some(offset) => {
                let pace = preferred.length().max(SEEKING_PACE * terrain.top_speed);
                best_heading(&crowd, offset.normalize_or(way) * pace, offset.length(), false)
            }
            // There is no going round one who stands on the start of its link.
            None if nudges && is_link_stood_on() => preferred,
            None => best_heading(&crowd, preferred, preference.distance, nudges),
        };
        if speed > 0.0 {
            wanted += queueing(&crowd, way, speed) * speed;
            wanted -= way * (wanted.dot(way) + FASTEST_BACKING * speed).min(0.0);
            wanted += self.giving_way(&crowd, way, preference, elapsed) * speed;
        }
        // Its own way may run right along an edge, and needs no check.
        let is_unhindered = wanted == preferred && crowd.is_clear_of_others(preferred, preference.kept_off);
        (!is_unhindered).then(|| crowd.level.to_world(crowd.allowed(wanted, manner, preference.kept_off)))
    }

    /// The nearest that it meets face to face, if only round a corner. One that has stopped for good never comes nearer.
    fn opponent<'a>(&self, crowd: &'a Crowd<'_>, way: Vec2, preference: &Preference) -> Option<&'a Disc> {
        let range = YIELDING_GAP * crowd.terrain.senses.walker().config().body.radius;
        let is_opponent = |disc: &&Disc| {
            let towards = disc.offset.normalize_or_zero();
            let is_coming = !disc.is_still && disc.velocity.dot(towards) < 0.0;
            let is_leaning = disc.is_still && disc.gap < crowd.clearance && preference.held_up_for > PUSHES_AFTER;
            (disc.gap < range
                && towards.dot(way) > 0.0
                && disc.facing.dot(towards) < AGAINST
                && disc.facing.dot(way) < ALONG)
                && (is_coming || is_leaning || self.to_opponent.is_some())
        };
        crowd.discs.iter().find(is_opponent)
    }

    /// The shares of its speed by which it steps out of the line of those who come the other way.
    fn giving_way(&mut self, crowd: &Crowd<'_>, way: Vec2, preference: &Preference, elapsed: Real) -> Vec2 {
        let radius = crowd.terrain.senses.walker().config().body.radius;
        let wait = Real::from(preference.priority) * PRIORITY_TIME;
        // Once it has given up it keeps well back, so that the other gets going and does not give up too.
        let has_given_up = self.opposed_for > PATIENCE + wait;
        let range = YIELDING_GAP * radius * if has_given_up { 2.0 } else { 1.0 };
        let is_insisting = self.unanswered_for < 0.0;
        let is_in_line = |disc: &&Disc| {
            let (ahead, aside) = disc.place_on_line(disc.facing);
            disc.facing.dot(way) < AGAINST
                && !(disc.is_still && is_insisting)
                && disc.gap < range
                && ahead > 0.0
                && aside.abs() < disc.radius + YIELDING_WIDTH * radius
        };
        let (mut is_opposed, mut is_answered, mut shares) = (false, false, Vec2::ZERO);
        for disc in crowd.discs.iter().filter(is_in_line).filter(|_| preference.held_up_for > HELD_UP_AFTER) {
            is_opposed |= disc.offset.dot(way) > 0.0;
            is_answered |= !disc.is_still || disc.gap < crowd.clearance;
            // A navigator stops short, so one that walks into it is a player or the like, who will not give way.
            let is_barging = disc.gap < 0.0 && disc.velocity.dot(disc.offset) < 0.0;
            let is_due = preference.awaited.is_some()
                || (self.opposed_for >= wait && (is_barging || !has_right_of_way(way, disc.facing)));
            if preference.gives_way && (has_given_up || is_due) {
                let aside = disc.facing.perp() * disc.place_on_line(disc.facing).1.signum();
                shares += (aside * ASIDE + disc.facing * BACK) * (1.0 - disc.gap / range);
            }
        }
        // One that has stopped for good may happen to face this way.
        self.unanswered_for = match self.unanswered_for + elapsed {
            seconds if is_insisting => seconds.min(0.0),
            _ if is_answered || !is_opposed || preference.awaited.is_some() => 0.0,
            seconds if seconds > ANSWER_TIME => -INSISTING_TIME,
            seconds => seconds,
        };
        self.opposed_for = if is_opposed { self.opposed_for + elapsed } else { 0.0 };
        shares
    }

    pub fn is_detouring(&self) -> bool {
        self.detour.is_some()
    }

    #[cfg(feature = "navigation")]
    pub fn is_in_traffic(&self) -> bool {
        self.traffic_for > 0.0
    }

    /// The level vector to the one that holds it up, face to face.
    pub fn to_opponent(&self) -> Option<Vector> {
        self.to_opponent.filter(|_| self.nudging_for == NUDGING_TIME)
    }

    pub fn has_seen_props(&self) -> bool {
        self.has_seen_props
    }

    pub fn is_sane(&self) -> bool {
        self.detour.into_iter().chain(self.to_opponent).all(is_sane)
            && self.next_look_in <= INTERVAL
            && (self.sight + self.traffic_for + self.opposed_for + self.nudging_for + self.unanswered_for).is_finite()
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
