//! The tiles' polygons, joined up. It follows from the tiles, so it is never stored. Points are in the mesh's frame.

use std::collections::BTreeMap;
use std::ops::Range;

use rapier3d::glamx::{Vec2, Vec3Swizzles};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::{Aabb, Real, Vector};

use super::grid::{Grid, TileKey, keys_between};
use super::tile::{NavLink, Polygon, Tile};

/// Edges of two tiles meet if they are within this share of a cell of the boundary, and overlap by more than that.
const ON_BOUNDARY: Real = 0.25;
/// The feet are on a polygon if they are within this share of the walker's height of it.
const SAME_STOREY: Real = 0.5;
/// In choosing the nearest polygon, height counts for this much of level distance, up to the walker's own above it.
const STANDING_OVER: Real = 0.1;

/// A way out of a polygon.
#[derive(Clone, Copy, Debug)]
pub(in crate::nav) struct Portal {
    pub to: u32,
    /// The portal's ends, as seen by one who leaves by it. For a link, both are its start.
    pub right: Vector,
    pub left: Vector,
    pub link: Option<NavLink>,
}

#[derive(Clone, Debug)]
pub(in crate::nav) struct Node {
    pub polygon: Polygon,
    bounds: Aabb,
    pub portals: Vec<Portal>,
}

#[derive(Clone, Debug)]
pub(in crate::nav) struct Graph {
    pub grid: Grid,
    pub nodes: Vec<Node>,
    tiles: BTreeMap<TileKey, Range<usize>>,
}

impl Graph {
    /// The polygons, joined only by walking.
    pub(super) fn new(grid: Grid, tiles: &[Tile]) -> Self {
        let mut graph = Self { grid, nodes: Vec::new(), tiles: BTreeMap::new() };
        for tile in tiles {
            let first = graph.nodes.len();
            graph.nodes.extend(tile.polygons.iter().map(|polygon| Node {
                bounds: Aabb::from_points(polygon.corners.iter().chain(polygon.surface.as_flattened()).copied()),
                polygon: polygon.clone(),
                portals: Vec::new(),
            }));
            graph.tiles.insert(tile.key, first..graph.nodes.len());
            graph.join_within(first..graph.nodes.len());
        }
        for tile in tiles {
            graph.join_across(tile.key, 0);
            graph.join_across(tile.key, 1);
        }
        graph
    }

    fn join_within(&mut self, nodes: Range<usize>) {
        let bits = |edge: [Vector; 2]| edge.map(|point| point.to_array().map(Real::to_bits));
        let edges: Vec<_> =
            nodes.flat_map(|node| self.nodes[node].polygon.edges().map(move |edge| (node, edge))).collect();
        let owners: BTreeMap<_, _> = edges.iter().map(|(node, edge)| (bits(*edge), *node)).collect();
        for (node, [right, left]) in edges {
            if let Some(&other) = owners.get(&bits([left, right])) {
                self.nodes[node].portals.push(Portal { to: other as u32, right, left, link: None });
            }
        }
    }

    /// Joins a tile to the next one along x, if `axis` is 0, or along z.
    fn join_across(&mut self, key: TileKey, axis: usize) {
        let mut next = key;
        next[axis] += 1;
        let boundary = next[axis] as Real * self.grid.tile_size();
        let slack = ON_BOUNDARY * self.grid.cell_size();
        let edges_on_boundary = |key: TileKey| -> Vec<(usize, [Vec2; 2])> {
            let edges = self
                .nodes_in(key)
                .flat_map(|node| self.nodes[node].polygon.edges().map(move |edge| (node, edge.map(Vec3Swizzles::xz))));
            edges.filter(|(_, edge)| edge.iter().all(|end| (end[axis] - boundary).abs() < slack)).collect()
        };
        let (ours, theirs) = (edges_on_boundary(key), edges_on_boundary(next));
        for (node, edge) in ours {
            for &(other, [start, end]) in &theirs {
                let along = 1 - axis;
                let (low, high) = (start[along].min(end[along]), start[along].max(end[along]));
                let [right, left] = edge.map(|mut point| {
                    point[along] = point[along].max(low).min(high);
                    point
                });
                let [here, there] = [node, other].map(|node| &self.nodes[node].polygon);
                let middle = right.midpoint(left);
                let rise = here.surface_at(middle).y - there.surface_at(middle).y;
                if right.distance(left) > slack && rise.abs() < SAME_STOREY * self.grid.height() {
                    let [right, left] = [right, left].map(|end| here.surface_at(end));
                    self.nodes[node].portals.push(Portal { to: other as u32, right, left, link: None });
                    self.nodes[other].portals.push(Portal { to: node as u32, right: left, left: right, link: None });
                }
            }
        }
    }

    /// Adds `link`, if both its ends are on the mesh.
    pub fn add_link(&mut self, link: NavLink) {
        let Some(((from, _), (to, _))) = self.beside(link.from).zip(self.beside(link.to)) else { return };
        self.nodes[from as usize].portals.push(Portal { to, right: link.from, left: link.from, link: Some(link) });
    }

    pub fn nodes_in(&self, key: TileKey) -> Range<usize> {
        self.tiles.get(&key).cloned().unwrap_or_default()
    }

    /// The polygons that may have a point in `region`.
    pub fn nodes_near(&self, region: Aabb) -> impl Iterator<Item = (u32, &Node)> {
        let keys = keys_between([region.mins, region.maxs].map(|corner| self.grid.key_at(corner)));
        let nodes = keys.flat_map(|key| self.nodes_in(key)).map(|index| (index as u32, &self.nodes[index]));
        nodes.filter(move |(_, node)| node.bounds.intersects(&region))
    }

    /// The nearest polygon to `point` and the nearest point of that,
    /// within `reach` on the level and a height more in height.
    ///
    /// The point may be anywhere from a walker's feet to its head.
    pub fn nearest(&self, point: Vector, reach: Real) -> Option<(u32, Vector)> {
        let height = self.grid.height();
        let region = Aabb::new(point - reach - Vector::Y * height, point + reach + Vector::Y * (SAME_STOREY * height));
        let score = |on: &Vector| {
            let above = point.y - on.y;
            let within = above.max(0.0).min(height);
            (point - on).xz().length() + STANDING_OVER * within + (above - within).abs()
        };
        let candidates = self.nodes_near(region).map(|(index, node)| (index, node.polygon.nearest(point)));
        let in_reach =
            candidates.filter(|(_, on)| (point - on).xz().length() <= reach && region.contains_local_point(*on));
        in_reach.min_by(|a, b| score(&a.1).total_cmp(&score(&b.1)))
    }

    /// The nearest polygon to a point that may be in the margin that the mesh leaves along walls and edges.
    pub fn beside(&self, point: Vector) -> Option<(u32, Vector)> {
        self.nearest(point, 2.0 * self.grid.radius())
    }

    /// Whether `point` is from a little below `surface` to a walker's height above it.
    pub fn is_standing_on(&self, point: Vector, surface: Vector) -> bool {
        (-SAME_STOREY..=1.0).contains(&((point.y - surface.y) / self.grid.height()))
    }
}
