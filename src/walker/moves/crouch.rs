//! Crouching, and standing again where there is room.

use rapier3d::prelude::Real;

use crate::walker::config::CrouchConfig;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Crouch {
    is_held: bool,
    is_crouching: bool,
}

impl Crouch {
    pub fn set_button(&mut self, held: bool) {
        self.is_held = held;
    }

    #[inline]
    pub fn is_held(&self) -> bool {
        self.is_held
    }

    #[inline]
    pub fn is_crouching(&self) -> bool {
        self.is_crouching
    }

    /// Crouches or stands as `wanted`, and returns whether its height has changed.
    #[inline]
    pub fn change_to(&mut self, wanted: bool, has_room_to_stand: impl FnOnce() -> bool) -> bool {
        let changes = wanted != self.is_crouching && (wanted || has_room_to_stand());
        if changes {
            self.is_crouching = wanted;
        }
        changes
    }

    #[inline]
    pub fn speed_factor(&self, config: &CrouchConfig) -> Real {
        if self.is_crouching { config.speed_factor } else { 1.0 }
    }

    #[cfg(feature = "serde")]
    pub(in crate::walker) fn pack(&mut self, packer: &mut crate::walker::snapshot::Packer) {
        packer.flag(&mut self.is_held);
        packer.flag(&mut self.is_crouching);
    }

    #[cfg(feature = "serde")]
    pub fn restored(is_held: bool, is_crouching: bool) -> Self {
        Self { is_held, is_crouching }
    }
}
