//! Which triangle of a mesh or a heightfield is underfoot.

use rapier3d::parry::query::PointQuery;
use rapier3d::prelude::*;

use super::tree::each_leaf_in;

/// A flat triangle wins over an upright one that is nearer by up to this share of the reach.
const FLAT_BIAS: Real = 0.01;

/// The index of the triangle of `collider` that is nearest to `point`, if there is one within about `reach`.
pub fn triangle_at(collider: &Collider, point: Vector, up: Vector, reach: Real) -> Option<u32> {
    let point = collider.position().inverse_transform_point(point);
    let up = collider.position().inverse_transform_vector(up);
    let region = Aabb::from_half_extents(point, Vector::splat(reach));
    let mut nearest: Option<(Real, u32)> = None;
    let mut consider = |index: u32, triangle: &Triangle| {
        // On an edge, the top and the side are as near as each other.
        let flatness = triangle.scaled_normal().normalize_or_zero().dot(up).abs();
        let rank = triangle.distance_to_local_point(point, true) - FLAT_BIAS * reach * flatness;
        if nearest.is_none_or(|(best, _)| rank < best) {
            nearest = Some((rank, index));
        }
    };
    match collider.shape().as_typed_shape() {
        TypedShape::TriMesh(mesh) => each_leaf_in(mesh.bvh(), &region, |index| consider(index, &mesh.triangle(index))),
        TypedShape::HeightField(field) => field.map_elements_in_local_aabb(&region, &mut consider),
        _ => {}
    }
    nearest.map(|(_, index)| index)
}
