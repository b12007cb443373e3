//! Bringing the feet onto a footing, no faster than legs could.

use rapier3d::prelude::*;

use super::outcome::{Drive, Travel};
use crate::math::within;
use crate::walker::motor::Motor;
use crate::walker::sense::{Footing, Search, board};
use crate::walker::steer::{level_share_on_slope, speed_along_slope};
use crate::walker::support::{Ground, Support};
use crate::walker::tick::{LEAST_LEAN, Tick};

/// The feet go up or down a step at this share of the walking speed, while the stride shortens to `STEP_STRIDE`. That
/// is steeper than the steepest stairs, and about as fast along the slope as the walker is on the level.
const CLIMB_SHARE: Real = 0.92;
const STEP_STRIDE: Real = 0.72;
/// The least speed at which they do, in units a second.
pub const SLOWEST_CLIMB: Real = 2.0;

/// How fast the feet can catch up with a step.
#[inline]
pub(super) fn climb_speed(tick: &Tick, motor: &Motor, drive: &Drive) -> Real {
    // Pressing down on an edge shoves the walker aside, and that speed must not make it press harder.
    let speed = motor.own().length().min(drive.speed_limit) + motor.drift().length();
    (CLIMB_SHARE * speed).max(SLOWEST_CLIMB * tick.unit)
}

/// The share of its own velocity that is left for level travel, once the slope and any step have had theirs.
#[inline]
pub(in crate::walker) fn horizontal_share(tick: &Tick, ground: &Ground, motor: &Motor, drive: &Drive) -> Real {
    if drive.is_exact {
        return 1.0;
    }
    let climb = tick.gradient(ground.normal).dot(motor.own());
    let on_slope = level_share_on_slope(motor.own().length_squared(), climb).max(LEAST_LEAN);
    let height_error = tick.height_of(ground).abs() - tick.tolerance();
    if height_error <= 0.0 {
        return on_slope;
    }
    let effort = (height_error / (climb_speed(tick, motor, drive) * tick.dt)).min(1.0);
    on_slope.min(1.0 - (1.0 - STEP_STRIDE) * effort)
}

/// One tick's move onto `footing`, from the ground `from` or from the air.
#[inline]
pub(super) fn step_onto(
    tick: &Tick,
    footing: &Footing,
    from: Option<&Ground>,
    search: &Search,
    drive: &Drive,
    motor: &mut Motor,
) -> Travel {
    let mut step = Step { velocity: search.velocity, height: footing.height, rise: footing.height * tick.inv_dt };
    if step.rise.abs() > SLOWEST_CLIMB * tick.unit && (search.on_ground || step.rise > 0.0) {
        step.restrain(tick, footing.normal, search, drive, motor);
    }

    let old_platform = motor.platform();
    let stays_aboard =
        from.is_some_and(|old| old.collider == footing.collider || tick.body_of(old.collider) == footing.body);
    if !stays_aboard {
        board(tick, footing, motor);
    }
    motor.set_vertical(0.0);
    let lift = (motor.platform() - old_platform).dot(tick.up);

    let shift = (step.velocity + old_platform + tick.up * lift) * tick.dt;
    let point = tick.feet + shift + tick.up * step.height;
    let ground = Ground { collider: footing.collider, point, normal: footing.normal, walkable: true };
    let mut travel = Travel::new(step.velocity + tick.up * (step.rise + lift), Support::Ground(ground));
    travel.contact = Some(tick.feet + footing.contact);
    travel
}

struct Step {
    /// Level.
    velocity: Vector,
    /// Of the ground where that leads.
    height: Real,
    /// The feet's upward speed.
    rise: Real,
}

impl Step {
    /// Keeps a steep move onto ground with this `normal` near the walking speed. It may shorten the stride.
    fn restrain(&mut self, tick: &Tick, normal: Vector, search: &Search, drive: &Drive, motor: &Motor) {
        let least = SLOWEST_CLIMB * tick.unit;
        let speed = (motor.own().length() + motor.drift().length()).max(self.velocity.length());
        let fastest = least + if drive.is_exact { speed / tick.slope_cos } else { speed };
        let old_climb = search.gradient.dot(self.velocity);
        let new_climb = tick.gradient(normal).dot(self.velocity);
        let along_new_slope = speed_along_slope(self.velocity.length_squared(), new_climb);
        if along_new_slope > fastest {
            // The stride was measured for the old slope. Stop short, on whichever of the two is then underfoot.
            let share = fastest / along_new_slope;
            let on_new = self.height - new_climb * (1.0 - share) * tick.dt;
            let on_old = search.ground_height + old_climb * share * tick.dt;
            self.height = if new_climb > old_climb {
                on_new.max(on_old.min(self.height))
            } else {
                on_new.min(on_old.max(self.height))
            };
            self.velocity *= share;
        }
        let usual = climb_speed(tick, motor, drive).max(old_climb.abs().max(new_climb.abs()) + least);
        let spare = (fastest * fastest - self.velocity.length_squared()).max(least * least).sqrt();
        self.rise = within(self.height * tick.inv_dt, usual.min(spare));
    }
}
