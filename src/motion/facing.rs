//! Pointing a body's nose, and rolling its wings.

use rapier3d::prelude::{Real, Rotation, Vector};

use super::guide::MotionTick;
use crate::math::{SpareLane, TAU, closed_share, flatten, rotation_by, turn_onto, unit_signed_angle, within};

/// How fast a facing closes on its aim, in 1/s, and the most spin that takes, in rad/s.
const FACING_GAIN: Real = 12.0;
const FACING_RATE: Real = TAU;
/// Within this many radians, it takes up its aim at once.
const FACED: Real = 1.0e-3;
/// How fast the wings roll to their bank, in 1/s.
const ROLL_GAIN: Real = 8.0;
/// A roll of fewer radians than this is not worth making.
const LEAST_ROLL: Real = 1.0e-5;
/// The share of the turn that is left in a tick which it uses. With all of it, rounding would go over rapier's cap.
const SPARE_SHARE: Real = 0.99;

/// The world's up and a model's axes, as unit vectors. Its nose and its right are at right angles.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub(super) struct Frame {
    pub up: Vector,
    pub local_nose: Vector,
    pub local_right: Vector,
    #[cfg_attr(feature = "serde", serde(skip))]
    spare_lane: SpareLane,
}

impl Frame {
    pub fn new(up: Vector, local_forward: Vector, local_up: Vector) -> Self {
        let local_nose = local_forward.normalize();
        let across = |axis: Vector| Some(flatten(axis.normalize(), local_nose)).filter(|flat| flat.length() > 0.01);
        let local_top = across(local_up).or(across(Vector::Z)).unwrap_or(Vector::Y).normalize();
        Self {
            up: up.normalize(),
            local_nose,
            local_right: local_nose.cross(local_top),
            spare_lane: SpareLane::default(),
        }
    }

    /// `attitude`, rolled for `seconds` towards a bank of `bank` radians to the right, by no more than `most`.
    pub fn rolled(&self, attitude: Rotation, bank: Real, most: Real, seconds: Real) -> Option<Rotation> {
        let nose = attitude * self.local_nose;
        // This shrinks to nothing as the nose nears the vertical, where level has no meaning.
        let sky = flatten(self.up, nose);
        let error = unit_signed_angle((attitude * self.local_right).cross(nose), sky, nose) + bank;
        let roll = error * sky.length_squared() * ROLL_GAIN * seconds / (1.0 + ROLL_GAIN * seconds);
        (error.abs() >= LEAST_ROLL).then(|| rotation_by(nose * within(roll, most * SPARE_SHARE)) * attitude)
    }

    pub fn is_sane(&self) -> bool {
        [self.up, self.local_nose, self.local_right].into_iter().all(Vector::is_normalized)
    }
}

/// `rotation`, with its unit axis `local` eased towards `aim`, in a tick that has already turned it by `turned`
/// radians.
///
/// From dead astern it turns about `prefer`.
pub(super) fn turned_towards(
    tick: &MotionTick,
    rotation: Rotation,
    local: Vector,
    aim: Vector,
    prefer: Vector,
    turned: Real,
    seconds: Real,
) -> Rotation {
    let (pivot, angle) = turn_onto(rotation * local, aim, prefer);
    let share = if angle > FACED { closed_share(FACING_GAIN, seconds) } else { 1.0 };
    let spare = (tick.max_turn() - turned.abs()).max(0.0) * SPARE_SHARE;
    (rotation_by(pivot * (angle * share).min(FACING_RATE * seconds).min(spare)) * rotation).normalize()
}
