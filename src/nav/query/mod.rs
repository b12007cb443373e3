//! What a game can ask a mesh. Points are in the world.

mod funnel;
mod placed;
mod random;
mod sight;

use funnel::waypoints_through;
pub(super) use placed::{PlacedMesh, Stretch, length_through};
use rapier3d::prelude::{Pose, Real, Vector};

use super::link::{LinkId, LinkKind, PathCorner};
use super::mesh::{Given, NavMesh, Traveller};

/// No straight walk is followed across more polygons than this, in case a damaged mesh leads it round in a ring.
const MOST_IN_STRAIGHT_WALK: usize = 1 << 20;

/// A way over a [`NavMesh`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NavPath {
    /// In order, from the start to the end.
    pub corners: Vec<PathCorner>,
    /// Whether it ends at the goal, as opposed to as near to that as the mesh goes.
    pub reaches_goal: bool,
}

impl NavPath {
    /// In metres.
    pub fn length(&self) -> Real {
        length_through(self.corners.iter().map(|corner| corner.point))
    }
}

/// A one-way move between two places on a [`NavMesh`] that are not joined by walking.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct NavLink {
    /// Where the feet start.
    pub from: Vector,
    /// Where they end.
    pub to: Vector,
    /// How they get there.
    pub kind: LinkKind,
}

/// Queries.
impl NavMesh {
    fn placed(&self) -> PlacedMesh<'_> {
        PlacedMesh { graph: &self.graph, pose: self.pose() }
    }

    /// The nearest point of the mesh, if there is one within two tiles. It may be where a swimmer floats.
    pub fn nearest_point(&self, point: impl Into<Vector>) -> Option<Vector> {
        self.placed().locate(point.into(), Given::OnBody).map(|(_, point)| self.pose() * point)
    }

    /// The cheapest way from `from` to `to`, for the walker that it was baked for. That may climb ladders and take the game's
    /// links, but does not mantle or swim. There is none if [`from` is far from the mesh](Self::nearest_point).
    pub fn path(&self, from: impl Into<Vector>, to: impl Into<Vector>) -> Option<NavPath> {
        let (mesh, traveller) = (self.placed(), Traveller::plain(&self.graph.grid));
        let start = mesh.locate(from.into(), Given::OnBody)?;
        let whole = self.graph.corridor(start, mesh.in_mesh(to.into())?, &traveller, Real::INFINITY);
        let waypoints = waypoints_through(start.1, &whole.portals, whole.end);
        // The search may have gone round the wrong side of a corner that is in the open.
        let unmoved = PlacedMesh { pose: Pose::IDENTITY, ..mesh };
        let mut corners: Vec<PathCorner> = Vec::with_capacity(waypoints.len());
        let mut has_cut = false;
        for corner in waypoints.iter().map(|waypoint| waypoint.corner()) {
            has_cut = matches!(*corners, [.., before @ PathCorner { link: None, .. }, PathCorner { link: None, point }]
                if (has_cut || !self.graph.is_corner_of_rim(point))
                    && unmoved.has_short_cut(&traveller, before.point, Some(point), corner.point));
            corners.truncate(corners.len() - usize::from(has_cut));
            corners.push(corner);
        }
        corners.iter_mut().for_each(|corner| corner.point = mesh.pose * corner.point);
        Some(NavPath { corners, reaches_goal: whole.reaches_goal })
    }

    /// Where a straight walk from `from` towards `to` stops: at a wall, a drop or deep water, less the walker's radius.
    /// The walk keeps to the ground, so the height of `to` does not count. It is `None` if nothing is in the way.
    /// A walk that does not start on the mesh stops at `from`.
    pub fn raycast(&self, from: impl Into<Vector>, to: impl Into<Vector>) -> Option<Vector> {
        let (mesh, traveller, from) = (self.placed(), Traveller::plain(&self.graph.grid), from.into());
        let start = mesh.in_mesh(from).and_then(|from| self.graph.beside(from, Given::OnBody));
        let Some((start, to)) = start.zip(mesh.in_mesh(to.into())) else { return Some(from) };
        let end =
            self.graph.walk_straight(start, to, MOST_IN_STRAIGHT_WALK, |here, there| traveller.may_enter(here, there));
        (!end.has_arrived).then(|| mesh.pose * end.point())
    }

    /// A place within `radius` metres of `from` on the level, which can be walked to from there by no link. The same `seed`
    /// gives the same place, and different seeds spread evenly over the ground.
    ///
    /// It is `None` if there is no such place.
    pub fn random_point(&self, from: impl Into<Vector>, radius: Real, seed: u64) -> Option<Vector> {
        self.placed().random_point(&Traveller::plain(&self.graph.grid), from.into(), radius, seed)
    }

    /// The triangles of its surface, for drawing.
    pub fn triangles(&self) -> impl Iterator<Item = [Vector; 3]> + '_ {
        let (triangles, pose) = (self.graph.polygons().flat_map(|(polygon, _)| &polygon.surface), self.pose());
        triangles.map(move |triangle| triangle.map(|corner| pose * corner))
    }

    /// The corners of each of its convex polygons, clockwise from above.
    pub fn polygons(&self) -> impl Iterator<Item = Vec<Vector>> + '_ {
        let pose = self.pose();
        self.graph.polygons().map(move |(polygon, _)| polygon.corners.iter().map(|corner| pose * *corner).collect())
    }

    /// Its links, baked and added, other than those that are off.
    pub fn links(&self) -> impl Iterator<Item = NavLink> + '_ {
        let (portals, pose) = (self.graph.polygons().flat_map(|(_, node)| &node.portals), self.pose());
        let links = portals.filter_map(|portal| portal.link.as_deref());
        links.map(move |link| NavLink { from: pose * link.from, to: pose * link.to, kind: link.kind })
    }

    /// The link that was added as `id`, whether it is on or off.
    pub fn link(&self, id: LinkId) -> Option<NavLink> {
        let link = self.added_link(id)?.link.moved_by(&self.pose());
        Some(NavLink { from: link.from, to: link.to, kind: link.kind })
    }
}
