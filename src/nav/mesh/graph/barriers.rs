//! Finding a way over the polygons that keeps out of a traveller's barriers.
//!
//! A barrier may cut a polygon in two, so a polygon is visited once for each side of the barriers that it is entered on, and
//! once for each end of a barrier that is in it.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use rapier3d::prelude::{Real, Vector};

use super::search::crossing_point;
use super::{Given, Graph, Place, Portal, Traveller};

/// It looks at no more polygons than this.
const MOST_VISITS: usize = 3000;

/// A place, the cost of getting there, and the visit and the portal that it came by.
type Visit<'a> = (Place, Real, Option<(usize, Cow<'a, Portal>)>);

impl Graph {
    /// Portals, each with the point at which the way enters what is beyond it. The end of a barrier is a portal of no width.
    pub(super) fn way_round_barriers<'a>(
        &'a self,
        start: Place,
        end: Place,
        traveller: &Traveller<'_>,
    ) -> Option<Vec<(Cow<'a, Portal>, Vector)>> {
        let past_ends = traveller.barriers_in_mesh().flat_map(|[a, b]| [(a, b), (b, a)]);
        let past_ends = past_ends.map(|(end, other)| end + (end - other).normalize_or_zero() * self.grid.radius());
        let is_on_mesh = |point: Vector| self.nearest(point, Given::AtFeet, 0.5 * self.grid.cell_size());
        let corners: Vec<_> = past_ends.filter_map(is_on_mesh).collect();

        let mut visits: Vec<Visit<'_>> = vec![(start, 0.0, None)];
        let (mut open, mut closed) = (BinaryHeap::from([Reverse((0, 0))]), BTreeSet::new());
        while let Some(Reverse((_, index))) = open.pop().filter(|_| closed.len() < MOST_VISITS) {
            let (place @ (id, entry), cost, _) = visits[index];
            if !closed.insert((id, traveller.sides_at(entry), corners.iter().position(|corner| *corner == place))) {
                continue;
            }
            if id == end.0 && !traveller.is_barred(entry, end.1) {
                let back =
                    std::iter::successors(Some(&visits[index]), |(.., before)| Some(&visits[before.as_ref()?.0]));
                let mut way: Vec<_> =
                    back.filter_map(|((_, entry), _, before)| Some((before.clone()?.1, *entry))).collect();
                way.reverse();
                return Some(way);
            }
            let node = self.polygon(id).1;
            let portals = node.portals.iter().filter(|portal| traveller.may_pass(node.ground, portal, &self.grid));
            let round =
                |&(to, point): &Place| Portal { to, beyond: node.ground, right: point, left: point, link: None };
            let round_ends = corners.iter().filter(|corner| corner.0 == id).map(round);
            for portal in portals.map(Cow::Borrowed).chain(round_ends.map(Cow::Owned)) {
                let exits = [crossing_point(&portal, entry, end.1), portal.right, portal.left];
                for exit in exits.into_iter().filter(|exit: &Vector| !traveller.is_barred(entry, *exit)) {
                    let (there, extra) =
                        portal.link.as_ref().map_or((exit, 0.0), |link| (link.to, traveller.cost_of_link(link)));
                    let cost = cost + entry.distance(exit) * traveller.cost_of(node.ground).unwrap_or(1.0) + extra;
                    open.push(Reverse(((cost + there.distance(end.1)).to_bits(), visits.len())));
                    visits.push(((portal.to, there), cost, Some((index, portal.clone()))));
                }
            }
        }
        None
    }
}
