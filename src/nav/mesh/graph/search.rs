//! A* over the polygons or the regions.

use rapier3d::glamx::Vec3Swizzles;
use rapier3d::prelude::{Real, Vector};
use rustc_hash::FxHashMap;

use super::tile_map::as_word;
use super::{Graph, Level, Node, NodeId, Place, Portal, Traveller};
use crate::math::{greater, lesser};

/// What a metre costs of ground that the traveller should keep off, and is on.
const KEPT_OFF_COST: Real = 20.0;
/// Room is made for this many visits at the start, and for the nodes of this many tiles.
const USUAL_VISITS: usize = 192;
const USUAL_TILES: usize = 28;
/// The mark of a node that has had no visit, and the bit of one whose way is settled.
const UNSEEN: u32 = u32::MAX >> 1;
const SETTLED: u32 = !UNSEEN;

pub(in crate::nav::mesh) struct Search<'a> {
    graph: &'a Graph,
    level: Level,
    traveller: &'a Traveller<'a>,
    /// It leans towards this, but goes on for as long as it is asked to.
    goal: Vector,
    /// The one node that is wanted, if there is one.
    end: Option<NodeId>,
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
    nodes: &'a [Node],
    /// Where in `marks` its nodes begin.
    first_mark: u32,
}

#[derive(Clone, Copy)]
struct Visit<'a> {
    node: NodeId,
    tile: SeenTile<'a>,
    /// Where the best way yet enters the node, what that costs, and the least that the goal could cost by it.
    entry: Vector,
    cost: Real,
    estimate: Real,
    /// The visit before, and the portal from that.
    from: Option<(u32, &'a Portal)>,
}

impl<'a> Search<'a> {
    pub fn new(
        graph: &'a Graph,
        level: Level,
        traveller: &'a Traveller<'a>,
        (node, entry): Place,
        goal: Vector,
    ) -> Self {
        let onward = graph.cheap_links().map(|(link, cost)| cost + link.to.distance(goal)).fold(Real::MAX, Real::min);
        let mut search = Self {
            graph,
            level,
            traveller,
            goal,
            end: None,
            short_cuts: (graph.cheap_links().map(|(link, _)| link.from).collect(), onward),
            visits: Vec::with_capacity(USUAL_VISITS),
            marks: Vec::with_capacity(4 * USUAL_VISITS),
            tiles: FxHashMap::with_capacity_and_hasher(USUAL_TILES, Default::default()),
            open: Vec::with_capacity(USUAL_VISITS / 2),
        };
        let tile = search.tile_of(node);
        search.note(Visit { node, tile, entry, cost: 0.0, estimate: 0.0, from: None });
        search
    }

    /// For the way to one polygon, which spares it the dead ends.
    pub fn between(graph: &'a Graph, traveller: &'a Traveller<'a>, start: Place, (end, goal): Place) -> Self {
        Self { end: Some(end), ..Self::new(graph, Level::Polygons, traveller, start, goal) }
    }

    #[inline]
    fn tile_of(&mut self, node: NodeId) -> SeenTile<'a> {
        *self.tiles.entry(as_word(node.tile)).or_insert_with(|| {
            let tile =
                SeenTile { nodes: self.graph.nodes_in(self.level, node.tile), first_mark: self.marks.len() as u32 };
            self.marks.resize(self.marks.len() + tile.nodes.len(), UNSEEN);
            tile
        })
    }

    /// Keeps `visit`, unless its node has one that is as good. Two ways in are at different places, so it is their whole
    /// estimates that compare.
    #[inline(always)]
    fn note(&mut self, visit: Visit<'a>) {
        let mark = &mut self.marks[(visit.tile.first_mark + visit.node.index) as usize];
        match self.visits.get_mut(*mark as usize) {
            Some(known) if visit.estimate >= known.estimate => return,
            Some(known) => *known = visit,
            None => {
                *mark = self.visits.len() as u32;
                self.visits.push(visit);
            }
        }
        // A new estimate is most often among the least, so this is quicker than a heap.
        let (rank, mut place) = (u64::from(visit.estimate.to_bits()) << 32 | u64::from(*mark), self.open.len());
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
    #[inline]
    pub fn step(&mut self, may_try: impl Fn(&Portal) -> bool) -> Option<(NodeId, Real)> {
        let (index, Visit { node: id, tile, entry, cost, estimate, from }) = loop {
            let index = self.open.pop()? as u32;
            let visit = &self.visits[index as usize];
            let mark = &mut self.marks[(visit.tile.first_mark + visit.node.index) as usize];
            if *mark & SETTLED == 0 {
                *mark |= SETTLED;
                break (index, *visit);
            }
        };
        let (traveller, node) = (self.traveller, &tile.nodes[id.index as usize]);
        let rate = traveller.cost_of(node.ground).unwrap_or(KEPT_OFF_COST);
        let before = from.map(|(before, _)| self.visits[before as usize].node);
        for portal in node.portals.iter().filter(|portal| Some(portal.to) != before) {
            let tile = if as_word(portal.to.tile) == as_word(id.tile) { tile } else { self.tile_of(portal.to) };
            let is_settled = self.marks[(tile.first_mark + portal.to.index) as usize] & SETTLED != 0;
            // A polygon with one way out leads only back again.
            let is_dead_end = || tile.nodes[portal.to.index as usize].portals.len() == 1 && portal.link.is_none();
            let is_useless = is_settled || self.end.is_some_and(|end| end != portal.to && is_dead_end());
            if is_useless || !may_try(portal) || !traveller.may_pass(node.ground, portal, &self.graph.grid) {
                continue;
            }
            let exit = crossing_point(portal, entry, self.goal);
            let (there, extra) =
                portal.link.as_ref().map_or((exit, 0.0), |link| (link.to, traveller.cost_of_link(link)));
            let cost = cost + entry.distance(exit) * rate + extra;
            let estimate = cost + self.least_from(there);
            self.note(Visit { node: portal.to, tile, entry: there, cost, estimate, from: Some((index, portal)) });
        }
        Some((id, estimate))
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
        let before = |visit: &&Visit<'a>| visit.from.map(|(index, _)| &self.visits[index as usize]);
        let back = std::iter::successors(self.visits.get((self.mark_of(node) & !SETTLED) as usize), before);
        let mut way = Vec::with_capacity(USUAL_VISITS / 4);
        way.extend(back.filter_map(|visit| Some((visit.from?.1, visit.entry))));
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
