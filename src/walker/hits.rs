//! Lists of what a walker ran into.

use arrayvec::ArrayVec;
use rapier3d::prelude::Real;

use super::state::WalkerHit;

/// As many as can press on a walker from all round.
const MOST_HITS: usize = 6;
/// A hit whose normal is this near to another's, as a cosine, is the same hit.
pub(super) const SAME_HIT: Real = 0.95;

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
