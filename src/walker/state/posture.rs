//! How tall a walker is: standing, crouched, or kept smaller for lack of room.

use rapier3d::prelude::Real;

use crate::math::within;
use crate::packed::packed;
use crate::walker::config::tolerances::CRUSH_DEPTH;
use crate::walker::config::{Size, WalkerConfig};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Posture {
    is_crouch_held: bool,
    is_crouching: bool,
    /// The standing and crouched sizes that it keeps until there is room for those in its settings.
    kept_sizes: Option<[Size; 2]>,
    /// Whether a ceiling has forced them on it.
    is_squashed: bool,
    /// How far it has drawn its feet up in this flight, once it may.
    tuck: Option<Real>,
}

packed!(struct Posture { is_crouch_held, is_crouching, kept_sizes, is_squashed, tuck since 4 or None });

/// How long it takes to draw the feet up or let them down, in seconds.
const TUCK_TIME: Real = 0.2;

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
        let least_height = || config.size(self.is_crouching).height - CRUSH_DEPTH * self.size(config).unit;
        self.is_squashed && self.size(config).height < least_height()
    }

    #[inline]
    pub fn size(&self, config: &WalkerConfig) -> Size {
        self.size_when(self.is_crouching, config)
    }

    #[inline]
    fn size_when(&self, is_crouched: bool, config: &WalkerConfig) -> Size {
        self.kept_sizes.map_or_else(|| config.size(is_crouched), |sizes| sizes[usize::from(is_crouched)])
    }

    /// Whether it has the size that it wants.
    #[inline]
    pub fn is_settled(&self, order: Option<bool>) -> bool {
        self.kept_sizes.is_none() && self.is_crouching == self.wants_to_crouch(order)
    }

    /// Crouches, stands or takes the size in its settings, if that `fits`. Returns whether it did.
    pub fn settle(&mut self, order: Option<bool>, config: &WalkerConfig, fits: impl Fn(Size) -> bool) -> bool {
        let wanted = self.wants_to_crouch(order);
        let is_waiting = wanted != self.is_crouching && self.kept_sizes.is_some();
        let full_size = Self { kept_sizes: None, is_squashed: false, ..*self };
        let choices = [
            Some(Self { is_crouching: wanted, ..full_size }),
            is_waiting.then_some(full_size),
            is_waiting.then_some(Self { is_crouching: wanted, ..*self }),
            self.size(config).is_flat().then(|| Self { kept_sizes: Some([config.size(true); 2]), ..*self }),
        ];
        // A taller crouch than it has must wait until it could stand too, or it would be stuck crouching.
        let is_sound = |choice: &Self| {
            let is_taller = choice.size(config).height > self.size_when(true, config).height;
            !(choice.is_crouching && is_taller && !self.is_squashed) || fits(config.size(false))
        };
        let choice = choices.into_iter().flatten().find(|choice| is_sound(choice) && fits(choice.size(config)));
        choice.inspect(|choice| *self = *choice).is_some()
    }

    /// For a tick in the air. Returns how fast the feet rise by being drawn up, which is no part of the flight.
    pub fn tuck_feet(&mut self, config: &WalkerConfig, is_jumping: bool, dt: Real) -> Real {
        // One that crawls off a ledge has its feet drawn up already.
        let Some(tuck) = self.tuck.or((is_jumping || !self.is_crouching).then_some(0.0)) else { return 0.0 };
        let full = self.size_when(false, config).height - self.size_when(true, config).height;
        let change = within(if self.is_crouching { full } else { 0.0 } - tuck, full * dt / TUCK_TIME);
        self.tuck = Some(tuck + change);
        change / dt
    }

    #[inline]
    pub fn end_flight(&mut self) {
        self.tuck = None;
    }

    /// Keeps the sizes that it has under `config`, although its settings change.
    pub fn keep(&mut self, config: &WalkerConfig) {
        self.kept_sizes = Some([false, true].map(|is_crouched| self.size_when(is_crouched, config)));
    }

    pub fn squash_to(&mut self, size: Size) {
        self.kept_sizes = Some([size; 2]);
        self.is_squashed = true;
    }

    /// Takes the place of `present`. A snapshot has no settings, so it may be from before ones that there is no room for.
    pub fn placed(self, present: &Self) -> Self {
        Self { kept_sizes: self.kept_sizes.or(present.kept_sizes.filter(|_| !present.is_squashed)), ..self }
    }
}
