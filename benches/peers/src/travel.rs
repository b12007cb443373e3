//! How far a contender's agents really got, and at what cost. One that is quick because they are stuck or gone shows here.

use rapier3d::prelude::Vector;

use crate::level::Level;
use crate::timing::DT;

#[derive(Clone, Default)]
pub struct Travel {
    seconds: f64,
    /// The ticks of the agents that were still in the level.
    ticks_in_level: usize,
    metres: f64,
    /// How many have fallen out.
    pub fallen: usize,
}

impl Travel {
    /// Takes in one tick, which took so many `seconds`.
    pub fn add(&mut self, level: &Level, before: &[Vector], after: &[Vector], seconds: f64) {
        self.seconds += seconds;
        for (from, to) in before.iter().zip(after).filter(|(from, _)| !level.has_lost(**from)) {
            self.ticks_in_level += 1;
            self.metres += f64::from((to - from).with_y(0.0).length());
            self.fallen += usize::from(level.has_lost(*to));
        }
    }

    /// For one agent in one tick.
    pub fn microseconds(&self) -> f64 {
        1.0e6 * self.seconds / self.ticks_in_level as f64
    }

    /// The mean level speed, in m/s.
    pub fn speed(&self) -> f64 {
        self.metres / (self.ticks_in_level as f64 * f64::from(DT))
    }
}
