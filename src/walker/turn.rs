//! Turning towards the stick, and staying upright.

use rapier3d::prelude::{Real, Vector};

use super::intent::Steering;
use super::{Memory, Tick, Walker};
use crate::math::{self, PI, TAU, capped, rotate_about, short_way, sin_cos, unit_signed_angle, within};
use crate::{Error, check};

/// How a walker turns.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct TurnConfig {
    /// The turn rate for each radian still to turn, in 1/s. Low values give wide, heavy curves. Default: 10.
    pub gain: Real,
    /// The fastest that it may turn, in rad/s. Default: no limit.
    pub max_rate: Option<Real>,
    /// The turn rate at full tilt under [`Walker::tank`], in rad/s. Default: π.
    pub tank_rate: Real,
}

impl Default for TurnConfig {
    fn default() -> Self {
        Self { gain: 10.0, max_rate: None, tank_rate: PI }
    }
}

impl TurnConfig {
    pub(super) fn validate(&self) -> Result<(), Error> {
        check::not_negative("turn.gain", self.gain)?;
        check::positive_if_set("turn.max_rate", self.max_rate)?;
        check::not_negative("turn.tank_rate", self.tank_rate)
    }
}

/// What the steering asks for in one tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Course {
    /// The angle to turn through about the up axis.
    pub yaw: Real,
    /// The level velocity to reach, relative to the ground.
    pub velocity: Vector,
    /// The way that the stick points, if it is tilted.
    pub heading: Vector,
    /// The sine and cosine of `yaw`, if the walker's own velocity turns with it.
    pub swing: Option<(Real, Real)>,
    /// A direction whose share of the acceleration comes first.
    pub priority: Option<Vector>,
}

impl Walker {
    /// Turns the intent into a course. Where that fails the walker stands.
    #[inline]
    pub(super) fn steer(&mut self, tick: &Tick) -> Result<Course, Error> {
        if self.memory.stunned_for > 0.0 {
            return Ok(Course::default());
        }
        let speed = self.top_speed();
        let along_facing = |yaw: Real, throttle: Real, heading: Vector| {
            let swing = sin_cos(yaw);
            let velocity = rotate_about(tick.facing, tick.up, swing) * (speed * throttle);
            Course { yaw, velocity, heading, swing: Some(swing), priority: None }
        };
        Ok(match self.intent.steering {
            Steering::Released | Steering::Refused(_) => Course::default(),
            Steering::Walk(direction) => {
                let heading = tick.flatten(direction);
                along_facing(self.yaw_towards(tick, heading, 0.0), heading.length().min(1.0), heading)
            }
            Steering::Strafe { direction, aim } => {
                let heading = capped(tick.flatten(direction), 1.0);
                let yaw = self.yaw_towards(tick, tick.flatten(aim), 0.0);
                Course { yaw, velocity: heading * speed, heading, ..Course::default() }
            }
            Steering::Tank(stick) => {
                let yaw = self.limit_yaw(tick.dt, -stick.x() * self.config.turn.tank_rate * tick.dt);
                along_facing(yaw, stick.y(), tick.facing * stick.y())
            }
            Steering::LockOn { target, stick, .. } => self.circle_target(tick, target, stick)?,
        })
    }

    /// This tick's turn towards a level `direction`, which is itself turning by `drift`.
    #[inline]
    pub(super) fn yaw_towards(&self, tick: &Tick, direction: Vector, drift: Real) -> Real {
        if direction.length_squared() < 1.0e-12 {
            return 0.0;
        }
        let angle = short_way(unit_signed_angle(tick.facing, direction, tick.up));
        self.limit_yaw(tick.dt, angle * self.constants.turn_share + drift)
    }

    #[inline]
    pub(super) fn limit_yaw(&self, dt: Real, yaw: Real) -> Real {
        within(yaw, self.config.turn.max_rate.map_or(PI, |rate| (rate * dt).min(PI)))
    }

    /// The whole turn for this tick: `yaw` about the up axis, and a tip towards upright.
    #[inline]
    pub(super) fn whole_turn(&self, tick: &Tick, yaw: Real) -> Vector {
        const RIGHTING_RATE: Real = TAU;
        let body_up = *tick.body.rotation() * self.config.body.local_up;
        if body_up.distance_squared(tick.up) < 1.0e-10 {
            return tick.up * yaw;
        }
        let (axis, angle) = math::turn_onto(body_up, tick.up, tick.facing);
        let tip = math::rotation_by(axis * angle.min(RIGHTING_RATE * tick.dt));
        math::turn_between(Default::default(), math::rotation_by(tick.up * yaw) * tip)
    }
}

impl Memory {
    /// Carries the memory over to a new up direction.
    pub fn tip(&mut self, from: Vector, to: Vector) {
        if self.footing().is_some_and(|ground| ground.normal.dot(to) > 0.0) && from.dot(to) > 0.9 {
            // A runner follows the curve of a planet without losing speed.
            self.velocity = math::flatten(self.velocity, to).normalize_or_zero() * self.velocity.length();
        } else {
            let velocity = self.velocity + from * self.rise;
            (self.velocity, self.rise) = (math::flatten(velocity, to), velocity.dot(to));
            if self.footing().is_some() {
                self.support = super::Support::Air;
            }
        }
        self.lookout.stir();
    }
}
