//! Settings for slopes and steps.

use rapier3d::prelude::Real;

use crate::{Error, check};

/// What a walker can stand on and step over.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct GroundConfig {
    /// The steepest ground that it can stand on, in radians. It slides down anything steeper. Default: 50°.
    pub slope_limit: Real,
    /// The highest step that it walks up, in metres. The collider rides this far above the feet. Default: 0.4.
    pub step_height: Real,
    /// The deepest drop that it follows without falling, in metres. With `None` it flies off every crest and
    /// stair. Default: 0.4.
    #[cfg_attr(feature = "serde", serde(with = "crate::stored::or_off"))]
    pub snap_distance: Option<Real>,
}

impl Default for GroundConfig {
    fn default() -> Self {
        Self { slope_limit: Real::to_radians(50.0), step_height: 0.4, snap_distance: Some(0.4) }
    }
}

impl GroundConfig {
    pub(super) fn validate(&self) -> Result<(), Error> {
        check::angle("ground.slope_limit", self.slope_limit, Real::to_radians(89.0))?;
        check::not_negative("ground.step_height", self.step_height)?;
        check::not_negative("ground.snap_distance", self.snap_distance.unwrap_or(0.0))
    }
}
