//! Hills, as heightfields or as meshes.

use rapier3d::parry::utils::Array2;
use rapier3d::prelude::*;

/// Rapier slows down with very many bodies over one collider, so terrain wider than two tiles is tiled.
const TILE: usize = 64;

#[derive(Clone, Copy)]
pub struct Terrain {
    pub is_mesh: bool,
    pub cells_per_metre: usize,
}

pub fn hills(x: Real, z: Real) -> Real {
    (0.25 * x).sin() * (0.2 * z).cos()
}

impl Terrain {
    /// The colliders that cover a square `width` metres across.
    pub fn tiles(self, width: usize) -> impl Iterator<Item = ColliderBuilder> {
        let size = if width <= 2 * TILE { width } else { TILE };
        let across = width.div_ceil(size);
        let middle = move |index: usize| (index as Real + 0.5 - across as Real / 2.0) * size as Real;
        (0..across * across)
            .map(move |tile| self.tile(Vector::new(middle(tile % across), 0.0, middle(tile / across)), size))
    }

    fn tile(self, centre: Vector, size: usize) -> ColliderBuilder {
        let points = size * self.cells_per_metre + 1;
        let size = size as Real;
        let at = |index: usize| index as Real / self.cells_per_metre as Real - size / 2.0;
        let heights =
            (0..points * points).map(|index| hills(centre.x + at(index / points), centre.z + at(index % points)));
        let field = HeightField::new(Array2::new(points, points, heights.collect()), Vector::new(size, 1.0, size));
        let shape = if self.is_mesh { as_mesh(&field) } else { SharedShape::new(field) };
        ColliderBuilder::new(shape).translation(centre)
    }
}

fn as_mesh(field: &HeightField) -> SharedShape {
    let (vertices, triangles) = field.to_trimesh();
    SharedShape::trimesh(vertices, triangles).expect("the tile has triangles")
}
