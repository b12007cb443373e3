//! Finding an entity's rapier body.

use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::prelude::{RapierConfiguration, RapierContextEntityLink, RapierRigidBodyHandle, RapierRigidBodySet};
use bevy_rapier3d::rapier::dynamics::RigidBody as RawBody;
use bevy_rapier3d::rapier::math::Pose;
use bevy_rapier3d::utils::iso_to_transform;

/// A handle means something only in its own context.
#[derive(QueryData)]
pub(crate) struct Body {
    pub handle: &'static RapierRigidBodyHandle,
    pub context: &'static RapierContextEntityLink,
}

#[derive(SystemParam)]
pub(crate) struct Bodies<'w, 's>(Query<'w, 's, (&'static RapierRigidBodySet, &'static RapierConfiguration)>);

impl Bodies<'_, '_> {
    pub fn get(&self, body: &BodyItem<'_, '_>) -> Option<&RawBody> {
        self.0.get(body.context.0).ok()?.0.bodies.get(body.handle.0)
    }

    /// Whether rapier copies the body into its entity's components after a step. In a pause it does not.
    pub fn is_written_back(&self, body: &BodyItem<'_, '_>) -> bool {
        self.0.get(body.context.0).is_ok_and(|(_, settings)| settings.physics_pipeline_active)
    }

    pub fn pose_of(&self, body: &BodyItem<'_, '_>) -> Option<Pose> {
        self.get(body).map(|body| *body.position())
    }
}

/// The `Transform` that puts a child of `parent` at `pose` in the world.
pub(crate) fn transform_at(pose: &Pose, parent: Option<&GlobalTransform>) -> Transform {
    let in_world = iso_to_transform(pose);
    parent.map_or(in_world, |parent| GlobalTransform::from(in_world).reparented_to(parent))
}
