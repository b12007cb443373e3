//! Giving each context a `CapsuleDispatcher`.

use bevy::prelude::*;
use bevy_rapier3d::prelude::RapierContextSimulation;
use bevy_rapier3d::rapier::geometry::NarrowPhase;
use footwork::CapsuleDispatcher;

/// A context that comes with a dispatcher of the game's keeps that.
pub(crate) fn install(event: On<Insert<RapierContextSimulation>>, mut contexts: Query<&mut RapierContextSimulation>) {
    let Ok(mut context) = contexts.get_mut(event.entity) else { return };
    // A dispatcher cannot be asked for its type, but at one address two pointers differ only in their vtables.
    let stock = NarrowPhase::new();
    let [own, stock] = [&context.narrow_phase, &stock].map(|it| std::ptr::from_ref(it.query_dispatcher()).with_addr(0));
    if std::ptr::eq(own, stock) {
        context.narrow_phase.set_query_dispatcher(CapsuleDispatcher::default());
    }
}
