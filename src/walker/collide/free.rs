//! One tick at a velocity that an ability has chosen, with no gravity.

use rapier3d::prelude::*;

use super::slide::Slide;
use super::travel::{Drive, Travel};
use crate::walker::config::tolerances::STEP_SPEED;
use crate::walker::sense::{GroundQuery, SenseCache, Stance, velocity_on_boarding};
use crate::walker::state::{HeldBy, HitList};

pub fn move_freely(
    stance: &Stance,
    wanted: Vector,
    drive: &Drive,
    cache: &mut SenseCache,
    hits: &mut HitList,
) -> Travel {
    let mut slide = Slide::new(stance, GroundQuery::falling(stance, wanted, drive.platform), wanted, drive);
    if let Some(scope) = cache.scope_in_air(stance, wanted + drive.platform) {
        slide.run_in_air(scope, cache);
    }
    let mut velocity = slide.clipped.velocity;
    let mut vertical = velocity.dot(stance.up);
    let floor = slide.footing();
    if let Some(floor) = &floor {
        // The feet are not solid, so keeping them out of the floor is our job. Rising over a step is not momentum.
        let floor_rise = (velocity_on_boarding(stance, floor, drive.platform) - drive.platform).dot(stance.up);
        let over_floor = floor_rise + (floor.height * stance.inv_dt).min(wanted.length().max(STEP_SPEED * stance.unit));
        velocity += stance.up * (over_floor - vertical).max(0.0);
        vertical = vertical.max(0.0);
    }
    let own = stance.flatten(velocity);
    let mut travel = Travel { own, vertical, ..Travel::new(velocity + slide.clipped.nudge, HeldBy::Ability, drive) };
    slide.describe(floor.map(|floor| floor.height), Vector::ZERO, &mut travel, hits);
    travel
}
