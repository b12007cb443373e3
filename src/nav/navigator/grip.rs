//! Slowing in good time for ground that will not hold it: ice, crests that it would fly off, and floors that have gone.

use rapier3d::prelude::{Real, Vector};

use super::bearing::Bearing;
use super::bodies::is_loose;
use super::pace::{BRAKING_SHARE, stopping_distance, surface_of, surface_underfoot};
use super::route::Route;
use super::terrain::Terrain;
use crate::check::LARGEST;
use crate::geometry::tree::KeptTriangle;
use crate::math::flatten;
use crate::{SensedPoint, Senses};

/// How often it tries the ground ahead, in seconds.
const INTERVAL: Real = 0.06;
/// It goes onto such ground as fast as if it had at least this many radii to stop in.
const LEAST_ROOM: Real = 1.5;
/// It speeds up only once it would slide sideways by under this many radii.
const MOST_SLIDING: Real = 0.03;
/// Before a crest it slows to this share of its speed at each look, down to this many m/s for a default walker.
const SLOWING: Real = 0.6;
const SLOWEST: Real = 1.5;
/// Beyond this cosine from its way, it is swerving.
const ON_COURSE: Real = 0.97;
/// Ground whose normal is within this cosine of up is level.
const LEVEL: Real = 0.995;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Grip {
    /// The traction ahead, in m/s², if that is limited.
    ahead: Option<Real>,
    /// The speed to keep under, if it has found no ground where it is going.
    #[cfg_attr(feature = "serde", serde(rename = "before_crest"))]
    before_drop: Option<Real>,
    next_look_in: Real,
    /// The triangle that it last found ahead. That spares a search, and changes no result.
    #[cfg_attr(feature = "serde", serde(skip))]
    last_triangle: KeptTriangle,
}

impl Grip {
    /// The speed from which it could still stop or turn where `bearing` needs it to.
    pub fn fastest(&mut self, terrain: &Terrain<'_>, route: &Route, bearing: &Bearing, max_drop: Option<Real>) -> Real {
        let (senses, body) = (terrain.senses, terrain.senses.walker().config().body);
        self.next_look_in -= senses.dt();
        if self.next_look_in <= 0.0 {
            let (place, reach) = place_ahead(terrain, route, bearing);
            let mut last_triangle = self.last_triangle;
            let before_drop = max_drop.and_then(|max_drop| {
                let mut is_lacking = |place: Vector| {
                    let is_too_low = |ground: SensedPoint| (senses.feet() - ground.point).dot(senses.up()) > max_drop;
                    !senses.has_own_ground_at(place, height_over(senses, reach), max_drop, &mut last_triangle)
                        && ground_at(senses, place, reach).is_none_or(is_too_low)
                        && !terrain.is_water_at(place)
                };
                let has_gone = is_lacking(place) || self.other_places(terrain, bearing, place, reach).any(is_lacking);
                speed_before_crest(senses, bearing, max_drop).or(has_gone.then_some(LARGEST))
            });
            let ground = senses.view().has_surfaces().then(|| ground_at(senses, place, reach)).flatten();
            *self = Self { ahead: least_traction(senses, ground), before_drop, next_look_in: INTERVAL, last_triangle };
        }
        // On ice it would be slow to lose any speed that is not along its way.
        let on_it = |traction: Real| {
            let (way, velocity) = (bearing.velocity.normalize_or_zero(), terrain.level_velocity());
            let sliding =
                velocity.reject_from_normalized(way.normalize_or(Vector::X)).length_squared() / (2.0 * traction);
            let straight_for = if sliding < MOST_SLIDING * body.radius { bearing.straight_for } else { 0.0 };
            (2.0 * BRAKING_SHARE * traction * straight_for.max(LEAST_ROOM * body.radius)).sqrt()
        };
        self.ahead.map_or(Real::MAX, on_it).min(self.before_drop.unwrap_or(Real::MAX)).min(terrain.top_speed)
    }

    /// Where else it tries the ground: the way that it swerves, and once it has found a hole, on the way to `ahead` and all round.
    fn other_places(
        &self,
        terrain: &Terrain<'_>,
        bearing: &Bearing,
        ahead: Vector,
        reach: Real,
    ) -> impl Iterator<Item = Vector> {
        let (senses, feet) = (terrain.senses, terrain.senses.feet());
        let going = terrain.level_velocity().try_normalize();
        let swerving = going.filter(|going| going.dot(bearing.velocity.normalize_or_zero()) < ON_COURSE);
        let (x, z) = senses.up().any_orthonormal_pair();
        let round = [x, z, -x, -z].map(|way| feet + way * (LEAST_ROOM * senses.walker().config().body.radius));
        let near = [0.35, 0.7].map(|share| feet.lerp(ahead, share)).into_iter().chain(round);
        swerving
            .map(|way| feet + way * reach)
            .into_iter()
            .chain(self.doubts_ground().then_some(near).into_iter().flatten())
    }

    /// Whether the mesh may be wrong about the ground ahead, as it is until a floor that has gone is baked again.
    pub fn doubts_ground(&self) -> bool {
        self.before_drop.is_some()
    }

    pub fn is_sane(&self) -> bool {
        self.ahead.into_iter().chain(self.before_drop).all(|number| number > 0.0) && self.next_look_in <= INTERVAL
    }
}

/// The place along its way that is as far off as it would take to stop, and how far that is.
fn place_ahead(terrain: &Terrain<'_>, route: &Route, bearing: &Bearing) -> (Vector, Real) {
    let (senses, body) = (terrain.senses, terrain.senses.walker().config().body);
    let (going, speed) = terrain.level_velocity().normalize_and_length();
    let distance = stopping_distance(senses, speed) + speed * INTERVAL + LEAST_ROOM * body.radius;
    let straight_on = senses.feet() + bearing.velocity.normalize_or(going) * distance.min(bearing.straight_for);
    let round_corner = (distance > bearing.straight_for).then(|| route.point_along(senses.feet(), distance)).flatten();
    (round_corner.unwrap_or(straight_on), distance)
}

/// How far over and under a place the ground is looked for. The further off that is, the more it may have risen or fallen.
fn height_over(senses: &Senses<'_>, distance: Real) -> Real {
    let half = 0.5 * senses.walker().config().body.height;
    distance.min(half) + half
}

fn ground_at(senses: &Senses<'_>, place: Vector, distance: Real) -> Option<SensedPoint> {
    let height = height_over(senses, distance);
    let hit = senses.cast_ray(place + senses.up() * height, -senses.up(), 2.0 * height)?;
    // A ray stops at another walker, who may be on the very lip of a hole.
    if is_loose(senses, hit.collider) { senses.ground_under(hit.point, 2.0 * height) } else { Some(hit) }
}

/// The lesser of that underfoot and that of the ground `ahead`.
fn least_traction(senses: &Senses<'_>, ahead: Option<SensedPoint>) -> Option<Real> {
    let ahead = ahead.and_then(|ground| surface_of(senses, ground.collider));
    let surfaces = ahead.into_iter().chain(surface_underfoot(senses));
    surfaces.filter_map(|surface| surface.traction()).filter(|traction| *traction > 0.0).reduce(Real::min)
}

/// A walker that does not snap to the ground may take off anywhere, so there must be ground where it would come down.
fn speed_before_crest(senses: &Senses<'_>, bearing: &Bearing, max_drop: Real) -> Option<Real> {
    let (config, up) = (Some(senses.walker().config()).filter(|it| it.ground.snap_distance.is_none())?, senses.up());
    let (going, present) = flatten(senses.relative_velocity(), up).normalize_and_length();
    let rise = senses.relative_velocity().dot(up).max(0.0);
    // It may be much faster by its next look.
    let gain = config.stride.acceleration.map_or(config.stride.speed, |acceleration| acceleration * INTERVAL);
    let speed = present.max(bearing.velocity.length().min(present + gain));
    let way = if present > 0.0 { going } else { bearing.velocity.normalize_or_zero() };
    let flight = speed * config.air.time_in_air(-senses.gravity().dot(up), rise, max_drop);
    // Only level ground is sure to let it brake for its next corner.
    let is_level = rise == 0.0 && senses.walker().ground().is_none_or(|ground| ground.normal.dot(up) > LEVEL);
    let distance =
        (flight + stopping_distance(senses, speed)).min(if is_level { bearing.straight_for } else { Real::MAX });
    let has_ground_at = |share: Real| {
        let over_landing = senses.feet() + way * (share * distance) + up * config.body.height;
        senses.ground_under(over_landing, config.body.height + 0.5 * max_drop).is_some()
    };
    // If it brakes in the air, it comes down short.
    let has_landing = (has_ground_at(1.0) && has_ground_at(0.5))
        || senses.cast_ray(senses.feet() + up * config.body.height, way, distance).is_some();
    (!has_landing).then(|| (SLOWING * present).max(SLOWEST * senses.scale()))
}
