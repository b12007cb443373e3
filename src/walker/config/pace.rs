//! Settings for how a walker's pace depends on the way that it goes.

use rapier3d::glamx::Vec2;
use rapier3d::prelude::Real;

use crate::math::PI;
use crate::{Error, check};

const LARGEST_FACTOR: Real = 100.0;

/// How a walker's pace depends on the way that it goes. The factors multiply [`StrideConfig::speed`](crate::StrideConfig::speed).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct PaceConfig {
    /// If the stick points further than this from its facing, in radians, it pivots: it brakes and sets off straight
    /// along the stick while it turns. With `None` it always runs round a curve. Default: `None`.
    #[cfg_attr(feature = "serde", serde(with = "crate::stored::or_off"))]
    pub pivot_angle: Option<Real>,
    /// For going at right angles to its facing. Default: 1.
    pub sideways_factor: Real,
    /// For going against its facing. Default: 1.
    pub backwards_factor: Real,
    /// For going straight up the steepest walkable slope. A gentler one has a share of the effect, by its angle. Default: 1.
    pub uphill_factor: Real,
    /// Likewise for going down. Default: 1.
    pub downhill_factor: Real,
}

impl Default for PaceConfig {
    fn default() -> Self {
        Self {
            pivot_angle: None,
            sideways_factor: 1.0,
            backwards_factor: 1.0,
            uphill_factor: 1.0,
            downhill_factor: 1.0,
        }
    }
}

impl PaceConfig {
    pub(super) fn validate(&self) -> Result<(), Error> {
        check::angle("pace.pivot_angle", self.pivot_angle.unwrap_or(0.0), PI)?;
        check::between("pace.sideways_factor", self.sideways_factor, 0.0, LARGEST_FACTOR)?;
        check::between("pace.backwards_factor", self.backwards_factor, 0.0, LARGEST_FACTOR)?;
        check::between("pace.uphill_factor", self.uphill_factor, 0.0, LARGEST_FACTOR)?;
        check::between("pace.downhill_factor", self.downhill_factor, 0.0, LARGEST_FACTOR)
    }

    /// For the unit vector `way`, whose x is ahead, on ground that rises along it by this share of the slope limit.
    pub(in crate::walker) fn factor(&self, way: Vec2, steepness: Real) -> Real {
        let lengthways = if way.x < 0.0 { self.backwards_factor } else { 1.0 };
        let on_slope = if steepness > 0.0 { self.uphill_factor } else { self.downhill_factor };
        (way * Vec2::new(lengthways, self.sideways_factor)).length()
            * (1.0 + (on_slope - 1.0) * steepness.abs().min(1.0))
    }
}
