//! A* over the polygons or the regions.

use rapier3d::glamx::Vec3Swizzles;
use rapier3d::prelude::{Real, Vector};
use rustc_hash::FxHashMap;

use super::tile_map::as_word;
use super::{Graph, JoinedTile, Level, NodeId, Place, Portal, Traveller};
use crate::math::{greater, lesser};
use crate::nav::mesh::grid::TileKey;
use crate::nav::mesh::tile::GroundKind;

/// What a metre costs of ground that the traveller should keep off, and is on.
const KEPT_OFF_COST: Real = 20.0;
/// Room is made for this many visits at the start, and for the nodes of this many tiles.
const USUAL_VISITS: usize = 192;
const USUAL_TILES: usize = 28;
/// A visit is moved by hand past up to this many in the open list.
const NEAR_END: usize = 16;
/// The mark of a node that has had no visit, and the bit of one whose way is settled.
const UNSEEN: u32 = u32::MAX >> 1;
const SETTLED: u32 = !UNSEEN;

pub(in crate::nav::mesh) struct Search<'a> {
    graph: &'a Graph,
    level: Level,
    traveller: &'a Traveller<'a>,
    start: NodeId,
    /// It leans towards this, but goes on for as long as it is asked to.
    goal: Vector,
    /// The one polygon that is wanted and its region, if there is one.
    end: Option<(NodeId, NodeId)>,
    /// The starts of links that cost less than their length, and the least that the goal could cost from any of those.
    short_cuts: (Vec<Vector>, Real),
    visits: Vec<Visit<'a>>,
    /// For each node of each tile that it has come to, the place of its visit in `visits`.
    marks: Vec<u32>,
    tiles: FxHashMap<u64, SeenTile<'a>>,
    /// Visits, each under the bits of its estimate, which sort as the estimates do. The least is last.
    open: Vec<u64>,
}

#[derive(Clone, Copy)]
struct SeenTile<'a> {
    joined: &'a JoinedTile,
    /// Where in `marks` its nodes begin.
    first_mark: u32,
}

#[derive(Clone, Copy)]
struct Visit<'a> {
    /// The portal that the best way yet comes in by, and the visit before that. The start has none.
    portal: Option<&'a Portal>,
    before: u32,
    tile: SeenTile<'a>,
    /// Where that way enters the node, what that costs, and the least that the goal could cost by it.
    entry: Vector,
    cost: Real,
    estimate: Real,
}

impl<'a> Search<'a> {
    pub fn new(
        graph: &'a Graph,
        level: Level,
        traveller: &'a Traveller<'a>,
        (start, entry): Place,
        goal: Vector,
    ) -> Self {
        let onward = graph.cheap_links().map(|(link, cost)| cost + link.to.distance(goal)).fold(Real::MAX, Real::min);
        let mut search = Self {
            graph,
            level,
            traveller,
            start,
            goal,
            end: None,
            short_cuts: (graph.cheap_links().map(|(link, _)| link.from).collect(), onward),
            visits: Vec::with_capacity(USUAL_VISITS),
            marks: Vec::with_capacity(4 * USUAL_VISITS),
            tiles: FxHashMap::with_capacity_and_hasher(USUAL_TILES, Default::default()),
            open: Vec::with_capacity(USUAL_VISITS / 2),
        };
        let tile = search.tile_of(start);
        search.note(start.index, Visit { portal: None, before: UNSEEN, tile, entry, cost: 0.0, estimate: 0.0 });
        search
    }

    /// For the way to one polygon, which spares it the dead ends.
    pub fn between(graph: &'a Graph, traveller: &'a Traveller<'a>, start: Place, (end, goal): Place) -> Self {
        Self { end: Some((end, graph.region_of(end))), ..Self::new(graph, Level::Polygons, traveller, start, goal) }
    }

    #[inline]
    fn tile_of(&mut self, node: NodeId) -> SeenTile<'a> {
        self.tiles.get(&as_word(node.tile)).copied().unwrap_or_else(|| self.come_to(node.tile))
    }

    #[inline(never)]
    fn come_to(&mut self, key: TileKey) -> SeenTile<'a> {
        let tile = SeenTile { joined: &self.graph.tiles[&key], first_mark: self.marks.len() as u32 };
        self.marks.resize(self.marks.len() + tile.joined.nodes(self.level).len(), UNSEEN);
        self.tiles.insert(as_word(key), tile);
        tile
    }

    /// Keeps a `visit` to the node at `index` of its tile, unless that has one which is as good. Two ways in are at
    /// different places, so it is their whole estimates that compare.
    #[inline(always)]
    fn note(&mut self, index: u32, visit: Visit<'a>) {
        let mark = &mut self.marks[(visit.tile.first_mark + index) as usize];
        match self.visits.get_mut(*mark as usize) {
            Some(known) if visit.estimate >= known.estimate => return,
            Some(known) => *known = visit,
            None => {
                *mark = self.visits.len() as u32;
                self.visits.push(visit);
            }
        }
        // The list is short, and a new estimate is most often near its end, so this is quicker than a heap.
        let rank = u64::from(visit.estimate.to_bits()) << 32 | u64::from(*mark);
        let mut place = self.open.len();
        if place > NEAR_END && self.open[place - NEAR_END] < rank {
            return self.open.insert(self.open.partition_point(|known| *known > rank), rank);
        }
        self.open.push(rank);
        while place > 0 && self.open[place - 1] < rank {
            self.open[place] = self.open[place - 1];
            place -= 1;
        }
        self.open[place] = rank;
    }

    /// The least that the goal could cost from `point`.
    #[inline]
    fn least_from(&self, point: Vector) -> Real {
        let (starts, onward) = &self.short_cuts;
        starts.iter().map(|start| start.distance(point) + onward).fold(point.distance(self.goal), lesser)
    }

    /// Settles the way to one more node. Returns that node, and the least that the goal could cost by it.
    ///
    /// It goes on only by the portals that it `may_try`.
    #[inline(never)]
    pub fn step(&mut self, may_try: impl Fn(&Portal) -> bool) -> Option<(NodeId, Real)> {
        let (before, id, here) = loop {
            let index = self.open.pop()? as u32;
            let visit = &self.visits[index as usize];
            let id = visit.portal.map_or(self.start, |portal| portal.to);
            let mark = &mut self.marks[(visit.tile.first_mark + id.index) as usize];
            if *mark & SETTLED == 0 {
                *mark |= SETTLED;
                break (index, id, *visit);
            }
        };
        let (traveller, node) = (self.traveller, &here.tile.joined.nodes(self.level)[id.index as usize]);
        let rate = traveller.cost_of(node.ground).unwrap_or(KEPT_OFF_COST);
        for portal in &node.portals {
            let is_in_tile = as_word(portal.to.tile) == as_word(id.tile);
            let tile = if is_in_tile { here.tile } else { self.tile_of(portal.to) };
            let is_settled = self.marks[(tile.first_mark + portal.to.index) as usize] & SETTLED != 0;
            if is_settled
                || self.is_dead_end(node.ground, portal, tile.joined, is_in_tile)
                || !may_try(portal)
                || !traveller.may_pass(node.ground, portal, &self.graph.grid)
            {
                continue;
            }
            let exit = crossing_point(portal, here.entry, self.goal);
            let (entry, extra) =
                portal.link.as_ref().map_or((exit, 0.0), |link| (link.to, traveller.cost_of_link(link)));
            let cost = here.cost + here.entry.distance(exit) * rate + extra;
            let estimate = cost + self.least_from(entry);
            self.note(portal.to.index, Visit { portal: Some(portal), before, tile, entry, cost, estimate });
        }
        Some((id, here.estimate))
    }

    /// Whether `portal` leads from `ground` into a polygon or a region of `tile` that has no other way out, and is not wanted.
    #[inline(always)]
    fn is_dead_end(&self, ground: GroundKind, portal: &Portal, tile: &JoinedTile, is_in_tile: bool) -> bool {
        let Some((end, its_region)) = self.end.filter(|_| portal.link.is_none()) else { return false };
        if is_in_tile {
            return tile.polygons[portal.to.index as usize].portals.len() == 1 && portal.to != end;
        }
        // Along the side of a region, other ground may be the cheaper way.
        let region = NodeId { index: tile.placings[portal.to.index as usize].region, ..portal.to };
        tile.regions[region.index as usize].portals.len() == 1 && region != its_region && portal.beyond == ground
    }

    fn mark_of(&self, node: NodeId) -> u32 {
        self.tiles.get(&as_word(node.tile)).map_or(UNSEEN, |tile| self.marks[(tile.first_mark + node.index) as usize])
    }

    pub fn has_seen(&self, node: NodeId) -> bool {
        self.mark_of(node) != UNSEEN
    }

    pub fn has_settled(&self, node: NodeId) -> bool {
        self.mark_of(node) & SETTLED != 0
    }

    /// The portals from the start to `node`, each with the point at which the way enters what is beyond it.
    pub fn way_to(&self, node: NodeId) -> Vec<(&'a Portal, Vector)> {
        let last = self.visits.get((self.mark_of(node) & !SETTLED) as usize);
        let back = std::iter::successors(last, |visit| self.visits.get(visit.before as usize));
        let mut way = Vec::with_capacity(USUAL_VISITS / 4);
        way.extend(back.filter_map(|visit| Some((visit.portal?, visit.entry))));
        way.reverse();
        way
    }
}

/// The point of `portal` by which the way from `from` to `goal` is shortest.
#[inline]
pub(super) fn crossing_point(portal: &Portal, from: Vector, goal: Vector) -> Vector {
    let (right, along) = (portal.right, portal.left - portal.right);
    let [from, goal] = [from, goal].map(|point| (point - right).xz());
    let [from_side, goal_side] = [from, goal].map(|point| along.xz().perp_dot(point).abs());
    // The way bends at the portal's line as light would at a mirror.
    let share = along.xz().dot(from * goal_side + goal * from_side)
        / greater((from_side + goal_side) * along.xz().length_squared(), Real::MIN_POSITIVE);
    right + along * lesser(greater(share, 0.0), 1.0)
}
