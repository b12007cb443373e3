//! The tiles, joined up. It follows from the tiles and the game's links, so it is never stored. Points are in the mesh's frame.
//!
//! There are two levels. Above the polygons lie regions: the polygons of one tile that are joined by walking and have the same
//! ground. A change to a tile touches it and its neighbours alone, on both.

mod barriers;
mod joining;
mod planning;
mod search;
mod tile_map;
mod traveller;

use std::sync::Arc;

use rapier3d::glamx::Vec3Swizzles;
use rapier3d::prelude::{Aabb, Real, Rotation, Vector};
pub(super) use search::Search;
use tile_map::TileMap;
pub(in crate::nav) use traveller::{RUN_UP, Traveller, leap_length};

use super::grid::{Grid, TileKey};
use super::tile::{GroundKind, Polygon, Tile};
use crate::geometry::bounds::Bounds;
use crate::nav::link::Link;

/// The feet are on a polygon if they are within this share of the walker's height of it.
const SAME_STOREY: Real = 0.5;
/// In choosing the nearest polygon, height counts for this much of level distance, up to the walker's own above it.
const STANDING_OVER: Real = 0.1;
/// A point is on a polygon, and no other need be tried, within this many radii of its edge and of its surface.
const ON_EDGE: Real = 1.0e-4;
const ON_SURFACE: Real = 0.25;
/// One that is this many radii inside a polygon is on no other, whatever the rounding.
const WELL_INSIDE: Real = 0.05;
/// Feet that overhang an edge can be this many radii from the mesh.
const MARGIN: Real = 2.3;

/// Where on a walker a point is.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::nav) enum Given {
    AtFeet,
    /// Anywhere from its feet to its head.
    OnBody,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::nav) enum Level {
    Polygons,
    Regions,
}

/// Names a polygon or a region, for as long as its tile keeps its generation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::nav) struct NodeId {
    pub tile: TileKey,
    pub index: u32,
}

/// A polygon, and a point of it.
pub(in crate::nav) type Place = (NodeId, Vector);

/// A way out of a polygon or a region.
#[derive(Clone, Debug)]
pub(in crate::nav) struct Portal {
    pub to: NodeId,
    pub beyond: GroundKind,
    /// The portal's ends, as seen by one who leaves by it. For a link, both are its start.
    pub right: Vector,
    pub left: Vector,
    pub link: Option<Arc<Link>>,
}

#[derive(Clone, Debug)]
pub(in crate::nav) struct Node {
    pub ground: GroundKind,
    pub portals: Vec<Portal>,
}

/// What is known of a polygon besides its node.
#[derive(Clone, Copy, Debug)]
struct Placing {
    bounds: Bounds,
    region: u32,
    /// How many of its portals, which come first, are walks within the tile.
    inner_portals: usize,
}

#[derive(Clone, Debug)]
struct JoinedTile {
    baked: Tile,
    polygons: Vec<Node>,
    placings: Vec<Placing>,
    regions: Vec<Node>,
    /// The corners of its polygons at which the mesh ends.
    rim_corners: Vec<Vector>,
    /// A hash of its polygons and of the links that start in it.
    generation: u64,
}

impl JoinedTile {
    #[inline]
    fn nodes(&self, level: Level) -> &[Node] {
        if level == Level::Polygons { &self.polygons } else { &self.regions }
    }
}

/// A link that the game has added.
#[derive(Clone, Copy, Debug)]
pub(in crate::nav) struct AddedLink {
    pub link: Link,
    pub is_enabled: bool,
}

#[derive(Clone, Debug)]
pub(in crate::nav) struct Graph {
    pub grid: Grid,
    /// The grid's, which every query needs.
    pub rotation: Rotation,
    /// They are shared, so that a copy of a mesh is cheap.
    tiles: TileMap<Arc<JoinedTile>>,
    /// In the order of their ids.
    added_links: Vec<AddedLink>,
    /// The sum of the tiles' generations.
    version: u64,
}

impl Graph {
    pub(super) fn new(grid: Grid) -> Self {
        Self { grid, rotation: grid.rotation(), tiles: TileMap::new(), added_links: Vec::new(), version: 0 }
    }

    /// It differs after any change.
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn generation_of(&self, key: TileKey) -> Option<u64> {
        self.tiles.get(&key).map(|tile| tile.generation)
    }

    pub(super) fn tile(&self, key: TileKey) -> Option<&Tile> {
        self.tiles.get(&key).map(|tile| &tile.baked)
    }

    pub(super) fn tiles(&self) -> impl ExactSizeIterator<Item = &Tile> {
        self.tiles.values().map(|tile| &tile.baked)
    }

    /// The keys of the tiles that there are, from one corner to the other.
    pub(super) fn keys_within(&self, [low, high]: [TileKey; 2]) -> impl Iterator<Item = TileKey> {
        let columns = self.tiles.keys().range([low[0], i32::MIN]..=[high[0].max(low[0]), i32::MAX]);
        columns.copied().filter(move |key| (low[1]..=high[1]).contains(&key[1]))
    }

    pub(super) fn added_links(&self) -> &[AddedLink] {
        &self.added_links
    }

    /// The links that cost less than their length, as a teleporter may, with their costs.
    pub fn cheap_links(&self) -> impl Iterator<Item = (&Link, Real)> {
        let links = self.added_links.iter().filter(|added| added.is_enabled).map(|added| &added.link);
        links.filter_map(|link| Some((link, link.cost.filter(|cost| *cost < link.from.distance(link.to))?)))
    }

    #[inline]
    pub fn polygon(&self, id: NodeId) -> (&Polygon, &Node) {
        let tile = &self.tiles[&id.tile];
        (&tile.baked.polygons[id.index as usize], &tile.polygons[id.index as usize])
    }

    fn region_of(&self, polygon: NodeId) -> NodeId {
        NodeId { index: self.tiles[&polygon.tile].placings[polygon.index as usize].region, ..polygon }
    }

    pub fn polygons(&self) -> impl Iterator<Item = (&Polygon, &Node)> {
        self.tiles.values().flat_map(|tile| tile.baked.polygons.iter().zip(&tile.polygons))
    }

    fn placed_in(&self, key: TileKey) -> impl Iterator<Item = (NodeId, &Polygon, &Placing)> {
        let polygons = self.tiles.get(&key).into_iter().flat_map(|tile| tile.baked.polygons.iter().zip(&tile.placings));
        (0..).zip(polygons).map(move |(index, (polygon, placing))| (NodeId { tile: key, index }, polygon, placing))
    }

    pub(super) fn polygons_in(&self, key: TileKey) -> impl Iterator<Item = NodeId> {
        self.placed_in(key).map(|(id, ..)| id)
    }

    /// Whether `holds` for all the polygons that may have a point in `region`. It stops at the first for which it does not.
    #[inline]
    pub(super) fn all_polygons_near<'a>(
        &'a self,
        region: &Aabb,
        mut holds: impl FnMut(NodeId, &'a Polygon) -> bool,
    ) -> bool {
        let (low, high, region) = (self.grid.key_at(region.mins), self.grid.key_at(region.maxs), Bounds::from(region));
        for x in low[0]..high[0].saturating_add(1) {
            for z in low[1]..high[1].saturating_add(1) {
                let Some(tile) = self.tiles.get(&[x, z]) else { continue };
                let mut test =
                    |index: usize| holds(NodeId { tile: [x, z], index: index as u32 }, &tile.baked.polygons[index]);
                if !region.all_overlapping(tile.placings.as_slice(), |it| &it.bounds, |index, _| test(index)) {
                    return false;
                }
            }
        }
        true
    }

    /// The nearest polygon to `point` and the nearest point of that, within `reach` on the level and a height more in height.
    pub fn nearest(&self, point: Vector, given: Given, reach: Real) -> Option<Place> {
        let (height, radius) = (self.grid.height(), self.grid.radius());
        let (lowest, highest) = (point.y - reach - height, point.y + reach + SAME_STOREY * height);
        let (mut nearest, mut least) = (None, Real::MAX);
        // No score is less than the distance on the level, so the polygons right under the point rule out most others.
        for is_under in [true, false] {
            let within = if is_under { 0.0 } else { least.min(reach) };
            let region = Aabb::new((point - within).with_y(lowest), (point + within).with_y(highest));
            let may_have_nearer = self.all_polygons_near(&region, |id, polygon| {
                let place = polygon.nearest_in_plan(point.xz());
                let aside = place.distance(point.xz());
                if aside > reach || aside >= least {
                    return true;
                }
                let on = polygon.surface_at(place);
                let above = point.y - on.y;
                let on_body = if given == Given::AtFeet { 0.0 } else { above.max(0.0).min(height) };
                // A point at the rim of a step is on that, and not over the floor beside it.
                let score = aside + (STANDING_OVER + aside / radius).min(1.0) * on_body + (above - on_body).abs();
                let is_on = aside <= ON_EDGE * radius && above.abs() <= ON_SURFACE * radius;
                if is_on || (score < least && (lowest..=highest).contains(&on.y)) {
                    (nearest, least) = (Some((id, on)), score);
                }
                !is_on
            });
            if !may_have_nearer {
                break;
            }
        }
        nearest
    }

    /// What [`beside`](Self::beside) gives, if `point` is on the polygon `likely` and well inside it.
    #[inline]
    pub fn on_polygon(&self, likely: NodeId, point: Vector) -> Option<Place> {
        let polygon = self.tiles.get(&likely.tile)?.baked.polygons.get(likely.index as usize)?;
        let radius = self.grid.radius();
        let on = polygon.has_inside(point.xz(), WELL_INSIDE * radius).then(|| polygon.surface_at(point.xz()))?;
        ((point.y - on.y).abs() <= ON_SURFACE * radius).then_some((likely, on))
    }

    /// Whether `point` is the very corner of a polygon at which the mesh ends. One between two tiles may be missed.
    pub fn is_corner_of_rim(&self, point: Vector) -> bool {
        let tile = self.tiles.get(&self.grid.key_at(point));
        tile.is_some_and(|tile| tile.rim_corners.contains(&point))
    }

    /// The nearest polygon to a point that may be in the margin that the mesh leaves along walls and edges.
    pub fn beside(&self, point: Vector, given: Given) -> Option<Place> {
        self.nearest(point, given, MARGIN * self.grid.radius())
    }

    /// Whether `point` is from a little below `surface` to a walker's height above it.
    pub fn is_standing_on(&self, point: Vector, surface: Vector) -> bool {
        (-SAME_STOREY..=1.0).contains(&((point.y - surface.y) / self.grid.height()))
    }
}

#[cfg(test)]
mod tests {
    use rapier3d::prelude::*;

    use super::Given;
    use crate::{NavMesh, View, WalkerConfig};

    #[test]
    fn trying_a_polygon_first_gives_what_a_search_would() {
        let (mut world, mut rng) = (PhysicsWorld::default(), fastrand::Rng::with_seed(6));
        world.insert_collider(ColliderBuilder::cuboid(9.0, 0.1, 9.0), None);
        for degrees in [-49.0, 30.0, 48.0, 49.0_f32] {
            let turn = Rotation::from_rotation_y(degrees) * Rotation::from_rotation_z(degrees.to_radians());
            let place = Vector::new(rng.f32() - 0.5, 0.0, rng.f32() - 0.5) * 12.0;
            world.insert_collider(ColliderBuilder::cuboid(5.0, 0.1, 3.0).position(Pose::from_parts(place, turn)), None);
        }
        let graph = NavMesh::bake(&View::from(&world), &WalkerConfig::default()).unwrap().graph;
        let mut found = 0;
        for id in graph.tiles.keys().iter().flat_map(|key| graph.polygons_in(*key)) {
            let polygon = graph.polygon(id).0;
            for [from, to] in polygon.edges().flat_map(|edge| [edge; 100]) {
                let place = from.lerp(to, rng.f32()).move_towards(polygon.centre(), 0.06 * rng.f32());
                let point = polygon.nearest(place) + Vector::Y * (0.16 * rng.f32() - 0.08);
                if let Some(place) = graph.on_polygon(id, point) {
                    assert_eq!(Some(place), graph.beside(point, Given::AtFeet));
                    found += 1;
                }
            }
        }
        assert!(found > 1000);
    }
}
