//! Any shape, as triangles.

use rapier3d::prelude::*;

use super::scenery::{FixedShape, Scenery};
use crate::geometry::piece::Piece;
use crate::math::sin_cos;
use crate::nav::mesh::grid::{Grid, TileKey};

/// How many facets a round shape has, round its axis and along it.
const ROUND: u32 = 24;
const ALONG: u32 = 12;
/// Rounding must not make a slope at the limit too steep.
const SLOPE_ROUNDING: Real = 1.0e-4;

pub(super) struct Face<'a> {
    pub corners: [Vector; 3],
    pub of: &'a FixedShape,
    /// Whether it is the underside of a box, which nothing can stand on.
    pub is_bottom: bool,
}

/// All that one tile is baked from.
pub(super) struct TileInput<'a> {
    pub grid: &'a Grid,
    pub scenery: &'a Scenery,
    pub key: TileKey,
    pub faces: &'a [Face<'a>],
}

impl Face<'_> {
    /// Whether it is level enough, from either side.
    pub fn is_walkable(&self, grid: &Grid) -> bool {
        let ([a, b, c], (_, least_level)) = (self.corners, sin_cos(grid.walker.ground.slope_limit));
        !self.is_bottom
            && (b - a).cross(c - a).normalize_or_zero().y.abs() >= least_level.max(self.of.least_level) - SLOPE_ROUNDING
    }

    pub fn is_underside(&self) -> bool {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a).y < 0.0
    }
}

/// Adds each triangle of `fixed` that may be in `region`.
pub(super) fn add_faces<'a>(fixed: &'a FixedShape, region: &Aabb, faces: &mut Vec<Face<'a>>) {
    fixed.each_piece(region, |piece| {
        let (pose, (vertices, indices)) = match piece {
            Piece::Triangle(facet) => {
                return faces.push(Face { corners: facet.corners.map(Vector::from), of: fixed, is_bottom: false });
            }
            Piece::Cuboid(pose, cuboid) => (pose, cuboid.to_trimesh()),
            Piece::Solid(pose, shape) => (pose, mesh_of(*shape, &region.transform_by(&pose.inverse()))),
        };
        for triangle in indices {
            let face =
                Face { corners: triangle.map(|index| pose * vertices[index as usize]), of: fixed, is_bottom: false };
            faces.push(Face { is_bottom: matches!(piece, Piece::Cuboid(..)) && face.is_underside(), ..face });
        }
    });
}

/// `region` is in the shape's frame.
fn mesh_of(shape: &dyn Shape, region: &Aabb) -> (Vec<Vector>, Vec<[u32; 3]>) {
    // A rounded shape is taken to be its core, grown to the same size.
    let grown = |core: &dyn Shape| {
        let (mut vertices, indices) = mesh_of(core, region);
        let (from, to) = (core.compute_local_aabb(), shape.compute_local_aabb());
        let scale = to.extents() / from.extents().max(Vector::splat(Real::EPSILON));
        vertices.iter_mut().for_each(|vertex| *vertex = to.center() + (*vertex - from.center()) * scale);
        (vertices, indices)
    };
    match shape.as_typed_shape() {
        TypedShape::Cuboid(cuboid) => cuboid.to_trimesh(),
        TypedShape::Ball(ball) => ball.to_trimesh(ROUND, ALONG),
        TypedShape::Capsule(capsule) => capsule.to_trimesh(ROUND, ALONG),
        TypedShape::Cylinder(cylinder) => cylinder.to_trimesh(ROUND),
        TypedShape::Cone(cone) => cone.to_trimesh(ROUND),
        TypedShape::ConvexPolyhedron(hull) => hull.to_trimesh(),
        TypedShape::RoundCuboid(round) => grown(&round.inner_shape),
        TypedShape::RoundCylinder(round) => grown(&round.inner_shape),
        TypedShape::RoundCone(round) => grown(&round.inner_shape),
        TypedShape::RoundConvexPolyhedron(round) => grown(&round.inner_shape),
        TypedShape::RoundTriangle(round) => (round.inner_shape.vertices().to_vec(), vec![[0, 1, 2]]),
        TypedShape::HalfSpace(half) => {
            let (x, y) = half.normal.any_orthonormal_pair();
            let centre = region.center().reject_from_normalized(half.normal);
            let reach = region.half_extents().length();
            ([x + y, x - y, -x - y, y - x].map(|corner| centre + corner * reach).into(), vec![[0, 1, 2], [0, 2, 3]])
        }
        TypedShape::Segment(_) | TypedShape::Polyline(_) => Default::default(),
        _ => shape.compute_local_aabb().to_trimesh(),
    }
}
