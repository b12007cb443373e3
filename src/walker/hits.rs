//! Lists of what a walker ran into.

use arrayvec::ArrayVec;
use rapier3d::prelude::{ColliderHandle, Real, Vector};

use super::state::WalkerHit;

/// As many as can press on a walker from all round.
const MOST_HITS: usize = 6;
/// A hit whose normal is this near to another's, as a cosine, is the same hit.
pub(super) const SAME_HIT: Real = 0.95;

/// Those of the tick that is being planned.
pub(super) type Hits = ArrayVec<WalkerHit, MOST_HITS>;

/// Adds `hit`, unless the list has it already or is full of harder ones.
pub(super) fn add_hit(hits: &mut Hits, hit: WalkerHit) {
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

/// Those of the last tick. They are on the heap and their count is not, so a tick with none does not go there.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(from = "Hits", into = "Hits"))]
pub(super) struct KeptHits {
    slots: Box<[WalkerHit; MOST_HITS]>,
    count: u8,
}

impl KeptHits {
    #[inline]
    pub fn as_slice(&self) -> &[WalkerHit] {
        &self.slots[..self.count.into()]
    }

    pub fn as_mut_slice(&mut self) -> &mut [WalkerHit] {
        &mut self.slots[..self.count.into()]
    }

    #[inline]
    pub fn clear(&mut self) {
        self.count = 0;
    }

    #[inline]
    pub fn set(&mut self, hits: &Hits) {
        self.slots.iter_mut().zip(hits).for_each(|(slot, hit)| *slot = *hit);
        self.count = hits.len() as u8;
    }
}

impl From<Hits> for KeptHits {
    fn from(hits: Hits) -> Self {
        let blank =
            WalkerHit { collider: ColliderHandle::invalid(), point: Vector::ZERO, normal: Vector::ZERO, speed: 0.0 };
        let mut kept = Self { slots: Box::new([blank; MOST_HITS]), count: 0 };
        kept.set(&hits);
        kept
    }
}

impl From<KeptHits> for Hits {
    fn from(kept: KeptHits) -> Self {
        kept.as_slice().iter().copied().collect()
    }
}
