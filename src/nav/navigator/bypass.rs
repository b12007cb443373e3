//! Going round what the mesh does not have: parked cars, crates, gates and other bodies that are not fixed.

use rapier3d::glamx::Vec2;
use rapier3d::prelude::{Real, RigidBodyHandle, Vector};

use super::fast_ground::way_off;
use super::obstacles::{Obstacle, obstacles_near};
use super::samples::{Sample, samples_along};
use super::terrain::Terrain;
use crate::check::is_sane;
use crate::math::{LevelAxes, rotate_about, sin_cos};

/// How often it plans again, in seconds.
const INTERVAL: Real = 0.1;
/// It heeds what is within this many seconds of its top speed along its way, and this many radii more.
const FORESIGHT: Real = 0.7;
const FORESIGHT_RADII: Real = 5.0;
/// A way round may take in anything within this many radii.
const RANGE: Real = 40.0;
/// A way must keep this many radii from an obstacle, and turns at this many.
const CLEAR: Real = 1.0;
const TURNING: Real = 1.4;
/// Its feet are on ground that is within this many radii.
const ON_IT: Real = 0.8;
/// Within this many radii of a free place, it goes straight there even if that is within an outline.
const LAST_STEPS: Real = 4.0;
/// It pushes through what is light unless going round adds under this many radii.
const LONGEST_ROUND_LIGHT: Real = 8.0;
/// What shuts a passage is looked for along this many radii of the walk.
const MOST_BEFORE: usize = 200;
/// The passage is measured at up to this many places within this many radii of that, at these angles to square.
const MOST_SAMPLES: usize = 16;
const BY_IT: Real = 3.0;
const SLANTS: [Real; 5] = [0.0, 0.5, -0.5, 1.0, -1.0];
/// Ground is open at this many radii from every obstacle.
const OPEN: Real = 6.0;
const WARY_TIME: Real = 5.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Bypass {
    /// From its feet to where it next turns, kept up by its velocity.
    to_corner: Option<Vector>,
    /// Whether its destination is under something, and how far it is from being beside that.
    gap_to_cover: Option<Real>,
    next_look_in: Real,
    /// For how many seconds more nothing counts as light, as something that seemed so did not give way.
    wary_for: Real,
}

/// What a new plan has found that the path must know.
#[cfg_attr(not(feature = "navigation"), allow(dead_code))]
pub(super) enum Finding {
    /// It can go straight to a waypoint, past this many.
    Skip(usize),
    /// There is no way round something, on this body if any, which lies across the way between these two points.
    Barred(Option<RigidBodyHandle>, [Vector; 2]),
}

/// The way that it would go.
pub(super) struct Way<'a> {
    /// The next waypoints, as far as the first link.
    pub points: &'a [Vector],
    /// The body that it is going to, and how far short of the last point it stops.
    pub target: Option<RigidBodyHandle>,
    pub short_by: Real,
    /// Whether it has pushed for a while and got nowhere, so that nothing in its way is light.
    pub is_blocked: bool,
    /// Whether it pushes something light off the last point.
    pub must_be_on_end: bool,
}

impl Bypass {
    pub fn is_due(&mut self, terrain: &Terrain<'_>) -> bool {
        let senses = terrain.senses;
        self.to_corner.iter_mut().for_each(|offset| *offset -= senses.relative_velocity() * senses.dt());
        self.next_look_in = (self.next_look_in - senses.dt()).max(0.0);
        let is_at_corner = self.to_corner.is_some_and(|offset| offset.length() < terrain.top_speed * senses.dt());
        self.next_look_in == 0.0 || is_at_corner
    }

    pub fn rest(&mut self) {
        (self.to_corner, self.gap_to_cover) = (None, None);
    }

    pub fn way_to_corner(&self) -> Option<Vector> {
        self.to_corner
    }

    pub fn gap_to_cover(&self) -> Option<Real> {
        self.gap_to_cover
    }

    pub fn plan(&mut self, terrain: &Terrain<'_>, way: &Way<'_>, fast_ground: Option<Obstacle>) -> Option<Finding> {
        let was_going_round = self.to_corner.is_some();
        let wary_for = if way.is_blocked { WARY_TIME } else { (self.wary_for - INTERVAL).max(0.0) };
        *self = Self { next_look_in: INTERVAL, wary_for, ..Self::default() };
        let (senses, level) = (terrain.senses, LevelAxes::shared(terrain.senses.up()));
        let (feet, radius) = (senses.feet(), senses.walker().config().body.radius);
        // The way out of a bay leads away from its end, which must not be forgotten meanwhile.
        let foresight = (FORESIGHT * terrain.top_speed + FORESIGHT_RADII * radius).max(if was_going_round {
            RANGE * radius
        } else {
            0.0
        });
        let flat = |point: &Vector| level.project(point - feet);
        let mut obstacles = obstacles_near(terrain, feet, foresight.max(RANGE * radius), way.target);
        obstacles.extend(fast_ground);
        let (last, mut before) = way.points.split_last()?;
        let mut last = last.move_towards(*before.last().unwrap_or(&feet), way.short_by);
        let is_beside_end =
            |it: &Obstacle| it.outline.gap_to(flat(&last)).0 < CLEAR * radius && it.leaves_room_at(senses, last);
        if before.is_empty() && flat(&last).length() < LAST_STEPS * radius {
            obstacles.retain(|it| !is_beside_end(it));
        } else if let Some(beside) = obstacles.iter().find(|it| is_beside_end(it)) {
            let (gap, outward) = beside.outline.gap_to(flat(&last));
            last += level.to_world(outward) * (TURNING * radius - gap);
        }
        if let Some(ground) = obstacles.iter().find(|it| it.ground.is_some() && it.gap < ON_IT * radius) {
            self.to_corner = way_off(terrain, &ground.outline, TURNING * radius, flat(before.first().unwrap_or(&last)));
            return None;
        }
        let plan = Plan { terrain, level, obstacles: &obstacles, radius };

        let cover_of = |point: &Vector| obstacles.iter().find(|it| it.outline.gap_to(flat(point)).0 < CLEAR * radius);
        let is_pushed = |it: &Obstacle| it.is_light && wary_for == 0.0;
        let covers_end =
            |it: &&Obstacle| it.outline.gap_to(flat(&last)).0 < 0.5 * radius && !(is_pushed(it) && way.must_be_on_end);
        if let Some(cover) = cover_of(&last).filter(covers_end).filter(|_| way.short_by == 0.0) {
            self.gap_to_cover = Some(cover.outline.gap_to(Vec2::ZERO).0 - TURNING * radius);
            let is_outside = |point: &Vector| cover.outline.gap_to(flat(point)).0 > TURNING * radius;
            let outside = before.iter().rposition(is_outside).map_or(0, |index| index + 1);
            let (from, to) = (*before[..outside].last().unwrap_or(&feet), *before.get(outside).unwrap_or(&last));
            let share = cover.outline.entry(flat(&from), flat(&to), TURNING * radius).unwrap_or(1.0);
            (before, last) = (&before[..outside], from + level.to_world(flat(&to) - flat(&from)) * share);
        }
        let points: Vec<_> = before.iter().copied().chain([last]).collect();

        let legs = points.iter().scan((Vec2::ZERO, foresight), |(from, left), point| {
            let leg = [*from, *from + (flat(point) - *from).clamp_length_max(*left)];
            (*from, *left) = (flat(point), (*left - from.distance(flat(point))).max(0.0));
            Some(leg)
        });
        let blocks = |obstacle: &Obstacle, [from, to]: [Vec2; 2]| from != to && plan.is_in_way(obstacle, from, to);
        let first = legs.clone().find_map(|leg| obstacles.iter().find(|it| blocks(it, leg)))?;
        // It plans past all that this blocks. For a nearer waypoint the other way round may be shorter, and it would dither.
        let (blocked, _) = legs.enumerate().filter(|(_, leg)| blocks(first, *leg)).last()?;
        let end = (blocked..points.len()).find(|index| cover_of(&points[*index]).is_none()).unwrap_or(before.len());
        let length = points[..=end]
            .iter()
            .fold((0.0, Vec2::ZERO), |(sum, last), it| (sum + last.distance(flat(it)), flat(it)))
            .0;
        let longest = if is_pushed(first) { length + LONGEST_ROUND_LIGHT * radius } else { Real::MAX };
        let Some(corner) = plan.first_corner(&points[..=end], longest) else {
            return (!is_pushed(first)).then(|| Some(Finding::Barred(first.body, plan.across(first, &points)?)))?;
        };
        let waypoint = points.iter().position(|point| *point == corner);
        self.to_corner = waypoint.is_none().then(|| corner - feet);
        waypoint.map(Finding::Skip)
    }

    pub fn is_sane(&self) -> bool {
        self.to_corner.is_none_or(is_sane)
            && self.gap_to_cover.is_none_or(Real::is_finite)
            && self.next_look_in <= INTERVAL
            && self.wary_for <= WARY_TIME
    }
}

/// Places in the level plane are from the walker's feet.
struct Plan<'a> {
    terrain: &'a Terrain<'a>,
    level: LevelAxes,
    obstacles: &'a [Obstacle],
    radius: Real,
}

impl Plan<'_> {
    /// A walk that starts or ends too near to an obstacle may stay as near as that.
    fn is_in_way(&self, obstacle: &Obstacle, from: Vec2, to: Vec2) -> bool {
        let nearest = obstacle.outline.gap_to(from).0.min(obstacle.outline.gap_to(to).0.max(0.5 * self.radius));
        obstacle.outline.entry(from, to, (CLEAR * self.radius).min(nearest - 0.02 * self.radius)).is_some()
    }

    /// Where the shortest way to the last of `waypoints` first turns, if that is within `longest`. It is found by A*, over
    /// those and the obstacles' corners.
    fn first_corner(&self, waypoints: &[Vector], longest: Real) -> Option<Vector> {
        let (&end, before) = waypoints.split_last()?;
        let feet = self.terrain.senses.feet();
        let flat = |point: Vector| self.level.project(point - feet);
        let is_free =
            |point: &Vector| self.obstacles.iter().all(|it| it.outline.gap_to(flat(*point)).0 > CLEAR * self.radius);
        let corners = self.obstacles.iter().flat_map(|it| it.outline.corners(TURNING * self.radius));
        let corners = corners.filter(|corner| corner.length() > 0.3 * self.radius);
        let corners =
            corners.filter_map(|corner| self.terrain.stand_at(feet + self.level.to_world(corner))).filter(is_free);
        // Each with the length of the best way to it yet, and that way's first corner.
        let mut open: Vec<_> = corners
            .chain(before.iter().copied().filter(is_free))
            .chain([end])
            .map(|point| (point, Real::MAX, point))
            .collect();
        let (mut here, mut walked, mut first) = (feet, 0.0, None);
        loop {
            for (point, length, its_first) in &mut open {
                let by_here = walked + flat(here).distance(flat(*point));
                let is_open = || !self.obstacles.iter().any(|it| self.is_in_way(it, flat(here), flat(*point)));
                if by_here < *length && is_open() && self.terrain.is_open(here, *point) {
                    (*length, *its_first) = (by_here, first.unwrap_or(*point));
                }
            }
            let estimate = |index: &usize| open[*index].1 + flat(open[*index].0).distance(flat(end));
            let best = (0..open.len())
                .min_by(|a, b| estimate(a).total_cmp(&estimate(b)))
                .filter(|best| estimate(best) < longest)?;
            let (point, length, its_first) = open.swap_remove(best);
            if point == end {
                return Some(its_first);
            }
            (here, walked, first) = (point, length, Some(its_first));
        }
    }

    /// The shortest line from one side of the passage to the other, where a walk through `points` is by `obstacle`.
    fn across(&self, obstacle: &Obstacle, points: &[Vector]) -> Option<[Vector; 2]> {
        let (senses, level) = (self.terrain.senses, self.level);
        let gap_to =
            |it: &Obstacle, point: Vector| it.outline.gap_to(level.project(point - senses.feet())).0 / self.radius;
        // It lies beyond where the walker could get to, so that the walker stays on this side of it.
        let samples = samples_along(senses.feet(), points, self.radius).take(MOST_BEFORE);
        let samples = samples.skip_while(|it| gap_to(obstacle, it.point) > TURNING).skip(1);
        let samples = samples.take_while(|it| gap_to(obstacle, it.point) < BY_IT);
        let lines = samples.take(MOST_SAMPLES).flat_map(|Sample { point, onward, .. }| {
            let middle = self.terrain.stand_at(point);
            SLANTS.into_iter().filter_map(move |slant| {
                let side = rotate_about(onward.cross(senses.up()).try_normalize()?, senses.up(), sin_cos(slant));
                let end = |side: Vector| {
                    Some(self.terrain.end_from(middle?, side, RANGE * self.radius) + side * (0.5 * self.radius))
                };
                Some((middle?, [end(side)?, end(-side)?]))
            })
        });
        let (middle, ends) = lines.min_by(|(_, a), (_, b)| a[0].distance(a[1]).total_cmp(&b[0].distance(b[1])))?;
        // Over open ground it ends where the obstacles do, or the way round it would be far too long.
        let is_open = |point: &Vector| self.obstacles.iter().all(|it| gap_to(it, *point) > OPEN);
        Some(ends.map(|end| samples_along(middle, &[end], self.radius).map(|it| it.point).find(is_open).unwrap_or(end)))
    }
}
