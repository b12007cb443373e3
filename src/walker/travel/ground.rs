//! One tick on walkable ground: slopes, stairs and ledges.

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use super::feet::{climb_speed, horizontal_share, step_onto};
use super::outcome::{Drive, Travel};
use crate::math::within;
use crate::walker::motor::Motor;
use crate::walker::sense::{Obstacles, OpenGroundCache, Scope, Search, Surroundings};
use crate::walker::support::{Ground, Support};
use crate::walker::tick::Tick;

#[expect(clippy::large_enum_variant, reason = "it is returned once and never stored")]
pub enum OnGround {
    Stays(Travel),
    /// The ground runs out, and the walker leaves it going up at this speed.
    Leaves {
        rise: Real,
    },
}

#[inline]
pub(in crate::walker) fn move_on_ground(
    tick: &Tick,
    ground: &Ground,
    drive: &Drive,
    motor: &mut Motor,
    cache: &mut OpenGroundCache,
) -> OnGround {
    let share = horizontal_share(tick, ground, motor, drive);
    let wanted = motor.own() * share + motor.drift();
    let platform_velocity = motor.platform();
    let search_at = |velocity: Vector| Search::walking(tick, ground, velocity, platform_velocity);
    let mut search = search_at(wanted);
    let is_open = cache.finds_open(tick, ground, wanted);
    cache.pass_time(tick.dt);
    if is_open && let Some(footing) = search.on_open_ground(tick, ground.collider) {
        return OnGround::Stays(step_onto(tick, &footing, Some(ground), &search, drive, motor));
    }

    let region = search.region(tick).merged(&Obstacles::region(tick, wanted));
    let near = Surroundings::gather(tick, &region, Scope { walkers: false, unindexed: cache.begin_search() });
    let mut obstacles = Obstacles::sense(&near, &search, wanted);
    search = search_at(obstacles.clip_on_ground());
    let mut found = near.find_footing(&search);
    if let Some(barrier) = found.barrier {
        obstacles.add_barrier(barrier);
        search = search_at(obstacles.clip_on_ground());
        found = near.find_footing(&search);
    }
    if search.velocity != wanted {
        lose_speed_to_walls(wanted, search.velocity, share, drive, motor);
    }

    let mut travel = match found.footing {
        Some(footing) => step_onto(tick, &footing, Some(ground), &search, drive, motor),
        None if found.barrier.is_some() => stand_still(tick, ground, drive, motor),
        None => return OnGround::Leaves { rise: search.gradient.dot(search.velocity) },
    };
    travel.velocity -= tick.up * obstacles.excess_rise(travel.velocity);
    travel.shove = obstacles.shove();
    travel.is_crushed = obstacles.crush(Some(search.ground_height));
    obstacles.add_hits(search.velocity, Vector::ZERO, &mut travel.hits);
    OnGround::Stays(travel)
}

fn lose_speed_to_walls(wanted: Vector, clipped: Vector, horizontal_share: Real, drive: &Drive, motor: &mut Motor) {
    if drive.is_momentum {
        motor.set_own((clipped - motor.drift()) / horizontal_share);
    } else {
        // A wall stops a shove for good, but the legs keep trying.
        let kept = motor.own().length() * clipped.length() / wanted.length();
        motor.limit_own(kept.max(drive.speed_limit));
    }
}

fn stand_still(tick: &Tick, ground: &Ground, drive: &Drive, motor: &Motor) -> Travel {
    let rise = within(tick.height_of(ground) * tick.inv_dt, climb_speed(tick, motor, drive));
    let point = ground.point + motor.platform() * tick.dt;
    let mut travel = Travel::new(tick.up * rise, Support::Ground(Ground { point, ..*ground }));
    travel.contact = Some(ground.point);
    travel
}
