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

    /// The parts of it that are not in `other`, and are wider than `sliver`.
    pub fn outside(self, other: &Self, sliver: Real) -> Vec<Self> {
        let Self { low, high } = self;
        let Some(hole) = self.shared_with(other) else { return vec![self] };
        let sides = [
            Self { low, high: high.with_x(hole.low.x) },
            Self { low: low.with_x(hole.high.x), high },
            Self { low: low.with_x(hole.low.x), high: hole.high.with_y(hole.low.y) },
            Self { low: hole.low.with_y(hole.high.y), high: high.with_x(hole.high.x) },
        ];
        sides.into_iter().filter(|side| (side.high - side.low).min_element() > sliver).collect()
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

/// A region as it was loaded. Its heights only tell it from another that is over the same ground.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Region {
    low: Vec2,
    high: Vec2,
    #[cfg_attr(feature = "serde", serde(default))]
    heights: Option<Vec2>,
}

impl Region {
    pub fn of(bounds: &Aabb) -> Self {
        Self { heights: Some(Vec2::new(bounds.mins.y, bounds.maxs.y)), ..Rectangle::under(bounds).into() }
    }

    pub fn rectangle(&self) -> Rectangle {
        Rectangle { low: self.low, high: self.high }
    }

    fn is_like(&self, other: &Self, slack: Real) -> bool {
        self.rectangle().is_like(&other.rectangle(), slack)
            && self.heights.zip(other.heights).is_none_or(|(own, others)| own.distance(others) <= slack)
    }
}

impl From<Rectangle> for Region {
    fn from(Rectangle { low, high }: Rectangle) -> Self {
        Self { low, high, heights: None }
    }
}

/// The regions are kept as they were given, so that a tile which two of them share stays with either.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub(super) struct Coverage(pub Vec<Region>);

/// Everything.
impl Default for Coverage {
    fn default() -> Self {
        Self(vec![Rectangle { low: Vec2::splat(-BOUNDLESS), high: Vec2::splat(BOUNDLESS) }.into()])
    }
}

impl Coverage {
    pub const NOTHING: Self = Self(Vec::new());

    pub fn rectangles(&self) -> impl Iterator<Item = Rectangle> {
        self.0.iter().map(Region::rectangle)
    }

    pub fn is_everything(&self) -> bool {
        self.rectangles().any(|it| it.low.max(-it.high).max_element() <= -BOUNDLESS)
    }

    /// The covered parts of `wanted`.
    pub fn parts_of(&self, wanted: Rectangle) -> impl Iterator<Item = Rectangle> {
        self.rectangles().filter_map(move |covered| covered.shared_with(&wanted))
    }

    /// Differences of up to `sliver` are rounding.
    pub fn add(&mut self, region: Region, sliver: Real) {
        self.remove(region, sliver);
        self.0.push(region);
    }

    /// Takes away a region that was added, and returns whether there was one.
    pub fn remove(&mut self, region: Region, sliver: Real) -> bool {
        self.0.extract_if(.., |covered| covered.is_like(&region, sliver)).count() > 0
    }

    pub fn cut_out(&mut self, hole: Rectangle, sliver: Real) {
        let left_of = |region: Region| match region.rectangle().shared_with(&hole) {
            Some(_) => region.rectangle().outside(&hole, sliver).into_iter().map(Region::from).collect(),
            None => vec![region],
        };
        self.0 = self.0.drain(..).flat_map(left_of).collect();
    }

    #[cfg(feature = "serde")]
    pub fn is_sane(&self) -> bool {
        self.rectangles().all(|rectangle| rectangle.is_sane())
    }
}
