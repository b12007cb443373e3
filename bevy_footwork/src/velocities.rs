//! Keeping a `Velocity` component from undoing what was done to its body between two steps.
//!
//! Rapier's writeback marks the component as changed, so its next sync copies that into the body again.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

/// The body's velocity as it was last copied into the `Velocity`. If the two differ, the game has set that since.
#[derive(Component)]
pub(crate) struct CopiedVelocity(Velocity);

impl CopiedVelocity {
    pub fn is_overridden_by(&self, velocity: &Velocity) -> bool {
        self.0 != *velocity
    }
}

type Body = (&'static RapierRigidBodyHandle, &'static RapierContextEntityLink);

fn velocity_of(
    (handle, context): (&RapierRigidBodyHandle, &RapierContextEntityLink),
    contexts: &Query<&RapierRigidBodySet>,
) -> Option<Velocity> {
    let body = contexts.get(context.0).ok()?.bodies.get(handle.0)?;
    Some(Velocity { linear: body.linvel(), angular: body.angvel() })
}

pub(crate) fn note_after_step(
    mut bodies: Query<(Entity, Body, Option<&mut CopiedVelocity>), (With<Velocity>, Without<RigidBodyDisabled>)>,
    contexts: Query<&RapierRigidBodySet>,
    mut commands: Commands,
) {
    for (entity, body, copied) in &mut bodies {
        match (velocity_of(body, &contexts), copied) {
            (Some(velocity), Some(mut copied)) => copied.0 = velocity,
            (Some(velocity), None) => _ = commands.entity(entity).try_insert(CopiedVelocity(velocity)),
            (None, _) => {}
        }
    }
}

pub(crate) fn copy_before_sync(
    mut bodies: Query<(Body, &mut Velocity, &mut CopiedVelocity)>,
    contexts: Query<&RapierRigidBodySet>,
) {
    for (body, mut velocity, mut copied) in &mut bodies {
        if let Some(present) = velocity_of(body, &contexts).filter(|_| !copied.is_overridden_by(&velocity)) {
            velocity.set_if_neq(present);
            copied.0 = present;
        }
    }
}
