//! What a character's abilities let it do, for those of them that plan ahead.

use rapier3d::prelude::Real;

/// The ways of getting about that a character has besides walking and jumping.
///
/// A [`Navigator`](crate::Navigator) plans only on those that the character's [abilities](crate::Ability::skills) give it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Skills {
    /// Whether it climbs a ladder that it pushes at.
    pub climbs_ladders: bool,
    /// How far above its head it catches a ledge that it jumps at, in metres, if it mantles.
    pub ledge_reach: Option<Real>,
    /// Whether it swims.
    pub swims: bool,
    /// The highest bank that it climbs out onto, in metres above the water.
    pub bank_height: Real,
}

impl Skills {
    /// Those of two abilities together.
    #[inline]
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self {
            climbs_ladders: self.climbs_ladders || other.climbs_ladders,
            ledge_reach: if self.ledge_reach > other.ledge_reach { self.ledge_reach } else { other.ledge_reach },
            swims: self.swims || other.swims,
            bank_height: self.bank_height.max(other.bank_height),
        }
    }
}
