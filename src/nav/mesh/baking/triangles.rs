//! Any shape, as triangles.

use rapier3d::prelude::*;

use super::scenery::FixedShape;
use crate::geometry::piece::Piece;

/// How many facets a round shape has, round its axis and along it.
const ROUND: u32 = 24;
const ALONG: u32 = 12;

pub(super) struct Face<'a> {
    pub corners: [Vector; 3],
    pub of: &'a FixedShape,
}

/// Adds each triangle of `fixed` that may be in `region`.
pub(super) fn add_faces<'a>(fixed: &'a FixedShape, region: &Aabb, faces: &mut Vec<Face<'a>>) {
    fixed.each_piece(region, |piece| {
        let (pose, (vertices, indices)) = match piece {
            Piece::Triangle(facet) => return faces.push(Face { corners: facet.corners.map(Vector::from), of: fixed }),
            Piece::Cuboid(pose, cuboid) => (pose, cuboid.to_trimesh()),
            Piece::Solid(pose, shape) => (pose, mesh_of(*shape, &region.transform_by(&pose.inverse()))),
        };
        let face =
            |triangle: [u32; 3]| Face { corners: triangle.map(|index| pose * vertices[index as usize]), of: fixed };
        faces.extend(indices.into_iter().map(face));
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
