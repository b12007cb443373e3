//! How fast to go, so as to stop in the right place.

use rapier3d::prelude::{ColliderHandle, Real, Vector};

use crate::math::flatten;
use crate::{Movement, Senses, Surface, WalkerState};

/// It plans on this share of its braking, which leaves the rest for putting errors right.
pub(super) const BRAKING_SHARE: Real = 0.5;
/// Over the last stretch, the gap closes at this rate, in 1/s. Faster, it would overshoot at 30 Hz.
const CLOSING_RATE: Real = 12.0;
/// It has turned to face something once it is within this cosine.
const FACING_IT: Real = 0.9998;
/// No limit on braking is taken for this much, in m/s² for a default walker.
const INSTANT_BRAKING: Real = 200.0;

/// How hard it can brake on its present ground, in m/s².
#[inline]
pub(super) fn braking(senses: &Senses<'_>) -> Real {
    let traction = surface_underfoot(senses).and_then(|surface| surface.traction());
    let own = senses.walker().config().stride.braking.unwrap_or(INSTANT_BRAKING * senses.scale());
    traction.filter(|traction| *traction > 0.0).map_or(own, |traction| traction.min(own))
}

#[inline]
pub(super) fn top_speed(senses: &Senses<'_>, movement: &Movement<'_>) -> Real {
    senses.walker().config().stride.speed * movement.speed_scale()
}

/// The share of its speed that its ground and its posture leave it.
#[inline]
pub(super) fn pace_of(senses: &Senses<'_>) -> Real {
    let posture = if senses.walker().is_crouching() { senses.walker().config().crouch.speed_factor } else { 1.0 };
    posture * surface_underfoot(senses).map_or(1.0, |surface| surface.speed_factor())
}

/// What it is standing on.
#[inline(always)]
pub(super) fn surface_underfoot(senses: &Senses<'_>) -> Option<Surface> {
    surface_of(senses, senses.view().has_surfaces().then(|| senses.walker().ground())??.collider)
}

pub(super) fn surface_of(senses: &Senses<'_>, handle: ColliderHandle) -> Option<Surface> {
    let view = Some(senses.view()).filter(|view| view.has_surfaces())?;
    view.surface_of(handle, view.colliders().get(handle)?).ok()
}

/// The speed from which it can slow to `final_speed` within `distance`.
pub(super) fn speed_for(senses: &Senses<'_>, distance: Real, final_speed: Real) -> Real {
    let by_braking = (final_speed * final_speed + 2.0 * BRAKING_SHARE * braking(senses) * distance).sqrt();
    by_braking.min(final_speed + distance * CLOSING_RATE.min(0.5 / senses.dt()))
}

/// Has the walker go at the level `velocity`, whichever way it faces, and turn towards `aim`.
pub(super) fn drive(senses: &Senses<'_>, movement: &mut Movement<'_>, velocity: Vector, aim: Vector) {
    let top_speed = top_speed(senses, movement);
    movement.steer(if top_speed > 0.0 { velocity / top_speed } else { Vector::ZERO });
    movement.face(aim);
}

/// Turns it towards `aim`, unless it faces that already. Only a walker that is asked for nothing can sleep.
pub(super) fn turn_on_spot(senses: &Senses<'_>, movement: &mut Movement<'_>, aim: Option<Vector>) {
    let aim = aim.and_then(|aim| flatten(aim, senses.up()).try_normalize());
    if let Some(aim) = aim.filter(|aim| aim.dot(senses.facing()) < FACING_IT) {
        drive(senses, movement, Vector::ZERO, aim);
    }
}

/// How far it goes from `speed` before it has stopped, if it begins to brake in the next tick.
#[inline]
pub(super) fn stopping_distance(senses: &Senses<'_>, speed: Real) -> Real {
    speed * speed / (2.0 * braking(senses)) + speed * senses.dt()
}

/// How long it takes to come down `drop`, from rising at `rise`, or else to reach its top.
/// It is never less than two ticks.
pub(super) fn time_to_fall(senses: &Senses<'_>, rise: Real, drop: Real) -> Real {
    let pull = -senses.gravity().dot(senses.up());
    senses.walker().config().air.time_in_air(pull, rise, drop).max(2.0 * senses.dt())
}

/// Whether it is on the ground or afloat, where it can stop, and a path can start.
pub(super) fn is_settled(senses: &Senses<'_>) -> bool {
    senses.walker().is_grounded() || senses.walker().state() == WalkerState::Swimming
}
