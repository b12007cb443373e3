//! The part of the world that a mesh is baked for, as rectangles seen from above.

use rapier3d::glamx::{Vec2, Vec3Swizzles};
use rapier3d::prelude::{Aabb, Real};

/// The sides of a rectangle that covers everything are this far out.
const BOUNDLESS: Real = 1.0e9;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Rectangle {
    pub low: Vec2,
    pub high: Vec2,
}

impl Rectangle {
    pub fn under(bounds: &Aabb) -> Self {
        Self { low: bounds.mins.xz(), high: bounds.maxs.xz() }
    }

    pub fn grown(self, margin: Real) -> Self {
        Self { low: self.low - margin, high: self.high + margin }
    }

    pub fn shared_with(&self, other: &Self) -> Option<Self> {
        Some(Self { low: self.low.max(other.low), high: self.high.min(other.high) })
            .filter(|shared| shared.low.cmplt(shared.high).all())
    }

    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn is_like(&self, other: &Self, slack: Real) -> bool {
        self.low.distance(other.low).max(self.high.distance(other.high)) <= slack
    }

    #[cfg(feature = "serde")]
    pub fn is_sane(&self) -> bool {
        self.low.is_finite() && self.high.is_finite() && self.low.cmple(self.high).all()
    }

    pub fn is_bounded(&self) -> bool {
        self.low.abs().max(self.high.abs()).max_element() < BOUNDLESS
    }
}

/// The regions are kept as they were given, so that a tile which two of them share stays with either.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub(super) struct Coverage(Vec<Rectangle>);

/// Everything.
impl Default for Coverage {
    fn default() -> Self {
        Self(vec![Rectangle { low: Vec2::splat(-BOUNDLESS), high: Vec2::splat(BOUNDLESS) }])
    }
}

impl Coverage {
    pub const NOTHING: Self = Self(Vec::new());

    pub fn rectangles(&self) -> impl Iterator<Item = &Rectangle> {
        self.0.iter()
    }

    /// The covered parts of `wanted`.
    pub fn parts_of(&self, wanted: Rectangle) -> impl Iterator<Item = Rectangle> {
        self.0.iter().filter_map(move |covered| covered.shared_with(&wanted))
    }

    pub fn add(&mut self, region: Rectangle) {
        self.0.retain(|covered| !covered.is_like(&region, 0.0));
        self.0.push(region);
    }

    /// Takes away a region that was added, or else cuts `region` out of them all. Differences of up to `sliver` are rounding.
    pub fn remove(&mut self, region: Rectangle, sliver: Real) {
        if self.0.extract_if(.., |covered| covered.is_like(&region, sliver)).count() > 0 {
            return;
        }
        let left_of = |whole @ Rectangle { low, high }: Rectangle| {
            let Some(hole) = whole.shared_with(&region) else { return vec![whole] };
            let sides = [
                Rectangle { low, high: high.with_x(hole.low.x) },
                Rectangle { low: low.with_x(hole.high.x), high },
                Rectangle { low: low.with_x(hole.low.x), high: hole.high.with_y(hole.low.y) },
                Rectangle { low: hole.low.with_y(hole.high.y), high: high.with_x(hole.high.x) },
            ];
            sides.into_iter().filter(|side| (side.high - side.low).min_element() > sliver).collect()
        };
        self.0 = self.0.drain(..).flat_map(left_of).collect();
    }

    #[cfg(feature = "serde")]
    pub fn is_sane(&self) -> bool {
        self.0.iter().all(Rectangle::is_sane)
    }
}
