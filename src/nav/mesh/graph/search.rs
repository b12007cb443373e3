//! A* over the polygons or the regions.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use rapier3d::glamx::Vec3Swizzles;
use rapier3d::prelude::{Real, Vector};

use super::{Graph, Level, NodeId, Place, Portal, Traveller};
use crate::nav::mesh::tile::share_nearest;

pub(in crate::nav::mesh) struct Search<'a> {
    graph: &'a Graph,
    level: Level,
    traveller: &'a Traveller<'a>,
    /// It leans towards this, but goes on for as long as it is asked to.
    goal: Vector,
    /// The starts of links that cost less than their length, and the least that the goal could cost from any of those.
    short_cuts: (Vec<Vector>, Real),
    visits: Vec<Visit<'a>>,
    /// Each node's place in `visits`.
    seen: BTreeMap<NodeId, u32>,
    /// Visits by the bits of their estimated cost, which sort as the costs do.
    open: BinaryHeap<Reverse<(u32, u32)>>,
}

#[derive(Clone, Copy)]
struct Visit<'a> {
    node: NodeId,
    /// Where the best way yet enters the node, and what that costs.
    entry: Vector,
    cost: Real,
    /// The visit before, and the portal from that.
    from: Option<(u32, &'a Portal)>,
    is_closed: bool,
}

impl<'a> Search<'a> {
    pub fn new(
        graph: &'a Graph,
        level: Level,
        traveller: &'a Traveller<'a>,
        (node, entry): Place,
        goal: Vector,
    ) -> Self {
        let visits = vec![Visit { node, entry, cost: 0.0, from: None, is_closed: false }];
        let onward = graph.cheap_links().map(|(link, cost)| cost + link.to.distance(goal)).fold(Real::MAX, Real::min);
        let short_cuts = (graph.cheap_links().map(|(link, _)| link.from).collect(), onward);
        let (seen, open) = ([(node, 0)].into(), [Reverse((0, 0))].into());
        Self { graph, level, traveller, goal, short_cuts, visits, seen, open }
    }

    /// The least that the goal could cost from `point`.
    fn least_from(&self, point: Vector) -> Real {
        let (starts, onward) = &self.short_cuts;
        starts.iter().map(|start| start.distance(point) + onward).fold(point.distance(self.goal), Real::min)
    }

    /// Settles the way to one more node. Returns that node, and the least that the goal could cost by it.
    ///
    /// It goes on only by the portals that it `may_try`.
    pub fn step(&mut self, may_try: impl Fn(&Portal) -> bool) -> Option<(NodeId, Real)> {
        let (estimate, index) = loop {
            let Reverse((estimate, index)) = self.open.pop()?;
            if !std::mem::replace(&mut self.visits[index as usize].is_closed, true) {
                break (Real::from_bits(estimate), index);
            }
        };
        let Self { graph, traveller, goal, .. } = *self;
        let Visit { node: id, entry, cost, .. } = self.visits[index as usize];
        let node = graph.node(self.level, id);
        let rate = traveller.cost_of(node.ground).unwrap_or(KEPT_OFF_COST);
        for portal in node.portals.iter().filter(|it| may_try(it) && traveller.may_pass(node.ground, it, &graph.grid)) {
            let place = *self.seen.entry(portal.to).or_insert(self.visits.len() as u32);
            let known = self.visits.get(place as usize);
            if known.is_some_and(|known| known.is_closed) {
                continue;
            }
            let exit = crossing_point(portal, entry, goal);
            let (there, extra) =
                portal.link.as_ref().map_or((exit, 0.0), |link| (link.to, traveller.cost_of_link(link)));
            let cost = cost + entry.distance(exit) * rate + extra;
            let estimate = cost + self.least_from(there);
            let visit = Visit { node: portal.to, entry: there, cost, from: Some((index, portal)), is_closed: false };
            match known {
                // Two ways in are at different places, so it is their whole estimates that compare.
                Some(known) if estimate >= known.cost + self.least_from(known.entry) => continue,
                Some(_) => self.visits[place as usize] = visit,
                None => self.visits.push(visit),
            }
            self.open.push(Reverse((estimate.to_bits(), place)));
        }
        Some((id, estimate))
    }

    pub fn has_seen(&self, node: NodeId) -> bool {
        self.seen.contains_key(&node)
    }

    pub fn has_settled(&self, node: NodeId) -> bool {
        self.seen.get(&node).is_some_and(|index| self.visits[*index as usize].is_closed)
    }

    /// The portals from the start to `node`, each with the point at which the way enters what is beyond it.
    pub fn way_to(&self, node: NodeId) -> Vec<(&'a Portal, Vector)> {
        let before = |visit: &&Visit<'a>| visit.from.map(|(index, _)| &self.visits[index as usize]);
        let back = std::iter::successors(self.seen.get(&node).map(|index| &self.visits[*index as usize]), before);
        let mut way: Vec<_> = back.filter_map(|visit| Some((visit.from?.1, visit.entry))).collect();
        way.reverse();
        way
    }
}

/// What a metre costs of ground that the traveller should keep off, and is on.
const KEPT_OFF_COST: Real = 20.0;

/// The point of `portal` by which the way from `from` to `goal` is shortest.
pub(super) fn crossing_point(portal: &Portal, from: Vector, goal: Vector) -> Vector {
    let (right, left) = (portal.right.xz(), portal.left.xz());
    let [from_side, goal_side] = [from, goal].map(|point| (left - right).perp_dot(point.xz() - right).abs());
    // The way bends at the portal's line as light would at a mirror.
    let share = from_side / (from_side + goal_side).max(Real::MIN_POSITIVE);
    portal.right.lerp(portal.left, share_nearest(right, left, from.xz().lerp(goal.xz(), share)))
}
