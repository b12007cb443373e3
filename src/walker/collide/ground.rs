//! One tick on walkable ground: slopes, stairs and ledges.

use rapier3d::prelude::*;

use super::contacts::Contacts;
use super::feet::{climb_speed, horizontal_share, step_onto};
use super::slide::Slide;
use super::solver::solve_rise;
use super::travel::{Drive, Travel};
use crate::math::{capped, within};
use crate::walker::config::tolerances::{BRACING_SPEED, REST_SPEED, STEP_SPEED};
use crate::walker::sense::{Foothold, Footing, GroundAnswer, GroundQuery, Scope, SenseCache, Stance, pushes};
use crate::walker::state::{Ground, HeldBy, HitList};

/// Feet that make less than this share of their way down are being held up.
const CAUGHT_SHARE: Real = 0.1;

pub enum OnGround {
    Stays(Travel),
    /// The ground runs out, and the walker leaves it with this `own` velocity, going up at `rise`.
    Leaves {
        own: Vector,
        rise: Real,
        /// Whether it is onto something steep, where it may soon find a footing again.
        is_slipping: bool,
    },
}

/// The move, if it needs no search for contacts.
#[inline(always)]
pub fn move_on_open_ground<'a>(
    stance: &'a Stance<'a>,
    ground: &Foothold<'a>,
    drive: &Drive,
    cache: &mut SenseCache,
) -> Option<Travel> {
    if stance.is_flat() || stance.load_lift.is_some() || drive.is_exact {
        cache.open.go_without();
        return None;
    }
    let (velocity, _) = level_velocity(stance, ground, drive);
    let footing = cache.open.footing(stance, ground, velocity, drive.platform)?;
    // Another walker may be pressing its feet into the ground, which it must brace against.
    let is_pressed = ground.height > stance.tolerance() && pushes::lift(stance) > 0.0;
    // Feet that are still coming down a step may meet an edge that a survey has left below them.
    let is_coming_down = ground.height < -stance.tolerance();
    if is_pressed || is_coming_down {
        return None;
    }
    Some(step_onto(stance, footing, Some(ground), velocity, drive))
}

/// The level velocity that the walker wants, and the share of its own that is in that.
#[inline(always)]
fn level_velocity(stance: &Stance, ground: &Foothold, drive: &Drive) -> (Vector, Real) {
    let share = horizontal_share(stance, ground, drive);
    (drive.own * share + drive.drift, share)
}

#[inline(never)]
pub fn move_on_ground<'a>(
    stance: &'a Stance<'a>,
    ground: &Foothold,
    mut drive: Drive,
    cache: &mut SenseCache,
    hits: &mut HitList,
) -> OnGround {
    let is_by_ground = || stance.is_within(ground.underfoot.collider, stance.up * ground.height, stance.radius);
    // A search would take the underside of a hollow press for ground.
    if stance.is_flat() && is_by_ground() {
        return OnGround::Stays(keep_footing(stance, ground, drive.drift, &Drive { own: Vector::ZERO, ..drive }));
    }
    let (wanted, share) = level_velocity(stance, ground, &drive);
    let query = GroundQuery::walking(stance, ground, wanted, drive.platform);
    let is_resting = wanted.length() < REST_SPEED * stance.unit;
    let only_ground = cache.open.has_only_ground();
    let scope = Scope {
        ground: Some(ground.underfoot.handle),
        only_ground,
        is_resting,
        walkers: drive.is_exact,
        only_walkers: false,
    };
    let mut slide = Slide::new(stance, query, wanted, &drive);
    slide.run(scope, cache, &|velocity| GroundQuery::walking(stance, ground, velocity, query.platform_velocity));

    let mut query = slide.query;
    if query.velocity != wanted {
        drive.own = own_after_walls(wanted, query.velocity, share, &drive);
    }
    if let Some(crease) = &slide.crease {
        query.velocity = crease.centred(stance, query.velocity);
    }
    let GroundAnswer { steep, barrier, .. } = slide.answer;
    let over_feet = steep.filter(|face| face.height > query.ground_height);
    let backs_out = barrier.is_some_and(|barrier| query.velocity.dot(barrier.normal) > 0.0)
        && over_feet.is_none_or(|face| query.velocity.dot(face.normal) >= 0.0);
    let mut travel = match slide.footing() {
        Some(footing) if is_resting && footing.collider == ground.underfoot.handle => {
            step_onto(stance, steadied(stance, &query, footing), Some(ground), query.velocity, &drive)
        }
        Some(footing) => step_onto(stance, footing, Some(ground), query.velocity, &drive),
        None if barrier.is_some() && !backs_out => {
            // It has nowhere to go, so it holds its place against those who press it.
            let pressure = stance.flatten(pushes::push_from_bodies(stance));
            slide.clipped.velocity = Vector::ZERO;
            keep_footing(stance, ground, capped(-pressure, BRACING_SPEED * stance.unit), &drive)
        }
        None if backs_out && over_feet.is_some() && is_by_ground() => {
            keep_footing(stance, ground, query.velocity, &drive)
        }
        None => {
            let is_slipping = steep.is_some_and(|face| face.height > query.ground_height - stance.step)
                || slide.contacts.is_against_slope();
            return OnGround::Leaves { own: drive.own, rise: query.gradient.dot(query.velocity), is_slipping };
        }
    };
    let wanted_drop = -travel.velocity.dot(stance.up);
    travel.velocity = solve_rise(stance, &slide.constraints, braced(&slide.contacts, travel.velocity));
    // A capsule that is caught well above its ground, as between two chairs, does not stand on that.
    let is_caught =
        wanted_drop >= STEP_SPEED * stance.unit && -travel.velocity.dot(stance.up) < CAUGHT_SHARE * wanted_drop;
    if is_caught && query.ground_height < -0.75 * stance.step {
        return OnGround::Leaves { own: drive.own, rise: 0.0, is_slipping: true };
    }
    slide.describe(Some(query.ground_height), Vector::ZERO, &mut travel, hits);
    OnGround::Stays(travel)
}

fn own_after_walls(wanted: Vector, clipped: Vector, horizontal_share: Real, drive: &Drive) -> Vector {
    if drive.is_momentum {
        return (clipped - drive.drift) / horizontal_share;
    }
    // A wall stops a shove for good, but the legs keep trying.
    let kept = drive.own.length() * clipped.length() / wanted.length();
    capped(drive.own, kept.max(drive.speed_limit))
}

/// Rapier finds the rim of a round shape only roughly, and feet that rest on it must not wander with that.
fn steadied(stance: &Stance, query: &GroundQuery, footing: Footing) -> Footing {
    let is_edge = stance.flatten(footing.contact).length() > stance.skin();
    let is_near = (footing.height - query.ground_height).abs() < stance.tolerance();
    let keeps_height = is_edge && is_near && stance.mover(footing.body).is_none();
    if keeps_height { Footing { height: query.ground_height, ..footing } } else { footing }
}

/// Stays on the plane of `ground`, where there is no better footing to be had.
fn keep_footing(stance: &Stance, ground: &Foothold, velocity: Vector, drive: &Drive) -> Travel {
    let Foothold { underfoot, normal, gradient, height } = *ground;
    let rise = within(height * stance.inv_dt, climb_speed(stance, drive));
    let climb = gradient.dot(velocity);
    let under_feet = stance.feet + stance.up * height;
    let point = under_feet + (drive.platform + velocity + stance.up * climb) * stance.dt;
    let held_by = HeldBy::Ground(Ground { collider: underfoot.handle, point, normal, walkable: true });
    let travel = Travel::new(velocity + stance.up * (rise + climb), held_by, drive);
    Travel { bearer: underfoot.collider.parent().map(|body| (body, under_feet)), ..travel }
}

/// `velocity`, with the legs pushing back if a body on its head has pressed the feet into the ground.
fn braced(contacts: &Contacts, velocity: Vector) -> Vector {
    let Contacts { stance, query, .. } = contacts;
    let pressure = if query.ground_height > stance.tolerance() { contacts.pressure_against(stance.up) } else { 0.0 };
    if pressure == 0.0 {
        return velocity;
    }
    let rise = (query.ground_height * stance.inv_dt + pressure).min(BRACING_SPEED * stance.unit);
    velocity + stance.up * (rise - velocity.dot(stance.up)).max(0.0)
}
