//! What prediction needs of a walker or a character.

use rapier3d::prelude::Vector;

use super::names::NamesNear;
use super::snapshot::{CharacterSnapshot, STATE_FORMAT, WalkerSnapshot};
use crate::packed::Packed;
use crate::{Ability, Character, Controller, Error, View, Walker};

/// A [`Walker`] or a [`Character`], which is what a [`Predictor`](crate::Predictor) predicts.
pub trait Predictable: Replayed {
    /// What its `snapshot` gives.
    type Snapshot: HasParts;
}

/// The part of that which is the same for both.
pub trait Replayed: Controller {
    fn walker(&self) -> &Walker;

    fn walker_mut(&mut self) -> &mut Walker;

    /// The state of its abilities, with colliders named from `feet`.
    fn save_abilities(&self, view: &View<'_>, feet: Vector) -> Packed;

    /// It changes nothing if `state` does not fit them.
    fn restore_abilities(&mut self, view: &View<'_>, feet: Vector, state: &Packed) -> Result<(), Error>;
}

pub trait HasParts {
    fn parts(&self) -> (&WalkerSnapshot, &Packed);
}

impl HasParts for WalkerSnapshot {
    fn parts(&self) -> (&WalkerSnapshot, &Packed) {
        static NO_ABILITIES: Packed = Packed { bits: Vec::new(), numbers: Vec::new() };
        (self, &NO_ABILITIES)
    }
}

impl HasParts for CharacterSnapshot {
    fn parts(&self) -> (&WalkerSnapshot, &Packed) {
        (&self.walker, &self.abilities)
    }
}

impl Predictable for Walker {
    type Snapshot = WalkerSnapshot;
}

impl Replayed for Walker {
    fn walker(&self) -> &Walker {
        self
    }

    fn walker_mut(&mut self) -> &mut Walker {
        self
    }

    fn save_abilities(&self, _: &View<'_>, _: Vector) -> Packed {
        Packed::default()
    }

    fn restore_abilities(&mut self, _: &View<'_>, _: Vector, _: &Packed) -> Result<(), Error> {
        Ok(())
    }
}

impl<A: Ability> Predictable for Character<A> {
    type Snapshot = CharacterSnapshot;
}

impl<A: Ability> Replayed for Character<A> {
    fn walker(&self) -> &Walker {
        &self.walker
    }

    fn walker_mut(&mut self) -> &mut Walker {
        &mut self.walker
    }

    fn save_abilities(&self, view: &View<'_>, feet: Vector) -> Packed {
        Packed::to_send(STATE_FORMAT, Some(&NamesNear { view: *view, feet }), |writer| {
            self.abilities.save_state(&self.walker, writer)
        })
    }

    fn restore_abilities(&mut self, view: &View<'_>, feet: Vector, state: &Packed) -> Result<(), Error> {
        let (before, names) = (self.save_abilities(view, feet), NamesNear { view: *view, feet });
        let mut take =
            |state: &Packed| state.unpack_named(STATE_FORMAT, Some(&names), |it| self.abilities.restore_state(it));
        take(state).ok_or_else(|| {
            take(&before);
            Error::UnfitSnapshot
        })
    }
}
