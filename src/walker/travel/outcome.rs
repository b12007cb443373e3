//! What goes into a mover, and what comes out.

use rapier3d::prelude::{Real, Vector};

use crate::walker::support::Support;
use crate::world::plan::Impulse;

/// What is behind the walker's level velocity in this tick.
#[derive(Clone, Copy)]
pub struct Drive {
    /// The most of it that the walker means. Any more came from a shove.
    pub speed_limit: Real,
    /// Whether it is mere momentum, as on ice, so that a wall takes it away for good.
    pub is_momentum: bool,
    /// Whether it must be covered in full, slopes and steps notwithstanding.
    pub is_exact: bool,
}

/// Where one tick takes the walker.
pub struct Travel {
    /// The mean velocity over the tick, relative to the platform that the tick began with.
    pub velocity: Vector,
    pub(in crate::walker) support: Support,
    /// Where in the world its weight rests.
    pub contact: Option<Vector>,
    /// How fast it met the ground, if it landed.
    pub impact_speed: Option<Real>,
    pub(in crate::walker) shove: Option<Impulse>,
    pub is_crushed: bool,
}

impl Travel {
    #[inline]
    pub(in crate::walker) fn new(velocity: Vector, support: Support) -> Self {
        Self { velocity, support, contact: None, impact_speed: None, shove: None, is_crushed: false }
    }
}
