//! A ball of space in which the feet may go anywhere that its boundaries allow.

use rapier3d::glamx::Vec3A;
use rapier3d::prelude::*;

use super::boundary::Boundaries;
use super::hindrances::distance_kept;
use crate::math::turned;
use crate::walker::tick::Tick;

/// The area is this many times as long as the coming path, and this many units more. With less, a walker that turns
/// or speeds up would leave it early.
const PATH_MARGIN: Real = 1.1;
const LEAST_RANGE: Real = 0.1;

/// Where the feet will stay for the next moment, relative to where they are.
#[derive(Clone, Copy)]
pub struct Reach {
    pub centre: Vector,
    pub range: Real,
}

impl Reach {
    /// Round the path of the coming `seconds`, which bends if the walker is falling.
    pub(in crate::walker) fn along(tick: &Tick, velocity: Vector, is_falling: bool, seconds: Real) -> Self {
        let fall = if is_falling { tick.gravity * (0.5 * seconds) } else { Vector::ZERO };
        let centre = (velocity + fall) * (0.5 * seconds);
        Self { centre, range: PATH_MARGIN * centre.length() + LEAST_RANGE * tick.unit }
    }

    /// The space that the body could take up.
    pub(in crate::walker) fn space(&self, tick: &Tick) -> Aabb {
        let width = self.range + distance_kept(tick);
        tick.column(self.centre, width, -self.range - tick.tolerance(), tick.height + self.range).aabb()
    }
}

/// It is kept in the ground's frame, so it goes along with a ship. In the air, that is the world's.
#[derive(Clone, Copy, Debug, Default)]
pub struct Area {
    pub centre: Vector,
    pub range: Real,
    pub boundaries: Boundaries,
}

/// Where a tick's move is.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Clear,
    /// In the area, but near something.
    PastBoundary,
    Outside,
}

impl Area {
    pub(in crate::walker) fn new(tick: &Tick, frame: &Pose, reach: Reach, boundaries: Boundaries) -> Self {
        let centre = frame.append_translation(-tick.feet).inverse_transform_point(reach.centre);
        Self { centre, range: reach.range, boundaries }
    }

    pub(in crate::walker) fn reach(&self, tick: &Tick, frame: &Pose) -> Reach {
        Reach { centre: frame.append_translation(-tick.feet) * self.centre, range: self.range }
    }

    /// Where a point in the world is, from its centre and in its `frame`.
    #[inline(always)]
    pub fn offset_of(&self, frame: &Pose, point: Vec3A) -> Vec3A {
        let relative = point - Vec3A::from(frame.translation);
        let is_turned = frame.rotation != Rotation::IDENTITY;
        (if is_turned { turned(frame.rotation.conjugate(), relative) } else { relative }) - Vec3A::from(self.centre)
    }

    /// For feet that go from one point in the world to another.
    #[inline(always)]
    pub fn place_of(&self, frame: &Pose, from: Vec3A, to: Vec3A) -> Place {
        let end = self.offset_of(frame, to);
        if end.length_squared() > self.range * self.range {
            Place::Outside
        } else if self.boundaries == Boundaries::EVERYWHERE || self.allows(self.offset_of(frame, from), end) {
            Place::Clear
        } else {
            Place::PastBoundary
        }
    }

    /// Whether a point in the world is past a boundary.
    #[inline(always)]
    pub fn hinders(&self, frame: &Pose, point: Vec3A) -> bool {
        self.boundaries != Boundaries::EVERYWHERE && !self.boundaries.allow(self.offset_of(frame, point), self.range)
    }

    #[inline(never)]
    fn allows(&self, start: Vec3A, end: Vec3A) -> bool {
        self.boundaries.allow(end, self.range) && self.boundaries.allow(start, self.range)
    }
}
