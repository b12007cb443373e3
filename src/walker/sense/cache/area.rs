//! A ball of space in which the feet may go anywhere that its boundaries allow.

use rapier3d::glamx::Vec3A;
use rapier3d::prelude::*;

use super::boundary::Boundaries;
use crate::math::turned;
use crate::walker::tick::Tick;

/// Where the feet will stay for the next moment, relative to where they are.
#[derive(Clone, Copy)]
pub struct Reach {
    pub centre: Vector,
    pub range: Real,
}

impl Reach {
    /// The space that the body could take up.
    pub(in crate::walker) fn space(&self, tick: &Tick) -> Aabb {
        let width = self.range + tick.half_width() + tick.tolerance();
        tick.column(self.centre, width, -self.range - tick.tolerance(), tick.height + self.range).aabb()
    }
}

/// It is kept in the ground's frame, so it goes along with a ship. In the air, that is the world's.
#[derive(Clone, Copy, Debug, PartialEq)]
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

    /// For feet that go from one point in the world to another.
    #[inline(always)]
    pub fn place_of(&self, pose: &Pose, from: Vec3A, to: Vec3A) -> Place {
        let offset_of = |point: Vec3A| {
            let relative = point - Vec3A::from(pose.translation);
            let local = if pose.rotation == Rotation::IDENTITY {
                relative
            } else {
                turned(pose.rotation.conjugate(), relative)
            };
            local - Vec3A::from(self.centre)
        };
        let end = offset_of(to);
        if end.length_squared() > self.range * self.range {
            Place::Outside
        } else if self.boundaries.is_empty() || self.boundaries.allow(offset_of(from), end, self.range) {
            Place::Clear
        } else {
            Place::PastBoundary
        }
    }
}
