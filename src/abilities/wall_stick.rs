//! What the stick means to a walker that is going round a corner of what it holds.

use rapier3d::prelude::{Real, Vector};

use super::hold::HeldPlace;
use crate::Senses;
use crate::check::is_sane;
use crate::math::{rotate_about, sin_cos, unit_signed_angle};
use crate::packed::packed;

/// A stick that turns by more than this many radians in a tick has been given a new meaning.
const FLICK: Real = 1.0;

/// The stick is read against the wall as that was when it was tilted. So one that is held still goes on meaning "along",
/// and does not come to mean "away" or "up". One that is turned with the wall, as a camera turns it, means the same too.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct WallStick {
    /// Level unit vectors, or zero while it is released.
    normal: Vector,
    way: Vector,
}

packed!(struct WallStick { normal, way });

impl WallStick {
    /// Takes in this tick's `push`, at `wall`.
    pub fn follow(self, senses: &Senses<'_>, push: Option<Vector>, wall: &HeldPlace) -> Self {
        let Some(way) = push.and_then(Vector::try_normalize) else { return Self::default() };
        let (up, normal) = (senses.up(), wall.normal);
        let body = wall.body.and_then(|body| senses.view().bodies().get(body));
        let carried = body.map_or(0.0, |body| body.angvel().dot(up) * senses.dt());
        let turn = unit_signed_angle(self.way, way, up) - carried;
        if self.way == Vector::ZERO || turn.abs() > FLICK {
            return Self { normal, way };
        }
        let lag = unit_signed_angle(self.normal, normal, up) - carried;
        let made_up = turn.max(lag.min(0.0)).min(lag.max(0.0));
        Self { normal: rotate_about(self.normal, up, sin_cos(carried + made_up)).normalize_or(normal), way }
    }

    /// The share of its tilt that is at the wall.
    pub fn towards(&self) -> Real {
        -self.way.dot(self.normal)
    }

    /// The share that is to the right, as the walker faces the wall.
    pub fn across(&self, senses: &Senses<'_>) -> Real {
        self.way.dot(senses.up().cross(self.normal))
    }

    pub fn is_sane(&self) -> bool {
        is_sane(self.normal) && is_sane(self.way)
    }
}
