//! A character that rapier's own controller moves.

use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::prelude::*;

/// It is the size of a default walker.
pub struct KinematicWalker {
    pub body: RigidBodyHandle,
    controller: KinematicCharacterController,
    /// In m/s, upwards.
    rise: Real,
}

impl KinematicWalker {
    /// It cannot see the ground until a step has indexed that.
    pub fn spawn(world: &mut PhysicsWorld, feet: Vector, steps_up: bool) -> Self {
        let body = RigidBodyBuilder::kinematic_position_based().translation(feet + Vector::Y * 0.05);
        let (body, _) = world.insert(body, ColliderBuilder::capsule_y(0.6, 0.3).translation(Vector::Y * 0.9));
        let autostep = CharacterAutostep { max_height: CharacterLength::Absolute(0.4), ..CharacterAutostep::default() };
        let controller = KinematicCharacterController { autostep: steps_up.then_some(autostep), ..Default::default() };
        Self { body, controller, rise: 0.0 }
    }

    /// It falls from rest in each tick that it stands.
    pub fn walk(&mut self, world: &mut PhysicsWorld, velocity: Vector) {
        let (dt, body) = (world.integration_parameters.dt, &world.bodies[self.body]);
        let collider = &world.colliders[body.colliders()[0]];
        let queries = world.query_pipeline_with_filter(QueryFilter::new().exclude_rigid_body(self.body));
        self.rise += world.gravity.y * dt;
        let wanted = velocity.with_y(self.rise) * dt;
        let moved = self.controller.move_shape(dt, &queries, collider.shape(), collider.position(), wanted, |_| ());
        if moved.grounded {
            self.rise = 0.0;
        }
        let next = body.translation() + moved.translation;
        world.bodies[self.body].set_next_kinematic_translation(next);
    }
}
