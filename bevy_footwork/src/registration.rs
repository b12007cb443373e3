//! Generic components run only if the plugin has been told of their types. This reports the others.

use bevy::ecs::component::ComponentId;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::resource::IsResource;
use bevy::ecs::world::DeferredWorld;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use footwork::Error;

use crate::fault::Faults;

/// A generic component that the plugin must be told of.
pub(crate) trait NeedsRegistering: Component {
    /// The method of `FootworkPlugin` that does so.
    const METHOD: &'static str;
}

#[derive(Resource, Default)]
pub(crate) struct Registrations {
    registered: HashSet<ComponentId>,
    /// Those that have been added to an entity but were never registered, with what to say of each.
    missing: Vec<(ComponentId, Error)>,
}

pub(crate) fn register<T: NeedsRegistering>(world: &mut World) -> ComponentId {
    let id = world.register_component::<T>();
    world.get_resource_or_init::<Registrations>().registered.insert(id);
    id
}

pub(crate) fn is_registered<T: NeedsRegistering>(world: &World) -> bool {
    let registered = world.get_resource::<Registrations>().zip(world.component_id::<T>());
    registered.is_some_and(|(registrations, id)| registrations.registered.contains(&id))
}

/// The hook for when a `T` is added.
pub(crate) fn note_use<T: NeedsRegistering>(mut world: DeferredWorld, HookContext { component_id, .. }: HookContext) {
    let Some(mut registrations) = world.get_resource_mut::<Registrations>() else { return };
    let is_known = registrations.registered.contains(&component_id);
    if !is_known && registrations.missing.iter().all(|(id, _)| *id != component_id) {
        let (name, method) = (ShortName::of::<T>(), T::METHOD);
        let error = Error::other(format!("`{name}` does nothing until it is registered by `FootworkPlugin::{method}`"));
        registrations.missing.push((component_id, error));
    }
}

pub(crate) fn report_missing(
    registrations: Res<Registrations>,
    entities: Query<EntityRef, (With<Transform>, Without<IsResource>)>,
    mut faults: Faults,
) {
    for (id, error) in registrations.missing.iter().filter(|(id, _)| !registrations.registered.contains(id)) {
        for entity in entities.iter().filter(|entity| entity.contains_id(*id)) {
            faults.report(Some(entity.id()), error.clone());
        }
    }
}
