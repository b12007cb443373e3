//! A navigator's settings.

use rapier3d::prelude::Real;

use crate::stored::stored;
use crate::{Error, check};

pub(super) const DEFAULT_MAX_DROP: Real = 2.5;
const HIGHEST_PRIORITY: u8 = 3;

/// How a [`Navigator`](crate::Navigator) finds its way. Its speed is its walker's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NavigatorConfig {
    /// The deepest drop that it goes down, in metres. With `None` it goes down any. Default: 2.5.
    pub max_drop: Option<Real>,
    /// The gap that it tries to keep from other walkers and loose things, in metres. With `None` it does not avoid
    /// them. Default: 0.15.
    pub clearance: Option<Real>,
    /// Whether it plans on ladders, if its character has [`LadderClimb`](crate::LadderClimb).
    /// Default: on.
    pub climbs_ladders: bool,
    /// About how many polygons it may search for each tick that it waits. Navigators take turns, so that a crowd does not all
    /// search at once. With more its turn comes sooner, from 100 at once, and it never waits over 0.2 s. Default: 10.
    pub search_steps: u32,
    /// Where two cannot pass, the one with less gives way. It is from 0 to 3, as each level holds its ground for 2 to 3 s
    /// longer, and two that are equal both wait that out. Default: 0.
    pub priority: u8,
    /// Whether, once it has stopped, it steps aside for one who walks into it, and then goes back. Default: on.
    pub makes_way: bool,
}

stored!(settings NavigatorConfig, format 3 {
    #[serde(with = "crate::stored::or_off")]
    max_drop: Option<Real>,
    #[serde(with = "crate::stored::or_off")]
    clearance: Option<Real>,
    climbs_ladders: bool,
    search_steps: u32,
} since 3 {
    priority: u8 = 0,
    makes_way: bool = true,
});

impl Default for NavigatorConfig {
    fn default() -> Self {
        Self {
            max_drop: Some(DEFAULT_MAX_DROP),
            clearance: Some(0.15),
            climbs_ladders: true,
            search_steps: 10,
            priority: 0,
            makes_way: true,
        }
    }
}

impl NavigatorConfig {
    /// Multiplies its lengths by `factor`.
    #[must_use]
    pub fn scaled(self, factor: Real) -> Self {
        let scale = |length: Option<Real>| length.map(|length| length * factor);
        Self { max_drop: scale(self.max_drop), clearance: scale(self.clearance), ..self }
    }

    /// Checks every setting.
    ///
    /// # Errors
    /// [`Error::InvalidSetting`], for the first setting that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check::not_negative("max_drop", self.max_drop.unwrap_or(0.0))?;
        check::not_negative("clearance", self.clearance.unwrap_or(0.0))?;
        check::require(self.priority <= HIGHEST_PRIORITY, "priority", self.priority, "from 0 to 3")?;
        check::require(self.search_steps > 0, "search_steps", self.search_steps, "at least 1")
    }
}
