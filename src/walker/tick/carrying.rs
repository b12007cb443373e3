//! Moving the bodies that a walker carries on joints.

use rapier3d::prelude::*;

use crate::math::rotation_by;
use crate::world::integrator::Integrator;
use crate::world::plan::Impulse;
use crate::{Plan, View};

/// Adds to `plan` the velocities that keep the bodies that `body` carries in place. Left to their joints, they would hold
/// it back at a start, and tug at it in a turn.
///
/// A load ends the step on a tangent. Returns the velocity which that leaves the walker, and which is no push.
pub fn bring_loads_along(view: &View<'_>, body: &RigidBody, plan: &mut Plan) -> Vector {
    let Some((linvel, angvel)) = plan.linvel().zip(plan.angvel()).filter(|_| !plan.velocities.is_moot()) else {
        return Vector::ZERO;
    };
    let integrator = Integrator::against_gravity(view, body);
    let turn = integrator.turn_at(angvel);
    let (turn, last_solved) = (rotation_by(turn), rotation_by(turn * integrator.share_before_last_substep()));
    let (mut mass, mut momentum_left) = (body.mass(), Vector::ZERO);
    let dropped = view.grip_of(plan.body()).filter(|_| plan.releases_grip()).map(|(_, load)| load);
    for load in view.carried_by(plan.body()) {
        // One that is let go leaves at the walker's own velocity, however fast that turns.
        let arm = if dropped == Some(load.handle) {
            Vector::ZERO
        } else {
            load.body.center_of_mass() - body.center_of_mass()
        };
        let chord = (turn * arm - arm) / view.dt;
        plan.add_impulse(Impulse::new(
            load.handle,
            (linvel + chord - load.body.linvel()) * load.body.mass(),
            Vector::ZERO,
        ));
        mass += load.body.mass();
        momentum_left += (chord - angvel.cross(last_solved * arm)) * load.body.mass();
    }
    momentum_left / mass
}
