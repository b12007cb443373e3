//! The passing of time: pause, single steps, slow motion and rewinding.

use crate::game::{Game, Moment, TICK};
use footwork::Error;
use footwork::input::FixedClock;
use std::collections::VecDeque;

/// How far it can rewind, in seconds, and the ticks between the moments that it can go back to.
pub const LONGEST_REWIND: f32 = 10.0;
const TICKS_APART: u64 = 15;
/// A world with more bodies than this takes too long to copy.
pub const MOST_BODIES: usize = 3000;
const SLOW_MOTION: f32 = 0.25;

pub struct Timeline {
    pub is_paused: bool,
    /// The seconds that are played in one real second.
    pub speed: f32,
    clock: FixedClock,
    wants_step: bool,
    /// The newest is last.
    past: VecDeque<Moment>,
}

impl Timeline {
    pub fn new() -> Result<Self, Error> {
        Ok(Self {
            is_paused: false,
            speed: 1.0,
            clock: FixedClock::new(TICK)?,
            wants_step: false,
            past: VecDeque::new(),
        })
    }

    pub fn toggle_slow_motion(&mut self) {
        self.speed = if self.speed < 1.0 { 1.0 } else { SLOW_MOTION };
    }

    /// Pauses, and plays one more tick.
    pub fn step(&mut self) {
        (self.is_paused, self.wants_step) = (true, true);
    }

    pub fn forget_past(&mut self) {
        self.past.clear();
    }

    /// Plays a frame of `dt` real seconds, or at `most` so many ticks of it. It calls `after_tick` after each.
    pub fn play(
        &mut self,
        game: &mut Game,
        dt: f32,
        most: u64,
        mut after_tick: impl FnMut(&Game),
    ) -> Result<(), Error> {
        let steps = u32::from(std::mem::take(&mut self.wants_step));
        let played = if self.is_paused { TICK * steps as f32 } else { dt * self.speed };
        let due = if self.is_paused { steps } else { self.clock.advance(played) };
        // Where ticks cost more than they simulate, as in a huge crowd, catching up would only stall the frames.
        let affordable = if game.tick_seconds > TICK { most.min(1) } else { most };
        let outcome = (0..u64::from(due).min(affordable)).try_for_each(|_| {
            self.record(game);
            game.tick().map(|()| after_tick(game))
        });
        game.animate(if self.is_paused { 1.0 } else { self.clock.fraction() }, played, dt);
        outcome
    }

    /// Playing on from a moment in the past drops what came after that.
    fn record(&mut self, game: &Game) {
        let is_near = |moment: &Moment| (game.ticks - moment.ticks) as f32 * TICK < LONGEST_REWIND + 0.5;
        self.past.retain(|moment| moment.ticks < game.ticks && is_near(moment) && moment.fits(game));
        if game.ticks.is_multiple_of(TICKS_APART) && game.stage.world.bodies.len() <= MOST_BODIES {
            self.past.push_back(game.moment());
        }
    }

    pub fn can_rewind(&self) -> bool {
        !self.past.is_empty()
    }

    /// How many seconds `game` is behind the latest that has been played.
    pub fn rewound_by(&self, game: &Game) -> f32 {
        self.past.back().map_or(0.0, |newest| newest.ticks.saturating_sub(game.ticks) as f32 * TICK)
    }

    /// Pauses at the moment that is nearest to so many `seconds` before the latest.
    pub fn rewind_to(&mut self, game: &mut Game, seconds: f32) {
        self.past.retain(|moment| moment.fits(game));
        let Some(newest) = self.past.back().map(|moment| moment.ticks) else { return };
        if game.ticks > newest {
            self.past.push_back(game.moment());
        }
        let wanted = newest.max(game.ticks).saturating_sub((seconds.min(LONGEST_REWIND) / TICK).round() as u64);
        self.past.iter().min_by_key(|moment| moment.ticks.abs_diff(wanted)).inspect(|moment| game.go_back_to(moment));
        self.is_paused = true;
    }
}
