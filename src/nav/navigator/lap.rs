//! Noticing that a patrol has gone all the way round for nothing: its stops are cut off, or are all where it stands.

use rapier3d::prelude::{Real, Vector};

use crate::Senses;

/// It has walked to a stop if that took it more than this many radii from the last.
const LEAST_WALK: Real = 2.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Lap {
    /// Where it stood at its last stop.
    pub last_place: Option<Vector>,
    /// How many stops running it has missed, or had no need to walk to.
    fruitless: u32,
}

impl Lap {
    /// Notes a stop of so many, and returns whether it should go on to the next.
    pub fn goes_on(&mut self, senses: &Senses<'_>, is_at_stop: bool, stops: usize) -> bool {
        let least = LEAST_WALK * senses.walker().config().body.radius;
        let has_walked = self.last_place.replace(senses.feet()).is_none_or(|last| last.distance(senses.feet()) > least);
        self.fruitless = if is_at_stop && has_walked { 0 } else { self.fruitless.saturating_add(1) };
        let is_over = self.fruitless as usize > stops;
        if is_over {
            self.fruitless = 0;
        }
        !is_over
    }
}
