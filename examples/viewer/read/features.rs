//! Telling apart the pools, ladders and ropes among triangles that are named as such.

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::{Aabb, Vector};

/// Triangles that are within this many metres of each other belong to one thing.
const NEAR: f32 = 0.25;
/// With more separate things than this under one name, it is more likely foliage or spray.
const MOST_THINGS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FeatureKind {
    Water,
    Ladder,
    Rope,
}

pub struct Feature {
    pub kind: FeatureKind,
    pub bounds: Aabb,
    pub triangles: Vec<[Vector; 3]>,
}

impl Feature {
    /// Whether it could be used: a glass of water, a ladder on its side and a coil of rope cannot.
    pub(super) fn has_right_shape(&self) -> bool {
        let size = self.bounds.extents();
        let width = size.x.max(size.z);
        match self.kind {
            FeatureKind::Water => size.x.min(size.z) >= 1.0,
            FeatureKind::Ladder => size.y >= 1.0 && width <= (0.5 * size.y).max(1.5),
            FeatureKind::Rope => size.y >= 1.5 && width <= 0.1 * size.y + 0.2,
        }
    }
}

/// The separate things that `triangles` make. There are none if they are too many.
pub(super) fn things_among(kind: FeatureKind, triangles: &[[Vector; 3]]) -> Option<Vec<Feature>> {
    let mut things: Vec<Feature> = Vec::new();
    for triangle in triangles {
        let mut thing = Feature { kind, bounds: Aabb::from_points(*triangle), triangles: vec![*triangle] };
        while let Some(index) = things.iter().position(|other| other.bounds.loosened(NEAR).intersects(&thing.bounds)) {
            let mut other = things.swap_remove(index);
            if other.triangles.len() > thing.triangles.len() {
                std::mem::swap(&mut other, &mut thing);
            }
            thing.bounds.merge(&other.bounds);
            thing.triangles.append(&mut other.triangles);
        }
        things.push(thing);
        if things.len() > MOST_THINGS {
            return None;
        }
    }
    Some(things)
}
