//! Slowing in good time for ground that will not hold it: ice, and crests that it would fly off.

use rapier3d::prelude::Real;

use super::bearing::Bearing;
use super::pace::{BRAKING_SHARE, stopping_distance};
use super::terrain::Terrain;
use crate::Senses;
use crate::math::flatten;

/// How often it tries the ground ahead, in seconds.
const INTERVAL: Real = 0.05;
/// It goes onto such ground as fast as if it had at least this many radii to stop in.
const LEAST_ROOM: Real = 1.5;
/// Before a crest it slows to this share of its speed at each look, down to this many m/s for a default walker.
const SLOWING: Real = 0.6;
const SLOWEST: Real = 1.5;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Grip {
    /// The traction ahead, in m/s², if that is limited.
    ahead: Option<Real>,
    /// The speed to slow to, if it might fly too far.
    before_crest: Option<Real>,
    next_look_in: Real,
}

impl Grip {
    /// The speed from which it could still stop or turn where `bearing` needs it to.
    pub fn fastest(&mut self, terrain: &Terrain<'_>, bearing: &Bearing, max_drop: Option<Real>) -> Real {
        let (senses, body) = (terrain.senses, terrain.senses.walker().config().body);
        self.next_look_in -= senses.dt();
        if self.next_look_in <= 0.0 {
            let before_crest = max_drop.and_then(|max_drop| speed_before_crest(senses, bearing, max_drop));
            *self = Self { ahead: traction_ahead(senses, bearing), before_crest, next_look_in: INTERVAL };
        }
        let on_it = |traction: Real| {
            (2.0 * BRAKING_SHARE * traction * bearing.straight_for.max(LEAST_ROOM * body.radius)).sqrt()
        };
        self.ahead.map_or(Real::MAX, on_it).min(self.before_crest.unwrap_or(Real::MAX)).min(terrain.top_speed)
    }

    pub fn is_sane(&self) -> bool {
        self.ahead.into_iter().chain(self.before_crest).all(|number| number > 0.0) && self.next_look_in <= INTERVAL
    }
}

fn traction_ahead(senses: &Senses<'_>, bearing: &Bearing) -> Option<Real> {
    let (view, body) = (Some(senses.view()).filter(|view| view.has_surfaces())?, senses.walker().config().body);
    let (way, speed) = (bearing.velocity.normalize_or_zero(), senses.relative_velocity().length());
    let distance = (stopping_distance(senses, speed) + speed * INTERVAL + body.radius).min(bearing.straight_for);
    let height = distance.min(0.5 * body.height) + 0.5 * body.height;
    let ground = senses.cast_ray(senses.feet() + way * distance + senses.up() * height, -senses.up(), 2.0 * height)?;
    let surface = view.surface_of(ground.collider, view.colliders().get(ground.collider)?).ok()?;
    surface.traction().filter(|traction| *traction > 0.0)
}

/// A walker that does not snap to the ground may take off anywhere, so there must be ground where it would come down.
fn speed_before_crest(senses: &Senses<'_>, bearing: &Bearing, max_drop: Real) -> Option<Real> {
    let (config, up) = (Some(senses.walker().config()).filter(|it| it.ground.snap_distance.is_none())?, senses.up());
    let ((way, speed), rise) =
        (flatten(senses.relative_velocity(), up).normalize_and_length(), senses.relative_velocity().dot(up).max(0.0));
    let flight = speed * config.air.time_in_air(-senses.gravity().dot(up), rise, max_drop);
    let distance =
        (flight + stopping_distance(senses, speed)).min(if rise > 0.0 { Real::MAX } else { bearing.straight_for });
    let over_landing = senses.feet() + way * distance + up * config.body.height;
    let has_landing = senses.ground_under(over_landing, config.body.height + 0.5 * max_drop).is_some()
        || senses.cast_ray(senses.feet() + up * config.body.height, way, distance).is_some();
    (!has_landing).then(|| (SLOWING * speed).max(SLOWEST * senses.scale()))
}
