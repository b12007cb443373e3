//! How little work it takes to find the ground round a walker.

use rapier3d::glamx::Vec3A;
use rapier3d::prelude::*;

use super::area::Area;
use super::boundary::Boundaries;
use super::fine::THIRDS;
use crate::walker::sense::ray::{Hit, cast_at_shape, cast_at_triangle, in_frame_of, ray_bounds};
use crate::walker::sense::tree::{all_leaves_in, corners_of};

/// In place of a triangle, for ground that is not a sheet.
const NO_TRIANGLE: u32 = u32::MAX;
const TOO_FINE: u32 = u32::MAX - 1;
/// On a fine mesh, the plane that a ray finds serves for a triangle that reaches this share of the area's range from there.
/// With more, the feet would cut through bumps.
const FINE_REACH: Real = 0.3;

/// Ground with no face that is too steep and no shelf that is too high.
#[derive(Clone, Copy, Debug)]
pub struct GroundPatch {
    /// The part of the area that is in the plane which the feet are on. The mesh is seldom in the processor's cache, so
    /// this is much quicker to test than a triangle.
    pub plane: Boundaries,
    /// The last triangle hit, if the ground is a sheet.
    pub triangle: u32,
}

impl Default for GroundPatch {
    fn default() -> Self {
        Self::SMOOTH
    }
}

impl GroundPatch {
    /// One plane, which needs no ray.
    pub const FLAT: Self = Self { plane: Boundaries::NONE, triangle: NO_TRIANGLE };
    /// Ground that needs a whole ray in each tick.
    pub const SMOOTH: Self = Self { plane: Boundaries::CLOSED, triangle: NO_TRIANGLE };

    /// A mesh whose triangles are smaller than a stride.
    pub const FINE: Self = Self { plane: Boundaries::CLOSED, triangle: TOO_FINE };

    /// Part of a mesh in which nothing overlaps, so that any triangle which is under the feet is the right one.
    pub fn sheet(triangle: u32) -> Self {
        Self { triangle, ..Self::SMOOTH }
    }

    pub fn forget_plane(&mut self) {
        if self.triangle != NO_TRIANGLE {
            self.plane = Boundaries::CLOSED;
        }
    }

    /// Casts a ray down at the ground. It remembers the triangle that it hits, and what part of any `area` that covers.
    pub fn cast(&mut self, shape: &dyn Shape, pose: &Pose, ray: Ray, length: Real, area: Option<&Area>) -> Option<Hit> {
        let (..TOO_FINE, TypedShape::TriMesh(mesh)) = (self.triangle, shape.as_typed_shape()) else {
            let hit = cast_at_shape(shape, pose, ray, length)?;
            if let (TOO_FINE, Some(area)) = (self.triangle, area) {
                let ray = ray.inverse_transform_by(pose);
                self.plane = sides_of(triangle_round(&ray, FINE_REACH * area.range), ray.dir.into(), area);
            }
            return Some(hit);
        };
        self.forget_plane();
        in_frame_of(pose, ray, |ray| {
            let (triangle, hit) = any_triangle_along(mesh, ray, length, self.triangle)?;
            self.triangle = triangle;
            if let Some(area) = area {
                self.plane = sides_of(corners_of(mesh, triangle), ray.dir.into(), area);
            }
            Some(hit)
        })
    }
}

/// A level triangle round the ray, whose corners are `reach` from it.
fn triangle_round(ray: &Ray, reach: Real) -> [Vec3A; 3] {
    let (x, y) = Vec3A::from(ray.dir).any_orthonormal_pair();
    THIRDS.map(|(cos, sin)| Vec3A::from(ray.origin) + (x * cos + y * sin) * reach)
}

/// The upright planes through a triangle's edges.
fn sides_of([a, b, c]: [Vec3A; 3], down: Vec3A, area: &Area) -> Boundaries {
    let axis = down * (b - a).cross(c - a).dot(down).signum();
    let side = |from: Vec3A, to: Vec3A| {
        let inward = axis.cross(to - from).normalize();
        Boundaries::plane(inward, inward.dot(from - Vec3A::from(area.centre)), area.range)
    };
    Boundaries([side(a, b), side(b, c), side(c, a)])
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
