//! One tick of a walker: gather, steer, move, report, commit. [`Tick::run`] is the whole of it.
//!
//! [`start`] lets abilities give their orders first, and skips the tick for a sleeper. Only this file, [`gather`] and
//! [`reset`] write to the motor: [`steer`], [`moving`], [`own_time`] and [`carrying`] return what it is to be given.

mod carrying;
mod effects;
mod gather;
mod moving;
mod own_time;
mod report;
mod reset;
mod sleep;
mod start;
mod steer;
#[cfg(test)]
mod tests;

use rapier3d::prelude::*;

use carrying::bring_loads_along;
use own_time::Retiming;

use super::ability::Ability;
use super::collide::{Drive, Travel};
use super::parts::{Parts, Walker};
use super::sense::{Foothold, SenseCache, Stance, has_loads};
use super::state::{Build, ExactMove, Frame, HeldBy, HitList, JumpOrder, Orders, PlatformMotion};
use super::steer::{Course, Driven, Handling, driven_on};
use crate::math::{LevelAxes, is_zero};
use crate::world::integrator::Integrator;
use crate::world::plan::Velocities;
use crate::{Error, Plan, Surface, View, check};

struct Tick<'a> {
    stance: Stance<'a>,
    build: &'a Build,
    parts: &'a mut Parts,
    cache: &'a mut SenseCache,
    /// The factor that abilities have asked for.
    speed_scale: Real,
    /// The walkable ground that it is on, and what that is like, once they have been gathered.
    foothold: Option<Foothold<'a>>,
    surface: Surface,
    /// The body that pays for bringing the walker along, and how it moves.
    carrier: Option<(RigidBodyHandle, PlatformMotion)>,
    /// Whether the solver or the game changed its velocity in the last step.
    is_pushed: bool,
    /// Whether an ability sets its velocity, in place of steering.
    is_driven: bool,
    /// Whether an ability sets its gravity, which no setting then multiplies.
    has_ordered_gravity: bool,
    /// The angle that steering turns it by, and the way back to the place that other walkers have pushed it from.
    yaw: Real,
    way_back: Vector,
    /// How things were as the tick began.
    was_flat: bool,
    was_moved_by_hand: bool,
    /// The first thing that went wrong. The tick carries on without whatever that was.
    fault: Option<Box<Error>>,
}

impl<'a> Tick<'a> {
    #[inline(always)]
    fn new(walker: &'a mut Walker, view: &'a View<'a>, body: &'a RigidBody, own: &'a Collider) -> Self {
        let Walker { build, parts, cache } = walker;
        let stance =
            Stance { sees_edits: cache.open.distrusts_index(), ..Stance::new(view, body, own, build, &parts.memory) };
        Self {
            stance,
            build,
            parts,
            cache,
            speed_scale: 1.0,
            foothold: None,
            surface: Surface::default(),
            carrier: None,
            is_pushed: false,
            is_driven: false,
            has_ordered_gravity: false,
            yaw: 0.0,
            way_back: Vector::ZERO,
            was_flat: stance.is_flat(),
            was_moved_by_hand: stance.sees_edits,
            fault: None,
        }
    }

    #[inline(always)]
    fn run(&mut self, orders: &Orders) -> Plan {
        let Orders {
            steering,
            speed_scale,
            jump,
            crouch,
            launch,
            velocity,
            acceleration,
            gravity,
            up: _,
            fall_limit,
            free_velocity,
            frame,
            set_down,
            state,
        } = orders;
        let is_aimed_by_game = self.parts.memory.intent.steering().is_aimed_by_game();
        let was_grounded = self.parts.memory.support.is_grounded();
        self.speed_scale = *speed_scale;
        if let Some(gravity) = gravity {
            (self.stance.gravity, self.has_ordered_gravity) = (*gravity, true);
        }

        // Gather what the world and the game have done to it.
        self.confirm_ground();
        let (push, ground_speed) = self.absorb_push();
        if let Some(speed) = *set_down {
            self.set_down(speed);
        }
        let platform_yaw = match free_velocity {
            Some(_) => self.hand_over_to_ability(frame.unwrap_or(Frame::World)),
            None => self.go_with_platform(*frame),
        };
        self.take_throws(*launch);
        if !self.parts.memory.drop_through.is_idle() {
            self.drop_through();
        }
        self.leave_shared_place();
        self.fit_body(*crouch);
        if has_loads(&self.stance) {
            self.take_up_loads();
        }

        // Steer.
        if velocity.is_some() || acceleration.is_some() {
            self.take_drive(*velocity, acceleration.unwrap_or_default());
        }
        let axes = LevelAxes::new(self.stance.facing, self.stance.up);
        let is_pivoting = !self.build.constants().has_even_pace && self.choose_pace(steering.as_ref(), &axes);
        let handling = self.handling();
        let mut course = self.choose_course(steering.as_ref(), &axes, &handling);
        if is_pivoting {
            course.pivot();
        }
        // A new load has yet to be brought along in a turn, and its joint would tug.
        self.yaw = if self.stance.view.picked_up.is_some() { 0.0 } else { course.yaw };
        let is_in_control = !(self.parts.memory.stun.is_active() || free_velocity.is_some() || self.stance.is_flat());
        let has_jumped = self.jump(*jump, is_in_control);
        // A press that comes with a jump waits a tick, so that the dash begins in the air.
        let wants_to_dash = !has_jumped && self.parts.memory.dash.take_press() && is_in_control;
        self.run_or_dash(wants_to_dash, &course, &axes, &handling);
        let exact = self.take_root_motion();

        // Move.
        let platform = self.parts.memory.motor.platform();
        let mut hits = HitList::new();
        let travel = match *free_velocity {
            Some(velocity) => self.move_freely(velocity, exact, &mut hits),
            None => self.walk_or_fall(exact, push, *fall_limit, frame.is_some(), &mut hits),
        };
        self.keep_momentum(&travel, exact, &course, &axes);
        self.take_footing(&travel);
        self.parts.frame_body = match *frame {
            Some(Frame::Body(body)) if travel.bearer.is_none() => Some(body),
            _ => travel.bearer.map(|(body, _)| body),
        };

        // Report, and commit.
        let ground_speed = if wants_to_dash { self.speed_of_dash(ground_speed, &travel) } else { ground_speed };
        let ground_speed = self.speed_made_good(ground_speed, push, &travel, &hits);
        self.report_hits(&mut hits, push);
        self.report_state(&travel, ground_speed, !was_grounded || has_jumped, *state);
        let yaw = travel.yaw + if is_aimed_by_game { 0.0 } else { platform_yaw };
        let bracing = if is_zero(self.way_back) { Vector::ZERO } else { self.take_place_again() };
        self.commit(platform + travel.velocity + bracing, yaw, course.is_steered(), &travel, orders)
    }

    /// Returns whether it has jumped.
    #[inline]
    fn jump(&mut self, order: Option<JumpOrder>, is_in_control: bool) -> bool {
        let Some(rise) = self.try_jump(order, is_in_control) else { return false };
        self.end_dash();
        self.take_off(rise, &self.drive());
        true
    }

    #[inline]
    fn run_or_dash(&mut self, wants_to_dash: bool, course: &Course, axes: &LevelAxes, handling: &Handling) {
        let own = self.dash(wants_to_dash, course, axes);
        let own = self.accelerate(own, course, axes, handling);
        let memory = &mut self.parts.memory;
        memory.motor.set_own(own);
        if memory.dash.is_active() {
            memory.motor.set_coasting(false);
        }
    }

    /// Gives it an ability's `velocity`, and a tick of its `acceleration`. Both are relative to its ground.
    #[inline(never)]
    fn take_drive(&mut self, velocity: Option<Vector>, acceleration: Vector) {
        if self.parts.memory.dash.is_active() {
            return;
        }
        self.is_driven = true;
        let velocity = velocity.map(|velocity| self.within_speed_cap(velocity));
        let own = self.parts.memory.motor.own();
        match self.foothold.as_ref().map(|ground| driven_on(&self.stance, ground, own, velocity, acceleration)) {
            Some(Driven::Along(own)) => {
                let own = self.within_speed_cap(own);
                self.parts.memory.motor.set_own(own);
            }
            off_ground => {
                if let Some(Driven::Off { rise }) = off_ground {
                    self.throw_up(rise);
                }
                let present = self.parts.memory.motor.own() + self.stance.up * self.parts.memory.motor.vertical();
                let velocity = self.within_speed_cap(velocity.unwrap_or(present) + acceleration * self.stance.dt);
                let (stance, motor) = (&self.stance, &mut self.parts.memory.motor);
                motor.set_own(stance.flatten(velocity));
                motor.set_vertical(velocity.dot(stance.up));
            }
        }
        self.parts.memory.motor.set_coasting(true);
    }

    /// Puts any root motion in the place of its own velocity.
    #[inline]
    fn take_root_motion(&mut self) -> Option<ExactMove> {
        let memory = &mut self.parts.memory;
        let falling_at = memory.support.walkable().is_none().then(|| memory.motor.vertical());
        let exact = memory.root_motion.take(self.stance.up, falling_at, self.stance.dt)?;
        if memory.stun.is_active() || self.stance.is_flat() {
            return None;
        }
        self.end_dash();
        let horizontal = self.within_speed_cap(exact.horizontal);
        if let Some(rise) = exact.vertical {
            let rise = self.within_speed_cap(self.stance.up * rise).dot(self.stance.up);
            self.throw_up(rise);
        }
        self.parts.memory.motor.set_own(horizontal);
        Some(exact)
    }

    /// Leaves ground that has run out.
    fn walk_off(&mut self, drive: Drive, rise: Real, is_slipping: bool) {
        self.parts.memory.motor.set_own(drive.own);
        self.take_off(rise, &drive);
        let Parts { memory, hits, .. } = self.parts;
        if is_slipping || !memory.support.is_steady() || !hits.as_slice().is_empty() {
            memory.support.begin_grace();
        }
    }

    /// Hands the motor what the move has left of its velocity.
    #[inline]
    fn keep_momentum(&mut self, travel: &Travel, exact: Option<ExactMove>, course: &Course, axes: &LevelAxes) {
        let motor = &mut self.parts.memory.motor;
        motor.set_own(travel.own);
        if matches!(travel.held_by, HeldBy::Ability) {
            motor.set_coasting(true);
        }
        if let Some(platform) = travel.boarded {
            motor.board(platform, self.stance.up);
        }
        motor.set_vertical(travel.vertical);
        // Root motion leaves behind only such speed as the stick asks for.
        if let Some(exact) = exact {
            let (heading, speed) = axes.to_world(course.velocity).normalize_and_length();
            motor.set_own(heading * motor.own().dot(heading).min(speed).max(0.0));
            motor.set_vertical(if exact.vertical.is_some() { 0.0 } else { travel.vertical });
        }
    }

    /// The plan that moves the feet at a mean of `velocity` through the world, and turns the body by `yaw`.
    #[inline]
    fn commit(&mut self, velocity: Vector, yaw: Real, is_steered: bool, travel: &Travel, orders: &Orders) -> Plan {
        let turn = self.stance.turn_with(yaw);
        let wake = is_steered || self.was_moved_by_hand || self.stays_awake(velocity, turn, travel, orders);
        let Self { stance, build, parts: Parts { memory, .. }, cache, .. } = self;
        cache.open.pass_time(stance);
        cache.shortlist.pass_time(stance.dt);

        let integrator = Integrator::against_gravity(stance.view, stance.body);
        let linvel =
            memory.motor.commit(&integrator, velocity, integrator.swing(stance.pivot(build.local_feet()), turn));
        if !(check::is_sane(linvel) && check::is_sane(turn)) {
            return self
                .parts
                .forget(self.cache, stance.view.bodies, stance.handle)
                .with_error(Error::NonFinitePlan(stance.handle));
        }
        if stance.body.is_sleeping() && !wake {
            memory.motor.expect_sleep();
        }
        let velocities = Velocities::new(stance.handle, linvel, Some(integrator.angvel_for(turn)), wake);
        let mut plan = Plan::new(stance.handle);
        self.add_side_effects(&mut plan, is_steered, travel);
        if let Some((_, motion)) = &self.carrier {
            self.parts.memory.motor.end_catch_up(motion);
        }
        // A whole plan is large, and dearer to copy than a bare one is to make again.
        if plan.extras.is_some() { Plan { velocities, ..plan } } else { velocities.into() }
    }
}

/// What more than one stage does.
impl Tick<'_> {
    /// Leaves the ground, or starts a new arc in the air, going up at `rise`.
    fn take_off(&mut self, rise: Real, drive: &Drive) {
        let share = self.horizontal_share(drive);
        let memory = &mut self.parts.memory;
        memory.motor.set_own(drive.own * share);
        memory.motor.set_vertical(rise);
        memory.support.set(HeldBy::AIR);
        self.foothold = None;
        self.cache.open.expire();
    }

    /// Takes off by some means other than a jump.
    fn throw_up(&mut self, rise: Real) {
        self.take_off(rise, &self.drive());
        self.parts.memory.jump.interrupt();
    }

    fn end_dash(&mut self) {
        let top_speed = self.handling().top_speed;
        let memory = &mut self.parts.memory;
        memory.motor.set_own(memory.dash.end(&self.stance.config.dash, memory.motor.own(), top_speed));
    }

    /// The value, or else its default and a note of the error.
    #[inline]
    fn or_default<T: Default>(&mut self, result: Result<T, Error>) -> T {
        result.unwrap_or_else(|error| {
            self.fault.get_or_insert_with(|| error.into());
            T::default()
        })
    }

    /// `velocity`, slowed to what rapier allows.
    fn within_speed_cap(&mut self, velocity: Vector) -> Vector {
        let needed = velocity.length();
        let cap = self.stance.view.parameters.max_linear_velocity();
        if needed <= cap {
            return velocity;
        }
        self.fault.get_or_insert_with(|| Error::SpeedCap { needed, cap }.into());
        velocity * (cap / needed)
    }
}

impl Walker {
    /// A tick in the walker's own time, which the bodies that it carries go along with.
    #[inline(never)]
    fn plan_with_adjustments(
        &mut self,
        view: &View<'_>,
        body: &RigidBody,
        abilities: Option<&mut impl Ability>,
    ) -> Plan {
        let rest_of_push = self.rest_of_push_in_own_time(view, body);
        self.parts.memory.motor.add_push(rest_of_push);
        let (mut plan, retiming) = match self.parts.memory.intent.time_scale() {
            Some(scale) => self.plan_in_own_time(view, body, scale, |it, view| it.plan_for(view, body, abilities)),
            None => (self.plan_for(view, body, abilities), None),
        };
        if let Some(retiming) = retiming {
            plan = self.commit_in_world_time(view, body, plan, &retiming);
        }
        let left_by_loads = bring_loads_along(view, body, &mut plan);
        self.parts.memory.motor.add_push(-left_by_loads);
        plan
    }

    fn commit_in_world_time(&mut self, view: &View<'_>, body: &RigidBody, plan: Plan, retiming: &Retiming) -> Plan {
        let Retiming { scale, velocity, turn, further, put_off } = *retiming;
        let integrator = Integrator::against_gravity(view, body);
        let Parts { memory, hits, .. } = &mut self.parts;
        let linvel =
            memory.motor.recommit(&integrator, velocity, integrator.swing(self.build.local_feet(), turn), scale);
        memory.motor.put_off(put_off);
        memory.support.shift_origin(further);
        hits.shift_origin(further);
        let plan = plan.with_linvel(linvel).with_angvel(integrator.angvel_for(turn));
        // Rapier would take a slow walker for one at rest.
        if velocity == Vector::ZERO { plan } else { plan.with_wake(true) }
    }
}
