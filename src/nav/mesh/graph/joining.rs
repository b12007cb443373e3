//! Putting tiles and links into the graph, and taking them out.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rapier3d::glamx::{Vec2, Vec3Swizzles};
use rapier3d::prelude::{Aabb, Real, Vector};

use super::{AddedLink, Given, Graph, JoinedTile, MARGIN, Node, NodeId, Placing, Portal, SAME_STOREY};
use crate::geometry::bounds::Bounds;
use crate::nav::link::{Link, LinkId};
use crate::nav::mesh::grid::{Grid, TileKey, are_near, keys_between, keys_near, mix, mix_points};
use crate::nav::mesh::tile::{Polygon, Tile, share_nearest};

/// Edges of two tiles meet if they are within this share of a cell of the boundary, and overlap by more than that.
const ON_BOUNDARY: Real = 0.25;
/// The outlines on either side of a cut are made apart, and may be this many cells from each other.
const ACROSS_CUT: Real = 2.5;

/// One side of a polygon, with the polygon on its left.
#[derive(Clone, Copy)]
struct Side<'a> {
    id: NodeId,
    polygon: &'a Polygon,
    ends: [Vector; 2],
}

fn sides_of(tile: &Tile) -> impl Iterator<Item = Side<'_>> {
    (0..).zip(&tile.polygons).flat_map(move |(index, polygon)| {
        polygon.edges().map(move |ends| Side { id: NodeId { tile: tile.key, index }, polygon, ends })
    })
}

impl Side<'_> {
    fn portal_to(&self, other: &Self, [right, left]: [Vector; 2]) -> Portal {
        Portal { to: other.id, beyond: other.polygon.ground(), right, left, link: None }
    }

    /// The part of this side that `other` runs back along, no more than `gap` away and on the same storey.
    fn portal_along(&self, other: &Self, gap: Real, grid: &Grid) -> Option<Portal> {
        let ([start, end], [from, to]) = (self.ends.map(Vec3Swizzles::xz), other.ends.map(Vec3Swizzles::xz));
        let [right, left] = [to, from].map(|point| start.lerp(end, share_nearest(start, end, point)));
        let middle = right.midpoint(left);
        let meets = (left - right).dot((end - start).normalize_or_zero()) > ON_BOUNDARY * grid.cell_size()
            && middle.distance(from.lerp(to, share_nearest(from, to, middle))) < gap
            && (self.polygon.surface_at(middle).y - other.polygon.surface_at(middle).y).abs()
                < SAME_STOREY * grid.height();
        meets.then(|| self.portal_to(other, [right, left].map(|end| self.polygon.surface_at(end))))
    }
}

impl JoinedTile {
    /// With no way out of it yet.
    fn new(baked: Tile, grid: &Grid) -> Self {
        let mut polygons: Vec<_> =
            baked.polygons.iter().map(|polygon| Node { ground: polygon.ground(), portals: Vec::new() }).collect();
        let bits = |ends: [Vector; 2]| ends.map(|point| point.to_array().map(Real::to_bits));
        let sides: BTreeMap<_, _> = sides_of(&baked).map(|side| (bits(side.ends), side)).collect();
        let (mut at_cuts, mut rim_corners, square) = (Vec::new(), Vec::new(), grid.rectangle_of(baked.key));
        let is_between_tiles = |side: &Side| {
            let middle = side.ends[0].midpoint(side.ends[1]).xz();
            (middle - square.low).min(square.high - middle).min_element() < ON_BOUNDARY * grid.cell_size()
        };
        for side in sides_of(&baked) {
            let is_at = |cut: &Real| side.ends.iter().all(|end| (end.y - cut).abs() <= 2.0 * grid.climb());
            match sides.get(&bits([side.ends[1], side.ends[0]])) {
                Some(other) => polygons[side.id.index as usize].portals.push(side.portal_to(other, side.ends)),
                None if baked.cuts.iter().any(is_at) => at_cuts.push(side),
                None if is_between_tiles(&side) => {}
                None => rim_corners.push(side.ends[0]),
            }
        }
        for (index, side) in at_cuts.iter().enumerate() {
            for other in at_cuts[..index].iter().filter(|other| other.id != side.id) {
                let portal = |from: &Side, to| from.portal_along(to, ACROSS_CUT * grid.cell_size(), grid);
                if let Some((there, back)) = portal(side, other).zip(portal(other, side)) {
                    polygons[side.id.index as usize].portals.push(there);
                    polygons[other.id.index as usize].portals.push(back);
                }
            }
        }

        let (region_of, regions) = regions_of(&polygons);
        let placing = |((polygon, node), region): ((&Polygon, &Node), u32)| Placing {
            bounds: (&Aabb::from_points(polygon.corners.iter().chain(polygon.surface.as_flattened()).copied())).into(),
            region,
            inner_portals: node.portals.len(),
        };
        let placings = baked.polygons.iter().zip(&polygons).zip(region_of).map(placing).collect();
        Self { baked, polygons, placings, regions, rim_corners, generation: 0 }
    }
}

/// The region of each polygon, and the regions.
fn regions_of(polygons: &[Node]) -> (Vec<u32>, Vec<Node>) {
    let mut region_of = vec![u32::MAX; polygons.len()];
    let mut regions = Vec::new();
    for first in 0..polygons.len() {
        if region_of[first] != u32::MAX {
            continue;
        }
        let (ground, mut open) = (polygons[first].ground, vec![first]);
        while let Some(index) = open.pop() {
            if region_of[index] == u32::MAX {
                region_of[index] = regions.len() as u32;
                let alike = polygons[index].portals.iter().filter(|portal| portal.beyond == ground);
                open.extend(alike.map(|portal| portal.to.index as usize));
            }
        }
        regions.push(Node { ground, portals: Vec::new() });
    }
    (region_of, regions)
}

/// Adds `new` to a region's portals, as part of any that it carries on in a straight line.
fn add_or_widen(portals: &mut Vec<Portal>, mut new: Portal, slack: Real) {
    let way = |portal: &Portal| (portal.left - portal.right).xz().normalize_or(Vec2::X);
    let touches = |left: Vector, right: Vector| left.xz().distance(right.xz()) < slack;
    portals.retain(|known| {
        let is_in_line =
            known.to == new.to && known.link.is_none() && new.link.is_none() && way(known).dot(way(&new)) > 0.99;
        if is_in_line && touches(known.left, new.right) {
            new.right = known.right;
        } else if is_in_line && touches(new.left, known.right) {
            new.left = known.left;
        } else {
            return true;
        }
        false
    });
    portals.push(new);
}

impl Graph {
    /// Puts `tile` in the place of the one at `key`. That and its neighbours must then be [connected](Self::connect).
    pub(in crate::nav::mesh) fn replace(&mut self, key: TileKey, tile: Option<Tile>) {
        let old = match tile {
            Some(tile) => self.tiles.insert(key, Arc::new(JoinedTile::new(tile, &self.grid))),
            None => self.tiles.remove(&key),
        };
        self.version = self.version.wrapping_sub(old.map_or(0, |old| old.generation));
    }

    pub(in crate::nav::mesh) fn set_baked_links(&mut self, key: TileKey, links: Vec<Link>) {
        if let Some(tile) = self.tiles.get_mut(&key).filter(|tile| tile.baked.links != links) {
            Arc::make_mut(tile).baked.links = links;
            self.connect(key);
        }
    }

    /// Finds again the ways out of a tile, and the links that start in it.
    pub(in crate::nav::mesh) fn connect(&mut self, key: TileKey) {
        let Some(old) = self.tiles.get(&key) else { return };
        let mut polygons = old.polygons.clone();
        polygons.iter_mut().zip(&old.placings).for_each(|(node, placing)| node.portals.truncate(placing.inner_portals));
        let mut generation = key.iter().fold(old.baked.stamp, |hash, at| mix(hash, *at as u64));
        for (from, portal) in self.walks_out_of(&old.baked).into_iter().chain(self.links_out_of(&old.baked)) {
            if let Some(link) = &portal.link {
                let id = link.id.map_or(0, |id| u64::from(id.0) + 1);
                let cost = link.cost.map_or(0, |cost| (u64::from(cost.to_bits()) + 1) << 32);
                generation = mix_points(mix(mix(generation, link.kind as u64), id ^ cost), [link.from, link.to]);
            }
            polygons[from.index as usize].portals.push(portal);
        }

        let mut regions: Vec<_> = old.regions.iter().map(|region| Node { portals: Vec::new(), ..*region }).collect();
        for (node, placing) in polygons.iter().zip(&old.placings) {
            for portal in &node.portals {
                let to = self.region_of(portal.to);
                if to != (NodeId { tile: key, index: placing.region }) {
                    let portals = &mut regions[placing.region as usize].portals;
                    add_or_widen(portals, Portal { to, ..portal.clone() }, ON_BOUNDARY * self.grid.cell_size());
                }
            }
        }
        polygons.iter_mut().chain(&mut regions).for_each(|node| node.portals.shrink_to_fit());
        self.version = self.version.wrapping_sub(old.generation).wrapping_add(generation);
        if let Some(tile) = self.tiles.get_mut(&key).map(Arc::make_mut) {
            (tile.polygons, tile.regions, tile.generation) = (polygons, regions, generation);
        }
    }

    fn walks_out_of(&self, tile: &Tile) -> Vec<(NodeId, Portal)> {
        let slack = ON_BOUNDARY * self.grid.cell_size();
        let mut portals = Vec::new();
        for (axis, way) in [(0, -1), (0, 1), (1, -1), (1, 1)] {
            let mut key = tile.key;
            key[axis] += way;
            let Some(neighbour) = self.tile(key) else { continue };
            let boundary = key[axis].max(tile.key[axis]) as Real * self.grid.tile_size();
            let is_on_boundary = |side: &Side| side.ends.iter().all(|end| (end.xz()[axis] - boundary).abs() < slack);
            let theirs: Vec<_> = sides_of(neighbour).filter(is_on_boundary).collect();
            for side in sides_of(tile).filter(is_on_boundary) {
                let ways = theirs.iter().filter_map(|other| side.portal_along(other, 2.0 * slack, &self.grid));
                portals.extend(ways.map(|portal| (side.id, portal)));
            }
        }
        portals
            .extend([[-1, -1], [-1, 1], [1, -1], [1, 1]].into_iter().flat_map(|way| self.walks_past_corner(tile, way)));
        portals
    }

    /// Rerecast drops a lone cell, so a narrow way right over a tile's corner has nothing in the tiles to either side.
    fn walks_past_corner(&self, tile: &Tile, [x, z]: [i32; 2]) -> Vec<(NodeId, Portal)> {
        let [own_x, own_z] = tile.key;
        let corner = Vec2::new((own_x + x.max(0)) as Real, (own_z + z.max(0)) as Real) * self.grid.tile_size();
        let is_at_corner = |side: &Side| side.ends[0].xz().distance(corner) < ON_BOUNDARY * self.grid.cell_size();
        let facing = |ours: &Side, key: TileKey| {
            let is_level = |side: &Side| (side.ends[0].y - ours.ends[0].y).abs() < SAME_STOREY * self.grid.height();
            self.tile(key).into_iter().flat_map(sides_of).filter(is_at_corner).find(is_level)
        };
        let is_cut_off =
            |ours: &Side| [[own_x + x, own_z], [own_x, own_z + z]].iter().all(|key| facing(ours, *key).is_none());
        let portal =
            |ours: Side| Some((ours.id, ours.portal_to(&facing(&ours, [own_x + x, own_z + z])?, [ours.ends[0]; 2])));
        sides_of(tile).filter(is_at_corner).filter(is_cut_off).filter_map(portal).collect()
    }

    /// Those whose ends are both on the mesh.
    fn links_out_of(&self, tile: &Tile) -> Vec<(NodeId, Portal)> {
        let start_in_tile = |link: &Link| {
            let distance = |id: &NodeId| tile.polygons[id.index as usize].nearest(link.from).distance(link.from);
            let region = Bounds::from(&Aabb::from_half_extents(link.from, Vector::splat(self.grid.radius())));
            let near = self.placed_in(tile.key).filter(|(.., placing)| placing.bounds.overlaps(&region));
            near.map(|(id, ..)| id).min_by(|a, b| distance(a).total_cmp(&distance(b)))
        };
        let baked = tile.links.iter().filter_map(|link| Some((start_in_tile(link)?, link)));
        let added =
            self.added_links.iter().filter(|it| it.is_enabled && are_near(self.grid.key_at(it.link.from), tile.key));
        let added = added.filter_map(|added| Some((self.beside(added.link.from, Given::AtFeet)?.0, &added.link)));
        let portal = |(from, link): (NodeId, &Link)| {
            let (to, _) = self.beside(link.to, Given::AtFeet)?;
            // Only its neighbours are joined again when a tile changes, so a baked link must not lead further.
            (link.id.is_some() || are_near(to.tile, tile.key)).then_some(())?;
            let beyond = self.polygon(to).1.ground;
            Some((from, Portal { to, beyond, right: link.from, left: link.from, link: Some(Arc::new(*link)) }))
        };
        baked.chain(added.filter(|(from, _)| from.tile == tile.key)).filter_map(portal).collect()
    }

    /// The tiles that a link which the game adds at `point` could start in.
    pub(super) fn keys_beside(&self, point: Vector) -> impl Iterator<Item = TileKey> + use<> {
        keys_between([-MARGIN, MARGIN].map(|radii| self.grid.key_at(point + radii * self.grid.radius())))
    }

    /// The tiles whose ways out may differ once those at the `changed` keys have.
    pub(in crate::nav::mesh) fn keys_touched_by(&self, changed: &BTreeSet<TileKey>) -> BTreeSet<TileKey> {
        let ends_there = |link: &&Link| self.keys_beside(link.to).any(|key| changed.contains(&key));
        let from_afar = self.added_links.iter().map(|added| &added.link).filter(ends_there);
        let near = changed.iter().flat_map(|key| keys_near(*key));
        near.chain(from_afar.flat_map(|link| self.keys_beside(link.from)))
            .filter(|key| self.tiles.get(key).is_some())
            .collect()
    }

    /// Makes the link with this `id` into `new`, or takes it away.
    pub(in crate::nav::mesh) fn set_added_link(&mut self, id: LinkId, new: Option<AddedLink>) {
        let place = self.added_links.partition_point(|added| added.link.id < Some(id));
        let is_known = self.added_links.get(place).is_some_and(|added| added.link.id == Some(id));
        let old = self.added_links.splice(place..place + usize::from(is_known), new).next();
        if let Some(added) = new.or(old) {
            self.keys_beside(added.link.from).for_each(|key| self.connect(key));
        }
    }

    /// From what was stored.
    #[cfg(feature = "serde")]
    pub(in crate::nav::mesh) fn of(grid: Grid, tiles: Vec<Tile>, added_links: Vec<AddedLink>) -> Self {
        let mut graph = Self { added_links, ..Self::new(grid) };
        let keys: Vec<_> = tiles.iter().map(|tile| tile.key).collect();
        tiles.into_iter().for_each(|tile| graph.replace(tile.key, Some(tile)));
        keys.into_iter().for_each(|key| graph.connect(key));
        graph
    }
}
