//! What a moving body passes on to a walker that rides it.

use rapier3d::prelude::*;

use crate::integrator::coming_move;
use crate::math::{capped, within};
use crate::walker::tick::Tick;

/// Ground lighter than the walker takes it along at once up to this speed, in units a second...
const LIGHT_GROUND_SPEED: Real = 2.5;
/// ...and beyond it only at this acceleration, so a box that is kicked from under it does not fling it.
const LIGHT_GROUND_GRIP: Real = 15.0;
/// Nor does such ground spin it faster than this, in rad/s.
const LIGHT_GROUND_SPIN: Real = 3.0;

#[derive(Clone, Copy, Default)]
pub struct PlatformMotion {
    pub velocity: Vector,
    /// The angle that it turns the walker by in this tick.
    pub yaw: Real,
}

/// What `platform` passes on to a walker that is already being carried at `carried`.
pub(in crate::walker) fn motion_of(tick: &Tick, platform: Option<&RigidBody>, carried: Vector) -> PlatformMotion {
    let Some(platform) = platform else { return PlatformMotion::default() };
    let (shift, turn) = coming_move(platform, tick.feet, tick.dt);
    let motion = PlatformMotion { velocity: shift * tick.inv_dt, yaw: turn.dot(tick.up) };
    if !platform.is_dynamic() || platform.mass() >= tick.config.body.mass {
        return motion;
    }
    let within_grip = carried.length() + LIGHT_GROUND_GRIP * tick.unit * tick.dt;
    PlatformMotion {
        velocity: capped(motion.velocity, within_grip.max(LIGHT_GROUND_SPEED * tick.unit)),
        yaw: within(motion.yaw, LIGHT_GROUND_SPIN * tick.dt),
    }
}
