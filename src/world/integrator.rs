//! A model of rapier's integrator, run backwards: the velocities that make a step move a body just so.

use rapier3d::glamx::Vec3A;
use rapier3d::prelude::*;

use crate::View;
use crate::math::{self, PI};

/// Rapier turns a body by no more than this in a step, unless the body allows fast rotation.
pub(crate) const MAX_TURN_PER_STEP: Real = PI / 4.0;

/// What the coming step will do to one body that touches nothing.
pub(crate) struct Integrator<'a> {
    body: &'a RigidBody,
    dt: Real,
    substeps: Real,
    /// The velocity that the accelerations we cancel will add over the step.
    gain: Vector,
}

impl<'a> Integrator<'a> {
    /// Cancels gravity, and leaves the game's own forces to act.
    #[inline(always)]
    pub fn against_gravity(view: &View<'_>, body: &'a RigidBody) -> Self {
        let substeps = (view.parameters.num_solver_iterations + body.additional_solver_iterations()).max(1) as Real;
        let mut gain = view.gravity * (body.gravity_scale() * view.dt);
        if !body.mass_properties().effective_inv_mass.cmpgt(Vector::ZERO).all() {
            gain *= axes_that_fall(body);
        }
        Self { body, dt: view.dt, substeps, gain }
    }

    /// Cancels gravity and the game's own forces.
    #[inline]
    pub fn against_all_forces(view: &View<'_>, body: &'a RigidBody) -> Self {
        let mut integrator = Self::against_gravity(view, body);
        if !math::is_zero(body.user_force()) {
            integrator.gain += body.user_force() * body.mass_properties().effective_inv_mass * view.dt;
        }
        integrator
    }

    /// Whether the body would start to move if it were left alone.
    pub fn is_pulled(&self) -> bool {
        self.gain != Vector::ZERO
    }

    /// The velocity to set so that the centre of mass averages `mean` over the step.
    #[inline]
    pub fn linvel_for(&self, mean: Vector) -> Vector {
        // Each substep accelerates first and moves second.
        mean - self.gain * (0.5 + 0.5 / self.substeps)
    }

    /// The velocity after a step that began with `linvel`. Any difference from it was caused by something else.
    #[inline]
    pub fn linvel_after(&self, linvel: Vector) -> Vector {
        (linvel + self.gain) * (1.0 / (1.0 + self.dt * self.body.linear_damping()))
    }

    /// The mean velocity over a step that ended with `linvel`.
    pub fn mean_before(&self, linvel: Vector) -> Vector {
        linvel * (1.0 + self.dt * self.body.linear_damping()) - self.gain - self.linvel_for(Vector::ZERO)
    }

    /// How much of the step has passed when joints are solved for the last time.
    pub fn share_before_last_substep(&self) -> Real {
        1.0 - 1.0 / self.substeps
    }

    /// The turn that `angvel` makes over the step, as an axis scaled by an angle.
    pub fn turn_at(&self, angvel: Vector) -> Vector {
        let (axis, spin) = angvel.normalize_and_length();
        if spin > 0.0 {
            axis * (2.0 * self.substeps * math::atan2(0.5 * spin * self.dt / self.substeps, 1.0))
        } else {
            Vector::ZERO
        }
    }

    /// The angular velocity that turns the body by `turn`, an axis scaled by an angle, over the step.
    #[inline]
    pub fn angvel_for(&self, turn: Vector) -> Vector {
        // A substep of length h turns by 2·atan(ωh/2), so ω needs a factor tan(x)/x.
        let x_squared = turn.length_squared() * (0.25 / (self.substeps * self.substeps));
        turn * ((1.0 + x_squared * (1.0 / 3.0 + x_squared * (2.0 / 15.0 + x_squared * (17.0 / 315.0))))
            * self.dt.recip())
    }

    /// `angvel`, with a head start against the wobble that gyroscopic forces will add over the step.
    #[inline(always)]
    pub fn steadied(&self, angvel: Vector) -> Vector {
        let mass = &self.body.mass_properties().local_mprops;
        let inverse = mass.inv_principal_inertia;
        let wobbles = || inverse.cmpgt(Vector::ZERO).all() && inverse != Vector::splat(inverse.x);
        if !(self.body.gyroscopic_forces_enabled() && wobbles() && self.body.is_dynamic()) {
            return angvel;
        }
        let axes = *self.body.rotation() * mass.principal_inertia_local_frame;
        let local = axes.conjugate() * angvel;
        let wobble = local.cross(local / inverse) * inverse * (self.dt * (0.5 + 0.5 / self.substeps));
        angvel + axes * math::capped(wobble, 0.5 * angvel.length())
    }

    /// How much faster the centre of mass must go than the point `pivot`, for the body to `turn` about that point.
    #[inline(always)]
    pub fn swing(&self, pivot: Vector, turn: Vector) -> Vector {
        let local_arm = self.body.local_center_of_mass() - pivot;
        if math::is_zero(local_arm) {
            return Vector::ZERO;
        }
        let arm = math::turned(*self.body.rotation(), local_arm.into());
        if Vec3A::from(turn).cross(arm).length_squared() <= 1.0e-10 * arm.length_squared() {
            return Vector::ZERO;
        }
        let arm = Vector::from(arm);
        (math::rotation_by(turn) * arm - arm) / self.dt
    }
}

impl View<'_> {
    /// The velocity to give `body` so that it averages `mean` over the coming step, in spite of gravity.
    ///
    /// Rapier adds gravity in each of its substeps, so this is not simply `mean` less a tick's worth of it.
    pub fn linvel_for(&self, body: &RigidBody, mean: impl Into<Vector>) -> Vector {
        Integrator::against_gravity(self, body).linvel_for(mean.into())
    }
}

/// One for each axis along which gravity moves the body, and zero for the rest.
fn axes_that_fall(body: &RigidBody) -> Vector {
    // A mass that was given to the body itself does not show until its first step.
    let has_mass = body.mass() > 0.0 || body.mass_properties().additional_local_mprops.is_some();
    if body.is_dynamic() && has_mass { unlocked_axes(body) } else { Vector::ZERO }
}

/// One for each axis along which the body may move, and zero for the rest.
pub(crate) fn unlocked_axes(body: &RigidBody) -> Vector {
    let locks = [LockedAxes::TRANSLATION_LOCKED_X, LockedAxes::TRANSLATION_LOCKED_Y, LockedAxes::TRANSLATION_LOCKED_Z];
    locks.map(|lock| Real::from(!body.locked_axes().contains(lock))).into()
}

/// How far the coming step will move the point of `body` that is now at `point`, and how it will turn the body.
///
/// A position-based body that has no move queued is taken to go on as it was, since the game may yet command it.
pub(crate) fn coming_move(view: &View<'_>, body: &RigidBody, point: Vector) -> (Vector, Vector) {
    let (pivot, shift, turn) = if has_queued_move(body) {
        let (now, next) = (body.position(), body.next_position());
        let turn = math::turn_between(now.rotation, next.rotation);
        (now.translation, (next.translation - now.translation) * view.time_scale, turn * view.time_scale)
    } else {
        (body.center_of_mass(), body.linvel() * view.dt, body.angvel() * view.dt)
    };
    if turn == Vector::ZERO {
        return (shift, turn);
    }
    let arm = point - pivot;
    (shift + (math::rotation_by(turn) * arm - arm), turn)
}

pub(crate) fn has_queued_move(body: &RigidBody) -> bool {
    body.body_type() == RigidBodyType::KinematicPositionBased && body.next_position() != body.position()
}

/// What gravity and forces will add to the mean velocity of a dynamic body that nothing holds up.
pub(crate) fn fall_of(view: &View<'_>, body: &RigidBody) -> Vector {
    let is_held = |collider: &ColliderHandle| {
        let parent = || view.colliders.get(*collider)?.parent();
        view.is_touched(*collider) || parent().is_some_and(|body| view.is_jointed(body))
    };
    // Without the joints, there is no telling a deck that hangs from one that falls.
    if !body.is_dynamic() || !view.has_joints() || body.is_sleeping() || body.colliders().iter().any(is_held) {
        return Vector::ZERO;
    }
    -Integrator::against_all_forces(view, body).linvel_for(Vector::ZERO)
}
