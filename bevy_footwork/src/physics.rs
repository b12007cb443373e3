//! Bevy's rapier contexts, as footwork sees them.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::dynamics::{RigidBody as RawBody, RigidBodyHandle};
use bevy_rapier3d::rapier::geometry::{Collider as RawCollider, ColliderHandle};
use footwork::{Controller, Error, Physics, update_all};

use crate::fault::Faults;
use crate::surfaces::{ColliderSurface, Surfaces, entity_in};
use crate::time_step::{coming_step, is_running};

/// Copies of a context's navigation meshes, so that a game may edit its own beside a [`FootworkPhysics`].
#[derive(Component)]
pub(crate) struct MeshesInUse {
    #[cfg(feature = "navigation")]
    pub meshes: Vec<footwork::NavMesh>,
    /// Whether a navigator that fits none of them will be given one.
    pub is_added_to: bool,
    /// The navigators that will not, all the same.
    pub left_out: Vec<Entity>,
}

type Context = (
    &'static mut RapierRigidBodySet,
    &'static mut RapierContextColliders,
    &'static mut RapierContextJoints,
    &'static RapierContextSimulation,
    &'static RapierConfiguration,
    Option<&'static MeshesInUse>,
);

/// Every component that a [`FootworkPhysics`] reads or writes.
pub(crate) type UsedByPhysics = (
    (RapierRigidBodySet, RapierContextColliders, RapierContextJoints, RapierContextSimulation, RapierConfiguration),
    (MeshesInUse, ColliderSurface, ChildOf),
);

/// Lends the physics world to footwork's own calls, such as `teleport`, `suspend` and `NavMesh::bake`.
#[derive(SystemParam)]
pub struct FootworkPhysics<'w, 's> {
    contexts: Query<'w, 's, Context>,
    entities: Query<'w, 's, (Entity, Has<DefaultRapierContext>), With<RapierContextSimulation>>,
    surfaces: Surfaces<'w, 's>,
    mode: Res<'w, TimestepMode>,
    time: Res<'w, Time>,
}

impl FootworkPhysics<'_, '_> {
    /// Calls `work` with the default context's world. It is `None` until rapier has made that, before `Startup`.
    pub fn with<T>(&mut self, work: impl FnOnce(&mut Physics<'_>) -> T) -> Option<T> {
        self.with_context(self.default_context()?, work)
    }

    /// Likewise for the context on this entity.
    pub fn with_context<T>(&mut self, context: Entity, work: impl FnOnce(&mut Physics<'_>) -> T) -> Option<T> {
        let dt = self.coming_step(context);
        #[cfg_attr(not(feature = "navigation"), expect(unused_variables))]
        let (mut bodies, mut colliders, joints, simulation, settings, in_use) = self.contexts.get_mut(context).ok()?;
        let RapierContextSimulation { broad_phase, narrow_phase, integration_parameters, .. } = simulation;
        let RapierContextJoints { impulse_joints, multibody_joints, .. } = joints.into_inner();
        let mut physics = Physics::new(
            &mut bodies.bodies,
            &mut colliders.colliders,
            broad_phase,
            narrow_phase,
            integration_parameters,
            settings.gravity,
        )
        .with_joints_mut(impulse_joints, multibody_joints)
        .with_dt(dt);

        let surfaces = &self.surfaces;
        let surface_of = |_, collider: &RawCollider| surfaces.of(collider);
        if !surfaces.is_empty() {
            physics = physics.with_surfaces(&surface_of);
        }
        #[cfg(feature = "navigation")]
        if let Some(in_use) = in_use {
            physics = physics.with_nav_meshes(&in_use.meshes);
        }
        Some(work(&mut physics))
    }

    /// The entity of a collider that a report names. `context` is the one in the reporter's `RapierContextEntityLink`.
    pub fn collider_entity(&self, context: Entity, collider: ColliderHandle) -> Option<Entity> {
        entity_in(self.contexts.get(context).ok()?.1.colliders.get(collider)?.user_data)
    }

    /// Likewise for a body.
    pub fn body_entity(&self, context: Entity, body: RigidBodyHandle) -> Option<Entity> {
        entity_in(self.contexts.get(context).ok()?.0.bodies.get(body)?.user_data)
    }

    pub(crate) fn edit_body(&mut self, context: Entity, body: RigidBodyHandle, edit: impl FnMut(&mut RawBody)) {
        if let Ok((mut bodies, ..)) = self.contexts.get_mut(context) {
            bodies.bodies.get_mut(body).into_iter().for_each(edit);
        }
    }

    pub(crate) fn default_context(&self) -> Option<Entity> {
        self.entities.iter().find_map(|(context, is_default)| is_default.then_some(context))
    }

    /// The context in which `body` is `entity`'s. The entity's link changes before its body does, so that cannot tell.
    pub(crate) fn context_of(&self, entity: Entity, body: RigidBodyHandle) -> Option<Entity> {
        let mut contexts = self.entities.iter().map(|(context, _)| context);
        contexts.find(|context| self.body_entity(*context, body) == Some(entity))
    }

    /// Its length in seconds, which is zero in a pause. Rapier's parameters still hold the last one's.
    pub(crate) fn coming_step(&self, context: Entity) -> f32 {
        let is_running = self.contexts.get(context).is_ok_and(|(.., settings, _)| is_running(settings));
        coming_step(&self.mode, &self.time).ok().filter(|_| is_running).unwrap_or(0.0)
    }

    pub(crate) fn is_any_running(&self) -> bool {
        self.entities.iter().any(|(context, _)| self.coming_step(context) > 0.0)
    }

    /// Updates each of `controllers`, which come with their entities and their contexts.
    pub(crate) fn update_all<C: Controller>(
        &mut self,
        controllers: impl Iterator<Item = (Entity, Entity, C)>,
        faults: &mut Faults,
    ) {
        let mut controllers: Vec<_> = controllers.collect();
        controllers.sort_by_key(|(_, context, _)| *context);
        for batch in controllers.chunk_by_mut(|(_, first, _), (_, second, _)| first == second) {
            let context = batch[0].1;
            let errors = self.with_context(context, |physics| {
                update_all(physics, batch.iter_mut().map(|(_, _, controller)| controller))
            });
            for (index, error) in errors.into_iter().flatten() {
                if self.is_fault(batch[index].0, context, &error) {
                    faults.report(Some(batch[index].0), error);
                }
            }
        }
    }

    /// Calls `work` for `entity`, and reports what goes wrong.
    pub(crate) fn try_for<T>(
        &mut self,
        (entity, context): (Entity, Entity),
        faults: &mut Faults,
        work: impl FnOnce(&mut Physics<'_>) -> Result<T, Error>,
    ) -> Option<T> {
        match self.with_context(context, work)? {
            Ok(value) => return Some(value),
            Err(error) if self.is_fault(entity, context, &error) => faults.report(Some(entity), error),
            Err(_) => {}
        }
        None
    }

    fn is_fault(&self, entity: Entity, context: Entity, error: &Error) -> bool {
        let in_use = self.contexts.get(context).ok().and_then(|(.., in_use)| in_use);
        match error {
            // Disabling a body is how a Bevy game sets it aside.
            Error::BodyDisabled(_) => false,
            Error::NoMeshFits { .. } => {
                !in_use.is_some_and(|in_use| in_use.is_added_to && !in_use.left_out.contains(&entity))
            }
            _ => true,
        }
    }
}
