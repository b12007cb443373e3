//! Keeping a walker off deep drops.

use rapier3d::prelude::{Real, Vector};

use super::bodies::is_loose;
use super::config::DEFAULT_MAX_DROP;
use super::pace::{stopping_distance, surface_of, time_to_fall, top_speed};
use crate::math::{flatten, rotate_about, sin_cos};
use crate::stored::stored;
use crate::{Ability, Error, Movement, SensedPoint, Senses, check};

/// How far short of an edge its centre stops, in radii.
const MARGIN: Real = 0.4;
/// The angles in radians by which it tries turning aside, to go along an edge.
const SWERVES: [Real; 6] = [0.5, -0.5, 1.0, -1.0, 1.35, -1.35];
/// How far short of a wall it looks for the ground, in radii.
const WALL_FOOT: Real = 0.1;
/// The feet bridge a crack of this many radii, even across the corner of a hole.
const CRACK: Real = 1.2;
/// The width of a foot, in radii.
const FOOT: Real = 0.5;
/// Under this speed, in m/s for a default walker, it can stop whichever way it is going.
const ADRIFT: Real = 0.2;
/// The most places that it tries along a slope.
const MOST_PACES: Real = 16.0;
/// The most seconds of a fall that it looks ahead by, where gravity is weak.
const LONGEST_FALL: Real = 2.0;
/// A landing is found in at most this many guesses, once two agree to within this many steps.
const MOST_GUESSES: usize = 8;
const SAME_DROP: Real = 0.1;
/// The error in the cosine of a slope.
const LEVEL_ROUNDING: Real = 1.0e-4;
/// A facing within this cosine of the stick leads where the stick does.
const FACING_IT: Real = 0.999;

/// Stops a walker at the edge of a deep drop, or takes it along the edge. It can still jump, dash, drop through a platform
/// or be pushed off.
///
/// A drop is as deep as the ground that it would land on, so a ledge that it would fly past does not count.
///
/// A [`Navigator`](crate::Navigator) does the same by itself. This is for a walker that the game or a player steers.
#[derive(Clone, Debug, PartialEq)]
pub struct DropGuard {
    max_drop: Real,
}

stored!(DropGuard, format 1 { max_drop: Real });

impl Default for DropGuard {
    /// Guards against drops of over 2.5 m.
    fn default() -> Self {
        Self { max_drop: DEFAULT_MAX_DROP }
    }
}

impl DropGuard {
    /// Guards against drops of over `max_drop` metres.
    ///
    /// # Errors
    /// If `max_drop` is negative or not finite.
    pub fn new(max_drop: Real) -> Result<Self, Error> {
        let guard = Self { max_drop };
        guard.validate().map(|()| guard)
    }

    /// The deepest drop that it allows, in metres.
    pub fn max_drop(&self) -> Real {
        self.max_drop
    }

    fn validate(&self) -> Result<(), Error> {
        check::not_negative("max_drop", self.max_drop)
    }
}

impl Ability for DropGuard {
    fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        let stick = flatten(movement.direction(), senses.up());
        if stick == Vector::ZERO || !senses.walker().is_grounded() {
            return;
        }
        let in_air = Some(stick.clamp_length_max(1.0) * top_speed(senses, movement));
        let guard = Guard { in_air, ..Guard::by_rays(senses, self.max_drop) };
        let safe = guard.safe_part(stick);
        // A walker travels along its facing, so a turn could swing it over the edge. It then turns on the spot.
        let swings_out = senses.facing().dot(stick) < FACING_IT * stick.length() && !guard.is_safe(senses.facing());
        if safe != stick || swings_out {
            movement.steer(safe);
            movement.face(stick);
        }
    }
}

/// Tells the ways that lead to no drop of over `max_drop`.
pub(super) struct Guard<'a> {
    pub senses: &'a Senses<'a>,
    /// The walker's, on the level and over its ground.
    pub velocity: Vector,
    /// The velocity that it will be steered at once it is over an edge, if the guard has no say there. Otherwise it is
    /// taken to keep its own.
    pub in_air: Option<Vector>,
    pub max_drop: Real,
    /// Says, of a level unit vector and a length, that there is ground all along it. Rays are cast only where it does not.
    pub is_known_safe: &'a dyn Fn(Vector, Real) -> bool,
    /// Says that a place must be kept off, although it has ground.
    pub is_shut: &'a dyn Fn(Vector) -> bool,
}

impl<'a> Guard<'a> {
    pub fn by_rays(senses: &'a Senses<'a>, max_drop: Real) -> Self {
        let velocity = flatten(senses.relative_velocity(), senses.up());
        Self { senses, velocity, in_air: None, max_drop, is_known_safe: &|_, _| false, is_shut: &|_| false }
    }

    /// As much of the level vector `wanted` as is safe.
    pub fn safe_part(&self, wanted: Vector) -> Vector {
        let senses = self.senses;
        // Momentum or a wall may be taking it another way than it is steered.
        let (going, speed) = self.velocity.normalize_and_length();
        let is_adrift =
            speed > ADRIFT * senses.scale() && (0.0..FACING_IT * wanted.length()).contains(&going.dot(wanted));
        if is_adrift && !self.is_safe(going) {
            return Vector::ZERO;
        }
        let Some(way) = wanted.try_normalize().filter(|way| !self.is_safe(*way)) else { return wanted };
        let mut ways = SWERVES.into_iter().map(|angle| rotate_about(way, senses.up(), sin_cos(angle)));
        ways.find(|way| self.is_safe(*way)).map_or(Vector::ZERO, |way| way * wanted.dot(way))
    }

    /// Whether it could go on along the unit vector `way` for a moment, and still stop in time.
    fn is_safe(&self, way: Vector) -> bool {
        let (senses, config) = (self.senses, self.senses.walker().config());
        let gain = config.stride.acceleration.map_or(config.stride.speed, |acceleration| acceleration * senses.dt());
        let stopping = stopping_distance(senses, self.velocity.dot(way).max(0.0) + gain.min(config.stride.speed));
        let ahead = stopping + MARGIN * config.body.radius;
        if (self.is_shut)(senses.feet() + way * ahead) {
            return false;
        }
        // The feet do not bridge a slope of ice.
        let is_slippery_ahead = || {
            let ground = senses.view().has_surfaces().then(|| ground_under(senses, senses.feet() + way * ahead, ahead));
            ground.flatten().is_some_and(|ground| is_slippery(senses, &ground))
        };
        let in_air = self.in_air.unwrap_or(way * self.velocity.dot(way).max(0.0));
        let has_ground_at = |distance| has_ground(senses, way, distance, self.max_drop, in_air);
        let is_crack_ending_at = |share: Real| {
            let beyond = ahead + share * CRACK * config.body.radius;
            let before = senses.feet() + way * (beyond - CRACK * config.body.radius);
            has_ground_at(beyond) && floor_under(senses, before, config.ground.step_height + ahead).is_some()
        };
        (self.is_known_safe)(way, stopping)
            || ((has_ground_at(ahead) || [0.9, 0.65, 0.4, 0.15].into_iter().any(is_crack_ending_at))
                && !is_slippery_ahead())
    }
}

/// Ground below a drop counts only if a fall at the level velocity `in_air` would end on it, or no deeper than `max_drop`.
fn has_ground(senses: &Senses<'_>, way: Vector, distance: Real, max_drop: Real, in_air: Vector) -> bool {
    let step = senses.walker().config().ground.step_height;
    let (depth, place) = (max_drop.max(step), senses.feet() + way * distance);
    let Some(floor) = floor_under(senses, place, depth) else {
        return has_ground_by_paces(senses, senses.feet(), way, distance, depth);
    };
    let drop = (place - floor).dot(senses.up());
    if drop <= step {
        return true;
    }
    let (way, speed) = in_air.normalize_and_length();
    let flight = |drop: Real| speed * time_to_fall(senses, 0.0, drop).min(LONGEST_FALL);
    let drop_at = |distance: Real| Some((place - floor_under(senses, place + way * distance, depth)?).dot(senses.up()));
    // Ground that is lower where it would have landed lengthens the flight.
    let lands = || {
        let mut drop = drop;
        for _ in 0..MOST_GUESSES {
            // It may take a while to reach that velocity.
            let further = drop_at(0.5 * flight(drop)).and(drop_at(flight(drop)))?;
            if further <= drop + SAME_DROP * step {
                return Some(());
            }
            drop = further;
        }
        None
    };
    speed == 0.0 || lands().is_some() || has_ground_by_paces(senses, floor, way, flight(drop), step)
}

/// From `start`, with no pace that drops by over `depth`.
fn has_ground_by_paces(senses: &Senses<'_>, start: Vector, way: Vector, distance: Real, depth: Real) -> bool {
    let config = senses.walker().config();
    let up = senses.up();
    let knee = config.ground.step_height + config.body.radius;
    // Stairs and slopes are followed a pace at a time, up or down, to where they end.
    let paces = (distance / config.body.radius).ceil().min(MOST_PACES);
    let stride = distance / paces;
    let pace = |feet: Vector, _| floor_under(senses, feet + way * stride, depth.max(stride)).ok_or(feet);
    let Err(last) = (0..paces as usize).try_fold(start, pace) else { return true };
    // A wall with ground at its foot is no drop.
    if let Some(wall) = senses.cast_ray(last + up * knee, way, stride) {
        return senses.cast_ray(wall.point - way * (WALL_FOOT * config.body.radius), -up, knee + depth).is_some();
    }
    // Nor is a rise, or a steep bank that soon ends.
    let place = last + way * stride;
    senses.cast_ray(place + up * knee, -up, knee + depth).is_some_and(|face| {
        ((face.point - place).dot(up) >= 0.0 && !is_narrow(senses, &face))
            || floor_under(senses, place + way * depth, depth).is_some()
    })
}

/// Ground right under `place` that it could stand on.
fn floor_under(senses: &Senses<'_>, place: Vector, depth: Real) -> Option<Vector> {
    ground_under(senses, place, depth)
        .filter(|ground| !is_slippery(senses, ground) && !is_narrow(senses, ground))
        .map(|ground| ground.point)
}

/// Whether `ground` is loose and narrower than a foot, as the top of a door is. It would be gone from under the walker.
fn is_narrow(senses: &Senses<'_>, ground: &SensedPoint) -> bool {
    let radius = senses.walker().config().body.radius;
    let goes_on = |way: Vector| senses.ground_under(ground.point + way * (FOOT * radius), radius).is_some();
    let is_new = senses.walker().ground().is_none_or(|own| own.collider != ground.collider);
    let axes = <[Vector; 2]>::from(senses.up().any_orthonormal_pair());
    is_new
        && is_loose(senses, ground.collider)
        && !axes
            .into_iter()
            .all(|axis| goes_on(axis) || goes_on(-axis) || (goes_on(0.5 * axis) && goes_on(-0.5 * axis)))
}

/// It looks from the height of its knee.
fn ground_under(senses: &Senses<'_>, place: Vector, depth: Real) -> Option<SensedPoint> {
    let radius = senses.walker().config().body.radius;
    senses.ground_under(place + senses.up() * radius, radius + depth)
}

/// Whether it would slide down `ground`. Once it is on such a slope, it must be free to leave that.
fn is_slippery(senses: &Senses<'_>, ground: &SensedPoint) -> bool {
    let surface = surface_of(senses, ground.collider);
    let least_level = surface.map_or(0.0, |surface| surface.least_level(senses.gravity().length())) - LEVEL_ROUNDING;
    let is_too_steep = |normal: Vector| normal.dot(senses.up()) < least_level;
    is_too_steep(ground.normal)
        && !senses.walker().ground().is_some_and(|own| own.collider == ground.collider && is_too_steep(own.normal))
}
