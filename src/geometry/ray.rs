//! Rays against the shapes that ground is made of. Rapier's own tests serve for the rest.

use rapier3d::glamx::Vec3A;
use rapier3d::prelude::*;

use super::tree::{KeptTriangle, all_leaves_in, corners_of, each_leaf_in, each_triangle};

/// The share of its length by which a ray's box is widened, so that rounding loses no triangle that it grazes.
const BOUNDS_MARGIN: Real = 1.0e-4;
/// A ray that meets a triangle at a smaller sine than this runs along it, and its distance would be noise.
const GRAZING: Real = 1.0e-4;
/// Beyond this many faces, clipping a ray by each costs more than rapier's iterative test.
pub const MOST_HULL_FACES: usize = 128;

/// Where a ray met a surface.
#[derive(Clone, Copy, Debug)]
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

#[inline]
pub fn ray_bounds(ray: &Ray, length: Real) -> Aabb {
    let end = ray.point_at(length);
    let margin = Vector::splat(BOUNDS_MARGIN * length);
    Aabb::new(ray.origin.min(end) - margin, ray.origin.max(end) + margin)
}

/// Runs `cast` on the ray as seen from `pose`, and brings its hit back.
#[inline(always)]
pub fn in_frame_of(pose: &Pose, ray: Ray, cast: impl FnOnce(&Ray) -> Option<Hit>) -> Option<Hit> {
    let is_turned = pose.rotation != Rotation::IDENTITY;
    let local =
        if is_turned { ray.inverse_transform_by(pose) } else { Ray::new(ray.origin - pose.translation, ray.dir) };
    let hit = cast(&local)?;
    Some(if is_turned { Hit { normal: pose.rotation * hit.normal, ..hit } } else { hit })
}

/// The first place where a ray with a unit direction meets `shape`.
#[inline]
pub fn cast_at_shape(shape: &dyn Shape, pose: &Pose, ray: Ray, length: Real) -> Option<Hit> {
    in_frame_of(pose, ray, |ray| match shape.as_typed_shape() {
        TypedShape::Cuboid(cuboid) => cast_at_cuboid(cuboid, ray, length),
        TypedShape::HeightField(field) => cast_at_field(field, ray, length),
        TypedShape::TriMesh(mesh) => cast_at_mesh(mesh, ray, length),
        TypedShape::ConvexPolyhedron(hull) if hull.faces().len() <= MOST_HULL_FACES => cast_at_hull(hull, ray, length),
        _ => shape.cast_local_ray_and_get_normal(ray, length, true).map(|hit| {
            let normal = if hit.time_of_impact > 0.0 { hit.normal.normalize_or_zero() } else { Vector::ZERO };
            Hit { distance: hit.time_of_impact, normal }
        }),
    })
}

/// Neighbours work out their shared edge from the same numbers, so unlike rapier's test this leaves no crack.
#[inline]
pub fn cast_at_triangle(corners: [Vec3A; 3], ray: &Ray, length: Real) -> Option<Hit> {
    let origin = Vec3A::from(ray.origin);
    let direction = Vec3A::from(ray.dir);
    let (a, b, c) = (corners[0] - origin, corners[1] - origin, corners[2] - origin);
    let sides = Vec3A::new(a.cross(b).dot(direction), b.cross(c).dot(direction), c.cross(a).dot(direction));
    if sides.cmplt(Vec3A::ZERO).any() && sides.cmpgt(Vec3A::ZERO).any() {
        return None;
    }
    let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).try_normalize()?;
    let slant = normal.dot(direction);
    let distance = a.dot(normal) / slant;
    (slant.abs() > GRAZING && (0.0..=length).contains(&distance))
        .then(|| Hit { distance, normal: if slant > 0.0 { -normal } else { normal }.into() })
}

#[inline]
fn cast_at_mesh(mesh: &TriMesh, ray: &Ray, length: Real) -> Option<Hit> {
    let mut nearest: Option<Hit> = None;
    each_leaf_in(mesh.bvh(), &ray_bounds(ray, length), |index| {
        nearest =
            cast_at_triangle(corners_of(mesh, index), ray, nearest.map_or(length, |hit| hit.distance)).or(nearest);
    });
    nearest
}

/// A triangle in the ray's way, which need not be the nearest. It tries the `likely` one first, and then those beside
/// that in the mesh's list, which are often beside it in space too.
#[inline]
pub fn any_triangle_along(
    mesh: &TriMesh,
    ray: &Ray,
    length: Real,
    likely: KeptTriangle,
) -> Option<(KeptTriangle, Hit)> {
    #[inline(always)]
    fn cast(mesh: &TriMesh, triangle: KeptTriangle, ray: &Ray, length: Real) -> Option<(KeptTriangle, Hit)> {
        Some((triangle, cast_at_triangle(triangle.corners(mesh)?, ray, length)?))
    }
    let cast_at = |index: u32| cast(mesh, KeptTriangle::of(mesh, index)?, ray, length);
    cast(mesh, likely, ray, length).or_else(|| search(mesh, &ray_bounds(ray, length), likely.index, &cast_at))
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

/// A ray straight down onto a plain cell needs no triangles.
#[inline]
fn cast_at_field(field: &HeightField, ray: &Ray, length: Real) -> Option<Hit> {
    let scale = field.scale();
    let (columns, rows) = (field.ncols() as Real, field.nrows() as Real);
    let (per_x, per_z) = (columns / scale.x, rows / scale.z);
    let (x, z) = (ray.origin.x * per_x + 0.5 * columns, ray.origin.z * per_z + 0.5 * rows);
    let (column, row) = (x as u32 as usize, z as u32 as usize);
    let is_over = (0.0..columns).contains(&x) && (0.0..rows).contains(&z);
    if !(ray.dir == Vector::NEG_Y && is_over && field.cell_status(row, column).is_empty()) {
        return cast_at_cells(field, ray, length);
    }
    let height = |down: usize, across: usize| field.heights()[(row + down, column + across)] * scale.y;
    let (x, z) = (x - column as Real, z - row as Real);
    let (ground, along_x, along_z) = if x + z <= 1.0 {
        let (along_x, along_z) = (height(0, 1) - height(0, 0), height(1, 0) - height(0, 0));
        (height(0, 0) + along_x * x + along_z * z, along_x, along_z)
    } else {
        let (along_x, along_z) = (height(1, 1) - height(1, 0), height(1, 1) - height(0, 1));
        (height(1, 1) + along_x * (x - 1.0) + along_z * (z - 1.0), along_x, along_z)
    };
    let distance = ray.origin.y - ground;
    let normal = Vector::new(-along_x * per_x, 1.0, -along_z * per_z);
    (0.0..=length).contains(&distance).then(|| Hit { distance, normal: normal * normal.length_recip() })
}

#[inline(never)]
fn cast_at_cells(field: &HeightField, ray: &Ray, length: Real) -> Option<Hit> {
    let mut nearest: Option<Hit> = None;
    each_triangle(field, &ray_bounds(ray, length), |corners| {
        nearest = cast_at_triangle(corners, ray, nearest.map_or(length, |hit| hit.distance)).or(nearest);
    });
    nearest
}

/// Rapier's test blends the normals of two faces at an edge, which would pass for a slope.
#[inline]
pub fn cast_at_cuboid(cuboid: &Cuboid, ray: &Ray, length: Real) -> Option<Hit> {
    let origin = Vec3A::from(ray.origin);
    let direction = Vec3A::from(ray.dir);
    let half = Vec3A::from(cuboid.half_extents);
    let parallel = direction.cmpeq(Vec3A::ZERO);
    let facing = half.copysign(direction);
    let entries = Vec3A::select(parallel, Vec3A::MIN, (-facing - origin) / direction);
    let exits = Vec3A::select(parallel, Vec3A::MAX, (facing - origin) / direction);
    let distance = entries.max_element();
    if (parallel & origin.abs().cmpgt(half)).any() || distance.max(0.0) > exits.min_element().min(length) {
        return None;
    }
    if distance <= 0.0 {
        return Some(Hit { distance: 0.0, normal: Vector::ZERO });
    }
    let axis = entries.cmpeq(Vec3A::splat(distance)).bitmask().trailing_zeros().min(2) as usize;
    Some(Hit { distance, normal: Vector::AXES[axis] * -direction[axis].signum() })
}

/// A corner and the normal of each face.
pub fn hull_planes(hull: &ConvexPolyhedron) -> impl Iterator<Item = (Vector, Vector)> {
    let corner = |first: u32| hull.points()[hull.vertices_adj_to_face()[first as usize] as usize];
    hull.faces().iter().map(move |face| (corner(face.first_vertex_or_edge), face.normal))
}

/// Clips the ray by each face. Rapier's iterative test gives noisy normals, which make ramps jitter.
fn cast_at_hull(hull: &ConvexPolyhedron, ray: &Ray, length: Real) -> Option<Hit> {
    let mut entry = Hit { distance: 0.0, normal: Vector::ZERO };
    let mut exit = length;
    for (corner, normal) in hull_planes(hull) {
        let outside = (ray.origin - corner).dot(normal);
        let slant = ray.dir.dot(normal);
        if slant < 0.0 && outside / -slant > entry.distance {
            entry = Hit { distance: outside / -slant, normal };
        } else if slant > 0.0 {
            exit = exit.min(outside / -slant);
        } else if slant == 0.0 && outside > 0.0 {
            return None;
        }
    }
    (entry.distance <= exit).then_some(entry)
}

#[cfg(test)]
mod tests {
    use rapier3d::parry::utils::Array2;

    use super::*;

    #[test]
    fn our_rays_agree_with_rapiers_away_from_edges() {
        let mut rng = fastrand::Rng::with_seed(8);
        let field =
            HeightField::new(Array2::new(5, 7, (0..35).map(|_| rng.f32()).collect()), Vector::new(3.0, 0.7, 2.0));
        let mut point = move || Vector::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0;
        let (vertices, triangles) = field.to_trimesh();
        let shapes = [
            SharedShape::cuboid(0.5, 0.8, 1.0),
            SharedShape::convex_hull(&[(); 12].map(|()| point())).unwrap(),
            SharedShape::trimesh(vertices, triangles).unwrap(),
            SharedShape::new(field),
        ];
        for shape in shapes {
            let (mut hits, mut disputes) = (0, 0);
            for index in 0..2000 {
                let pose = Pose::new(point() * 0.3, if index % 4 == 0 { point() } else { Vector::ZERO });
                let direction = if index % 3 == 0 { (point() * 0.4 - Vector::Y).normalize() } else { Vector::NEG_Y };
                let ray = Ray::new(point().with_y(3.0), direction);
                match (cast_at_shape(&*shape, &pose, ray, 4.0), shape.cast_ray_and_get_normal(&pose, &ray, 4.0, true)) {
                    (Some(ours), Some(theirs)) if (ours.distance - theirs.time_of_impact).abs() < 2.0e-3 => {
                        hits += 1;
                        disputes += usize::from(ours.normal.dot(theirs.normal) < 0.999);
                    }
                    (None, None) => {}
                    _ => disputes += 1,
                }
            }
            assert!(hits > 300 && disputes < 10, "{:?}: {disputes} disputes in {hits} hits", shape.shape_type());
        }
    }
}
