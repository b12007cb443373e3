//! Rapier's side of one-way platforms.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::dynamics::RigidBodyHandle;
use bevy_rapier3d::rapier::geometry::ColliderHandle;
use bevy_rapier3d::rapier::pipeline::ActiveHooks as RawHooks;
use footwork::{Error, passes_one_way};

use crate::fault::Faults;
use crate::loads::Carriers;
use crate::surfaces::{ColliderSurface, Surfaces, entity_in};

/// The contact hooks that one-way platforms need: add `RapierPhysicsPlugin::<FootworkHooks>`.
///
/// A game with hooks of its own makes this a field of them, and calls its `filter_contact_pair` from theirs.
#[derive(SystemParam)]
pub struct FootworkHooks<'w, 's> {
    surfaces: Surfaces<'w, 's>,
    carriers: Option<Res<'w, Carriers>>,
    _proof: Local<'s, InstallsHooks>,
}

#[derive(Resource)]
pub(crate) struct HasHooks;

/// It is made when a system that has the hooks is first set up, which is the only sign that rapier was given them.
struct InstallsHooks;

impl FromWorld for InstallsHooks {
    fn from_world(world: &mut World) -> Self {
        world.insert_resource(HasHooks);
        Self
    }
}

impl BevyPhysicsHooks for FootworkHooks<'_, '_> {
    fn filter_contact_pair(&self, PairFilterContextView { raw: pair }: PairFilterContextView) -> Option<SolverFlags> {
        let entity_of = |body: RigidBodyHandle| entity_in(pair.bodies.get(body)?.user_data);
        let passes = |body: Option<RigidBodyHandle>, platform: ColliderHandle| {
            let platform = &pair.colliders[platform];
            body.filter(|_| self.surfaces.of(platform).is_one_way()).is_some_and(|body| {
                // A load goes wherever its carrier does.
                let carrier = entity_of(body).and_then(|load| self.carriers.as_ref()?.get(&load).copied());
                [body]
                    .into_iter()
                    .chain(carrier)
                    .any(|walker| passes_one_way(walker, platform, pair.bodies, pair.colliders))
            })
        };
        let is_passing = passes(pair.rigid_body1, pair.collider2) || passes(pair.rigid_body2, pair.collider1);
        (!is_passing).then(SolverFlags::default)
    }
}

/// Without the hooks it leaves the platforms solid, for walkers' feet as well.
pub(crate) fn turn_on_hooks(
    surfaces: Query<(Entity, &ColliderSurface)>,
    (children, colliders): (Query<&Children>, Query<(&RapierColliderHandle, &RapierContextEntityLink)>),
    mut contexts: Query<&mut RapierContextColliders>,
    has_hooks: Option<Res<HasHooks>>,
    mut faults: Faults,
) {
    for (platform, _) in surfaces.iter().filter(|(_, surface)| surface.is_one_way()) {
        if has_hooks.is_none() {
            faults.report(
                Some(platform),
                Error::other("a one-way platform needs `RapierPhysicsPlugin::<FootworkHooks>`"),
            );
            continue;
        }
        let parts = std::iter::once(platform).chain(children.iter_descendants(platform));
        for (handle, context) in parts.filter_map(|part| colliders.get(part).ok()) {
            let Ok(mut context) = contexts.get_mut(context.0) else { continue };
            let hooks = context.colliders.get(handle.0).map(|collider| collider.active_hooks());
            if let Some(hooks) = hooks.filter(|hooks| !hooks.contains(RawHooks::FILTER_CONTACT_PAIRS)) {
                context.colliders[handle.0].set_active_hooks(hooks | RawHooks::FILTER_CONTACT_PAIRS);
            }
        }
    }
}
