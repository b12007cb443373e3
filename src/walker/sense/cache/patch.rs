//! How little work it takes to find the ground round a walker.

use rapier3d::prelude::*;

use crate::walker::sense::ray::{Hit, cast_at_shape, cast_at_triangle, in_frame_of, ray_bounds};
use crate::walker::sense::tree::{all_leaves_in, corners_of};

/// Ground with no face that is too steep and no shelf that is too high.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GroundPatch {
    /// One plane that stays where it is, which needs no ray.
    Flat,
    /// Part of a mesh in which nothing overlaps, so the last triangle hit serves for as long as the feet are over it.
    Sheet { triangle: u32 },
    /// Anything else, which needs a whole ray.
    Smooth,
}

impl GroundPatch {
    /// Casts a ray down at the ground, and remembers the triangle that it hits.
    #[inline(always)]
    pub fn cast(&mut self, shape: &dyn Shape, pose: &Pose, ray: Ray, length: Real) -> Option<Hit> {
        let (Self::Sheet { triangle }, TypedShape::TriMesh(mesh)) = (self, shape.as_typed_shape()) else {
            return cast_at_shape(shape, pose, ray, length);
        };
        in_frame_of(pose, ray, |ray| {
            let (index, hit) = any_triangle_along(mesh, ray, length, *triangle)?;
            *triangle = index;
            Some(hit)
        })
    }

    /// The last triangle hit, or any if there is none.
    pub(super) fn triangle(&self) -> u32 {
        if let Self::Sheet { triangle } = self { *triangle } else { 0 }
    }
}

/// A triangle in the ray's way, which need not be the nearest. It tries the `likely` one first, and then those beside
/// that in the mesh's list, which are often beside it in space too.
#[inline(always)]
pub(super) fn any_triangle_along(mesh: &TriMesh, ray: &Ray, length: Real, likely: u32) -> Option<(u32, Hit)> {
    let cast = |index: u32| {
        let corners = ((index as usize) < mesh.indices().len()).then(|| corners_of(mesh, index))?;
        Some((index, cast_at_triangle(corners, ray, length)?))
    };
    cast(likely).or_else(|| search(mesh, &ray_bounds(ray, length), likely, &cast))
}

#[inline(never)]
fn search<T>(mesh: &TriMesh, region: &Aabb, near: u32, test: &dyn Fn(u32) -> Option<T>) -> Option<T> {
    let mut found = test(near.wrapping_add(1)).or_else(|| test(near.wrapping_sub(1)));
    if found.is_none() {
        all_leaves_in(mesh.bvh(), region, &mut |index| {
            found = test(index);
            found.is_none()
        });
    }
    found
}
