//! The convex pieces of a collider, and the two questions we ask of them.

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::PointQuery;
use rapier3d::prelude::*;

use crate::walker::Tick;

/// Where a ray met a piece.
#[derive(Clone, Copy)]
pub struct Hit {
    pub distance: Real,
    /// The unit normal on the ray's side, or zero if the ray began inside a solid.
    pub normal: Vector,
}

impl Hit {
    pub fn began_inside(&self) -> bool {
        self.normal == Vector::ZERO
    }
}

pub enum Piece<'a> {
    Triangle(Triangle),
    Solid(Pose, &'a dyn Shape),
}

impl Piece<'_> {
    /// Casts a ray along the unit vector `direction`.
    #[inline]
    pub fn cast(&self, origin: Vector, direction: Vector, length: Real) -> Option<Hit> {
        match self {
            Self::Triangle(triangle) => cast_at_triangle(triangle, origin, direction, length),
            Self::Solid(pose, shape) => {
                let ray = Ray::new(origin, direction).inverse_transform_by(pose);
                let hit = match shape.as_convex_polyhedron() {
                    Some(hull) if hull.faces().len() <= 128 => cast_at_hull(hull, &ray, length)?,
                    _ => {
                        let hit = shape.cast_local_ray_and_get_normal(&ray, length, true)?;
                        let normal =
                            if hit.time_of_impact > 0.0 { hit.normal.normalize_or_zero() } else { Vector::ZERO };
                        Hit { distance: hit.time_of_impact, normal }
                    }
                };
                Some(Hit { normal: pose.rotation * hit.normal, ..hit })
            }
        }
    }

    /// The point of the piece that is nearest to `point`, or `None` if `point` is inside it.
    pub fn nearest(&self, point: Vector) -> Option<Vector> {
        let projection = match self {
            Self::Triangle(triangle) => {
                return Some(triangle.project_local_point(point, true).point).filter(|p| p.is_finite());
            }
            Self::Solid(pose, shape) => shape.project_point(pose, point, true),
        };
        (!projection.is_inside && projection.point.is_finite()).then_some(projection.point)
    }

    /// The normal of the face that `point`, the nearest point to `from`, lies on. An edge or a corner has none.
    pub fn face_at(&self, tick: &Tick, from: Vector, point: Vector) -> Option<Vector> {
        let (towards, distance) = (from - point).normalize_and_length();
        let normal = self.triangle_normal(towards).or_else(|| {
            // Aimed just past the point, a ray meets the face itself, or the top beyond an edge.
            let aim = point - tick.flatten(towards).normalize_or_zero() * tick.skin();
            Some(self.cast(from, (aim - from).try_normalize()?, distance + tick.tolerance())?.normal)
        });
        normal.filter(|normal| normal.dot(towards) > 0.995)
    }

    /// The normal of a triangle, on the side that `side` points to.
    #[inline]
    pub fn triangle_normal(&self, side: Vector) -> Option<Vector> {
        let Self::Triangle(triangle) = self else { return None };
        let normal = triangle.scaled_normal().try_normalize()?;
        Some(if normal.dot(side) < 0.0 { -normal } else { normal })
    }
}

/// Neighbours work out their shared edge from the same numbers, so unlike rapier's test this leaves no crack.
#[inline]
fn cast_at_triangle(triangle: &Triangle, origin: Vector, direction: Vector, length: Real) -> Option<Hit> {
    let [a, b, c] = [triangle.a - origin, triangle.b - origin, triangle.c - origin];
    let sides = Vector::new(a.cross(b).dot(direction), b.cross(c).dot(direction), c.cross(a).dot(direction));
    if sides.min_element() < 0.0 && sides.max_element() > 0.0 {
        return None;
    }
    let normal = triangle.scaled_normal().try_normalize()?;
    let slant = normal.dot(direction);
    let distance = a.dot(normal) / slant;
    (slant.abs() > 1.0e-4 && (0.0..=length).contains(&distance))
        .then(|| Hit { distance, normal: if slant > 0.0 { -normal } else { normal } })
}

/// Clips the ray by each face. Rapier's iterative test gives noisy normals, which make ramps jitter.
fn cast_at_hull(hull: &ConvexPolyhedron, ray: &Ray, length: Real) -> Option<Hit> {
    let (mut entry, mut exit) = (Hit { distance: 0.0, normal: Vector::ZERO }, length);
    for face in hull.faces() {
        let corner = hull.points()[hull.vertices_adj_to_face()[face.first_vertex_or_edge as usize] as usize];
        let (outside, slant) = ((ray.origin - corner).dot(face.normal), ray.dir.dot(face.normal));
        if slant < 0.0 && outside / -slant > entry.distance {
            entry = Hit { distance: outside / -slant, normal: face.normal };
        } else if slant > 0.0 {
            exit = exit.min(outside / -slant);
        } else if slant == 0.0 && outside > 0.0 {
            return None;
        }
    }
    (entry.distance <= exit).then_some(entry)
}

/// Calls `visit` with each piece of `shape` that may overlap `region`.
#[inline]
pub fn each_piece<F: FnMut(&Piece<'_>)>(shape: &dyn Shape, pose: &Pose, region: &Aabb, visit: &mut F) {
    let unrotated = pose.rotation == Rotation::IDENTITY;
    let local = || if unrotated { region.translated(-pose.translation) } else { region.transform_by(&pose.inverse()) };
    let place = |point: Vector| if unrotated { point + pose.translation } else { pose * point };
    let placed =
        |triangle: Triangle| Piece::Triangle(Triangle::new(place(triangle.a), place(triangle.b), place(triangle.c)));
    match shape.as_typed_shape() {
        TypedShape::TriMesh(mesh) => {
            mesh.bvh().intersect_aabb(&local()).for_each(|index| visit(&placed(mesh.triangle(index))));
        }
        TypedShape::HeightField(field) => each_triangle(field, &local(), |triangle| visit(&placed(triangle))),
        TypedShape::Triangle(triangle) => visit(&placed(*triangle)),
        TypedShape::Compound(compound) => each_part(compound, pose, region, &local(), visit),
        TypedShape::Voxels(voxels) => {
            let cube = Cuboid::new(voxels.voxel_size() / 2.0);
            for voxel in voxels.voxels_intersecting_local_aabb(&local()).filter(|voxel| !voxel.state.is_empty()) {
                visit(&Piece::Solid(pose.prepend_translation(voxel.center), &cube));
            }
        }
        _ => visit(&Piece::Solid(*pose, shape)),
    }
}

#[inline(never)]
fn each_part<F: FnMut(&Piece<'_>)>(compound: &Compound, pose: &Pose, region: &Aabb, local: &Aabb, visit: &mut F) {
    for index in compound.bvh().intersect_aabb(local) {
        let (offset, part) = &compound.shapes()[index as usize];
        each_piece(&**part, &(pose * offset), region, visit);
    }
}

#[inline]
fn each_triangle(field: &HeightField, region: &Aabb, mut visit: impl FnMut(Triangle)) {
    let span = |from: Real, to: Real, scale: Real, cells: usize| {
        let cell = |at: Real| (at / scale + 0.5) * cells as Real;
        let (from, to) = (cell(from), cell(to));
        // The margin covers rounding on a grid line.
        (from.min(to) - 1.0e-3) as usize..((from.max(to) + 1.001) as usize).min(cells)
    };
    for column in span(region.mins.x, region.maxs.x, field.scale().x, field.ncols()) {
        for row in span(region.mins.z, region.maxs.z, field.scale().z, field.nrows()) {
            let (left, right) = field.triangles_at(row, column);
            for triangle in [left, right].into_iter().flatten() {
                if triangle.local_aabb().intersects(region) {
                    visit(triangle);
                }
            }
        }
    }
}
