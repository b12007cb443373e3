//! A* over the polygons, a few steps at a time.

use std::cmp::Reverse;

use rapier3d::glamx::Vec3Swizzles;
use rapier3d::prelude::{Real, Vector};

use super::graph::{Graph, Portal};
use super::tile::{NavLink, share_nearest};
use crate::LinkKind;
use crate::nav::search::{Search, Visit};

/// What a link costs on top of its length, in walker heights, as it takes slowing down and can go wrong.
const DROP_COST: Real = 1.0;
const JUMP_COST: Real = 1.5;
/// A ladder costs this many times its length.
const LADDER_COST: Real = 2.0;

impl Graph {
    /// A search from `start`, which is a polygon and a point of it.
    pub fn begin_search(&self, start: (u32, Vector), goal: Vector, mesh_version: u64) -> Search {
        let visit = Visit { entry: start.1, cost: 0.0, from: None, is_closed: false };
        let open = [Reverse((0, start.0))].into();
        Search { mesh_version, goal, end: self.beside(goal), visits: [(start.0, visit)].into(), open, nearest: start }
    }

    /// Looks at one more polygon, and returns whether there is more to do. It leaves out ways that cost over `most`.
    pub fn search_step(&self, search: &mut Search, most: Real, allows: &dyn Fn(&NavLink) -> bool) -> bool {
        let Some(Reverse((_, index))) = search.open.pop() else { return false };
        let (Some(node), Some(visit)) = (self.nodes.get(index as usize), search.visits.get_mut(&index)) else {
            return false;
        };
        if std::mem::replace(&mut visit.is_closed, true) {
            return true;
        }
        if let Some(end) = search.end.filter(|(end, _)| *end == index) {
            search.nearest = end;
            return false;
        }
        let Visit { entry, cost, .. } = *visit;
        let goal = search.goal;
        let best = search.nearest.1.distance_squared(goal);
        if node.polygon.nearest_in_plan(goal.xz()).distance_squared(goal.xz()) < best {
            let point = node.polygon.nearest(goal);
            if point.distance_squared(goal) < best {
                search.nearest = (index, point);
            }
        }

        for (number, portal) in
            (0..).zip(&node.portals).filter(|(_, portal)| portal.link.is_none_or(|link| allows(&link)))
        {
            let exit = crossing_point(portal, entry, goal);
            let (entry_there, extra) = portal.link.map_or((exit, 0.0), |link| (link.to, self.cost_of(&link)));
            let cost = cost + entry.distance(exit) * node.polygon.cost + extra;
            let estimate = cost + entry_there.distance(goal);
            // Two ways in are at different places, so it is their whole estimates that compare.
            let is_better = |known: &Visit| !known.is_closed && estimate < known.cost + known.entry.distance(goal);
            if estimate <= most && search.visits.get(&portal.to).is_none_or(is_better) {
                search.visits.insert(
                    portal.to,
                    Visit { entry: entry_there, cost, from: Some((index, number)), is_closed: false },
                );
                search.open.push(Reverse((estimate.to_bits(), portal.to)));
            }
        }
        true
    }

    fn cost_of(&self, link: &NavLink) -> Real {
        let length = link.from.distance(link.to);
        match link.kind {
            LinkKind::Drop => length + DROP_COST * self.grid.height(),
            LinkKind::Jump => length + JUMP_COST * self.grid.height(),
            LinkKind::Ladder => length * LADDER_COST,
            LinkKind::Walk => length,
        }
    }

    /// Where a finished search began, and the portals from there to its nearest polygon.
    pub fn corridor(&self, search: &Search) -> (Vector, Vec<Portal>) {
        let mut portals = Vec::new();
        let mut visit = search.visits.get(&search.nearest.0);
        while let Some((node, number)) =
            visit.and_then(|visit| visit.from).filter(|_| portals.len() < search.visits.len())
        {
            let Some(portal) = self.nodes.get(node as usize).and_then(|node| node.portals.get(number as usize)) else {
                break;
            };
            portals.push(*portal);
            visit = search.visits.get(&node);
        }
        portals.reverse();
        (visit.map_or(search.nearest.1, |visit| visit.entry), portals)
    }
}

impl Search {
    pub fn has_reached_goal(&self) -> bool {
        self.end.is_some_and(|(end, _)| end == self.nearest.0 && self.visits.contains_key(&end))
    }
}

/// The point of `portal` by which the way from `from` to `goal` is shortest.
fn crossing_point(portal: &Portal, from: Vector, goal: Vector) -> Vector {
    let (right, left) = (portal.right.xz(), portal.left.xz());
    let [from_side, goal_side] = [from, goal].map(|point| (left - right).perp_dot(point.xz() - right).abs());
    // The way bends at the portal's line as light would at a mirror.
    let share = from_side / (from_side + goal_side).max(Real::MIN_POSITIVE);
    portal.right.lerp(portal.left, share_nearest(right, left, from.xz().lerp(goal.xz(), share)))
}
