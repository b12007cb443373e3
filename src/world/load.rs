//! Weight that one body puts on another without touching it.

use rapier3d::prelude::*;

use super::tally::marks_in;
use crate::check;
use crate::packed::packed;

/// A lasting force on a dynamic body, such as a walker's weight on a seesaw.
///
/// Rapier keeps a force until it is taken off again, so a controller remembers its load and hands it back to
/// [`Plan::with_load`](crate::Plan::with_load). The game's own forces on the body are left alone.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Load {
    pub(crate) body: RigidBodyHandle,
    pub(crate) force: Vector,
    pub(crate) torque: Vector,
}

packed!(struct Load { body, force, torque } if Load::is_finite);

impl Load {
    /// A `force` in newtons on `body`, acting at `arm` metres from its centre of mass. Both are in world axes.
    pub fn new(body: RigidBodyHandle, force: impl Into<Vector>, arm: impl Into<Vector>) -> Self {
        let force = force.into();
        Self { body, force, torque: arm.into().cross(force) }
    }

    pub(crate) fn is_finite(&self) -> bool {
        check::is_sane(self.force * 1.0e-6) && check::is_sane(self.torque * 1.0e-9)
    }

    /// Whether `other` is this load, give or take a shift of `distance`.
    pub(crate) fn is_near(&self, other: &Self, distance: Real) -> bool {
        let size = self.force.length();
        self.body == other.body
            && self.force.distance(other.force) <= 1.0e-3 * size
            && self.torque.distance(other.torque) <= distance * size
    }

    pub(crate) fn put_on(&self, bodies: &mut RigidBodySet) {
        if let Some(body) = bodies.get_mut(self.body) {
            body.add_force(self.force, true);
            body.add_torque(self.torque, true);
        }
    }

    /// With `keeps_marks`, the riders' tallies stay even if nothing else is left on the body.
    pub(crate) fn take_off(&self, bodies: &mut RigidBodySet, keeps_marks: bool) {
        let Some(body) = bodies.get_mut(self.body) else { return };
        // Rapier keeps the forces on a body that has been frozen, but will change them only on a dynamic one.
        let body_type = body.body_type();
        body.set_body_type(RigidBodyType::Dynamic, false);
        // What the game has reset must not be taken off again. Rounding leaves a trace when loads have shared a body.
        let trace = 1.0e-4 * self.force.length();
        let marks = |sum: Vector| if keeps_marks { marks_in(sum) } else { Vector::ZERO };
        if body.user_force() != Vector::ZERO {
            body.add_force(-self.force, true);
            if body.user_force().length() <= trace {
                let marks = marks(body.user_force());
                body.reset_forces(false);
                body.add_force(marks, false);
            }
        }
        if body.user_torque() != Vector::ZERO {
            body.add_torque(-self.torque, true);
            if body.user_torque().length() <= 1.0e-2 * trace + 1.0e-5 * self.torque.length() {
                let marks = marks(body.user_torque());
                body.reset_torques(false);
                body.add_torque(marks, false);
            }
        }
        body.set_body_type(body_type, false);
    }
}
