//! What joints mean to a controller.

use rapier3d::prelude::*;

use crate::{Error, View};

const IN_MULTIBODY: &str = "it is part of a multibody, which ignores the velocities of its links";

/// The solver cannot hold a body still under more than this many times its own mass. So it carries no more either.
pub(crate) const MOST_MASS_RATIO: Real = 10.0;

/// A dynamic body that a rigid joint fixes to another.
pub(crate) struct Carried<'a> {
    pub handle: RigidBodyHandle,
    pub body: &'a RigidBody,
    /// Its pose in its carrier's frame.
    pub offset: Pose,
}

fn is_rigid(joint: &ImpulseJoint) -> bool {
    joint.data.is_enabled() && joint.data.locked_axes == JointAxesMask::LOCKED_FIXED_AXES
}

/// Another walker is not, nor is scenery.
fn is_free_to_turn(body: &RigidBody) -> bool {
    body.is_dynamic() && !body.locked_axes().contains(LockedAxes::ROTATION_LOCKED)
}

impl<'a> View<'a> {
    pub(crate) fn has_joints(&self) -> bool {
        self.joints.is_some()
    }

    /// Whether a joint could make `body` into a load: it is free to move and turn, and has no other.
    pub(crate) fn is_loose(&self, body: RigidBodyHandle) -> bool {
        self.bodies.get(body).is_some_and(|body| is_free_to_turn(body) && body.is_enabled()) && !self.is_jointed(body)
    }

    /// Whether any joint holds `body`.
    pub(crate) fn is_jointed(&self, body: RigidBodyHandle) -> bool {
        self.is_in_multibody(body) || self.has_impulse_joint(body)
    }

    #[inline]
    pub(crate) fn is_in_multibody(&self, body: RigidBodyHandle) -> bool {
        self.joints.is_some_and(|(_, multibodies)| multibodies.rigid_body_link(body).is_some())
    }

    #[inline]
    pub(crate) fn check_free_of_multibody(&self, body: RigidBodyHandle) -> Result<(), Error> {
        if self.is_in_multibody(body) { Err(Error::UnfitBody { body, reason: IN_MULTIBODY }) } else { Ok(()) }
    }

    /// Whether a joint between two bodies turns their contacts off, or makes the two one. That of a new load counts already.
    #[inline]
    pub(crate) fn joint_hides(&self, first: RigidBodyHandle, second: RigidBodyHandle) -> bool {
        self.picked_up.is_some_and(|load| load == first || load == second)
            || self.joints.is_some_and(|(joints, _)| {
                joints.joints_between(first, second).any(|(_, joint)| !joint.data.contacts_enabled || is_rigid(joint))
            })
    }

    #[inline]
    pub(crate) fn has_impulse_joint(&self, body: RigidBodyHandle) -> bool {
        self.joints.is_some_and(|(joints, _)| !joints.is_empty() && joints.attached_joints(body).next().is_some())
    }

    /// Whether `body` has a joint to something that it does not carry.
    pub(crate) fn is_tethered(&self, body: RigidBodyHandle) -> bool {
        self.joints_of(body).count() > self.carried_by(body).count()
    }

    pub(crate) fn carried_by(&self, carrier: RigidBodyHandle) -> impl Iterator<Item = Carried<'a>> + use<'a> {
        let (bodies, joints) = (self.bodies, self.joints);
        self.joints_of(carrier).filter(|(_, _, joint)| is_rigid(joint)).filter_map(move |(first, second, joint)| {
            let (handle, offset) = match first == carrier {
                true => (second, joint.data.local_frame1 * joint.data.local_frame2.inverse()),
                false => (first, joint.data.local_frame2 * joint.data.local_frame1.inverse()),
            };
            let body = bodies.get(handle).filter(|body| is_free_to_turn(body) && body.is_enabled())?;
            // With a second carrier, it would be moved twice.
            let others = joints?.0.attached_joints(handle).filter(|(.., joint)| is_rigid(joint));
            let mut others = others.flat_map(|(first, second, ..)| [first, second]).filter(|other| *other != carrier);
            others.all(|other| bodies.get(other).is_none_or(is_free_to_turn)).then_some(())?;
            (body.mass() <= MOST_MASS_RATIO * bodies.get(carrier)?.mass()).then_some(Carried { handle, body, offset })
        })
    }

    pub(super) fn joints_of(
        &self,
        body: RigidBodyHandle,
    ) -> impl Iterator<Item = (RigidBodyHandle, RigidBodyHandle, &'a ImpulseJoint)> + use<'a> {
        let attached = self.joints.into_iter().flat_map(move |(joints, _)| joints.attached_joints(body));
        attached.map(|(first, second, _, joint)| (first, second, joint)).filter(|(_, _, joint)| joint.data.is_enabled())
    }
}
