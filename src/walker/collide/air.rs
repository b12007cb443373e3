//! One tick off walkable ground: falling, sliding, being wedged and landing.

use rapier3d::prelude::*;

use super::feet::step_onto;
use super::resting::Clipped;
use super::slide::Slide;
use super::travel::{Drive, Travel};
use crate::walker::config::tolerances::NOISE_SPEED;
use crate::walker::sense::{Footing, GroundQuery, SenseCache, Stance, pushes};
use crate::walker::state::{GravityFactors, HeldBy, HitList, Touching};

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
    pub held_by: HeldBy,
    /// What the solver and the game did to the last tick.
    pub push: Vector,
    /// Whether something else decides its upward speed, as in a dash.
    pub is_suspended: bool,
    pub gravity_factors: GravityFactors,
    /// How fast it draws its feet up.
    pub tuck_speed: Real,
    pub fastest: Option<Real>,
}

pub fn move_airborne(
    stance: &Stance,
    fall: &Fall,
    before: &Drive,
    cache: &mut SenseCache,
    hits: &mut HitList,
) -> Travel {
    let (drive, rise) =
        if fall.is_suspended { (*before, before.vertical) } else { after_gravity(stance, fall, before) };
    let wanted = drive.own + drive.drift + stance.up * (rise + fall.tuck_speed);
    let Some(scope) = cache.scope_in_air(stance, wanted + drive.platform) else {
        return stay_in_air(stance, fall, &drive, wanted, &Clipped::free(wanted));
    };
    let mut slide = Slide::new(stance, GroundQuery::falling(stance, wanted, drive.platform), wanted, &drive);
    slide.run_in_air(scope, cache);

    let footing = slide.footing();
    let mut travel = match &footing {
        Some(footing) => {
            let travel = step_onto(stance, *footing, None, slide.query.velocity, &drive);
            // Ground that appears too late to be seen stops the capsule first. That must not soften the landing.
            let is_sunk = footing.height > stance.tolerance();
            let stopped = if is_sunk { fall.push.dot(stance.up).min(pushes::lift(stance)).max(0.0) } else { 0.0 };
            let arrival = slide.query.velocity + stance.up * (before.vertical - stopped) + drive.platform;
            let impact_speed = impact_speed(stance, footing, arrival - travel.boarded.unwrap_or(drive.platform));
            Travel { impact_speed: (!matches!(fall.held_by, HeldBy::Wedge(_))).then_some(impact_speed), ..travel }
        }
        None => stay_in_air(stance, fall, &drive, wanted, &slide.clipped),
    };
    let acceleration = stance.up * ((drive.vertical - before.vertical) * stance.inv_dt);
    // A wedge or a rope holds it against a roof as the ground would.
    let is_held = matches!(travel.held_by, HeldBy::Wedge(_))
        || (fall.push.dot(stance.up) > 0.0 && stance.view.is_tethered(stance.handle));
    slide.describe(footing.map(|footing| footing.height).or(is_held.then_some(0.0)), acceleration, &mut travel, hits);
    travel
}

/// `drive` after a tick of gravity, and the mean upward speed over that tick.
#[inline]
fn after_gravity(stance: &Stance, fall: &Fall, drive: &Drive) -> (Drive, Real) {
    let GravityFactors { rising, at_apex, falling, apex_speed } = fall.gravity_factors;
    let dt = stance.dt;
    // Each factor holds down to a speed, which may come part-way through the tick.
    let (mut after, mut height, mut time_left) = (drive.vertical, 0.0, dt);
    for (factor, least_speed) in [(rising, apex_speed), (at_apex, -apex_speed), (falling, Real::MIN)] {
        if after > least_speed && time_left > 0.0 {
            let pull = stance.pull() * factor;
            let time = if after - pull * time_left >= least_speed { time_left } else { (after - least_speed) / pull };
            height += (after - 0.5 * pull * time) * time;
            after -= pull * time;
            time_left -= time;
        }
    }
    let mean = height * stance.inv_dt;
    let limited = |rise: Real| fall.fastest.map_or(rise, |fastest| rise.max(-fastest));
    (Drive { own: drive.own + stance.flatten(stance.gravity) * dt, vertical: limited(after), ..*drive }, limited(mean))
}

/// How fast the walker meets `footing`, if it began the tick at `velocity` relative to that.
fn impact_speed(stance: &Stance, footing: &Footing, velocity: Vector) -> Real {
    let closing = velocity.dot(footing.normal).min(0.0);
    let rest_of_fall = (-stance.pull() * stance.config.air.fall_gravity_factor * footing.height).max(0.0);
    (closing * closing + 2.0 * rest_of_fall).sqrt()
}

#[inline(always)]
fn stay_in_air(stance: &Stance, fall: &Fall, drive: &Drive, wanted: Vector, clipped: &Clipped) -> Travel {
    let held_by = support_after(stance, fall, clipped);
    // Feet that are braced do not creep.
    let holds_still = matches!(held_by, HeldBy::Wedge(_))
        && (clipped.is_cupped || clipped.velocity.length() < CREEP_SPEED * stance.unit)
        && stance.flatten(wanted).length() <= STALLED_SPEED * stance.unit;
    let velocity = if holds_still { Vector::ZERO } else { clipped.velocity + clipped.nudge };
    // Slopes and ceilings turn its momentum. A plain wall does not, so that it can jump over one from close by.
    let lift = (clipped.velocity - wanted).dot(stance.up);
    let is_deflected = clipped.touching != Touching::Nothing
        || lift.abs() > NOISE_SPEED * stance.unit
        || (drive.is_momentum && clipped.velocity != wanted);
    let own = if is_deflected { stance.flatten(clipped.velocity) - drive.drift } else { drive.own };
    Travel { own, vertical: drive.vertical + lift, ..Travel::new(velocity, held_by, drive) }
}

#[inline(always)]
fn support_after(stance: &Stance, fall: &Fall, clipped: &Clipped) -> HeldBy {
    let weight = stance.pull() * fall.gravity_factors.falling * stance.dt;
    let is_still = (clipped.velocity + fall.push).dot(stance.up).abs() < STALLED_SPEED * stance.unit + weight;
    // The game's own forces can hold it up too, but they are nothing to stand on.
    let is_borne = || fall.push.dot(stance.up) > BORNE_SHARE * weight && pushes::lift(stance) > BORNE_SHARE * weight;
    let was_wedged = matches!(fall.held_by, HeldBy::Wedge(_));
    let sleeps_on = was_wedged && stance.body.is_sleeping() && clipped.touching != Touching::Nothing;
    let is_cupped = clipped.is_cupped && clipped.velocity.dot(stance.up) <= 0.0;
    let is_stalled = weight > 0.0
        && !fall.is_suspended
        && (sleeps_on || is_cupped || (is_still && (clipped.is_propped || is_borne())));
    let stalled_for = match fall.held_by {
        _ if !is_stalled => 0.0,
        HeldBy::Wedge(_) => WEDGE_TIME,
        HeldBy::Nothing { stalled_for, .. } => stalled_for + stance.dt,
        _ => stance.dt,
    };
    if stalled_for >= WEDGE_TIME {
        HeldBy::Wedge(clipped.touching.ground())
    } else {
        HeldBy::Nothing { touching: clipped.touching, stalled_for }
    }
}
