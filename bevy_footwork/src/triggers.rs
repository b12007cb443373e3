//! One `Started` and one `Stopped` for a walker in a sensor, though its capsule and its shins each get their own from rapier.

use bevy::ecs::message::MessageCursor;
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
    /// The walkers and sensors that have been said to overlap, as they were named then.
    started: Vec<[Entity; 2]>,
    retractor: Retractor<CollisionEvent>,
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
) {
    let Triggers { cursor, started, retractor } = triggers.into_inner();
    let sent: Vec<_> = cursor.read(&events).copied().collect();
    let mut kept = sent.clone();
    kept.retain(|event| {
        let (CollisionEvent::Started(first, second, flags) | CollisionEvent::Stopped(first, second, flags)) = *event;
        let pair = [first, second];
        let known = started.iter().position(|it| *it == pair || *it == [second, first]);
        match (event, known) {
            _ if !flags.contains(CollisionEventFlags::SENSOR) => true,
            (CollisionEvent::Started(..), None) if overlaps.has(pair) => {
                started.push(pair);
                true
            }
            // What is left of a walker's are its other collider's, and those of its shins with solids.
            (_, None) => !pair.into_iter().any(|entity| overlaps.has_shins(entity)),
            (_, Some(_)) => false,
        }
    });
    // A stop is told from the overlap itself, as rapier has no event for shins that have been removed.
    let ended = started.extract_if(.., |pair| !overlaps.has(*pair)).map(|[first, second]| {
        let is_its_stop = |event: &&CollisionEvent| {
            matches!(**event, CollisionEvent::Stopped(a, b, _) if [a, b] == [first, second] || [b, a] == [first, second])
        };
        let removal = CollisionEvent::Stopped(first, second, CollisionEventFlags::SENSOR | CollisionEventFlags::REMOVED);
        sent.iter().find(is_its_stop).copied().unwrap_or(removal)
    });
    kept.extend(ended);
    if kept.len() < sent.len() || sent.iter().any(|event| !kept.contains(event)) {
        retractor.take_back(&mut events, sent.len());
        events.write_batch(kept);
    } else {
        events.write_batch(kept.into_iter().filter(|event| !sent.contains(event)));
    }
}
