//! The settings of a gait.

use rapier3d::prelude::Real;

use crate::stored::stored;
use crate::{Error, check};

/// The legs that a [`Gait`](crate::Gait) walks. Shares are of the leg's length.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GaitConfig {
    /// From the sole to the hip of a straight leg, in metres. Default: `None`, which is half the walker's height.
    pub leg_length: Option<Real>,
    /// How far apart the feet stand. Default: 0.24.
    pub width_share: Real,
    /// From the heel to the toe. Default: 0.28.
    pub foot_share: Real,
    /// How high a foot swings at a walk. It goes higher at a run. Default: 0.1.
    pub lift_share: Real,
    /// Multiplies the length of a stride, which otherwise is a person's at that speed. Default: 1.
    pub stride_factor: Real,
    /// The most that it leans into a start or a turn, in radians. Default: 0.3.
    pub max_lean: Real,
}

stored!(settings GaitConfig, format 1 {
    #[serde(with = "crate::stored::or_off")]
    leg_length: Option<Real>,
    width_share: Real,
    foot_share: Real,
    lift_share: Real,
    stride_factor: Real,
    max_lean: Real,
});

impl Default for GaitConfig {
    fn default() -> Self {
        Self {
            leg_length: None,
            width_share: 0.24,
            foot_share: 0.28,
            lift_share: 0.1,
            stride_factor: 1.0,
            max_lean: 0.3,
        }
    }
}

impl GaitConfig {
    /// Sets [`leg_length`](Self::leg_length).
    #[must_use]
    pub fn with_leg_length(self, metres: Real) -> Self {
        Self { leg_length: Some(metres), ..self }
    }

    /// Checks every setting.
    ///
    /// # Errors
    /// [`Error::InvalidSetting`], for the first setting that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        self.leg_length.map_or(Ok(()), |length| check::between("gait.leg_length", length, 1.0e-3, 1.0e4))?;
        check::between("gait.width_share", self.width_share, 0.0, 2.0)?;
        check::between("gait.foot_share", self.foot_share, 0.0, 1.0)?;
        check::between("gait.lift_share", self.lift_share, 0.0, 0.5)?;
        check::between("gait.stride_factor", self.stride_factor, 0.25, 4.0)?;
        check::angle("gait.max_lean", self.max_lean, 1.0)
    }
}
