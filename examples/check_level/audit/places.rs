//! Where to start walkers.

use footwork::WalkerConfig;
use rapier3d::prelude::*;

const TRIES_FOR_EACH: usize = 1000;
/// The cosine of the steepest ground to start on.
const LEVEL_ENOUGH: Real = 0.9;

/// Up to `count` places, more than `spacing` apart, where a walker has level ground and room to stand.
pub fn places_apart(
    world: &mut PhysicsWorld,
    config: &WalkerConfig,
    bounds: Aabb,
    count: usize,
    spacing: Real,
    rng: &mut fastrand::Rng,
) -> Vec<Vector> {
    world.step();
    let queries = world.query_pipeline();
    let clearance = 1.1 * config.body.radius;
    let knee = config.ground.step_height + config.body.radius;
    let neck = config.body.height - config.body.radius;
    let mut places: Vec<Vector> = Vec::new();
    for _ in 0..TRIES_FOR_EACH * count {
        if places.len() == count {
            break;
        }
        let origin = bounds.mins + (bounds.extents() + Vector::Y) * Vector::new(rng.f32(), rng.f32(), rng.f32());
        let ray = Ray::new(origin, -Vector::Y);
        let Some((_, hit)) = queries.cast_ray_and_get_normal(&ray, 2.0, true) else { continue };
        let feet = ray.point_at(hit.time_of_impact);
        let is_clear = |height: Real| {
            let centre = feet + Vector::Y * height;
            queries
                .project_point(centre, clearance, true)
                .is_none_or(|(_, nearest)| nearest.point.distance(centre) >= clearance)
        };
        let has_room = || (0..5).all(|ball| is_clear(knee + (neck - knee) * ball as Real / 4.0));
        let is_open_above = || queries.cast_ray(&Ray::new(feet + Vector::Y * 0.01, Vector::Y), knee, true).is_none();
        let is_apart = || places.iter().all(|other| other.distance(feet) > spacing);
        if hit.normal.y > LEVEL_ENOUGH && is_apart() && has_room() && is_open_above() {
            places.push(feet);
        }
    }
    places
}
