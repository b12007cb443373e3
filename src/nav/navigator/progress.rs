//! Noticing that a navigator is getting nowhere.

use rapier3d::prelude::{Real, Vector};

use super::pace::pace_of;
use super::terrain::Terrain;
use crate::Senses;

/// Getting this much further along its way is progress, in metres for a default walker.
const STRIDE: Real = 0.4;
/// It must first make up ground that it has lost, up to this many strides, or shuffling to and fro would count.
const MOST_LOST: Real = 4.0;
/// With none for this many seconds, it is blocked.
const BLOCKED_AFTER: Real = 1.5;
/// A walker that cannot make that stride at this share of its speed in this long is only slow.
const SLOW_SHARE: Real = 0.25;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Progress {
    gained: Real,
    stalled_for: Real,
}

fn stride_at(senses: &Senses<'_>, speed: Real) -> Real {
    (STRIDE * senses.scale()).min(SLOW_SHARE * speed * pace_of(senses) * BLOCKED_AFTER)
}

impl Progress {
    /// Notes a tick in which it wanted the velocity `wanted`, towards a place that goes at `drift` over its ground.
    pub fn watch(&mut self, terrain: &Terrain<'_>, wanted: Vector, drift: Vector) {
        let senses = terrain.senses;
        if wanted == Vector::ZERO {
            self.stalled_for += senses.dt();
            return;
        }
        let (way, speed) = wanted.normalize_and_length();
        let stride = stride_at(senses, speed);
        // To be carried to and fro is not to get anywhere.
        let headway = terrain.velocity.dot(way) - drift.dot(way).max(0.0);
        self.gained = (self.gained + headway * senses.dt()).max(-MOST_LOST * stride);
        self.stalled_for += senses.dt();
        // Closing the gap to what blocks it is not getting past.
        let needed = if self.is_blocked() { 2.0 * stride } else { stride };
        if self.gained >= needed && needed > 0.0 {
            *self = Self::default();
        }
    }

    /// How long it has got nowhere, in seconds.
    pub fn stalled_for(&self) -> Real {
        self.stalled_for
    }

    /// How much of that is beyond what a stride takes at `speed`.
    pub fn held_up_for(&self, senses: &Senses<'_>, speed: Real) -> Real {
        self.stalled_for - stride_at(senses, speed) / (speed * pace_of(senses)).max(Real::MIN_POSITIVE)
    }

    pub fn is_blocked(&self) -> bool {
        self.stalled_for > BLOCKED_AFTER
    }

    pub fn is_sane(&self) -> bool {
        self.gained.is_finite() && self.stalled_for.is_finite()
    }
}
