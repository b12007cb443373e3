//! The place that a navigator has chosen for itself, when its task names none.

use rapier3d::prelude::{Real, Vector};

use super::terrain::Terrain;
use crate::Target;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Choice {
    pub place: Option<Target>,
    /// For a place on a ring, the way to it from the middle.
    pub offset: Option<Vector>,
    /// The seconds until it chooses again.
    pub next_in: Real,
    /// How many it has made.
    pub count: u32,
    /// Whether the place is all that the task asks for.
    pub is_enough: bool,
}

impl Choice {
    pub fn take(&mut self, terrain: &Terrain<'_>, point: Vector) {
        self.place = Some(terrain.target_at(point));
        self.count = self.count.wrapping_add(1);
    }

    pub fn point(&self, terrain: &Terrain<'_>) -> Option<Vector> {
        self.place?.position(terrain.senses.view())
    }

    pub fn is_sane(&self) -> bool {
        self.place.is_none_or(|place| place.is_finite())
            && self.offset.is_none_or(crate::check::is_sane)
            && self.next_in.is_finite()
    }
}
