//! When a walker that is in the air will land.

use rapier3d::prelude::*;

use crate::Senses;
use crate::math::{flatten, sin_cos};

/// The flight is followed for this many seconds, in straight parts of this many.
const LONGEST: Real = 3.0;
const PART: Real = 0.1;

/// In seconds, if it keeps its level `velocity`. That is relative to its last ground, so that a deck comes along.
pub fn time_to_land(senses: &Senses<'_>, mut velocity: Vector) -> Option<Real> {
    let (config, up) = (senses.walker().config(), senses.up());
    let (_, slope_cos) = sin_cos(config.ground.slope_limit);
    let pull = -senses.gravity().dot(up);
    // Feet that have only just left the ground may still be in it.
    let clearance = 0.01 * senses.scale();
    let mut feet = senses.feet() + up * clearance;
    senses.ask_scenery(|scenery| {
        (0..(LONGEST / PART) as u32).find_map(|part| {
            let factor =
                if velocity.dot(up) > 0.0 { config.air.rise_gravity_factor } else { config.air.fall_gravity_factor };
            let gain = up * (-pull * factor * PART);
            let mut ray = Ray::new(feet, (velocity + 0.5 * gain) * PART);
            let mut hit = scenery.cast_ray_and_get_normal(&ray, 1.0, true);
            if hit.is_some_and(|(_, hit)| hit.normal.dot(up) < slope_cos) {
                // A wall takes its level speed, and a ceiling its rise.
                let is_roof = hit.is_some_and(|(_, hit)| hit.normal.dot(up) < -slope_cos);
                velocity = if is_roof { flatten(velocity, up) } else { up * velocity.dot(up) };
                ray.dir = (velocity + 0.5 * gain) * PART;
                hit = scenery.cast_ray_and_get_normal(&ray, 1.0, true);
            }
            (feet, velocity) = (ray.point_at(1.0), velocity + gain);
            hit.map(|(_, hit)| (part as Real + hit.time_of_impact) * PART)
        })
    })
}
