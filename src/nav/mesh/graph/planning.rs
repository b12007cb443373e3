//! Finding a way. A short one is found over the polygons. A long one is found over the regions, and then over the
//! polygons along its first stretch.
//!
//! A second search runs backwards from the goal. If that is cut off, as a roof is, it runs out long before the first would.

use std::borrow::Cow;
use std::collections::BTreeSet;

use rapier3d::glamx::Vec3Swizzles;
use rapier3d::prelude::{Real, Vector};
use rustc_hash::FxHashSet;

use super::tile_map::as_word;
use super::{Given, Graph, Level, NodeId, Place, Portal, Search, Traveller};
use crate::nav::mesh::grid::{TileKey, keys_near};

/// The search takes this many steps for each one backwards, which is dearer and most often not needed.
const STEPS_FOR_ONE_BACK: usize = 4;
/// After this many places near the goal have turned out to be cut off, it searches all that can be reached instead.
const MOST_CUT_OFF: usize = 64;
/// A stretch is made longer if it would leave less than this share of itself.
const LEAST_REST: Real = 0.4;
/// A search for a short way settles no more polygons than this.
const MOST_ON_SHORT_WAY: usize = 400;
/// A way off shut ground is looked for across no more polygons than this.
const MOST_ON_WAY_OUT: usize = 1024;
/// No more walks than this are offered to choose from.
const MOST_WALKS: usize = 40;

/// Portals, each with the point at which the way enters what is beyond it.
type Way<'a> = Vec<(&'a Portal, Vector)>;

pub(in crate::nav) struct Corridor<'a> {
    /// The polygons' portals, as far as `end`.
    pub portals: Vec<Cow<'a, Portal>>,
    pub end: Vector,
    /// Where the way enters what is beyond each portal, if it was found round barriers.
    pub round_barriers: Vec<Vector>,
    /// The regions' portals from there on, as far as `destination`. There are none if the first stretch is the whole way.
    pub rest: Vec<&'a Portal>,
    /// The goal, or else as near to that as the traveller can get.
    pub destination: Vector,
    pub reaches_goal: bool,
}

struct FirstStretch<'a> {
    /// Over the polygons to `end`, if they have one.
    way: Option<Way<'a>>,
    end: Place,
    rest: Vec<&'a Portal>,
    destination: Place,
}

impl Graph {
    /// The cheapest way from `start` towards `goal`, in full for about `stretch` metres.
    pub fn corridor<'a>(
        &'a self,
        start: Place,
        goal: Vector,
        traveller: &'a Traveller<'a>,
        stretch: Real,
    ) -> Corridor<'a> {
        let (way_out, start) = self.way_off_shut_ground(start, traveller).unwrap_or((Vec::new(), start));
        let at_goal = self.beside(goal, Given::OnBody);
        let short = at_goal.and_then(|end| self.short_way(start, end, traveller, (1.0 + LEAST_REST) * stretch));
        let FirstStretch { way, end, rest, destination } =
            short.unwrap_or_else(|| self.long_way(start, goal, at_goal, traveller, stretch));
        let is_found = way.is_some();
        // With no way round its barriers, it goes up to one and waits there.
        let round = (is_found && !traveller.barriers.is_empty())
            .then(|| self.way_round_barriers(start, end, traveller))
            .flatten();
        let round_barriers = round.as_ref().map_or_else(Vec::new, |round| {
            way_out.iter().map(|(_, entry)| *entry).chain(round.iter().map(|(_, entry)| *entry)).collect()
        });
        let borrowed = |way: Way<'a>| way.into_iter().map(|(portal, _)| Cow::Borrowed(portal));
        let portals = match round {
            Some(round) => borrowed(way_out).chain(round.into_iter().map(|(portal, _)| portal)).collect(),
            None => borrowed(way_out).chain(borrowed(way.unwrap_or_default())).collect(),
        };
        Corridor {
            portals,
            round_barriers,
            end: if is_found { end.1 } else { start.1 },
            rest,
            destination: destination.1,
            reaches_goal: is_found && Some(destination) == at_goal,
        }
    }

    /// The whole way to `end`, if a small search of the polygons finds one that costs no more than `most`.
    fn short_way<'a>(
        &'a self,
        start: Place,
        end: Place,
        traveller: &'a Traveller<'a>,
        most: Real,
    ) -> Option<FirstStretch<'a>> {
        let mut search = Search::between(self, traveller, start, end);
        let steps = std::iter::from_fn(|| search.step(|_| true)).take(MOST_ON_SHORT_WAY);
        steps.take_while(|(_, estimate)| *estimate <= most).find(|(id, _)| *id == end.0)?;
        Some(FirstStretch { way: Some(search.way_to(end.0)), end, rest: Vec::new(), destination: end })
    }

    fn long_way<'a>(
        &'a self,
        start: Place,
        goal: Vector,
        at_goal: Option<Place>,
        traveller: &'a Traveller<'a>,
        stretch: Real,
    ) -> FirstStretch<'a> {
        let (destination, way) = self.way_over_regions(start, goal, at_goal, traveller);
        let mut last = start.1;
        let lengths: Vec<_> =
            way.iter().map(|(_, entry)| std::mem::replace(&mut last, *entry).distance(*entry)).collect();
        let is_long = lengths.iter().sum::<Real>() > (1.0 + LEAST_REST) * stretch;
        let mut walked = 0.0;
        let passes_stretch = |length: &Real| {
            walked += length;
            walked >= stretch
        };
        let count = lengths.iter().position(passes_stretch).filter(|_| is_long).map_or(way.len(), |last| last + 1);
        let (first, rest) = way.split_at(count);
        let end = match first.last().filter(|_| !rest.is_empty()) {
            Some((portal, entry)) => {
                self.nearest_in([portal.to.tile], *entry, |it| it == portal.to).unwrap_or(destination)
            }
            None => destination,
        };

        // The polygons may have a better way than the regions showed, but not one that is far from it.
        let on_way = first.iter().map(|(portal, _)| portal.to.tile).chain([start.0.tile]);
        let tiles: FxHashSet<_> = on_way.flat_map(keys_near).map(as_word).collect();
        let mut search = Search::between(self, traveller, start, end);
        while search.step(|portal| tiles.contains(&as_word(portal.to.tile))).is_some_and(|(node, _)| node != end.0) {}
        let way = search.has_settled(end.0).then(|| search.way_to(end.0));
        FirstStretch { way, end, rest: rest.iter().map(|(portal, _)| *portal).collect(), destination }
    }

    /// Ways from `start` to the middles of some of the polygons that are within about `length` by walking, far and near.
    pub fn walks_from<'a>(
        &'a self,
        start: Place,
        traveller: &'a Traveller<'a>,
        length: Real,
    ) -> Vec<(Vec<&'a Portal>, Vector)> {
        self.walks(start, traveller, |nearest_first| {
            // With its start for a goal, an estimate is up to twice the way there.
            let reached: Vec<_> = nearest_first.take_while(|(_, estimate)| *estimate < 2.0 * length).collect();
            reached.iter().rev().step_by(reached.len().div_ceil(MOST_WALKS).max(1)).map(|(id, _)| *id).collect()
        })
    }

    /// Ways from `start` to the middles of at most so many polygons that are wanted, nearest first.
    pub fn walks_to<'a>(
        &'a self,
        start: Place,
        traveller: &'a Traveller<'a>,
        is_wanted: impl Fn(Place) -> bool,
        most: usize,
    ) -> Vec<(Vec<&'a Portal>, Vector)> {
        self.walks(start, traveller, |nearest_first| {
            let ids = nearest_first.map(|(id, _)| id);
            ids.filter(|id| is_wanted((*id, self.polygon(*id).0.centre()))).take(most).collect()
        })
    }

    /// Ways from `start` to the middles of the polygons that are chosen. Those are offered with their estimates.
    fn walks<'a>(
        &'a self,
        start: Place,
        traveller: &'a Traveller<'a>,
        choose: impl FnOnce(&mut dyn Iterator<Item = (NodeId, Real)>) -> Vec<NodeId>,
    ) -> Vec<(Vec<&'a Portal>, Vector)> {
        let mut search = Search::new(self, Level::Polygons, traveller, start, start.1);
        let chosen =
            choose(&mut std::iter::from_fn(|| search.step(|portal| portal.link.is_none())).take(MOST_ON_WAY_OUT / 4));
        let walk =
            |id| (search.way_to(id).into_iter().map(|(portal, _)| portal).collect(), self.polygon(id).0.centre());
        chosen.into_iter().map(walk).collect()
    }

    /// The shortest way off ground that the traveller should keep off, wherever it is bound, and where that ends.
    fn way_off_shut_ground<'a>(&'a self, start: Place, traveller: &'a Traveller<'a>) -> Option<(Way<'a>, Place)> {
        let is_open = |id: NodeId| traveller.cost_of(self.polygon(id).1.ground).is_some();
        if is_open(start.0) {
            return None;
        }
        let mut search = Search::new(self, Level::Polygons, traveller, start, start.1);
        let (exit, _) =
            std::iter::from_fn(|| search.step(|_| true)).take(MOST_ON_WAY_OUT).find(|(id, _)| is_open(*id))?;
        let way = search.way_to(exit);
        let entry = way.last()?.1;
        Some((way, (exit, entry)))
    }

    /// The nearest place to `goal` that can be reached, and the regions' portals on the way there.
    fn way_over_regions<'a>(
        &'a self,
        start: Place,
        goal: Vector,
        at_goal: Option<Place>,
        traveller: &'a Traveller<'a>,
    ) -> (Place, Way<'a>) {
        let mut search = Search::new(self, Level::Regions, traveller, (self.region_of(start.0), start.1), goal);
        let mut cut_off = BTreeSet::new();
        let mut reached = None;
        for tried in 0..MOST_CUT_OFF {
            let nearest = || self.nearest_where(goal, |region| !cut_off.contains(&region));
            let Some(place) = at_goal.filter(|_| tried == 0).or_else(nearest) else { break };
            match self.search_for(self.region_of(place.0), &mut search, traveller, &mut cut_off) {
                Some(true) => reached = Some(place),
                Some(false) => continue,
                None => {}
            }
            break;
        }
        let place = reached.unwrap_or_else(|| {
            while search.step(|_| true).is_some() {}
            self.nearest_where(goal, |region| search.has_settled(region)).unwrap_or(start)
        });
        (place, search.way_to(self.region_of(place.0)))
    }

    /// Goes on with `search` until it has settled `target`, and returns true. If that is found to be cut off it returns false,
    /// and adds to `cut_off` all that leads to it. It is `None` if the search runs out first.
    fn search_for(
        &self,
        target: NodeId,
        search: &mut Search<'_>,
        traveller: &Traveller<'_>,
        cut_off: &mut BTreeSet<NodeId>,
    ) -> Option<bool> {
        let (mut behind, mut open) = (BTreeSet::from([target]), vec![target]);
        let mut has_met = false;
        loop {
            for _ in 0..STEPS_FOR_ONE_BACK {
                if search.has_settled(target) {
                    return Some(true);
                }
                search.step(|_| true)?;
            }
            if has_met {
                continue;
            }
            let Some(region) = open.pop() else {
                cut_off.append(&mut behind);
                return Some(false);
            };
            has_met = search.has_seen(region);
            open.extend(
                self.regions_before(region, traveller).filter(|it| !cut_off.contains(it) && behind.insert(*it)),
            );
        }
    }

    /// The regions that the traveller can get to `region` from.
    fn regions_before(&self, region: NodeId, traveller: &Traveller<'_>) -> impl Iterator<Item = NodeId> {
        let node = &self.tiles[&region.tile].regions[region.index as usize];
        let walks = node.portals.iter().filter(|it| it.link.is_none() && traveller.may_enter(it.beyond, node.ground));
        let ends_here = move |to: Vector| self.keys_beside(to).any(|key| key == region.tile);
        let from_afar = self.added_links.iter().filter(move |added| ends_here(added.link.to));
        let keys = keys_near(region.tile).chain(from_afar.flat_map(|added| self.keys_beside(added.link.from)));
        let by_links = keys.filter_map(|key| self.tiles.get(&key)).flat_map(move |tile| {
            let leads_here = move |(_, from): &(u32, &super::Node)| {
                let mut links = from.portals.iter().filter(|portal| portal.to == region && portal.link.is_some());
                links.any(|portal| traveller.may_pass(from.ground, portal, &self.grid))
            };
            (0..).zip(&tile.regions).filter(leads_here).map(|(index, _)| NodeId { tile: tile.baked.key, index })
        });
        walks.map(|portal| portal.to).chain(by_links)
    }

    /// The nearest place to `point` in any region that `counts`.
    pub fn nearest_where(&self, point: Vector, counts: impl Fn(NodeId) -> bool) -> Option<Place> {
        let [x, z] = self.grid.key_at(point);
        let mut reach: i32 = 1;
        loop {
            let keys = [
                [x.saturating_sub(reach), z.saturating_sub(reach)],
                [x.saturating_add(reach), z.saturating_add(reach)],
            ];
            let nearest = self.nearest_in(self.keys_within(keys), point, &counts);
            let Some(further) = reach.checked_mul(4) else { return nearest };
            if nearest.is_some_and(|(_, on)| on.distance(point) <= reach as Real * self.grid.tile_size()) {
                return nearest;
            }
            reach = further;
        }
    }

    fn nearest_in(
        &self,
        keys: impl IntoIterator<Item = TileKey>,
        point: Vector,
        counts: impl Fn(NodeId) -> bool,
    ) -> Option<Place> {
        let (mut nearest, mut least) = (None, Real::MAX);
        for key in keys {
            let tile = self.grid.rectangle_of(key);
            if point.xz().clamp(tile.low, tile.high).distance_squared(point.xz()) >= least {
                continue;
            }
            for (id, polygon, placing) in self.placed_in(key) {
                let may_be_nearer =
                    point.max(placing.bounds.low.into()).min(placing.bounds.high.into()).distance_squared(point)
                        < least;
                if may_be_nearer && counts(NodeId { tile: key, index: placing.region }) {
                    let on = polygon.nearest(point);
                    if on.distance_squared(point) < least {
                        (nearest, least) = (Some((id, on)), on.distance_squared(point));
                    }
                }
            }
        }
        nearest
    }
}
