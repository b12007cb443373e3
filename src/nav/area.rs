//! What ground costs, and what the areas that a game has marked on a mesh cost one navigator.

use rapier3d::prelude::Real;

use crate::{Error, check};

/// Beyond this a cost is surely a mistake.
const HIGHEST_COST: Real = 1.0e4;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct AreaCost {
    pub area: u8,
    /// With none, it keeps off.
    pub cost: Option<Real>,
}

pub(super) fn check_cost(cost: Real) -> Result<(), Error> {
    check::between("cost", cost, 1.0, HIGHEST_COST)
}

/// What a metre costs of ground that leaves a walker this share of its speed. A search needs none to cost less than 1.
#[cfg(feature = "navigation")]
pub(super) fn cost_at(speed_factor: Real) -> Real {
    speed_factor.recip().clamp(1.0, HIGHEST_COST)
}
