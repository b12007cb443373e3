//! The time of a move that takes a set time.

use rapier3d::prelude::Real;

use super::guide::{GuideStatus, MotionTick};

/// Less than this share of a tick is rounding, which must not cost a whole extra one.
const TIME_ROUNDING: f64 = 1.0e-3;
/// Format 1 wrote times as plain numbers, which JSON can read back wrong by this share of the whole.
const READING_ERROR: f64 = 1.0e-12;
/// The most of a tick that a move which ends in it hands on. With all of it, the body would be taken for being at rest.
const MOST_SPARE: Real = 0.999_999;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Clock {
    pub seconds: Real,
    /// The part of the time that it runs through, which is all of it unless it undoes a move that was cut short.
    #[cfg_attr(feature = "serde", serde(with = "crate::stored::exact::pair"))]
    pub span: [f64; 2],
    #[cfg_attr(feature = "serde", serde(with = "crate::stored::exact"))]
    pub elapsed: f64,
}

impl Clock {
    pub fn new(seconds: Real) -> Self {
        Self { seconds, span: [0.0, seconds.into()], elapsed: 0.0 }
    }

    pub fn rewound(self) -> Self {
        Self { elapsed: self.span[0], ..self }
    }

    /// The clock for undoing as much as has been done, or all of it if it has not begun.
    pub fn reversed(self) -> Self {
        let reached = if self.elapsed > self.span[0] { self.elapsed } else { self.span[1] };
        Self { span: [reached, self.span[0]].map(|time| f64::from(self.seconds) - time), ..self }.rewound()
    }

    #[inline]
    pub fn time_left(&self) -> f64 {
        self.span[1] - self.elapsed
    }

    /// The share of the whole time that has passed at `time`.
    #[inline]
    pub fn share_at(&self, time: f64) -> Real {
        (time / f64::from(self.seconds)) as Real
    }

    /// Runs for `seconds`, at the pace that the body allows.
    #[inline]
    pub fn advance(&mut self, tick: &MotionTick, seconds: Real) -> GuideStatus {
        let left = self.time_left();
        let step = f64::from(seconds * tick.pace);
        if left > step * (1.0 + TIME_ROUNDING) {
            self.elapsed += step;
            return GuideStatus::Going;
        }
        self.elapsed = self.span[1];
        GuideStatus::Finished { spare: ((step - left) as Real).max(0.0).min(seconds * MOST_SPARE) }
    }

    /// Whether its own times, and `time`, are within the whole.
    pub fn is_sane_with(&self, time: f64) -> bool {
        let shares = [self.elapsed, self.span[0], self.span[1], time].map(|time| time / f64::from(self.seconds));
        shares.iter().all(|share| (-READING_ERROR..=1.0 + READING_ERROR).contains(share))
    }
}
