//! Fixed ticks from uneven frames.

use rapier3d::prelude::Real;

use crate::{Error, check};

/// Turns the time that frames take into a whole number of fixed ticks.
///
/// ```
/// use footwork::input::FixedClock;
///
/// let mut clock = FixedClock::new(1.0 / 60.0)?;
/// for _ in 0..clock.advance(0.04) {
///     // update the controllers and step the world
/// }
/// assert!((clock.fraction() - 0.4).abs() < 1e-3);
/// # Ok::<(), footwork::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct FixedClock {
    dt: Real,
    max_ticks: u32,
    /// Time not yet simulated, in ticks.
    owed: f64,
}

impl FixedClock {
    /// A clock whose ticks last `dt` seconds. A frame holds up to a quarter of a second of them.
    ///
    /// # Errors
    /// If `dt` is not positive and finite.
    pub fn new(dt: Real) -> Result<Self, Error> {
        check::positive("dt", dt)?;
        Ok(Self { dt, max_ticks: ((0.25 / dt).round() as u32).max(1), owed: 0.0 })
    }

    /// Sets the most ticks that a frame may hold, at least 1. Time beyond that is dropped, so the game slows down
    /// rather than falling ever further behind.
    #[must_use]
    pub fn with_max_ticks(self, max_ticks: u32) -> Self {
        Self { max_ticks: max_ticks.max(1), ..self }
    }

    /// Adds a frame of `seconds`, and returns how many ticks to run. A negative or non-finite frame counts as zero.
    pub fn advance(&mut self, seconds: Real) -> u32 {
        if seconds.is_finite() && seconds > 0.0 {
            self.owed += f64::from(seconds) / f64::from(self.dt);
        }
        let ticks = self.owed as u32;
        self.owed = self.owed.fract();
        ticks.min(self.max_ticks)
    }

    /// How far the frame is between the last two ticks, from 0 to 1, for [`PoseHistory::at`](super::PoseHistory::at).
    pub fn fraction(&self) -> Real {
        self.owed as Real
    }

    /// The length of a tick, in seconds.
    pub fn dt(&self) -> Real {
        self.dt
    }
}
