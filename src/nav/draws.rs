//! Numbers that follow from a seed, by SplitMix64, so that seeds which are next to each other give unlike ones.

use rapier3d::prelude::Real;

pub(super) struct Draws(pub u64);

impl Draws {
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// From 0 to 1.
    pub fn next(&mut self) -> Real {
        (self.bits() >> 40) as Real / (1 << 24) as Real
    }
}
