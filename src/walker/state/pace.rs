//! What steering remembers from one tick to the next.

use rapier3d::prelude::Real;

use crate::math::greater;
use crate::packed::packed;

/// A pivot ends once the stick is within this angle of the facing, in radians.
const ALIGNED: Real = 0.05;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pace {
    /// The greatest scale on its speed since it left the ground. Legs in the air cannot slow it.
    scale_in_air: Real,
    is_pivoting: bool,
}

packed!(struct Pace { scale_in_air, is_pivoting });

impl Pace {
    /// The scale on its speed, if the game asks for `scale`.
    #[inline]
    pub fn scale(&self, scale: Real) -> Real {
        greater(scale, self.scale_in_air)
    }

    #[inline]
    pub fn end_tick(&mut self, scale: Real, is_in_air: bool) {
        self.scale_in_air = if is_in_air { self.scale(scale) } else { 0.0 };
    }

    /// Takes the angle from its facing to the stick, and returns whether it pivots.
    pub fn pivot(&mut self, angle: Real, pivot_angle: Option<Real>) -> bool {
        self.is_pivoting =
            pivot_angle.is_some_and(|least| angle > if self.is_pivoting { ALIGNED.min(least) } else { least });
        self.is_pivoting
    }
}
