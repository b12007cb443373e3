//! Walkers' weight on a body that has an `ExternalForce`.

use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use bevy_rapier3d::prelude::ExternalForce;

use crate::reports::WalkerGround;

/// Setting an `ExternalForce` wipes the body's other forces. Walkers cannot always tell when that has happened now and
/// then, so under them it is made to happen every tick, and once more after they leave.
pub(crate) fn renew_under_walkers(
    grounds: Query<&WalkerGround>,
    mut forces: Query<&mut ExternalForce>,
    mut ridden: Local<EntityHashSet>,
) {
    if forces.is_empty() {
        return;
    }
    let ridden_before = std::mem::replace(&mut *ridden, grounds.iter().filter_map(|ground| ground.body).collect());
    for &entity in ridden.union(&ridden_before) {
        if let Ok(mut force) = forces.get_mut(entity) {
            force.set_changed();
        }
    }
}
