//! What a moving body passes on to a walker that rides it, and what that costs the body.

use rapier3d::prelude::*;

use super::search::Footing;
use crate::math::within;
use crate::walker::motor::Motor;
use crate::walker::tick::Tick;
use crate::world::integrator::{Integrator, coming_move, has_queued_move};

/// Ground lighter than the walker lifts it at once up to this speed, in units a second...
const LIGHT_GROUND_SPEED: Real = 2.5;
/// ...and beyond it only at this acceleration, so a box that is kicked from under it does not fling it.
const LIGHT_GROUND_GRIP: Real = 15.0;
/// Nor does such ground spin it faster than this, in rad/s.
const LIGHT_GROUND_SPIN: Real = 3.0;
/// A position-based body whose velocity changes by more than this in a tick, in length units a second, may have been
/// sent somewhere else.
pub(super) const LEAP_SPEED: Real = 20.0;
/// A change of velocity smaller than this, in units a second, is not worth waking the ground for.
const NO_CHANGE: Real = 1.0e-3;

#[derive(Clone, Copy, Default)]
pub struct PlatformMotion {
    pub velocity: Vector,
    /// The angle that it turns the walker by in this tick.
    pub yaw: Real,
    /// The impulse that the platform takes at the feet, for bringing the walker along.
    pub reaction: Option<Vector>,
    /// The part of `velocity` that only keeps the feet in place for this tick, and is not momentum.
    pub catch_up: Vector,
    is_leap: bool,
}

/// What `platform` passes on to a walker that is already being carried at `carried`.
pub(in crate::walker) fn motion_of(tick: &Tick, platform: Option<&RigidBody>, carried: Vector) -> PlatformMotion {
    let Some(platform) = platform else { return PlatformMotion::default() };
    let (shift, turn) = coming_move(platform, tick.feet, tick.dt);
    let velocity = shift * tick.inv_dt + fall_of(tick, platform);
    let is_leap = platform.body_type() == RigidBodyType::KinematicPositionBased
        && velocity.distance(carried) > LEAP_SPEED * tick.view.parameters.length_unit;
    let mut motion =
        PlatformMotion { velocity, yaw: turn.dot(tick.up), reaction: None, catch_up: Vector::ZERO, is_leap };
    if !tick.can_move(platform) {
        return motion;
    }

    // To speed up, the walker takes momentum from the platform as if they had collided and stuck.
    // So riding adds no energy.
    let (direction, speed) = tick.flatten(velocity).normalize_and_length();
    let change = speed - tick.flatten(carried).length();
    if change > NO_CHANGE * tick.unit {
        let give = give_at(platform, tick.feet, direction);
        let impulse = change / (1.0 / tick.body.mass() + give);
        // What slowed the platform will be half undone by the step.
        // If the feet slipped, their weight would drive it on.
        motion.catch_up = direction * (0.5 * impulse * give).min(LIGHT_GROUND_SPEED * tick.unit);
        motion.velocity += motion.catch_up - direction * (impulse * give);
        motion.reaction = Some(-direction * impulse);
    }
    if platform.mass() < tick.body.mass() {
        let within_grip = carried.dot(tick.up).abs() + LIGHT_GROUND_GRIP * tick.unit * tick.dt;
        let rise = within(velocity.dot(tick.up), within_grip.max(LIGHT_GROUND_SPEED * tick.unit));
        motion.velocity = tick.flatten(motion.velocity) + tick.up * rise;
        motion.yaw = within(motion.yaw, LIGHT_GROUND_SPIN * tick.dt);
    }
    motion
}

/// What gravity and forces will add to the mean velocity of a dynamic body that nothing holds up.
fn fall_of(tick: &Tick, body: &RigidBody) -> Vector {
    let view = tick.view;
    let is_held = |collider: &ColliderHandle| {
        view.narrow_phase.contact_pairs_with(*collider).any(ContactPair::has_any_active_contact)
            || tick.body_of(*collider).is_some_and(|body| view.is_jointed(body))
    };
    // Without the joints, there is no telling a deck that hangs from one that falls.
    if !body.is_dynamic() || !view.has_joints() || body.is_sleeping() || body.colliders().iter().any(is_held) {
        return Vector::ZERO;
    }
    -Integrator::against_all_forces(view, body).linvel_for(Vector::ZERO)
}

/// How much a unit impulse along `direction` at `point` changes that point's velocity.
fn give_at(body: &RigidBody, point: Vector, direction: Vector) -> Real {
    let mass = body.mass_properties();
    let lever = (point - body.center_of_mass()).cross(direction);
    mass.effective_inv_mass.dot(direction * direction) + lever.dot(mass.effective_world_inv_inertia.mul_vec(lever))
}

/// The same for a platform that the walker is on. It goes along with a leap only if the next tick bears that out.
#[inline]
pub(in crate::walker) fn follow(tick: &Tick, platform: Option<&RigidBody>, motor: &mut Motor) -> PlatformMotion {
    let motion = motion_of(tick, platform, motor.platform());
    if motor.doubts_leap(motion.is_leap) {
        PlatformMotion { velocity: motor.platform(), ..PlatformMotion::default() }
    } else {
        motion
    }
}

/// Goes along with the `platform` that the feet are on, as far as they have grip on it.
#[inline]
pub(in crate::walker) fn ride(
    tick: &Tick,
    platform: Option<&RigidBody>,
    has_grip: bool,
    motor: &mut Motor,
) -> PlatformMotion {
    let has_stopped = motor.note_platform_command(platform.is_some_and(has_queued_move));
    let motion = if has_stopped { PlatformMotion::default() } else { follow(tick, platform, motor) };
    if has_grip {
        motor.ride(motion.velocity, motion.yaw, tick.up);
    } else {
        motor.slip_to(motion.velocity, tick.up);
    }
    motion
}

/// Steps onto the body under `footing`.
pub(in crate::walker) fn board(tick: &Tick, footing: &Footing, motor: &mut Motor) {
    let motion = motion_of(tick, tick.mover(footing.body), motor.platform());
    motor.board(if motion.is_leap { motor.platform() } else { motion.velocity - motion.catch_up }, tick.up);
}
