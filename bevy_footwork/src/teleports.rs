//! The two ways to move a walker between ticks: by a call such as `teleport`, and by writing its `Transform`.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::math::Pose;
use footwork::{Controller, Walker};

use crate::bodies::{Bodies, Body, transform_at};
use crate::controlled::Controlled;
use crate::fault::Faults;
use crate::origin::ShiftOrigin;
use crate::physics::FootworkPhysics;
use crate::velocities::CopiedVelocity;

/// A move by less than this share of its height is a nudge, which leaves it its speed.
const LEAST_TELEPORT: f32 = 0.5;

/// Where a walker was at each stage since the last step, to tell what has moved it.
#[derive(Component)]
pub(crate) struct Whereabouts {
    /// As the step and its writeback left them.
    pose: Pose,
    transform: Transform,
    parent: Option<Entity>,
    is_shifted: bool,
    /// Of the body, before rapier's sync. In that, only the `Transform` can move it.
    before_sync: Vec3,
    /// What the sync was given.
    synced: Transform,
}

type Stepped = (Entity, Body, &'static Transform, Option<&'static ChildOf>, Option<&'static mut Whereabouts>);

pub(crate) fn note_after_step(
    mut walkers: Query<Stepped, With<Controlled<Walker>>>,
    bodies: Bodies,
    mut commands: Commands,
) {
    for (entity, body, &transform, parent, known) in &mut walkers {
        let Some(pose) = bodies.pose_of(&body) else { continue };
        let (parent, before_sync) = (parent.map(ChildOf::parent), pose.translation);
        let present = Whereabouts { pose, transform, parent, is_shifted: false, before_sync, synced: transform };
        match known {
            Some(mut known) => *known = present,
            None => _ = commands.entity(entity).try_insert(present),
        }
    }
}

/// Rapier copies the whole of a changed `Transform` into the body, which would undo a call. The call wins, but for a turn.
pub(crate) fn keep_moves_by_calls(
    mut walkers: Query<(Body, &mut Transform, &mut Whereabouts, Option<&ChildOf>)>,
    (bodies, parents): (Bodies, Query<&GlobalTransform>),
) {
    for (body, mut transform, mut known, parent) in &mut walkers {
        let (Some(pose), parent) = (bodies.pose_of(&body), parent.map(ChildOf::parent)) else { continue };
        let will_be_copied = *transform != known.transform || parent != known.parent || known.is_shifted;
        // In a pause rapier writes nothing back, so this is the call's only way into the `Transform`.
        if pose != known.pose && (will_be_copied || !bodies.is_written_back(&body)) {
            let moved = transform_at(&pose, parent.and_then(|parent| parents.get(parent).ok()));
            let is_turned = transform.rotation != known.transform.rotation && parent == known.parent;
            transform.translation = moved.translation;
            transform.rotation = if is_turned { transform.rotation } else { moved.rotation };
        }
        (known.before_sync, known.synced) = (pose.translation, *transform);
    }
}

type Velocities = Option<(&'static Velocity, &'static CopiedVelocity)>;
type Moved = (Entity, &'static mut Controlled<Walker>, &'static RapierContextEntityLink, &'static Whereabouts);

/// One whose `Transform` was set far away starts at rest, unless the game has set its `Velocity` as well.
pub(crate) fn teleport_those_moved(
    mut walkers: Query<(Moved, &GlobalTransform, Velocities)>,
    mut physics: FootworkPhysics,
    mut faults: Faults,
) {
    for ((entity, mut walker, context, known), transform, velocities) in &mut walkers {
        let least = LEAST_TELEPORT * walker.config().body.height;
        if transform.translation().distance(known.before_sync) <= least {
            continue;
        }
        physics.try_for((entity, context.0), &mut faults, |physics| {
            // After a call it is the `Transform` that is out of date.
            match walker.feet(physics.view().bodies()).filter(|feet| feet.distance(known.before_sync) > least) {
                Some(feet) => walker.teleport_moving(physics, feet, Vec3::ZERO, velocity_given(velocities)),
                None => Ok(()),
            }
        });
    }
}

fn velocity_given(velocities: Option<(&Velocity, &CopiedVelocity)>) -> Vec3 {
    let given = velocities.filter(|(velocity, copied)| copied.is_overridden_by(velocity));
    given.map_or(Vec3::ZERO, |(velocity, _)| velocity.linear)
}

/// Steering comes after rapier's sync, so the writeback would wipe out a move or a turn that is made there.
pub(crate) fn keep_moves_in_steering(
    mut walkers: Query<(Moved, &Transform, Option<&ChildOf>, Velocities)>,
    parents: Query<&GlobalTransform>,
    mut physics: FootworkPhysics,
    mut faults: Faults,
) {
    for ((entity, mut walker, context, known), transform, parent, velocities) in &mut walkers {
        let (shift, is_turned) =
            (transform.translation - known.synced.translation, transform.rotation != known.synced.rotation);
        if shift == Vec3::ZERO && !is_turned {
            continue;
        }
        let parent = parent.and_then(|parent| parents.get(parent.parent()).ok()).copied().unwrap_or_default();
        let (place, shift) = (parent * *transform, parent.affine().transform_vector3(shift));
        if shift.length() > LEAST_TELEPORT * walker.config().body.height {
            let facing = place.rotation() * walker.config().body.local_forward;
            physics.try_for((entity, context.0), &mut faults, |physics| {
                walker.teleport_moving(physics, place.translation(), facing, velocity_given(velocities))
            });
        } else if shift.is_finite() && place.rotation().is_finite() {
            physics.edit_body(context.0, walker.body(), |body| {
                // A call may have moved the body since the `Transform` was written, so the nudge adds to that.
                let rotation = if is_turned { place.rotation() } else { *body.rotation() };
                body.set_position(Pose::from_parts(body.translation() + shift, rotation), true);
            });
        }
    }
}

pub(crate) fn shift(event: On<ShiftOrigin>, mut walkers: Query<(&mut Whereabouts, Has<ChildOf>), Allow<Disabled>>) {
    for (mut known, has_parent) in &mut walkers {
        known.pose.translation += event.offset();
        if !has_parent {
            known.transform.translation += event.offset();
            known.synced.translation += event.offset();
        }
        known.is_shifted = true;
    }
}
