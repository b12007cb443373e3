//! Targets that are entities.

use bevy::ecs::component::Mutable;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::prelude::RapierRigidBodyHandle;
use footwork::{Homing, Navigator, Orbit, Target};

use crate::{Controlled, Uses};

/// Where an entity's plane, orbit or navigator is bound. Removing it stops a navigator.
///
/// When an entity with a body is despawned, those that are bound for it report `Status::TargetLost`.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Targeting {
    /// A place in the world.
    Point(Vec3),
    /// An entity's body, or else its `GlobalTransform`.
    Entity(Entity),
    /// A place in that entity's own frame.
    OnEntity(Entity, Vec3),
}

#[derive(SystemParam)]
pub(crate) struct Targets<'w, 's>(Query<'w, 's, (Option<&'static RapierRigidBodyHandle>, &'static GlobalTransform)>);

impl Targets<'_, '_> {
    /// `None` for an entity that is gone, or that has no transform.
    pub fn of(&self, targeting: Targeting) -> Option<Target> {
        let (entity, offset) = match targeting {
            Targeting::Point(point) => return Some(Target::Point(point)),
            Targeting::Entity(entity) => (entity, None),
            Targeting::OnEntity(entity, offset) => (entity, Some(offset)),
        };
        Some(match (self.0.get(entity).ok()?, offset) {
            ((Some(body), _), None) => Target::Body(body.0),
            ((Some(body), _), Some(offset)) => Target::OnBody(body.0, offset),
            ((None, transform), offset) => Target::Point(transform.transform_point(offset.unwrap_or_default())),
        })
    }
}

/// A component that can be given a target, again and again with no harm.
pub(crate) trait Targeted: Component<Mutability = Mutable> {
    fn take_target(&mut self, target: Target);
}

impl Targeted for Controlled<Homing> {
    fn take_target(&mut self, target: Target) {
        self.set_target(target);
    }
}

impl Targeted for Controlled<Orbit> {
    fn take_target(&mut self, target: Target) {
        self.set_target(target);
    }
}

impl Targeted for Uses<Navigator> {
    fn take_target(&mut self, target: Target) {
        self.go_to(target);
    }
}

pub(crate) fn follow<T: Targeted>(mut targeted: Query<(&mut T, &Targeting)>, targets: Targets) {
    for (mut component, targeting) in &mut targeted {
        if let Some(target) = targets.of(*targeting) {
            component.take_target(target);
        }
    }
}

pub(crate) fn stop_navigator(event: On<Remove<Targeting>>, mut navigators: Query<&mut Uses<Navigator>>) {
    if let Ok(mut navigator) = navigators.get_mut(event.entity) {
        navigator.stop();
    }
}
