//! What walkers carry.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy_rapier3d::prelude::{RapierContextEntityLink, RapierContextJoints, RapierRigidBodySet};
use bevy_rapier3d::rapier::dynamics::RigidBodyHandle;
use footwork::{Ability, Carry, Controller, Movement, Senses, Walker};

use crate::abilities::Uses;
use crate::controlled::Controlled;

/// The body of the walker that each entity is on a joint with. Contact hooks cannot look at the joints during a step.
#[derive(Resource, Default, Deref)]
pub(crate) struct Carriers(EntityHashMap<RigidBodyHandle>);

pub(crate) fn note_carriers(
    walkers: Query<(&Controlled<Walker>, &RapierContextEntityLink)>,
    contexts: Query<(&RapierRigidBodySet, &RapierContextJoints)>,
    mut carriers: ResMut<Carriers>,
) {
    carriers.0.clear();
    for (walker, context) in &walkers {
        let Ok((bodies, joints)) = contexts.get(context.0) else { continue };
        let ends = joints.impulse_joints.attached_joints(walker.body()).flat_map(|(first, second, ..)| [first, second]);
        let loads = ends.filter(|end| *end != walker.body()).filter_map(|load| bodies.rigid_body_entity(load));
        carriers.0.extend(loads.map(|load| (load, walker.body())));
    }
}

/// An ability for one tick, as only an ability can let go of a load.
#[derive(Default)]
pub(crate) struct DropLoad {
    is_done: bool,
}

impl Ability for DropLoad {
    fn act(&mut self, _: &Senses<'_>, movement: &mut Movement<'_>) {
        movement.drop_load();
        self.is_done = true;
    }
}

pub(crate) fn drop_with_carry(event: On<Remove<Uses<Carry>>>, carries: Query<&Uses<Carry>>, mut commands: Commands) {
    if carries.get(event.entity).is_ok_and(|carry| carry.load().is_some()) {
        commands.entity(event.entity).try_insert(Uses(DropLoad::default()));
    }
}

pub(crate) fn end_drops(drops: Query<(Entity, &Uses<DropLoad>)>, mut commands: Commands) {
    for (entity, _) in drops.iter().filter(|(_, drop)| drop.is_done) {
        commands.entity(entity).try_remove::<Uses<DropLoad>>();
    }
}
