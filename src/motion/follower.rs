//! Taking a real body along a path: exactly while the way is clear, and gently once it has been disturbed.

use rapier3d::glamx::Vec3A;
use rapier3d::prelude::*;

use super::guide::{Excess, MotionTick, Setpoint};
use crate::check::is_sane;
use crate::math::{capped, is_zero, turn_between};
use crate::world::integrator::Integrator;
use crate::world::plan::Velocities;
use crate::{Error, Plan, View};

/// How fast the distance to the path closes, in 1/s, and the most speed that takes, in length units a second.
const RETURN_RATE: Real = 6.0;
const RETURN_SPEED: Real = 10.0;
/// How fast the speed from a knock dies away, in 1/s.
const KNOCK_DECAY: Real = 10.0;
/// How fast a body that was spun turns back, in rad/s.
pub(super) const RIGHTING_RATE: Real = 4.0 * crate::math::PI;
/// The path's clock starts to slow once the body is this many seconds of travel behind, and stops at twice that.
const SLACK_TIME: Real = 0.05;
/// Within this many length units, the body is on its path.
const ON_PATH: Real = 0.01;
/// A body that is put less far off than this, in length units, has only been nudged, and is brought back.
const LEAST_TELEPORT: Real = 1.0;
/// It is blocked once it has been hindered for this many seconds.
const BLOCKED_AFTER: Real = 0.25;
/// It is hindered in a tick if it falls short by this share of its move, squared.
const SHORTFALL_SQUARED: Real = 0.06;
/// A change of velocity under this, in length units a second, is the solver's noise.
const VELOCITY_NOISE: Real = 1.0e-2;
/// A knock has died away at this share of that noise, squared.
const SPENT_KNOCK_SQUARED: Real = 1.0e-4;
/// Rounding puts a body this many length units off, and this share of its distance from the origin.
const POSITION_NOISE: Real = 1.0e-4;
const RELATIVE_NOISE: Real = 4.0 * Real::EPSILON;
/// A squared miss under this counts as none, even at the origin.
const LEAST_MISS_SQUARED: Real = 1.0e-12;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Follower {
    /// What the last tick set out to do, if it moved along a path.
    last: Option<Attempt>,
    /// What is left of the velocity from being struck.
    knock: Vector,
    hindered_for: Real,
    blocked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Attempt {
    /// The pose on the path.
    position: Vector,
    rotation: [Real; 4],
    /// Where the body was sent, and at what mean velocity, leaving out any knock.
    sent_to: Vector,
    velocity: Vector,
    /// The body's velocity if the step held no surprise.
    expected: Vector,
    /// The speed along the path when its clock last ran freely.
    path_speed: Real,
    /// Whether the body's spin was ours.
    turned: bool,
}

impl Follower {
    pub fn is_blocked(&self) -> bool {
        self.blocked
    }

    pub fn shift_origin(&mut self, offset: Vector) {
        if let Some(last) = &mut self.last {
            last.position += offset;
            last.sent_to += offset;
        }
    }

    /// Takes in what became of the last tick, and sets out this one.
    #[inline(always)]
    pub fn begin<'a>(
        &mut self,
        view: &'a View<'a>,
        handle: RigidBodyHandle,
        body: &'a RigidBody,
    ) -> (MotionTick<'a>, Setpoint) {
        let mut tick = MotionTick {
            view,
            handle,
            body,
            pace: 1.0,
            on_path: true,
            is_fresh: self.last.is_none(),
            is_undisturbed: false,
            teleport: Vector::ZERO,
        };
        let Some(last) = &self.last else { return (tick, Setpoint::at(body.translation(), *body.rotation())) };
        let setpoint = Setpoint::at(last.position, Rotation::from_array(last.rotation));
        tick.is_undisturbed = self.is_undisturbed(view, body);
        if !tick.is_undisturbed {
            self.measure_disturbance(&mut tick, *last);
        }
        (tick, setpoint)
    }

    /// Whether the last tick went exactly to plan.
    #[inline(always)]
    pub fn is_undisturbed(&self, view: &View<'_>, body: &RigidBody) -> bool {
        let Some(last) = &self.last else { return false };
        let near = Self::rounding(view, last.position);
        let noise = VELOCITY_NOISE * view.parameters.length_unit;
        (Vec3A::from(body.translation()).distance_squared(last.position.into()) <= near * near)
            & (Vec3A::from(body.linvel()).distance_squared(last.expected.into()) <= noise * noise)
            & (self.hindered_for == 0.0 && is_zero(self.knock))
    }

    /// How far off its path rounding alone can put the body.
    #[inline]
    fn rounding(view: &View<'_>, position: Vector) -> Real {
        POSITION_NOISE * view.parameters.length_unit + RELATIVE_NOISE * position.abs().element_sum()
    }

    #[inline(never)]
    fn measure_disturbance(&mut self, tick: &mut MotionTick, last: Attempt) {
        let (view, body) = (tick.view, tick.body);
        // Far from the origin, rounding alone puts the body a little off.
        let rounding = RELATIVE_NOISE * last.position.abs().max_element();
        self.feel_knocks(view, body, &last);
        tick.teleport = self.teleport_since(view, body, &last);
        if tick.teleport == Vector::ZERO {
            self.watch_progress(view.dt, body, &last, rounding);
        }

        let near = ON_PATH * view.parameters.length_unit + rounding;
        let off_squared = body.translation().distance_squared(last.position);
        if off_squared > near * near {
            let slack = (last.path_speed * SLACK_TIME).max(near);
            tick.on_path = false;
            tick.pace = (2.0 - off_squared.sqrt() / slack).clamp(0.0, 1.0);
        }
    }

    /// How far the body is from where it was sent, if no velocity could have put it there.
    fn teleport_since(&self, view: &View<'_>, body: &RigidBody, last: &Attempt) -> Vector {
        let missed = body.translation() - last.sent_to;
        let speeds = last.velocity.length() + self.knock.length() + body.linvel().length();
        let explained = 2.0 * speeds * view.dt + LEAST_TELEPORT * view.parameters.length_unit;
        if missed.length_squared() > explained * explained { missed } else { Vector::ZERO }
    }

    #[inline]
    fn feel_knocks(&mut self, view: &View<'_>, body: &RigidBody, last: &Attempt) {
        let push = body.linvel() - last.expected;
        let noise = VELOCITY_NOISE * view.parameters.length_unit;
        if push.length_squared() > noise * noise && !body.is_sleeping() {
            // A wall only takes speed away. Keep just what sends the body off faster than it meant to go.
            let (away, strength) = push.normalize_and_length();
            let (meant, knock) = (last.velocity.dot(away), self.knock.dot(away));
            let stopped = (knock + strength).min(0.0);
            self.knock += away * (stopped + (knock + strength + meant.min(0.0)).max(0.0) - knock);
        }
        if self.knock != Vector::ZERO {
            self.knock /= 1.0 + KNOCK_DECAY * view.dt;
            if self.knock.length_squared() < SPENT_KNOCK_SQUARED * noise * noise {
                self.knock = Vector::ZERO;
            }
        }
    }

    #[inline]
    fn watch_progress(&mut self, dt: Real, body: &RigidBody, last: &Attempt, rounding: Real) {
        let (missed, meant) = (body.translation() - last.sent_to, last.velocity * dt);
        let allowed_squared = SHORTFALL_SQUARED * meant.length_squared() + rounding * rounding + LEAST_MISS_SQUARED;
        let hindered = missed.length_squared() > allowed_squared && missed.dot(meant) < 0.0;
        self.hindered_for = (self.hindered_for + if hindered { dt } else { -dt }).clamp(0.0, BLOCKED_AFTER);
        self.blocked = self.hindered_for >= BLOCKED_AFTER || self.blocked && self.hindered_for > 0.5 * BLOCKED_AFTER;
    }

    /// The plan that takes the body to `setpoint`.
    #[inline(always)]
    pub fn pursue(&mut self, tick: &MotionTick, mut setpoint: Setpoint) -> Plan {
        let (view, body, inv_dt) = (tick.view, tick.body, 1.0 / tick.view.dt);
        let (mut velocity, mut path_speed) = ((setpoint.position - body.translation()) * inv_dt, None);
        let cap = view.parameters.max_linear_velocity();
        if !(tick.is_undisturbed && is_zero(setpoint.jump) && velocity.length_squared() <= cap * cap) {
            (velocity, path_speed) = self.ease_back(tick, &mut setpoint);
        }
        let stops_turning = !setpoint.turns && self.last.as_ref().is_some_and(|last| last.turned);
        let turn = match setpoint.turns {
            true => self.turn_towards(tick, &mut setpoint),
            false if stops_turning => Vector::ZERO,
            false => body.angvel() * view.dt,
        };

        let rotation = if setpoint.turns { setpoint.rotation } else { *body.rotation() };
        let path_speed = path_speed.unwrap_or_else(|| (velocity - setpoint.carried * inv_dt).length());
        let (position, rotation, sent_to, expected) =
            (setpoint.position, rotation.to_array(), Vector::ZERO, Vector::ZERO);
        let attempt = Attempt { position, rotation, sent_to, velocity, expected, path_speed, turned: setpoint.turns };
        let plan = self.commit(view, tick.handle, body, attempt, turn, setpoint.turns || stops_turning);
        match setpoint.warning {
            Some(excess) => plan.with_error(tick.error_for(excess)),
            None => plan,
        }
    }

    /// The plan that takes an undisturbed body straight to a pose that is within rapier's caps.
    #[inline(always)]
    pub fn keep_on(
        &mut self,
        view: &View<'_>,
        handle: RigidBodyHandle,
        body: &RigidBody,
        to: Vec3A,
        rotation: Rotation,
    ) -> Plan {
        let velocity = (to - Vec3A::from(body.translation())) / view.dt;
        let (turn, path_speed, velocity) =
            (turn_between(*body.rotation(), rotation), velocity.length(), velocity.into());
        let (position, rotation, sent_to, expected) = (to.into(), rotation.to_array(), Vector::ZERO, Vector::ZERO);
        let attempt = Attempt { position, rotation, sent_to, velocity, expected, path_speed, turned: true };
        self.commit(view, handle, body, attempt, turn, true)
    }

    /// Works out the velocities for `attempt`, and fills in what it should lead to.
    #[inline(always)]
    fn commit(
        &mut self,
        view: &View<'_>,
        handle: RigidBodyHandle,
        body: &RigidBody,
        attempt: Attempt,
        turn: Vector,
        sets_spin: bool,
    ) -> Plan {
        let (integrator, mean) = (Integrator::against_all_forces(view, body), attempt.velocity + self.knock);
        let linvel = integrator.linvel_for(mean + integrator.swing(Vector::ZERO, turn));
        if !is_sane(linvel + turn + attempt.position) {
            return self.hold(view, handle, body).with_error(Error::NonFinitePlan(handle));
        }
        self.last = Some(Attempt {
            sent_to: body.translation() + mean * view.dt,
            expected: integrator.linvel_after(linvel),
            ..attempt
        });
        Velocities::waking(handle, linvel, sets_spin.then(|| integrator.steadied(integrator.angvel_for(turn)))).into()
    }

    /// The velocity that follows the path while it closes the gap to it, and the speed along the path.
    #[inline(never)]
    fn ease_back(&self, tick: &MotionTick, setpoint: &mut Setpoint) -> (Vector, Option<Real>) {
        let (view, dt, from) = (tick.view, tick.view.dt, self.last.filter(|_| !setpoint.follows_body));
        let start = from.map_or(tick.body.translation(), |last| last.position) + setpoint.jump;
        let (shift, off, cap) =
            (setpoint.position - start, start - tick.body.translation(), view.parameters.max_linear_velocity());
        if shift.length() > cap * dt {
            setpoint.warning = Some(Excess::Speed(shift.length() / dt));
        }
        let closed = if off.length() <= Self::rounding(view, start) {
            off
        } else {
            capped(off * (RETURN_RATE * dt / (1.0 + RETURN_RATE * dt)), RETURN_SPEED * view.parameters.length_unit * dt)
        };
        let path_speed =
            from.filter(|_| tick.pace < 1.0).map_or((shift - setpoint.carried).length() / dt, |last| last.path_speed);
        (capped((shift + closed) / dt, cap), Some(path_speed))
    }

    #[inline(always)]
    fn turn_towards(&self, tick: &MotionTick, setpoint: &mut Setpoint) -> Vector {
        let turn = turn_between(*tick.body.rotation(), setpoint.rotation);
        let usual = (RIGHTING_RATE * tick.view.dt).min(tick.max_turn());
        if turn.length_squared() <= usual * usual {
            return turn;
        }
        let from = self.last.filter(|_| !setpoint.follows_body);
        let on_path =
            from.map_or(turn, |last| turn_between(Rotation::from_array(last.rotation), setpoint.rotation)).length();
        if on_path > tick.max_turn() && !setpoint.follows_body {
            setpoint.warning.get_or_insert(Excess::Turn(on_path));
        }
        capped(turn, (on_path + usual).min(tick.max_turn()))
    }

    /// The plan that keeps the body where it is.
    pub fn hold(&mut self, view: &View<'_>, handle: RigidBodyHandle, body: &RigidBody) -> Plan {
        *self = Self::default();
        let integrator = Integrator::against_all_forces(view, body);
        // Asleep in mid-air, it would hang there once the game stopped updating it.
        let plan = Plan::new(handle).with_linvel(integrator.linvel_for(Vector::ZERO)).with_angvel(Vector::ZERO);
        plan.with_wake(integrator.is_pulled())
    }

    pub fn is_sane(&self) -> bool {
        let last = self.last.is_none_or(|last| {
            [last.position, last.sent_to, last.velocity, last.expected, Vector::X * last.path_speed]
                .into_iter()
                .all(is_sane)
                && Rotation::from_array(last.rotation).is_normalized()
        });
        last && is_sane(self.knock) && self.hindered_for.is_finite()
    }
}
