//! Those who come the other way: which of them a navigator faces, and whether it steps out of their line.

use rapier3d::glamx::Vec2;
use rapier3d::prelude::{Real, Vector};

use super::crowd::{AGAINST, ALONG, Crowd, Disc, has_right_of_way};
use super::preference::Preference;
use crate::check::is_sane;

/// Held up for this many seconds, it gives way to those with right of way.
const HELD_UP_AFTER: Real = 0.25;
/// It gives way to one that is within this many radii, and whose line passes within this many, at these shares of its speed.
const YIELDING_GAP: Real = 3.0;
const YIELDING_WIDTH: Real = 1.0;
const ASIDE: Real = 1.7;
const BACK: Real = 2.0;
/// Face to face for this many seconds, it gives way to anyone. Each level of priority adds this many to both waits.
const PATIENCE: Real = 1.2;
const PRIORITY_TIME: Real = 1.5;
/// After this many seconds more it tries again, as both may have given up.
const GIVING_UP_TIME: Real = 2.0;
/// If the other does not move within this many seconds, it is not coming, and is not given way to for this many.
const ANSWER_TIME: Real = 0.25;
const INSISTING_TIME: Real = 4.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Opposition {
    /// The level vector to the one that it faces.
    pub to_opponent: Option<Vector>,
    /// How long someone has been in its face, in seconds.
    opposed_for: Real,
    /// How long it has left room for one that has not taken it. While this is negative, it leaves none for those who stand still.
    unanswered_for: Real,
}

impl Opposition {
    /// For when nobody is about.
    pub fn clear(&mut self) {
        (self.opposed_for, self.to_opponent) = (0.0, None);
    }

    /// Finds the nearest that it meets face to face, if only round a corner. One that has stopped for good never comes nearer.
    pub fn find_opponent(&mut self, crowd: &Crowd<'_>, way: Vec2, is_pushing: bool) {
        let range = YIELDING_GAP * crowd.terrain.senses.walker().config().body.radius;
        let is_opponent = |disc: &&Disc| {
            let towards = disc.offset.normalize_or_zero();
            let is_coming = !disc.is_still && disc.velocity.dot(towards) < 0.0;
            let is_leaning = disc.gap < crowd.clearance && is_pushing;
            (disc.gap < range
                && towards.dot(way) > 0.0
                && disc.facing.dot(towards) < AGAINST
                && disc.facing.dot(way) < ALONG)
                && (is_coming || is_leaning || self.to_opponent.is_some())
        };
        self.to_opponent = crowd.discs.iter().find(is_opponent).map(|disc| crowd.level.to_world(disc.offset));
    }

    /// The shares of its speed by which it steps out of the line of those who come the other way.
    pub fn giving_way(&mut self, crowd: &Crowd<'_>, way: Vec2, preference: &Preference, elapsed: Real) -> Vec2 {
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
        let tries_again = self.opposed_for > PATIENCE + wait + GIVING_UP_TIME;
        self.opposed_for = if is_opposed && !tries_again { self.opposed_for + elapsed } else { 0.0 };
        shares
    }

    pub fn is_sane(&self) -> bool {
        self.to_opponent.is_none_or(is_sane) && (self.opposed_for + self.unanswered_for).is_finite()
    }
}
