//! What a navigator remembers of its way over a mesh. It is stored alike with and without the `navigation` feature.

use rapier3d::prelude::{Real, Vector};

use crate::check::is_sane;
use crate::nav::corner::{LinkKind, PathCorner};
use crate::nav::search::Search;

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Route {
    /// The corners that are still to come, the next one last.
    pub corners: Vec<PathCorner>,
    #[cfg_attr(feature = "serde", serde(rename = "plan"))]
    pub request: Option<PathRequest>,
    /// Where the straight walk to the next corner began.
    #[cfg_attr(feature = "serde", serde(rename = "leg_start"))]
    pub segment_start: Vector,
    pub search: Option<Search>,
    pub crossing: Option<Crossing>,
    /// The starts of links that it has failed at, once for each failure.
    pub failures: Vec<Vector>,
    pub next_check_in: Real,
}

/// What the present path was asked for, and whether it gets there.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename = "Plan"))]
pub(super) struct PathRequest {
    pub goal: Vector,
    #[cfg_attr(feature = "serde", serde(with = "crate::stored::exact"))]
    pub mesh_version: u64,
    pub reaches_goal: bool,
}

/// A link that it is on.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Crossing {
    pub kind: LinkKind,
    pub from: Vector,
    pub to: Vector,
    pub seconds: Real,
    pub has_left_ground: bool,
}

impl Route {
    /// It still finishes any link that it is on.
    pub fn forget_path(&mut self) {
        self.corners.clear();
        self.request = None;
        self.search = None;
    }

    pub fn shift_origin(&mut self, offset: Vector) {
        // A search is among the polygons of a mesh that has stayed behind, so it must begin again.
        if self.search.take().is_some() {
            self.request = None;
        }
        let corners = self.corners.iter_mut().map(|corner| &mut corner.point);
        let link_ends = self.crossing.iter_mut().flat_map(|crossing| [&mut crossing.from, &mut crossing.to]);
        let goal = self.request.as_mut().map(|request| &mut request.goal);
        for point in corners.chain(link_ends).chain(goal).chain(&mut self.failures).chain([&mut self.segment_start]) {
            *point += offset;
        }
    }

    pub fn is_sane(&self) -> bool {
        let crossing =
            self.crossing.iter().flat_map(|crossing| [crossing.from, crossing.to, Vector::X * crossing.seconds]);
        let points = self.corners.iter().map(|corner| corner.point).chain(self.failures.iter().copied());
        let rest = self
            .request
            .map(|request| request.goal)
            .into_iter()
            .chain([self.segment_start, Vector::X * self.next_check_in]);
        points.chain(crossing).chain(rest).all(is_sane) && self.search.as_ref().is_none_or(Search::is_sane)
    }
}
