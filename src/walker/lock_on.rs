//! Circling a target while facing it.

use rapier3d::prelude::Real;

use super::motor::Motor;
use super::steer::{Course, Handling, Plane};
use super::tick::Tick;
use crate::math::{Circle, TAU, closed_share, within};
use crate::{Error, Stick, Target};

/// How fast an error in the range closes, in 1/s.
const RANGE_GAIN: Real = 20.0;
/// The most error in the range that is made up, in units, so that a wall or a faster target builds up no debt.
const MOST_RANGE_ERROR: Real = 0.5;
/// The nearest that it closes in, in radii: room for itself and for a target like itself.
const NEAREST_RANGE: Real = 2.0;
/// The most that it goes round in a tick, in radians. Beyond it, a chord is nothing like the arc.
const MOST_ANGLE: Real = 1.0;
/// The fastest that it circles, in rad/s. Near the target a full stride would be a dizzying spin.
const FASTEST_CIRCLING: Real = TAU;

pub(super) struct Lock {
    pub target: Target,
    pub stick: Stick,
    /// The distance being held, or zero until it has been measured.
    pub range: Real,
}

impl Lock {
    /// `horizontal_share` is how much slopes and steps shorten the stride. The range must hold all the same.
    pub fn course(
        &mut self,
        tick: &Tick,
        motor: &Motor,
        handling: &Handling,
        horizontal_share: Real,
    ) -> Result<Course, Error> {
        self.target.validate(tick.handle)?;
        let missing = Error::TargetMissing(self.target.body().unwrap_or(tick.handle));
        let centre = self.target.position(tick.view).ok_or(missing)?;
        // From right under the target, any way out will do.
        let Some(circle) = Circle::through(tick.flatten(tick.feet - centre), tick.up)
            .or_else(|| Circle::through(-tick.facing * tick.skin(), tick.up))
        else {
            return Ok(Course::default());
        };
        let outward = circle.outward;
        let tangent = circle.tangent();
        let speed = handling.top_speed;
        let shift = self.target.coming_shift(tick.view, centre);
        let target_velocity = tick.flatten(shift * tick.inv_dt - motor.platform()) - motor.drift();
        let (range, closing) = self.hold_range(tick, circle.radius, self.stick.y() * speed);

        let speed_round = (motor.own() * horizontal_share - target_velocity).dot(tangent);
        let angle = within(speed_round * tick.dt / circle.radius, MOST_ANGLE);
        let chord = circle.offset_at(angle, circle.radius) - outward * circle.radius;
        let correction = (range - circle.radius) * closed_share(RANGE_GAIN, tick.dt);
        let radial = target_velocity.dot(outward) - closing + (chord.dot(outward) + correction) * tick.inv_dt;
        let radial = within(radial / horizontal_share, speed);
        let spare = (speed * speed - radial * radial).max(0.0).sqrt();
        let circling = within(self.stick.x() * speed, FASTEST_CIRCLING * circle.radius);
        let sideways = within(target_velocity.dot(tangent) / horizontal_share + circling, spare);

        let plane = Plane::new(tick.facing, tick.up);
        let outward = plane.project(outward);
        let tangent = plane.project(tangent);
        Ok(Course {
            yaw: handling.yaw_towards(-outward, angle),
            velocity: outward * radial + tangent * sideways,
            heading: tangent * self.stick.x() - outward * self.stick.y(),
            new_facing: None,
            priority: Some(outward),
        })
    }

    /// The range to be at now, and how much of the speed `closing` it can use in this tick.
    fn hold_range(&mut self, tick: &Tick, distance: Real, closing: Real) -> (Real, Real) {
        // While the stick changes the range, it is wherever the walker has got to.
        let is_held = self.range > 0.0 && closing == 0.0;
        let error = if is_held { within(self.range - distance, MOST_RANGE_ERROR * tick.unit) } else { 0.0 };
        let range = distance + error;
        let room = (range - NEAREST_RANGE * tick.radius).max(0.0);
        // Slow down in time to stop at the nearest range.
        let stoppable = tick.config.stride.braking.map_or(Real::MAX, |braking| (braking * room).sqrt());
        let closing = closing.min(stoppable).min(room * tick.inv_dt);
        self.range = range - closing * tick.dt;
        (range, closing)
    }
}
