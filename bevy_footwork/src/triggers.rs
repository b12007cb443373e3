//! One `Started` and one `Stopped` for a walker in a sensor, though its capsule and its shins each get their own from rapier.

use std::collections::{BTreeMap, BTreeSet};

use bevy::ecs::message::{MessageCursor, MessageRegistry};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::geometry::CollisionEventFlags;
use footwork::Walker;

use crate::controlled::Controlled;
use crate::retraction::Retractor;
use crate::shins::shins_of;

#[derive(Resource, Default)]
pub(crate) struct Triggers {
    /// The first event that the coming step will send.
    cursor: MessageCursor<CollisionEvent>,
    /// The walkers and sensors that have been said to overlap, in order, each with the event that is to end that.
    started: BTreeMap<[Entity; 2], CollisionEvent>,
    /// There is none until an event has been taken back.
    retractor: Option<Retractor<CollisionEvent>>,
}

#[derive(SystemParam)]
pub(crate) struct Overlaps<'w, 's> {
    walkers: Query<'w, 's, (&'static Controlled<Walker>, &'static RapierContextEntityLink)>,
    sensors: Query<'w, 's, &'static RapierColliderHandle, With<Sensor>>,
    contexts:
        Query<'w, 's, (&'static RapierRigidBodySet, &'static RapierContextColliders, &'static RapierContextSimulation)>,
}

impl Overlaps<'_, '_> {
    /// Whether one is a walker, and the other a sensor that any part of it is in.
    fn has(&self, [first, second]: [Entity; 2]) -> bool {
        self.is_in(first, second).or_else(|| self.is_in(second, first)).unwrap_or(false)
    }

    fn is_in(&self, entity: Entity, sensor: Entity) -> Option<bool> {
        let ((walker, context), sensor) = (self.walkers.get(entity).ok()?, self.sensors.get(sensor).ok()?);
        let (bodies, colliders, simulation) = self.contexts.get(context.0).ok()?;
        let mut parts = shins_of((entity, walker), bodies, colliders).into_iter().chain([walker.collider()]);
        Some(parts.any(|part| simulation.narrow_phase.intersection_pair(part, sensor.0) == Some(true)))
    }

    fn has_shins(&self, entity: Entity) -> bool {
        self.walkers.get(entity).is_ok_and(|(walker, _)| walker.config().body.shins)
    }
}

pub(crate) fn mark_first_event(mut triggers: ResMut<Triggers>, events: Res<Messages<CollisionEvent>>) {
    triggers.cursor = events.get_cursor_current();
}

pub(crate) fn merge_events(
    triggers: ResMut<Triggers>,
    mut events: ResMut<Messages<CollisionEvent>>,
    overlaps: Overlaps,
    mut commands: Commands,
) {
    let Triggers { cursor, started, retractor } = triggers.into_inner();
    let mut kept: Vec<_> = cursor.read(&events).copied().collect();
    let (count, mut stopped) = (kept.len(), BTreeSet::new());
    kept.retain(|event| {
        let (CollisionEvent::Started(first, second, flags) | CollisionEvent::Stopped(first, second, flags)) = *event;
        let pair = [first.min(second), first.max(second)];
        match (event, started.contains_key(&pair)) {
            _ if !flags.contains(CollisionEventFlags::SENSOR) => true,
            (CollisionEvent::Started(..), false) if overlaps.has(pair) => {
                started.insert(pair, CollisionEvent::Stopped(first, second, flags | CollisionEventFlags::REMOVED));
                true
            }
            (CollisionEvent::Stopped(..), true) if !overlaps.has(pair) => stopped.insert(pair),
            (_, true) => false,
            // What is left of a walker's are its other collider's, and those of its shins with solids.
            (_, false) => !pair.into_iter().any(|entity| overlaps.has_shins(entity)),
        }
    });
    if kept.len() < count {
        let retractor = retractor.get_or_insert_with(|| {
            commands.queue(expire_old_events);
            default()
        });
        retractor.take_back(&mut events, count);
        events.write_batch(kept);
    }
    started.retain(|pair, _| !stopped.contains(pair));
    // Rapier has no event for shins that have been removed.
    events.write_batch(started.extract_if(.., |pair, _| !overlaps.has(*pair)).map(|(_, stop)| stop));
}

/// bevy_rapier keeps its events for ever, and taking one back copies all that there are. This lets them expire as other messages do.
fn expire_old_events(world: &mut World) {
    let events = world.remove_resource::<Messages<CollisionEvent>>().unwrap_or_default();
    // The game may have registered them already, and twice would drop them early.
    MessageRegistry::deregister_messages::<CollisionEvent>(world);
    MessageRegistry::register_message::<CollisionEvent>(world);
    world.insert_resource(events);
}
