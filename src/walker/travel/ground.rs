//! One tick on walkable ground: slopes, stairs and ledges.

use rapier3d::prelude::*;

use super::feet::{climb_speed, horizontal_share, step_onto};
use super::outcome::{Drive, Travel};
use crate::math::within;
use crate::walker::hits::Hits;
use crate::walker::motor::Motor;
use crate::walker::sense::{Footing, Obstacles, OpenGroundCache, Scope, Search, Surroundings, Underfoot};
use crate::walker::support::{Ground, Support};
use crate::walker::tick::Tick;

/// Slower than this over its ground, in units a second, a walker is not stepping onto anything.
const RESTING_SPEED: Real = 0.01;

pub enum OnGround {
    Stays(Travel),
    /// The ground runs out, and the walker leaves it going up at this speed.
    Leaves {
        rise: Real,
        /// Whether it is onto something steep, where it may soon find a footing again.
        is_scrambling: bool,
    },
}

#[inline]
pub(in crate::walker) fn move_on_ground(
    tick: &Tick,
    ground: &Ground,
    drive: &Drive,
    motor: &mut Motor,
    cache: &mut OpenGroundCache,
    hits: &mut Hits,
) -> OnGround {
    let share = horizontal_share(tick, ground, motor, drive);
    let wanted = motor.own() * share + motor.drift();
    let platform_velocity = motor.platform();
    let search_at = |velocity: Vector| Search::walking(tick, ground, velocity, platform_velocity);
    let mut search = search_at(wanted);
    let along_slope = wanted + tick.up * search.gradient.dot(wanted);
    let open = Underfoot::new(tick.view, ground.collider).filter(|it| cache.finds_clear(tick, Some(*it), along_slope));
    let footing = open.and_then(|open| search.on_open_ground(tick, open, cache));
    cache.forget_plane();
    cache.pass_time(tick.view, tick.body, &tick.config);
    if let Some(footing) = footing {
        return OnGround::Stays(step_onto(tick, &footing, Some(ground), &search, drive, motor));
    }
    if open.is_some() {
        cache.close();
    }

    let resting_on = (wanted.length() < RESTING_SPEED * tick.unit).then_some(ground.collider);
    let mut near = Surroundings::new(
        tick,
        Scope {
            walkers: false,
            only_walkers: false,
            unindexed: cache.begin_search(),
            resting_on,
            only: cache.has_only_ground().then_some(ground.collider),
        },
    );
    near.gather_for_tick(&search, wanted, cache.shortlist());
    let mut obstacles = Obstacles::new(tick, &search, wanted);
    obstacles.sense(&near);
    search = search_at(obstacles.clip_on_ground());
    let mut found = near.find_footing(&search);
    found.steep.inspect(|slope| obstacles.add_slope(slope, &search));
    let mut crease = obstacles.crease(&search, found.footing.as_ref());
    if let (Some(barrier), None) = (found.barrier, &crease) {
        obstacles.add_barrier(barrier);
        search = search_at(obstacles.clip_on_ground());
        found = near.find_footing(&search);
        crease = obstacles.crease(&search, found.footing.as_ref());
    }
    if search.velocity != wanted {
        lose_speed_to_walls(wanted, search.velocity, share, drive, motor);
    }

    let clipped = search.velocity;
    if let Some(crease) = crease {
        search.velocity = crease.centred(tick, search.velocity);
        found.footing = Some(crease.footing);
    }
    let mut travel = match found.footing {
        Some(mut footing) => {
            if resting_on == Some(footing.collider) {
                steady_on_edge(tick, &search, &mut footing);
            }
            step_onto(tick, &footing, Some(ground), &search, drive, motor)
        }
        None => match found.barrier {
            Some(barrier) => {
                let backs_out = search.velocity.dot(barrier.normal) > 0.0;
                keep_footing(tick, ground, if backs_out { search.velocity } else { Vector::ZERO }, drive, motor)
            }
            None => {
                let is_scrambling = found.steep.is_some_and(|face| face.height > search.ground_height - tick.step)
                    || obstacles.is_against_slope();
                return OnGround::Leaves { rise: search.gradient.dot(search.velocity), is_scrambling };
            }
        },
    };
    travel.velocity += tick.up * obstacles.brace(travel.velocity.dot(tick.up));
    travel.velocity -= tick.up * obstacles.excess_rise(travel.velocity);
    travel.velocity += tick.up * obstacles.excess_drop(travel.velocity);
    travel.shove = obstacles.shove();
    travel.is_crushed = obstacles.crush(Some(search.ground_height));
    obstacles.add_hits(clipped, Vector::ZERO, hits);
    OnGround::Stays(travel)
}

/// Rapier finds the rim of a round shape only roughly, and feet that rest on it must not wander with that.
fn steady_on_edge(tick: &Tick, search: &Search, footing: &mut Footing) {
    let is_edge = tick.flatten(footing.contact).length() > tick.skin();
    let is_near = (footing.height - search.ground_height).abs() < tick.tolerance();
    if is_edge && is_near && tick.mover(footing.body).is_none() {
        footing.height = search.ground_height;
    }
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

/// Stays on the plane of `ground`, where there is no better footing to be had.
fn keep_footing(tick: &Tick, ground: &Ground, velocity: Vector, drive: &Drive, motor: &Motor) -> Travel {
    let rise = within(tick.height_of(ground) * tick.inv_dt, climb_speed(tick, motor, drive));
    let climb = tick.gradient(ground.normal).dot(velocity);
    let point = ground.point + (motor.platform() + velocity + tick.up * climb) * tick.dt;
    let mut travel = Travel::new(velocity + tick.up * (rise + climb), Support::Ground(Ground { point, ..*ground }));
    travel.contact = Some(ground.point);
    travel
}
