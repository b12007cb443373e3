//! What a walker is running into.

use arrayvec::ArrayVec;
use rapier3d::prelude::{Real, Vector};

use super::reported::WalkerHit;
use crate::View;
use crate::packed::packed;

/// As many as can press on a walker from all round.
const MOST_HITS: usize = 6;
/// A hit whose normal is this near to another's, as a cosine, is the same hit.
const SAME_HIT: Real = 0.95;

/// The hits that one tick finds.
pub type HitList = ArrayVec<WalkerHit, MOST_HITS>;

/// Adds `hit`, unless the list has it already or is full of harder ones.
pub fn add_hit(hits: &mut HitList, hit: WalkerHit) {
    if hits.iter().any(|known| known.collider == hit.collider && known.normal.dot(hit.normal) > SAME_HIT) {
        return;
    }
    if hits.try_push(hit).is_err()
        && let Some(softest) = hits.iter_mut().min_by(|a, b| a.speed.total_cmp(&b.speed))
        && softest.speed < hit.speed
    {
        *softest = hit;
    }
}

/// The last tick's hits. Steering minds them, and the game reads them.
#[derive(Clone, Debug, PartialEq)]
pub struct Hits {
    list: Vec<WalkerHit>,
    /// Whether they were found in the last tick, as opposed to kept from the one before.
    are_fresh: bool,
}

packed!(struct Hits { list, are_fresh } if |hits| hits.list.len() <= MOST_HITS);

impl Default for Hits {
    fn default() -> Self {
        Self { list: Vec::with_capacity(MOST_HITS), are_fresh: false }
    }
}

impl Hits {
    #[inline]
    pub fn as_slice(&self) -> &[WalkerHit] {
        &self.list
    }

    /// Whether `hit` is one of these going on. One wall can be many colliders, unless they are loose.
    #[inline]
    pub fn include(&self, view: &View<'_>, hit: &WalkerHit) -> bool {
        let body_of = |collider| view.colliders.get(collider).and_then(|collider| view.parent_of(collider));
        let is_scenery = |collider| !body_of(collider).is_some_and(|body| body.is_dynamic());
        let mut from_same_side = self.list.iter().filter(|earlier| earlier.normal.dot(hit.normal) > SAME_HIT);
        from_same_side.any(|earlier| {
            earlier.collider == hit.collider || (is_scenery(earlier.collider) && is_scenery(hit.collider))
        })
    }

    /// Takes this tick's in their place. Those that only go on lose their speed.
    #[inline]
    pub fn replace(&mut self, view: &View<'_>, hits: &mut HitList) {
        if hits.is_empty() {
            self.list.clear()
        } else {
            self.refill(view, hits)
        }
        self.are_fresh = true;
    }

    fn refill(&mut self, view: &View<'_>, hits: &mut HitList) {
        for hit in hits.iter_mut().filter(|hit| hit.speed > 0.0 && self.include(view, hit)) {
            hit.speed = 0.0;
        }
        self.list.clear();
        self.list.extend_from_slice(hits);
    }

    /// For a walker that is only being leant on: lets these stand for one more tick, and returns whether it did.
    /// In a dense crowd, finding them costs as much as the rest of the tick.
    pub fn keep_once(&mut self) -> bool {
        let keeps = std::mem::take(&mut self.are_fresh) && self.list.len() > 1;
        if keeps {
            self.keep();
        }
        keeps
    }

    /// Lets them stand, without seeming to happen again.
    pub fn keep(&mut self) {
        self.list.iter_mut().for_each(|hit| hit.speed = 0.0);
    }

    pub fn clear(&mut self) {
        self.list.clear();
    }

    pub fn shift_origin(&mut self, offset: Vector) {
        self.list.iter_mut().for_each(|hit| hit.point += offset);
    }
}
