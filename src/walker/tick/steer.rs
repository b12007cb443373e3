//! The second stage of a tick: turning what is asked of the walker into a velocity.

use rapier3d::glamx::Vec2;
use rapier3d::prelude::*;

use super::Tick;
use crate::math::{LevelAxes, atan2, capped};
use crate::walker::sense::pushes;
use crate::walker::state::{HeldBy, JumpOrder, Steering, Touching, WalkerEvent, WalkerHit};
use crate::walker::steer::{Course, Grip, Handling, Lock, angle_to, way_of};
use crate::world::walker_marks::is_walker;

/// A contact whose normal leans up by more than this presses the other walker into the ground.
const FROM_ABOVE: Real = 0.3;
/// A turn that is slower than this, in rad/s, may have been stopped by a load.
const STALLED_TURN: Real = 0.5;
/// On a taut rope it steers with at most this share of gravity. With all its air control it could hang out sideways.
const PUMPING_SHARE: Real = 0.25;

impl<'a> Tick<'a> {
    #[inline]
    pub(super) fn handling(&self) -> Handling<'a> {
        let config = self.stance.config;
        let memory = &self.parts.memory;
        let scale = memory.pace.scale(self.lasting_speed_scale()) * self.speed_scale.min(1.0);
        Handling {
            stride: &config.stride,
            turn: &config.turn,
            turn_share: self.build.constants().turn_share,
            top_speed: config.stride.speed * scale * self.surface.speed_factor(),
            acceleration: config.stride.acceleration,
            dt: self.stance.dt,
        }
    }

    /// The scale on its speed that lasts through a flight. An ability that slows it does so in the air too.
    #[inline]
    pub(super) fn lasting_speed_scale(&self) -> Real {
        let memory = &self.parts.memory;
        memory.intent.speed_scale()
            * self.speed_scale.max(1.0)
            * if memory.posture.is_crouching() { self.stance.config.crouch.speed_factor } else { 1.0 }
    }

    /// Scales its speed for the way that it is steered, and returns whether it pivots.
    #[cold]
    pub(super) fn choose_pace(&mut self, ordered: Option<&Steering>, axes: &LevelAxes) -> bool {
        let config = self.stance.config;
        let memory = &mut self.parts.memory;
        let steering = ordered.unwrap_or(memory.intent.steering());
        let heading = if let Steering::Walk(direction) = steering { axes.project(*direction) } else { Vec2::ZERO };
        let is_pivoting = memory.pace.pivot(angle_to(heading).map_or(0.0, Real::abs), config.pace.pivot_angle);
        let way = way_of(steering, axes);
        let travel = axes.to_world(if is_pivoting { heading.normalize() } else { way });
        let slope = self.foothold.as_ref().map_or(0.0, |ground| atan2(ground.gradient.dot(travel), 1.0));
        self.speed_scale *= config.pace.factor(way, slope / config.ground.slope_limit.max(Real::EPSILON));
        is_pivoting
    }

    #[inline(always)]
    pub(super) fn choose_course(
        &mut self,
        ordered: Option<&Steering>,
        axes: &LevelAxes,
        handling: &Handling,
    ) -> Course {
        if self.parts.memory.stun.is_active() || self.stance.is_flat() {
            return Course::default();
        }
        let steering = ordered.unwrap_or(self.parts.memory.intent.steering());
        if let Steering::LockOn { target, stick, range } = *steering {
            return self.circle(Lock { target, stick, range }, handling);
        }
        if self.parts.hits.as_slice().is_empty() && self.stance.load_lift.is_none() {
            Course::new(steering, axes, handling)
        } else {
            self.hindered_course(*steering, axes, handling)
        }
    }

    #[inline(never)]
    fn hindered_course(&self, steering: Steering, axes: &LevelAxes, handling: &Handling) -> Course {
        // There may be no room to turn a load round, so it backs away meanwhile.
        let is_turning = self.stance.body.angvel().dot(self.stance.up).abs() > STALLED_TURN;
        let is_cramped = self.stance.load_lift.is_some() && !(is_turning && self.parts.hits.as_slice().is_empty());
        let steering = match steering {
            Steering::Walk(way) if is_cramped && way.dot(self.stance.facing) < 0.0 => Steering::strafe(way, way),
            _ => steering,
        };
        let course = Course::new(&steering, axes, handling);
        Course { velocity: self.minding_others(axes, course.velocity), ..course }
    }

    #[inline(never)]
    fn circle(&mut self, mut lock: Lock, handling: &Handling) -> Course {
        let course =
            lock.course(&self.stance, &self.parts.memory.motor, handling, self.horizontal_share(&self.drive()));
        self.parts.memory.intent.hold_range(lock.range);
        self.or_default(course)
    }

    /// Stops pressing on what is ahead while something presses from behind, and on a walker that is below it.
    ///
    /// Otherwise a crowd's forces add up, until they are more than the solver can hold those in front against.
    fn minding_others(&self, axes: &LevelAxes, velocity: Vec2) -> Vec2 {
        let view = self.stance.view;
        let hits = self.parts.hits.as_slice();
        let ahead = axes.to_world(velocity);
        let presses = |hit: &WalkerHit| self.stance.mover(self.stance.body_of(hit.collider)).is_some();
        let is_squeezed = hits.len() > 1 && hits.iter().any(|hit| hit.normal.dot(ahead) > 0.0 && presses(hit));
        let is_walker_below = |hit: &WalkerHit| {
            hit.normal.dot(self.stance.up) > FROM_ABOVE
                && view.colliders.get(hit.collider).is_some_and(|other| is_walker(other, view.bodies))
        };
        let minded = hits.iter().filter(|hit| is_squeezed || is_walker_below(hit));
        minded.fold(velocity, |velocity, hit| eased_off(velocity, axes.project(hit.normal)))
    }

    /// Returns the upward speed of a jump that begins in this tick.
    #[inline]
    pub(super) fn try_jump(&mut self, order: Option<JumpOrder>, is_in_control: bool) -> Option<Real> {
        let stance = &self.stance;
        let config = &stance.config.jump;
        let is_on_foot = self.parts.memory.support.is_on_foot();
        let jump = &mut self.parts.memory.jump;
        if order == Some(JumpOrder::Taken) {
            jump.discard_press();
        }
        let is_full = order == Some(JumpOrder::Full);
        if !(is_in_control && (is_full || jump.is_wanted()) && jump.start(config, is_on_foot, is_full)) {
            jump.pass_time(config, is_on_foot, stance.dt);
            return None;
        }
        self.parts.events.push(WalkerEvent::Jumped);
        let drive = self.drive();
        let up_slope =
            self.foothold.as_ref().map_or(0.0, |ground| ground.gradient.dot(drive.own)) * self.horizontal_share(&drive);
        Some(
            stance.config.jump_speed(stance.pull(), stance.unit)
                + stance.config.air.slope_rise_share * up_slope.max(0.0),
        )
    }

    /// Returns its own velocity, once a dash has begun, gone on or ended.
    #[inline]
    pub(super) fn dash(&mut self, is_wanted: bool, course: &Course, axes: &LevelAxes) -> Vector {
        let is_on_foot = self.parts.memory.support.is_on_foot();
        let mut own = self.parts.memory.motor.own();
        if is_on_foot {
            self.parts.memory.dash.refund_air_dashes();
        }
        if !is_wanted && self.parts.memory.dash.is_idle() {
            return own;
        }
        // On ice it cannot stop dead.
        let least_exit_speed = if self.surface.traction().is_some() { self.handling().top_speed } else { 0.0 };
        let exit_speed = course.velocity.length().max(least_exit_speed);
        let config = &self.stance.config.dash;
        let memory = &mut self.parts.memory;
        if memory.dash.is_spent(self.stance.dt) {
            own = memory.dash.end(config, own, exit_speed);
        }
        if is_wanted && memory.dash.is_possible(config, is_on_foot) {
            own =
                axes.to_world(course.heading).normalize_or(self.stance.facing) * memory.dash.start(config, is_on_foot);
            memory.jump.interrupt();
            self.parts.events.push(WalkerEvent::Dashed);
        }
        if memory.dash.is_active() {
            // Being squeezed past something must not add to it.
            own = capped(own, config.distance / config.duration);
        }
        memory.dash.pass_time(self.stance.dt, own, exit_speed)
    }

    /// `own`, brought towards the course's velocity.
    #[inline]
    pub(super) fn accelerate(&self, own: Vector, course: &Course, axes: &LevelAxes, handling: &Handling) -> Vector {
        let memory = &self.parts.memory;
        if memory.dash.is_active() || self.is_driven || (memory.stun.is_active() && !memory.support.is_on_foot()) {
            return own;
        }
        let acceleration = match self.stance.config.push.force {
            Some(force) => self.acceleration_with(force, axes.to_world(course.velocity)),
            None => handling.acceleration,
        };
        axes.to_world(course.accelerate(axes.project(own), self.grip(axes), &Handling { acceleration, ..*handling }))
    }

    /// It makes good the speed that a body ahead has taken from it, with no more than `force` in all.
    #[inline(never)]
    fn acceleration_with(&self, force: Real, ahead: Vector) -> Option<Real> {
        let stance = &self.stance;
        let usual = stance.config.stride.acceleration;
        // In a replay rapier's contacts are of another tick, and only a push shows that one is real.
        let push = if self.is_pushed { pushes::push_from_bodies(stance) } else { Vector::ZERO };
        let resisted = (-push.dot(ahead.normalize_or_zero()) * stance.inv_dt / stance.view.time_scale).max(0.0);
        if resisted > 0.0 {
            Some(usual.map_or(Real::MAX, |usual| usual + resisted).min(force / stance.body.mass()))
        } else {
            usual
        }
    }

    #[inline]
    fn grip(&self, axes: &LevelAxes) -> Grip {
        match (self.parts.memory.support.held_by(), self.surface.traction()) {
            (HeldBy::Ground(ground), Some(traction)) => {
                let along_slope = self.stance.gravity.reject_from_normalized(ground.normal);
                Grip::Slippery {
                    traction,
                    slope_pull: axes.project(along_slope).normalize_or_zero() * along_slope.length(),
                }
            }
            (HeldBy::Ground(_) | HeldBy::Wedge(_), _) => Grip::Firm,
            (HeldBy::Nothing { touching: Touching::Face(slope) | Touching::Edge(slope), .. }, _) => {
                Grip::Steep { downhill: axes.project(slope.normal).normalize_or_zero() }
            }
            _ if self.parts.memory.motor.is_coasting() => Grip::Coasting { acceleration: self.coasting_acceleration() },
            _ => Grip::Air { braking: self.stance.config.air.braking },
        }
    }

    fn coasting_acceleration(&self) -> Option<Real> {
        let stance = &self.stance;
        let usual = stance.config.stride.air_acceleration;
        let is_hanging = self.is_pushed && stance.pull() > 0.0 && stance.view.is_tethered(stance.handle);
        if is_hanging { Some(usual.unwrap_or(Real::MAX).min(PUMPING_SHARE * stance.pull())) } else { usual }
    }
}

/// `velocity`, less what presses on something whose normal has this level part.
fn eased_off(velocity: Vec2, normal: Vec2) -> Vec2 {
    let away = normal.dot(velocity);
    if away < 0.0 { velocity - normal * (away / normal.length_squared()) } else { velocity }
}
