//! Boxes that are quick to test against each other.

use rapier3d::glamx::Vec3A;
use rapier3d::prelude::Aabb;

#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub low: Vec3A,
    pub high: Vec3A,
}

impl Bounds {
    #[inline(always)]
    pub fn round([a, b, c]: [Vec3A; 3]) -> Self {
        Self { low: a.min(b).min(c), high: a.max(b).max(c) }
    }

    #[inline(always)]
    pub fn centre(&self) -> Vec3A {
        (self.low + self.high) * 0.5
    }

    #[inline(always)]
    pub fn half_size(&self) -> Vec3A {
        (self.high - self.low) * 0.5
    }

    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.low.cmple(other.high) & self.high.cmpge(other.low)).all()
    }

    /// Whether `holds` for each of `items` whose box overlaps this one, given its place among them.
    ///
    /// The boxes are tested many at a time before any is visited, as the processor cannot guess which will overlap.
    #[inline]
    pub fn all_overlapping<T>(
        &self,
        items: &[T],
        bounds_of: impl Fn(&T) -> &Self,
        mut holds: impl FnMut(usize, &T) -> bool,
    ) -> bool {
        const RUN: usize = u64::BITS as usize;
        for (number, run) in items.chunks(RUN).enumerate() {
            let mut bits = run.iter().rev().fold(0, |bits, item| bits << 1 | u64::from(bounds_of(item).overlaps(self)));
            while bits != 0 {
                let place = bits.trailing_zeros() as usize;
                if !holds(number * RUN + place, &run[place]) {
                    return false;
                }
                bits &= bits - 1;
            }
        }
        true
    }

    #[inline(always)]
    pub fn holds(&self, other: &Self) -> bool {
        (self.low.cmple(other.low) & self.high.cmpge(other.high)).all()
    }
}

impl From<&Aabb> for Bounds {
    #[inline(always)]
    fn from(aabb: &Aabb) -> Self {
        Self { low: aabb.mins.into(), high: aabb.maxs.into() }
    }
}
