//! Choosing where to run from a threat, by playing out a chase along each of a few ways.

use std::f32::consts::TAU;

use rapier3d::glamx::Vec2;
use rapier3d::prelude::{Real, Vector};

use super::choice::Choice;
use super::goal::Goal;
use super::pace::stopping_distance;
use super::terrain::Terrain;
use crate::math::{LevelAxes, sin_cos};

/// How often it chooses again, in seconds.
const INTERVAL: Real = 0.25;
/// It runs until it is this many times its distance away.
const BEYOND: Real = 1.1;
/// A chase is played out for this many seconds, in this many steps.
const HORIZON: Real = 5.0;
const STEPS: u8 = 25;
/// It tries this many straight runs.
const HEADINGS: u8 = 16;
/// The first run of a dodge takes this many seconds.
const DODGE_TIME: Real = 1.2;
/// The threat is taken to come at no less than this share of the fleer's speed.
const LEAST_CHASE: Real = 0.1;
/// A close call counts for less by this share of its speed for each second that it is off, as there is time to choose again.
const DISCOUNT: Real = 0.15;
/// It keeps to its choice unless another is this many times as good.
const STEADINESS: Real = 1.1;

impl Choice {
    /// `path` is its way to the place that it last chose.
    pub(super) fn flee(
        &mut self,
        terrain: &Terrain<'_>,
        threat: &Goal,
        distance: Real,
        path: impl Iterator<Item = Vector>,
    ) {
        let (senses, feet) = (terrain.senses, terrain.senses.feet());
        let (going, speed) = terrain.level_velocity().normalize_and_length();
        let has_stopped = self.is_enough || self.place.is_none();
        if threat.is_lost || feet.distance(threat.point) >= distance * if has_stopped { 1.0 } else { BEYOND } {
            if !self.is_enough {
                self.take(terrain, feet + going * terrain.room_along(going, 2.0 * stopping_distance(senses, speed)));
            }
            (self.is_enough, self.next_in) = (true, 0.0);
            return;
        }
        self.next_in -= senses.dt();
        if self.next_in > 0.0 && self.place.is_some() {
            return;
        }
        let score = |way: &[Vector]| score_of(terrain, way, threat);
        let present = self.point(terrain).filter(|_| !self.is_enough).map(|end| path.chain([end]).collect::<Vec<_>>());
        let to_beat = present.map_or(Real::MIN, |way| STEADINESS * score(&way));
        let best_of =
            |ways: Vec<Vec<Vector>>| ways.into_iter().map(|way| (score(&way), way)).max_by(|a, b| a.0.total_cmp(&b.0));
        let mut best = best_of(ways_out(terrain)).and_then(|(score, way)| Some((score, *way.last()?)));
        // Where it cannot simply outrun the threat, it may have to go round it.
        let outrunning = score(&[feet + (feet - threat.point).normalize_or_zero() * (HORIZON * terrain.top_speed)]);
        if threat.velocity != Vector::ZERO && best.is_none_or(|(score, _)| STEADINESS * score < outrunning) {
            let dodge = best_of(dodges(terrain)).map(|(score, way)| (score, way[0]));
            best = best.into_iter().chain(dodge).max_by(|a, b| a.0.total_cmp(&b.0));
        }
        if let Some((_, end)) = best.filter(|(score, _)| *score > to_beat) {
            self.take(terrain, end);
        }
        (self.is_enough, self.next_in) = (false, INTERVAL);
    }
}

/// Straight runs, and paths over the mesh to places all round. Each is its corners, without the start.
fn ways_out(terrain: &Terrain<'_>) -> Vec<Vec<Vector>> {
    let length = HORIZON * terrain.top_speed;
    let ways = runs_from(terrain, terrain.senses.feet(), length).map(|end| vec![end]);
    #[cfg(feature = "navigation")]
    let ways = ways.chain(terrain.mesh.iter().flat_map(|mesh| {
        mesh.underfoot().map_or(Vec::new(), |start| mesh.placed.walks_from(&mesh.traveller, start, length))
    }));
    ways.collect()
}

/// A short run, and then a long one.
fn dodges(terrain: &Terrain<'_>) -> Vec<Vec<Vector>> {
    let turns = runs_from(terrain, terrain.senses.feet(), DODGE_TIME * terrain.top_speed);
    let turns = turns.filter(|turn| turn.distance(terrain.senses.feet()) > 0.4 * DODGE_TIME * terrain.top_speed);
    turns
        .flat_map(|turn| runs_from(terrain, turn, HORIZON * terrain.top_speed).map(move |end| vec![turn, end]))
        .collect()
}

/// Where straight runs of up to `length` end, all round `start`.
fn runs_from(terrain: &Terrain<'_>, start: Vector, length: Real) -> impl Iterator<Item = Vector> {
    let level = LevelAxes::shared(terrain.senses.up());
    (0..HEADINGS).map(move |heading| {
        let (sin, cos) = sin_cos(TAU * Real::from(heading) / Real::from(HEADINGS));
        terrain.end_from(start, level.to_world(Vec2::new(cos, sin)), length)
    })
}

/// How well it fares along `way`, while the threat comes straight at it.
fn score_of(terrain: &Terrain<'_>, way: &[Vector], threat: &Goal) -> Real {
    let (speed, step) = (terrain.top_speed, HORIZON / Real::from(STEPS));
    let chasing = threat.velocity.length().max(LEAST_CHASE * speed);
    let (mut fleer, mut chaser, mut corners) = (terrain.senses.feet(), threat.point, way.iter().peekable());
    let mut closest = Real::MAX;
    for count in 1..=STEPS {
        let (before, mut stride) = (fleer - chaser, speed * step);
        while let Some(corner) = corners.next_if(|corner| corner.distance(fleer) <= stride) {
            stride -= corner.distance(std::mem::replace(&mut fleer, *corner));
        }
        fleer = corners.peek().map_or(fleer, |corner| fleer.move_towards(**corner, stride));
        chaser = chaser.move_towards(fleer, chasing * step);
        let change = fleer - chaser - before;
        let nearest =
            before + change * (-before.dot(change) / change.length_squared().max(Real::MIN_POSITIVE)).clamp(0.0, 1.0);
        closest = closest.min(nearest.length() + DISCOUNT * speed * step * Real::from(count));
    }
    // No lead at the end makes up for being caught on the way.
    closest * (fleer.distance(chaser) + terrain.senses.walker().config().body.height).sqrt().sqrt()
}
