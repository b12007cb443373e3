//! Slowing for slippery ground before it is on that.

use rapier3d::prelude::Real;

use super::bearing::Bearing;
use super::pace::{BRAKING_SHARE, stopping_distance};
use super::terrain::Terrain;

/// How often it tries the ground ahead, in seconds.
const INTERVAL: Real = 0.05;
/// It goes onto such ground as fast as if it had at least this many radii to stop in.
const LEAST_ROOM: Real = 1.5;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Grip {
    /// The traction ahead, in m/s², if that is limited.
    ahead: Option<Real>,
    next_look_in: Real,
}

impl Grip {
    /// The speed from which it could still stop or turn where `bearing` needs it to.
    pub fn fastest(&mut self, terrain: &Terrain<'_>, bearing: &Bearing) -> Real {
        let (senses, view) = (terrain.senses, terrain.senses.view());
        let body = senses.walker().config().body;
        self.next_look_in -= senses.dt();
        if self.next_look_in <= 0.0 && view.has_surfaces() {
            let (way, speed) = (bearing.velocity.normalize_or_zero(), senses.relative_velocity().length());
            let distance =
                (stopping_distance(senses, speed) + speed * INTERVAL + body.radius).min(bearing.straight_for);
            let height = distance.min(0.5 * body.height) + 0.5 * body.height;
            let ground =
                senses.cast_ray(senses.feet() + way * distance + senses.up() * height, -senses.up(), 2.0 * height);
            let surface = ground.and_then(|it| view.surface_of(it.collider, view.colliders().get(it.collider)?).ok());
            let traction = surface.and_then(|surface| surface.traction()).filter(|traction| *traction > 0.0);
            (self.ahead, self.next_look_in) = (traction, INTERVAL);
        }
        self.next_look_in = self.next_look_in.max(0.0);
        let on_it = |traction: Real| {
            (2.0 * BRAKING_SHARE * traction * bearing.straight_for.max(LEAST_ROOM * body.radius)).sqrt()
        };
        self.ahead.map_or(Real::MAX, on_it).min(terrain.top_speed)
    }

    pub fn is_sane(&self) -> bool {
        self.ahead.is_none_or(|traction| traction > 0.0) && self.next_look_in <= INTERVAL
    }
}
