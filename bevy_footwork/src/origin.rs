//! Shifts of the world's origin.

use bevy::ecs::component::Mutable;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::resource::IsResource;
use bevy::prelude::*;
use bevy_rapier3d::prelude::{RapierContextColliders, RapierContextSimulation, RapierRigidBodySet};
use bevy_rapier3d::rapier::prelude::PhysicsWorld;
use footwork::{Ability, Controller, shift_world};

use crate::abilities::AbilityKinds;
use crate::controlled::Controlled;
use crate::targeting::Targeting;
use crate::walkers::WalkerSettings;

/// Trigger it in the system that adds this offset to every root `Transform`, to shift the world's origin.
///
/// Every body, controller, ability, camera, navigation mesh and [`Targeting::Point`] then moves by it too, in every rapier context.
/// The points in a [`StartMotion`](crate::StartMotion) that is still waiting for its body do not. An offset that is not
/// finite is ignored.
#[derive(Event, Clone, Copy, Debug, PartialEq)]
pub struct ShiftOrigin(pub Vec3);

impl ShiftOrigin {
    pub(crate) fn offset(&self) -> Vec3 {
        if self.0.is_finite() { self.0 } else { Vec3::ZERO }
    }
}

/// A component that holds points in the world.
pub(crate) trait HoldsPoints: Component<Mutability = Mutable> {
    fn shift_points(&mut self, offset: Vec3);
}

pub(crate) fn shift<T: HoldsPoints>(event: On<ShiftOrigin>, mut components: Query<&mut T, Allow<Disabled>>) {
    if event.offset() != Vec3::ZERO {
        components.iter_mut().for_each(|mut component| component.shift_points(event.0));
    }
}

impl<C: Controller + Sync + 'static> HoldsPoints for Controlled<C> {
    fn shift_points(&mut self, offset: Vec3) {
        self.shift_origin(offset);
    }
}

/// A point is passed on again in every tick, which would undo its controller's shift.
impl HoldsPoints for Targeting {
    fn shift_points(&mut self, offset: Vec3) {
        if let Self::Point(point) = self {
            *point += offset;
        }
    }
}

type Walkers = (With<WalkerSettings>, Without<IsResource>, Allow<Disabled>);

pub(crate) fn shift_abilities(
    event: On<ShiftOrigin>,
    mut walkers: Query<EntityMut, Walkers>,
    kinds: Res<AbilityKinds>,
) {
    walkers.iter_mut().for_each(|walker| kinds.of(walker).shift_origin(event.offset()));
}

/// Rapier's sync would move the bodies only at the next tick, and as if the game had teleported each.
pub(crate) fn shift_contexts(
    event: On<ShiftOrigin>,
    mut contexts: Query<(&mut RapierRigidBodySet, &mut RapierContextColliders, &mut RapierContextSimulation)>,
) {
    for (mut bodies, mut colliders, mut simulation) in &mut contexts {
        let mut world = PhysicsWorld { integration_parameters: simulation.integration_parameters, ..default() };
        let mut swap_with = |world: &mut PhysicsWorld| {
            std::mem::swap(&mut world.bodies, &mut bodies.bodies);
            std::mem::swap(&mut world.colliders, &mut colliders.colliders);
            std::mem::swap(&mut world.broad_phase, &mut simulation.broad_phase);
        };
        swap_with(&mut world);
        shift_world(&mut world, event.0);
        swap_with(&mut world);
    }
}
