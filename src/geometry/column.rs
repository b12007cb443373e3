//! The upright cylinders that a walker asks about.

use rapier3d::glamx::Vec3A;
use rapier3d::prelude::{Aabb, Real, Vector};

use crate::math::{greater, lesser};

/// The space from `low` to `high` above `base`, within `radius` of the line through that.
#[derive(Clone, Copy)]
pub struct Column {
    pub up: Vector,
    pub base: Vector,
    pub radius: Real,
    pub low: Real,
    pub high: Real,
}

impl Column {
    #[inline]
    pub fn aabb(&self) -> Aabb {
        let up = Vec3A::from(self.up);
        let bottom = Vec3A::from(self.base) + up * self.low;
        let top = Vec3A::from(self.base) + up * self.high;
        let across = (Vec3A::ONE - up * up).max(Vec3A::ZERO).sqrt() * self.radius;
        Aabb::new((bottom.min(top) - across).into(), (bottom.max(top) + across).into())
    }

    /// How far it reaches from the upright line through the origin, and its heights.
    #[inline]
    pub fn span(&self) -> Span {
        let height = self.base.dot(self.up);
        let distance = (self.base - self.up * height).length() + self.radius;
        Span { distance, low: height + lesser(self.low, self.high), high: height + greater(self.low, self.high) }
    }
}

/// A distance from the walker's axis, and a range of heights above its feet.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span {
    pub distance: Real,
    pub low: Real,
    pub high: Real,
}

impl Span {
    /// As a thing's nearest distance, it is met by any column. As a column's furthest, it holds no other.
    pub const UNKNOWN: Self = Self { distance: -1.0, low: Real::MIN, high: Real::MAX };

    /// Whether a column of this span may meet a `thing` that comes no nearer than its own.
    #[inline(always)]
    pub fn meets(&self, thing: &Self) -> bool {
        (thing.distance <= self.distance) & (thing.low <= self.high) & (thing.high >= self.low)
    }

    #[inline(always)]
    pub fn holds(&self, column: &Self) -> bool {
        (column.distance <= self.distance) & (column.low >= self.low) & (column.high <= self.high)
    }

    /// That of a thing which has grown by `margin` all round.
    #[inline(always)]
    pub fn grown(&self, margin: Real) -> Self {
        Self { distance: self.distance - margin, low: self.low - margin, high: self.high + margin }
    }

    /// The column round the walker's axis that holds the columns of both.
    #[inline]
    pub fn column_with(&self, other: &Self, up: Vector) -> Column {
        let radius = greater(self.distance, other.distance);
        Column {
            up,
            base: Vector::ZERO,
            radius,
            low: lesser(self.low, other.low),
            high: greater(self.high, other.high),
        }
    }
}
