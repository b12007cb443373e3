//! One tick off walkable ground: falling, sliding, being wedged and landing.

use rapier3d::prelude::*;

use super::feet::step_onto;
use super::outcome::{Drive, Travel};
use super::sweep::Sweep;
use crate::math::flatten;
use crate::walker::hits::Hits;
use crate::walker::motor::Motor;
use crate::walker::sense::{Clipped, Footing, OpenGroundCache, contacts};
use crate::walker::support::{Support, Touching};
use crate::walker::tick::Tick;

/// How long a fall must be stalled before the walker counts as wedged, in seconds. With less, a bounce would.
const WEDGE_TIME: Real = 0.1;
/// A fall slower than this, in units a second, is stalled.
const STALLED_SPEED: Real = 0.1;
/// A wedged walker that would slip along slower than this, in units a second, holds still.
const CREEP_SPEED: Real = 0.4;
/// Contacts that bear this share of the walker's weight are holding it up.
const BORNE_SHARE: Real = 0.25;

/// How the walker falls in this tick.
#[derive(Clone, Copy)]
pub struct Fall {
    pub(in crate::walker) support: Support,
    /// What the solver and the game did to the last tick.
    pub push: Vector,
    /// Whether something else decides its upward speed, as in a dash.
    pub is_suspended: bool,
    /// How many times harder gravity pulls until the top of the arc.
    pub rising_gravity_factor: Real,
    pub fastest: Option<Real>,
}

pub(in crate::walker) fn move_airborne(
    tick: &Tick,
    fall: &Fall,
    drive: &Drive,
    motor: &mut Motor,
    cache: &mut OpenGroundCache,
    hits: &mut Hits,
) -> Travel {
    let rise_before = motor.vertical();
    let rise = if fall.is_suspended { rise_before } else { fall_for_tick(tick, fall, motor) };
    let wanted = motor.own() + motor.drift() + tick.up * rise;
    let acceleration = tick.up * ((motor.vertical() - rise_before) * tick.inv_dt);
    let mut sweep = Sweep::new(tick, wanted, motor.platform());
    sweep.run(tick, cache);

    let mut travel = match &sweep.footing {
        Some(footing) => {
            let arrival = sweep.search.velocity + tick.up * rise_before + motor.platform();
            let mut travel = step_onto(tick, footing, None, &sweep.search, drive, motor);
            let was_wedged = matches!(fall.support, Support::Wedged(_));
            travel.impact_speed = (!was_wedged).then(|| impact_speed(tick, footing, arrival - motor.platform()));
            travel
        }
        None => {
            let clipped = &sweep.clipped;
            keep_deflection(tick, wanted, clipped, drive, motor);
            let support = support_after(tick, fall, clipped);
            // Feet that are braced do not creep.
            let is_slow = clipped.velocity.length() < CREEP_SPEED * tick.unit;
            let holds_still = matches!(support, Support::Wedged(_)) && (is_slow || clipped.is_cupped);
            let is_steered = tick.flatten(wanted).length() > STALLED_SPEED * tick.unit;
            Travel::new(
                if holds_still && !is_steered { Vector::ZERO } else { clipped.velocity + clipped.nudge },
                support,
            )
        }
    };
    sweep.describe(acceleration, &mut travel, hits);
    travel
}

/// The same as [`apply_gravity`], within any limit on the fall.
fn fall_for_tick(tick: &Tick, fall: &Fall, motor: &mut Motor) -> Real {
    let mean = apply_gravity(tick.gravity, tick.up, fall.rising_gravity_factor, tick.dt, motor);
    let lowest = fall.fastest.map_or(Real::MIN, |fastest| -fastest);
    motor.set_vertical(motor.vertical().max(lowest));
    mean.max(lowest)
}

/// Moves the velocity on by `dt` of gravity, which is `rising_factor` times as strong on the way up. Returns the mean
/// upward speed over that time.
#[inline(always)]
pub(in crate::walker) fn apply_gravity(
    gravity: Vector,
    up: Vector,
    rising_factor: Real,
    dt: Real,
    motor: &mut Motor,
) -> Real {
    motor.set_own(motor.own() + flatten(gravity, up) * dt);
    let before = motor.vertical();
    let pull = -gravity.dot(up);
    // The extra pull lasts only until the top, which may come part-way through the tick.
    let hard_pull = pull * rising_factor;
    let is_hard = before > 0.0 && hard_pull > pull;
    let hard_time = if is_hard { (before / hard_pull).min(dt) } else { 0.0 };
    let plain_time = dt - hard_time;
    let between = before - hard_pull * hard_time;
    let after = between - pull * plain_time;
    motor.set_vertical(after);
    ((before + between) * hard_time + (between + after) * plain_time) * 0.5 * dt.recip()
}

/// How fast the walker meets `footing`, if it began the tick at `velocity` relative to that.
fn impact_speed(tick: &Tick, footing: &Footing, velocity: Vector) -> Real {
    let closing = velocity.dot(footing.normal).min(0.0);
    let rest_of_fall = (-tick.pull() * footing.height).max(0.0);
    (closing * closing + 2.0 * rest_of_fall).sqrt()
}

/// Slopes and ceilings turn the walker's momentum. A plain wall does not, so that it can jump over one from close by.
fn keep_deflection(tick: &Tick, wanted: Vector, clipped: &Clipped, drive: &Drive, motor: &mut Motor) {
    let lift = (clipped.velocity - wanted).dot(tick.up);
    motor.set_vertical(motor.vertical() + lift);
    if clipped.touching != Touching::Nothing || lift != 0.0 || (drive.is_momentum && clipped.velocity != wanted) {
        motor.set_own(tick.flatten(clipped.velocity) - motor.drift());
    }
}

fn support_after(tick: &Tick, fall: &Fall, clipped: &Clipped) -> Support {
    let weight = tick.pull() * tick.dt;
    let is_still = (clipped.velocity + fall.push).dot(tick.up).abs() < STALLED_SPEED * tick.unit + weight;
    // The game's own forces can hold it up too, but they are nothing to stand on.
    let is_borne = || fall.push.dot(tick.up) > BORNE_SHARE * weight && contacts::lift(tick) > BORNE_SHARE * weight;
    let was_wedged = matches!(fall.support, Support::Wedged(_));
    let sleeps_on = was_wedged && tick.body.is_sleeping() && clipped.touching != Touching::Nothing;
    let is_cupped = clipped.is_cupped && clipped.velocity.dot(tick.up) <= 0.0;
    let is_stalled = weight > 0.0
        && !fall.is_suspended
        && (sleeps_on || is_cupped || (is_still && (clipped.is_propped || is_borne())));
    let stalled_for = match fall.support {
        _ if !is_stalled => 0.0,
        Support::Wedged(_) => WEDGE_TIME,
        Support::Airborne { stalled_for, .. } => stalled_for + tick.dt,
        _ => tick.dt,
    };
    if stalled_for >= WEDGE_TIME {
        Support::Wedged(clipped.touching.ground())
    } else {
        Support::Airborne { touching: clipped.touching, stalled_for }
    }
}
