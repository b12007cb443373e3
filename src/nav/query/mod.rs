//! What a game and a navigator can ask a mesh. Points are in the world.

mod funnel;
mod sight;

use funnel::corners_through;
use rapier3d::prelude::{Real, Vector};

use super::corner::PathCorner;
use super::mesh::{NavLink, NavMesh};
use super::search::Search;
use crate::check::is_sane;

/// A point that is off the mesh is taken to its nearest polygon within one of these many tiles.
const STRAY_REACHES: [Real; 2] = [0.3, 2.0];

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
        self.corners.windows(2).map(|pair| pair[0].point.distance(pair[1].point)).sum()
    }
}

impl NavMesh {
    /// The nearest point of the mesh, if there is one within two tiles.
    pub fn nearest_point(&self, point: impl Into<Vector>) -> Option<Vector> {
        self.locate(point.into()).map(|(_, point)| self.rotation * point)
    }

    /// The cheapest way from `from` to `to`, by any links.
    /// There is none if [`from` is far from the mesh](Self::nearest_point).
    ///
    /// It searches to the end in one call, where a [`Navigator`](crate::Navigator) spreads that over ticks.
    pub fn path(&self, from: impl Into<Vector>, to: impl Into<Vector>) -> Option<NavPath> {
        let mut search = self.begin_search(from.into(), to.into())?;
        let NavPath { corners: rough, reaches_goal } = self.search_on(&mut search, u32::MAX, &|_| true)?;
        let mut corners: Vec<PathCorner> = Vec::new();
        for corner in rough {
            if let [.., before @ PathCorner { link: None, .. }, PathCorner { link: None, .. }] = *corners
                && self.has_short_cut(before.point, corner.point)
            {
                corners.pop();
            }
            corners.push(corner);
        }
        Some(NavPath { corners, reaches_goal })
    }

    /// The triangles of its surface, for drawing.
    pub fn triangles(&self) -> impl Iterator<Item = [Vector; 3]> + '_ {
        let triangles = self.graph.nodes.iter().flat_map(|node| &node.polygon.surface);
        triangles.map(|triangle| triangle.map(|corner| self.rotation * corner))
    }

    /// The corners of each of its convex polygons, clockwise from above.
    pub fn polygons(&self) -> impl Iterator<Item = Vec<Vector>> + '_ {
        let outlines = self.graph.nodes.iter().map(|node| &node.polygon.corners);
        outlines.map(|corners| corners.iter().map(|corner| self.rotation * *corner).collect())
    }

    /// Its links, baked and added.
    pub fn links(&self) -> impl Iterator<Item = NavLink> + '_ {
        let portals = self.graph.nodes.iter().flat_map(|node| &node.portals);
        portals.filter_map(|portal| portal.link).map(|link| self.in_world(link))
    }

    fn in_world(&self, link: NavLink) -> NavLink {
        NavLink { from: self.rotation * link.from, to: self.rotation * link.to, ..link }
    }

    /// The nearest polygon, and its nearest point in the mesh's frame.
    fn locate(&self, point: Vector) -> Option<(u32, Vector)> {
        let point = self.in_mesh(Some(point).filter(|point| is_sane(*point))?);
        let further = |tiles: Real| self.graph.nearest(point, tiles * self.graph.grid.tile_size());
        self.graph.beside(point).or_else(|| STRAY_REACHES.into_iter().find_map(further))
    }

    /// The highest cost on the straight way between two places, if that is open.
    fn cost_in_sight(&self, from: Vector, to: Vector) -> Option<Real> {
        let (node, from) = self.graph.beside(self.in_mesh(from))?;
        self.graph.cost_in_sight(node, from, self.in_mesh(to))
    }

    pub(super) fn is_in_sight(&self, from: Vector, to: Vector) -> bool {
        self.cost_in_sight(from, to).is_some()
    }

    /// Whether the straight way is open, and over plain ground.
    pub(super) fn has_short_cut(&self, from: Vector, to: Vector) -> bool {
        self.cost_in_sight(from, to) == Some(1.0)
    }

    pub(super) fn begin_search(&self, from: Vector, to: Vector) -> Option<Search> {
        is_sane(to).then_some(())?;
        Some(self.graph.begin_search(self.locate(from)?, self.in_mesh(to), self.version()))
    }

    /// Takes up to `steps` more, by the links that `allows`, and returns the path if that ends the search.
    pub(super) fn search_on(
        &self,
        search: &mut Search,
        steps: u32,
        allows: &dyn Fn(&NavLink) -> bool,
    ) -> Option<NavPath> {
        let allows = |link: &NavLink| allows(&self.in_world(*link));
        if (0..steps).all(|_| self.graph.search_step(search, Real::MAX, &allows)) {
            return None;
        }
        let (start, portals) = self.graph.corridor(search);
        let mut corners = corners_through(start, &portals, search.nearest.1);
        corners.insert(0, PathCorner { point: start, link: None });
        corners.iter_mut().for_each(|corner| corner.point = self.rotation * corner.point);
        Some(NavPath { corners, reaches_goal: search.has_reached_goal() })
    }
}
