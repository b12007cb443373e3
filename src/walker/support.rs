//! What holds a walker up.

use rapier3d::prelude::{ColliderHandle, Real, Vector};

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
    pub snap_distance: Option<Real>,
}

impl Default for GroundConfig {
    fn default() -> Self {
        Self { slope_limit: Real::to_radians(50.0), step_height: 0.4, snap_distance: Some(0.4) }
    }
}

impl GroundConfig {
    pub(super) fn validate(&self) -> Result<(), Error> {
        check::between("ground.slope_limit", self.slope_limit, 0.0, Real::to_radians(89.0))?;
        check::not_negative("ground.step_height", self.step_height)?;
        check::not_negative("ground.snap_distance", self.snap_distance.unwrap_or(0.0))
    }
}

/// What is under a walker's feet.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Ground {
    /// The collider underfoot.
    pub collider: ColliderHandle,
    /// The point in the world that the feet are held to.
    pub point: Vector,
    /// The surface's unit normal. On the very edge of a step or a ledge, it is the up direction.
    pub normal: Vector,
    /// Whether the walker can stand there, as opposed to being too steep.
    pub walkable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Support {
    /// It has just been spawned, teleported or released.
    Unknown,
    /// The same, and it is waiting one step for rapier to index new colliders.
    Awaited,
    /// Walkable ground.
    Ground(Ground),
    /// Things that are each too steep to stand on, but hold it still between them.
    Wedged(Option<Ground>),
    /// Nothing does.
    Airborne {
        touching: Touching,
        /// How long it has been unable to fall, in seconds.
        stalled_for: Real,
    },
    /// An ability that moves it freely.
    Ability,
}

/// What a walker that cannot stand is resting against.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Touching {
    Nothing,
    /// A face that is too steep, which it slides down.
    Face(Ground),
    /// An edge or another walker, which it slips off.
    Edge(Ground),
}

impl Touching {
    pub fn ground(self) -> Option<Ground> {
        match self {
            Self::Nothing => None,
            Self::Face(ground) | Self::Edge(ground) => Some(ground),
        }
    }
}

impl Support {
    pub const AIR: Self = Self::Airborne { touching: Touching::Nothing, stalled_for: 0.0 };

    #[inline]
    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown | Self::Awaited)
    }

    /// Whether the feet have something to push against.
    #[inline]
    pub fn is_firm(&self) -> bool {
        matches!(self, Self::Ground(_) | Self::Wedged(_))
    }

    /// The walkable ground that it stands on.
    #[inline]
    pub fn walkable(&self) -> Option<&Ground> {
        if let Self::Ground(ground) = self { Some(ground) } else { None }
    }

    /// What is underfoot, which may be too steep to stand on.
    pub fn underfoot(&self) -> Option<Ground> {
        match *self {
            Self::Ground(ground) | Self::Airborne { touching: Touching::Face(ground), .. } => Some(ground),
            Self::Wedged(ground) => ground,
            _ => None,
        }
    }

    #[cfg(feature = "serde")]
    pub fn is_sane(&self) -> bool {
        let (ground, seconds) = match *self {
            Self::Airborne { touching, stalled_for } => (touching.ground(), stalled_for),
            _ => (self.underfoot(), 0.0),
        };
        seconds.is_finite() && ground.is_none_or(|ground| check::is_sane(ground.point) && ground.normal.is_normalized())
    }
}
