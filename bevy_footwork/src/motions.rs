//! Planes, orbits, arcs, paths and sequences.

use std::fmt;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::dynamics::RigidBodyHandle;
use footwork::{Controller, Error, Homing, HomingConfig, Orbit, OrbitConfig, Target};

use crate::bodies::Body;
use crate::controlled::Controlled;
use crate::fault::Faults;
use crate::physics::FootworkPhysics;
use crate::reflection::short_type_path;
use crate::registration::{NeedsRegistering, note_use};
use crate::targeting::{Targeting, Targets};

type Make<C> = dyn Fn(RigidBodyHandle, Option<Target>) -> Result<C, Error> + Send + Sync;

/// Asks for a motion, which can be made only once rapier has made the entity's body. It then gives way to a
/// [`Controlled<C>`], or to a [`FootworkFault`](crate::FootworkFault). It replaces any motion that the entity had.
///
/// The entity needs a `RigidBody` that is dynamic or velocity-based. With none, it is given a velocity-based one.
/// It holds a function, so it equals only its own clones, and cannot be stored.
#[derive(Component, Reflect)]
#[component(on_add = note_use::<Self>)]
#[require(RigidBody = RigidBody::KinematicVelocityBased, Transform)]
#[reflect(opaque, type_path = false)]
pub struct StartMotion<C: Controller + Sync + 'static>(Arc<Make<C>>);

short_type_path!(StartMotion<C: Controller>);

impl<C: Controller + Sync + 'static> StartMotion<C> {
    /// Any motion, made for the entity's body: `StartMotion::new(|body| PathMove::line(body, top, 3.0))`.
    pub fn new(make: impl Fn(RigidBodyHandle) -> Result<C, Error> + Send + Sync + 'static) -> Self {
        Self(Arc::new(move |body, _| make(body)))
    }

    /// Likewise, with the target that the entity's [`Targeting`] gives.
    pub fn targeted(make: impl Fn(RigidBodyHandle, Target) -> Result<C, Error> + Send + Sync + 'static) -> Self {
        let no_target =
            || Error::other("the motion needs a `Targeting`, at a point or at an entity that has a `Transform`");
        Self(Arc::new(move |body, target| make(body, target.ok_or_else(no_target)?)))
    }
}

impl StartMotion<Homing> {
    /// Flies at the entity's [`Targeting`].
    pub fn homing(config: HomingConfig) -> Self {
        Self::targeted(move |body, target| Homing::new(body, target, config))
    }
}

impl StartMotion<Orbit> {
    /// Circles the entity's [`Targeting`].
    pub fn orbit(config: OrbitConfig) -> Self {
        Self::targeted(move |body, target| Orbit::new(body, target, config))
    }
}

impl<C: Controller + Sync + 'static> Clone for StartMotion<C> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<C: Controller + Sync + 'static> PartialEq for StartMotion<C> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<C: Controller + Sync + 'static> fmt::Debug for StartMotion<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::short_type_path())
    }
}

impl<C: Controller + Sync + 'static> NeedsRegistering for StartMotion<C> {
    const METHOD: &'static str = "with_motion";
}

/// An entity is about to be given a motion.
#[derive(Event)]
pub(crate) struct MotionReplaced(Entity);

pub(crate) fn drop_replaced<C: Controller + Sync + 'static>(event: On<MotionReplaced>, mut commands: Commands) {
    commands.entity(event.0).try_remove::<Controlled<C>>();
}

pub(crate) fn start<C: Controller + Sync + 'static>(
    mut commands: Commands,
    requests: Query<(Entity, &StartMotion<C>, Body, Option<&Targeting>)>,
    targets: Targets,
    mut faults: Faults,
) {
    for (entity, StartMotion(make), body, targeting) in &requests {
        commands.entity(entity).try_remove::<StartMotion<C>>();
        match make(body.handle.0, targeting.and_then(|targeting| targets.of(*targeting, body.context.0))) {
            Ok(motion) => {
                commands.trigger(MotionReplaced(entity));
                commands.entity(entity).try_insert(Controlled(motion));
            }
            Err(error) => faults.report(Some(entity), error),
        }
    }
}

type Motion<C> = (Entity, &'static RapierContextEntityLink, &'static mut Controlled<C>);

pub(crate) fn update<C: Controller + Sync + 'static>(
    mut motions: Query<Motion<C>, Without<RigidBodyDisabled>>,
    mut physics: FootworkPhysics,
    mut faults: Faults,
) {
    let motions = motions.iter_mut().map(|(entity, context, motion)| (entity, context.0, &mut motion.into_inner().0));
    physics.update_all(motions, &mut faults);
}
