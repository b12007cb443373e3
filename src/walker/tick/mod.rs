//! One tick of a walker: gather, steer, move, report, commit. [`Tick::run`] is the whole of it.
//!
//! [`start`] lets abilities give their orders first, and skips the tick for a sleeper. [`own_time`] and [`carrying`] adjust
//! the finished plan. Only this file, [`gather`] and [`reset`] write to the motor.

mod carrying;
mod gather;
mod own_time;
mod report;
mod reset;
mod sleep;
mod start;
mod steer;
#[cfg(test)]
mod tests;

use rapier3d::prelude::*;

use super::collide::{
    Drive, Fall, OnGround, Travel, horizontal_share, move_airborne, move_freely, move_on_ground, move_on_open_ground,
};
use super::config::marks::{is_firm_walker, restitution_for};
use super::config::tolerances::BRACING_SPEED;
use super::parts::{Parts, Walker};
use super::reshaping::renew_contacts;
use super::sense::{Foothold, SenseCache, Stance, has_loads};
use super::state::{Build, ExactMove, Frame, GravityFactors, HeldBy, HitList, JumpOrder, Orders, PlatformMotion};
use super::steer::{Course, Driven, Handling, driven_on};
use super::weight::share_borne;
use crate::math::{LevelAxes, capped, is_zero};
use crate::world::integrator::Integrator;
use crate::world::plan::{Impulse, Velocities};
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
    fault: Option<Error>,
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
        let course = self.choose_course(steering.as_ref(), &axes, &handling);
        let course = if is_pivoting { course.pivoted() } else { course };
        self.yaw = course.yaw;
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

    #[inline]
    fn walk_or_fall(
        &mut self,
        exact: Option<ExactMove>,
        mut push: Vector,
        fall_limit: Option<Real>,
        has_frame: bool,
        hits: &mut HitList,
    ) -> Travel {
        let mut drive = self.drive_for(exact);
        if self.parts.memory.support.is_unknown() {
            return Travel::new(
                drive.own + self.stance.up * drive.vertical,
                *self.parts.memory.support.held_by(),
                &drive,
            );
        }
        if let Some(ground) = &self.foothold {
            if let Some(travel) = move_on_open_ground(&self.stance, ground, &drive, self.cache) {
                return travel;
            }
            match move_on_ground(&self.stance, ground, drive, self.cache, hits) {
                OnGround::Stays(travel) => return travel,
                OnGround::Leaves { own, rise, is_slipping } => self.walk_off(Drive { own, ..drive }, rise, is_slipping),
            }
            drive = self.drive_for(exact);
            push = Vector::ZERO;
        }
        let memory = &mut self.parts.memory;
        if memory.dash.is_active() {
            drive.vertical = 0.0;
        }
        memory.jump.note_vertical_speed(drive.vertical);
        // A limit is on its fall through the world, unless an ability has given it a frame.
        let frame_rise = if has_frame { 0.0 } else { drive.platform.dot(self.stance.up) };
        let config = self.stance.config;
        let factors =
            if self.has_ordered_gravity { GravityFactors::PLAIN } else { memory.jump.gravity_factors(config) };
        let is_tethered = factors.falling > factors.rising && self.stance.view.is_tethered(self.stance.handle);
        let fall = Fall {
            held_by: *memory.support.held_by(),
            push,
            is_suspended: exact.is_some_and(|exact| exact.vertical.is_some()) || memory.dash.is_active(),
            gravity_factors: if is_tethered { factors.for_swing() } else { factors },
            tuck_speed: if config.air.tucks_feet {
                memory.posture.tuck_feet(config, memory.jump.is_rising(), self.stance.dt)
            } else {
                0.0
            },
            fastest: fall_limit.map(|limit| limit + frame_rise),
        };
        self.watch_for_new_ground(drive.own + drive.platform + self.stance.up * drive.vertical);
        move_airborne(&self.stance, &fall, &drive, self.cache, hits)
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

    fn move_freely(&mut self, velocity: Vector, exact: Option<ExactMove>, hits: &mut HitList) -> Travel {
        let drive = self.drive_for(exact);
        let velocity =
            if exact.is_some() { drive.own + self.stance.up * drive.vertical } else { self.within_speed_cap(velocity) };
        self.parts.memory.motor.set_coasting(true);
        self.watch_for_new_ground(velocity + drive.platform);
        move_freely(&self.stance, velocity, &drive, self.cache, hits)
    }

    /// Hands the motor what the move has left of its velocity.
    #[inline]
    fn keep_momentum(&mut self, travel: &Travel, exact: Option<ExactMove>, course: &Course, axes: &LevelAxes) {
        let motor = &mut self.parts.memory.motor;
        motor.set_own(travel.own);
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

    /// Takes in what holds it after the move, and what room that has left it.
    #[inline]
    fn take_footing(&mut self, travel: &Travel) {
        let (stance, scale) = (&self.stance, self.lasting_speed_scale());
        let Parts { memory, hits, reshaping, .. } = self.parts;
        let is_in_air = matches!(travel.held_by, HeldBy::Nothing { .. });
        memory.pace.end_tick(scale, is_in_air);
        if !is_in_air {
            memory.posture.end_flight();
        }
        memory.support.end_tick(travel.held_by, travel.impact_speed.is_some(), !hits.as_slice().is_empty(), stance.dt);
        // A capsule that gives way to a press cannot be squeezed out of it, or pushed through the floor.
        if let Some(headroom) = travel.headroom {
            memory.posture.squash_to(memory.posture.size(stance.config).squashed_to(headroom));
            reshaping.note_new_size();
        }
    }

    /// The velocity that takes a firm walker back. Its ground's point stays at that place, in case it is held off.
    #[cold]
    fn take_place_again(&mut self) -> Vector {
        let (stance, support) = (&self.stance, &mut self.parts.memory.support);
        let climb = support.walkable().map_or(0.0, |ground| stance.gradient(ground.normal).dot(self.way_back));
        let way = self.way_back + stance.up * climb;
        support.shift_origin(way);
        capped(way * stance.inv_dt, BRACING_SPEED * stance.outside_unit())
    }

    /// The plan that moves the feet at a mean of `velocity` through the world, and turns the body by `yaw`.
    #[inline]
    fn commit(&mut self, velocity: Vector, yaw: Real, is_steered: bool, travel: &Travel, orders: &Orders) -> Plan {
        let turn = self.stance.turn_with(yaw);
        let wake = is_steered || self.was_moved_by_hand || self.stays_awake(velocity, turn, travel, orders);
        let Self { stance, build, parts: Parts { memory, weight, reshaping, .. }, cache, .. } = self;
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
        let mut plan = Plan::from(Velocities::new(stance.handle, linvel, Some(integrator.angvel_for(turn)), wake));

        let slipping = if is_steered { 0.0 } else { travel.velocity.dot(stance.up) };
        let share = || share_borne(-memory.motor.platform().dot(stance.up), slipping, stance.unit);
        weight.rest_on(stance, travel.bearer, share, &mut plan);
        if let Some(shove) = travel.shove {
            plan.add_impulse(shove);
        }
        if let Some((body, motion @ PlatformMotion { reaction: Some(reaction), .. })) = &self.carrier {
            plan.add_impulse(Impulse::new(*body, *reaction, stance.feet - stance.view.bodies[*body].center_of_mass()));
            memory.motor.end_catch_up(motion);
        }
        if reshaping.is_due() {
            reshaping.add_to(&mut plan, stance.view, build, memory.posture.size(stance.config), self.was_flat);
        } else {
            reshaping.skip_tick();
            if self.was_moved_by_hand {
                renew_contacts(&mut plan, stance.view, build);
            }
        }
        mark_firmness(&mut plan, stance, stance.config.push.is_firm);
        if let Some(error) = self.fault.take().or_else(|| memory.intent.take_refusal()) {
            plan.set_error(error);
        }
        // A whole plan is large, and dearer to copy than a bare one is to make again.
        if plan.extras.is_some() { plan } else { plan.velocities.into() }
    }
}

/// What more than one stage does.
impl Tick<'_> {
    /// Its velocity, for a mover.
    #[inline]
    fn drive(&self) -> Drive {
        let memory = &self.parts.memory;
        let dash = &self.stance.config.dash;
        Drive {
            own: memory.motor.own(),
            vertical: memory.motor.vertical(),
            drift: memory.motor.drift(),
            platform: memory.motor.platform(),
            speed_limit: if memory.dash.is_active() {
                dash.distance / dash.duration
            } else if self.is_driven {
                Real::MAX
            } else {
                self.handling().own_speed_limit()
            },
            is_momentum: memory.motor.is_coasting() || memory.stun.is_active() || self.surface.traction().is_some(),
            is_exact: false,
            yaw: self.yaw,
        }
    }

    #[inline]
    fn drive_for(&self, exact: Option<ExactMove>) -> Drive {
        let drive = self.drive();
        if exact.is_some() {
            Drive { speed_limit: Real::MAX, is_momentum: false, is_exact: true, ..drive }
        } else {
            drive
        }
    }

    /// The share of its own velocity that the ground leaves for level travel.
    fn horizontal_share(&self, drive: &Drive) -> Real {
        self.foothold.as_ref().map_or(1.0, |ground| horizontal_share(&self.stance, ground, drive))
    }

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
            self.fault.get_or_insert(error);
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
        self.fault.get_or_insert(Error::SpeedCap { needed, cap });
        velocity * (cap / needed)
    }
}

/// Adds to `plan` any change to the mark that tells other walkers whether to stop at this one.
#[inline]
fn mark_firmness(plan: &mut Plan, stance: &Stance, is_firm: bool) {
    if is_firm_walker(stance.own) != is_firm {
        plan.reshape_of(stance.collider).restitution = Some(restitution_for(is_firm));
    }
}
