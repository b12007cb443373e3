//! The few neighbours that are nearest to a walker in a crowd.

use arrayvec::ArrayVec;
use rapier3d::prelude::*;

use super::neighbours::{Movable, Neighbour};
use super::senses::Senses;
use crate::math::flatten;

/// With more than this many in reach, those that are surely not wanted are dropped on the way.
const MOST_RANKED: usize = 48;

impl<'a> Senses<'a> {
    /// Calls `visit` with at most so many of the neighbours that are within `reach` of its own side, nearest first.
    /// Every walker counts, and `counts` is asked about all else that is in or near that reach.
    #[inline]
    pub(crate) fn each_nearest_neighbour(
        &self,
        most: usize,
        reach: Real,
        mut counts: impl FnMut(&Neighbour<'a>) -> bool,
        mut visit: impl FnMut(Neighbour<'a>),
    ) {
        let Some(stance) = self.stance_at(self.feet()) else { return };
        let (view, furthest) = (stance.view, reach + self.walker().config().body.radius);
        let movable = |index: u32| {
            let (collider, _) = view.colliders.get_unknown_gen(index).filter(|(it, _)| stance.collides(it))?;
            Movable::of(collider, view)
        };
        // Each is its distance over its collider's index, which settles a tie whatever order they are found in.
        let mut ranks = ArrayVec::<u64, MOST_RANKED>::new();
        stance.each_mover_in(&stance.column(stance.feet, reach, 0.0, self.walker().height()).aabb(), |mover| {
            let (index, _) = mover.collider.into_raw_parts();
            let mut other = || self.as_neighbour(movable(index)?).filter(|it| it.is_walker || counts(it));
            let walker = mover.walker.map(|(centre, radius)| (flatten(centre - stance.feet, stance.up), radius));
            let Some((offset, radius)) = walker.or_else(|| other().map(|it| (it.offset, it.radius))) else { return };
            if ranks.is_full() {
                ranks.sort_unstable();
                ranks = ranks.iter().copied().filter(|rank| movable(*rank as u32).is_some()).take(most).collect();
            }
            let distance = (offset.length() - radius).max(0.0);
            ranks.extend((distance <= furthest).then(|| u64::from(distance.to_bits()) << 32 | u64::from(index)));
        });
        ranks.sort_unstable();
        ranks.iter().filter_map(|rank| self.as_neighbour(movable(*rank as u32)?)).take(most).for_each(&mut visit);
    }
}
