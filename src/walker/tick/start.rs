//! What comes before a tick: checking the body, and letting abilities give their orders.

use rapier3d::prelude::*;

use super::Tick;
use crate::walker::ability::{Ability, Buttons, Movement, Requests, Senses};
use crate::walker::parts::Walker;
use crate::walker::state::{CancelReason, Orders, Steering, WalkerState};
use crate::world::plan::Velocities;
use crate::{AsPhysics, Controller, Plan, View, check};

impl Controller for Walker {
    fn body(&self) -> RigidBodyHandle {
        self.build.body()
    }

    #[inline]
    fn plan(&mut self, view: &View<'_>) -> Plan {
        self.plan_tick(view, None::<&mut ()>)
    }

    fn shift_origin(&mut self, offset: Vector) {
        if check::is_sane(offset) {
            self.shift_points(offset);
        }
    }

    /// Takes its weight off its ground, stands it up and wakes it. Its body then falls until the capsule touches.
    fn release(&mut self, physics: &mut dyn AsPhysics) {
        let mut physics = physics.as_physics();
        let plan = self.let_go(&physics.view());
        // A body that is already gone needs no waking.
        let _ = plan.apply_to(&mut physics);
    }
}

impl Walker {
    #[inline]
    pub(in crate::walker) fn plan_tick(&mut self, view: &View<'_>, abilities: Option<&mut impl Ability>) -> Plan {
        self.parts.events.clear();
        let is_usable = |body: &&RigidBody| body.is_enabled() && body.is_dynamic() && view.is_ticking();
        let Some(body) = view.bodies.get(self.body()).filter(is_usable) else { return self.sit_out(view, abilities) };
        let memory = &self.parts.memory;
        if memory.intent.time_scale().is_some()
            || memory.motor.step_scale().is_some()
            || view.has_impulse_joint(self.body())
        {
            return self.plan_with_adjustments(view, body, abilities);
        }
        self.plan_for(view, body, abilities)
    }

    #[inline(always)]
    pub(super) fn plan_for(&mut self, view: &View<'_>, body: &RigidBody, abilities: Option<&mut impl Ability>) -> Plan {
        self.build.prepare(view.dt);
        if self.parts.memory.support.is_unknown()
            && let Ok(own) = self.build.collider_of(view, body)
        {
            Tick::new(self, view, body, own).find_support();
        }

        let Some(abilities) = abilities else {
            self.take_up_from(None);
            return self.carry_out(view, body, &Orders::NONE);
        };
        let Requests { orders, impulses, grip, fault } = self.take_orders(view, body, abilities);
        self.take_up_from(orders.up);
        if impulses.is_empty() && grip.is_none() && fault.is_none() {
            return self.carry_out(view, body, &orders);
        }
        let mut plan = self.carry_out(&view.with_grip(self.body(), grip), body, &orders);
        impulses.into_iter().for_each(|impulse| plan.add_impulse(impulse));
        grip.inspect(|grip| plan.set_grip(*grip));
        match fault {
            Some(error) if plan.error().is_none() => plan.with_error(error),
            _ => plan,
        }
    }

    #[inline(always)]
    fn carry_out(&mut self, view: &View<'_>, body: &RigidBody, orders: &Orders) -> Plan {
        if body.is_sleeping() && self.sleeps_on(view, body, orders) {
            return Velocities::sleeping(self.body(), body).into();
        }
        self.run_tick(view, body, orders)
    }

    #[inline(never)]
    fn run_tick(&mut self, view: &View<'_>, body: &RigidBody, orders: &Orders) -> Plan {
        self.cache.sleep.forget();
        match view.check_free_of_multibody(self.body()).and_then(|()| self.build.collider_of(view, body)) {
            Ok(own) => Tick::new(self, view, body, own).run(orders),
            Err(error) => self.forget(view.bodies).with_error(error),
        }
    }

    #[inline]
    fn take_orders(&mut self, view: &View<'_>, body: &RigidBody, abilities: &mut impl Ability) -> Requests {
        let memory = &mut self.parts.memory;
        if memory.intent.take_teleport() {
            abilities.cancel(CancelReason::Teleport);
        }
        let is_flat = memory.posture.size(self.build.config()).is_flat();
        let is_stunned = !memory.stun.is_idle() || is_flat;
        if is_stunned {
            abilities.cancel(CancelReason::KnockBack);
        } else if memory.intent.will_launch() {
            abilities.cancel(CancelReason::Launch);
        }
        // An ability that took hold again at once would swallow the throw.
        if memory.stun.is_struck() || memory.intent.will_launch() || is_flat {
            return Requests::NONE;
        }

        // Abilities add to the events while they read the rest of the walker.
        let mut events = std::mem::take(&mut self.parts.events);
        let senses = Senses::new(self, view, body, abilities.skills());
        let memory = &self.parts.memory;
        let outcome = if is_stunned {
            let mut movement = Movement::new(&senses, &Steering::Released, Buttons::default(), &mut events);
            abilities.act_stunned(&senses, &mut movement);
            movement.finish()
        } else {
            let buttons = Buttons {
                is_jump_held: memory.jump.is_held(),
                is_jump_wanted: memory.jump.is_wanted(),
                is_crouch_held: memory.posture.wants_to_crouch(None),
            };
            let mut movement = Movement::new(&senses, memory.intent.steering(), buttons, &mut events);
            abilities.act(&senses, &mut movement);
            movement.finish()
        };
        self.parts.events = events;
        outcome
    }

    /// A tick that takes no time, or whose body cannot be moved.
    #[cold]
    fn sit_out(&mut self, view: &View<'_>, abilities: Option<&mut impl Ability>) -> Plan {
        if self.state() == WalkerState::Suspended && view.bodies.get(self.body()).is_some_and(|body| !body.is_enabled())
        {
            abilities.into_iter().for_each(|abilities| abilities.cancel(CancelReason::Release));
            return Plan::new(self.body());
        }
        let Err(error) = view.movable(self.body(), false).and_then(|_| view.advances()) else {
            self.parts.hits.keep();
            return Plan::new(self.body());
        };
        if let Some(abilities) = abilities {
            abilities.cancel(CancelReason::Release);
        }
        let mut plan = self.forget(view.bodies);
        self.empty_hands(view, &mut plan);
        plan.with_error(error)
    }
}
