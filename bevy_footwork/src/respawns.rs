//! Taking a walker whose `Transform` was set far away to have been teleported.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use footwork::{Controller, Walker};

use crate::controlled::Controlled;
use crate::fault::Faults;
use crate::physics::FootworkPhysics;
use crate::velocities::CopiedVelocity;

/// A move by less than this share of its height is a nudge, which leaves it its speed.
const LEAST_TELEPORT: f32 = 0.5;

/// Where the walkers' bodies were before rapier's sync, in which only their `Transform`s can move them.
#[derive(Resource, Default)]
pub(crate) struct PlacesBeforeSync(Vec<(Entity, Vec3)>);

pub(crate) fn note_places(
    walkers: Query<(Entity, &Controlled<Walker>, &RapierContextEntityLink)>,
    contexts: Query<&RapierRigidBodySet>,
    mut places: ResMut<PlacesBeforeSync>,
) {
    places.0.clear();
    places.0.extend(walkers.iter().filter_map(|(entity, walker, context)| {
        Some((entity, contexts.get(context.0).ok()?.bodies.get(walker.body())?.translation()))
    }));
}

type Velocities = Option<(&'static Velocity, &'static CopiedVelocity)>;

/// It starts at rest, unless the game has set its `Velocity` as well.
pub(crate) fn teleport_those_moved(
    mut walkers: Query<(&mut Controlled<Walker>, &RapierContextEntityLink, &GlobalTransform, Velocities)>,
    places: Res<PlacesBeforeSync>,
    mut physics: FootworkPhysics,
    mut faults: Faults,
) {
    for &(entity, before) in &places.0 {
        let Ok((mut walker, context, transform, velocities)) = walkers.get_mut(entity) else { continue };
        let least = LEAST_TELEPORT * walker.config().body.height;
        if transform.translation().distance(before) <= least {
            continue;
        }
        let given = velocities.filter(|(velocity, copied)| copied.is_overridden_by(velocity));
        let velocity = given.map_or(Vec3::ZERO, |(velocity, _)| velocity.linear);
        physics.try_for((entity, context.0), &mut faults, |physics| {
            // After a call to `teleport` it is the `Transform` that is out of date.
            match walker.feet(physics.view().bodies()).filter(|feet| feet.distance(before) > least) {
                Some(feet) => walker.teleport_moving(physics, feet, Vec3::ZERO, velocity),
                None => Ok(()),
            }
        });
    }
}
