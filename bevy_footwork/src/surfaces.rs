//! What entities' colliders are like to walkers.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::rapier::geometry::Collider as RawCollider;
use footwork::Surface;

/// What an entity's collider is like to walkers: ice, a belt, water, a ladder or a one-way platform.
///
/// It holds for the entity's descendants too, unless one has its own.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(opaque, Component, Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), reflect(Serialize, Deserialize))]
#[type_path = "bevy_footwork"]
pub struct ColliderSurface(pub Surface);

#[derive(SystemParam)]
pub(crate) struct Surfaces<'w, 's> {
    surfaces: Query<'w, 's, &'static ColliderSurface>,
    parents: Query<'w, 's, &'static ChildOf>,
}

impl Surfaces<'_, '_> {
    pub fn is_empty(&self) -> bool {
        self.surfaces.is_empty()
    }

    pub fn of(&self, collider: &RawCollider) -> Surface {
        let mut line = std::iter::successors(entity_in(collider.user_data), |entity| {
            self.parents.get(*entity).ok().map(ChildOf::parent)
        });
        line.find_map(|entity| self.surfaces.get(entity).ok()).map_or_else(Surface::default, |surface| surface.0)
    }
}

/// bevy_rapier keeps the entity of a body or a collider in its `user_data`.
pub(crate) fn entity_in(user_data: u128) -> Option<Entity> {
    Entity::try_from_bits(user_data as u64)
}
