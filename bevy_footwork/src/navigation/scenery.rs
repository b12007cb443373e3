//! Telling cheaply whether what a mesh is baked from has changed.

use std::sync::Arc;

use bevy_rapier3d::rapier::prelude::*;
use footwork::{Surface, View};

/// The colliders that a mesh is baked from, as they were at one moment.
#[derive(Default, PartialEq)]
pub(super) struct Scenery(Vec<Piece>);

#[derive(PartialEq)]
struct Piece {
    handle: ColliderHandle,
    shape: SameShape,
    pose: Pose,
    groups: [InteractionGroups; 2],
    surface: Surface,
    is_sensor: bool,
}

/// It equals only the very same shape. Holding that keeps another from taking its address.
struct SameShape(SharedShape);

impl PartialEq for SameShape {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0.0, &other.0.0)
    }
}

impl Scenery {
    /// The colliders of `deck`, or else the fixed ones.
    pub fn of(view: &View<'_>, deck: Option<RigidBodyHandle>) -> Self {
        let piece = |(handle, collider): (ColliderHandle, &Collider)| {
            let body = collider.parent().and_then(|body| view.bodies().get(body));
            let pose = match deck {
                Some(_) => collider.position_wrt_parent().copied().filter(|_| collider.parent() == deck),
                None => body.is_none_or(RigidBody::is_fixed).then(|| *collider.position()),
            }?;
            let surface = view.surface_of(handle, collider).unwrap_or_default();
            let counts = collider.is_enabled() && (!collider.is_sensor() || surface.is_ladder() || surface.is_water());
            counts.then(|| Piece {
                handle,
                shape: SameShape(collider.shared_shape().clone()),
                pose,
                groups: [collider.collision_groups(), collider.solver_groups()],
                // A belt or a current does not change the mesh.
                surface: surface.with_velocity(Vector::ZERO),
                is_sensor: collider.is_sensor(),
            })
        };
        Self(view.colliders().iter().filter_map(piece).collect())
    }

    pub fn has_solid(&self) -> bool {
        self.0.iter().any(|piece| !piece.is_sensor)
    }
}
