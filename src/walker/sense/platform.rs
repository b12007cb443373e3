//! What a moving body passes on to a walker that rides it, and what that costs the body.

use rapier3d::prelude::*;

use super::query::Footing;
use super::stance::Stance;
use crate::math::within;
use crate::walker::config::tolerances::NOISE_SPEED;
use crate::walker::state::PlatformMotion;
use crate::world::integrator::{coming_move, fall_of, has_queued_move};

/// Ground lighter than the walker lifts it at once up to this speed, in units a second...
const LIGHT_GROUND_SPEED: Real = 2.5;
/// ...and beyond it only at this acceleration, so a box that is kicked from under it does not fling it.
const LIGHT_GROUND_GRIP: Real = 15.0;
/// Nor does such ground spin it faster than this, in rad/s.
const LIGHT_GROUND_SPIN: Real = 3.0;
/// A position-based body whose velocity changes by more than this in a tick, in length units a second, may have been
/// sent somewhere else.
const LEAP_SPEED: Real = 20.0;

/// Whether `body` seems to have been sent somewhere else, given how much its velocity differs from the walker's frame.
pub fn is_leap(stance: &Stance, body: &RigidBody, difference: Real) -> bool {
    body.body_type() == RigidBodyType::KinematicPositionBased
        && difference > LEAP_SPEED * stance.view.parameters.length_unit
}

/// What `platform` passes on to a walker that is already being carried at `carried`.
#[inline]
pub fn motion_of(stance: &Stance, platform: Option<&RigidBody>, carried: Vector) -> PlatformMotion {
    platform.map_or_else(PlatformMotion::default, |platform| motion_of_body(stance, platform, carried))
}

fn motion_of_body(stance: &Stance, platform: &RigidBody, carried: Vector) -> PlatformMotion {
    let (shift, turn) = coming_move(stance.view, platform, stance.feet);
    let velocity = shift * stance.inv_dt + fall_of(stance.view, platform);
    let mut motion = PlatformMotion {
        velocity,
        yaw: turn.dot(stance.up),
        is_leap: is_leap(stance, platform, velocity.distance(carried)),
        is_queued: has_queued_move(platform),
        ..PlatformMotion::default()
    };
    if !stance.can_move(platform) {
        return motion;
    }

    // To speed up, the walker takes momentum from the platform as if they had collided and stuck.
    // So riding adds no energy.
    let (direction, speed) = stance.flatten(velocity).normalize_and_length();
    let change = speed - stance.flatten(carried).length();
    if change > NOISE_SPEED * stance.unit {
        let give = give_at(platform, stance.feet, direction);
        let impulse = change / (1.0 / stance.body.mass() + give);
        // What slowed the platform will be half undone by the step.
        // If the feet slipped, their weight would drive it on.
        motion.catch_up = direction * (0.5 * impulse * give).min(LIGHT_GROUND_SPEED * stance.unit);
        motion.velocity += motion.catch_up - direction * (impulse * give);
        motion.reaction = Some(-direction * impulse);
    }
    if platform.mass() < stance.body.mass() {
        let within_grip = carried.dot(stance.up).abs() + LIGHT_GROUND_GRIP * stance.unit * stance.dt;
        let rise = within(velocity.dot(stance.up), within_grip.max(LIGHT_GROUND_SPEED * stance.unit));
        motion.velocity = stance.flatten(motion.velocity) + stance.up * rise;
        motion.yaw = within(motion.yaw, LIGHT_GROUND_SPIN * stance.dt);
    }
    motion
}

/// How much a unit impulse along `direction` at `point` changes that point's velocity.
fn give_at(body: &RigidBody, point: Vector, direction: Vector) -> Real {
    let mass = body.mass_properties();
    let lever = (point - body.center_of_mass()).cross(direction);
    mass.effective_inv_mass.dot(direction * direction) + lever.dot(mass.effective_world_inv_inertia.mul_vec(lever))
}

/// The velocity of the frame that a walker takes on as it steps onto `footing`, from one that moves at `carried`.
pub fn velocity_on_boarding(stance: &Stance, footing: &Footing, carried: Vector) -> Vector {
    let motion = motion_of(stance, stance.mover(footing.body), carried);
    if motion.is_leap { carried } else { motion.velocity - motion.catch_up }
}
