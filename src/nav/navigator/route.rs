//! What a navigator remembers of its way over a mesh. It is stored alike with and without the `navigation` feature.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use rapier3d::prelude::{Real, Vector};

use crate::check::is_sane;

/// How a walker gets from one end of a link to the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum LinkKind {
    /// It walks straight there, off any edge.
    Drop,
    /// It jumps.
    Jump,
    /// It climbs a ladder that is between them.
    Ladder,
    /// It walks straight there, over something that was not baked, such as a moving bridge.
    Walk,
}

/// A place where a path turns, or meets a link.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct PathCorner {
    /// In the world.
    pub point: Vector,
    /// The link from here to the next corner. With none, it is a walk.
    pub link: Option<LinkKind>,
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Route {
    /// Those that are still to come, the next one last.
    pub corners: Vec<PathCorner>,
    /// What they were asked for, and where the leg to the next one began.
    pub plan: Option<Plan>,
    pub leg_start: Vector,
    pub search: Option<Search>,
    pub crossing: Option<Crossing>,
    /// The starts of links that it has failed at, once for each failure.
    pub failures: Vec<Vector>,
    pub next_check_in: Real,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Plan {
    pub goal: Vector,
    #[cfg_attr(feature = "serde", serde(with = "crate::stored::exact"))]
    pub mesh_version: u64,
    pub reaches_goal: bool,
}

/// A link that it is on.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Crossing {
    pub kind: LinkKind,
    pub from: Vector,
    pub to: Vector,
    pub seconds: Real,
    pub has_left_ground: bool,
}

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

impl Route {
    /// It still finishes any link that it is on.
    pub fn forget_path(&mut self) {
        self.corners.clear();
        self.plan = None;
        self.search = None;
    }

    pub fn shift_origin(&mut self, offset: Vector) {
        // A search is among the polygons of a mesh that has stayed behind, so it must begin again.
        if self.search.take().is_some() {
            self.plan = None;
        }
        let corners = self.corners.iter_mut().map(|corner| &mut corner.point);
        let link_ends = self.crossing.iter_mut().flat_map(|crossing| [&mut crossing.from, &mut crossing.to]);
        let goal = self.plan.as_mut().map(|plan| &mut plan.goal);
        for point in corners.chain(link_ends).chain(goal).chain(&mut self.failures).chain([&mut self.leg_start]) {
            *point += offset;
        }
    }

    pub fn is_sane(&self) -> bool {
        let search = self.search.iter().flat_map(|search| {
            let entries = search.visits.values().map(|visit| visit.entry + Vector::X * visit.cost);
            entries.chain([search.goal, search.nearest.1]).chain(search.end.map(|(_, point)| point))
        });
        let crossing =
            self.crossing.iter().flat_map(|crossing| [crossing.from, crossing.to, Vector::X * crossing.seconds]);
        let points = self.corners.iter().map(|corner| corner.point).chain(self.failures.iter().copied());
        let rest = self.plan.map(|plan| plan.goal).into_iter().chain([self.leg_start, Vector::X * self.next_check_in]);
        points.chain(search).chain(crossing).chain(rest).all(is_sane)
    }
}
