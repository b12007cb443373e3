//! Dropping through a one-way platform.

use crate::packed::packed;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DropThrough {
    is_pressed: bool,
    /// Whether it passes through every one-way platform, as it does until its capsule is into the one that it stood on.
    is_active: bool,
}

packed!(struct DropThrough { is_pressed, is_active });

impl DropThrough {
    pub fn press(&mut self) {
        self.is_pressed = true;
    }

    pub fn take_press(&mut self) -> bool {
        std::mem::take(&mut self.is_pressed)
    }

    #[inline]
    pub fn is_active(&self) -> bool {
        self.is_active
    }

    pub fn set_active(&mut self, is_active: bool) {
        self.is_active = is_active;
    }

    #[inline]
    pub fn is_idle(&self) -> bool {
        !(self.is_pressed | self.is_active)
    }
}
