//! The settings of a following camera.

use rapier3d::prelude::Real;

use crate::stored::stored;
use crate::{Error, check};

/// It never looks more steeply than this, in radians, as straight down has no heading.
const STEEPEST: Real = 1.55;

/// Where a [`FollowCamera`](crate::FollowCamera) sits, and how it moves. Pitches are in radians, and positive looks up.
///
/// A time is how long it takes to close 63% of a gap, in seconds. Zero closes it at once.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FollowCameraConfig {
    /// How far it is from the point that it looks at, if there is room, in metres. Default: 5.
    pub distance: Real,
    /// The height of that point, as a share of the walker's as it now stands or crouches. Default: 0.85.
    pub height_share: Real,
    /// How far to the right of the walker that point is, in metres, for a view over the shoulder. Default: 0.
    pub shoulder: Real,
    /// The pitch that it starts at, and recentres to. Default: −0.3.
    pub pitch: Real,
    /// The lowest pitch. Default: −1.45.
    pub min_pitch: Real,
    /// The highest. Default: 0.6.
    pub max_pitch: Real,
    /// The room that it keeps round itself, in metres, but no more than the walker has. Default: 0.2.
    pub clearance: Real,
    /// It does not come in for posts and beams that are narrower than this, in metres. Default: 0.5.
    pub thin_width: Real,
    /// The time by which it trails the walker's level moves. Default: 0.08.
    pub level_lag: Real,
    /// Likewise for its rise and fall, which smooths stairs and jumps. Default: 0.16.
    pub vertical_lag: Real,
    /// The time that it takes to go back out, to zoom and to change shoulders. Default: 0.35.
    pub ease_time: Real,
    /// The time that it takes to recentre, or to frame a target. Default: 0.25.
    pub turn_time: Real,
    /// It recentres by itself once the walker has moved for this many seconds with no orbit. Default: `None`.
    pub recentre_delay: Option<Real>,
    /// Whether it turns with a ship or a turntable that the walker is on. Default: `true`.
    pub turns_with_ground: bool,
}

stored!(settings FollowCameraConfig, format 1 {
    distance: Real,
    height_share: Real,
    shoulder: Real,
    pitch: Real,
    min_pitch: Real,
    max_pitch: Real,
    clearance: Real,
    thin_width: Real,
    level_lag: Real,
    vertical_lag: Real,
    ease_time: Real,
    turn_time: Real,
    #[serde(with = "crate::stored::or_off")]
    recentre_delay: Option<Real>,
    turns_with_ground: bool,
});

impl Default for FollowCameraConfig {
    fn default() -> Self {
        Self {
            distance: 5.0,
            height_share: 0.85,
            shoulder: 0.0,
            pitch: -0.3,
            min_pitch: -1.45,
            max_pitch: 0.6,
            clearance: 0.2,
            thin_width: 0.5,
            level_lag: 0.08,
            vertical_lag: 0.16,
            ease_time: 0.35,
            turn_time: 0.25,
            recentre_delay: None,
            turns_with_ground: true,
        }
    }
}

impl FollowCameraConfig {
    /// Multiplies its lengths by `factor`, to match a [scaled](crate::WalkerConfig::scaled) walker.
    #[must_use]
    pub fn scaled(mut self, factor: Real) -> Self {
        for length in [&mut self.distance, &mut self.shoulder, &mut self.clearance, &mut self.thin_width] {
            *length *= factor;
        }
        self
    }

    /// Checks every setting.
    ///
    /// # Errors
    /// [`Error::InvalidSetting`], for the first setting that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check::between("camera.distance", self.distance, 0.0, 1.0e6)?;
        check::between("camera.height_share", self.height_share, 0.0, 10.0)?;
        check::between("camera.shoulder", self.shoulder, -1.0e6, 1.0e6)?;
        check::between("camera.min_pitch", self.min_pitch, -STEEPEST, STEEPEST)?;
        check::between("camera.max_pitch", self.max_pitch, self.min_pitch, STEEPEST)?;
        check::between("camera.pitch", self.pitch, self.min_pitch, self.max_pitch)?;
        check::positive("camera.clearance", self.clearance)?;
        check::between("camera.thin_width", self.thin_width, 0.0, 1.0e6)?;
        check::not_negative("camera.level_lag", self.level_lag)?;
        check::not_negative("camera.vertical_lag", self.vertical_lag)?;
        check::not_negative("camera.ease_time", self.ease_time)?;
        check::not_negative("camera.turn_time", self.turn_time)?;
        check::not_negative("camera.recentre_delay", self.recentre_delay.unwrap_or(0.0))
    }
}
