//! Planes, orbits, arcs, paths and sequences.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::dynamics::RigidBodyHandle;
use footwork::{Controller, Error, Homing, HomingConfig, Orbit, OrbitConfig, Target};

use crate::controlled::Motions;
use crate::fault::Faults;
use crate::targeting::Targets;
use crate::{Controlled, FootworkPhysics, Targeting};

type Make<C> = dyn Fn(RigidBodyHandle, Option<Target>) -> Result<C, Error> + Send + Sync;

/// Asks for a motion, which can be made only once rapier has made the entity's body. It then gives way to a
/// [`Controlled<C>`], or to a [`FootworkFault`](crate::FootworkFault). It replaces any motion that the entity had.
///
/// The entity needs a `RigidBody` that is dynamic or velocity-based. With none, it is given a velocity-based one.
#[derive(Component)]
#[require(RigidBody = RigidBody::KinematicVelocityBased, Transform)]
pub struct StartMotion<C: Controller + Sync + 'static>(Box<Make<C>>);

impl<C: Controller + Sync + 'static> StartMotion<C> {
    /// Any motion, made for the entity's body: `StartMotion::new(|body| PathMove::line(body, top, 3.0))`.
    pub fn new(make: impl Fn(RigidBodyHandle) -> Result<C, Error> + Send + Sync + 'static) -> Self {
        Self(Box::new(move |body, _| make(body)))
    }

    /// Likewise, with the target that the entity's [`Targeting`] gives.
    pub fn targeted(make: impl Fn(RigidBodyHandle, Target) -> Result<C, Error> + Send + Sync + 'static) -> Self {
        let no_target =
            || Error::other("the motion needs a `Targeting`, at a point or at an entity that has a `Transform`");
        Self(Box::new(move |body, target| make(body, target.ok_or_else(no_target)?)))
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

type Request<C> = (Entity, &'static StartMotion<C>, &'static RapierRigidBodyHandle, Option<&'static Targeting>);

pub(crate) fn start<C: Controller + Sync + 'static>(
    mut commands: Commands,
    requests: Query<Request<C>>,
    targets: Targets,
    mut faults: Faults,
) {
    for (entity, StartMotion(make), body, targeting) in &requests {
        commands.entity(entity).try_remove::<StartMotion<C>>();
        match make(body.0, targeting.and_then(|targeting| targets.of(*targeting))) {
            Ok(motion) => _ = commands.entity(entity).try_remove::<Motions>().try_insert(Controlled(motion)),
            Err(error) => faults.report(Some(entity), error),
        }
    }
}

pub(crate) fn drive<C: Controller + Sync + 'static>(
    mut motions: Query<(Entity, &RapierContextEntityLink, &mut Controlled<C>), Without<RigidBodyDisabled>>,
    mut physics: FootworkPhysics,
    mut faults: Faults,
) {
    let motions = motions.iter_mut().map(|(entity, context, motion)| (entity, context.0, &mut motion.into_inner().0));
    physics.update_all(motions, &mut faults);
}
