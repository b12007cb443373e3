//! Where to aim, to meet a target.

use rapier3d::prelude::*;

use crate::math::{flatten, intercept};
use crate::motion::guide::MotionTick;
use crate::motion::tracker::Sighting;

/// A dynamic body that is slower than the plane is led by no more than this many seconds. It may do anything meanwhile.
const LONGEST_GUESS: Real = 1.5;
/// How far below its due place a steady target can be found, as a share of gravity × dt². One that falls freely is over
/// a half below, and one that a controller holds up is above.
const MOST_SAG: Real = 0.3;
/// The ground is looked for from this far above the target, in length units, as it may be standing on that.
const GROUND_CLEARANCE: Real = 0.1;

/// A target, as the plane sees it.
pub struct RelativeTarget {
    pub offset: Vector,
    /// As much of its velocity as can be trusted to last.
    velocity: Vector,
    body: Option<RigidBodyHandle>,
}

impl RelativeTarget {
    pub fn still(offset: Vector) -> Self {
        Self { offset, velocity: Vector::ZERO, body: None }
    }

    /// `project` leaves out what the flight cannot follow.
    #[inline]
    pub fn seen(
        tick: &MotionTick,
        offset: Vector,
        target: &Sighting,
        body: Option<RigidBodyHandle>,
        project: impl Fn(Vector) -> Vector,
    ) -> Self {
        if target.shift == Vector::ZERO {
            return Self::still(offset);
        }
        let view = tick.view;
        let (down, pull) = view.gravity.normalize_and_length();
        let sag = target.miss.dot(down) / (pull * view.dt * view.dt);
        // What hops, bounces or falls will be going another way long before the plane gets there.
        let is_steady = pull == 0.0 || (-1.0..MOST_SAG).contains(&sag);
        let shift = if is_steady { target.shift } else { flatten(target.shift, down) };
        Self { offset, velocity: project(shift) / view.dt, body }
    }

    pub fn is_still(&self) -> bool {
        self.body.is_none()
    }

    /// The offset to fly towards, for a plane at `position` and `speed`.
    #[inline]
    pub fn aim(&self, tick: &MotionTick, up: Vector, position: Vector, speed: Real) -> Vector {
        if self.is_still() { self.offset } else { self.offset + self.lead(tick, up, position + self.offset, speed) }
    }

    /// How far ahead of the target, which is at `place`, to aim.
    #[inline(never)]
    fn lead(&self, tick: &MotionTick, up: Vector, place: Vector, speed: Real) -> Vector {
        let view = tick.view;
        let mut lead = intercept(self.offset, self.velocity, speed) - self.offset;
        let is_dynamic = self.body.and_then(|body| view.bodies.get(body)).is_some_and(RigidBody::is_dynamic);
        if is_dynamic && self.velocity.length_squared() < speed * speed {
            lead = lead.clamp_length_max(self.velocity.length() * LONGEST_GUESS);
        }
        let clearance = GROUND_CLEARANCE * view.parameters.length_unit;
        if lead.dot(up) >= -clearance {
            return lead;
        }
        let ground = QueryFilter { exclude_rigid_body: self.body, ..QueryFilter::only_fixed().exclude_sensors() };
        let hit = view.queries(ground).cast_ray(&Ray::new(place + up * clearance, lead), 1.0, true);
        // Aiming at the ground itself would fly the plane into it, so the lead then keeps the target's present height.
        if hit.is_some() { flatten(lead, up) } else { lead }
    }
}
