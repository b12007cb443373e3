//! Circling a target while facing it.

use rapier3d::prelude::Real;

use super::intent::Steering;
use super::turn::Course;
use super::{Tick, Walker};

use crate::math::{Circle, closed_share, within};
use crate::{Error, Stick, Target};

/// How fast an error in the range closes, in 1/s.
const RANGE_GAIN: Real = 20.0;

impl Walker {
    pub(super) fn circle_target(&mut self, tick: &Tick, target: Target, stick: Stick) -> Result<Course, Error> {
        target.validate(self.body)?;
        let body = target.body();
        let centre = target.position(tick.view).ok_or(Error::TargetMissing(body.unwrap_or(self.body)))?;
        // From right under the target, any way out will do.
        let Some(circle) = Circle::through(tick.flatten(tick.feet - centre), tick.up)
            .or_else(|| Circle::through(-tick.facing * tick.skin(), tick.up))
        else {
            return Ok(Course::default());
        };
        let (outward, tangent, speed) = (circle.outward, circle.tangent(), self.top_speed());
        let shift = target.coming_shift(tick.view, centre);
        let drift = tick.flatten(shift * tick.inv_dt - self.memory.carry);
        let (range, closing) = self.hold_range(tick, circle.radius, stick.y() * speed);

        // Slopes and steps shorten the stride, but the range must hold all the same.
        let pace = self.pace(tick, self.memory.velocity);
        let round = (self.memory.velocity * pace - drift).dot(tangent);
        let angle = within(round * tick.dt / circle.radius, 1.0);
        let chord = circle.offset_at(angle, circle.radius) - outward * circle.radius;
        let correction = (range - circle.radius) * closed_share(RANGE_GAIN, tick.dt);
        let radial =
            within((drift.dot(outward) - closing + (chord.dot(outward) + correction) * tick.inv_dt) / pace, speed);
        let spare = (speed * speed - radial * radial).max(0.0).sqrt();
        // Near the target a full stride would be a dizzying spin.
        let circling = within(stick.x() * speed, 2.0 * crate::math::PI * circle.radius);
        let sideways = within(drift.dot(tangent) / pace + circling, spare);

        Ok(Course {
            yaw: self.yaw_towards(tick, -outward, angle),
            velocity: outward * radial + tangent * sideways,
            heading: tangent * stick.x() - outward * stick.y(),
            swing: None,
            priority: Some(outward),
        })
    }

    /// The range to be at now, and how much of the speed `closing` it can use in this tick.
    fn hold_range(&mut self, tick: &Tick, distance: Real, closing: Real) -> (Real, Real) {
        let Steering::LockOn { range, .. } = &mut self.intent.steering else { return (distance, 0.0) };
        // A wall or a faster target must not build up a debt.
        let now = if *range > 0.0 { distance + within(*range - distance, 0.5 * tick.unit) } else { distance };
        // While the stick changes the range, it is wherever the walker has got to.
        let now = if closing == 0.0 { now } else { distance };
        let nearest = (2.0 * tick.radius).min(now);
        // Slow down in time to stop at the nearest range.
        let braking = self.config.stride.braking.map_or(Real::MAX, |braking| (braking * (now - nearest)).sqrt());
        let closing = closing.min(braking).min((now - nearest) * tick.inv_dt);
        *range = now - closing * tick.dt;
        (now, closing)
    }
}
