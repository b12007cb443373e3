//! Bevy's rapier contexts, as footwork sees them.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::geometry::Collider as RawCollider;
use footwork::{Controller, Error, Physics, Surface, update_all};

use crate::fault::Faults;

/// What an entity's collider is like to walkers: ice, a belt, water or a ladder.
#[derive(Component, Clone, Copy, Debug, Default, Deref, DerefMut)]
pub struct ColliderSurface(pub Surface);

/// The mesh that navigators find their way by. Without one they head straight for their goals.
#[cfg(feature = "navigation")]
#[derive(Resource, Clone, Debug, Deref, DerefMut)]
pub struct LevelNavMesh(pub footwork::NavMesh);

type Context = (
    &'static mut RapierRigidBodySet,
    &'static mut RapierContextColliders,
    &'static RapierContextJoints,
    &'static RapierContextSimulation,
    &'static RapierConfiguration,
);

/// Lends the physics world to footwork's own calls, such as `teleport`, `restore` and `NavMesh::bake`.
#[derive(SystemParam)]
pub struct FootworkPhysics<'w, 's> {
    contexts: Query<'w, 's, Context>,
    entities: Query<'w, 's, (Entity, Has<DefaultRapierContext>), With<RapierContextSimulation>>,
    surfaces: Query<'w, 's, &'static ColliderSurface>,
    mode: Res<'w, TimestepMode>,
    time: Res<'w, Time>,
    #[cfg(feature = "navigation")]
    nav_mesh: Option<Res<'w, LevelNavMesh>>,
}

impl FootworkPhysics<'_, '_> {
    /// Calls `work` with the default context's world. It is `None` until rapier has made that, before `Startup`.
    pub fn with<T>(&mut self, work: impl FnOnce(&mut Physics<'_>) -> T) -> Option<T> {
        let (context, _) = self.entities.iter().find(|(_, is_default)| *is_default)?;
        self.with_context(context, work)
    }

    /// Likewise for the context on this entity.
    pub fn with_context<T>(&mut self, context: Entity, work: impl FnOnce(&mut Physics<'_>) -> T) -> Option<T> {
        let (mut bodies, mut colliders, joints, simulation, settings) = self.contexts.get_mut(context).ok()?;
        let RapierContextSimulation { broad_phase, narrow_phase, integration_parameters, .. } = simulation;
        let is_running = settings.physics_pipeline_active && settings.simulation_mode == SimulationMode::Full;
        // The parameters still hold the last step's length.
        let dt = coming_step(&self.mode, &self.time).ok().filter(|_| is_running).unwrap_or(0.0);
        let surfaces = &self.surfaces;
        let surface_of = |_, collider: &RawCollider| {
            let entity = Entity::try_from_bits(collider.user_data as u64);
            entity.and_then(|entity| surfaces.get(entity).ok()).map_or_else(Surface::default, |surface| surface.0)
        };
        let mut physics = Physics::new(
            &mut bodies.bodies,
            &mut colliders.colliders,
            broad_phase,
            narrow_phase,
            integration_parameters,
            settings.gravity,
        )
        .with_joints(&joints.impulse_joints, &joints.multibody_joints)
        .with_dt(dt);
        if !surfaces.is_empty() {
            physics = physics.with_surfaces(&surface_of);
        }
        #[cfg(feature = "navigation")]
        if let Some(mesh) = &self.nav_mesh {
            physics = physics.with_nav_mesh(mesh);
        }
        Some(work(&mut physics))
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
            let errors = self.with_context(batch[0].1, |physics| {
                update_all(physics, batch.iter_mut().map(|(_, _, controller)| controller))
            });
            // Disabling a body is how a Bevy game sets it aside.
            let is_fault = |(_, error): &(usize, Error)| !matches!(error, Error::BodyDisabled(_));
            for (index, error) in errors.into_iter().flatten().filter(is_fault) {
                faults.report(Some(batch[index].0), error);
            }
        }
    }
}

/// The length of the one step that rapier is about to take, or else why there is no such thing.
fn coming_step(mode: &TimestepMode, time: &Time) -> Result<f32, &'static str> {
    match *mode {
        TimestepMode::Fixed { dt, substeps: 1 } => Ok(dt),
        TimestepMode::Variable { max_dt, time_scale, substeps: 1 } => Ok((time.delta_secs() * time_scale).min(max_dt)),
        TimestepMode::Interpolated { .. } => Err(
            "footwork's controllers are paused, as `TimestepMode::Interpolated` takes any number of steps between their updates: \
             use `TimestepMode::Fixed` with `RapierPhysicsPlugin::in_fixed_schedule`",
        ),
        _ => Err(
            "footwork's controllers are paused, as they must be updated before each step: set the `substeps` of `TimestepMode` \
             to 1, and shorten the step or raise `num_solver_iterations` instead",
        ),
    }
}

pub(crate) fn check_time_step(mode: Res<TimestepMode>, time: Res<Time>, mut faults: Faults) {
    if let Err(message) = coming_step(&mode, &time) {
        faults.report(None, Error::other(message));
    }
}
