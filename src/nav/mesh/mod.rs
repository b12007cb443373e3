//! A navigation mesh: where a walker can go, as convex polygons in square tiles, and the links between them.

mod a_star;
mod bake;
mod graph;
mod grid;
mod links;
mod regions;
mod scenery;
mod tile;
mod triangles;

use std::collections::BTreeSet;
use std::fmt;

use bake::{Area, MOST_AREAS, bake_polygons};
pub(super) use graph::{Graph, Portal};
use grid::{Grid, TileKey, keys_near};
use links::LinkFinder;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::{Aabb, InteractionGroups, Pose, Real, Rotation, Vector};
use scenery::{MOST_TILES, Scenery, mix};
pub use tile::NavLink;
use tile::Tile;

use crate::stored::stored;
use crate::{Error, LinkKind, View, WalkerConfig, check};

/// Beyond this a cost is surely a mistake.
const HIGHEST_COST: Real = 1.0e4;

/// Where a walker with certain settings can go among the fixed colliders,
/// for [`Navigator`](crate::Navigator)s to follow.
///
/// ```
/// use footwork::{Character, Controller, NavMesh, Navigator, Physics, Status, View, Walker, WalkerConfig};
/// use rapier3d::prelude::*;
///
/// let mut world = PhysicsWorld::default();
/// world.insert_collider(ColliderBuilder::cuboid(8.0, 0.5, 8.0).translation(Vector::Y * -0.5), None);
/// world.insert_collider(ColliderBuilder::cuboid(0.2, 3.0, 5.0), None);
/// let config = WalkerConfig::default();
/// let mesh = NavMesh::bake(&View::from(&world), &config)?;
///
/// let mut npc = Character::new(Walker::spawn(&mut world, Vector::X * -3.0, config)?, Navigator::default());
/// npc.abilities.go_to(Vector::X * 3.0);
/// while npc.abilities.status() == Status::Running {
///     npc.update(&mut Physics::from(&mut world).with_nav_mesh(&mesh))?;
///     world.step();
/// }
/// assert_eq!(npc.abilities.status(), Status::Done);
/// # Ok::<(), footwork::Error>(())
/// ```
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(into = "Baked", from = "Baked"))]
pub struct NavMesh {
    baked: Baked,
    pub(super) graph: Graph,
    /// From the mesh's frame to the world's.
    pub(super) rotation: Rotation,
    /// A hash of all that the graph follows from, by which a navigator knows that its path is stale.
    version: u64,
}

/// What is stored of a mesh.
#[derive(Clone)]
struct Baked {
    grid: Grid,
    /// In the order of their keys.
    tiles: Vec<Tile>,
    added_links: Vec<NavLink>,
    areas: Vec<Area>,
}

stored!(Baked, format 2 { grid: Grid, tiles: Vec<Tile>, added_links: Vec<NavLink>, areas: Vec<Area> });

impl NavMesh {
    /// Bakes a mesh from the fixed colliders that a walker with `config` would sense, with links for the drops and
    /// jumps that it can make. If `view` has surfaces, ladders are linked too. The same world gives the same bits.
    ///
    /// The mesh has square tiles of 32 walker radii, and at most 4,096 of them:
    /// about 600 m square for a default walker.
    ///
    /// # Errors
    /// If a setting is out of range, there is no fixed collider, one is not finite, or they take too many tiles.
    pub fn bake(view: &View<'_>, config: &WalkerConfig) -> Result<Self, Error> {
        Self::bake_for_groups(view, config, InteractionGroups::all())
    }

    /// Like [`bake`](Self::bake), for walkers whose collider has the collision groups `groups`.
    ///
    /// # Errors
    /// As for `bake`.
    pub fn bake_for_groups(view: &View<'_>, config: &WalkerConfig, groups: InteractionGroups) -> Result<Self, Error> {
        config.validate()?;
        let grid = Grid { walker: *config, groups };
        let mut mesh = Self::from(Baked { grid, tiles: Vec::new(), added_links: Vec::new(), areas: Vec::new() });
        mesh.rebake(view).map(|_| mesh)
    }

    /// Bakes again the tiles whose fixed colliders have come, gone or changed, and returns how many they were.
    ///
    /// Navigators then find their way afresh. Call it after a door opens or shuts, and not in every tick.
    ///
    /// # Errors
    /// As for [`bake`](Self::bake). The mesh is then as it was.
    pub fn rebake(&mut self, view: &View<'_>) -> Result<usize, Error> {
        let grid = self.baked.grid;
        check::vector("gravity", view.gravity)?;
        let scenery = Scenery::gather(view, &grid)?;
        let mut changed: BTreeSet<TileKey> = self.baked.tiles.iter().map(|tile| tile.key).collect();
        let mut tiles = Vec::new();
        for key in scenery.keys() {
            let areas = self.areas_in(key);
            let stamp = areas.iter().fold(scenery.stamp_of(key), |hash, area| {
                hash_points(mix(hash, area.cost.to_bits().into()), [area.bounds.mins, area.bounds.maxs])
            });
            if let Some(tile) = self.baked.tile(key).filter(|tile| tile.stamp == stamp) {
                changed.remove(&key);
                tiles.push(tile.clone());
            } else {
                changed.insert(key);
                tiles.push(Tile {
                    key,
                    stamp,
                    polygons: bake_polygons(&grid, &scenery, key, &areas)?,
                    links: Vec::new(),
                });
            }
        }
        if changed.is_empty() {
            return Ok(0);
        }

        let graph = Graph::new(grid, &tiles);
        let finder =
            LinkFinder { graph: &graph, scenery: &scenery, pull: -view.gravity.dot(grid.walker.up.normalize()) };
        for tile in tiles.iter_mut().filter(|tile| keys_near(tile.key).any(|key| changed.contains(&key))) {
            tile.links = finder.links_in(tile.key);
        }
        let Baked { added_links, areas, .. } = self.baked.clone();
        *self = Baked { grid, tiles, added_links, areas }.into();
        Ok(changed.len())
    }

    /// Adds a one-way link, which lasts through rebaking.
    ///
    /// # Errors
    /// If an end is not finite, or is not on the mesh.
    pub fn add_link(&mut self, from: impl Into<Vector>, to: impl Into<Vector>, kind: LinkKind) -> Result<(), Error> {
        let on_mesh = |field: &'static str, point: Vector| {
            check::vector(field, point)?;
            let nearest = self.graph.beside(self.in_mesh(point));
            check::require(nearest.is_some(), field, point, "on the mesh")?;
            Ok(nearest.unwrap_or_default().1)
        };
        let link = NavLink { from: on_mesh("from", from.into())?, to: on_mesh("to", to.into())?, kind };
        let mut baked = self.baked.clone();
        baked.added_links.push(link);
        *self = baked.into();
        Ok(())
    }

    /// Makes each metre of the ground in `region` count as `cost` metres, so that paths go round it if they can.
    ///
    /// It bakes the tiles there again. A later region wins over an earlier one, and the same one again replaces it.
    ///
    /// # Errors
    /// If `cost` is not from 1 to 10,000, `region` is not finite or there are 250 already,
    /// or as for [`bake`](Self::bake).
    pub fn set_cost(&mut self, view: &View<'_>, region: Aabb, cost: Real) -> Result<(), Error> {
        let mut areas = self.baked.areas.clone();
        areas.retain(|area| area.bounds != region);
        areas.push(Area { bounds: region, cost });
        validate_areas(&areas)?;
        let earlier = std::mem::replace(&mut self.baked.areas, areas);
        self.rebake(view).map(drop).inspect_err(|_| self.baked.areas = earlier)
    }

    fn areas_in(&self, key: TileKey) -> Vec<Area> {
        let column = self.baked.grid.padded_tile(key, Real::MIN, Real::MAX);
        let to_mesh = Pose::from_rotation(self.rotation.inverse());
        self.baked.areas.iter().filter(|area| area.bounds.transform_by(&to_mesh).intersects(&column)).copied().collect()
    }

    pub(super) fn in_mesh(&self, point: Vector) -> Vector {
        self.rotation.inverse() * point
    }

    pub(super) fn version(&self) -> u64 {
        self.version
    }
}

impl Baked {
    fn tile(&self, key: TileKey) -> Option<&Tile> {
        self.tiles.binary_search_by_key(&key, |tile| tile.key).ok().map(|index| &self.tiles[index])
    }

    fn validate(&self) -> Result<(), Error> {
        validate_areas(&self.areas)?;
        let is_sound = self.tiles.len() <= MOST_TILES
            && self.tiles.is_sorted_by(|a, b| a.key < b.key)
            && self.tiles.iter().all(|tile| tile.is_sane(&self.grid))
            && self.added_links.iter().all(NavLink::is_sane);
        check::require(is_sound, "tiles", "out of range", "as a mesh stored them")
    }
}

fn validate_areas(areas: &[Area]) -> Result<(), Error> {
    check::require(areas.len() <= MOST_AREAS, "region", "one too many", format_args!("one of at most {MOST_AREAS}"))?;
    areas.iter().try_for_each(|area| {
        check::between("cost", area.cost, 1.0, HIGHEST_COST)?;
        check::vector("region", area.bounds.mins)?;
        check::vector("region", area.bounds.maxs)
    })
}

fn hash_points(hash: u64, points: [Vector; 2]) -> u64 {
    points.iter().flat_map(Vector::to_array).fold(hash, |hash, number| mix(hash, number.to_bits().into()))
}

impl From<Baked> for NavMesh {
    fn from(baked: Baked) -> Self {
        let mut graph = Graph::new(baked.grid, &baked.tiles);
        let mut version = baked.tiles.iter().fold(0, |hash, tile| mix(hash, tile.stamp));
        for link in baked.tiles.iter().flat_map(|tile| &tile.links).chain(&baked.added_links) {
            graph.add_link(*link);
            version = hash_points(version, [link.from, link.to]);
        }
        Self { graph, rotation: baked.grid.rotation(), version, baked }
    }
}

impl From<NavMesh> for Baked {
    fn from(mesh: NavMesh) -> Self {
        mesh.baked
    }
}

impl fmt::Debug for NavMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NavMesh")
            .field("tiles", &self.baked.tiles.len())
            .field("polygons", &self.graph.nodes.len())
            .field("links", &self.links().count())
            .field("version", &self.version)
            .finish_non_exhaustive()
    }
}
