//! The level plane, and speeds on slopes.

use rapier3d::glamx::{Vec2, Vec3A};
use rapier3d::prelude::{Real, Vector};

/// Axes in the level plane: x is ahead, and y is to the left.
#[derive(Clone, Copy)]
pub(crate) struct LevelAxes {
    ahead: Vec3A,
    left: Vec3A,
}

impl LevelAxes {
    /// Both are unit vectors, at right angles.
    #[inline]
    pub fn new(facing: impl Into<Vec3A>, up: impl Into<Vec3A>) -> Self {
        let ahead = facing.into();
        Self { ahead, left: up.into().cross(ahead) }
    }

    /// Axes that follow from the unit vector `up` alone, so that all walkers agree on them.
    pub fn shared(up: Vector) -> Self {
        Self::new(up.any_orthonormal_vector(), up)
    }

    #[inline]
    pub fn project(&self, vector: impl Into<Vec3A>) -> Vec2 {
        let vector = vector.into();
        Vec2::new(vector.dot(self.ahead), vector.dot(self.left))
    }

    #[inline]
    pub fn to_world(self, vector: Vec2) -> Vector {
        (self.ahead * vector.x + self.left * vector.y).into()
    }
}

/// The speed along a slope of something whose level speed is the root of `level_squared`, and that rises at `climb`.
#[inline]
pub(crate) fn speed_along_slope(level_squared: Real, climb: Real) -> Real {
    (level_squared + climb * climb).sqrt()
}

/// The share of that level speed which is left if it is spent along the slope instead.
#[inline]
pub(crate) fn level_share_on_slope(level_squared: Real, climb: Real) -> Real {
    if climb * climb == 0.0 { 1.0 } else { (level_squared / (level_squared + climb * climb)).sqrt() }
}
