//! What walkers report, with entities in place of rapier's handles.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_rapier3d::prelude::{
    RapierConfiguration, RapierContextColliders, RapierContextEntityLink, RapierRigidBodySet,
};
use footwork::{Walker, WalkerEvent, WalkerHit, WalkerState};

use crate::controlled::Controlled;
use crate::time_step::is_running;

/// One of a walker's events. A frame may hold several ticks, and `Walker::events` has only the last one's.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WalkerMessage {
    /// The walker's entity.
    pub entity: Entity,
    /// What happened.
    pub event: WalkerEvent,
}

/// A walker has run into something. It is sent in each tick that this lasts.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HitMessage {
    /// The walker's entity.
    pub entity: Entity,
    /// The entity of the collider that it met.
    pub collider: Entity,
    /// Where, and how fast.
    pub hit: WalkerHit,
}

/// What a walker is on, which may be too steep to stand on. The plugin keeps it up to date.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_footwork"]
#[non_exhaustive]
pub struct WalkerGround {
    /// The entity of the collider, or `None` in the air.
    pub collider: Option<Entity>,
    /// The entity of that collider's body, if it has one.
    pub body: Option<Entity>,
}

/// The state that the last [`WalkerMessage`] left a walker in.
#[derive(Component, Clone, Default)]
pub(crate) struct ReportedState(WalkerState);

pub(crate) fn send_messages(
    mut walkers: Query<(Entity, &Controlled<Walker>, &RapierContextEntityLink, &mut ReportedState)>,
    contexts: Query<(&RapierContextColliders, &RapierConfiguration)>,
    mut events: MessageWriter<WalkerMessage>,
    mut hits: MessageWriter<HitMessage>,
) {
    for (entity, walker, context, mut reported) in &mut walkers {
        let Some((colliders, _)) = contexts.get(context.0).ok().filter(|(_, it)| is_running(it)) else { continue };
        let first_state = walker.events().iter().find_map(|event| match *event {
            WalkerEvent::StateChanged { from, .. } => Some(from),
            _ => None,
        });
        // The update has cleared the event of any call between ticks, such as `suspend`.
        let (from, to) = (std::mem::replace(&mut reported.0, walker.state()), first_state.unwrap_or(walker.state()));
        let by_call = (from != to).then(|| WalkerEvent::state_changed(from, to));
        events.write_batch(by_call.iter().chain(walker.events()).map(|&event| WalkerMessage { entity, event }));
        hits.write_batch(
            walker.hits().iter().filter_map(|&hit| {
                Some(HitMessage { entity, collider: colliders.collider_entity(hit.collider)?, hit })
            }),
        );
    }
}

pub(crate) fn note_ground(
    mut walkers: Query<(&Controlled<Walker>, &RapierContextEntityLink, &mut WalkerGround), Allow<Disabled>>,
    contexts: Query<(&RapierContextColliders, &RapierRigidBodySet)>,
) {
    for (walker, context, mut ground) in &mut walkers {
        let Ok((colliders, bodies)) = contexts.get(context.0) else { continue };
        let handle = walker.ground().map(|ground| ground.collider);
        ground.set_if_neq(WalkerGround {
            collider: handle.and_then(|handle| colliders.collider_entity(handle)),
            body: handle.and_then(|handle| bodies.rigid_body_entity(colliders.colliders.get(handle)?.parent()?)),
        });
    }
}
