//! One walker with abilities, in a small world.

use std::ops::{Deref, DerefMut};

use super::*;

/// A [`Rig`] whose ticks go through a [`Character`].
pub struct Hero<A> {
    rig: Rig,
    pub abilities: A,
}

impl<A: Ability + Clone> Hero<A> {
    pub fn new(rig: Rig, abilities: A) -> Self {
        let Character { walker, abilities, .. } = Character::new(rig.walker, abilities);
        Self { rig: Rig { walker, ..rig }, abilities }
    }

    pub fn try_tick(&mut self) -> Result<(), Error> {
        let (surfaces, mut result) = (self.rig.surfaces.clone(), Ok(()));
        self.rig.tick_with(|walker, world| {
            let mut character = Character::new(walker.clone(), self.abilities.clone());
            character.walker = walker.clone();
            result = update_among(&surfaces, &mut character, world);
            (*walker, self.abilities) = (character.walker, character.abilities);
            world.step();
        });
        result
    }

    pub fn tick(&mut self) {
        self.try_tick().unwrap();
    }

    pub fn run(&mut self, seconds: Real) {
        self.watch(seconds, |_| ());
    }

    /// Runs for `seconds`, calling `each` after every tick.
    pub fn watch(&mut self, seconds: Real, mut each: impl FnMut(&mut Self)) {
        for _ in 0..self.ticks_in(seconds) {
            self.tick();
            each(self);
        }
    }

    /// Runs until `done`, which must come within `limit` seconds, and returns how long it took.
    #[track_caller]
    pub fn until(&mut self, limit: Real, mut done: impl FnMut(&mut Self) -> bool) -> Real {
        let ticks = (1..=self.ticks_in(limit)).find(|_| {
            self.tick();
            done(self)
        });
        let Some(ticks) = ticks else {
            panic!("not done after {limit} s: at {}, {:?}", self.feet(), self.walker.state())
        };
        ticks as Real * self.dt
    }
}

impl<A> Deref for Hero<A> {
    type Target = Rig;

    fn deref(&self) -> &Rig {
        &self.rig
    }
}

impl<A> DerefMut for Hero<A> {
    fn deref_mut(&mut self) -> &mut Rig {
        &mut self.rig
    }
}
