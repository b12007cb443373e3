//! The joint by which a walker holds what it has picked up.

use rapier3d::prelude::*;

use crate::{Error, Physics, View};

/// The `user_data` that tells this joint from the game's own.
const MARK: u128 = u128::from_be_bytes(*b"footwork carries");

/// To be taken for a restored walker's load, a loose body must be within this many metres of that load's place. To
/// be taken for it rather than what the walker holds, it must be right there.
const NEAR_ITS_PLACE: Real = 0.6;
const AT_ITS_PLACE: Real = 0.05;

/// A change to what a body holds.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Grip {
    /// Fixes `load` to it, and moves that by `shift`, in the world.
    Hold {
        load: RigidBodyHandle,
        shift: Vector,
    },
    Release,
}

impl View<'_> {
    /// The joint by which `carrier` holds something, and what that is.
    #[inline]
    pub(crate) fn grip_of(&self, carrier: RigidBodyHandle) -> Option<(ImpulseJointHandle, RigidBodyHandle)> {
        let (joints, _) = self.joints.filter(|(joints, _)| !joints.is_empty())?;
        let mut grips = joints
            .attached_joints(carrier)
            .filter(|(first, .., joint)| *first == carrier && joint.data.user_data == MARK);
        grips.next().map(|(_, load, handle, _)| (handle, load))
    }

    /// Where `carrier` holds its load, in its own frame.
    pub(crate) fn place_of_load(&self, carrier: RigidBodyHandle) -> Option<Pose> {
        let (joint, _) = self.grip_of(carrier)?;
        Some(self.joints?.0.get(joint)?.data.local_frame1)
    }

    /// The body that `carrier` is taken to have held at `point`, at another time or in another world.
    fn load_that_was_at(&self, carrier: RigidBodyHandle, point: Vector) -> Option<RigidBodyHandle> {
        let mut nearest = self.grip_of(carrier).map_or((NEAR_ITS_PLACE, None), |(_, held)| (AT_ITS_PLACE, Some(held)));
        self.each_collider_near(&Aabb::from_half_extents(point, Vector::splat(NEAR_ITS_PLACE)), |_, collider| {
            if let Some(body) = collider.parent().filter(|body| self.is_loose(*body)) {
                let distance = self.bodies[body].translation().distance(point);
                if distance < nearest.0 {
                    nearest = (distance, Some(body));
                }
            }
        });
        nearest.1
    }

    /// For the tick in which `carrier` changes its `grip`. A new load must stop it at once, though there is no joint yet.
    pub(crate) fn with_grip(mut self, carrier: RigidBodyHandle, grip: Option<Grip>) -> Self {
        if let Some(Grip::Hold { load, .. }) = grip {
            self.picked_up = Some(load).filter(|_| self.grip_of(carrier).is_none_or(|(_, held)| held != load));
        }
        self
    }
}

impl Physics<'_> {
    /// Like [`put`](Self::put), but `carrier` then holds a load at `place` in its frame, or nothing. What it lets go of
    /// stays where it is. Without a body that could be that load, its hands are empty.
    pub(crate) fn put_holding(
        &mut self,
        carrier: RigidBodyHandle,
        pose: Pose,
        velocity: RigidBodyVelocity<Real>,
        place: Option<Pose>,
    ) -> Result<(), Error> {
        let place = place.filter(|_| self.joints_mut().is_some()).map(|place| pose * place);
        let load = place.and_then(|place| self.view().load_that_was_at(carrier, place.translation));
        Grip::Release.apply(carrier, self)?;
        self.put(carrier, pose, velocity);
        let Some((load, place)) = load.zip(place) else { return Ok(()) };
        self.put_alone(load, place, velocity);
        Grip::Hold { load, shift: Vector::ZERO }.apply(carrier, self)?;
        // A new hold takes the spin out of a load, but this one was turning with its carrier.
        self.bodies[load].set_vels(velocity, true);
        Ok(())
    }
}

impl Grip {
    #[cold]
    pub fn apply(self, carrier: RigidBodyHandle, physics: &mut Physics<'_>) -> Result<(), Error> {
        let view = physics.view();
        let (mut held, pose) =
            (view.grip_of(carrier), *view.bodies.get(carrier).ok_or(Error::BodyMissing(carrier))?.position());
        let wanted = match self {
            Self::Hold { load, shift } => view.bodies.get(load).map(|body| (load, shift, *body.position())),
            Self::Release => None,
        };
        // Another walker may have picked it up in this very tick.
        let wanted = wanted.filter(|(load, ..)| held.is_some_and(|(_, held)| held == *load) || !view.is_jointed(*load));
        let no_joints = Error::UnfitBody { body: carrier, reason: NO_JOINTS };
        let dropped = held.take_if(|(_, held)| wanted.is_none_or(|(load, ..)| load != *held));
        if let Some((joint, load)) = dropped {
            physics.joints_mut().ok_or(no_joints.clone())?.remove(joint, true);
            // The spin of a quick turn would make it tumble away.
            physics.bodies[load].set_angvel(Vector::ZERO, true);
        }
        let Some((load, shift, load_pose)) = wanted else { return Ok(()) };
        if held.is_none() {
            // Left to the joint, a runner would be jerked back by what it snatches up.
            let own = RigidBodyVelocity::new(physics.bodies[carrier].linvel(), Vector::ZERO);
            physics.bodies[load].set_vels(own, true);
        }
        let joints = physics.joints_mut().ok_or(no_joints)?;
        let handle = held.map_or_else(
            || {
                let mut joint = GenericJoint::from(
                    FixedJointBuilder::new().local_frame1(pose.inv_mul(&load_pose)).contacts_enabled(false),
                );
                joint.user_data = MARK;
                joints.insert(carrier, load, joint, true)
            },
            |(joint, _)| joint,
        );
        if let Some(joint) = joints.get_mut(handle, true).filter(|_| shift != Vector::ZERO) {
            joint.data.local_frame1.translation += pose.rotation.inverse() * shift;
            // Left to the joint, that would pull the walker as far as the load.
            physics.put_alone(load, load_pose.append_translation(shift), *physics.bodies[load].vels());
        }
        Ok(())
    }
}

const NO_JOINTS: &str = "it can pick things up only in a `PhysicsWorld`, or with `Physics::with_joints_mut`";
