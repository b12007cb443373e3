//! One tick at a velocity that an ability has chosen, with no gravity.

use rapier3d::prelude::*;

use super::feet::SLOWEST_CLIMB;
use super::outcome::Travel;
use super::sweep::Sweep;
use crate::walker::hits::Hits;
use crate::walker::motor::Motor;
use crate::walker::sense::OpenGroundCache;
use crate::walker::support::Support;
use crate::walker::tick::Tick;

pub(in crate::walker) fn move_freely(
    tick: &Tick,
    wanted: Vector,
    motor: &mut Motor,
    cache: &mut OpenGroundCache,
    hits: &mut Hits,
) -> Travel {
    let mut sweep = Sweep::new(tick, wanted, motor.platform());
    sweep.run(tick, cache);
    let mut velocity = sweep.clipped.velocity;
    let mut rise = velocity.dot(tick.up);
    if let Some(footing) = sweep.footing {
        // The feet are not solid, so keeping them out of the floor is our job. Rising over a step is not momentum.
        let over_floor = (footing.height * tick.inv_dt).min(wanted.length().max(SLOWEST_CLIMB * tick.unit));
        velocity += tick.up * (over_floor - rise).max(0.0);
        rise = rise.max(0.0);
    }
    motor.set_own(tick.flatten(velocity));
    motor.set_vertical(rise);
    motor.set_coasting(true);

    let mut travel = Travel::new(velocity + sweep.clipped.nudge, Support::Ability);
    sweep.describe(Vector::ZERO, &mut travel, hits);
    travel
}
