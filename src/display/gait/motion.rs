//! The smooth figures that a blend tree takes.

use rapier3d::prelude::*;

use super::landing::time_to_land;
use crate::Senses;
use crate::display::carriage::Carriage;
use crate::display::smoothing::share_closed;
use crate::math::{atan2, capped, flatten, unit_signed_angle};

/// Each figure is smoothed over this many seconds.
const VELOCITY_TIME: Real = 0.03;
const ACCELERATION_TIME: Real = 0.1;
const TURN_TIME: Real = 0.05;
/// Steps are smoothed into a slope twice, each time over this many units of travel, and at least this many seconds.
const SLOPE_LENGTH: Real = 0.25;
const SLOPE_TIME: Real = 0.1;
/// The pace that turns that length into a time is at least this, in units a second, so that it settles at rest.
const LEAST_PACE: Real = 0.6;
/// The steepest slope that is reported, as a rise over run.
const STEEPEST: Real = 2.0;
/// It leans by half the most at this acceleration, in units/s².
const HALF_LEAN: Real = 8.0;
/// A landing is looked for again after this many seconds.
const LANDING_INTERVAL: Real = 0.1;

/// How a walker moves past its ground or its hold, in its own time. No figure jumps at a step.
///
/// Vectors are in its own frame: +X is to its right, +Y is up and −Z is ahead. Angles are in radians.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct GaitMotion {
    /// In m/s. Stairs count as a slope.
    pub velocity: Vector,
    /// In m/s². A take-off and a landing are left out.
    pub acceleration: Vector,
    /// In rad/s, positive to the left. The turn of a ship is left out.
    pub turn_rate: Real,
    /// How far it leans forwards into its acceleration.
    pub lean_ahead: Real,
    /// How far it leans to its right.
    pub lean_right: Real,
    /// How steeply its ground rises ahead.
    pub slope_ahead: Real,
    /// How steeply that rises to its right.
    pub slope_right: Real,
    /// In seconds, if it is in the air and will land within three.
    pub time_to_land: Option<Real>,
}

/// The smoothed figures, along the world's axes.
#[derive(Clone, Copy, Debug, Default)]
pub struct MotionFilter {
    carriage: Carriage,
    /// As they were in the last tick. There is no facing before the first.
    facing: Option<Vector>,
    was_grounded: bool,
    pub velocity: Vector,
    acceleration: Vector,
    pub turn_rate: Real,
    /// The level vector up the slope, whose length is its rise over run, after each stage of smoothing.
    gradients: [Vector; 2],
    time_to_land: Option<Real>,
    next_look_in: Real,
}

impl MotionFilter {
    pub fn gradient(&self) -> Vector {
        self.gradients[1]
    }

    /// Takes in a tick of `dt` seconds at a `velocity` past the ground, both in the walker's own time.
    pub fn advance(&mut self, senses: &Senses<'_>, facing: Vector, velocity: Vector, dt: Real) {
        let (walker, up) = (senses.walker(), senses.up());
        let (carried, has_new_frame) = self.carriage.follow(walker, senses.view());
        let last_facing = self.facing.replace(facing);
        let mut last_heading = last_facing.unwrap_or(facing);
        if carried != Rotation::IDENTITY {
            let [first, second] = &mut self.gradients;
            for vector in [&mut self.velocity, &mut self.acceleration, first, second, &mut last_heading] {
                *vector = carried * *vector;
            }
        }
        let turn = unit_signed_angle(flatten(last_heading, up).normalize_or(facing), facing, up);
        self.turn_rate += (turn / dt - self.turn_rate) * share_closed(TURN_TIME, dt);

        let is_grounded = walker.is_grounded();
        let has_changed_footing = std::mem::replace(&mut self.was_grounded, is_grounded) != is_grounded;
        self.smooth_slope(senses, velocity, has_changed_footing, last_facing.is_none(), dt);
        let level = flatten(velocity, up);
        let velocity = if is_grounded { level + up * self.gradient().dot(level) } else { velocity };
        if has_new_frame || last_facing.is_none() {
            self.velocity = velocity;
        } else if has_changed_footing {
            self.velocity += up * (velocity - self.velocity).dot(up);
        }
        let change = (velocity - self.velocity) * share_closed(VELOCITY_TIME, dt);
        self.velocity += change;
        self.acceleration += (change / dt - self.acceleration) * share_closed(ACCELERATION_TIME, dt);
        self.look_for_landing(senses, velocity, dt);
    }

    fn smooth_slope(&mut self, senses: &Senses<'_>, velocity: Vector, has_landed: bool, is_first: bool, dt: Real) {
        let (up, unit) = (senses.up(), senses.scale());
        let (way, pace) = flatten(velocity, up).normalize_and_length();
        let smoothing_pace = pace.max(LEAST_PACE * unit);
        let mut passed_on = Vector::ZERO;
        if let Some(ground) = senses.walker().ground().filter(|ground| ground.walkable) {
            let gradient = -flatten(ground.normal, up) / ground.normal.dot(up).max(STEEPEST.recip());
            if is_first {
                self.gradients = [gradient; 2];
            }
            // What the surface does not explain is a step.
            let step = if has_landed { 0.0 } else { velocity.dot(up) - gradient.dot(way) * pace };
            passed_on = gradient + way * (step / smoothing_pace);
        }
        let share = share_closed((SLOPE_LENGTH * unit / smoothing_pace).max(SLOPE_TIME), dt);
        for gradient in &mut self.gradients {
            *gradient = flatten(gradient.lerp(passed_on, share), up);
            passed_on = *gradient;
        }
        self.gradients[1] = capped(self.gradients[1], STEEPEST);
    }

    fn look_for_landing(&mut self, senses: &Senses<'_>, velocity: Vector, dt: Real) {
        use crate::WalkerState::{Falling, Jumping, Stunned};
        let walker = senses.walker();
        if walker.is_grounded() || !matches!(walker.state(), Jumping | Falling | Stunned) {
            (self.time_to_land, self.next_look_in) = (None, 0.0);
        } else if self.next_look_in <= 0.0 {
            (self.time_to_land, self.next_look_in) = (time_to_land(senses, velocity), LANDING_INTERVAL);
        } else {
            self.time_to_land = self.time_to_land.map(|seconds| (seconds - dt).max(0.0));
            self.next_look_in -= dt;
        }
    }

    /// For a walker of this `unit` with this way `up`.
    pub fn report(&self, up: Vector, unit: Real, max_lean: Real) -> GaitMotion {
        let Some(facing) = self.facing else { return GaitMotion::default() };
        let right = facing.cross(up);
        let own = |vector: Vector| Vector::new(vector.dot(right), vector.dot(up), -vector.dot(facing));
        let level = flatten(self.acceleration, up);
        let lean = level * (max_lean / (level.length() + HALF_LEAN * unit));
        GaitMotion {
            velocity: own(self.velocity),
            acceleration: own(self.acceleration),
            turn_rate: self.turn_rate,
            lean_ahead: lean.dot(facing),
            lean_right: lean.dot(right),
            slope_ahead: atan2(self.gradient().dot(facing), 1.0),
            slope_right: atan2(self.gradient().dot(right), 1.0),
            time_to_land: self.time_to_land,
        }
    }
}
