//! The state of a search for a path. A mesh takes its steps, and a navigator keeps it between ticks.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use rapier3d::prelude::{Real, Vector};

use crate::check::is_sane;

/// An A* search part-way through, in the mesh's own frame.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Search {
    #[cfg_attr(feature = "serde", serde(with = "crate::stored::exact"))]
    pub mesh_version: u64,
    pub goal: Vector,
    /// The polygon that the goal is on or beside, and the nearest point of that.
    pub end: Option<(u32, Vector)>,
    pub visits: BTreeMap<u32, Visit>,
    /// Polygons by the bits of their estimated cost, which sort as the costs do.
    pub open: BinaryHeap<Reverse<(u32, u32)>>,
    /// The polygon that has come nearest to the goal, and its nearest point.
    pub nearest: (u32, Vector),
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Visit {
    /// Where the best way yet enters the polygon, and what that costs.
    pub entry: Vector,
    pub cost: Real,
    /// The polygon before, and the portal from that.
    pub from: Option<(u32, u32)>,
    pub is_closed: bool,
}

impl Search {
    pub fn is_sane(&self) -> bool {
        let entries = self.visits.values().map(|visit| visit.entry + Vector::X * visit.cost);
        entries.chain([self.goal, self.nearest.1]).chain(self.end.map(|(_, point)| point)).all(is_sane)
    }
}
