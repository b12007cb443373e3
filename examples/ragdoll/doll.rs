//! A ragdoll of six boxes on rapier's joints, which takes a walker's place for a while.

use footwork::{Controller, Error, Walker};
use rapier3d::prelude::*;

/// Each part's size, and its centre from the feet. The trunk is first.
pub const PARTS: [([f32; 3], [f32; 3]); 6] = [
    ([0.44, 0.6, 0.3], [0.0, 1.1, 0.0]),
    ([0.38, 0.34, 0.34], [0.0, 1.6, 0.0]),
    ([0.13, 0.6, 0.13], [-0.3, 1.05, 0.0]),
    ([0.13, 0.6, 0.13], [0.3, 1.05, 0.0]),
    ([0.17, 0.74, 0.17], [-0.125, 0.41, 0.0]),
    ([0.17, 0.74, 0.17], [0.125, 0.41, 0.0]),
];
/// Where the parts wait while they are not in use.
const STORE: Vector = Vector::new(0.0, -1000.0, 0.0);
/// It is at rest below this many m/s.
const REST_SPEED: f32 = 0.3;

#[derive(Clone)]
pub struct Doll {
    pub parts: [RigidBodyHandle; 6],
}

impl Doll {
    pub fn new(world: &mut PhysicsWorld) -> Self {
        let parts = PARTS.map(|([x, y, z], _)| {
            let body = RigidBodyBuilder::dynamic().translation(STORE).angular_damping(2.0).enabled(false);
            world.insert(body, ColliderBuilder::cuboid(x / 2.0, y / 2.0, z / 2.0).density(400.0)).0
        });
        let trunk = Vector::from(PARTS[0].1);
        for (part, (size, centre)) in parts.into_iter().zip(PARTS).skip(1) {
            // The head is joined at its bottom, and a limb at its top.
            let end = Vector::Y * (0.5 * size[1]).copysign(1.4 - centre[1]);
            let joint =
                SphericalJointBuilder::new().local_anchor1(Vector::from(centre) + end - trunk).local_anchor2(end);
            let axes = [JointAxis::AngX, JointAxis::AngY, JointAxis::AngZ];
            let joint = axes.into_iter().fold(joint, |joint, axis| joint.limits(axis, [-1.0, 1.0]));
            world.insert_impulse_joint(parts[0], part, joint.contacts_enabled(false));
        }
        Self { parts }
    }

    /// Takes the place of `walker`, which a blow has given `velocity` at the height of its head.
    pub fn take_over(&self, world: &mut PhysicsWorld, walker: &mut Walker, velocity: Vector) -> Result<(), Error> {
        walker.suspend(world)?;
        let feet = *world.bodies[walker.body()].position();
        for (part, (_, centre)) in self.parts.into_iter().zip(PARTS) {
            let body = &mut world.bodies[part];
            body.set_enabled(true);
            body.set_position(feet.prepend_translation(centre.into()), true);
            body.set_vels(RigidBodyVelocity::new(velocity * (centre[1] / walker.height()), Vector::ZERO), true);
        }
        Ok(())
    }

    pub fn trunk(&self, world: &PhysicsWorld) -> Vector {
        world.bodies[self.parts[0]].translation()
    }

    pub fn is_at_rest(&self, world: &PhysicsWorld) -> bool {
        self.parts.iter().all(|part| world.bodies[*part].linvel().length() < REST_SPEED)
    }

    /// Stands `walker` up where it lies. If there is no room, it goes on lying.
    pub fn hand_back(&self, world: &mut PhysicsWorld, walker: &mut Walker) -> Result<(), Error> {
        // The walker would otherwise stand on the doll.
        self.set_enabled(world, false);
        let trunk = self.trunk(world);
        walker.resume(world, trunk).inspect_err(|_| self.set_enabled(world, true))?;
        self.put_away(world);
        Ok(())
    }

    pub fn put_away(&self, world: &mut PhysicsWorld) {
        self.set_enabled(world, false);
        self.parts.iter().for_each(|part| world.bodies[*part].set_translation(STORE, false));
    }

    fn set_enabled(&self, world: &mut PhysicsWorld, is_enabled: bool) {
        self.parts.iter().for_each(|part| world.bodies[*part].set_enabled(is_enabled));
    }
}
