//! Rapier's half of a save. Its own format is tied to its version, so a scene is rebuilt and its bodies are put right.

use serde::{Deserialize, Serialize};

use crate::rig::*;

#[derive(Serialize, Deserialize)]
pub struct Bodies(Vec<Body>);

#[derive(Serialize, Deserialize)]
struct Body {
    index: u32,
    translation: [Real; 3],
    rotation: [Real; 4],
    linvel: [Real; 3],
    angvel: [Real; 3],
    force: [Real; 3],
    torque: [Real; 3],
    is_asleep: bool,
}

impl Bodies {
    pub fn of(world: &PhysicsWorld) -> Self {
        let record = |(handle, body): (RigidBodyHandle, &RigidBody)| Body {
            index: handle.into_raw_parts().0,
            translation: body.translation().into(),
            rotation: body.rotation().to_array(),
            linvel: body.linvel().into(),
            angvel: body.angvel().into(),
            force: body.user_force().into(),
            torque: body.user_torque().into(),
            is_asleep: body.is_dynamic() && body.is_sleeping(),
        };
        Self(world.bodies.iter().map(record).collect())
    }

    /// Makes a newly built scene's bodies as they were, and removes those that had gone.
    pub fn put_into(&self, world: &mut PhysicsWorld) {
        let handles: Vec<_> = world.bodies.iter().map(|(handle, _)| handle).collect();
        let saved = |handle: RigidBodyHandle| self.0.iter().find(|body| body.index == handle.into_raw_parts().0);
        // A step moves the colliders and indexes them. It moves the bodies too, so those are put right again.
        for is_last in [false, true] {
            for &handle in &handles {
                match saved(handle) {
                    Some(saved) => saved.put_into(&mut world.bodies[handle]),
                    None => _ = world.remove_body(handle),
                }
            }
            if !is_last {
                let dt = std::mem::replace(&mut world.integration_parameters.dt, 1.0e-6);
                world.step();
                world.integration_parameters.dt = dt;
            }
        }
    }
}

impl Body {
    fn put_into(&self, body: &mut RigidBody) {
        body.set_position(Pose::from_parts(self.translation.into(), Rotation::from_array(self.rotation)), true);
        body.set_linvel(self.linvel.into(), true);
        body.set_angvel(self.angvel.into(), true);
        body.reset_forces(true);
        body.reset_torques(true);
        body.add_force(self.force.into(), true);
        body.add_torque(self.torque.into(), true);
        if self.is_asleep {
            body.sleep();
        }
    }
}

/// The body that was inserted at this place in the order.
pub fn nth_body(index: u32) -> RigidBodyHandle {
    RigidBodyHandle::from_raw_parts(index, 0)
}
