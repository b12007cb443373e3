//! Targets that are entities.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::resource::IsResource;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::prelude::RapierContextEntityLink;
use footwork::{Ability, Homing, Orbit, Target};

use crate::abilities::AbilityKinds;
use crate::bodies::Body;
use crate::characters::CharacterParts;
use crate::controlled::Controlled;

/// Where an entity's plane, orbit or navigator is bound, or what its [camera](crate::WalkerCamera) keeps in the picture.
///
/// A navigator that has been told to follow, flee, surround or wander goes on doing that, with this target. Any other goes
/// there. Removing this stops it.
///
/// When an entity with a body is despawned, those that are bound for it report `Status::TargetLost`.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_footwork"]
#[non_exhaustive]
pub enum Targeting {
    /// A place in the world.
    Point(Vec3),
    /// An entity's body, or its `GlobalTransform` if it has no body in the same context.
    Entity(#[entities] Entity),
    /// A place in that entity's own frame.
    OnEntity(#[entities] Entity, Vec3),
}

#[derive(SystemParam)]
pub(crate) struct Targets<'w, 's>(Query<'w, 's, (Option<Body>, &'static GlobalTransform)>);

impl Targets<'_, '_> {
    /// For something in `context`. It is `None` for an entity that is gone, or that has no transform.
    pub fn of(&self, targeting: Targeting, context: Entity) -> Option<Target> {
        let (entity, offset) = match targeting {
            Targeting::Point(point) => return Some(Target::Point(point)),
            Targeting::Entity(entity) => (entity, None),
            Targeting::OnEntity(entity, offset) => (entity, Some(offset)),
        };
        let (body, transform) = self.0.get(entity).ok()?;
        Some(match (body.filter(|body| body.context.0 == context), offset) {
            (Some(body), None) => Target::Body(body.handle.0),
            (Some(body), Some(offset)) => Target::OnBody(body.handle.0, offset),
            (None, offset) => Target::Point(transform.transform_point(offset.unwrap_or_default())),
        })
    }
}

type Bound = (&'static Targeting, &'static RapierContextEntityLink);

pub(crate) fn aim_motions(
    mut planes: Query<(&mut Controlled<Homing>, Bound)>,
    mut orbits: Query<(&mut Controlled<Orbit>, Bound)>,
    targets: Targets,
) {
    for (mut plane, (targeting, context)) in &mut planes {
        targets.of(*targeting, context.0).into_iter().for_each(|target| plane.set_target(target));
    }
    for (mut orbit, (targeting, context)) in &mut orbits {
        targets.of(*targeting, context.0).into_iter().for_each(|target| orbit.set_target(target));
    }
}

pub(crate) fn aim_abilities(
    mut walkers: Query<(CharacterParts<(Targeting, GlobalTransform)>, &Targeting), Without<IsResource>>,
    kinds: Res<AbilityKinds>,
    targets: Targets,
) {
    for ((_, context, _, others), targeting) in &mut walkers {
        if let Some(target) = targets.of(*targeting, context.0) {
            kinds.of(others).retarget(Some(target));
        }
    }
}

pub(crate) fn stop_abilities(
    event: On<Remove<Targeting>>,
    mut entities: Query<EntityMut, (Without<IsResource>, Allow<Disabled>)>,
    kinds: Res<AbilityKinds>,
) {
    if let Ok(entity) = entities.get_mut(event.entity) {
        kinds.of(entity).retarget(None);
    }
}
