//! One tick of a walker: sense, let abilities choose, steer, move, report.
//!
//! This is the only module that passes news between a walker's parts. A tick takes the first path that applies:
//! [`sleep`], [`quick`] or [`full`].

mod choose;
mod full;
mod locate;
mod quick;
mod recall;
mod reset;
mod sleep;

use full::FullTick;
use rapier3d::prelude::*;

use super::ability::Ability;
use super::config::marks::is_walker;
use super::intent::Steering;
use super::orders::Orders;
use super::parts::Walker;
use super::state::{CancelReason, WalkerHit};
use super::steer::{Course, Handling, Plane};
use super::tick::Tick;
use crate::world::plan::Velocities;
use crate::{AsPhysics, Controller, Error, Plan, View};

/// A contact whose normal leans up by more than this presses the other walker into the ground.
const FROM_ABOVE: Real = 0.3;

impl Controller for Walker {
    fn body(&self) -> RigidBodyHandle {
        self.build.body()
    }

    #[inline]
    fn plan(&mut self, view: &View<'_>) -> Plan {
        self.run_chain(view, None::<&mut ()>)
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
    #[inline(always)]
    pub(super) fn run_chain(&mut self, view: &View<'_>, abilities: Option<&mut impl Ability>) -> Plan {
        self.report.begin_tick();
        let is_usable = |body: &&RigidBody| body.is_enabled() && body.is_dynamic() && view.is_ticking();
        let Some(body) = view.bodies.get(self.body()).filter(is_usable) else { return self.sit_out(view, abilities) };
        self.build.prepare(view.dt);
        if self.support.is_unknown() {
            self.find_support(view, body);
        }

        let Some(abilities) = abilities else { return self.carry_out(view, body, &Orders::NONE) };
        let (orders, fault) = self.choose(view, body, abilities);
        let plan = self.carry_out(view, body, &orders);
        match fault {
            Some(error) if plan.error().is_none() => plan.with_error(error),
            _ => plan,
        }
    }

    #[inline(always)]
    fn carry_out(&mut self, view: &View<'_>, body: &RigidBody, orders: &Orders) -> Plan {
        if self.has_only_to_steer(orders) {
            if body.is_sleeping() {
                if self.sleeps_on(view, body, orders) {
                    return Velocities::sleeping(self.body(), body).into();
                }
            } else if let Some(velocities) = self.plan_quickly(view, body, orders) {
                return velocities.into();
            }
        }
        FullTick::plan(self, view, body, orders)
    }

    /// Whether no press is waiting, no timer is running and nothing is to be reported.
    #[inline(always)]
    fn has_only_to_steer(&self, orders: &Orders) -> bool {
        orders.only_steer()
            && self.intent.asks_only_to_steer()
            && !self.jump.is_wanted()
            && self.dash.is_idle()
            && self.stun.is_idle()
            && self.root_motion.is_idle()
            && self.crouch.is_crouching() == self.wants_to_crouch(orders)
            && !self.build.needs_reshaping()
    }

    /// A tick that takes no time, or whose body cannot be moved.
    #[cold]
    fn sit_out(&mut self, view: &View<'_>, abilities: Option<&mut impl Ability>) -> Plan {
        let Err(error) = view.movable(self.body(), false).and_then(|_| view.advances()) else {
            self.report.pause();
            return Plan::new(self.body());
        };
        if let Some(abilities) = abilities {
            abilities.cancel(CancelReason::Release);
        }
        self.fail(view, error)
    }

    #[cold]
    fn fail(&mut self, view: &View<'_>, error: Error) -> Plan {
        self.forget(view.bodies).with_error(error)
    }

    #[inline]
    fn tick<'a>(&self, view: &'a View<'a>, body: &'a RigidBody) -> Tick<'a> {
        Tick::new(view, body, &self.build, self.intent.gravity(view, body), self.height())
    }

    #[inline(always)]
    fn steering<'a>(&'a self, orders: &'a Orders) -> &'a Steering {
        orders.steering.as_ref().unwrap_or(self.intent.steering())
    }

    /// What its steering asks for, a lock on a target aside.
    #[inline(always)]
    fn course(&self, view: &View<'_>, orders: &Orders, plane: &Plane, handling: &Handling) -> Course {
        let mut course = Course::new(self.steering(orders), plane, handling);
        if !self.report.hits().is_empty() {
            self.mind_others(view, plane, &mut course);
        }
        course
    }

    /// The angle to turn through on a platform that turns too. A game that aims the walker has allowed for that.
    #[inline(always)]
    fn yaw_with_platform(&self, orders: &Orders, course: &Course, platform_yaw: Real) -> Real {
        let is_aimed_by_game = matches!(self.steering(orders), Steering::FirstPerson { .. });
        course.yaw + if is_aimed_by_game { 0.0 } else { platform_yaw }
    }

    /// Stops pressing on what is ahead while something presses from behind, and on a walker that is below it.
    ///
    /// Otherwise a crowd's forces add up, until they are more than the solver can hold those in front against.
    #[inline(never)]
    fn mind_others(&self, view: &View<'_>, plane: &Plane, course: &mut Course) {
        let hits = self.report.hits();
        let ahead = plane.to_world(course.velocity);
        let is_squeezed = hits.len() > 1 && hits.iter().any(|hit| hit.normal.dot(ahead) > 0.0);
        let is_walker_below = |hit: &WalkerHit| {
            hit.normal.dot(self.build.config().up) > FROM_ABOVE
                && view.colliders.get(hit.collider).is_some_and(|other| is_walker(other, view.bodies))
        };
        for hit in hits.iter().filter(|hit| is_squeezed || is_walker_below(hit)) {
            course.ease_off(plane.project(hit.normal));
        }
    }

    #[inline(always)]
    fn wants_to_crouch(&self, orders: &Orders) -> bool {
        orders.crouch.unwrap_or(self.crouch.is_held())
    }

    /// `speed_factor` is that of the surface underfoot.
    #[inline(always)]
    fn handling(&self, orders: &Orders, speed_factor: Real, dt: Real) -> Handling {
        let config = self.build.config();
        let scale = self.intent.speed_scale() * orders.speed_scale * self.crouch.speed_factor(&config.crouch);
        Handling {
            stride: config.stride,
            turn: config.turn,
            turn_share: self.build.constants().turn_share,
            top_speed: config.stride.speed * scale * speed_factor,
            dt,
        }
    }
}
