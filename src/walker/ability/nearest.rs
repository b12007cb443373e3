//! The few neighbours that are nearest to a walker in a crowd.

use arrayvec::ArrayVec;
use rapier3d::prelude::*;

use super::neighbours::{Movable, Neighbour};
use super::senses::Senses;
use crate::math::{flatten, greater};

/// With more than this many in reach, those that are surely not wanted are dropped on the way.
const MOST_KEPT: usize = 32;

#[derive(Clone, Copy)]
struct Found {
    /// The bits of its distance over its collider's index, which settles a tie whatever order they are found in.
    rank: u64,
    offset: Vector,
    radius: Real,
    is_walker: bool,
}

impl Found {
    fn index(&self) -> u32 {
        self.rank as u32
    }
}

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
        let solid = |index: u32| view.colliders.get_unknown_gen(index).map(|it| it.0).filter(|it| stance.collides(it));
        let mut found = ArrayVec::<Found, MOST_KEPT>::new();
        stance.each_mover_in(&stance.column(stance.feet, reach, 0.0, self.walker().height()).aabb(), |mover| {
            let (index, _) = mover.collider.into_raw_parts();
            let mut other =
                || self.as_neighbour(Movable::of(solid(index)?, view)?).filter(|it| it.is_walker || counts(it));
            let walker = mover.walker.map(|(centre, radius)| (flatten(centre - stance.feet, stance.up), radius, true));
            let Some((offset, radius, is_walker)) =
                walker.or_else(|| other().map(|it| (it.offset, it.radius, it.is_walker)))
            else {
                return;
            };
            if found.is_full() {
                found = nearest_first(&found).filter(|it| solid(it.index()).is_some()).take(most).collect();
            }
            let distance = greater(offset.length() - radius, 0.0);
            if distance <= furthest {
                found.push(Found {
                    rank: u64::from(distance.to_bits()) << 32 | u64::from(index),
                    offset,
                    radius,
                    is_walker,
                });
            }
        });
        let neighbour = |found @ Found { offset, radius, is_walker, .. }: Found| {
            let body = solid(found.index())?.parent()?;
            Some(Neighbour { body, rigid_body: view.bodies.get(body)?, offset, radius, is_walker })
        };
        nearest_first(&found).filter_map(neighbour).take(most).for_each(&mut visit);
    }
}

/// It counts those that are before each. For so few that is quicker than a sort, whose branches cannot be guessed.
#[inline]
fn nearest_first(found: &[Found]) -> impl Iterator<Item = Found> {
    let mut order = [0; MOST_KEPT];
    for (place, one) in found.iter().enumerate() {
        order[found.iter().filter(|other| other.rank < one.rank).count()] = place as u8;
    }
    (0..found.len()).map(move |place| found[usize::from(order[place])])
}
