//! Ground whose triangles are smaller than a foot, and too many to look at one by one.
//!
//! If it all lies in a thin slab, none of it can reach the capsule. A bump within that is found by the ray.

use rapier3d::glamx::Vec3A;
use rapier3d::parry::partitioning::TraversalAction;
use rapier3d::prelude::*;

use super::extent::Extent;
use crate::geometry::bounds::Bounds;
use crate::geometry::ray::cast_at_shape;
use crate::geometry::tree::cells_under;
use crate::walker::sense::stance::Stance;

/// Triangles whose sides are all shorter than this many radii are fine.
const FINE: Real = 1.25;
/// The slab's thickness, in steps. At one, its top could touch the capsule of a walker that stands on its bottom.
const SLAB_THICKNESS: Real = 0.8;
/// The cosines and sines of the thirds of a turn.
const THIRDS: [(Real, Real); 3] = [(1.0, 0.0), (-0.5, 0.866), (-0.5, -0.866)];

/// Whether a triangle with this `diagonal` across its box is a fine one.
pub(super) fn is_fine(stance: &Stance, diagonal: Real) -> bool {
    diagonal < FINE * stance.radius
}

/// Whether all of a mesh or a heightfield that is in `extent` lies within a slab that is not too steep.
///
/// The plane `underfoot`, a point and a normal, is tried first, as it takes no rays.
pub(super) fn lies_in_slab(
    stance: &Stance,
    shape: &dyn Shape,
    pose: &Pose,
    extent: Extent,
    underfoot: Option<(Vector, Vector)>,
) -> bool {
    let region = extent.space(stance).transform_by(&pose.inverse());
    let holds = |plane: (Vector, Vector)| {
        Slab::along(stance, pose, plane).is_some_and(|slab| match shape.as_typed_shape() {
            TypedShape::TriMesh(mesh) => slab.holds_mesh(mesh, &region),
            TypedShape::HeightField(field) => slab.holds_field(field, &region),
            _ => false,
        })
    };
    underfoot.is_some_and(holds) || sampled_plane(stance, shape, pose, extent).is_some_and(holds)
}

/// A point and the normal of the plane through three places on the ground, round the rim of `extent`.
fn sampled_plane(stance: &Stance, shape: &dyn Shape, pose: &Pose, extent: Extent) -> Option<(Vector, Vector)> {
    let (ahead, left) = stance.up.any_orthonormal_pair();
    let height = 2.0 * extent.range + stance.step;
    let sample = |(x, y): (Real, Real)| {
        let ray = Ray::new(extent.centre + (ahead * x + left * y) * extent.range + stance.up * height, -stance.up);
        Some(ray.point_at(cast_at_shape(shape, pose, ray, 2.0 * height)?.distance))
    };
    let [a, b, c] = [sample(THIRDS[0])?, sample(THIRDS[1])?, sample(THIRDS[2])?];
    Some((a, (b - a).cross(c - a).try_normalize()?))
}

/// In the shape's frame.
struct Slab {
    point: Vector,
    normal: Vector,
    half_thickness: Real,
}

impl Slab {
    fn along(stance: &Stance, pose: &Pose, (point, normal): (Vector, Vector)) -> Option<Self> {
        let lean = normal.dot(stance.up).abs();
        (lean >= stance.slope_cos).then(|| Self {
            point: pose.inverse_transform_point(point),
            normal: pose.inverse_transform_vector(normal),
            half_thickness: 0.5 * SLAB_THICKNESS * (stance.knee - stance.radius / lean),
        })
    }

    /// A branch of the tree whose box is in the slab needs no closer look.
    fn holds_mesh(&self, mesh: &TriMesh, region: &Aabb) -> bool {
        let region = Bounds::from(region);
        let point = Vec3A::from(self.point);
        let normal = Vec3A::from(self.normal);
        let mut holds_all = true;
        mesh.bvh().traverse(|node| {
            let bounds = Bounds::from(&node.aabb());
            let off_plane = (bounds.centre() - point).dot(normal).abs() + bounds.half_size().dot(normal.abs());
            if !bounds.overlaps(&region) || off_plane <= self.half_thickness {
                return TraversalAction::Prune;
            }
            holds_all = !node.is_leaf();
            if holds_all { TraversalAction::Continue } else { TraversalAction::EarlyExit }
        });
        holds_all
    }

    fn holds_field(&self, field: &HeightField, region: &Aabb) -> bool {
        let (columns, rows) = cells_under(field, region);
        let heights = field.heights();
        let per_height = self.normal.y * field.scale().y;
        let per_row = self.normal.z * field.cell_height();
        let holds_column = |column: usize| {
            let foot = Vector::new(field.x_at(column), 0.0, field.z_at(rows.start));
            let at_foot = (foot - self.point).dot(self.normal);
            let column = &heights.data()[column * heights.nrows()..][rows.start..=rows.end];
            // With no early exit, the compiler tests several at a time.
            column.iter().zip(0_i32..).fold(true, |holds, (height, row)| {
                holds & ((at_foot + per_row * row as Real + per_height * height).abs() <= self.half_thickness)
            })
        };
        !columns.is_empty() && !rows.is_empty() && (columns.start..=columns.end).all(holds_column)
    }
}
