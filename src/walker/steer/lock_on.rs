//! Circling a target while facing it.

use rapier3d::prelude::Real;

use super::course::{Course, Handling};
use crate::math::{Circle, LevelAxes, TAU, closed_share, within};
use crate::walker::sense::Stance;
use crate::walker::state::Motor;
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

pub struct Lock {
    pub target: Target,
    pub stick: Stick,
    /// The distance being held, or zero until it has been measured.
    pub range: Real,
}

impl Lock {
    /// `horizontal_share` is how much slopes and steps shorten the stride. The range must hold all the same.
    pub fn course(
        &mut self,
        stance: &Stance,
        motor: &Motor,
        handling: &Handling,
        horizontal_share: Real,
    ) -> Result<Course, Error> {
        self.target.validate(stance.handle)?;
        let missing = Error::TargetMissing(self.target.body().unwrap_or(stance.handle));
        let centre = self.target.position(stance.view).ok_or(missing)?;
        // From right under the target, any way out will do.
        let Some(circle) = Circle::through(stance.flatten(stance.feet - centre), stance.up)
            .or_else(|| Circle::through(-stance.facing * stance.skin(), stance.up))
        else {
            return Ok(Course::default());
        };
        let outward = circle.outward;
        let tangent = circle.tangent();
        let speed = handling.top_speed;
        let shift = self.target.coming_shift(stance.view, centre);
        let target_velocity = stance.flatten(shift * stance.inv_dt - motor.platform()) - motor.drift();
        let (range, closing) = self.hold_range(stance, circle.radius, self.stick.y() * speed);

        let speed_round = (motor.own() * horizontal_share - target_velocity).dot(tangent);
        let angle = within(speed_round * stance.dt / circle.radius, MOST_ANGLE);
        let chord = circle.offset_at(angle, circle.radius) - outward * circle.radius;
        let correction = (range - circle.radius) * closed_share(RANGE_GAIN, stance.dt);
        let radial = target_velocity.dot(outward) - closing + (chord.dot(outward) + correction) * stance.inv_dt;
        let radial = within(radial / horizontal_share, speed);
        let spare = (speed * speed - radial * radial).max(0.0).sqrt();
        let circling = within(self.stick.x() * speed, FASTEST_CIRCLING * circle.radius);
        let sideways = within(target_velocity.dot(tangent) / horizontal_share + circling, spare);

        let axes = LevelAxes::new(stance.facing, stance.up);
        let outward = axes.project(outward);
        let tangent = axes.project(tangent);
        Ok(Course {
            yaw: handling.yaw_towards(-outward, angle),
            velocity: outward * radial + tangent * sideways,
            heading: tangent * self.stick.x() - outward * self.stick.y(),
            new_facing: None,
            priority: Some(outward),
            is_pivot: false,
        })
    }

    /// The range to be at now, and how much of the speed `closing` it can use in this tick.
    fn hold_range(&mut self, stance: &Stance, distance: Real, closing: Real) -> (Real, Real) {
        // While the stick changes the range, it is wherever the walker has got to.
        let is_held = self.range > 0.0 && closing == 0.0;
        let error = if is_held { within(self.range - distance, MOST_RANGE_ERROR * stance.unit) } else { 0.0 };
        let range = distance + error;
        let room = (range - NEAREST_RANGE * stance.radius).max(0.0);
        // Slow down in time to stop at the nearest range.
        let stoppable = stance.config.stride.braking.map_or(Real::MAX, |braking| (braking * room).sqrt());
        let closing = closing.min(stoppable).min(room * stance.inv_dt);
        self.range = range - closing * stance.dt;
        (range, closing)
    }
}
