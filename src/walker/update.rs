//! One tick of a walker, step by step.

use rapier3d::prelude::{Real, RigidBody, RigidBodyHandle, Vector};

use super::sense::Shove;
use super::{Support, Tick, Walker};
use crate::integrator::Integrator;
use crate::plan::Velocities;
use crate::{AsPhysics, Controller, Error, Plan, View, check};

/// Where one tick takes the feet.
#[derive(Default)]
pub(super) struct Travel {
    /// The mean velocity over the tick, relative to the carry that the tick began with.
    pub velocity: Vector,
    /// Where the walker's weight rests.
    pub contact: Option<Vector>,
    pub shove: Option<Shove>,
}

impl Controller for Walker {
    fn body(&self) -> RigidBodyHandle {
        self.body
    }

    #[inline]
    fn plan(&mut self, view: &View<'_>) -> Plan {
        self.events.clear();
        match self.plan_quickly(view) {
            Some(velocities) => velocities.into(),
            None => self.plan_or_stand(view),
        }
    }

    /// Takes its weight off its ground, stands it up and wakes it. Its body then falls until the capsule touches.
    fn release(&mut self, physics: &mut dyn AsPhysics) {
        let mut physics = physics.as_physics();
        let mut plan = self.forget().with_wake(true);
        if std::mem::take(&mut self.memory.crouching) {
            plan = self.reshape(&physics.view(), plan);
        }
        // A body that is already gone needs no waking.
        let _ = plan.apply_to(&mut physics);
    }
}

impl Walker {
    /// The ticks that need next to no work.
    #[inline]
    fn plan_quickly(&mut self, view: &View<'_>) -> Option<Velocities> {
        let body =
            view.bodies.get(self.body).filter(|body| body.is_enabled() && body.is_dynamic() && view.is_ticking())?;
        if self.sleeps_on(view, body) { Some(Velocities::resting(self.body)) } else { self.cruise(view, body) }
    }

    #[inline(never)]
    fn plan_or_stand(&mut self, view: &View<'_>) -> Plan {
        let plan = view.movable(self.body, false).and_then(|body| match view.advances()? {
            true => self.plan_in_full(view, body),
            false => Ok(Plan::new(self.body)),
        });
        plan.unwrap_or_else(|error| self.forget().with_error(error))
    }

    pub(super) fn plan_in_full(&mut self, view: &View<'_>, body: &RigidBody) -> Result<Plan, Error> {
        self.constants.refresh(&self.config, view.dt);
        let tick = &Tick::new(self, view, body);

        self.check_ground(tick)?;
        let push = self.absorb_pushes(tick);
        let ground_yaw = self.ride_ground(tick);
        self.crouch(tick);
        let steered = self.steer(tick);
        let course = steered.as_ref().copied().unwrap_or_default();
        self.jump(tick);
        self.run_dash(tick, &course);
        self.stride(tick, &course);
        let carry = self.memory.carry;
        let travel =
            if self.memory.support == Support::Ground { self.follow_ground(tick) } else { self.fly(tick, push) };
        self.report_state(tick.dt);

        let mut plan = self.drive(tick, carry + travel.velocity, course.yaw + ground_yaw, course.heading)?;
        plan = self.weigh_on_ground(tick, travel.contact, plan);
        if let Some(shove) = travel.shove {
            plan = plan.with_impulse(shove.body, shove.impulse);
        }
        if self.memory.needs_reshaping {
            plan = self.reshape(view, plan);
        }
        Ok(match steered.err().or_else(|| self.intent.refusal().map(|setter| setter.error())) {
            Some(error) => plan.with_error(error),
            None => plan,
        })
    }

    /// The plan that moves the feet at a mean of `velocity` and turns the body by `yaw`.
    #[inline]
    fn drive(&mut self, tick: &Tick, velocity: Vector, yaw: Real, heading: Vector) -> Result<Plan, Error> {
        let (integrator, turn) = (Integrator::against_gravity(tick.view, tick.body), self.whole_turn(tick, yaw));
        let linvel = integrator.linvel_for(velocity + integrator.swing(self.local_feet, turn));
        if !(check::is_sane(linvel) && check::is_sane(turn)) {
            return Err(Error::NonFinitePlan(self.body));
        }
        self.memory.planned = velocity - self.memory.carry;
        let wake = self.stays_awake(tick, velocity, turn, heading);
        self.memory.expected =
            if tick.body.is_sleeping() && !wake { Vector::ZERO } else { integrator.linvel_after(linvel) };
        Ok(Plan::new(self.body).with_linvel(linvel).with_angvel(integrator.angvel_for(turn)).with_wake(wake))
    }
}
