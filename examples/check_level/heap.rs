//! A generated level: a walled yard with tilted boxes, hulls and round shapes heaped in it.

use rapier3d::prelude::*;

/// In metres, before scaling.
const HALF_WIDTH: Real = 14.0;
const THINGS: usize = 70;

/// Its colliders, and the part of it to start walkers in. `scale` is 1 for a person.
pub fn heap(scale: Real, rng: &mut fastrand::Rng) -> (Vec<ColliderBuilder>, Aabb) {
    let half = HALF_WIDTH * scale;
    let slab = ColliderBuilder::cuboid(half + scale, scale, half + scale);
    let mut colliders = vec![slab.translation(Vector::Y * -scale)];
    for side in [Vector::X, Vector::NEG_X, Vector::Z, Vector::NEG_Z] {
        let size = Vector::splat(half + scale) - side.abs() * half;
        colliders.push(ColliderBuilder::cuboid(size.x, size.y, size.z).translation(side * (half + scale)));
    }
    for _ in 0..THINGS {
        let place = signed(rng) * Vector::new(half, 0.5 * scale, half);
        let tilt = signed(rng) * rng.f32() * 1.5;
        colliders.extend(thing(scale, rng).map(|thing| thing.position(Pose::new(place, tilt))));
    }
    (colliders, Aabb::new(Vector::new(-half, 0.0, -half), Vector::new(half, 2.0 * scale, half)))
}

fn thing(scale: Real, rng: &mut fastrand::Rng) -> Option<ColliderBuilder> {
    let size = (signed(rng).abs() * 1.3 + 0.2) * scale;
    match rng.usize(..8) {
        0 | 1 => Some(ColliderBuilder::cuboid(size.x, size.y, size.z)),
        2 => {
            let (vertices, triangles) = Cuboid::new(size).to_trimesh();
            ColliderBuilder::trimesh(vertices, triangles).ok()
        }
        3 | 4 => ColliderBuilder::convex_hull(&[(); 10].map(|()| signed(rng) * size * 1.4)),
        5 => Some(ColliderBuilder::ball(size.x)),
        6 => Some(ColliderBuilder::capsule_x(size.x, 0.6 * size.y)),
        _ => Some(if rng.bool() {
            ColliderBuilder::cylinder(size.y, size.x)
        } else {
            ColliderBuilder::cone(size.y, size.x)
        }),
    }
}

fn signed(rng: &mut fastrand::Rng) -> Vector {
    Vector::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0
}
