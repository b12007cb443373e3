//! What a navigator remembers of its way over a mesh. It is stored alike with and without the `navigation` feature.
//!
//! Points are in the world. They move with a mesh that moves.

use rapier3d::prelude::{Pose, Real, Vector};

use crate::check::is_sane;
use crate::nav::link::{LadderSides, Link, LinkId, LinkKind, Waypoint};

/// What older formats held of a path has other names, and is dropped.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(super) struct Route {
    /// Those that are still to come, the next one last.
    pub waypoints: Vec<Waypoint>,
    pub request: Option<PathRequest>,
    /// Where the straight walk to the next waypoint began.
    pub segment_start: Vector,
    /// The seconds until its turn to search, if it is waiting for that.
    pub search_in: Option<Real>,
    pub crossing: Option<Crossing>,
    /// The starts of links that it has failed at, once for each failure.
    pub failures: Vec<Vector>,
    pub next_check_in: Real,
}

/// What the present path was asked for, and what came of that.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct PathRequest {
    pub goal: Vector,
    pub reaches_goal: bool,
    /// About how far it is from the last waypoint, if the path is only the first stretch of the way.
    pub rest: Option<Real>,
    /// The tiles that the path crosses, with their generations. With none, any change to the mesh calls for a new path.
    pub tiles: Vec<([i32; 2], u32)>,
    /// The mesh as it last was.
    #[cfg_attr(feature = "serde", serde(with = "crate::stored::exact"))]
    pub mesh_version: u64,
    #[cfg_attr(feature = "serde", serde(with = "crate::stored::pose"))]
    pub mesh_pose: Pose,
    /// Whether the path is only being followed until there is a new one.
    pub is_stale: bool,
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
    pub id: Option<LinkId>,
    pub ladder: Option<LadderSides>,
}

impl Crossing {
    pub fn new(Link { from, to, kind, id, ladder, .. }: Link) -> Self {
        Self { kind, from, to, seconds: 0.0, has_left_ground: false, id, ladder }
    }

    pub fn link(&self) -> Link {
        Link { from: self.from, to: self.to, kind: self.kind, id: self.id, ladder: self.ladder, cost: None }
    }
}

impl Route {
    /// It still finishes any link that it is on.
    pub fn forget_path(&mut self) {
        self.waypoints.clear();
        self.request.iter_mut().for_each(|request| request.is_stale = true);
    }

    /// The game's link that it is waiting to be taken across.
    pub fn awaited_link(&self) -> Option<LinkId> {
        self.crossing.filter(|crossing| crossing.kind == LinkKind::Game)?.id
    }

    /// Moves all of it, as its mesh has moved.
    pub fn move_by(&mut self, change: &Pose) {
        self.waypoints.iter_mut().for_each(|waypoint| *waypoint = waypoint.moved_by(change));
        if let Some(crossing) = &mut self.crossing {
            let Link { from, to, ladder, .. } = crossing.link().moved_by(change);
            *crossing = Crossing { from, to, ladder, ..*crossing };
        }
        if let Some(request) = &mut self.request {
            (request.goal, request.mesh_pose) = (change * request.goal, change * request.mesh_pose);
        }
        self.failures.iter_mut().chain([&mut self.segment_start]).for_each(|point| *point = change * *point);
    }

    pub fn is_sane(&self) -> bool {
        let links = self.waypoints.iter().filter_map(|it| it.link).chain(self.crossing.map(|it| it.link()));
        let request = self.request.as_ref();
        let points = self.waypoints.iter().map(|it| it.point).chain(self.failures.iter().copied());
        let numbers = [self.crossing.map(|it| it.seconds), request.and_then(|it| it.rest), self.search_in];
        links.into_iter().all(|link| link.is_sane())
            && points.chain(request.map(|it| it.goal)).chain([self.segment_start]).all(is_sane)
            && numbers.into_iter().flatten().chain([self.next_check_in]).all(Real::is_finite)
    }
}
