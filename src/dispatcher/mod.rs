//! Sparing rapier's step the contacts that a capsule does not have.
//!
//! A walker's capsule floats over the floor and keeps off walls, so few of the triangles in its box touch it. Rapier would
//! still run GJK on each in every step. Here a triangle goes to rapier only if no plane is found to part it from the capsule.

mod candidates;
mod contacts;
mod plane;
mod triangles;

use contacts::CapsulePair;
use rapier3d::parry::query::details::NormalConstraints;
use rapier3d::parry::query::{
    ClosestPoints, Contact, ContactManifold, ContactManifoldsWorkspace, DefaultQueryDispatcher, NonlinearRigidMotion,
    PersistentQueryDispatcher, QueryDispatcher, ShapeCastHit, ShapeCastOptions, ShapeDistance, ShapeIntersection,
    Unsupported,
};
use rapier3d::prelude::{Pose, Real, Shape, Vector};

/// Makes rapier's step quicker for capsules on triangle meshes and heightfields. Everything else goes to rapier's own
/// dispatcher, and so does each triangle that does touch.
///
/// Rapier does not store a dispatcher, so install it again in a world that has been loaded. That world then goes on
/// with the same bits as the one that was saved.
///
/// ```
/// use footwork::CapsuleDispatcher;
/// use rapier3d::prelude::*;
///
/// let mut world = PhysicsWorld::default();
/// world.narrow_phase.set_query_dispatcher(CapsuleDispatcher::default());
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct CapsuleDispatcher {}

impl<ManifoldData, ContactData> PersistentQueryDispatcher<ManifoldData, ContactData> for CapsuleDispatcher
where
    ManifoldData: Default + Clone + Send + Sync,
    ContactData: Default + Copy + Send + Sync,
{
    fn contact_manifolds(
        &self,
        pos12: &Pose,
        shape1: &dyn Shape,
        shape2: &dyn Shape,
        prediction: Real,
        manifolds: &mut Vec<ContactManifold<ManifoldData, ContactData>>,
        workspace: &mut Option<ContactManifoldsWorkspace>,
    ) -> Result<(), Unsupported> {
        let Some(pair) = CapsulePair::of(pos12, shape1, shape2, prediction) else {
            return DefaultQueryDispatcher.contact_manifolds(pos12, shape1, shape2, prediction, manifolds, workspace);
        };
        pair.update(manifolds, workspace);
        Ok(())
    }

    fn contact_manifold_convex_convex(
        &self,
        pos12: &Pose,
        shape1: &dyn Shape,
        shape2: &dyn Shape,
        normals1: Option<&dyn NormalConstraints>,
        normals2: Option<&dyn NormalConstraints>,
        prediction: Real,
        manifold: &mut ContactManifold<ManifoldData, ContactData>,
    ) -> Result<(), Unsupported> {
        DefaultQueryDispatcher
            .contact_manifold_convex_convex(pos12, shape1, shape2, normals1, normals2, prediction, manifold)
    }
}

/// Implements queries by handing them to rapier's dispatcher.
macro_rules! as_rapier_does {
    ($($name:ident($($argument:ident: $kind:ty),*) -> $answer:ty;)*) => {
        $(fn $name(&self, $($argument: $kind),*) -> Result<$answer, Unsupported> {
            DefaultQueryDispatcher.$name($($argument),*)
        })*
    };
}

impl QueryDispatcher for CapsuleDispatcher {
    as_rapier_does! {
        intersection_test(pos12: &Pose, shape1: &dyn Shape, shape2: &dyn Shape) -> ShapeIntersection;
        distance(pos12: &Pose, shape1: &dyn Shape, shape2: &dyn Shape) -> ShapeDistance;
        contact(pos12: &Pose, shape1: &dyn Shape, shape2: &dyn Shape, prediction: Real) -> Option<Contact>;
        closest_points(pos12: &Pose, shape1: &dyn Shape, shape2: &dyn Shape, furthest: Real) -> ClosestPoints;
        cast_shapes(
            pos12: &Pose, velocity12: Vector, shape1: &dyn Shape, shape2: &dyn Shape, options: ShapeCastOptions
        ) -> Option<ShapeCastHit>;
        cast_shapes_nonlinear(
            motion1: &NonlinearRigidMotion, shape1: &dyn Shape, motion2: &NonlinearRigidMotion, shape2: &dyn Shape,
            start: Real, end: Real, stops_at_penetration: bool
        ) -> Option<ShapeCastHit>;
    }
}
