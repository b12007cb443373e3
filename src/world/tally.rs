//! A count that riders keep in a body's sum of forces, or of torques, and that a reset wipes along with their loads.
//!
//! Weight leaves some world axes of each sum at exactly zero. There each rider adds a mark, far too small to move
//! anything, and never takes it off. So a count that has not fallen proves that there was no reset. The count cannot be
//! read along an axis that the game pushes on, or that gravity is askew to.

use rapier3d::prelude::*;

use crate::packed::packed;

/// One count, in newtons or newton metres. It is a power of two, so that marks add up exactly.
const MARK: Real = 1.0 / (1_u128 << 70) as Real;
/// A count has a byte for each kind of mark, so that a rider who arrives cannot pass for one whose load was wiped.
/// This kind is for arriving on a sum that is not zero.
const ARRIVAL: u32 = 1;
/// For arriving on a sum of zero.
const FIRST_ARRIVAL: u32 = 1 << 8;
/// For putting a wiped load back.
const RENEWAL: u32 = 1 << 16;
/// Arrivals stop being counted well before their byte is full.
const MOST_ARRIVALS: u8 = 64;
/// Riders go on marking a sum that is kept until it has this many arrivals, which a newly wiped one seldom has.
const SETTLED_ARRIVALS: u8 = 4;
const MOST: Real = (1 << Real::MANTISSA_DIGITS) as Real;

/// The count along each axis after a rider's own mark, or zero where it could not be read.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tally {
    counts: [u32; 3],
}

packed!(struct Tally { counts });

impl Tally {
    /// Whether some axis of the sum has room for a count.
    pub fn is_kept(&self) -> bool {
        self.counts != [0; 3]
    }

    /// Whether `sum` has been reset since this tally, if the count shows it. `has_changed` says whether the rest of
    /// the sum suggests so.
    pub fn was_wiped(&self, sum: Vector, has_changed: bool) -> Option<bool> {
        if sum == Vector::ZERO {
            return Some(true);
        }
        let counts = || (0..3).filter_map(|axis| Some((self.counts[axis], count_in(sum[axis])?)));
        let has_fallen =
            |old: u32, new: u32| old.to_le_bytes().iter().zip(new.to_le_bytes()).any(|(old, new)| new < *old);
        if counts().any(|(old, new)| old > 0 && !has_fallen(old, new)) {
            return Some(false);
        }
        if counts().any(|(old, new)| old > 0 && new >= FIRST_ARRIVAL) {
            return Some(true);
        }
        // A force that the game adds and then subtracts rounds the marks away too, so their absence alone is no proof.
        let was_settled = |old: u32| old >= RENEWAL || old.to_le_bytes()[0] >= SETTLED_ARRIVALS;
        (has_changed && counts().any(|(old, new)| was_settled(old) && new == 0)).then_some(true)
    }

    /// Gives the mark to add to `sum` along the `free` axes, and counts it.
    pub fn mark(&mut self, sum: Vector, free: [bool; 3], is_wiped: bool, is_arrival: bool) -> Vector {
        let mut mark = Vector::ZERO;
        self.counts = std::array::from_fn(|axis| {
            let Some(count) = count_in(sum[axis]).filter(|_| free[axis]) else { return 0 };
            let [arrivals, ..] = count.to_le_bytes();
            let added = match () {
                _ if is_arrival && sum == Vector::ZERO => FIRST_ARRIVAL,
                _ if is_arrival && arrivals < MOST_ARRIVALS => ARRIVAL,
                _ if is_wiped && !is_arrival => RENEWAL,
                _ if arrivals < SETTLED_ARRIVALS => ARRIVAL,
                _ => 0,
            };
            mark[axis] = added as Real * MARK;
            count + added
        });
        mark
    }
}

/// `sum` without anything but its marks.
pub(crate) fn marks_in(sum: Vector) -> Vector {
    sum.map(|part| count_in(part).map_or(0.0, |_| part))
}

fn count_in(part: Real) -> Option<u32> {
    let count = part / MARK;
    ((0.0..MOST).contains(&count) && count as u32 as Real == count).then_some(count as u32)
}
