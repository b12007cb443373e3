//! Moving the bodies that a walker carries on joints.

use rapier3d::prelude::*;

use crate::math::rotation_by;
use crate::walker::parts::Walker;
use crate::world::integrator::Integrator;
use crate::world::plan::Impulse;
use crate::{Plan, View};

impl Walker {
    /// Adds to `plan` the velocities that keep the bodies that it carries in place. Left to their joints, they would
    /// hold it back at a start, and tug at it in a turn.
    pub(super) fn bring_loads_along(&mut self, view: &View<'_>, body: &RigidBody, plan: &mut Plan) {
        let Some((linvel, angvel)) = plan.linvel().zip(plan.angvel()).filter(|_| !plan.velocities.is_moot()) else {
            return;
        };
        let integrator = Integrator::against_gravity(view, body);
        let turn = integrator.turn_at(angvel);
        let (turn, last_solved) = (rotation_by(turn), rotation_by(turn * integrator.share_before_last_substep()));
        let (mut mass, mut momentum_left) = (body.mass(), Vector::ZERO);
        for load in view.carried_by(plan.body()) {
            let arm = load.body.center_of_mass() - body.center_of_mass();
            let chord = (turn * arm - arm) / view.dt;
            plan.add_impulse(Impulse::new(
                load.handle,
                (linvel + chord - load.body.linvel()) * load.body.mass(),
                Vector::ZERO,
            ));
            mass += load.body.mass();
            momentum_left += (chord - angvel.cross(last_solved * arm)) * load.body.mass();
        }
        // The load ends the step on a tangent, which leaves the walker a velocity that is no push.
        if view.has_solver {
            self.add_push(-momentum_left / mass);
        }
    }
}
