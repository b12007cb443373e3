//! The convex pieces of a collider, and the two questions we ask of them.

use rapier3d::glamx::{Mat3A, Vec3A};
use rapier3d::prelude::*;

use super::bounds::Bounds;
use super::facet::Facet;
use super::ray::{Hit, MOST_HULL_FACES, cast_at_cuboid, cast_at_shape, hull_planes, in_frame_of};
use super::tree::{corners_of, each_leaf_in, each_triangle};
use crate::check::is_sane;
use crate::math::flatten;

/// A nearest point is on a face, not an edge, if the way to it is within this cosine of the face's normal.
const FACE_ON: Real = 0.995;

#[derive(Clone, Copy)]
pub enum Piece<'a> {
    Triangle(Facet),
    /// The commonest solid, which is worth sparing the calls through `dyn Shape`.
    Cuboid(Pose, Cuboid),
    Solid(Pose, &'a dyn Shape),
}

impl Piece<'_> {
    /// Casts a ray along the unit vector `direction`.
    #[inline]
    pub fn cast(&self, origin: Vector, direction: Vector, length: Real) -> Option<Hit> {
        match self {
            Self::Triangle(facet) => facet.cast(&Ray::new(origin, direction), length),
            Self::Cuboid(pose, cuboid) => {
                in_frame_of(pose, Ray::new(origin, direction), |ray| cast_at_cuboid(cuboid, ray, length))
            }
            Self::Solid(pose, shape) => cast_at_shape(*shape, pose, Ray::new(origin, direction), length),
        }
    }

    /// The point of the piece that is nearest to `point`, or `None` if `point` is inside it.
    #[inline]
    pub fn nearest(&self, point: Vector) -> Option<Vector> {
        match self {
            Self::Triangle(facet) => Some(facet.nearest(point)).filter(|nearest| is_sane(*nearest)),
            Self::Cuboid(pose, cuboid) => nearest_on_cuboid(pose, cuboid, point),
            Self::Solid(pose, shape) => nearest_on_solid(pose, *shape, point),
        }
    }

    /// The normal of the face that `point`, the nearest point to `from`, lies on. An edge or a corner has none.
    ///
    /// A solid is tried with a ray, which is aimed `past` the point at right angles to `up`.
    pub fn face_at(&self, from: Vector, point: Vector, up: Vector, past: Real) -> Option<Vector> {
        let (towards, distance) = (from - point).normalize_and_length();
        let normal = self.triangle_normal(towards).or_else(|| {
            // Aimed just past the point, a ray meets the face itself, or the top beyond an edge.
            let aim = point - flatten(towards, up).normalize_or_zero() * past;
            Some(self.cast(from, (aim - from).try_normalize()?, distance + 4.0 * past)?.normal)
        });
        normal.filter(|normal| normal.dot(towards) > FACE_ON)
    }

    /// The furthest that it reaches along the unit vector `direction`, from the origin.
    #[inline]
    pub fn reach_along(&self, direction: Vector) -> Real {
        match self {
            Self::Triangle(facet) => facet.reach_along(direction),
            Self::Cuboid(pose, cuboid) => {
                pose.translation.dot(direction)
                    + pose.inverse_transform_vector(direction).abs().dot(cuboid.half_extents)
            }
            Self::Solid(pose, shape) => match shape.as_typed_shape() {
                TypedShape::HalfSpace(_) => Real::MAX,
                _ => shape
                    .as_support_map()
                    .map_or(Real::MAX, |shape| shape.support_point(pose, direction).dot(direction)),
            },
        }
    }

    /// Calls `ask` with its pose and its shape, for a question that is left to rapier.
    pub fn as_shape<T>(&self, ask: impl FnOnce(&Pose, &dyn Shape) -> T) -> T {
        match self {
            Self::Triangle(facet) => ask(&Pose::IDENTITY, &Triangle::from(facet.corners.map(Vector::from))),
            Self::Cuboid(pose, cuboid) => ask(pose, cuboid),
            Self::Solid(pose, shape) => ask(pose, *shape),
        }
    }

    /// Whether `point` is in front of it. A solid has no back.
    pub fn faces(&self, point: Vector) -> bool {
        let Self::Triangle(facet) = self else { return true };
        facet.distance_to(point) >= 0.0
    }

    /// How far a ray from inside a solid goes before it comes out.
    pub fn depth_along(&self, origin: Vector, direction: Vector) -> Option<Real> {
        let ray = Ray::new(origin, direction);
        match self {
            Self::Triangle(_) => None,
            Self::Cuboid(pose, cuboid) => cuboid.cast_ray(pose, &ray, Real::MAX, false),
            Self::Solid(pose, shape) => shape.cast_ray(pose, &ray, Real::MAX, false),
        }
    }

    /// The normal of a triangle, on the side that `side` points to.
    #[inline]
    pub fn triangle_normal(&self, side: Vector) -> Option<Vector> {
        let Self::Triangle(facet) = self else { return None };
        let normal = if facet.lean(side) < 0.0 { -facet.normal } else { facet.normal };
        (normal != Vec3A::ZERO).then_some(normal.into())
    }
}

#[inline]
fn nearest_on_cuboid(pose: &Pose, cuboid: &Cuboid, point: Vector) -> Option<Vector> {
    let is_turned = pose.rotation != Rotation::IDENTITY;
    let local = if is_turned { pose.inverse_transform_point(point) } else { point - pose.translation };
    let shift = local.max(-cuboid.half_extents).min(cuboid.half_extents) - local;
    (shift != Vector::ZERO).then(|| point + if is_turned { pose.rotation * shift } else { shift })
}

fn nearest_on_solid(pose: &Pose, shape: &dyn Shape, point: Vector) -> Option<Vector> {
    if let Some(round) = shape.as_round_cuboid() {
        let (way, distance) = (nearest_on_cuboid(pose, &round.inner_shape, point)? - point).normalize_and_length();
        return (distance > round.border_radius).then(|| point + way * (distance - round.border_radius));
    }
    let on_face =
        shape.as_convex_polyhedron().and_then(|hull| nearest_on_face(hull, pose.inverse_transform_point(point)));
    if let Some(local) = on_face {
        return Some(pose * local);
    }
    let projection = shape.project_point(pose, point, true);
    (!projection.is_inside && projection.point.is_finite()).then_some(projection.point)
}

/// The nearest point of `hull`, if that is within a face. Rapier's iterative answer is noisy on large hulls.
fn nearest_on_face(hull: &ConvexPolyhedron, point: Vector) -> Option<Vector> {
    if hull.faces().len() > MOST_HULL_FACES {
        return None;
    }
    let planes = || hull_planes(hull).enumerate();
    let outside = |point: Vector, (corner, normal): (Vector, Vector)| (point - corner).dot(normal);
    let (nearest, plane) = planes().max_by(|(_, a), (_, b)| outside(point, *a).total_cmp(&outside(point, *b)))?;
    let distance = outside(point, plane);
    let on_plane = point - plane.1 * distance;
    (distance > 0.0 && planes().all(|(index, other)| index == nearest || outside(on_plane, other) <= 0.0))
        .then_some(on_plane)
}

/// Whether rapier collides with only the front of the shape's triangles.
#[inline]
pub fn is_one_sided(shape: &dyn Shape) -> bool {
    match shape.as_typed_shape() {
        TypedShape::TriMesh(mesh) => {
            mesh.flags().intersection(TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED) == TriMeshFlags::FIX_INTERNAL_EDGES
        }
        TypedShape::HeightField(field) => field.flags().contains(HeightFieldFlags::FIX_INTERNAL_EDGES),
        _ => false,
    }
}

/// Takes a shape's triangles from its own frame to where it is.
pub struct Placement {
    pose: Pose,
    turn: Option<Mat3A>,
}

impl Placement {
    #[inline(always)]
    pub fn new(pose: &Pose) -> Self {
        Self { pose: *pose, turn: (pose.rotation != Rotation::IDENTITY).then(|| Mat3A::from_quat(pose.rotation)) }
    }

    /// A box in the shape's frame that holds `region`.
    #[inline(always)]
    pub fn local(&self, region: &Aabb) -> Aabb {
        if self.turn.is_none() {
            region.translated(-self.pose.translation)
        } else {
            region.transform_by(&self.pose.inverse())
        }
    }

    #[inline(always)]
    pub fn facet(&self, [a, b, c]: [Vec3A; 3]) -> Facet {
        let place = |point: Vec3A| self.turn.map_or(point, |turn| turn * point) + Vec3A::from(self.pose.translation);
        Facet::new([place(a), place(b), place(c)])
    }
}

/// [`each_piece`], for a mesh whose triangles in `region` are known to be among `triangles`.
#[inline]
pub fn each_piece_among<'a>(
    mesh: &TriMesh,
    triangles: &[u32],
    pose: &Pose,
    region: &Aabb,
    mut visit: impl FnMut(&Piece<'a>),
) {
    let placement = Placement::new(pose);
    let local = Bounds::from(&placement.local(region));
    for index in triangles {
        let corners = corners_of(mesh, *index);
        if Bounds::round(corners).overlaps(&local) {
            visit(&Piece::Triangle(placement.facet(corners)));
        }
    }
}

/// Calls `visit` with each piece of `shape` that may overlap `region`.
#[inline]
pub fn each_piece<'a>(shape: &'a dyn Shape, pose: &Pose, region: &Aabb, mut visit: impl FnMut(&Piece<'a>)) {
    let placement = Placement::new(pose);
    let local = || placement.local(region);
    let placed = |corners: [Vec3A; 3]| Piece::Triangle(placement.facet(corners));
    match shape.as_typed_shape() {
        TypedShape::TriMesh(mesh) => each_leaf_in(
            mesh.bvh(),
            &local(),
            #[inline(always)]
            |index| visit(&placed(corners_of(mesh, index))),
        ),
        TypedShape::HeightField(field) => each_triangle(field, &local(), |corners| visit(&placed(corners))),
        TypedShape::Cuboid(cuboid) => visit(&Piece::Cuboid(*pose, *cuboid)),
        TypedShape::Triangle(triangle) => visit(&placed(triangle.vertices().map(Vec3A::from))),
        TypedShape::Compound(compound) => each_part(compound, pose, region, &local(), &mut visit),
        TypedShape::Voxels(voxels) => {
            let cube = Cuboid::new(voxels.voxel_size() / 2.0);
            for voxel in voxels.voxels_intersecting_local_aabb(&local()).filter(|voxel| !voxel.state.is_empty()) {
                visit(&Piece::Cuboid(pose.prepend_translation(voxel.center), cube));
            }
        }
        _ => visit(&Piece::Solid(*pose, shape)),
    }
}

/// How far `point` is from `shape`, if that is under `reach`. It is zero inside a solid.
pub fn distance_to(shape: &dyn Shape, pose: &Pose, point: Vector, reach: Real) -> Option<Real> {
    let mut least = reach;
    each_piece(shape, pose, &Aabb::from_half_extents(point, Vector::splat(reach)), |piece| {
        least = least.min(piece.nearest(point).map_or(0.0, |nearest| nearest.distance(point)));
    });
    (least < reach).then_some(least)
}

#[inline(never)]
fn each_part<'a>(compound: &'a Compound, pose: &Pose, region: &Aabb, local: &Aabb, visit: &mut dyn FnMut(&Piece<'a>)) {
    each_leaf_in(compound.bvh(), local, |index| {
        let (offset, part) = &compound.shapes()[index as usize];
        each_piece(&**part, &(pose * offset), region, &mut *visit);
    });
}
