//! The geometry of a rope or a zip line, and hanging from one by the hands.

use rapier3d::prelude::{ColliderHandle, Real, RigidBodyHandle, Vector};

use super::hold::is_coming_down;
use super::rebound::Rebound;
use super::stick::push;
use crate::packed::packed;
use crate::{CancelReason, Movement, SensedVolume, Senses, Surface, WalkerEvent, WalkerState};

/// It catches a line that is within this many radii of its axis, and from this share of its height up to the second.
const REACH: Real = 1.8;
const CATCHING_HEIGHTS: [Real; 2] = [0.6, 1.15];

/// The long axis of a sensor's box.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub collider: ColliderHandle,
    pub body: Option<RigidBodyHandle>,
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
            body: sensor.parent(),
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

/// Reaching for lines, from the air or the water.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Reach {
    /// The line that it has come off, which it would otherwise catch again on its way down.
    last: Option<ColliderHandle>,
    rebound: Rebound,
}

packed!(struct Reach { last, rebound });

impl Reach {
    /// A line whose surface `is_wanted`, if it is in reach and the walker means to take it.
    #[inline]
    pub fn find(
        &mut self,
        senses: &Senses<'_>,
        movement: &mut Movement<'_>,
        is_wanted: fn(&Surface) -> bool,
    ) -> Option<Line> {
        let is_thrown = self.rebound.pass_time(senses, movement);
        if senses.walker().is_grounded() {
            self.last = None;
            return None;
        }
        // One that has let go of the controls only falls past.
        let is_meant = (push(senses, movement).is_some() || movement.is_jump_held()) && !movement.is_crouch_held();
        (is_meant && !is_thrown && movement.allows_parkour()).then(|| self.search(senses, movement, is_wanted))?
    }

    #[inline(never)]
    fn search(
        &mut self,
        senses: &Senses<'_>,
        movement: &mut Movement<'_>,
        is_wanted: fn(&Surface) -> bool,
    ) -> Option<Line> {
        use WalkerState::{Falling, Jumping, Swimming, WallRunning, WallSliding};
        let state = senses.walker().state();
        let has_free_hands = matches!(state, Jumping | Falling | WallSliding | WallRunning | Swimming);
        if !has_free_hands && self.last.is_none() {
            return None;
        }
        let (mut caught, mut is_by_last) = (None, false);
        let outcome = senses.each_volume(|volume: SensedVolume<'_>| {
            let line = is_wanted(&volume.surface).then(|| Line::of(senses, volume.collider)).flatten();
            let line = line.filter(|line| line.is_in_reach(senses));
            match self.last == Some(volume.collider) {
                true => is_by_last = line.is_some(),
                false => caught = caught.or(line),
            }
        });
        outcome.unwrap_or_else(|error| movement.fail(error));
        self.last = self.last.filter(|_| is_by_last || matches!(state, Jumping | Falling));
        caught.filter(|_| has_free_hands)
    }

    /// Notes that it has caught `line`, which it was passing at `speed`.
    pub fn catch(&mut self, movement: &mut Movement<'_>, line: &Line, speed: Real) {
        self.last = Some(line.collider);
        // A press that was meant for the ground must not throw it off again.
        movement.take_jump();
        movement.announce(WalkerEvent::caught(speed.abs()));
    }

    pub fn cancel(&mut self, why: CancelReason, was_holding: bool) {
        *self = Self { last: None, rebound: self.rebound.after(why, was_holding) };
    }

    pub fn is_sane(&self) -> bool {
        self.rebound.is_sane()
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
