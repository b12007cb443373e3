//! What a navigator remembers of its way over a mesh. It is stored alike with and without the `navigation` feature.
//!
//! Points are in the world. They move with a mesh that moves.

use rapier3d::prelude::{Pose, Real, RigidBodyHandle, Vector};

use super::bypass::Finding;
use super::obstacles::solids_of;
use crate::Senses;
use crate::check::is_sane;
use crate::nav::link::{Barrier, LadderSides, Link, LinkId, LinkKind, MOST_TRIES, Waypoint};

/// It remembers this many failures at links, and this many barriers.
const MOST_FAILURES: usize = 32;
const MOST_BARRIERS: usize = 6;
/// An ability has grown once it is this many times what it was.
const GROWTH: Real = 1.05;
/// A barrier is lifted once its body has moved this many radii, or if it has none, once the navigator is this many away.
const MOVED: Real = 1.0;
const FAR_BEHIND: Real = 150.0;

/// What older formats held of a path has other names, and is dropped.
#[derive(Clone, Debug, Default, PartialEq)]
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
    /// The passages that it has found shut, the latest first.
    pub barriers: Vec<Barrier>,
    /// The point of its lane that it is heading for, and the seconds until it finds that again.
    pub lane: Option<Vector>,
    pub next_lane_in: Real,
    /// Whether it was, at its last check, on something that is not the mesh, such as a crate. Its path may then lead over a drop.
    pub is_off_mesh: bool,
    /// What the walker could do when the path was asked for.
    pub abilities: [Real; 4],
    /// The polygon that its feet were last found on. That spares a search, and changes no result.
    #[cfg(feature = "navigation")]
    #[cfg_attr(feature = "serde", serde(skip))]
    pub last_polygon: crate::nav::mesh::NodeId,
}

/// What the present path was asked for, and what came of that.
#[derive(Clone, Debug, PartialEq)]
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
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Crossing {
    pub kind: LinkKind,
    pub from: Vector,
    pub to: Vector,
    pub seconds: Real,
    pub has_left_ground: bool,
    pub id: Option<LinkId>,
    pub ladder: Option<LadderSides>,
    /// How far along its edge from the mesh's own link it is.
    #[cfg_attr(feature = "serde", serde(default))]
    pub moved_by: Vector,
    #[cfg_attr(feature = "serde", serde(default))]
    pub is_turned_back: bool,
}

impl Crossing {
    pub fn new(Link { from, to, kind, id, ladder, .. }: Link) -> Self {
        Self {
            kind,
            from,
            to,
            seconds: 0.0,
            has_left_ground: false,
            id,
            ladder,
            moved_by: Vector::ZERO,
            is_turned_back: false,
        }
    }

    pub fn link(&self) -> Link {
        Link { from: self.from, to: self.to, kind: self.kind, id: self.id, ladder: self.ladder, cost: None }
    }
}

impl Route {
    /// It still finishes any link that it is on.
    pub fn forget_path(&mut self) {
        self.waypoints.clear();
        self.lane = None;
        self.ask_again();
    }

    /// It keeps to its path until it has a new one.
    pub fn ask_again(&mut self) {
        self.request.iter_mut().for_each(|request| request.is_stale = true);
    }

    /// A path that falls short is asked for again once the walker can do more.
    pub fn note_abilities(&mut self, now: [Real; 4]) {
        let Some(request) = self.request.as_mut().filter(|request| !request.reaches_goal && !request.is_stale) else {
            self.abilities = now;
            return;
        };
        request.is_stale = now.iter().zip(self.abilities).any(|(now, then)| *now > GROWTH * then);
    }

    pub fn awaits_path(&self) -> bool {
        self.waypoints.is_empty() && self.search_in.is_some()
    }

    pub fn forget_obstacles(&mut self) {
        if !(self.failures.is_empty() && self.barriers.is_empty()) {
            self.failures.clear();
            self.barriers.clear();
            self.ask_again();
        }
    }

    pub fn note_failure(&mut self, start: Vector) {
        self.failures.truncate(MOST_FAILURES - 1);
        self.failures.insert(0, start);
        self.forget_path();
    }

    /// Gives up on the next link of its path without trying it.
    pub fn shun_next_link(&mut self) {
        if let Some(link) = self.waypoints.iter().rev().find_map(|waypoint| waypoint.link) {
            (0..MOST_TRIES).for_each(|_| self.note_failure(link.from));
        }
    }

    pub fn take_in(&mut self, senses: &Senses<'_>, finding: Finding) {
        match finding {
            Finding::Skip(0) => {}
            Finding::Skip(count) => {
                self.waypoints.truncate(self.waypoints.len().saturating_sub(count));
                self.segment_start = senses.feet();
            }
            Finding::Barred(body, ends) => {
                let middle = ends[0].midpoint(ends[1]);
                let place = body.and_then(|body| middle_of(senses, body)).unwrap_or(middle);
                let is_known = |known: &Barrier| {
                    known.body == body && known.place.distance(place) <= MOVED * senses.walker().config().body.radius
                };
                if !self.barriers.iter().any(is_known) {
                    self.add_barrier(Barrier { ends, body, place });
                }
            }
        }
    }

    pub fn add_barrier(&mut self, barrier: Barrier) {
        self.barriers.truncate(MOST_BARRIERS - 1);
        self.barriers.insert(0, barrier);
        self.ask_again();
    }

    /// Forgets each barrier whose body has gone or moved, or that has none and is far behind.
    pub fn lift_barriers(&mut self, senses: &Senses<'_>) {
        let radius = senses.walker().config().body.radius;
        let has_gone = |barrier: &mut Barrier| {
            let Some(body) = barrier.body else { return barrier.place.distance(senses.feet()) > FAR_BEHIND * radius };
            middle_of(senses, body).is_none_or(|middle| middle.distance(barrier.place) > MOVED * radius)
        };
        if self.barriers.extract_if(.., has_gone).count() > 0 {
            self.ask_again();
        }
    }

    /// At most so many of its next waypoints, as far as the first link, and whether they are all that there are.
    pub fn next_walk(&self, most: usize) -> (Vec<Vector>, bool) {
        let ahead = || self.waypoints.iter().rev();
        let count = ahead().position(|waypoint| waypoint.link.is_some()).map_or(most, |link| most.min(link + 1));
        let is_whole =
            count >= self.waypoints.len() && self.request.as_ref().is_none_or(|request| request.rest.is_none());
        (ahead().take(count).map(|waypoint| waypoint.point).collect(), is_whole)
    }

    /// Where it will be after walking `distance` from `feet`, or at the end of its path.
    pub fn point_along(&self, feet: Vector, distance: Real) -> Option<Vector> {
        let walk = |(place, left): (Vector, Real), next: &Waypoint| {
            (place.move_towards(next.point, left), (left - place.distance(next.point)).max(0.0))
        };
        (!self.waypoints.is_empty()).then(|| self.waypoints.iter().rev().fold((feet, distance), walk).0)
    }

    /// Where its path ends, if that is short of the goal and as near as it can get.
    pub fn destination(&self) -> Option<Vector> {
        let falls_short = self.request.as_ref().is_some_and(|request| !request.reaches_goal && request.rest.is_none());
        self.waypoints.first().filter(|_| falls_short).map(|end| end.point)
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
        let barriers = self.barriers.iter_mut().flat_map(|barrier| barrier.ends.iter_mut().chain([&mut barrier.place]));
        self.failures
            .iter_mut()
            .chain(barriers)
            .chain(&mut self.lane)
            .chain([&mut self.segment_start])
            .for_each(|point| *point = change * *point);
    }

    pub fn is_sane(&self) -> bool {
        let links = self.waypoints.iter().filter_map(|it| it.link).chain(self.crossing.map(|it| it.link()));
        let request = self.request.as_ref();
        let points = self.waypoints.iter().map(|it| it.point).chain(self.failures.iter().copied());
        let points = points.chain(self.barriers.iter().flat_map(|it| [it.ends[0], it.ends[1], it.place]));
        let points = points.chain(self.lane).chain(self.crossing.map(|it| it.moved_by));
        let numbers = [self.crossing.map(|it| it.seconds), request.and_then(|it| it.rest), self.search_in];
        self.barriers.len() <= MOST_BARRIERS
            && links.into_iter().all(|link| link.is_sane())
            && points.chain(request.map(|it| it.goal)).chain([self.segment_start]).all(is_sane)
            && numbers
                .into_iter()
                .flatten()
                .chain([self.next_check_in, self.next_lane_in])
                .chain(self.abilities)
                .all(Real::is_finite)
    }
}

/// The mean place of a body's solid parts, which changes when a door swings about its origin or loses a leaf.
fn middle_of(senses: &Senses<'_>, body: RigidBodyHandle) -> Option<Vector> {
    let solids = solids_of(senses, Some(body));
    let count = solids.clone().count();
    (count > 0).then(|| solids.map(|solid| solid.compute_aabb().center()).sum::<Vector>() / count as Real)
}
