//! A few planes that cut down a ball of space, in the twelve bytes that a walker can spare for them.

use rapier3d::glamx::{Vec3A, Vec4};
use rapier3d::prelude::Real;

/// Enough for a floor and a corner, or for the sides of a triangle.
const MOST_BOUNDARIES: usize = 3;
/// A plane's normal is kept in these parts of one, and its offset in these parts of the ball's range.
const PARTS: Real = 126.0;
/// Rounding to those parts moves a plane by less than this many of them, within the ball.
const ROUNDING: Real = 1.4;

/// Each is a normal and an offset from the middle of the ball. One of all zeros allows everything.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Boundaries(pub [[i8; 4]; MOST_BOUNDARIES]);

impl Boundaries {
    pub const EVERYWHERE: Self = Self([[0; 4]; MOST_BOUNDARIES]);
    pub const NOWHERE: Self = Self([[0, 0, 0, 1]; MOST_BOUNDARIES]);

    /// The plane that allows what is more than `offset` along the unit vector `normal`, or a little less than that.
    #[inline]
    pub fn plane(normal: Vec3A, offset: Real, range: Real) -> [i8; 4] {
        let parts = (normal * PARTS).extend(offset / range * PARTS + ROUNDING);
        // Casting cuts towards zero and saturates, and a plane that is that far off misses the ball either way.
        let parts = parts + Vec4::splat(0.5).copysign(parts);
        [parts.x as i8, parts.y as i8, parts.z as i8, parts.w as i8]
    }

    #[inline(always)]
    pub fn allow(&self, offset: Vec3A, range: Real) -> bool {
        *self == Self::EVERYWHERE || self.clearances(offset, range).cmpge(Vec3A::ZERO).all()
    }

    /// How far `offset` is in front of each, in parts.
    #[inline(always)]
    fn clearances(&self, offset: Vec3A, range: Real) -> Vec3A {
        let [a, b, c] = &self.0;
        let across = |part: usize| Vec3A::new(a[part].into(), b[part].into(), c[part].into());
        across(0) * offset.x + across(1) * offset.y + across(2) * offset.z - across(3) * range
    }
}
