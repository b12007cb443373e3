//! The robot's joint angles at one moment.

use rapier3d::glamx::FloatExt;
use std::array;

/// The angles at a limb's top and middle joints.
#[derive(Clone, Copy)]
pub struct Limb {
    pub swing: f32,
    pub bend: f32,
}

/// Angles are in radians, and pairs are left then right.
pub struct Stance {
    pub hip_height: f32,
    /// How far the whole body tips forwards, and the chest on top of that.
    pub pitch: f32,
    pub lean: f32,
    pub bank: f32,
    pub twist: f32,
    pub legs: [Limb; 2],
    pub arms: [Limb; 2],
    pub arm_spread: f32,
    pub scarf: [f32; 4],
}

impl Stance {
    /// The stance that is `share` of the way to `other`.
    pub fn towards(&self, other: &Self, share: f32) -> Self {
        let limbs = |from: [Limb; 2], to: [Limb; 2]| {
            array::from_fn(|side| Limb {
                swing: from[side].swing.lerp(to[side].swing, share),
                bend: from[side].bend.lerp(to[side].bend, share),
            })
        };
        Self {
            hip_height: self.hip_height.lerp(other.hip_height, share),
            pitch: self.pitch.lerp(other.pitch, share),
            lean: self.lean.lerp(other.lean, share),
            bank: self.bank.lerp(other.bank, share),
            twist: self.twist.lerp(other.twist, share),
            legs: limbs(self.legs, other.legs),
            arms: limbs(self.arms, other.arms),
            arm_spread: self.arm_spread.lerp(other.arm_spread, share),
            scarf: array::from_fn(|link| self.scarf[link].lerp(other.scarf[link], share)),
        }
    }
}
