//! Drawing bodies between two fixed ticks.
//!
//! After the fixed loop, each moving body's `Transform` is set between its last two poses. Before the next loop it is put
//! back, so that rapier and the game's fixed systems see only the true one.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::math::Pose;

use crate::bodies::{Bodies, Body, transform_at};
use crate::origin::ShiftOrigin;

/// Leaves this body's `Transform` at its last tick's pose, for a game that draws it some other way.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_footwork"]
pub struct Unsmoothed;

#[derive(Component)]
pub(crate) struct Smoothing {
    /// The poses to draw at the start and at the end of the last tick, in the world.
    pub poses: [Pose; 2],
    /// Where the last step left the body.
    stepped: Pose,
    translation: SmoothedValue<Vec3>,
    rotation: SmoothedValue<Quat>,
}

/// The two halves of a `Transform` are kept apart, as a game may turn a body in every frame and leave it to move.
#[derive(Default)]
struct SmoothedValue<T> {
    /// What the fixed loop left and what was drawn instead, until the next loop.
    swap: Option<(T, T)>,
    /// Whether the game has set it outside the loop: since the last tick, and in the frames before that tick.
    is_edited: bool,
    was_edited: bool,
}

impl<T: Copy + PartialEq> SmoothedValue<T> {
    /// What to put back in the place of `present`. That is nothing if the game has set it.
    fn take_back(&mut self, present: T) -> T {
        let Some((ticked, drawn)) = self.swap.take() else { return present };
        self.is_edited |= present != drawn;
        if present == drawn { ticked } else { present }
    }

    /// A game that adds to the value in each frame would lose ground if it were handed one that lags.
    fn draw(&mut self, ticked: T, between: Option<T>) -> T {
        let drawn = between.filter(|_| !self.is_edited && !self.was_edited).unwrap_or(ticked);
        self.swap = Some((ticked, drawn));
        drawn
    }

    fn begin_tick(&mut self) {
        self.was_edited = std::mem::take(&mut self.is_edited);
    }
}

/// A tick is drawn from where the body is just before it, so a teleport does not smear.
pub(crate) fn note_start(
    mut entities: Query<(Entity, Body, &RigidBody, Option<&mut Smoothing>), Without<Unsmoothed>>,
    bodies: Bodies,
    mut commands: Commands,
) {
    for (entity, body, kind, smoothing) in &mut entities {
        match (smoothing, bodies.pose_of(&body)) {
            (Some(mut smoothing), Some(pose)) => {
                smoothing.poses = [pose; 2];
                smoothing.translation.begin_tick();
                smoothing.rotation.begin_tick();
            }
            (None, Some(pose)) if *kind != RigidBody::Fixed => {
                let (translation, rotation) = default();
                commands.entity(entity).try_insert(Smoothing {
                    poses: [pose; 2],
                    stepped: pose,
                    translation,
                    rotation,
                });
            }
            _ => {}
        }
    }
}

pub(crate) fn note_end(mut entities: Query<(Body, &mut Smoothing), Without<Unsmoothed>>, bodies: Bodies) {
    for (body, mut smoothing) in &mut entities {
        // In a pause rapier writes nothing back, so the `Transform` stays where the last step left it.
        if let Some(pose) = bodies.pose_of(&body).filter(|_| bodies.is_written_back(&body)) {
            (smoothing.poses[1], smoothing.stepped) = (pose, pose);
        }
    }
}

pub(crate) fn put_back(mut entities: Query<(&mut Transform, &mut Smoothing), Allow<Disabled>>) {
    for (mut transform, mut smoothing) in &mut entities {
        let translation = smoothing.translation.take_back(transform.translation);
        let rotation = smoothing.rotation.take_back(transform.rotation);
        transform.set_if_neq(Transform { translation, rotation, ..*transform });
    }
}

pub(crate) fn draw(
    mut entities: Query<(Body, &mut Transform, &mut Smoothing, Option<&ChildOf>), Without<Unsmoothed>>,
    (bodies, parents): (Bodies, Query<&GlobalTransform>),
    time: Res<Time<Fixed>>,
) {
    for (body, mut transform, mut smoothing, parent) in &mut entities {
        let [start, end] = smoothing.poses;
        let pose = match bodies.pose_of(&body) {
            // It has been teleported since the step, which the game should see at once.
            Some(pose) if pose != smoothing.stepped => Some(pose),
            _ if start == end && end == smoothing.stepped => None,
            _ => Some(start.lerp(&end, time.overstep_fraction().min(1.0))),
        };
        let parent = parent.and_then(|parent| parents.get(parent.parent()).ok());
        let local = pose.map(|pose| transform_at(&pose, parent));
        let translation = smoothing.translation.draw(transform.translation, local.map(|it| it.translation));
        let rotation = smoothing.rotation.draw(transform.rotation, local.map(|it| it.rotation));
        transform.set_if_neq(Transform { translation, rotation, ..*transform });
    }
}

pub(crate) fn shift(event: On<ShiftOrigin>, mut entities: Query<(&mut Smoothing, Has<ChildOf>), Allow<Disabled>>) {
    for (smoothing, has_parent) in &mut entities {
        let Smoothing { poses: [start, end], stepped, translation, .. } = smoothing.into_inner();
        let of_root = translation.swap.iter_mut().filter(|_| !has_parent).flat_map(|(ticked, drawn)| [ticked, drawn]);
        let in_world = [start, end, stepped].map(|pose| &mut pose.translation);
        of_root.chain(in_world).for_each(|point| *point += event.offset());
    }
}
