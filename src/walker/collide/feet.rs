//! Bringing the feet onto a footing, no faster than legs could.

use rapier3d::prelude::*;

use super::travel::{Drive, Travel};
use crate::math::{capped, greater, level_share_on_slope, speed_along_slope, within};
use crate::walker::config::tolerances::{STEP_SPEED, WALL_LEAN};
use crate::walker::sense::{Foothold, Footing, Stance, Surroundings, velocity_on_boarding};
use crate::walker::state::{Ground, HeldBy};

/// The feet go up or down a step at this share of the walking speed, which keeps up with the steepest stairs.
const CLIMB_SHARE: Real = 1.1;
/// A step may add no more than this to its speed, in units a second, or a fast runner would be flung.
const STEP_BOOST: Real = 2.8;
/// Feet that have fallen behind their ground shorten the stride, to as little as this share.
const LAGGING_STRIDE: Real = 0.5;
/// To come down on a steep flight they shorten it further, to this share.
const SHORTEST_STRIDE: Real = 0.3;
/// A flight with a greater rise over run than this is steep, whatever the slope limit.
const STEEP_FLIGHT: Real = 1.2;
/// Velocities are divided by the share that is left for level travel, so it is never less than this.
const LEAST_SHARE: Real = 0.01;

/// How fast the feet can catch up with a step.
#[inline]
pub(super) fn climb_speed(stance: &Stance, drive: &Drive) -> Real {
    (CLIMB_SHARE * walking_speed(drive)).max(STEP_SPEED * stance.unit)
}

/// How fast it means to pass the steps. Against a belt, that is less than its legs go.
#[inline]
fn walking_speed(drive: &Drive) -> Real {
    // Pressing down on an edge shoves the walker aside, and that speed must not make it press harder.
    (capped(drive.own, drive.speed_limit) + drive.drift).length()
}

/// The share of its own velocity that is left for level travel, once the slope and any step have had theirs.
#[inline(always)]
pub fn horizontal_share(stance: &Stance, ground: &Foothold, drive: &Drive) -> Real {
    if drive.is_exact {
        return 1.0;
    }
    let climb = ground.gradient.dot(drive.own);
    let on_slope = greater(level_share_on_slope(drive.own.length_squared(), climb), LEAST_SHARE);
    let height_error = ground.height.abs() - stance.step - stance.tolerance();
    if height_error <= 0.0 {
        return on_slope;
    }
    let effort = (height_error / (climb_speed(stance, drive) * stance.dt)).min(1.0);
    on_slope.min(1.0 - (1.0 - LAGGING_STRIDE) * effort)
}

/// One tick's move at the level `velocity` onto `footing`, from the ground `from` or from the air.
#[inline(always)]
pub(super) fn step_onto(
    stance: &Stance,
    footing: Footing,
    from: Option<&Foothold>,
    velocity: Vector,
    drive: &Drive,
) -> Travel {
    let mut step = Step { velocity, height: footing.height, rise: footing.height * stance.inv_dt };
    if step.rise.abs() > STEP_SPEED * stance.unit && (from.is_some() || step.rise > 0.0) {
        step = step.restrained(stance, footing, from, *drive);
    }
    if let Some(lift) =
        stance.load_lift.filter(|lift| from.is_some() && (lift.extra > 0.0 || lift.least_rise > step.height))
    {
        step.rise = within(
            (step.height - lift.extra).max(lift.least_rise) * stance.inv_dt,
            climb_speed(stance, drive).min(spare_for_rise(stance, step.velocity.length(), step.velocity)),
        );
    }

    let stays_aboard = from.is_some_and(|old| old.underfoot.collider.parent() == footing.body);
    let boarded = (!stays_aboard).then(|| velocity_on_boarding(stance, &footing, drive.platform));
    let lift = boarded.map_or(0.0, |platform| (platform - drive.platform).dot(stance.up));

    let point =
        stance.feet + (step.velocity + drive.platform) * stance.dt + stance.up * (lift * stance.dt + step.height);
    let ground = Ground { collider: footing.collider, point, normal: footing.normal, walkable: true };
    Travel {
        vertical: 0.0,
        boarded,
        bearer: footing.body.map(|body| (body, stance.feet + footing.contact)),
        ..Travel::new(step.velocity + stance.up * (step.rise + lift), HeldBy::Ground(ground), drive)
    }
}

/// The fastest that the feet may rise or drop at a level `velocity`, for a walker that means to go at `speed`.
fn spare_for_rise(stance: &Stance, speed: Real, velocity: Vector) -> Real {
    let (boosted, least) = (speed + STEP_BOOST * stance.unit, STEP_SPEED * stance.unit);
    (boosted * boosted - velocity.length_squared()).max(least * least).sqrt()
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
    /// Keeps a steep move onto `footing` near the walking speed. It may shorten the stride.
    fn restrained(mut self, stance: &Stance, footing: Footing, from: Option<&Foothold>, drive: Drive) -> Self {
        let (old_gradient, old_height) = from.map_or((Vector::ZERO, 0.0), |old| (old.gradient, old.height));
        let least = STEP_SPEED * stance.unit;
        let speed = walking_speed(&drive).max(self.velocity.length());
        // Being eased off a wall adds to its velocity, but not to what it may spend on a step.
        let meant = speed.min((drive.own + drive.drift).length());
        let fastest = least + if drive.is_exact { speed / stance.slope_cos } else { speed };
        let old_climb = old_gradient.dot(self.velocity);
        let new_climb = stance.gradient(footing.normal).dot(self.velocity);
        let along_new_slope = speed_along_slope(self.velocity.length_squared(), new_climb);
        if along_new_slope > fastest {
            // The stride was measured for the old slope. Stop short, on whichever of the two is then underfoot.
            let share = fastest / along_new_slope;
            let on_new = self.height - new_climb * (1.0 - share) * stance.dt;
            let on_old = old_height + old_climb * share * stance.dt;
            self.height = if new_climb > old_climb {
                on_new.max(on_old.min(self.height))
            } else {
                on_new.min(on_old.max(self.height))
            };
            self.velocity *= share;
        }
        let usual = climb_speed(stance, &drive).max(old_climb.abs().max(new_climb.abs()) + least);
        // Feet that are far above their ground gain what a fall would give them, or they would float.
        let lag = -self.height - 0.5 * stance.step;
        let usual = (usual * usual + (2.0 * stance.pull() * lag).max(0.0)).sqrt();
        let spare = spare_for_rise(stance, if drive.is_exact { fastest - least } else { meant }, self.velocity);
        self.rise = within(self.height * stance.inv_dt, usual.min(spare));
        let is_stair =
            stance.flatten(footing.normal).length() < WALL_LEAN && stance.load_lift.is_none() && !drive.is_exact;
        if is_stair && self.rise < 0.0 && self.height < self.rise * stance.dt {
            self.velocity *= self.share_to_come_down_on(stance, &footing);
        }
        self
    }

    /// The share of its stride that has the feet down on a stair before they are past its edge. With more, they would float
    /// down a steep flight.
    fn share_to_come_down_on(&self, stance: &Stance, footing: &Footing) -> Real {
        let (outward, overhang) = stance.flatten(self.velocity * stance.dt - footing.contact).normalize_and_length();
        // The feet make for the next stair as soon as a whole stride would reach that.
        let speed = self.velocity.dot(outward);
        let room = stance.foot_radius() + footing.contact.dot(outward) - speed * stance.dt;
        let needed = speed * self.height / self.rise;
        let would_float =
            overhang > stance.skin() && needed > room.max(0.0) && is_steep_flight(stance, footing.contact, outward);
        if would_float { (room / needed).max(SHORTEST_STRIDE) } else { 1.0 }
    }
}

/// Whether a flight goes on down from `edge`, and is steeper than the slope limit below or above. On a gentler one the
/// feet keep up at any speed.
#[cold]
fn is_steep_flight(stance: &Stance, edge: Vector, outward: Vector) -> bool {
    let has_ground_under = |place: Vector, depth: Real| {
        let (origin, depth) = (place + stance.up * stance.tolerance(), depth + 2.0 * stance.tolerance());
        let near = Surroundings::within(stance, &stance.column(origin, stance.tolerance(), -depth, 0.0));
        near.first_about(origin, depth).is_some()
    };
    let run = 2.0 * stance.step;
    let rise = run * stance.slope_tan.min(STEEP_FLIGHT);
    let (below, above) = (edge + outward * run, edge - outward * run + stance.up * rise);
    !(has_ground_under(below, rise) && has_ground_under(above, rise))
        && has_ground_under(edge + outward * (0.5 * stance.foot_radius()), run)
}
