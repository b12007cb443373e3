//! A walker's body in one tick, as its legs need it.

use rapier3d::prelude::*;

use crate::Senses;
use crate::math::{flatten, rotate_about, sin_cos, within};

/// Left, then right.
pub const SIDES: [Real; 2] = [-1.0, 1.0];
/// A turn is taken to go on for no more than this many radians.
const LONGEST_TURN: Real = 0.5;

#[derive(Clone, Copy)]
pub struct Body<'a> {
    pub senses: &'a Senses<'a>,
    /// The walker's own feet, which are between the two legs.
    pub middle: Vector,
    pub up: Vector,
    pub facing: Vector,
    pub right: Vector,
    /// Level, smoothed and relative to the ground.
    pub velocity: Vector,
    pub speed: Real,
    /// In rad/s, about `up`.
    pub turn_rate: Real,
    /// The belt that it was on, and how far the surface of that has moved.
    pub belt: Option<(ColliderHandle, Vector)>,
    /// The level vector up the slope, whose length is its rise over run.
    pub gradient: Vector,
    /// Lengths, in metres.
    pub unit: Real,
    pub leg: Real,
    pub half_width: Real,
    pub half_foot: Real,
    pub lift: Real,
}

impl Body<'_> {
    /// Where the foot on `side` would stand on level ground.
    #[inline]
    pub fn home(&self, side: Real) -> Vector {
        self.middle + self.right * (side * self.half_width)
    }

    /// How far it is likely to turn in so many `seconds`.
    #[inline]
    pub fn turn_in(&self, seconds: Real) -> Real {
        within(self.turn_rate * seconds, LONGEST_TURN)
    }

    /// Where it is now, but facing as it will after that.
    pub fn turned_for(&self, seconds: Real) -> Self {
        let facing = rotate_about(self.facing, self.up, sin_cos(self.turn_in(seconds)));
        Self { facing, right: facing.cross(self.up), ..*self }
    }

    /// The rotation of a foot that points the way it faces, on ground with this `normal`.
    pub fn rotation_on(&self, normal: Vector) -> Rotation {
        let right = self.facing.cross(normal).normalize_or(self.right);
        Rotation::from_mat3(&Matrix::from_cols(right, normal, right.cross(normal))).normalize()
    }

    /// The highest above their usual place that the hips can be, for the leg on `side` to reach `sole`.
    #[inline]
    pub fn highest_hips(&self, side: Real, sole: Vector) -> Real {
        let offset = sole - self.home(side);
        let under_hip = (self.leg * self.leg - flatten(offset, self.up).length_squared()).max(0.0).sqrt();
        offset.dot(self.up) + under_hip - self.leg
    }
}
