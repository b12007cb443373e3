//! Bringing a mesh up to date with the world, a few tiles at a time.
//!
//! [`sources`] finds what has changed. Each tile that can see that has its [`cells`] drawn and made into [`polygons`], unless
//! its own triangles are as they were. Then the tiles are joined, and have their [`links`] found.

mod areas;
mod cells;
mod clipping;
mod cylinder;
mod distances;
mod drawing;
mod enclosed;
mod field;
mod floors;
mod ladders;
mod links;
mod margins;
mod parts;
mod polygons;
mod scenery;
mod sources;
mod steps;
mod strips;
mod triangles;
mod water;

use std::collections::BTreeSet;

pub(super) use areas::MarkedBox;
use links::LinkFinder;
use polygons::bake_tile;
use rapier3d::prelude::Real;
use scenery::Scenery;
pub(super) use sources::{Site, Source};

use super::graph::Graph;
use super::grid::{TileKey, keys_near};
use super::tile::Tile;
use crate::{Error, View};

/// Baking a tile takes about as long as joining this many, or as finding the links of this many.
const JOINS_IN_BAKE: usize = 32;
const LINKINGS_IN_BAKE: usize = 4;

pub(super) struct Baking {
    scenery: Scenery,
    boxes: Vec<MarkedBox>,
    /// Gravity, in m/s² downwards.
    pull: Real,
    /// What is left of each stage, in order. Only the first can fail, and it leaves the graph as it was.
    to_bake: Vec<TileKey>,
    to_replace: Vec<(TileKey, Option<Tile>)>,
    to_connect: Vec<TileKey>,
    to_link: Vec<TileKey>,
    changed: BTreeSet<TileKey>,
    suspects: usize,
}

impl Baking {
    /// Returns the work, and the colliders as it sees them. `suspects` are tiles that may differ even if those do not.
    pub fn begin(
        view: &View<'_>,
        site: &Site<'_>,
        last_seen: &[Source],
        boxes: Vec<MarkedBox>,
        mut suspects: BTreeSet<TileKey>,
        pull: Real,
    ) -> Result<(Self, Vec<Source>), Error> {
        let mut survey = site.survey(view, last_seen)?;
        suspects.append(&mut survey.suspects);
        // The links of a changed tile's neighbours are found again, and those may end in their own neighbours.
        let with_neighbours = |keys: &BTreeSet<TileKey>| keys.iter().copied().flat_map(keys_near).collect();
        let baking = Self {
            scenery: Scenery::new(survey.shapes, &with_neighbours(&with_neighbours(&suspects))),
            boxes,
            pull,
            suspects: suspects.len(),
            to_bake: suspects.into_iter().collect(),
            to_replace: Vec::new(),
            to_connect: Vec::new(),
            to_link: Vec::new(),
            changed: BTreeSet::new(),
        };
        Ok((baking, survey.sources))
    }

    /// How many tiles it has found to differ.
    pub fn changed(&self) -> usize {
        self.changed.len()
    }

    pub fn is_done(&self) -> bool {
        self.to_bake.is_empty() && self.to_replace.is_empty() && self.to_connect.is_empty() && self.to_link.is_empty()
    }

    /// The share of the work that is done.
    pub fn progress(&self) -> Real {
        let to_link =
            if self.to_bake.is_empty() && self.to_replace.is_empty() { self.to_link.len() } else { usize::MAX };
        let left = LINKINGS_IN_BAKE * self.to_bake.len() + to_link.min(self.suspects);
        1.0 - left as Real / ((LINKINGS_IN_BAKE + 1) * self.suspects).max(1) as Real
    }

    /// Does about as much work as baking so many `tiles`, all of one stage.
    pub fn advance(&mut self, graph: &mut Graph, tiles: usize) -> Result<(), Error> {
        let last = |list: usize, in_bake: usize| list.saturating_sub(tiles.saturating_mul(in_bake));
        if !self.to_bake.is_empty() {
            let (left, keys) = self.to_bake.split_at(last(self.to_bake.len(), 1));
            let baked = on_every_core(keys, |key| bake_tile(graph, &self.scenery, key, &self.boxes));
            let baked = baked.into_iter().collect::<Result<Vec<_>, _>>()?;
            self.to_replace.extend(keys.iter().zip(baked).filter_map(|(key, tile)| Some((*key, tile?))));
            self.to_bake.truncate(left.len());
        } else if !self.to_replace.is_empty() {
            for (key, tile) in self.to_replace.split_off(last(self.to_replace.len(), JOINS_IN_BAKE)) {
                graph.replace(key, tile);
                self.changed.insert(key);
            }
            if self.to_replace.is_empty() {
                self.to_connect = graph.keys_touched_by(&self.changed).into_iter().collect();
                let is_near_change = |key: &TileKey| keys_near(*key).any(|near| self.changed.contains(&near));
                self.to_link = self.to_connect.iter().copied().filter(is_near_change).collect();
            }
        } else if !self.to_connect.is_empty() {
            self.to_connect.drain(last(self.to_connect.len(), JOINS_IN_BAKE)..).for_each(|key| graph.connect(key));
        } else {
            let keys = self.to_link.split_off(last(self.to_link.len(), LINKINGS_IN_BAKE));
            let finder = LinkFinder::new(graph, &self.scenery, self.pull);
            let links = on_every_core(&keys, |key| finder.links_in(key));
            keys.into_iter().zip(links).for_each(|(key, links)| graph.set_baked_links(key, links));
        }
        Ok(())
    }
}

fn on_every_core<T: Send>(keys: &[TileKey], work: impl Fn(TileKey) -> T + Sync) -> Vec<T> {
    #[cfg(feature = "parallel")]
    use rayon::prelude::*;
    #[cfg(feature = "parallel")]
    let keys = keys.par_iter();
    #[cfg(not(feature = "parallel"))]
    let keys = keys.iter();
    keys.map(|key| work(*key)).collect()
}
