//! The tween half of a motion.

use rapier3d::glamx::Vec3A;
use rapier3d::prelude::*;

use crate::world::integrator::MAX_TURN_PER_STEP;
use crate::{Error, View};

/// A half turn is the most that has a direction.
const NEARLY_HALF_TURN: Real = 3.0;
/// A tick turns by no more than this share of rapier's cap, which leaves room for the integrator's correction.
const SHARE_OF_MAX_TURN: Real = 0.995;

/// Works out where a body should be, as if nothing were in its way.
pub(super) trait Guide {
    /// Moves `setpoint` on by `seconds`, or as much of that as is left.
    fn advance(&mut self, tick: &MotionTick, setpoint: &mut Setpoint, seconds: Real) -> Result<GuideStatus, Error>;

    /// Adds `offset` to each point in the world that it holds.
    fn shift_origin(&mut self, offset: Vector);

    /// A short cut for an undisturbed body: its next position and rotation, within rapier's caps.
    #[inline]
    fn advance_quickly(&mut self, _: &View<'_>, _: &RigidBody) -> Option<(Vec3A, Rotation)> {
        None
    }
}

/// Whether a guide has more to do after this tick.
pub(super) enum GuideStatus {
    Going,
    /// It ended with `spare` seconds unused.
    Finished {
        spare: Real,
    },
}

/// What a guide may read in one tick.
#[derive(Clone, Copy)]
pub(super) struct MotionTick<'a> {
    pub view: &'a View<'a>,
    pub handle: RigidBodyHandle,
    pub body: &'a RigidBody,
    /// How fast a timed path's clock may run, from 0 to 1. It slows while the body is held back.
    pub pace: Real,
    /// Whether the body is where the last tick meant it to be.
    pub on_path: bool,
    /// Whether the last tick did not follow the path: this is the first, or the first after a pause or an error.
    pub is_fresh: bool,
    /// Whether the last tick went exactly to plan.
    pub is_undisturbed: bool,
    /// How far the game has teleported the body since the last tick.
    pub teleport: Vector,
}

/// The pose that the body should have. It starts each tick as the pose that it should have now.
pub(super) struct Setpoint {
    pub position: Vector,
    pub rotation: Rotation,
    /// Whether the rotation matters. If not, the body's spin is left to the game.
    pub turns: bool,
    /// Whether an earlier step of a sequence has already used part of this tick.
    pub is_mid_tick: bool,
    /// Whether the path starts from wherever the body is, as opposed to waiting for it to come back.
    pub follows_body: bool,
    /// The part of this tick's move that comes from a teleported target, which the body should make up gradually.
    pub jump: Vector,
    /// The part of this tick's move that comes from following a moving centre.
    pub carried: Vector,
    pub target_lost: bool,
    pub step_started: Option<u32>,
    /// A fault to report while carrying on.
    pub warning: Option<Excess>,
}

/// Something that a path asks too much of.
#[derive(Clone, Copy)]
pub(super) enum Excess {
    /// In m/s.
    Speed(Real),
    /// In radians a tick.
    Turn(Real),
    /// An orbit's period, in seconds.
    Period(Real),
}

impl Setpoint {
    #[inline]
    pub fn at(position: Vector, rotation: Rotation) -> Self {
        Self {
            position,
            rotation,
            turns: false,
            is_mid_tick: false,
            follows_body: false,
            jump: Vector::ZERO,
            carried: Vector::ZERO,
            target_lost: false,
            step_started: None,
            warning: None,
        }
    }

    /// Moves by `offset` at once, which is no part of the path's own travel.
    pub fn jump_by(&mut self, offset: Vector) {
        self.position += offset;
        self.jump = offset;
    }
}

impl MotionTick<'_> {
    /// The most that rapier will turn this body in a step.
    #[inline]
    pub fn max_turn(&self) -> Real {
        if self.body.is_fast_rotation_allowed() { NEARLY_HALF_TURN } else { SHARE_OF_MAX_TURN * MAX_TURN_PER_STEP }
    }

    /// This tick, for a path that has jumped by `jump`. If the body was teleported with it, it has not fallen behind.
    #[inline]
    pub fn along_with(&self, jump: Vector) -> Self {
        Self { pace: self.pace_with(jump), ..*self }
    }

    #[inline]
    pub fn pace_with(&self, jump: Vector) -> Real {
        if self.pace == 1.0 || self.went_along_with(jump) { 1.0 } else { self.pace }
    }

    /// Whether the body has been teleported by about `jump`.
    #[inline]
    pub fn went_along_with(&self, jump: Vector) -> bool {
        self.teleport.distance_squared(jump) < 0.25 * jump.length_squared()
    }

    /// Makes a new path start from where the body is, unless a sequence has just brought the setpoint somewhere.
    #[inline]
    pub fn start_from_body(&self, setpoint: &mut Setpoint) {
        if !setpoint.is_mid_tick {
            (setpoint.position, setpoint.rotation) = (self.body.translation(), *self.body.rotation());
            setpoint.follows_body = true;
        }
    }

    #[cold]
    pub fn error_for(&self, excess: Excess) -> Error {
        let dt = self.view.dt;
        match excess {
            Excess::Speed(needed) => Error::SpeedCap { needed, cap: self.view.parameters.max_linear_velocity() },
            Excess::Turn(turn) => Error::SpinCap { needed: turn / dt, cap: self.max_turn() / dt },
            Excess::Period(period) => {
                let allowed = format!("at least two ticks, which is {} s", 2.0 * dt);
                Error::InvalidSetting { field: "period", value: period.to_string(), allowed }
            }
        }
    }
}
