//! The contacts of one capsule with one mesh or heightfield: a manifold for each triangle that it touches, and no others.

use rapier3d::glamx::Vec3A;
use rapier3d::parry::query::details::NormalConstraints;
use rapier3d::parry::query::{
    ContactManifold, ContactManifoldsWorkspace, DefaultQueryDispatcher, PersistentQueryDispatcher,
};
use rapier3d::prelude::{Capsule, Pose, Real, Shape, Triangle, TypedShape, Vector};

use super::candidates::Candidates;
use super::plane::ContactZone;
use super::triangles::Triangles;
use crate::math::turned;

pub(super) struct CapsulePair<'a> {
    triangles: Triangles<'a>,
    capsule: &'a Capsule,
    is_capsule_first: bool,
    /// The second shape's pose in the first one's frame.
    pos12: &'a Pose,
    prediction: Real,
}

impl<'a> CapsulePair<'a> {
    #[inline]
    pub fn of(pos12: &'a Pose, shape1: &'a dyn Shape, shape2: &'a dyn Shape, prediction: Real) -> Option<Self> {
        let (triangles, other, is_capsule_first) = match Triangles::of(shape1) {
            Some(triangles) => (triangles, shape2, false),
            None => (Triangles::of(shape2)?, shape1, true),
        };
        let TypedShape::Capsule(capsule) = other.as_typed_shape() else { return None };
        Some(Self { triangles, capsule, is_capsule_first, pos12, prediction })
    }

    /// What comes of it depends on the `manifolds`, which rapier stores, and not on what is in the `workspace`.
    pub fn update<ManifoldData, ContactData>(
        &self,
        manifolds: &mut Vec<ContactManifold<ManifoldData, ContactData>>,
        workspace: &mut Option<ContactManifoldsWorkspace>,
    ) where
        ManifoldData: Default + Clone + Send + Sync,
        ContactData: Default + Copy + Send + Sync,
    {
        if let Some(candidates) = workspace.as_mut().and_then(|workspace| workspace.0.downcast_mut()) {
            return self.update_among(manifolds, candidates);
        }
        // Rapier drops the workspace when a shape changes, but leaves the manifolds of the old shape.
        if workspace.is_none() {
            manifolds.clear();
        }
        *workspace = Some(Candidates::default().into());
        self.update(manifolds, workspace);
    }

    #[inline]
    fn update_among<ManifoldData, ContactData>(
        &self,
        manifolds: &mut Vec<ContactManifold<ManifoldData, ContactData>>,
        candidates: &mut Candidates,
    ) where
        ManifoldData: Default + Clone + Send + Sync,
        ContactData: Default + Copy + Send + Sync,
    {
        manifolds.retain_mut(|manifold| self.touches(manifold));
        let Capsule { segment, radius } = *self.capsule;
        let pose = if self.is_capsule_first { self.pos12.inverse() } else { *self.pos12 };
        let placed = |end: Vector| turned(pose.rotation, end.into()) + Vec3A::from(pose.translation);
        let zone = ContactZone::new([placed(segment.a), placed(segment.b)], radius + self.prediction);
        let mut new = Vec::new();
        let is_known = |index: u32| manifolds.iter().any(|manifold| self.triangle_of(manifold) == index);
        candidates.each_near(self.triangles, &zone, is_known, |index, facet| {
            // GJK starts from this normal. From its own first guess it can miss a large triangle.
            let normal = facet.normal_towards(zone.middle().into());
            let (subshapes, normal) = match self.is_capsule_first {
                true => ([0, index], self.pos12.rotation * -normal),
                false => ([index, 0], normal),
            };
            let mut manifold = ContactManifold::with_data(subshapes[0], subshapes[1], ManifoldData::default());
            manifold.local_n1 = normal;
            if self.touches(&mut manifold) {
                new.push(manifold);
            }
        });
        if !new.is_empty() {
            new.sort_unstable_by_key(|manifold| self.triangle_of(manifold));
            manifolds.append(&mut new);
        }
    }

    fn triangle_of<ManifoldData, ContactData>(&self, manifold: &ContactManifold<ManifoldData, ContactData>) -> u32 {
        if self.is_capsule_first { manifold.subshape2 } else { manifold.subshape1 }
    }

    /// Has rapier bring `manifold` up to date, and returns whether it has any contact.
    fn touches<ManifoldData, ContactData>(&self, manifold: &mut ContactManifold<ManifoldData, ContactData>) -> bool
    where
        ManifoldData: Default + Clone + Send + Sync,
        ContactData: Default + Copy + Send + Sync,
    {
        let Self { triangles, capsule, pos12, prediction, .. } = *self;
        let index = self.triangle_of(manifold);
        let Some(corners) = triangles.corners(index) else { return false };
        let (triangle, normals) = (Triangle::from(corners.map(Vector::from)), triangles.allowed_normals(index));
        let mut sides: [(&dyn Shape, Option<&dyn NormalConstraints>); 2] =
            [(&triangle, normals.as_ref().map(|it| it as _)), (capsule, None)];
        if self.is_capsule_first {
            sides.reverse();
        }
        let [(shape1, normals1), (shape2, normals2)] = sides;
        DefaultQueryDispatcher
            .contact_manifold_convex_convex(pos12, shape1, shape2, normals1, normals2, prediction, manifold)
            .is_ok_and(|()| manifold.points.iter().any(|point| point.dist <= prediction))
    }
}
