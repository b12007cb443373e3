//! `is_crushed`: a walker that is crushed is not squeezed out faster than it can run.

use super::*;
use crate::audit::stepped::is_walker;

/// In m/s.
const MARGIN: Real = 0.1;

pub fn check(tick: &Tick<'_>) -> Option<String> {
    let (seen, now, last) = (tick.seen, tick.now, tick.last?);
    let is_helped = seen.is_jostled || seen.asked.throw.is_some() || seen.nearby.water || seen.nearby.wind;
    if !seen.walker.is_crushed() || is_helped || matches!(now.state, WalkerState::Dashing | WalkerState::Flying) {
        return None;
    }
    let pressing = seen.walker.hits().iter().map(|hit| hit.collider).chain(seen.touched(0.0));
    // Another walker carries nothing, but it and its load push at its speed in the way that this one goes.
    let way = level(now.own_velocity()).normalize_or_zero();
    let velocity_of = |other: ColliderHandle| match seen.stepped.body_of(other).filter(|body| is_walker(body)) {
        Some(walker) => way * walker.linvel().dot(way).max(0.0),
        None => seen.stepped.carrying_velocity(other, seen.from),
    };
    let pushed_at = pressing.map(|other| level(velocity_of(other)).length());
    // The rim of a press is a wedge, which turns its way down into a push outwards. It may hurry one that only creeps.
    let by_rim =
        |hit: &WalkerHit| -seen.stepped.carrying_velocity(hit.collider, hit.point).y * level(hit.normal).length();
    let pushed_at = pushed_at.chain(seen.walker.hits().iter().map(by_rim));
    let is_at_rim = !seen.walker.hits().iter().any(|hit| hit.normal.y < -0.995);
    let pace = seen.walker.config().stride.speed * seen.walker.speed_scale().max(Real::from(is_at_rim));
    let allowed = (pace + pushed_at.fold(0.0, Real::max)).max(level(last.own_velocity()).length());
    let speed = level(now.own_velocity()).length();
    (speed > allowed + MARGIN).then(|| format!("was squeezed out at {speed:.1} m/s"))
}
