//! Going from one place to another at random, with a pause at each.

use std::f32::consts::TAU;

use rapier3d::glamx::Vec2;
use rapier3d::prelude::{Real, Vector};

use super::choice::Choice;
use super::terrain::Terrain;
use crate::math::{LevelAxes, sin_cos};
use crate::nav::draws::Draws;
use crate::{Controller, Status};

/// It pauses for between these many seconds.
const PAUSE: [Real; 2] = [0.5, 3.0];

impl Choice {
    /// Chooses another place once it has paused at the last, or cannot get there.
    pub(super) fn wander(&mut self, terrain: &Terrain<'_>, centre: Vector, radius: Real, seed: u64, status: Status) {
        if !matches!(status, Status::Running | Status::Waiting) {
            self.next_in -= terrain.senses.dt();
        }
        if self.next_in > 0.0 && self.place.is_some() {
            return;
        }
        // Walkers that are given one seed must not all go to one place.
        let (index, _) = terrain.senses.walker().body().into_raw_parts();
        let mut draws = Draws(Draws(seed).bits() ^ u64::from(index) << 32 ^ u64::from(self.count));
        self.next_in = PAUSE[0] + (PAUSE[1] - PAUSE[0]) * draws.next();
        self.take(terrain, any_place(terrain, centre, radius, &mut draws).unwrap_or(centre));
    }
}

fn any_place(terrain: &Terrain<'_>, centre: Vector, radius: Real, draws: &mut Draws) -> Option<Vector> {
    #[cfg(feature = "navigation")]
    if let Some(mesh) = &terrain.mesh {
        return mesh.placed.random_point(&mesh.traveller, centre, radius, draws.bits());
    }
    let (sin, cos) = sin_cos(TAU * draws.next());
    Some(centre + LevelAxes::shared(terrain.senses.up()).to_world(Vec2::new(cos, sin)) * (radius * draws.next().sqrt()))
}
