//! A level that is one mesh, and places in it.

use std::error::Error;

use fastrand::Rng;
use footwork::{CapsuleDispatcher, NavMesh};
use rapier3d::prelude::*;

/// Each place may take this many draws to find.
const DRAWS_EACH: usize = 100;

#[derive(Clone)]
pub struct Level(SharedShape);

impl Level {
    pub fn read(path: &str) -> Result<Self, Box<dyn Error + Send + Sync>> {
        let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
        for model in tobj::load_obj(path, &tobj::GPU_LOAD_OPTIONS)?.0 {
            let first = vertices.len() as u32;
            triangles.extend(model.mesh.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|it| first + it)));
            vertices.extend(model.mesh.positions.as_chunks().0.iter().copied().map(Vector::from_array));
        }
        if !vertices.iter().all(|vertex| vertex.is_finite()) {
            return Err("a vertex is not finite".into());
        }
        Ok(Self(SharedShape::trimesh(vertices, triangles)?))
    }

    pub fn mesh(&self) -> &TriMesh {
        self.0.as_trimesh().expect("it was made from triangles")
    }

    pub fn collider(&self) -> ColliderBuilder {
        ColliderBuilder::new(self.0.clone())
    }

    pub fn world(&self) -> PhysicsWorld {
        world_of([self.collider()])
    }

    /// The point of its own surface at a `place` on a navigation mesh, which may be a little higher or lower.
    pub fn ground_at(&self, place: Vector) -> Vector {
        let ray = Ray::new(place + Vector::Y * 0.5, Vector::NEG_Y);
        self.0.cast_local_ray(&ray, 1.0, true).map_or(place, |distance| ray.point_at(distance))
    }

    /// Whether `feet` have fallen out of it.
    pub fn has_lost(&self, feet: Vector) -> bool {
        feet.y < self.mesh().local_aabb().mins.y - 1.0
    }
}

/// A world that is set up as the manual advises.
pub fn world_of(scenery: impl IntoIterator<Item = ColliderBuilder>) -> PhysicsWorld {
    let mut world = PhysicsWorld::default();
    world.narrow_phase.set_query_dispatcher(CapsuleDispatcher::default());
    for collider in scenery {
        world.insert_collider(collider, None);
    }
    world
}

/// A point of the largest triangle of `mesh`.
pub fn main_floor(mesh: &NavMesh) -> Option<Vector> {
    let area = |[a, b, c]: &[Vector; 3]| Triangle::new(*a, *b, *c).area();
    mesh.triangles().max_by(|a, b| area(a).total_cmp(&area(b))).map(|[a, b, c]| (a + b + c) / 3.0)
}

/// Up to `count` places that `suit`, more than `spacing` apart, and spread evenly over what can be walked to from the main floor.
pub fn joined_places(
    mesh: &NavMesh,
    count: usize,
    spacing: Real,
    rng: &mut Rng,
    suits: impl Fn(Vector) -> bool,
) -> Vec<Vector> {
    let (mut places, floor): (Vec<Vector>, _) = (Vec::new(), main_floor(mesh));
    for place in (0..DRAWS_EACH * count).filter_map(|_| mesh.random_point(floor?, Real::MAX, rng.u64(..))) {
        if places.iter().all(|other| other.distance(place) > spacing) && suits(place) {
            places.push(place);
        }
        if places.len() == count {
            break;
        }
    }
    places
}
