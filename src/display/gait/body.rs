//! A walker's body in one tick, as its legs need it.

use rapier3d::prelude::*;

use crate::Senses;
use crate::math::flatten;

/// Left, then right.
pub const SIDES: [Real; 2] = [-1.0, 1.0];

pub struct Body<'a> {
    pub senses: &'a Senses<'a>,
    /// The walker's own feet, which are between the two legs.
    pub middle: Vector,
    pub up: Vector,
    pub facing: Vector,
    /// Level, smoothed and relative to the ground.
    pub velocity: Vector,
    /// The level vector up the slope, whose length is its rise over run.
    pub gradient: Vector,
    /// Lengths, in metres.
    pub leg: Real,
    pub half_width: Real,
    pub half_foot: Real,
    pub lift: Real,
}

impl Body<'_> {
    /// Where the foot on `side` would stand on level ground.
    pub fn home(&self, side: Real) -> Vector {
        self.middle + self.facing.cross(self.up) * (side * self.half_width)
    }

    /// The rotation of a foot that points the way it faces, on ground with this `normal`.
    pub fn rotation_on(&self, normal: Vector) -> Rotation {
        let right = self.facing.cross(normal).normalize_or(self.facing.cross(self.up));
        Rotation::from_mat3(&Matrix::from_cols(right, normal, right.cross(normal))).normalize()
    }

    /// The highest above their usual place that the hips can be, for the leg on `side` to reach `sole`.
    pub fn highest_hips(&self, side: Real, sole: Vector) -> Real {
        let offset = sole - self.home(side);
        let under_hip = (self.leg * self.leg - flatten(offset, self.up).length_squared()).max(0.0).sqrt();
        offset.dot(self.up) + under_hip - self.leg
    }
}
