//! Knowing where a target will be after the coming step.

use rapier3d::prelude::{Real, Vector};

use super::guide::MotionTick;
use crate::check::is_sane;
use crate::{Error, Target};

/// A target that is this far off its course, in length units a second, has been teleported.
const TELEPORT_SPEED: Real = 25.0;
/// A point that the game moves no faster than this is followed exactly, from its first move.
const FOLLOWING_SPEED: Real = 10.0;

/// Where a target is, and where it is going.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub now: Vector,
    /// Its move over the coming step.
    pub shift: Vector,
    /// How far it was teleported since the last tick.
    pub jump: Vector,
    pub is_lost: bool,
    /// How far from its due place it was found, which shows how it accelerates.
    pub miss: Vector,
}

/// What the game has done with a point since the last tick.
pub(super) enum PointMove {
    /// Little, or much the same as in the tick before, so it can be followed exactly.
    Steady(Vector),
    Sudden(Vector),
    /// It is somewhere else altogether.
    Far,
}

/// A body's velocity does not tell its coming move: gravity adds to it, and its own controller may not have been
/// updated yet. Those errors repeat from tick to tick, so the tracker learns them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Tracker {
    target: Target,
    /// Whether the last target that was set was refused for not being finite.
    refused: bool,
    last: Option<Trace>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Trace {
    /// Where its velocity said that it would be by now, or its last known place once it is lost.
    due: Vector,
    /// How far from its due place it was found, last tick. There is none if ticks have been missed since.
    miss: Option<Vector>,
}

impl Tracker {
    pub fn new(target: Target) -> Self {
        Self { target, refused: false, last: None }
    }

    pub fn target(&self) -> Target {
        self.target
    }

    #[inline]
    pub fn fixed_point(&self) -> Option<Vector> {
        if let (Target::Point(point), false) = (self.target, self.refused) { Some(point) } else { None }
    }

    /// The same target for another run. It keeps the last known place of one that is gone.
    pub fn rewound(mut self) -> Self {
        self.forget_motion();
        self
    }

    /// Returns whether this is another target, as opposed to the same one again.
    #[inline]
    pub fn set_target(&mut self, target: Target) -> bool {
        self.refused = !target.is_finite();
        let changed = !self.refused && target != self.target;
        if changed {
            *self = Self::new(target);
        }
        changed
    }

    /// Like [`set_target`](Self::set_target), but one point in place of another is that point, moved.
    pub fn move_target(&mut self, target: Target) -> bool {
        let (Target::Point(old), Target::Point(_), true) = (self.target, target, target.is_finite()) else {
            return self.set_target(target);
        };
        if target != self.target {
            self.last.get_or_insert(Trace { due: old, miss: None });
        }
        self.target = target;
        self.refused = false;
        false
    }

    /// How a point has been [moved](Self::move_target), if it ever was. Call this once a tick.
    #[inline]
    pub fn take_point_move(&mut self, tick: &MotionTick) -> Option<PointMove> {
        let point = self.fixed_point()?;
        let last = self.last.as_mut()?;
        let moved = point - std::mem::replace(&mut last.due, point);
        let earlier = last.miss.replace(moved).unwrap_or_default();
        Some(match moved {
            _ if tick.is_fresh => PointMove::Far,
            _ if tick.went_along_with(moved) => PointMove::Sudden(moved),
            _ if repeats(moved, earlier) || is_within(tick, moved, FOLLOWING_SPEED) => PointMove::Steady(moved),
            _ if is_within(tick, moved, TELEPORT_SPEED) => PointMove::Sudden(moved),
            _ => PointMove::Far,
        })
    }

    pub fn shift_origin(&mut self, offset: Vector) {
        if let Target::Point(point) = &mut self.target {
            *point += offset;
        }
        if let Some(last) = &mut self.last {
            last.due += offset;
        }
    }

    /// Forgets how the target was moving, as ticks have been missed.
    fn forget_motion(&mut self) {
        if let Some(last) = &mut self.last {
            last.miss = None;
        }
    }

    /// Call this once a tick.
    #[inline(always)]
    pub fn sight(&mut self, tick: &MotionTick) -> Result<Sighting, Error> {
        let (view, follower) = (tick.view, tick.handle);
        if tick.is_fresh {
            self.forget_motion();
        }
        let still = |now| Sighting { now, shift: Vector::ZERO, jump: Vector::ZERO, is_lost: false, miss: Vector::ZERO };
        let handle = match self.target {
            _ if self.refused => return Err(Error::InvalidIntent { setter: "set_target", allowed: "finite" }),
            Target::Point(point) => return Ok(still(point)),
            Target::Body(body) | Target::OnBody(body, _) if body == follower => return Err(Error::TargetIsSelf(body)),
            Target::Body(body) | Target::OnBody(body, _) => body,
        };
        let Some(now) = self.target.position(view).filter(|now| is_sane(*now)) else {
            let last = self.last.ok_or(Error::TargetMissing(handle))?;
            return Ok(Sighting { is_lost: true, ..still(last.due) });
        };
        let shift = self.target.coming_shift(view, now);
        let (miss, earlier) = self.last.and_then(|last| Some((now - last.due, last.miss?))).unwrap_or_default();
        self.last = Some(Trace { due: now + shift, miss: Some(miss) });

        let repeats = repeats(miss, earlier);
        let teleported = !repeats && !is_within(tick, miss, TELEPORT_SPEED);
        Ok(Sighting {
            shift: if repeats { shift + miss } else { shift },
            jump: if teleported { miss } else { Vector::ZERO },
            miss,
            ..still(now)
        })
    }

    pub fn is_sane(&self) -> bool {
        self.target.is_finite() && self.last.is_none_or(|last| is_sane(last.due) && last.miss.is_none_or(is_sane))
    }
}

#[inline]
fn repeats(change: Vector, earlier: Vector) -> bool {
    change.distance_squared(earlier) < 0.25 * change.length_squared()
}

/// Whether `speed`, in length units a second, would make `change` in a tick.
#[inline]
fn is_within(tick: &MotionTick, change: Vector, speed: Real) -> bool {
    let most = speed * tick.view.parameters.length_unit * tick.view.dt;
    change.length_squared() <= most * most
}
