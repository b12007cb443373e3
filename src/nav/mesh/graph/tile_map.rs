//! Tiles by their keys: quick to look up, and listed in an order that is the same on every machine.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::nav::mesh::grid::TileKey;

#[derive(Clone, Debug)]
pub(super) struct TileMap<T> {
    tiles: FxHashMap<u64, T>,
    keys: BTreeSet<TileKey>,
}

/// One word is quicker to hash than two.
#[inline]
pub(super) fn as_word([x, z]: TileKey) -> u64 {
    u64::from(x as u32) << 32 | u64::from(z as u32)
}

impl<T> TileMap<T> {
    pub fn new() -> Self {
        Self { tiles: FxHashMap::default(), keys: BTreeSet::new() }
    }

    #[inline]
    pub fn get(&self, key: &TileKey) -> Option<&T> {
        self.tiles.get(&as_word(*key))
    }

    pub fn get_mut(&mut self, key: &TileKey) -> Option<&mut T> {
        self.tiles.get_mut(&as_word(*key))
    }

    pub fn insert(&mut self, key: TileKey, tile: T) -> Option<T> {
        self.keys.insert(key);
        self.tiles.insert(as_word(key), tile)
    }

    pub fn remove(&mut self, key: &TileKey) -> Option<T> {
        self.keys.remove(key);
        self.tiles.remove(&as_word(*key))
    }

    pub fn keys(&self) -> &BTreeSet<TileKey> {
        &self.keys
    }

    pub fn values(&self) -> impl ExactSizeIterator<Item = &T> {
        self.keys.iter().map(|key| &self[key])
    }
}

impl<T> std::ops::Index<&TileKey> for TileMap<T> {
    type Output = T;

    #[inline]
    fn index(&self, key: &TileKey) -> &T {
        &self.tiles[&as_word(*key)]
    }
}
