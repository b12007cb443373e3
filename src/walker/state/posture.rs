//! How tall a walker is: standing, crouched, or kept smaller for lack of room.

use crate::packed::packed;
use crate::walker::config::tolerances::CRUSH_DEPTH;
use crate::walker::config::{Size, WalkerConfig};

#[derive(Clone, Copy, Debug, Default)]
pub struct Posture {
    is_crouch_held: bool,
    is_crouching: bool,
    /// The size that it keeps until there is room for the one in its settings.
    kept_size: Option<Size>,
    /// Whether a ceiling has forced that size on it.
    is_squashed: bool,
}

packed!(struct Posture { is_crouch_held, is_crouching, kept_size, is_squashed });

impl Posture {
    pub fn set_button(&mut self, held: bool) {
        self.is_crouch_held = held;
    }

    /// `order` is an ability's, which takes the place of the button.
    #[inline]
    pub fn wants_to_crouch(&self, order: Option<bool>) -> bool {
        order.unwrap_or(self.is_crouch_held)
    }

    #[inline]
    pub fn is_crouching(&self) -> bool {
        self.is_crouching
    }

    /// Whether a ceiling keeps it clearly shorter than it should be.
    #[inline]
    pub fn is_crushed(&self, config: &WalkerConfig) -> bool {
        let is_short = |size: Size| size.height < config.size(self.is_crouching).height - CRUSH_DEPTH * size.unit;
        self.is_squashed && self.kept_size.is_some_and(is_short)
    }

    #[inline]
    pub fn size(&self, config: &WalkerConfig) -> Size {
        self.kept_size.unwrap_or_else(|| config.size(self.is_crouching))
    }

    /// Whether it has the size that it wants.
    #[inline]
    pub fn is_settled(&self, order: Option<bool>) -> bool {
        self.kept_size.is_none() && self.is_crouching == self.wants_to_crouch(order)
    }

    /// Crouches, stands or takes the size in its settings, if that `fits`. Returns whether it did.
    pub fn settle(&mut self, order: Option<bool>, config: &WalkerConfig, fits: impl Fn(Size) -> bool) -> bool {
        let as_it_is = self.kept_size.map(|_| self.is_crouching);
        let mut choices = [Some(self.wants_to_crouch(order)), as_it_is].into_iter().flatten();
        let Some(is_crouching) = choices.find(|is_crouched| fits(config.size(*is_crouched))) else { return false };
        *self = Self { is_crouch_held: self.is_crouch_held, is_crouching, kept_size: None, is_squashed: false };
        true
    }

    /// Keeps `size`, although its settings change.
    pub fn keep(&mut self, size: Size) {
        self.kept_size = Some(size);
    }

    pub fn squash_to(&mut self, size: Size) {
        self.keep(size);
        self.is_squashed = true;
    }
}
