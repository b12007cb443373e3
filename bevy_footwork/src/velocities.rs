//! Keeping a `Velocity` component from undoing what was done to its body between two steps.
//!
//! Rapier's writeback marks the component as changed, so its next sync copies that into the body again.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use crate::bodies::{Bodies, Body, BodyItem};

/// The body's velocity as it was last copied into the `Velocity`. If the two differ, the game has set that since.
#[derive(Component)]
pub(crate) struct CopiedVelocity(Velocity);

impl CopiedVelocity {
    pub fn is_overridden_by(&self, velocity: &Velocity) -> bool {
        self.0 != *velocity
    }
}

fn velocity_of(body: &BodyItem<'_, '_>, bodies: &Bodies) -> Option<Velocity> {
    bodies.get(body).map(|body| Velocity { linear: body.linvel(), angular: body.angvel() })
}

type WrittenBack = (With<Velocity>, Without<RigidBodyDisabled>);

pub(crate) fn note_after_step(
    mut entities: Query<(Entity, Body, Option<&mut CopiedVelocity>), WrittenBack>,
    bodies: Bodies,
    mut commands: Commands,
) {
    for (entity, body, copied) in &mut entities {
        match (velocity_of(&body, &bodies).filter(|_| bodies.is_written_back(&body)), copied) {
            (Some(velocity), Some(mut copied)) => copied.0 = velocity,
            (Some(velocity), None) => _ = commands.entity(entity).try_insert(CopiedVelocity(velocity)),
            (None, _) => {}
        }
    }
}

pub(crate) fn copy_before_sync(mut entities: Query<(Body, &mut Velocity, &mut CopiedVelocity)>, bodies: Bodies) {
    for (body, mut velocity, mut copied) in &mut entities {
        if let Some(present) = velocity_of(&body, &bodies).filter(|_| !copied.is_overridden_by(&velocity)) {
            velocity.set_if_neq(present);
            copied.0 = present;
        }
    }
}
