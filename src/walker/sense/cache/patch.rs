//! How little work it takes to find the ground round a walker.

use rapier3d::glamx::Vec3A;
use rapier3d::prelude::*;

use super::area::Area;
use super::boundary::Boundaries;
use super::fine::THIRDS;
use crate::geometry::ray::{Hit, cast_at_shape, cast_at_triangle, in_frame_of, ray_bounds};
use crate::geometry::tree::{all_leaves_in, corners_of};
use crate::math::rotate_about;

/// In place of a triangle, for ground that is not a sheet.
const NO_TRIANGLE: u32 = u32::MAX;
/// The same for a fine mesh:
/// one that has not been even in this area, one that has so far, and one that was in the last too.
const ROUGH: u32 = u32::MAX - 1;
const UNPROVEN: u32 = u32::MAX - 2;
const EVEN: u32 = u32::MAX - 3;

/// Ground with no face that is too steep and no shelf that is too high.
#[derive(Clone, Copy, Debug)]
pub struct GroundPatch {
    /// The part of the area that is in the plane which the feet are on. The mesh is seldom in the processor's cache, so
    /// this is much quicker to test than a triangle.
    pub plane: Boundaries,
    /// The last triangle hit if the ground is a sheet, or else one of the marks above. An enum would not fit.
    pub triangle: u32,
}

impl Default for GroundPatch {
    fn default() -> Self {
        Self::SMOOTH
    }
}

impl GroundPatch {
    /// One plane, which needs no ray.
    pub const FLAT: Self = Self { plane: Boundaries::EVERYWHERE, triangle: NO_TRIANGLE };
    /// Ground that needs a whole ray in each tick.
    pub const SMOOTH: Self = Self { plane: Boundaries::NOWHERE, triangle: NO_TRIANGLE };

    /// A mesh whose triangles are smaller than a foot. `last` is the last patch's triangle.
    pub fn fine(last: u32) -> Self {
        Self { triangle: if matches!(last, UNPROVEN | EVEN) { EVEN } else { UNPROVEN }, ..Self::SMOOTH }
    }

    /// Part of a mesh in which nothing overlaps, so that any triangle which is under the feet is the right one.
    pub fn sheet(triangle: u32) -> Self {
        Self { triangle, ..Self::SMOOTH }
    }

    #[inline]
    fn is_sheet(&self) -> bool {
        self.triangle < EVEN
    }

    pub fn forget_plane(&mut self) {
        if self.triangle != NO_TRIANGLE {
            self.plane = Boundaries::NOWHERE;
        }
    }

    /// Casts a ray down at the ground. It remembers the triangle that it hits, and what part of any `area` that covers.
    pub fn cast(&mut self, shape: &dyn Shape, pose: &Pose, ray: Ray, length: Real, area: Option<&Area>) -> Option<Hit> {
        self.forget_plane();
        let (true, TypedShape::TriMesh(mesh)) = (self.is_sheet(), shape.as_typed_shape()) else {
            return cast_at_shape(shape, pose, ray, length);
        };
        in_frame_of(pose, ray, |ray| {
            let (triangle, hit) = any_triangle_along(mesh, ray, length, self.triangle)?;
            self.triangle = triangle;
            if let Some(area) = area {
                self.plane = sides_of(corners_of(mesh, triangle), ray.dir.into(), area);
            }
            Some(hit)
        })
    }

    /// Notes that a ray has found the ground off the plane that the last one did.
    #[inline]
    pub fn note_bump(&mut self) {
        if matches!(self.triangle, UNPROVEN | EVEN) {
            self.triangle = ROUGH;
        }
    }

    /// If the mesh is fine and even, lets the plane that `ray` has just found serve for a triangle that points `ahead`.
    #[inline]
    pub fn widen_plane(&mut self, pose: &Pose, ray: Ray, ahead: impl FnOnce() -> Vector, area: &Area) {
        if self.triangle == EVEN {
            let ray = ray.inverse_transform_by(pose);
            let ahead = pose.inverse_transform_vector(ahead());
            let corners = THIRDS.map(|(cos, sin)| (ray.origin + rotate_about(ahead, ray.dir, (sin, cos))).into());
            self.plane = sides_of(corners, ray.dir.into(), area);
        }
    }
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
