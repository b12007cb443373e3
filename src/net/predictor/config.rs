//! A predictor's settings.

use rapier3d::prelude::Real;

use crate::stored::stored;
use crate::{Error, check};

/// How much a [`Predictor`](crate::Predictor) keeps, and how it hides a correction.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PredictorConfig {
    /// The age of the oldest snapshot that it can use, in seconds, and so the longest replay. Default: 1.
    pub history_time: Real,
    /// A snapshot agrees if each place, speed and timer is nearer than this to the prediction's, in metres, m/s and
    /// seconds. At zero it always replays. Default: 0.003.
    pub tolerance: Real,
    /// How long the drawn pose takes to reach a corrected one, in seconds. Default: 0.15.
    pub easing_time: Real,
    /// A correction of over this many times the walker's height is shown at once. Default: 1.5.
    pub snap_heights: Real,
}

stored!(settings PredictorConfig, format 1 { history_time: Real, tolerance: Real, easing_time: Real, snap_heights: Real });

impl Default for PredictorConfig {
    fn default() -> Self {
        Self { history_time: 1.0, tolerance: 0.003, easing_time: 0.15, snap_heights: 1.5 }
    }
}

impl PredictorConfig {
    /// Checks every setting.
    ///
    /// # Errors
    /// [`Error::InvalidSetting`], for the first setting that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check::between("predictor.history_time", self.history_time, 0.0, 8.0)?;
        check::not_negative("predictor.tolerance", self.tolerance)?;
        check::not_negative("predictor.easing_time", self.easing_time)?;
        check::not_negative("predictor.snap_heights", self.snap_heights)
    }
}
