//! Sharing out the slots of a formation.

use rapier3d::prelude::Vector;

use super::Navigator;
use crate::{Error, check};

/// Sharing takes time by the square of this.
const MOST_SLOTS: usize = 4096;
/// A swap must save this share of what the two had, so that rounding cannot swap them back.
const WORTH_A_SWAP: f64 = 1.0e-12;

impl Navigator {
    /// Sends each of `members`, given with its feet, to one of `slots`, so that their straight ways do not cross. Returns each
    /// one's slot. Spare slots stay empty.
    ///
    /// ```
    /// # use footwork::Navigator;
    /// # use rapier3d::prelude::*;
    /// let (mut left, mut right) = (Navigator::default(), Navigator::default());
    /// let slots = [Vector::new(1.0, 0.0, 9.0), Vector::new(-1.0, 0.0, 9.0)];
    /// let taken = Navigator::form_up([(&mut left, Vector::NEG_X), (&mut right, Vector::X)], &slots)?;
    /// assert_eq!(taken, [1, 0]);
    /// # Ok::<(), footwork::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a point is not finite, or there are fewer slots than members, or more than 4,096. Nobody is then sent anywhere.
    pub fn form_up<'a>(
        members: impl IntoIterator<Item = (&'a mut Self, Vector)>,
        slots: &[Vector],
    ) -> Result<Vec<usize>, Error> {
        let (navigators, starts): (Vec<_>, Vec<_>) = members.into_iter().take(MOST_SLOTS + 1).unzip();
        let allowed = format_args!("one for each of the {} members, and at most {MOST_SLOTS}", starts.len());
        check::require((starts.len()..=MOST_SLOTS).contains(&slots.len()), "slots", slots.len(), allowed)?;
        starts.iter().try_for_each(|start| check::vector("members", *start))?;
        slots.iter().try_for_each(|slot| check::vector("slots", *slot))?;
        let mut taken: Vec<usize> = (0..slots.len()).collect();
        let squared = |member: usize, slot: usize| starts[member].as_dvec3().distance_squared(slots[slot].as_dvec3());
        // Squared lengths keep a group in its order, so that none has to pass one who is there already. Two ways that
        // cross are then always longer than the two that they would be if swapped.
        swap_while_better(&mut taken, starts.len(), squared, |_, _| true);
        let ends = |(member, slot): (usize, usize)| [starts[member], slots[slot]];
        swap_while_better(
            &mut taken,
            starts.len(),
            |member, slot| squared(member, slot).sqrt(),
            |a, b| do_cross(ends(a), ends(b)),
        );
        taken.truncate(starts.len());
        navigators.into_iter().zip(&taken).for_each(|(navigator, slot)| navigator.go_to(slots[*slot]));
        Ok(taken)
    }
}

/// `taken` has a slot for each of so many `members`, and then the spare ones.
fn swap_while_better(
    taken: &mut [usize],
    members: usize,
    cost: impl Fn(usize, usize) -> f64,
    may_swap: impl Fn((usize, usize), (usize, usize)) -> bool,
) {
    let cost = |member: usize, slot: usize| if member < members { cost(member, slot) } else { 0.0 };
    let mut has_swapped = true;
    while std::mem::take(&mut has_swapped) {
        for first in 0..members {
            for second in first + 1..taken.len() {
                let (a, b) = (taken[first], taken[second]);
                let is_better =
                    cost(first, b) + cost(second, a) < (cost(first, a) + cost(second, b)) * (1.0 - WORTH_A_SWAP);
                if is_better && (second >= members || may_swap((first, a), (second, b))) {
                    taken.swap(first, second);
                    has_swapped = true;
                }
            }
        }
    }
}

/// Whether each segment has the other's ends on either side of it.
fn do_cross(first: [Vector; 2], second: [Vector; 2]) -> bool {
    let parts = |[from, to]: [Vector; 2], [a, b]: [Vector; 2]| {
        (to - from).cross(a - from).dot((to - from).cross(b - from)) < 0.0
    };
    parts(first, second) && parts(second, first)
}
