//! The geometry of a rope or a zip line, and hanging from one by the hands.

use rapier3d::prelude::{ColliderHandle, Real, Vector};

use super::hold::is_coming_down;
use crate::{Movement, SensedVolume, Senses, Surface, WalkerState};

/// It catches a line that is within this many radii of its axis, and from this share of its height up to the second.
const REACH: Real = 1.8;
const CATCHING_HEIGHTS: [Real; 2] = [0.6, 1.15];

/// The long axis of a sensor's box.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub collider: ColliderHandle,
    /// The higher end, and the unit vector from there to the other.
    pub top: Vector,
    pub way: Vector,
    pub length: Real,
}

impl Line {
    pub fn of(senses: &Senses<'_>, handle: ColliderHandle) -> Option<Self> {
        let sensor = senses.view().colliders().get(handle)?;
        let (bounds, pose) = (sensor.shape().compute_local_aabb(), sensor.position());
        let (way, length) =
            (pose.rotation * Vector::AXES[bounds.extents().max_position()], bounds.extents().max_element());
        let way = if way.dot(senses.up()) > 0.0 { -way } else { way };
        length.is_finite().then(|| Self {
            collider: handle,
            top: pose * bounds.center() - way * (0.5 * length),
            way,
            length,
        })
    }

    /// How far from the top it is nearest to `point`.
    pub fn distance_to_nearest(&self, point: Vector) -> Real {
        (point - self.top).dot(self.way).clamp(0.0, self.length)
    }

    pub fn at(&self, distance: Real) -> Vector {
        self.top + self.way * distance
    }

    /// A line whose surface `is_wanted`, if it is in reach and the walker is off the ground with its hands free.
    #[inline]
    pub fn in_reach(senses: &Senses<'_>, movement: &mut Movement<'_>, is_wanted: fn(&Surface) -> bool) -> Option<Self> {
        use WalkerState::{Falling, Jumping, Swimming, WallRunning, WallSliding};
        let walker = senses.walker();
        let is_free = matches!(walker.state(), Jumping | Falling | WallSliding | WallRunning | Swimming);
        if !is_free || walker.is_grounded() || movement.is_crouch_held() || !movement.may_climb() {
            return None;
        }
        let mut caught = None;
        let outcome = senses.each_volume(|volume: SensedVolume<'_>| {
            let line = is_wanted(&volume.surface).then(|| Self::of(senses, volume.collider)).flatten();
            caught = caught.or(line.filter(|line| line.is_in_reach(senses)));
        });
        outcome.unwrap_or_else(|error| movement.fail(error));
        caught
    }

    fn is_in_reach(&self, senses: &Senses<'_>) -> bool {
        let (body, up) = (senses.walker().config().body, senses.up());
        let offset = self.at(self.distance_to_nearest(hands(senses))) - senses.feet();
        let height = offset.dot(up);
        // A hop off a kerb is no leap for it, and its feet must have room to hang.
        let depth = senses.walker().config().ground.step_height.max(body.height - height);
        (CATCHING_HEIGHTS[0]..=CATCHING_HEIGHTS[1]).contains(&(height / body.height))
            && (offset - up * height).length() <= REACH * body.radius
            && senses.ground_under(senses.feet(), depth).is_none()
    }
}

/// They are level with the top of its head.
pub(super) fn hands(senses: &Senses<'_>) -> Vector {
    senses.feet() + senses.up() * senses.walker().config().body.height
}

/// Whether one that hangs and moves at `velocity` has its feet come to the ground in this tick.
pub(super) fn touches_down(senses: &Senses<'_>, velocity: Vector) -> bool {
    let depth = (-velocity.dot(senses.up()) * senses.dt()).max(0.0);
    is_coming_down(senses, velocity) && senses.ground_under(senses.feet(), depth + 0.01 * senses.scale()).is_some()
}
