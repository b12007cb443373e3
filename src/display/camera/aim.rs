//! The way that a camera looks.

use rapier3d::prelude::*;

use super::config::FollowCameraConfig;
use crate::display::smoothing::share_closed;
use crate::math::{atan2, flatten, rotate_about, rotation_by, sin_cos, turn_onto, unit_signed_angle};

/// Recentring ends within this many radians.
const CENTRED: Real = 1.0e-3;
/// A target within this share of its distance from the walker is in the picture anyway, and turns it the less.
const NEAR_SHARE: Real = 0.4;

#[derive(Clone, Copy, Debug)]
pub struct Aim {
    pub up: Vector,
    /// Level, and carried along as up changes, so that no direction is a pole.
    pub heading: Vector,
    pub pitch: Real,
}

impl Aim {
    pub fn turn(&mut self, yaw: Real, pitch: Real, config: &FollowCameraConfig) {
        self.heading = rotate_about(self.heading, self.up, sin_cos(yaw));
        self.pitch = (self.pitch + pitch).clamp(config.min_pitch, config.max_pitch);
    }

    /// Goes along with the `turn` of its ground, and this `share` of the way to the walker's `up`.
    pub fn carry(&mut self, turn: Rotation, up: Vector, share: Real) {
        self.heading = flatten(turn * self.heading, self.up).normalize_or(self.heading);
        if up != self.up {
            let (axis, angle) = turn_onto(self.up, up, self.heading);
            let tip = rotation_by(axis * (angle * share));
            self.up = (tip * self.up).normalize();
            self.heading = flatten(tip * self.heading, self.up).normalize_or(self.up.any_orthonormal_vector());
        }
    }

    /// Eases to look along `way`, with its usual pitch on top. Returns whether it is there.
    pub fn turn_towards(&mut self, way: Vector, config: &FollowCameraConfig, dt: Real) -> bool {
        let (level, length) = flatten(way, self.up).normalize_and_length();
        let yaw = if length > 0.0 { unit_signed_angle(self.heading, level, self.up) } else { 0.0 };
        // With half the target's own pitch, both it and the walker stay in the picture.
        let far = length.max(NEAR_SHARE * config.distance).max(Real::MIN_POSITIVE);
        let wanted = (config.pitch + 0.5 * atan2(way.dot(self.up), far)).clamp(config.min_pitch, config.max_pitch);
        let (pitch, share) = (wanted - self.pitch, share_closed(config.turn_time, dt));
        self.turn(yaw * share * (length / far), pitch * share, config);
        yaw.abs().max(pitch.abs()) < CENTRED
    }

    pub fn right(&self) -> Vector {
        self.heading.cross(self.up)
    }

    pub fn forward_at(&self, pitch: Real) -> Vector {
        let (sin, cos) = sin_cos(pitch);
        self.heading * cos + self.up * sin
    }
}
