//! The ball of space that a survey covers.

use rapier3d::prelude::*;

use crate::packed::packed;
use crate::walker::sense::stance::Stance;

/// The most that a walker keeps clear of a wall that it slides along, in radii.
pub const MOST_CLEARANCE: Real = 0.1;
/// The ball is this many times as long as the coming path, and this many units more. With less, a walker that turns
/// or speeds up would leave it early.
const PATH_MARGIN: Real = 1.1;
const LEAST_RANGE: Real = 0.1;

/// Where the feet will stay for the next moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    pub centre: Vector,
    pub range: Real,
}

packed!(struct Extent { centre, range } if |extent| extent.range >= 0.0);

impl Extent {
    /// Round the path of the coming `seconds`, which bends if the walker is falling. It is relative to the feet.
    pub fn along(stance: &Stance, velocity: Vector, is_falling: bool, seconds: Real) -> Self {
        let fall = if is_falling { stance.gravity * (0.5 * seconds) } else { Vector::ZERO };
        let centre = (velocity + fall) * (0.5 * seconds);
        Self { centre, range: PATH_MARGIN * centre.length() + LEAST_RANGE * stance.unit }
    }

    /// The space that the body could take up.
    pub fn space(&self, stance: &Stance) -> Aabb {
        let width = self.range + stance.radius + gap_kept(stance);
        stance.column(self.centre, width, -self.range - stance.tolerance(), stance.height + self.range).aabb()
    }
}

/// Anything nearer to the capsule than this needs a full search.
pub fn gap_kept(stance: &Stance) -> Real {
    stance.own.contact_skin() + MOST_CLEARANCE * stance.radius + stance.tolerance()
}
