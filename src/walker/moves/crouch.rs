//! Crouching, and standing again where there is room.

use rapier3d::prelude::Real;

use crate::{Error, check};

/// How a walker crouches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct CrouchConfig {
    /// Its height while crouched, as a share of its full height. It never gets lower than a step's height plus two
    /// radii. Default: 0.6.
    pub height_factor: Real,
    /// Its speed while crouched, as a share of its full speed. Default: 0.5.
    pub speed_factor: Real,
}

impl Default for CrouchConfig {
    fn default() -> Self {
        Self { height_factor: 0.6, speed_factor: 0.5 }
    }
}

impl CrouchConfig {
    pub(in crate::walker) fn validate(&self) -> Result<(), Error> {
        check::between("crouch.height_factor", self.height_factor, 0.0, 1.0)?;
        check::between("crouch.speed_factor", self.speed_factor, 0.0, 1.0)
    }
}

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
