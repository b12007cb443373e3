//! A mesh and a heightfield, as numbered triangles in their own frame.

use rapier3d::glamx::Vec3A;
use rapier3d::parry::shape::TrianglePseudoNormals;
use rapier3d::prelude::*;

use crate::geometry::tree::{all_leaves_in, corners_of};

#[derive(Clone, Copy)]
pub(super) enum Triangles<'a> {
    Mesh(&'a TriMesh),
    Field(&'a HeightField),
}

impl<'a> Triangles<'a> {
    /// A mesh that deforms is left out, as its triangles move with no notice. So is a mirrored heightfield, in which rapier
    /// finds fewer triangles for a larger box.
    #[inline]
    pub fn of(shape: &'a dyn Shape) -> Option<Self> {
        match shape.as_typed_shape() {
            TypedShape::TriMesh(mesh) if !mesh.flags().contains(TriMeshFlags::DEFORMABLE) => Some(Self::Mesh(mesh)),
            TypedShape::HeightField(field) if field.scale().min_element() > 0.0 => Some(Self::Field(field)),
            _ => None,
        }
    }

    #[inline]
    pub fn corners(self, index: u32) -> Option<[Vec3A; 3]> {
        match self {
            Self::Mesh(mesh) => ((index as usize) < mesh.indices().len()).then(|| corners_of(mesh, index)),
            Self::Field(field) => field.triangle_at_id(index).map(|it| [it.a, it.b, it.c].map(Vec3A::from)),
        }
    }

    /// The normals that a contact may have, if the shape's inner edges are fixed.
    pub fn allowed_normals(self, index: u32) -> Option<TrianglePseudoNormals> {
        match self {
            Self::Mesh(mesh) => mesh.triangle_normal_constraints(index),
            Self::Field(field) => field.triangle_normal_constraints(index),
        }
    }

    /// Whether `holds` for each that may overlap `region`, given its index and a way to fetch its corners. It is not
    /// asked again once it does not.
    #[inline]
    pub fn all_in(self, region: &Aabb, mut holds: impl FnMut(u32, &dyn Fn() -> [Vec3A; 3]) -> bool) -> bool {
        match self {
            Self::Mesh(mesh) => {
                all_leaves_in(mesh.bvh(), region, &mut |index| holds(index, &|| corners_of(mesh, index)))
            }
            Self::Field(field) => {
                let mut all_hold = true;
                field.map_elements_in_local_aabb(region, &mut |index, triangle| {
                    all_hold = all_hold && holds(index, &|| triangle.vertices().map(Vec3A::from));
                });
                all_hold
            }
        }
    }
}
